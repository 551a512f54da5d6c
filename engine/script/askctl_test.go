package script_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

// graph is a random one, whose net has a token that goes from state to state.
type graph struct {
	*rand.Rand
	states int
	edges  [][2]int
}

func randomGraph(seed uint64) *graph {
	g := &graph{Rand: rand.New(rand.NewPCG(seed, 0)), states: 7}
	for to := 1; to < g.states; to++ {
		g.edges = append(g.edges, [2]int{g.IntN(to), to})
	}
	for range g.IntN(8) {
		g.edges = append(g.edges, [2]int{g.IntN(g.states), g.IntN(g.states)})
	}
	return g
}

func (g *graph) net() string {
	var edges []string
	for _, edge := range g.edges {
		edges = append(edges, fmt.Sprintf("(%d,%d)", edge[0], edge[1]))
	}
	return fmt.Sprintf(`colset N = int; colset E = int with 0..%d; var e: E; fun edge e = List.nth ([%s], e);
		place At: N = 0
		transition Go
		At -> Go: #1 (edge e)
		Go -> At: #2 (edge e)`, len(edges)-1, strings.Join(edges, ","))
}

// after returns the edges from a state, or from the end of an edge.
func (g *graph) after(item int, ofEdges bool) (edges []int) {
	if ofEdges {
		item = g.edges[item][1]
	}
	for i, edge := range g.edges {
		if edge[0] == item {
			edges = append(edges, i)
		}
	}
	return edges
}

// formula returns a random one, and where it holds in CTL over maximal paths, by plain iteration.
func (g *graph) formula(depth int, ofEdges bool) (string, []bool) {
	holds, test := make([]bool, g.states), "NF (\"\", mem [%s] o state)"
	if ofEdges {
		holds, test = make([]bool, len(g.edges)), "AF (\"\", mem [%s] o edgeOf)"
	}
	fill := func(at func(int) bool) []bool {
		for i := range holds {
			holds[i] = at(i)
		}
		return holds
	}
	if depth == 0 {
		if g.IntN(8) == 0 {
			return "TT", fill(func(int) bool { return true })
		}
		var members []string
		for i, member := range fill(func(int) bool { return g.IntN(2) == 0 }) {
			if member {
				members = append(members, fmt.Sprint(i))
			}
		}
		return fmt.Sprintf(test, strings.Join(members, ",")), holds
	}
	operator := []string{"NOT", "NOT", "OR", "MODAL", "POS", "EV", "EXIST_UNTIL", "FORALL_UNTIL"}[g.IntN(8)]
	text, b := g.formula(depth-1, ofEdges != (operator == "MODAL"))
	a := slices.Repeat([]bool{true}, len(holds))
	if operator == "OR" || strings.HasSuffix(operator, "UNTIL") {
		var left string
		left, a = g.formula(g.IntN(depth), ofEdges)
		text = left + ", " + text
	}
	next := func(item int, truth bool) bool {
		return slices.ContainsFunc(g.after(item, ofEdges), func(edge int) bool {
			return ofEdges && holds[edge] == truth || !ofEdges && holds[g.edges[edge][1]] == truth
		})
	}
	for range holds {
		fill(func(i int) bool {
			switch {
			case operator == "NOT":
				return !b[i]
			case operator == "OR":
				return a[i] || b[i]
			case operator == "MODAL" && ofEdges:
				return b[g.edges[i][1]]
			case operator == "MODAL":
				return slices.ContainsFunc(g.after(i, false), func(edge int) bool { return b[edge] })
			case operator == "POS" || operator == "EXIST_UNTIL":
				return b[i] || a[i] && next(i, true)
			}
			return b[i] || a[i] && next(i, true) && !next(i, false)
		})
	}
	return operator + " (" + text + ")", holds
}

func TestASKCTLGivesTheVerdictOfCTLOrWarns(t *testing.T) {
	warned := 0
	for seed := range uint64(25) {
		g := randomGraph(seed)
		session := open(t, nettest.Parse(g.net()), engine.Options{})
		evaluate(t, session.Session, `val state = hd o Mark.Top'At 1;
			fun edgeOf a = case ArcToBE a of Bind.Top'Go (_, {e}) => e;
			fun atState (f, i) = eval_node f (hd (PredAllNodes (fn n => state n = i)));
			fun atEdge (f, i) = eval_arc f (hd (PredAllArcs (fn a => edgeOf a = i)));
			CalculateOccGraph (); NoOfArcs ()`, fmt.Sprint(len(g.edges)))
		for round := range 24 {
			text, holds := g.formula(1+round%5, round%3 == 0)
			evaluate(t, session.Session, "val f = "+text, "-")
			for item, want := range holds {
				ask := map[bool]string{false: "atState", true: "atEdge"}[round%3 == 0]
				got := session.answer(t.Context(), fmt.Sprintf("%s (f, %d)", ask, item))
				if strings.HasPrefix(got, fmt.Sprintf("%t\n    warning: ASK-CTL", !want)) {
					warned++
				} else if got != fmt.Sprint(want) {
					t.Fatalf("%v: %s (%s, %d) is %s, want %t", g.edges, ask, text, item, got, want)
				}
			}
		}
	}
	if warned == 0 {
		t.Error("no verdict hung on a dead marking")
	}
}
