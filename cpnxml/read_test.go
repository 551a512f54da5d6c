package cpnxml_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
)

func TestReadGivesTheMeaning(t *testing.T) {
	net, diagnostics, err := cpnxml.Read(t.Context(), strings.NewReader(load("testdata/quirks.cpn")), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var declarations []string
	for d := range net.AllDeclarations() {
		declarations = append(declarations, string(d.Kind)+": "+d.Text)
	}
	want := []string{
		"colset: colset N = int with 1..3 timed;",
		"colset: colset P =\n   product N*N; (* a pair *)",
		"colset: colset B = bool;", // not its layout, which disagrees
		"unsupported: colset H = holder;",
		"var: var n, m : N;",
		"ml: val two = 2;",
		"unparsed: color C = with red;",
		"unsupported: channel pipe;",
	}
	if !slices.Equal(declarations, want) {
		t.Errorf("declarations:\n%s", strings.Join(declarations, "\n"))
	}
	page := net.Pages[0]
	place, tr := page.Places[0], page.Transitions[0]
	equal(t, "name", place.Name, "Café 東")
	equal(t, "style", place.Shape.Style, cpn.Style{LineColor: "Navy", Thickness: 2, Line: "Dashed"})
	equal(t, "port", page.Places[1].Port, cpn.PortInOut)
	equal(t, "placeholders", place.InitialMarking.Text+tr.Guard.Text+tr.Delay.Text+tr.Code.Text+tr.Priority.Text+
		page.Arcs[1].Inscription.Text, "")
	equal(t, "substitution", tr.Substitution, nil)
	equal(t, "arcs", fmt.Sprintln(page.Arcs[0].Kind, page.Arcs[0].Bends, page.Arcs[1].Kind),
		"input [{10 10} {20 20}] double\n")
	equal(t, "note", page.Notes[0].Kind, cpn.BoxNote)
	equal(t, "fusion", fmt.Sprint(len(net.Fusions), net.Fusions[0].Places), "1 [id20]")
	equal(t, "real time", net.RealTime, true)
	equal(t, "warnings", codes(diagnostics, cpn.Warning),
		"duplicate-id ignored-fusion ignored-monitor unreadable-value")
}

func TestFormat2IsScaled(t *testing.T) {
	file := strings.Replace(
		wrap(`<page id="p"><place id="a"><posattr x="100" y="-10"/><ellipse w="20" h="10"/></place></page>`),
		`format="6"`, `format="2"`, 1)
	net := read(t, file)
	shape := &net.Pages[0].Places[0].Shape
	equal(t, "shape", fmt.Sprintf("%.1f %.1f %.1f", shape.Center.X, shape.Center.Y, shape.Width), "283.0 -28.3 56.6")
	shape.Center.X = 566
	if written := write(t, net); !strings.Contains(written, `x="200.000000"`) {
		t.Errorf("a moved place is not scaled back:\n%s", written)
	}
}

func TestReadRefuses(t *testing.T) {
	for file, want := range map[string]string{
		`<pnml/>`:              "the root element is <pnml>",
		`<workspaceElements/>`: "no <cpnet>",
		`<workspaceElements><`: "EOF",
		wrap("<globbox><ml>(* cpnx-data 3: x\nAAAA *)</ml></globbox>"): "use a newer cpnx",
	} {
		if _, _, err := cpnxml.Read(t.Context(), strings.NewReader(file), cpn.Limits{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

// FuzzRead checks that whatever can be read is written with all its elements, and that writing it again changes
// nothing.
func FuzzRead(f *testing.F) {
	f.Add(load("testdata/quirks.cpn"))
	f.Add(wrap(`<page id="a"><trans id="t"><subst subpage="a" portsock="(p,q)"/></trans></page><instances><instance page="a"/></instances>`))
	f.Add(wrap(`<globbox><color><id>L</id><list><with><ml>1</ml><ml>2</ml></with><id>N</id></list><layout>colset L = list N;</layout></color></globbox>`))
	f.Add(wrap(`<page><place id="p"><port/></place><arc><bendpoint serial="2"/><bendpoint/></arc></page><fusion><fusion_elm idref="p"/></fusion>`))
	f.Fuzz(func(t *testing.T, file string) {
		net, _, err := cpnxml.Read(t.Context(), strings.NewReader(file), cpn.Limits{})
		if err != nil {
			return
		}
		once := write(t, net)
		got, want := outline(once), outline(file)
		// An empty id is filled in, and our own data is packed anew.
		if text := fmt.Sprint(want); !slices.Equal(got, want) && !strings.Contains(text, ` id=""`) &&
			!strings.Contains(text, "cpnx-data") {
			t.Errorf("got\n%q\nwant\n%q", got, want)
		}
		if twice := write(t, read(t, once)); twice != once {
			t.Errorf("first\n%s\nthen\n%s", once, twice)
		}
	})
}

func TestReadWarnsOfMisreading(t *testing.T) {
	page := func(nodes string) string { return `<page id="g">` + nodes + `</page>` }
	substitution := func(portsock string) string {
		return page(`<trans id="t"><subst subpage="g" portsock="` + portsock + `"/></trans>`)
	}
	for body, want := range map[string]string{
		substitution("(a,b) (c, d)"):                         "",
		substitution("(a;b)(c,d)"):                           "unreadable-value",
		substitution("(a,b)(c,d"):                            "unreadable-value",
		substitution("(a,b,c)"):                              "unreadable-value",
		page(`<trans id="t"><subst/></trans>`):               "unreadable-value",
		page(`<place id="p"><port type="Input"/></place>`):   "unreadable-value",
		page(`<place id="p"><initmark>2</initmark></place>`): "unreadable-value",
		page(`<place id="p"><initmark/><initmark/></place>`): "repeated-element",
		page(`<place id="p"/><place id="p"/>`):               "duplicate-id",
		page(`<place id="p"/><trans id="p"/>`):               "duplicate-id",
		page("") + page(""):                                  "duplicate-id",
		`<globbox><!-- fine --><colset/></globbox>`:          "unreadable-value",
		`<options><option name="realtimestamp"><value><boolean>1</boolean></value></option></options>`: "unreadable-value",
	} {
		_, warnings, err := cpnxml.Read(t.Context(), strings.NewReader(wrap(body)), cpn.Limits{})
		equal(t, body, fmt.Sprint(codes(warnings, cpn.Warning), err), want+"<nil>")
	}
}
