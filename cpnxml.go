package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
)

func init() { readers[KindCPN] = readCPN }

func readCPN(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	return cpnxml.Read(ctx, r, options.Limits)
}
