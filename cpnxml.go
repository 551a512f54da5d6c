package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
)

func init() { readers[KindCPN], writers[ToCPN] = readCPN, writeCPN }

func readCPN(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	return cpnxml.Read(ctx, r, options.Limits)
}

func writeCPN(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
	return cpnxml.Write(ctx, w, s.Net, s.Limits)
}
