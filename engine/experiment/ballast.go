package experiment

import (
	"context"
	"sync"

	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// ballastPerWorker is the garbage that a worker may make between collections.
	ballastPerWorker = 16 << 20
	blockBytes       = 4 << 20
)

// spareBallast passes blocks from one call to the next, since a new one may have to be cleared.
var spareBallast = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// holdBallast slows the garbage collector, which paces itself by the live heap. Runs keep little and discard much, so
// it would run all the time, and hold up every worker each time.
func holdBallast(ctx context.Context, workers int) (release func()) {
	blocks := make([]*[blockBytes]byte, min(int64(workers)*ballastPerWorker, sysmem.Limit(ctx)/16)/blockBytes)
	for i := range blocks {
		blocks[i] = spareBallast.Get().(*[blockBytes]byte)
	}
	return func() {
		for _, block := range blocks {
			spareBallast.Put(block)
		}
	}
}
