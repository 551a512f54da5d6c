package invariant

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// elimination keeps a basis of the solutions of the equations so far. It starts with one flow for each node. A flow
// is named by that node, in which it stays positive and all others stay zero.
//
// The weights are kept by node. So an equation that follows from the others, as most do, costs only its own length.
type elimination struct {
	meter *effort.Meter
	// flows has, for each node, its weight in each flow.
	flows []Vector
	// nodes has, for each flow, at least its nodes, and some of them twice.
	nodes [][]int
	whole bool

	sums    []int64
	misfits Vector
	seen    []int
	visit   int
}

// How hard an equation is to meet. The easier ones go first, since they keep the flows short and positive.
const (
	joinsTwo = iota
	keepsSigns
	mixesSigns
)

// basis returns the flows, and the node that is each one's own.
func basis(meter *effort.Meter, equations []Vector, unknowns int) (flows []Vector, own []int, whole bool) {
	e := &elimination{
		meter: meter, flows: make([]Vector, unknowns), nodes: make([][]int, unknowns), whole: true,
		sums: make([]int64, unknowns), seen: make([]int, unknowns),
	}
	for node := range unknowns {
		e.flows[node] = Vector{{Place: node, Count: 1}}
		e.nodes[node] = []int{node}
		meter.Spend(20)
	}
	for _, allowed := range []int{joinsTwo, joinsTwo, keepsSigns, keepsSigns, mixesSigns} {
		equations = slices.DeleteFunc(equations, func(equation Vector) bool { return e.meet(equation, allowed) })
	}
	for flow, v := range transpose(e.flows, unknowns) {
		if len(v) > 0 {
			v.shrink()
			flows = append(flows, v)
			own = append(own, flow)
		}
	}
	return flows, own, e.whole
}

// meet makes all flows solve an equation, unless that is harder than allowed.
func (e *elimination) meet(equation Vector, allowed int) (met bool) {
	if e.meter.Over() {
		for _, w := range equation {
			for len(e.flows[w.Place]) > 0 {
				e.drop(e.flows[w.Place][len(e.flows[w.Place])-1].Place)
			}
		}
		return true
	}
	misfits := e.evaluate(equation)
	if len(misfits) == 0 {
		return true
	}
	pivot, hardness := e.choose(misfits)
	if hardness > allowed {
		return false
	}
	nodes := e.members(pivot.Place)
	for _, misfit := range misfits {
		if misfit != pivot {
			e.cancel(misfit, pivot, nodes)
		}
	}
	e.remove(pivot.Place)
	return true
}

// evaluate returns the flows that do not solve an equation, with what they give it.
func (e *elimination) evaluate(equation Vector) Vector {
	touched := e.misfits[:0]
	var huge []int
	for _, w := range equation {
		for _, flow := range e.flows[w.Place] {
			sum := &e.sums[flow.Place]
			if *sum == 0 {
				touched = append(touched, flow)
			}
			if abs(w.Count) > largest || abs(*sum) > largest*largest {
				huge = append(huge, flow.Place)
			} else {
				*sum += w.Count * flow.Count
			}
		}
		e.meter.Spend(3 + len(e.flows[w.Place]))
	}
	for _, flow := range huge {
		e.drop(flow)
		e.sums[flow] = 0
	}
	e.misfits = touched[:0]
	for _, flow := range touched {
		if sum := e.sums[flow.Place]; abs(sum) > largest {
			e.drop(flow.Place)
		} else if sum != 0 {
			e.misfits = append(e.misfits, ptnet.Weight{Place: flow.Place, Count: sum})
		}
		e.sums[flow.Place] = 0
	}
	return e.misfits
}

// choose picks the flow to give up: the shortest, among those that are alone with their sign if there are any.
func (e *elimination) choose(misfits Vector) (pivot ptnet.Weight, hardness int) {
	above := 0
	for _, misfit := range misfits {
		if misfit.Count > 0 {
			above++
		}
	}
	below := len(misfits) - above
	switch {
	case above == 1 && below == 1 || len(misfits) == 1:
		hardness = joinsTwo
	case above == 1 || below == 1:
		hardness = keepsSigns
	default:
		hardness = mixesSigns
	}
	for _, misfit := range misfits {
		alone := misfit.Count > 0 && above == 1 || misfit.Count < 0 && below == 1
		shorter := pivot.Count == 0 || len(e.nodes[misfit.Place]) < len(e.nodes[pivot.Place])
		if shorter && (alone || hardness == mixesSigns) {
			pivot = misfit
		}
	}
	return pivot, hardness
}

// members returns the nodes of a flow, each once, with their weights.
func (e *elimination) members(flow int) (members []ptnet.Weight) {
	e.visit++
	e.meter.Spend(10 + 6*len(e.nodes[flow]))
	members = make([]ptnet.Weight, 0, len(e.nodes[flow]))
	e.nodes[flow] = slices.DeleteFunc(e.nodes[flow], func(node int) bool {
		weight := e.flows[node].weight(flow)
		if weight == 0 || e.seen[node] == e.visit {
			return true
		}
		e.seen[node] = e.visit
		members = append(members, ptnet.Weight{Place: node, Count: weight})
		return false
	})
	return members
}

// cancel adds to a flow the multiple of the pivot that makes it solve the equation.
func (e *elimination) cancel(misfit, pivot ptnet.Weight, pivotNodes []ptnet.Weight) {
	flow := misfit.Place
	if e.meter.Over() {
		e.drop(flow)
		return
	}
	divisor := GCD(misfit.Count, pivot.Count)
	scale, factor := pivot.Count/divisor, -misfit.Count/divisor
	if scale < 0 {
		scale, factor = -scale, -factor
	}
	if scale > 1 {
		for _, w := range e.members(flow) {
			e.add(w.Place, flow, (scale-1)*w.Count)
		}
	}
	fits := true
	for _, w := range pivotNodes {
		fits = abs(e.add(w.Place, flow, factor*w.Count)) <= largest && fits
	}
	if scale == 1 && fits {
		return
	}
	members := Vector(e.members(flow))
	if !members.shrink() {
		e.drop(flow)
		return
	}
	for _, w := range members {
		at, _ := e.flows[w.Place].find(flow)
		e.flows[w.Place][at].Count = w.Count
	}
}

// add changes the weight of a node in a flow, and returns it.
func (e *elimination) add(node, flow int, change int64) int64 {
	flows := e.flows[node]
	at, found := flows.find(flow)
	e.meter.Spend(8 + (len(flows)-at)/8)
	switch {
	case !found:
		e.flows[node] = slices.Insert(flows, at, ptnet.Weight{Place: flow, Count: change})
		e.nodes[flow] = append(e.nodes[flow], node)
		return change
	case flows[at].Count == -change:
		e.flows[node] = slices.Delete(flows, at, at+1)
		return 0
	}
	flows[at].Count += change
	return flows[at].Count
}

func (e *elimination) remove(flow int) {
	for _, w := range e.members(flow) {
		e.add(w.Place, flow, -w.Count)
	}
	e.nodes[flow] = nil
}

// drop gives up a flow that costs too much. The others stay right.
func (e *elimination) drop(flow int) {
	e.remove(flow)
	e.whole = false
}
