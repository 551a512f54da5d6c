package greatspn_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/greatspn"
	"github.com/cpnx/cpnx/internal/formattest"
)

var read = formattest.Reader(greatspn.Read)

type counts = formattest.Counts

func TestFiles(t *testing.T) {
	read.Golden(t, "workshop.PNPRO", counts{Nodes: 4, Arcs: 3})
	read.Golden(t, "rooms.PNPRO", counts{Nodes: 5, Arcs: 5})
}

// project has its further nodes on line 2, and its arcs on line 3.
func project(nodes, arcs string) string {
	return `<project><gspn name="n"><nodes><constant name="K" consttype="INTEGER" value="3"/>` +
		`<constant name="half" consttype="REAL" value="0.5"/><color-class name="D" definition="{a, b}"/>` +
		`<color-class name="C" definition="circular c{1..2} is Low + c{3..5} is High"/>` +
		`<color-class name="CD" definition="C*D"/><color-var name="x" domain="C"/><color-var name="y" domain="D"/>` +
		"\n" + nodes + "</nodes><edges>\n" + arcs + "</edges></gspn></project>"
}

func place(domain, marking string) string {
	return fmt.Sprintf(`<place name="P" domain="%s" marking="%s"/>`, domain, html.EscapeString(marking))
}

func transition(guard string) string {
	return fmt.Sprintf(`<transition name="t" type="EXP" guard="%s"/>`, html.EscapeString(guard))
}

func arc(kind, mult string) string {
	ends := `tail="P" head="t"`
	if kind == "OUTPUT" {
		ends = `tail="t" head="P"`
	}
	return fmt.Sprintf(`<arc %s kind="%s" mult="%s"/>`, ends, kind, html.EscapeString(mult))
}

// A transition without arcs has one loop for each binding that its guard allows.
func TestGuards(t *testing.T) {
	for guard, bindings := range map[string]int{
		"x in Low":                          2,
		"x !in Low && y != a":               3,
		"x++ == c1 || x-- == c1":            2,
		"x > c2 -> x == c5":                 3,
		"!x in High <-> y == a":             5,
		"CN[x] * 2 - 1 >= K":                4,
		"Mod[CN[x] - 4, 2] == -1":           2,
		"(1 - CN[x]) / 2 == 0":              2,
		"Max[CN[x], K] == Abs[-K]":          3,
		"If[x in Low, 1, 2] == 2":           3,
		"when x == c1 : 7; ever 0; > K":     1,
		"CN[x] <= Ceil[K * half]":           2,
		"CN[x] < Pow[2, 2] - Factorial[2]":  1,
		"Card[<Subclass[x], D>] == 6":       3,
		"Card[#P - <x>] == 1 && True":       2,
		"Card[<C>[CN[@] > CN[x]]] == K - 2": 1,
	} {
		read.Behaves(t, project(place("C", "<Low>")+transition(guard), ""), counts{Nodes: 1, Arcs: bindings})
	}
}

func TestMarkings(t *testing.T) {
	for marking, tokens := range map[string]int{
		"<All,All>":                             10,
		"K<c1,a> + (K - 1)<c2,All>":             7,
		"K+1<c1,a>":                             4,
		"<All-Low,a> + <Low+c1,b>":              5,
		"<c1,a> - 2<c1,a> + 3<c1,a>":            2,
		"[K > 5]<All,a> + 2[K < 5]<c5++,a>":     2,
		"2<All,All>[@[0] in Low && @D != a]":    4,
		"(<High,All> - <c3,a>) - <High-c3,All>": 1,
	} {
		guard := transition(fmt.Sprintf("Card[#P] == %d", tokens))
		read.Behaves(t, project(place("CD", marking)+guard, ""), counts{Nodes: 1, Arcs: 1})
	}
}

func TestArcs(t *testing.T) {
	for _, test := range []struct {
		place, arcs string
		want        counts
	}{
		{place("", "2 * K"), arc("INPUT", "K"), counts{Nodes: 3, Arcs: 2}},
		{place("", "K"), arc("INPUT", "Max[1, #P]"), counts{Nodes: 2, Arcs: 1}},
		{place("", ""), arc("OUTPUT", "1") + arc("INHIBITOR", "K"), counts{Nodes: 4, Arcs: 3}},
		{place("", "2"), arc("INPUT", "1") + arc("INHIBITOR", "0"), counts{Nodes: 3, Arcs: 2}},
		{place("", "2"), arc("INPUT", "1") + arc("INHIBITOR", "K - 3"), counts{Nodes: 3, Arcs: 2}},
		{place("D", ""), arc("OUTPUT", "<y>") + arc("INHIBITOR", "2<y>"), counts{Nodes: 9, Arcs: 12}},
		{place("D", ""), arc("OUTPUT", "<y>") + arc("INHIBITOR", "<All>"), counts{Nodes: 3, Arcs: 2}},
		{place("D", "2<All>"), arc("INPUT", "#P"), counts{Nodes: 2, Arcs: 2}},
	} {
		read.Behaves(t, project(test.place+transition("True"), test.arcs), test.want)
	}
}

func TestBrokenFiles(t *testing.T) {
	guarded := func(guard string) string { return project(transition(guard), "") }
	plain := place("", "") + transition("True")
	read.Refuses(t, map[string]string{
		"<project>\n<dta/></project>": "line 1: the project holds no net",
		project(`<place name="P" type="CONTINUOUS"/>`,
			""): "line 2: the place \"P\" has the type CONTINUOUS",
		project(`<transition name="t" type="CONT"/>`,
			""): `line 2: the transition "t" has the type "CONT"`,
		project(`<place name="K"/>`, ""): `line 2: another node has the name "K" too`,
		project(place("E", ""), ""):      `line 2: "E" is no colour class`,
		project(place("", "M"),
			""): `line 2: the marking "M": "M" is no variable, colour or constant`,
		project(place("", "1.5"), ""):      "expected an integer, found a real number",
		project(place("", "1,000"), ""):    `expected the end, found ","`,
		project(place("C", "2"), ""):       "expected a multiset, found an integer",
		project(place("C", "<a>"), ""):     "expected a colour of C, found one of D",
		project(place("CD", "<c1>"), ""):   "a tuple of CD has 2 parts",
		project(place("C", "<x>"), ""):     "only a guard or an arc may have a variable",
		guarded("y++ == a"):                "++ needs a circular class",
		guarded("Sin[K] > 0"):              "the function Sin is not known",
		guarded("Pow[CN[x], 2] > 0"):       "expected a constant",
		guarded(strings.Repeat("(", 5000)): "nested more than 1000 deep",
		project(plain,
			arc("TEST", "1")): `line 3: <arc> of the kind "TEST" is unknown`,
		project(place("", ""),
			arc("INPUT", "1")): `line 3: the head "t" of the arc is no transition`,
		project(place("", "n")+`<template name="n" type="INTEGER"/>`, ""): `line 2: the template "n" has no value`,
		project(place("", "n")+`<constant name="n" value="n + 1"/>`, ""):  `"n" is defined in terms of itself`,
		project(`<color-class name="E" definition="E * E"/>`, ""):         `"E" is defined in terms of itself`,
		project(`<color-class name="E" definition="e{1..9999999}"/>`, ""): "more than 1000000 colours",
	})
}

// An expression with a few words changed is refused at its line, or else gives ML that is well typed.
func TestAlteredExpressions(t *testing.T) {
	guards := []string{
		"If[ x in Low , Mod[ CN[ y ] , 2 ] , 1 ] < Card[ #P ] && x ++ != c1",
		"Card[ < Subclass[ x ] , y > [ @ == c1 ] ] > Floor[ half * K ] || ! ( y == a )",
	}
	mults := []string{"K < All - Low , a > [ @[0] != x ] - ( < c2 , All > + #P )", "2 [ y == a ] < x ++ , D + y >"}
	words := append(strings.Fields(strings.Join(slices.Concat(guards, mults), " ")), "", "", "", "CD", "t")
	random := rand.New(rand.NewPCG(1, 2))
	altered := func(texts []string) string {
		fields := strings.Fields(texts[random.IntN(len(texts))])
		for range random.IntN(3) {
			fields[random.IntN(len(fields))] = words[random.IntN(len(words))]
		}
		return strings.Join(fields, " ")
	}
	for range 500 {
		text := project(place("CD", "")+transition(altered(guards)), arc("INPUT", altered(mults)))
		net, _, err := greatspn.Read(t.Context(), strings.NewReader(text), cpn.Limits{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("%v\n%s", err, text)
			}
		} else {
			compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			compiled.Close()
		}
	}
}

func FuzzRead(f *testing.F) { read.Fuzz(f, "workshop.PNPRO", "rooms.PNPRO") }

// FuzzExpressions spares the search the XML around them.
func FuzzExpressions(f *testing.F) {
	f.Add("K<All-Low,a>[@[0] != c1] - <c2,All>", "If[x in Low, Mod[CN[y], 2], 1] < Card[#P]",
		"[y == a]<x++,Subclass[y]>")
	f.Fuzz(func(t *testing.T, marking, guard, mult string) {
		text := project(place("CD", marking)+transition(guard), arc("INPUT", mult))
		if net, _, err := greatspn.Read(t.Context(), strings.NewReader(text),
			cpn.Limits{}); (net == nil) == (err == nil) {
			t.Fatal(net, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	read.Benchmark(b, func(size int) string {
		return project(
			formattest.Repeat(size, `<place name="p%[1]d" domain="C" marking="K&lt;Low&gt;"/>
				<transition name="t%[1]d" type="IMM" priority="%[1]d" guard="x in High"/>`),
			formattest.Repeat(size, `<arc tail="p%[1]d" head="t%[1]d" kind="INPUT" mult="&lt;x&gt;"/>
				<arc tail="t%[1]d" head="p%[2]d" kind="OUTPUT" mult="&lt;x++&gt;"/>`))
	})
}
