package states

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

var pathStyle = cpn.Style{LineColor: "Maroon", Thickness: 3}

// key is an entry of the legend.
type key struct {
	Kind string `json:"kind"`
	Text string `json:"text"`

	look look
}

// legendOf explains the looks that the nodes have.
func legendOf(looks []look, part bool) []key {
	open := "Successors not all found"
	if part {
		open = "Successors not all shown"
	}
	keys := []key{
		{"initial", "Initial marking", look{initial: true}}, {"dead", "Dead marking", look{dead: true}},
		{"open", open, look{open: true}}, {"centre", "The node asked for", look{centre: true}},
	}
	return slices.DeleteFunc(keys, func(k key) bool {
		return !slices.ContainsFunc(looks, func(l look) bool {
			return l.initial && k.look.initial || l.dead && k.look.dead || l.open && k.look.open ||
				l.centre && k.look.centre
		})
	})
}

// DrawLegend sets the legend below a picture.
func (guide *Guide) DrawLegend(c *canvas.Canvas) {
	const pitch = 20
	at := cpn.Point{X: c.Bounds.Left + 14, Y: c.Bounds.Bottom - pitch}
	row := func(text string) layout.Box {
		at.Y -= pitch
		c.Text(text, cpn.Point{X: at.X + 22 + markingLettering.Size(text).W/2, Y: at.Y}, markingLettering)
		return layout.Size{W: 28, H: 15}.At(at)
	}
	c.Printf(`<g class="legend">`)
	for _, k := range guide.Legend {
		c.Rect(row(k.Text), k.look.paint())
	}
	if len(guide.Path()) > 0 {
		box := row("A shortest path to node " + guide.Chosen)
		line := []cpn.Point{{X: box.Left, Y: at.Y}, {X: box.Right, Y: at.Y}}
		c.Arrow(line, canvas.NoHead, canvas.ArrowHead, pathStyle)
	}
	c.Printf("</g>\n")
}
