package cpn_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
)

func TestMLName(t *testing.T) {
	for name, want := range map[string]string{
		"Send Packet":      "Send_Packet",
		" Send \r\n  Ack ": "Send_Ack",
		"Send (a)":         "Send",
		"x'_1":             "x'_1",
		"Café au lait":     "Caf",
		"1st":              "",
		"":                 "",
	} {
		if got := cpn.MLName(name); got != want {
			t.Errorf("MLName(%q) = %q, want %q", name, got, want)
		}
	}
}

func sampleNet() *cpn.Net {
	at := func() *cpn.Point { return &cpn.Point{X: 1, Y: 2} }
	return &cpn.Net{
		Declarations: []*cpn.Declaration{
			{
				Kind: cpn.Block, Text: "Types", Children: []*cpn.Declaration{
					{Kind: cpn.ColorSet, Text: "colset N = int;"},
				},
			},
			{Kind: cpn.Variables, Text: "var n : N;"},
		},
		Pages: []*cpn.Page{{
			Places: []*cpn.Place{{ID: "p", Shape: cpn.Shape{Center: at()}}},
			Transitions: []*cpn.Transition{{
				ID: "t", Guard: cpn.Label{Center: at()},
				Substitution: &cpn.Substitution{Ports: []cpn.PortAssignment{{Port: "q", Socket: "p"}}},
			}},
			Arcs:  []*cpn.Arc{{Place: "p", Transition: "t", Bends: []cpn.Point{*at()}}},
			Notes: []*cpn.Note{{Shape: cpn.Shape{Center: at()}}},
		}},
		Fusions:   []*cpn.Fusion{{Places: []string{"p"}}},
		Instances: []*cpn.Instance{{Children: []*cpn.Instance{{Transition: "t"}}}},
	}
}

func TestCloneSharesNothingThatChanges(t *testing.T) {
	net := sampleNet()
	clone := net.Clone()
	if !reflect.DeepEqual(clone, net) {
		t.Fatal("the clone differs from the net")
	}
	page := clone.Pages[0]
	clone.Declarations[0].Children[0].Text = "changed"
	page.Places[0].Shape.Center.X++
	page.Transitions[0].Guard.Center.X++
	page.Transitions[0].Substitution.Ports[0].Port = "changed"
	page.Arcs[0].Bends[0].X++
	page.Notes[0].Shape.Center.X++
	clone.Fusions[0].Places[0] = "changed"
	clone.Instances[0].Children[0].Transition = "changed"
	if !reflect.DeepEqual(net, sampleNet()) {
		t.Error("changing the clone changed the net")
	}
}

func TestAllDeclarationsOpensBlocks(t *testing.T) {
	var got []string
	for d := range sampleNet().AllDeclarations() {
		got = append(got, d.Text)
	}
	if want := []string{"colset N = int;", "var n : N;"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiagnosticPointsIntoItsText(t *testing.T) {
	page := &cpn.Page{Name: "Top"}
	where := page.LocateArc(&cpn.Arc{Kind: cpn.Output, Place: "p7"}, nil, &cpn.Transition{Name: "Send\nAck"})
	where.Part = "inscription"
	where.Text = "if ok\nthen é+n"
	where.Line = 2
	where.Column = 8
	got := cpn.Diagnostic{
		Severity: cpn.Error, Code: "unbound", Message: "n is not declared", Where: where, Fix: "declare it",
	}.String()
	want := `error: page "Top", arc from transition "Send Ack" to place with id "p7", inscription, line 2, column 8: n is not declared [unbound]
    then é+n
           ^
    fix: declare it`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDiagnosticCutsLongLines(t *testing.T) {
	text := strings.Repeat("a", 500) + "X" + strings.Repeat("b", 500)
	lines := strings.Split(cpn.Diagnostic{Where: cpn.Location{Text: text, Line: 1, Column: 501}}.String(), "\n")
	if len(lines[1]) > 130 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Errorf("the caret is not under the X of a short excerpt:\n%s\n%s", lines[1], lines[2])
	}
}

func TestErrHoldsOnlyErrors(t *testing.T) {
	warning, failure := cpn.Diagnostic{Severity: cpn.Warning}, cpn.Diagnostic{Severity: cpn.Error}
	if err := (cpn.Diagnostics{warning}).Err(); err != nil {
		t.Errorf("a warning gave the error %v", err)
	}
	invalid, ok := errors.AsType[*cpn.InvalidError](cpn.Diagnostics{warning, failure}.Err())
	if !ok || !slices.Equal(invalid.Diagnostics, cpn.Diagnostics{failure}) {
		t.Errorf("got %v, want just the error", invalid)
	}
}
