package layout_test

import (
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// tight has an arc that is shorter than its inscription, and a guard on top of a colour set.
func tight() *cpn.Page {
	label := func(text string, x, y float64) cpn.Label {
		return cpn.Label{Text: text, Center: &cpn.Point{X: x, Y: y}}
	}
	shape := func(x float64) cpn.Shape { return cpn.Shape{Center: &cpn.Point{X: x}, Width: 80, Height: 40} }
	return &cpn.Page{
		Places: []*cpn.Place{{
			ID: "p", Name: "Stock", Shape: shape(0),
			ColorSet: label("ITEM", 50, -40), InitialMarking: label("[]", 38, 20),
		}},
		Transitions: []*cpn.Transition{{ID: "t", Name: "Sell", Shape: shape(120), Guard: label("[n > 0]", 60, -42)}},
		Arcs: []*cpn.Arc{{
			Kind: cpn.Input, Place: "p", Transition: "t", Inscription: label("everything", 60, 4),
		}},
	}
}

func letters(l cpn.Label) layout.Box {
	box, _ := layout.LabelBox(l)
	return box.Grow(-2)
}

func TestOnlyWhatCannotBeReadIsNudged(t *testing.T) {
	page, before := tight(), tight()
	layout.ClutterOf(t.Context(), page, layout.Lines(page)).Nudge()
	place, transition, inscription := page.Places[0], page.Transitions[0], page.Arcs[0].Inscription
	if letters(inscription).Overlaps(layout.BoxOf(transition.Shape)) ||
		letters(inscription).Overlaps(letters(place.InitialMarking)) {
		t.Errorf("the arc's inscription at %v covers something", *inscription.Center)
	}
	if letters(place.ColorSet).Overlaps(letters(transition.Guard)) {
		t.Error("the colour set covers the guard")
	}
	// It lies in the corner of the place's box, but off its ellipse.
	if *place.InitialMarking.Center != *before.Places[0].InitialMarking.Center ||
		*transition.Guard.Center != *before.Transitions[0].Guard.Center {
		t.Error("an inscription has moved without need")
	}
}

func TestTagsGiveWayToNamesAndArrowheads(t *testing.T) {
	page := tight()
	page.Arcs[0].Inscription.Text = ""
	clutter, size := layout.ClutterOf(t.Context(), page, layout.Lines(page)), layout.Size{W: 20, H: 14}
	for what, ink := range map[string]layout.Box{
		"a name":       layout.TextSize("Stock").At(cpn.Point{}).Grow(-2),
		"an arrowhead": {Left: 72, Right: 79, Bottom: -3, Top: 3},
	} {
		if tag := clutter.Settle(size.At(ink.Center())); tag.Overlaps(ink) {
			t.Errorf("the tag at %v covers %s", tag, what)
		}
	}
	if free := size.At(cpn.Point{X: -30, Y: -24}); clutter.Settle(free) != free {
		t.Error("a tag has moved without need")
	}
}

func TestArcEndsAtTheOutlineThoughABendLiesWithin(t *testing.T) {
	page := tight()
	page.Arcs[0].Bends = []cpn.Point{{X: 10}}
	if line := layout.Lines(page)[0]; layout.Distance(line[len(line)-1], cpn.Point{X: 40}) > 0.01 {
		t.Errorf("the arc runs %v", line)
	}
}
