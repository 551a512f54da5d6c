package pnml_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/pnml"
)

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

var ctx = context.Background()

func read(t fataler, text string) (*cpn.Net, cpn.Diagnostics) {
	t.Helper()
	net, diagnostics, err := pnml.Read(ctx, strings.NewReader(text), cpn.Limits{})
	if err != nil {
		t.Fatalf("read: %v", err)
	}
	return net, diagnostics
}

func readNet(t fataler, text string) *cpn.Net {
	t.Helper()
	net, _ := read(t, text)
	return net
}

func write(t fataler, net *cpn.Net) (string, cpn.Diagnostics) {
	t.Helper()
	var out bytes.Buffer
	diagnostics, err := pnml.Write(ctx, &out, net, pnml.Options{})
	if err != nil {
		t.Fatalf("write: %v", err)
	}
	return out.String(), diagnostics
}

func highLevel(t fataler, net *cpn.Net) string {
	t.Helper()
	text, _ := write(t, net)
	return text
}

func symmetric(t fataler, net *cpn.Net) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := pnml.WriteSymmetric(ctx, &out, net, pnml.Options{}); err != nil {
		t.Fatalf("write a symmetric net: %v", err)
	}
	return out.String()
}

func placeTransition(t fataler, net *cpn.Net) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := pnml.WritePT(ctx, &out, net, cpn.Limits{}); err != nil {
		t.Fatalf("write a place/transition net: %v", err)
	}
	return out.String()
}

func parseXML(t fataler, text string) *etree.Document {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text); err != nil {
		t.Fatalf("%v", err)
	}
	return doc
}

// edit changes each element on a path, of which there must be one.
func edit(t fataler, text, path string, change func(*etree.Element)) string {
	t.Helper()
	doc := parseXML(t, text)
	found := doc.FindElements(path)
	if len(found) == 0 {
		t.Fatalf("nothing is at %s", path)
	}
	for _, e := range found {
		change(e)
	}
	edited, _ := doc.WriteToString()
	return edited
}

func remove(e *etree.Element) { e.Parent().RemoveChild(e) }

// standardPart leaves what a tool sees that knows neither CPN ML nor our data.
func standardPart(t fataler, text string) string {
	return edit(t, text, "//*", func(e *etree.Element) {
		if e.Tag == "toolspecific" || e.Tag == "text" && e.Parent().Tag != "name" {
			remove(e)
		}
	})
}

func compile(t fataler, net *cpn.Net) *engine.Net {
	t.Helper()
	compiled, _, err := engine.Compile(ctx, net, engine.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, describe(net))
	}
	return compiled
}

type counts struct{ nodes, arcs int }

func explore(t fataler, net *cpn.Net, depth int) counts {
	t.Helper()
	graph, err := statespace.Explore(ctx, compile(t, net),
		statespace.Options{MaxDepth: &depth, Workers: 1, CountOnly: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, describe(net))
	}
	return counts{graph.Nodes(), int(graph.Arcs())}
}

// describe lists what a net means, one item a line.
func describe(net *cpn.Net) string {
	var b strings.Builder
	for d := range net.AllDeclarations() {
		fmt.Fprintln(&b, d.Text)
	}
	for _, page := range net.Pages {
		fmt.Fprintf(&b, "page %s %q\n", page.ID, page.Name)
		for _, p := range page.Places {
			fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintf("place %s %q: %s = %s %s", p.ID, p.Name, p.ColorSet.Text,
				p.InitialMarking.Text, p.Port)))
		}
		for _, t := range page.Transitions {
			fmt.Fprintln(&b,
				strings.TrimSpace(fmt.Sprintf("transition %s %q %s %s", t.ID, t.Name, t.Guard.Text, t.Priority.Text)))
			if t.Substitution != nil {
				fmt.Fprintln(&b, "  stands for", *t.Substitution)
			}
		}
		for _, a := range page.Arcs {
			fmt.Fprintln(&b,
				strings.TrimSpace(fmt.Sprintf("%s %s %s: %s", a.Kind, a.Place, a.Transition, a.Inscription.Text)))
		}
	}
	for _, fusion := range net.Fusions {
		fmt.Fprintln(&b, "fusion", fusion.Places)
	}
	return b.String()
}

func codes(diagnostics cpn.Diagnostics) (list []string) {
	for _, d := range diagnostics {
		list = append(list, d.Code)
	}
	return list
}

func asJSON(net *cpn.Net) string {
	text, _ := json.Marshal(net)
	return string(text)
}

var contestVocabulary = strings.Fields(`declarations namedsort variabledecl usersort dot cyclicenumeration feconstant
	finiteintrange productsort subterm variable useroperator dotconstant finiteintrangeconstant tuple successor predecessor
	numberof numberconstant positive add subtract all and or equality inequality lessthan lessthanorequal greaterthan
	greaterthanorequal`)

func requireContestVocabulary(t fataler, text string) {
	t.Helper()
	for _, e := range parseXML(t, text).FindElements("//structure//*") {
		if !slices.Contains(contestVocabulary, e.Tag) {
			t.Fatalf("the contest's tools do not read <%s>", e.Tag)
		}
	}
}
