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
	writers[ToPNML] = func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
		return pnml.Write(ctx, w, s.Net, pnml.Options{Limits: s.Limits, Dir: s.Dir})
	}
	writers[ToSymmetric] = func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
		return pnml.WriteSymmetric(ctx, w, s.Net, pnml.Options{Limits: s.Limits, Dir: s.Dir})
	}
}
