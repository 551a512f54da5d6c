package pnml_test

import (
	"reflect"
	"testing"

	"github.com/beevik/etree"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

const depth = 3

var beyondTheStandard = []nettest.Feature{nettest.Time, nettest.Priorities, nettest.SpecialArcs}

// decorate gives a net the ids, names and looks that the standard has trouble with.
func decorate(t *rapid.T, net *cpn.Net) {
	texts := rapid.SampledFrom([]string{"", "plain", " padded\n", "a\r\nb", `<&>"']]>`, "Grüße 世界 🙂"})
	points := rapid.SampledFrom([]*cpn.Point{nil, {}, {X: 10, Y: -20}, {X: -0.125, Y: 33.333333}})
	styles := rapid.SampledFrom([]cpn.Style{
		{}, {LineColor: "Navy", Thickness: 2}, {FillColor: "Fucia", Filled: true, Line: "Dashed"},
		{TextColor: "Red", Bold: true, Thickness: 1, Line: "Dot/Dash", FillColor: "Teal", LineColor: "White"},
	})
	sizes := rapid.SampledFrom([]float64{0, 60, 41.987654, 123456})
	shape := func() cpn.Shape {
		return cpn.Shape{
			Center: points.Draw(t, "center"), Width: sizes.Draw(t, "width"), Height: sizes.Draw(t, "height"),
			Style: styles.Draw(t, "style"),
		}
	}
	label := func(labels ...*cpn.Label) {
		for _, l := range labels {
			l.Center, l.Style = points.Draw(t, "at"), styles.Draw(t, "style")
		}
	}
	original := func() cpn.Original {
		return cpn.Original{ID: rapid.Ptr(texts, true).Draw(t, "id"), Name: rapid.Ptr(texts, true).Draw(t, "name")}
	}
	net.ID = texts.Draw(t, "id")
	net.Name = texts.Draw(t, "name")
	net.RealTime = rapid.Bool().Draw(t, "real time")
	net.Declarations = []*cpn.Declaration{
		{ID: "block", Kind: cpn.Block, Text: texts.Draw(t, "title"), Children: net.Declarations},
	}
	for _, page := range net.Pages {
		page.Name, page.Original = texts.Draw(t, "name"), original()
		page.Notes = []*cpn.Note{{ID: "note", Kind: cpn.BoxNote, Text: texts.Draw(t, "note"), Shape: shape()}}
		for _, p := range page.Places {
			p.Name = texts.Draw(t, "name")
			p.Shape = shape()
			p.Original = original()
			label(&p.ColorSet, &p.InitialMarking)
		}
		for _, tr := range page.Transitions {
			tr.Name = texts.Draw(t, "name")
			tr.Shape = shape()
			tr.Original = original()
			label(&tr.Guard, &tr.Delay, &tr.Code, &tr.Priority)
		}
		for _, a := range page.Arcs {
			a.Style, a.Original.ID = styles.Draw(t, "style"), original().ID
			label(&a.Inscription)
			if rapid.Bool().Draw(t, "bent") {
				a.Bends = []cpn.Point{{X: 1, Y: 2}, {X: 3.5, Y: -4}}
			}
		}
	}
}

func requireSameNet(t fataler, got, want *cpn.Net) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("the nets differ\ngot:  %s\nwant: %s", asJSON(got), asJSON(want))
	}
}

func TestHighLevelLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Parse(nettest.GenText().Draw(t, "net"))
		decorate(t, net)
		back, diagnostics := read(t, highLevel(t, net))
		if len(diagnostics) > 0 {
			t.Fatalf("%v", diagnostics)
		}
		requireSameNet(t, back, net)
	})
}

func TestStandardPartKeepsBehaviour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Parse(nettest.GenText(beyondTheStandard...).Draw(t, "net"))
		text, diagnostics := write(t, net)
		if len(diagnostics) > 0 {
			t.Fatalf("%v", diagnostics)
		}
		back := readNet(t, standardPart(t, text))
		if got, want := explore(t, back, depth), explore(t, net, depth); got != want {
			t.Fatalf("got %v, want %v\n%s", got, want, describe(back))
		}
	})
}

// If every term is edited, all of them become ML again, against the colour sets as the ML text declares them.
func TestEditedTermsKeepBehaviour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Parse(nettest.GenText(nettest.Time).Draw(t, "net"))
		back := readNet(t, edit(t, highLevel(t, net), "//page//ml[@structure]", func(e *etree.Element) {
			e.CreateAttr("structure", "other")
		}))
		if got, want := explore(t, back, depth), explore(t, net, depth); got != want {
			t.Fatalf("got %v, want %v\n%s", got, want, describe(back))
		}
	})
}

func TestSymmetricKeepsBehaviour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Parse(nettest.GenText(beyondTheStandard...).Draw(t, "net"))
		text := symmetric(t, net)
		requireContestVocabulary(t, text)
		back := readNet(t, text)
		if got, want := explore(t, back, depth), explore(t, net, depth); got != want {
			t.Fatalf("got %v, want %v\n%s", got, want, describe(back))
		}
	})
}
