package golden_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
)

func open(t *testing.T, path string) *cpnx.Source {
	t.Helper()
	source, err := cpnx.Open(t.Context(), path, cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func headings(differences []golden.Difference) string {
	var lines []string
	for _, d := range differences {
		heading, _, _ := strings.Cut(d.String(), "\n")
		lines = append(lines, heading)
	}
	return strings.Join(lines, "\n")
}

func TestDiff(t *testing.T) {
	type parts struct {
		*cpn.Net
		top, station *cpn.Page
		declarations []*cpn.Declaration
	}
	const start = `page "Station", transition "Start"`
	for name, c := range map[string]struct {
		edit            func(parts)
		meaning, layout string
	}{
		"order": {edit: func(n parts) {
			slices.Reverse(n.Pages)
			slices.Reverse(n.station.Places)
			slices.Reverse(n.station.Arcs)
			slices.Reverse(n.declarations[3:5])
		}},
		"spelling": {edit: func(n parts) {
			n.station.Arcs[0].Inscription.Text = "1`(j) (* the job *)"
			n.station.Transitions[0].Delay.Text = "@+ minutes(j,w)"
			n.station.Transitions[0].Guard.Text, n.station.Transitions[0].Priority.Text = "[]", "P_NORMAL"
			n.declarations[2].Text = "color TASK=product JOB*WORKER timed"
			n.Declarations = append([]*cpn.Declaration{}, n.declarations...)
		}},
		"id": {edit: func(n parts) {
			n.station.Places[1].ID = "busy"
			n.station.Arcs[1].Place = "busy"
			n.station.Arcs[2].Place = "busy"
		}},
		"name": {edit: func(n parts) {
			n.station.Places[1].Name = "At Work"
		}, meaning: `changed page "Station", place "Busy", name`},
		"rewritten name": {edit: func(n parts) {
			n.station.Places[1].Name, n.station.Places[1].Original.Name = "Busy_2", new("Busy")
		}},
		"guard": {edit: func(n parts) {
			n.station.Transitions[0].Guard.Text = "j > 1"
		}, meaning: "changed " + start + ", guard"},
		"marking": {edit: func(n parts) {
			n.top.Places[1].InitialMarking.Text = "1"
		}, meaning: `changed page "Workshop", place "Sawn", initial marking`},
		"kind of arc": {
			edit:    func(n parts) { n.station.Arcs[0].Kind = cpn.Double },
			meaning: `changed page "Station", arc from place "Queue" to transition "Start", kind`,
		},
		"end of arc": {
			edit: func(n parts) { n.station.Arcs[3].Place = n.station.Places[0].ID },
			meaning: `removed page "Station", arc from transition "Finish" to place "Finished"` + "\n" +
				`added page "Station", arc from transition "Finish" to place "Queue"`,
		},
		"new place": {
			edit:    func(n parts) { n.top.Places = append(n.top.Places, &cpn.Place{ID: "x", Name: "Scrap"}) },
			meaning: `added page "Workshop", place "Scrap"`,
		},
		"ports": {
			edit:    func(n parts) { n.top.Transitions[0].Substitution.Ports[1].Socket = n.top.Places[2].ID },
			meaning: `changed page "Workshop", transition "Saw", port assignments`,
		},
		"fusion": {edit: func(n parts) { n.Fusions = nil }, meaning: `removed fusion set "Staff"`},
		"time":   {edit: func(n parts) { n.RealTime = true }, meaning: "changed net, real time"},
		"declaration": {edit: func(n parts) {
			n.declarations[0].Text = "colset JOB = int timed;"
		}, meaning: "changed declaration of colour set JOB"},
		"use before declaration": {
			edit:    func(n parts) { slices.Reverse(n.declarations[1:3]) },
			meaning: "changed declaration of colour set TASK, order among the declarations that it uses",
		},
		"position": {edit: func(n parts) {
			n.station.Transitions[0].Shape.Center.X++
		}, layout: "changed " + start + ", position"},
		"colour": {edit: func(n parts) {
			n.station.Transitions[0].Shape.Style.LineColor = "Red"
		}, layout: "changed " + start + ", style"},
		"note": {edit: func(n parts) { n.top.Notes = nil }, layout: `removed page "Workshop", note`},
		"comment": {edit: func(n parts) {
			n.declarations[0].Text += "(* sizes *)"
		}, layout: "added comment among the declarations"},
	} {
		t.Run(name, func(t *testing.T) {
			first := open(t, "../examples/workshop.cpn").Net
			second := first.Clone()
			c.edit(parts{second, second.Pages[0], second.Pages[1], second.Declarations[1].Children})
			if got := headings(golden.Diff(first, second, golden.DiffOptions{})); got != c.meaning {
				t.Errorf("in meaning, got\n%s\nwant\n%s", got, c.meaning)
			}
			all := golden.Diff(first, second, golden.DiffOptions{Layout: true})
			if got := headings(slices.DeleteFunc(all, func(d golden.Difference) bool {
				return !d.Layout
			})); got != c.layout {
				t.Errorf("in layout, got\n%s\nwant\n%s", got, c.layout)
			}
		})
	}
}

func TestDiffKnowsShorthands(t *testing.T) {
	net := func(colorSet, marking, inscription string, kinds ...cpn.ArcKind) *cpn.Net {
		page := &cpn.Page{
			Places: []*cpn.Place{
				{ID: "p", ColorSet: cpn.Label{Text: colorSet}, InitialMarking: cpn.Label{Text: marking}},
			},
			Transitions: []*cpn.Transition{{ID: "t"}},
		}
		for _, kind := range kinds {
			page.Arcs = append(page.Arcs, &cpn.Arc{
				Kind: kind, Place: "p", Transition: "t", Inscription: cpn.Label{Text: inscription},
			})
		}
		return &cpn.Net{Pages: []*cpn.Page{page}}
	}
	short := net("", "3", "", cpn.Double)
	if got := golden.Diff(short, net("UNIT", "3`()", "1`()", cpn.Output, cpn.Input), golden.DiffOptions{}); got != nil {
		t.Errorf("equal nets differ:\n%s", headings(got))
	}
	if got := golden.Diff(short, net("UNIT", "2`()", "2", cpn.Double), golden.DiffOptions{}); len(got) != 2 {
		t.Errorf("want the marking and the weight, got:\n%s", headings(got))
	}
}
