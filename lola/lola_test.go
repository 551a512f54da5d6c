package lola_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/formattest"
	"github.com/cpnx/cpnx/lola"
)

var (
	read  = formattest.Reader(lola.Read)
	write = formattest.Writer(lola.Write)
)

func TestFile(t *testing.T) { read.Golden(t, "pool.lola", formattest.Counts{Nodes: 2, Arcs: 2}) }

func TestRepeatedEntriesAddUp(t *testing.T) {
	read.Behaves(t, "{ caf\xe9\n}PLACE p; MARKING p: 6, p; TRANSITION t CONSUME p, p: 2; PRODUCE; FORMULA p = 0",
		formattest.Counts{Nodes: 3, Arcs: 2})
}

func TestBrokenFiles(t *testing.T) {
	const start = "PLACE p;\nMARKING p;\n"
	const transition = "TRANSITION t CONSUME; PRODUCE;\n"
	read.Refuses(t, map[string]string{
		"PLACE p,\np;":                                   `line 2: the place "p" is declared twice`,
		"PLACE p q;":                                     `line 1: expected "," or ";", found "q"`,
		"PLACE p;\nMARKING q;":                           `line 2: the place "q" is not declared`,
		"PLACE p;\nMARKING p: -1;":                       `line 2: expected a number of tokens, found "-1"`,
		"PLACE p;\nMARKING p: 1,000;":                    `line 2: the place "000" is not declared`,
		"PLACE p; MARKING p: " + strings.Repeat("9", 20): "is too large",
		start:                              `line 2: expected "TRANSITION", but the file ends`,
		start + "TRANSITION t\nPRODUCE p;": `line 4: expected "CONSUME", found "PRODUCE"`,
		start + transition + transition:    `line 4: the transition "t" is declared twice`,
		start + transition + "t":           "line 4: expected TRANSITION or the end",
		start + transition + "/* open\n":   "line 4: the comment has no end",
		"\nSORT phil = [1,5];":             "line 2: SORT belongs to the high-level nets",
	})
}

func TestWriteRenames(t *testing.T) {
	page := &cpn.Page{ID: "page", Transitions: []*cpn.Transition{{ID: "t", Name: "SAFE"}}}
	for i, name := range []string{"a(1, 2)", "a 1 2", "a_1_2_2", "/*", "()"} {
		id := fmt.Sprint(i)
		page.Places = append(page.Places, &cpn.Place{ID: id, Name: name, InitialMarking: cpn.Label{Text: id}})
	}
	page.Arcs = []*cpn.Arc{
		{ID: "a", Kind: cpn.Double, Place: "1", Transition: "t"},
		{ID: "b", Kind: cpn.Input, Place: "4", Transition: "t"},
	}
	text := write.Text(t, &cpn.Net{Pages: []*cpn.Page{page}})
	goldie.New(t).Assert(t, "renamed.lola", []byte(text))
	read.Behaves(t, text, formattest.Counts{Nodes: 5, Arcs: 4})
}

func TestWriteGivesAnEmptyNetTheNodesThatLoLANeeds(t *testing.T) {
	read.Behaves(t, write.Text(t, &cpn.Net{Pages: []*cpn.Page{{ID: "page"}}}), formattest.Counts{Nodes: 1})
}

func FuzzRead(f *testing.F) { read.Fuzz(f, "pool.lola") }

func ring(size int) string {
	return "PLACE q" + formattest.Repeat(size, ", p%[1]d") + "; MARKING p0;\n" +
		formattest.Repeat(size, "{ a step }\nTRANSITION t%[1]d CONSUME p%[1]d; PRODUCE p%[2]d: 1;\n")
}

func BenchmarkRead(b *testing.B) { read.Benchmark(b, ring) }

func BenchmarkWrite(b *testing.B) {
	formattest.Growth(b, func(size int) func() {
		net, _ := read.Net(b, ring(size))
		return func() { write.Text(b, net) }
	})
}
