package golden_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// awkward draws text with what XML, ML comments and the two formats' names find hard.
var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("abP1_'\"<&>(*) \néß東")), 0, 8, -1)

func drawLabel(t *rapid.T, texts ...string) cpn.Label {
	return cpn.Label{Text: rapid.SampledFrom(texts).Draw(t, "inscription"), Center: drawPoint(t)}
}

func drawPoint(t *rapid.T) *cpn.Point {
	coordinate := rapid.IntRange(-4000, 4000)
	if rapid.Bool().Draw(t, "placed") {
		return &cpn.Point{X: float64(coordinate.Draw(t, "x")) / 8, Y: float64(coordinate.Draw(t, "y")) / 8}
	}
	return nil
}

func drawShape(t *rapid.T) cpn.Shape {
	styles := []cpn.Style{
		{}, {LineColor: "Fucia", Thickness: 3, Line: "Dotted"},
		{FillColor: "Teal", Filled: true, TextColor: "White", Bold: true},
	}
	return cpn.Shape{Center: drawPoint(t), Style: rapid.SampledFrom(styles).Draw(t, "style")}
}

// drawing draws nets that stress the formats: odd ids and names, shorthands, partial layout, hierarchy and fusion.
type drawing struct {
	t     *rapid.T
	taken map[string]bool
}

func (d drawing) id() string {
	id := rapid.OneOf(awkward, rapid.StringMatching(`ID[1-9]`)).Draw(d.t, "id")
	for id == "" || d.taken[id] {
		id += "1"
	}
	d.taken[id] = true
	return id
}

var tokensOf = map[string][]string{
	"":     {"", "2", "1`()"},
	"N":    {"1", "1`0 ++ 2`2", "n", "(n + 1) mod 3"},
	"S":    {`"<a>"`, `"*) \" &"`},
	"PAIR": {`(1, "")`, `1` + "`" + `(2, "b")`, `(n, "b")`},
}

func (d drawing) page(sub *cpn.Page) *cpn.Page {
	t := d.t
	page := &cpn.Page{ID: d.id(), Name: awkward.Draw(t, "name")}
	for range rapid.IntRange(1, 4).Draw(t, "places") {
		set := drawLabel(t, "", "N", "S", "PAIR")
		page.Places = append(page.Places, &cpn.Place{
			ID: d.id(), Name: awkward.Draw(t, "name"), ColorSet: set,
			InitialMarking: drawLabel(t, tokensOf[set.Text][:2]...), Shape: drawShape(t),
		})
	}
	for range rapid.IntRange(1, 3).Draw(t, "transitions") {
		tr := &cpn.Transition{
			ID: d.id(), Name: awkward.Draw(t, "name"), Shape: drawShape(t),
			Guard: drawLabel(t, "", "[n < 2, n <> 0]", "n > 0 (* < *)"), Priority: drawLabel(t, "", "", "5"),
		}
		page.Transitions = append(page.Transitions, tr)
		for range rapid.IntRange(0, 3).Draw(t, "arcs") {
			place := rapid.SampledFrom(page.Places).Draw(t, "place")
			kind := rapid.SampledFrom([]cpn.ArcKind{cpn.Input, cpn.Output, cpn.Double, cpn.Inhibitor, cpn.Reset}).Draw(
				t, "kind")
			arc := &cpn.Arc{
				ID: d.id(), Kind: kind, Place: place.ID, Transition: tr.ID,
				Inscription: drawLabel(t, tokensOf[place.ColorSet.Text]...),
			}
			if bend := drawPoint(t); bend != nil && tr.Shape.Center != nil && place.Shape.Center != nil {
				arc.Bends = []cpn.Point{*bend, {X: 1, Y: 2}}
			}
			page.Arcs = append(page.Arcs, arc)
		}
	}
	if rapid.Bool().Draw(t, "note") {
		page.Notes = []*cpn.Note{{ID: d.id(), Text: awkward.Draw(t, "text"), Shape: drawShape(t)}}
	}
	for i := 0; sub != nil && i < 2; i++ {
		port := sub.Places[0]
		socket := &cpn.Place{ID: d.id(), ColorSet: port.ColorSet, InitialMarking: port.InitialMarking}
		tr := &cpn.Transition{
			ID: d.id(), Substitution: &cpn.Substitution{
				Subpage: sub.ID, Ports: []cpn.PortAssignment{{Port: port.ID, Socket: socket.ID}},
			},
		}
		port.Port = cpn.PortInOut
		page.Places = append(page.Places, socket)
		page.Transitions = append(page.Transitions, tr)
		page.Arcs = append(page.Arcs, &cpn.Arc{ID: d.id(), Kind: cpn.Double, Place: socket.ID, Transition: tr.ID})
	}
	return page
}

func (d drawing) net() *cpn.Net {
	net := &cpn.Net{Pages: []*cpn.Page{d.page(nil)}, Declarations: []*cpn.Declaration{
		{ID: d.id(), Kind: cpn.Unparsed, Text: "colset N = int with 0..2; (* a & b *) colset S = string; var n : N;"},
		{ID: d.id(), Kind: cpn.Block, Text: awkward.Draw(d.t, "title"), Children: []*cpn.Declaration{
			{ID: d.id(), Kind: cpn.ColorSet, Text: "colset PAIR = product N * S;"},
		}},
	}}
	places := net.Pages[0].Places
	if rapid.Bool().Draw(d.t, "hierarchical") {
		net.Pages = append(net.Pages, d.page(net.Pages[0]))
		if len(places) > 1 {
			net.Fusions = []*cpn.Fusion{{ID: d.id(), Name: awkward.Draw(d.t, "name"), Places: []string{places[1].ID}}}
		}
	}
	return net
}

func TestGeneratedNetsSurvive(t *testing.T) {
	ctx := t.Context()
	drawn := rapid.Custom(func(t *rapid.T) *cpn.Net { return drawing{t, map[string]bool{}}.net() })
	rapid.Check(t, func(t *rapid.T) {
		for _, trip := range survives(ctx, t, rapid.OneOf(drawn, nettest.Gen()).Draw(t, "net")) {
			if trip.Behavior.Verdict == golden.NotCompared {
				t.Errorf("the generator made a net that does not run: %v", trip.Behavior)
			}
		}
	})
}
