package draw

import (
	"context"
	"errors"
	"io"
	"slices"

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
	return writeStates(ctx, w, states.Graph{Graph: graph}, options)
}

// Nodes draws some nodes of a state space, such as a [statespace.Graph.Neighbourhood], with the arcs among them.
// The first is highlighted. The format Aldebaran cannot keep their numbers, and is refused.
func Nodes(
	ctx context.Context, w io.Writer, graph *statespace.Graph, nodes []statespace.Node, options StateSpaceOptions,
) error {
	switch {
	case options.Format == Aldebaran:
		return errors.New("the format aut holds only a whole state space")
	case len(nodes) == 0:
		return errors.New("there are no nodes to draw")
	case len(slices.Compact(slices.Sorted(slices.Values(nodes)))) < len(nodes):
		return errors.New("a node to draw is listed twice")
	}
	if _, err := graph.FindMarking(slices.Max(nodes)); err != nil {
		return err
	}
	return writeStates(ctx, w, states.Graph{Graph: graph, Part: nodes}, options)
}

func writeStates(ctx context.Context, w io.Writer, g states.Graph, options StateSpaceOptions) error {
	g.Title, g.Brief = options.Title, options.Brief
	switch options.Format {
	case DOT:
		return g.DOT(ctx, w)
	case Aldebaran:
		return g.Aldebaran(ctx, w)
	}
	if err := options.Format.checkPicture(); err != nil {
		return err
	}
	guide, err := g.Guide(ctx)
	if err != nil {
		return err
	}
	if options.Format != HTML {
		picture, err := g.Picture(ctx, guide.Path())
		if err != nil {
			return err
		}
		guide.DrawLegend(picture)
		picture.Notice(g.Notice())
		return picture.WriteSVG(w, options.Title)
	}
	picture, err := g.Picture(ctx, nil)
	if err != nil {
		return err
	}
	v := viewer.Viewer{Title: options.Title, States: guide}
	v.Notify(g.Notice())
	v.Outline.Top = v.AddPage("State space", picture)
	return v.Write(w)
}
