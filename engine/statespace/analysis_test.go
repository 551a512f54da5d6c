package statespace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// anyGraph generates a net whose state space is an arbitrary graph with three kinds of arcs.
var anyGraph = rapid.Custom(func(t *rapid.T) string {
	var text strings.Builder
	text.WriteString("colset N = int; colset E = product N * N; var a, b: N;\nplace At: N = 0\n")
	node := rapid.IntRange(0, rapid.IntRange(0, 9).Draw(t, "nodes"))
	for kind := range 3 {
		edges := "1`(~1,0)"
		for range rapid.IntRange(0, 8).Draw(t, "arcs") {
			edges += fmt.Sprintf("++1`(%d,%d)", node.Draw(t, "from"), node.Draw(t, "to"))
		}
		fmt.Fprintf(&text,
			"place E%d: E = %s\ntransition T%[1]d\nE%[1]d <-> T%[1]d: (a,b)\nAt -> T%[1]d: a\nT%[1]d -> At: b\n",
			kind, edges)
	}
	return text.String()
})

// paths tells which nodes lead to which in one step or more, along the arcs that are allowed.
func paths(g *Graph, allowed func(Node, Arc) bool) [][]bool {
	leads := make([][]bool, g.Nodes())
	for n := range leads {
		leads[n] = make([]bool, g.Nodes())
		for arc := range g.Successors(Node(n)) {
			leads[n][arc.Target] = leads[n][arc.Target] || allowed(Node(n), arc)
		}
	}
	for via := range leads {
		for from := range leads {
			for to := range leads {
				leads[from][to] = leads[from][to] || leads[from][via] && leads[via][to]
			}
		}
	}
	return leads
}

func nodesWhere(g *Graph, holds func(Node) bool) (nodes []Node) {
	for n := range Node(g.Nodes()) {
		if holds(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func enables(g *Graph, t *engine.Transition) func(Node) bool {
	return func(n Node) bool {
		return slices.ContainsFunc(slices.Collect(g.Successors(n)), func(arc Arc) bool {
			return arc.Transition == t.Index
		})
	}
}

func TestAnalysesMeetTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := build(t, nettest.Compile(t, anyGraph.Draw(t, "net")), Options{}, neverUnfold)
		c, err := g.Components(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		checkComponents(t, g, c)
		checkFairness(t, g, c)
	})
}

func checkComponents(t *rapid.T, g *Graph, c *Components) {
	leads, all := paths(g, func(Node, Arc) bool { return true }), nodesWhere(g, func(Node) bool { return true })
	reaches := func(from, to Node) bool { return from == to || leads[from][to] }
	components, between := map[int]bool{}, int64(0)
	for _, a := range all {
		components[c.Of(a)] = true
		terminal := !slices.ContainsFunc(all, func(b Node) bool { return reaches(a, b) && !reaches(b, a) })
		if c.Cyclic(c.Of(a)) != leads[a][a] || c.Terminal(c.Of(a)) != terminal {
			t.Fatalf("node %d: want cyclic %v and terminal %v", a, leads[a][a], terminal)
		}
		for _, b := range all {
			if (c.Of(a) == c.Of(b)) != (reaches(a, b) && reaches(b, a)) || reaches(a, b) && c.Of(a) < c.Of(b) {
				t.Fatalf("nodes %d and %d are in components %d and %d", a, b, c.Of(a), c.Of(b))
			}
		}
		for arc := range g.Successors(a) {
			if !reaches(arc.Target, a) {
				between++
			}
		}
	}
	always := func(goal func(Node) bool) bool {
		return !slices.ContainsFunc(all, func(from Node) bool {
			return !slices.ContainsFunc(all, func(to Node) bool { return reaches(from, to) && goal(to) })
		})
	}
	home := nodesWhere(g, func(n Node) bool { return always(func(to Node) bool { return to == n }) })
	var live, dead []*engine.Transition
	for _, transition := range g.Net().Transitions() {
		if always(enables(g, transition)) {
			live = append(live, transition)
		} else if !slices.ContainsFunc(all, enables(g, transition)) {
			dead = append(dead, transition)
		}
	}
	gotDead, err := g.DeadTransitions()
	got := fmt.Sprint(c.Len(), c.Arcs(), slices.Collect(c.Home()), c.Live(), gotDead, err)
	if want := fmt.Sprint(len(components), between, home, live, dead, nil); got != want {
		t.Fatalf("components, arcs, home, live and dead are %s, want %s", got, want)
	}
}

func checkFairness(t *rapid.T, g *Graph, c *Components) {
	anywhere := func(Node) bool { return true }
	cycle := func(without int, within, through func(Node) bool) bool {
		leads := paths(g, func(n Node, arc Arc) bool { return arc.Transition != without && within(n) })
		return nodesWhere(g, func(n Node) bool { return leads[n][n] && through(n) }) != nil
	}
	var want []Fairness
	for _, transition := range g.Net().Transitions() {
		switch enabled := enables(g, transition); {
		case !cycle(noTransition, anywhere, anywhere):
		case cycle(transition.Index, enabled, anywhere):
			want = append(want, NoFairness)
		case cycle(transition.Index, anywhere, enabled):
			want = append(want, Just)
		case cycle(transition.Index, anywhere, anywhere):
			want = append(want, Fair)
		default:
			want = append(want, Impartial)
		}
	}
	if got, err := c.Fairness(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Fatalf("fairness %v, want %v; error %v", got, want, err)
	}
}

func checkBounds(t *rapid.T, g *Graph) {
	net := g.Net()
	var markings []*engine.Marking
	for n := range Node(g.Nodes()) {
		markings = append(markings, g.Marking(n))
	}
	want, totals := Bounds{}, make([]int64, len(markings))
	for _, p := range net.Places() {
		var sizes []int64
		var colors []engine.Value
		for n, m := range markings {
			sizes, totals[n] = append(sizes, m.Size(p)), totals[n]+int64(g.Tokens(Node(n), p.Index))
			for _, token := range m.Tokens(p) {
				colors = append(colors, token.Value)
			}
		}
		place := PlaceBounds{Upper: slices.Max(sizes), Lower: slices.Min(sizes)}
		slices.SortFunc(colors, engine.Value.Compare)
		for _, color := range slices.CompactFunc(colors, engine.Value.Equal) {
			for n, m := range markings {
				sizes[n] = m.Count(p, color)
			}
			want.MaxOfColor = max(want.MaxOfColor, slices.Max(sizes))
			place.UpperMultiset = append(place.UpperMultiset,
				engine.Token{Place: p, Value: color, Count: slices.Max(sizes)})
			if least := slices.Min(sizes); least > 0 {
				place.LowerMultiset = append(place.LowerMultiset, engine.Token{Place: p, Value: color, Count: least})
			}
		}
		want.Places = append(want.Places, place)
	}
	want.MaxInMarking = slices.Max(totals)
	if got, err := g.Bounds(t.Context()); err != nil || fmt.Sprint(got) != fmt.Sprint(&want) {
		t.Fatalf("bounds %v, want %v; error %v", got, want, err)
	}
}

func TestBoundsDoNotDependOnWorkersOrModel(t *testing.T) {
	net := nettest.Compile(t, philosophers(22))
	want, _ := build(t, net, Options{Workers: 1}, defaultTuning).Bounds(t.Context())
	for _, tuning := range []tuning{defaultTuning, neverUnfold} {
		got, err := build(t, net, Options{Workers: 2}, tuning).Bounds(t.Context())
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) || got.Places[net.Place("Eat").Index].Upper != 11 {
			t.Errorf("bounds %v, want %v; error %v", got, want, err)
		}
	}
}
