package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf"
)

func init() { readers[KindDesign] = readDesign }

// DesignOptions control how an IBPF design becomes a net.
type DesignOptions struct {
	// Flat puts the net on one page.
	Flat bool
	// Setup chooses the initial configuration. It also applies to an IBPF net that is read from .cpn or PNML.
	Setup ibpf.Setup
}

func readDesign(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	net, err := ibpf.Read(ctx, r, ibpf.ReadOptions{Flat: options.Design.Flat, Limits: options.Limits})
	return net, nil, err
}
