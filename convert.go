package cpnx

import (
	"context"
	"fmt"
	"io"

	"github.com/cpnx/cpnx/cpn"
)

// Target is a format that a net can be written in.
type Target string

// The targets.
const (
	ToCPN       Target = "cpn"     // CPN Tools
	ToPNML      Target = "pnml"    // high-level PNML, without loss
	ToSymmetric Target = "pnml-sn" // a symmetric net
	ToPT        Target = "pnml-pt" // an unfolded place/transition net
)

type writer func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error)

var writers = map[Target]writer{}

// Convert writes the net in the target format. The diagnostics say what the target could not hold.
func (s *Source) Convert(ctx context.Context, w io.Writer, target Target) (cpn.Diagnostics, error) {
	write := writers[target]
	if write == nil {
		return nil, fmt.Errorf("unknown target %q: use cpn, pnml, pnml-sn or pnml-pt", target)
	}
	return write(ctx, w, s)
}
