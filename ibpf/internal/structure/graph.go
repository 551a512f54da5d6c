package structure

import "slices"

// graph holds the presets and postsets of nodes.
type graph struct {
	before, after map[Node][]Node
}

func newGraph(arcs []Arc) graph {
	g := graph{map[Node][]Node{}, map[Node][]Node{}}
	for _, a := range arcs {
		g.before[a.To], g.after[a.From] = append(g.before[a.To], a.From), append(g.after[a.From], a.To)
	}
	return g
}

func setOf(nodes []Node) map[Node]bool {
	set := make(map[Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

// Reach returns the nodes that next leads to from the starts, and the starts themselves.
func Reach[N comparable](starts []N, next func(N) []N) map[N]bool {
	seen := map[N]bool{}
	for stack := slices.Clone(starts); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[n] {
			seen[n] = true
			stack = append(stack, next(n)...)
		}
	}
	return seen
}

// checkSpecial checks that nothing precedes an initial place, and nothing follows a terminal or memory place.
func (g graph) checkSpecial(p *LBP) []Fault {
	var faults []Fault
	for _, n := range p.Initial {
		if len(g.before[n]) > 0 {
			faults = append(faults, Fault{
				Node: n, Problem: "is an initial place, but " + g.before[n][0].String() + " puts tokens on it",
			})
		}
	}
	for _, n := range slices.Concat(p.Terminal, p.Memory) {
		if len(g.after[n]) > 0 {
			faults = append(faults, Fault{
				Node: n, Problem: "is a terminal or memory place, but " + g.after[n][0].String() +
					" takes tokens from it",
			})
		}
	}
	return faults
}

// checkConnected checks that the trivial extension is strongly connected. Its one new transition leads from all
// terminal and memory places to all initial places, so this holds if each node lies on a path between them.
func (g graph) checkConnected(p *LBP) []Fault {
	const consequence = ", so the trivial extension is not strongly connected"
	fromStart := Reach(p.Initial, func(n Node) []Node { return g.after[n] })
	toEnd := Reach(slices.Concat(p.Terminal, p.Memory), func(n Node) []Node { return g.before[n] })
	var faults []Fault
	for _, n := range p.Nodes {
		if !fromStart[n] {
			faults = append(faults, Fault{Node: n, Problem: "is on no path from an initial place" + consequence})
		} else if !toEnd[n] {
			faults = append(faults, Fault{
				Node: n, Problem: "is on no path to a terminal or memory place" + consequence,
			})
		}
	}
	return faults
}
