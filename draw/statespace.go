package draw

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/draw/internal/states"
	"github.com/cpnx/cpnx/draw/internal/viewer"
	"github.com/cpnx/cpnx/engine/statespace"
)

// ReadableStates is about the most markings whose picture can be read. It suits [statespace.Options.MaxStates].
const ReadableStates = 200

// StateSpaceOptions say how to write a state space. The zero value gives an SVG.
type StateSpaceOptions struct {
	Format Format
	// Title names the document.
	Title string
	// Brief leaves out markings and bindings.
	Brief bool
}

// StateSpace draws or exports a state space, which may be partial.
func StateSpace(ctx context.Context, w io.Writer, graph *statespace.Graph, options StateSpaceOptions) error {
	g := states.Graph{Graph: graph, Title: options.Title, Brief: options.Brief}
	switch options.Format {
	case DOT:
		return g.DOT(ctx, w)
	case Aldebaran:
		return g.Aldebaran(ctx, w)
	}
	if err := options.Format.checkPicture(); err != nil {
		return err
	}
	picture, err := g.Picture(ctx)
	if err != nil {
		return err
	}
	if options.Format != HTML {
		return picture.WriteSVG(w, options.Title)
	}
	v := viewer.Viewer{Title: options.Title}
	v.AddListed("State space", picture)
	return v.Write(w)
}
