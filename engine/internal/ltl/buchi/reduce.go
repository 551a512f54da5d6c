package buchi

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// mostToSimulate is the most edges for which the simulation is worked out, since that compares each with each.
const mostToSimulate = 1000

// reduce merges states before and after it evens out the promises, since each order finds some that the other misses.
func (a *Automaton) reduce(ctx context.Context) (err error) {
	for range 2 {
		if a.simulates, err = a.simulation(ctx); err != nil {
			return err
		}
		a.merge()
		a.evenOut()
		a.dropUseless()
	}
	for i := range a.States {
		loops := guardsOf(a.States[i].Edges, func(e Edge) bool { return e.To == i && e.PutOff == 0 })
		a.States[i].Universal = covers(Guard{}, loops)
	}
	for _, state := range a.States {
		slices.SortStableFunc(state.Edges, func(x, y Edge) int {
			return cmp.Or(cmp.Compare(a.States[x.To].Distance, a.States[y.To].Distance),
				cmp.Compare(bits.OnesCount64(uint64(x.PutOff)), bits.OnesCount64(uint64(y.PutOff))))
		})
	}
	a.simulates, err = a.simulation(ctx)
	return err
}

// relation says whether one state can follow each run of another, and put off no more at any step. If it is nil,
// that is known only of a state and itself.
type relation [][]bool

func (r relation) state(better, worse int) bool {
	return better == worse || r != nil && r[better][worse]
}

// edge does not look at the guards.
func (r relation) edge(better, worse Edge) bool {
	return better.PutOff&^worse.PutOff == 0 && r.state(better.To, worse.To)
}

func (a *Automaton) simulation(ctx context.Context) (relation, error) {
	edges := 0
	for _, state := range a.States {
		edges += len(state.Edges)
	}
	if edges > mostToSimulate {
		return nil, nil
	}
	r := make(relation, len(a.States))
	for i := range r {
		r[i] = slices.Repeat([]bool{true}, len(r))
	}
	compared := 0
	for changed := true; changed; {
		changed = false
		for better, state := range a.States {
			unmatched := func(e Edge) bool { return !r.standIn(state.Edges, e) }
			for worse := range a.States {
				if better != worse && r[better][worse] && slices.ContainsFunc(a.States[worse].Edges, unmatched) {
					r[better][worse] = false
					changed = true
				}
			}
			if compared += edges * len(state.Edges); compared > turnEffort {
				compared = 0
				if err := ctx.Err(); err != nil {
					return nil, err
				}
			}
		}
	}
	return r, nil
}

// standIn reports whether, for each letter that an edge reads, one of some others does as well.
func (r relation) standIn(others []Edge, e Edge) bool {
	return covers(e.Guard, guardsOf(others, func(other Edge) bool { return r.edge(other, e) }))
}

func guardsOf(edges []Edge, picks func(Edge) bool) (guards []Guard) {
	for _, e := range edges {
		if picks(e) {
			guards = append(guards, e.Guard)
		}
	}
	return guards
}

// covers reports whether it is easy to see that each letter which passes a guard passes one of some others.
func covers(g Guard, others []Guard) bool { return coversWithin(g, others, 6) }

func coversWithin(g Guard, others []Guard, splits int) bool {
	var yes, no Letter
	for _, other := range others {
		if g.implies(other) {
			return true
		}
		if !g.excludes(other) {
			yes |= other.Yes
			no |= other.No
		}
	}
	split := yes & no
	split &= -split
	return split != 0 && splits > 0 &&
		coversWithin(Guard{g.Yes | split, g.No}, others, splits-1) &&
		coversWithin(Guard{g.Yes, g.No | split}, others, splits-1)
}

// merge leads each edge to the first state that does the same as its target, and drops the edges that are not needed.
func (a *Automaton) merge() {
	r := a.simulates
	if r == nil {
		return
	}
	for i := range a.States {
		edges := a.States[i].Edges
		for k, e := range edges {
			for first := e.To - 1; first >= 0; first-- {
				if r.state(first, e.To) && r.state(e.To, first) {
					edges[k].To = first
				}
			}
		}
		for k := len(edges) - 1; k >= 0; k-- {
			if others := slices.Concat(edges[:k], edges[k+1:]); r.standIn(others, edges[k]) {
				edges = others
			}
		}
		a.States[i].Edges = edges
	}
}

// evenOut makes each edge that lies in no accepting component put off everything.
func (a *Automaton) evenOut() {
	g := simple.NewDirectedGraph()
	for i := range a.States {
		g.AddNode(simple.Node(i))
	}
	for i, state := range a.States {
		for _, e := range state.Edges {
			if e.To != i {
				g.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(e.To)})
			}
		}
	}
	component := make([]int, len(a.States))
	for number, nodes := range topo.TarjanSCC(g) {
		for _, n := range nodes {
			component[n.ID()] = number
		}
	}
	neverKept := slices.Repeat([]Promises{All}, len(a.States))
	for i, state := range a.States {
		for _, e := range state.Edges {
			if component[e.To] == component[i] {
				neverKept[component[i]] &= e.PutOff
			}
		}
	}
	for i, state := range a.States {
		a.States[i].Component = component[i]
		a.States[i].Distance = len(a.States)
		if neverKept[component[i]] == 0 {
			a.States[i].Distance = 0
		}
		for k, e := range state.Edges {
			if component[e.To] != component[i] || neverKept[component[i]] != 0 {
				state.Edges[k].PutOff = All
			}
		}
	}
}

// dropUseless completes the distances, and keeps the states that can be reached and can accept.
func (a *Automaton) dropUseless() {
	for changed := true; changed; {
		changed = false
		for i, state := range slices.Backward(a.States) {
			for _, e := range state.Edges {
				if distance := a.States[e.To].Distance + 1; distance < a.States[i].Distance {
					a.States[i].Distance = distance
					changed = true
				}
			}
		}
	}
	kept := []State{a.States[0]}
	numbers := map[int]int{0: 0}
	for i := 0; i < len(kept); i++ {
		edges := slices.DeleteFunc(kept[i].Edges, func(e Edge) bool { return a.States[e.To].Distance == len(a.States) })
		for k, e := range edges {
			if _, known := numbers[e.To]; !known {
				numbers[e.To] = len(kept)
				kept = append(kept, a.States[e.To])
			}
			edges[k].To = numbers[e.To]
		}
		kept[i].Edges = edges
	}
	a.States = kept
}
