package ltl

import (
	"math/big"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// longestPump is the most steps in a loop that adds tokens.
const longestPump = 256

// pump looks at the end of the stack for an accepting loop that only adds tokens, and so can be repeated for ever
// although it closes no cycle. It counts if no round changes what a predicate says. More tokens enable more, which
// could make it unfair.
func (s *search) pump() error {
	pt, isPT := s.space.(*space.PT)
	if !isPT || len(s.claim.Groups) > 0 || len(s.frames) < 3 {
		return nil
	}
	top := len(s.frames) - 1
	gain := map[int]int64{}
	losing := 0
	putOff := buchi.All
	entry := len(s.arcs) - 1
	for i := top - 1; i > max(top-longestPump, 0) && s.frames[i].move != stay; i-- {
		for s.arcs[entry].from != s.frames[i].node || s.arcs[entry].to != s.frames[i+1].node {
			entry--
		}
		if s.arcs[entry].putOff == buchi.All {
			return nil
		}
		putOff &= s.arcs[entry].putOff
		for _, change := range pt.Effect(s.frames[i].move) {
			if gain[change.Place] < 0 {
				losing--
			}
			if gain[change.Place] += change.Count; gain[change.Place] < 0 {
				losing++
			}
		}
		if losing > 0 || putOff != 0 || s.nodes[s.frames[i].node].phase != s.nodes[s.frames[top].node].phase {
			continue
		}
		steps := s.stack()
		if s.steadyOn(pt, steps[i:], gain) {
			s.decide(false, s.witness(trail{steps: steps[1:], loop: top - i}))
		}
		break
	}
	return s.meter.Spend(longestPump)
}

func (s *search) steadyOn(pt *space.PT, loop []step, gain map[int]int64) bool {
	var atoms []*logic.Formula
	for _, formula := range []*logic.Formula{s.claim.formula, s.claim.Formula} {
		atoms = slices.AppendSeq(atoms, formula.Parts())
	}
	for _, step := range loop {
		state := &logic.Plain{Net: s.problem.Net, Marking: pt.Marking(step.from)}
		if slices.ContainsFunc(atoms, func(atom *logic.Formula) bool { return !steady(atom, state, gain) }) {
			return false
		}
	}
	return true
}

// steady reports whether an atom keeps its value however often some tokens are added to a marking that is not dead.
func steady(atom *logic.Formula, state *logic.Plain, gain map[int]int64) bool {
	switch atom.Op {
	case logic.OpAtMost:
		change := new(big.Int)
		for _, term := range atom.Sum {
			if gain[term.Place] != 0 {
				change.Add(change, new(big.Int).Mul(big.NewInt(term.Count), big.NewInt(gain[term.Place])))
			}
		}
		return change.Sign() == 0 || change.Sign() < 0 == (atom.Sum.In(state) <= atom.Limit)
	case logic.OpEnabled:
		lacksForEver := func(w ptnet.Weight) bool { return state.Marking[w.Place] < w.Count && gain[w.Place] == 0 }
		return state.Enabled(atom.Transitions) || !slices.ContainsFunc(atom.Transitions, func(t int) bool {
			return !slices.ContainsFunc(state.Net.Transitions[t].Take, lacksForEver)
		})
	}
	return true
}
