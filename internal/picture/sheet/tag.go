package sheet

import (
	"context"
	"math"
	"strconv"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

// drawTags marks ports, fusion places and substitution transitions. A tag gives way to text and arrowheads.
func (s *Sheet) drawTags(ctx context.Context) {
	clutter := sync.OnceValue(func() *layout.Clutter { return layout.ClutterOf(ctx, s.page, s.lines) })
	draw := func(id, text string, shape cpn.Shape, kept cpn.Kept) {
		if text == "" {
			return
		}
		box := clutter().Settle(tagBox(text, layout.BoxOf(shape), kept))
		s.room().Take(box)
		s.Printf(`<g class="tag" data-id="%s">`, canvas.Escape(id))
		s.Rect(box, ` fill="#fff" stroke="#000080" stroke-width=".7"`)
		s.Text(text, box.Center(), canvas.Lettering{Style: cpn.Style{TextColor: "Navy"}, Small: true})
		s.Printf("</g>\n")
	}
	for _, t := range s.page.Transitions {
		draw(t.ID, s.tags.OfTransition(t), t.Shape, t.Kept)
	}
	for _, p := range s.page.Places {
		draw(p.ID, s.tags.OfPlace(p), p.Shape, p.Kept)
	}
}

func tagBox(text string, node layout.Box, kept cpn.Kept) layout.Box {
	box := layout.TagBox(node, text)
	// A stored position is of no use far from the node, or on its name.
	stored := box.Size().At(storedTag(kept, box.Center()))
	if stored.Overlaps(node.Grow(layout.LineHeight)) && !stored.Overlaps(layout.Size{W: 2, H: 2}.At(node.Center())) {
		return stored
	}
	return box
}

// storedTag returns the centre that a .cpn file gave a node's tag.
func storedTag(kept cpn.Kept, otherwise cpn.Point) cpn.Point {
	element := kept.Of("cpn")
	if element == nil {
		return otherwise
	}
	for _, path := range []string{"port/posattr", "fusioninfo/posattr", "subst/subpageinfo/posattr"} {
		if position := element.FindElement(path); position != nil {
			coordinate := func(name string, otherwise float64) float64 {
				if v, err := strconv.ParseFloat(position.SelectAttrValue(name, ""), 64); err == nil && !math.IsNaN(v) {
					return v
				}
				return otherwise
			}
			return cpn.Point{X: coordinate("x", otherwise.X), Y: coordinate("y", otherwise.Y)}
		}
	}
	return otherwise
}
