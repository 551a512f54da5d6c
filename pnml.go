package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/pnml"
)

func init() {
	readers[KindPNML] = func(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
		return pnml.Read(ctx, r, options.Limits)
	}
}
