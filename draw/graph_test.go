package draw_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// choice has parallel arcs, a loop, a dead marking, a constant place, and characters that each format treats specially.
const choice = `
	colset UNIT = unit; colset S = string; var s: S;
	place Menu: S = ["a\\", "&amp;"]
	place Ready: UNIT = ()
	place Chosen: UNIT
	transition Wait
	transition Choose
	Ready <-> Wait: ()
	Menu <-> Choose: s
	Ready -> Choose: ()
	Choose -> Chosen: ()`

func graphOf(t nettest.Fataler, net *engine.Net, maxStates int) *statespace.Graph {
	graph, err := statespace.Explore(context.Background(), net, statespace.Options{MaxStates: maxStates, Workers: 1})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return graph
}

func export(t nettest.Fataler, graph *statespace.Graph, format draw.Format) []byte {
	options := draw.StateSpaceOptions{Format: format, Title: `a "net"`}
	return written(t, func(w io.Writer) error { return draw.StateSpace(context.Background(), w, graph, options) })
}

func TestExports(t *testing.T) {
	g, golden := graphOf(t, nettest.Compile(t, choice), 0), goldie.New(t)
	golden.Assert(t, "choice.dot", export(t, g, draw.DOT))
	golden.Assert(t, "choice.aut", export(t, g, draw.Aldebaran))
	golden.Assert(t, "brief.aut", written(t, func(w io.Writer) error {
		return draw.StateSpace(t.Context(), w, g, draw.StateSpaceOptions{Format: draw.Aldebaran, Brief: true})
	}))
	golden.Assert(t, "partial.dot", export(t, graphOf(t, nettest.Compile(t, relay), 3), draw.DOT))
}

func TestPictureOfAStateSpace(t *testing.T) {
	picture := parse(t, export(t, graphOf(t, nettest.Compile(t, choice), 0), draw.SVG))
	want(t, texts(picture, "state"), "1|Ready: 1|↻ Wait", "2|Chosen: 1")
	want(t, texts(picture, "arc"), `Choose {s="&amp;"}|Choose {s="a\"}`)
	want(t, []int{len(picture.FindElements("//g[@class='state']/rect[@stroke='#f00']"))}, 1)
}

// Whole or cut short, a graph's export has the arcs that its header counts, and its picture has every node.
func TestExportsAgreeWithTheGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphOf(t, nettest.Compile(t, nettest.GenText().Draw(t, "net")), rapid.IntRange(1, 8).Draw(t, "states"))
		lines := strings.Split(strings.TrimSpace(string(export(t, g, draw.Aldebaran))), "\n")
		if header := fmt.Sprintf("des (0,%d,%d)", len(lines)-1, g.Nodes()); lines[0] != header {
			t.Fatalf("the header is %s, want %s", lines[0], header)
		}
		for _, line := range lines[1:] {
			var from, to int
			var label string
			if _, err := fmt.Sscanf(line, "(%d,%q,%d)", &from, &label, &to); err != nil || max(from, to) >= g.Nodes() {
				t.Fatalf("bad arc %s: %v", line, err)
			}
		}
		if states := len(texts(parse(t, export(t, g, draw.SVG)), "state")); states != g.Nodes() {
			t.Fatalf("%d states are drawn, want %d", states, g.Nodes())
		}
	})
}
