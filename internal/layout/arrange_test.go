package layout

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// randomNet returns a net of one page with no positions.
func randomNet(seed uint64, places, transitions, arcs int) *cpn.Net {
	random := rand.New(rand.NewPCG(seed, 0))
	text := func() string {
		return strings.Repeat(strings.Repeat("x", 1+random.IntN(20))+"\n", random.IntN(3))
	}
	label := func() cpn.Label { return cpn.Label{Text: text()} }
	page := &cpn.Page{ID: "page", Name: "Page", Notes: []*cpn.Note{{Text: "a note"}}}
	for i := range places {
		port := []cpn.PortKind{cpn.NoPort, cpn.NoPort, cpn.PortInOut}[random.IntN(3)]
		page.Places = append(page.Places, &cpn.Place{
			ID: fmt.Sprint("p", i), Name: text(), ColorSet: label(), InitialMarking: label(), Port: port,
		})
	}
	for i := range transitions {
		page.Transitions = append(page.Transitions,
			&cpn.Transition{ID: fmt.Sprint("t", i), Name: text(), Guard: label(), Code: label()})
	}
	kinds := []cpn.ArcKind{cpn.Input, cpn.Output, cpn.Input, cpn.Output, cpn.Double, cpn.Inhibitor}
	for range arcs {
		page.Arcs = append(page.Arcs, &cpn.Arc{
			Kind: kinds[random.IntN(len(kinds))], Inscription: label(),
			Place: fmt.Sprint("p", random.IntN(places)), Transition: fmt.Sprint("t", random.IntN(transitions)),
		})
	}
	return &cpn.Net{Pages: []*cpn.Page{page}}
}

func drawNet(t *rapid.T) *cpn.Net {
	return randomNet(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 10).Draw(t, "places"),
		rapid.IntRange(1, 10).Draw(t, "transitions"), rapid.IntRange(0, 24).Draw(t, "arcs"))
}

func arrange(t rapid.TB, net *cpn.Net) {
	if err := Arrange(context.Background(), net); err != nil {
		t.Fatal(err)
	}
}

// checkApart fails if anything lacks a position, or two things other than a node and its tag overlap.
func checkApart(t rapid.TB, net *cpn.Net) {
	page := net.Pages[0]
	if !complete(page) {
		t.Fatal("the page is incomplete")
	}
	all := boxes(page, TagsOf(net))
	for i, a := range all {
		for _, b := range all[:i] {
			if a.Overlaps(b) && a != TagBox(b, string(cpn.PortInOut)) {
				t.Fatalf("%v overlaps %v", a, b)
			}
		}
	}
}

func TestNothingOverlaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNet(t)
		arrange(t, net)
		checkApart(t, net)
	})
}

func TestNothingOverlapsOnLargePages(t *testing.T) {
	for _, arcs := range []int{100, 500, 2000} {
		net := randomNet(1, 200, 200, arcs)
		arrange(t, net)
		checkApart(t, net)
	}
}

func TestArcsAvoidNodesAndEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNet(t)
		arrange(t, net)
		page := net.Pages[0]
		lines := Lines(page)
		for i, line := range lines {
			for _, p := range page.Transitions {
				for k := 1; k < len(line) && p.ID != page.Arcs[i].Transition; k++ {
					if BoxOf(p.Shape).cutBy(line[k-1], line[k]) {
						t.Fatalf("arc %d runs through %s", i, p.ID)
					}
				}
			}
			if slices.ContainsFunc(lines[:i], func(other []cpn.Point) bool { return slices.Equal(line, other) }) {
				t.Fatalf("arc %d lies on another", i)
			}
		}
	})
}

func TestLabelsStandBesideTheirArcs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNet(t)
		arrange(t, net)
		for i, line := range Lines(net.Pages[0]) {
			box, drawn := LabelBox(net.Pages[0].Arcs[i].Inscription)
			near := false
			for k := 1; k < len(line); k++ {
				near = near || box.Grow(LineHeight).cutBy(line[k-1], line[k])
			}
			if drawn && !near {
				t.Fatalf("the label %v is far from its arc %v", box, line)
			}
		}
	})
}

func TestGapsAreFilledAndTheRestIsKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNet(t)
		arrange(t, net)
		page := net.Pages[0]
		for _, p := range page.Places {
			if rapid.Bool().Draw(t, "forget place") {
				p.Shape = cpn.Shape{}
				p.ColorSet.Center = nil
				p.InitialMarking.Center = nil
			}
		}
		for _, a := range page.Arcs {
			a.Inscription.Center = nil
		}
		given := net.Clone().Pages[0]
		arrange(t, net)
		checkApart(t, net)
		if !reflect.DeepEqual(given.Transitions, page.Transitions) {
			t.Fatal("a transition changed")
		}
		for i, p := range given.Places {
			if p.Shape.Center != nil && !reflect.DeepEqual(p, page.Places[i]) {
				t.Fatalf("%s changed", p.ID)
			}
		}
	})
}

func TestLayoutIsRepeatable(t *testing.T) {
	first := randomNet(7, 15, 15, 40)
	arrange(t, first)
	second := first.Clone()
	Forget(second)
	if complete(second.Pages[0]) {
		t.Fatal("nothing was forgotten")
	}
	arrange(t, second)
	if !reflect.DeepEqual(first, second) {
		t.Error("two layouts of one net differ")
	}
}

func TestCrowdedNodesStaySmall(t *testing.T) {
	place := func(x float64) *cpn.Place {
		return &cpn.Place{Name: "a rather long name", Shape: cpn.Shape{Center: &cpn.Point{X: x}}}
	}
	page := &cpn.Page{Places: []*cpn.Place{place(0), place(42), place(400)}}
	arrange(t, &cpn.Net{Pages: []*cpn.Page{page}})
	for i, want := range []float64{30, 30, FittingSize("a rather long name", true).W} {
		if got := page.Places[i].Shape.Width; got != want {
			t.Errorf("place %d is %v wide, want %v", i, got, want)
		}
	}
}

func TestPlainNetsKeepTheirTextAndGetNoRoomForIt(t *testing.T) {
	page := &cpn.Page{
		Places: []*cpn.Place{
			{ID: "p", ColorSet: cpn.Label{Text: "UNIT"}, InitialMarking: cpn.Label{Text: "2`()"}},
		},
		Transitions: []*cpn.Transition{{ID: "t"}},
		Arcs:        []*cpn.Arc{{Kind: cpn.Input, Place: "p", Transition: "t", Inscription: cpn.Label{Text: "1`()"}}},
	}
	arrange(t, &cpn.Net{Pages: []*cpn.Page{page}})
	texts := func() []string {
		return []string{page.Places[0].ColorSet.Text, page.Places[0].InitialMarking.Text, page.Arcs[0].Inscription.Text}
	}
	if !complete(page) || len(page.Arcs[0].Bends) > 0 || !slices.Equal(texts(), []string{"UNIT", "2`()", "1`()"}) {
		t.Errorf("complete: %v, bends: %v, texts: %q", complete(page), page.Arcs[0].Bends, texts())
	}
	Abbreviate(page)
	if !slices.Equal(texts(), []string{"", "2", ""}) {
		t.Errorf("abbreviated to %q", texts())
	}
}

func TestLoosenMendsAnotherEditorsPicture(t *testing.T) {
	at := func(x, y float64) *cpn.Point { return &cpn.Point{X: x, Y: y} }
	p := &cpn.Place{
		ID: "p", Name: "a long name", Shape: cpn.Shape{Center: at(0, 0)},
		InitialMarking: cpn.Label{Text: "x", Center: at(900, 0)},
	}
	tr := &cpn.Transition{ID: "t", Shape: cpn.Shape{Center: at(50, 0)}}
	arc := &cpn.Arc{Kind: cpn.Input, Place: "p", Transition: "t", Bends: []cpn.Point{{X: 0, Y: 20}, {X: 50, Y: 20}}}
	net := &cpn.Net{
		Pages: []*cpn.Page{{Places: []*cpn.Place{p}, Transitions: []*cpn.Transition{tr}, Arcs: []*cpn.Arc{arc}}},
	}
	Loosen(t.Context(), net.Pages[0], TagsOf(net))
	arrange(t, net)
	checkApart(t, net)
	if p.Shape.Width < TextSize(p.Name).W {
		t.Error("the name does not fit")
	}
	if arc.Bends[0].X != tr.Shape.Center.X {
		t.Errorf("the bends %v do not start at the transition", arc.Bends)
	}
	if Distance(*p.InitialMarking.Center, *p.Shape.Center) > 60 {
		t.Errorf("the marking stays at %v", p.InitialMarking.Center)
	}
}

func TestAProcessRunsStraightDown(t *testing.T) {
	page := &cpn.Page{Places: []*cpn.Place{{ID: "p0", InitialMarking: cpn.Label{Text: "1"}}}}
	for i := range 4 {
		step := fmt.Sprint("t", i)
		page.Transitions = append(page.Transitions, &cpn.Transition{ID: step})
		for place, kind := range []cpn.ArcKind{cpn.Input, cpn.Output} {
			side := fmt.Sprint(kind, i)
			page.Places = append(page.Places, &cpn.Place{ID: side})
			page.Arcs = append(page.Arcs, &cpn.Arc{Kind: kind, Transition: step, Place: side},
				&cpn.Arc{Kind: kind, Transition: step, Place: fmt.Sprint("p", i+place)})
		}
		page.Places = append(page.Places, &cpn.Place{ID: fmt.Sprint("p", i+1)})
	}
	arrange(t, &cpn.Net{Pages: []*cpn.Page{page}})
	for i, tr := range page.Transitions[1:] {
		if above, here := page.Transitions[i].Shape.Center, tr.Shape.Center; here.X != above.X || here.Y >= above.Y {
			t.Errorf("%v is not straight below %v", here, above)
		}
	}
}

func TestBrokenGeometryEnds(t *testing.T) {
	net := randomNet(3, 4, 4, 10)
	page := net.Pages[0]
	for i, p := range page.Places {
		p.Shape = cpn.Shape{Center: &cpn.Point{X: []float64{0, 0, 1e300, -1e18}[i]}, Width: 1e12, Height: -5}
	}
	page.Arcs[0].Place, page.Arcs[0].Inscription.Text = "missing", "x"
	arrange(t, net)
	if !complete(page) {
		t.Error("the page is incomplete")
	}
}

func TestOverlongInscriptionsTakeLittleRoomAndKeepTheirText(t *testing.T) {
	net := randomNet(1, 3, 3, 6)
	page, long := net.Pages[0], strings.Repeat("1`(red, 12345) ++ ", 1000)+"empty"
	marking := &page.Places[0].InitialMarking
	marking.Text = long
	arrange(t, net)
	if marking.Text != long {
		t.Fatal("the text has changed")
	}
	if former := Fold(page); len(former) != 1 || former[marking] != long {
		t.Fatalf("%d inscriptions are folded", len(former))
	}
	line := "1`(red, 12345) ++ 1`(red, 12345) ++ 1`(red, 12345) ++\n"
	if want := strings.Repeat(line, foldedLines-1) + "…"; marking.Text != want {
		t.Errorf("got\n%s\nwant\n%s", marking.Text, want)
	}
	checkApart(t, net)
}

func TestOnePairOfNodesOnASpotDoesNotKeepTheRestCrowded(t *testing.T) {
	page := &cpn.Page{}
	for i, x := range []float64{0, 0, 60, 120} {
		page.Places = append(page.Places, &cpn.Place{
			ID: fmt.Sprint(i), Name: "a long name", Shape: cpn.Shape{Center: &cpn.Point{X: x}},
		})
	}
	Loosen(t.Context(), page, Tags{})
	if gap := page.Places[3].Shape.Center.X - page.Places[2].Shape.Center.X; gap < FittingSize("a long name", true).W {
		t.Errorf("the places are %v apart", gap)
	}
}
