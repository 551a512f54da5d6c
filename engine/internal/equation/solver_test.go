package equation

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// machines draws state machines that move together and read each other, with a few weighted counters.
func machines(random *rand.Rand) *ptnet.Net {
	count, states, counters := 2+random.IntN(5), 2+random.IntN(3), random.IntN(3)
	net := &ptnet.Net{Initial: make(ptnet.Marking, count*states+counters)}
	for i := range count {
		net.Initial[i*states] = []int64{1, 1, 1, 2}[random.IntN(4)]
	}
	for i := range counters {
		net.Initial[count*states+i] = random.Int64N(8)
	}
	counterArc := func() ptnet.Weight {
		return ptnet.Weight{Place: count*states + random.IntN(counters), Count: 1 + random.Int64N(3)}
	}
	for range count*states + random.IntN(3*count*states) {
		var t ptnet.Transition
		for _, i := range random.Perm(count)[:1+random.IntN(min(count, 3))] {
			t.Take = append(t.Take, ptnet.Weight{Place: i*states + random.IntN(states), Count: 1})
			t.Give = append(t.Give, ptnet.Weight{Place: i*states + random.IntN(states), Count: 1})
		}
		if counters > 0 && random.IntN(3) == 0 {
			t.Take, t.Give = append(t.Take, counterArc()), append(t.Give, counterArc())
		}
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: ptnet.Sum(t.Take), Give: ptnet.Sum(t.Give)})
	}
	return net
}

// wander returns the values of the firings and tokens at each step of some random runs.
func wander(random *rand.Rand, net *ptnet.Net) (samples [][]int64) {
	for range 12 {
		values := slices.Concat(make([]int64, len(net.Transitions)), net.Initial)
		samples = append(samples, slices.Clone(values))
		for range 4 * len(net.Transitions) {
			t, marking := random.IntN(len(net.Transitions)), values[len(net.Transitions):]
			if net.Transitions[t].Enabled(marking) && net.Transitions[t].Fire(marking) {
				values[t]++
				samples = append(samples, slices.Clone(values))
			}
		}
	}
	return samples
}

// tight draws a conjunction of disjunctions, which takes many conflicts to refute.
func tight(random *rand.Rand, net *ptnet.Net) *logic.Formula {
	var all []*logic.Formula
	for range 1 + random.IntN(3*len(net.Initial)) {
		var some []*logic.Formula
		for range 2 + random.IntN(2) {
			sum := logic.Sum{{Place: random.IntN(len(net.Initial)), Count: 1 + random.Int64N(2)}}
			if random.IntN(4) == 0 {
				sum = sum.Plus(logic.Sum{{Place: random.IntN(len(net.Initial)), Count: random.Int64N(5) - 2}})
			}
			atom := logic.AtMost(sum, random.Int64N(2))
			if random.IntN(2) == 0 {
				atom = logic.Not(atom)
			}
			some = append(some, atom)
		}
		all = append(all, logic.Or(some...))
	}
	return logic.And(all...)
}

func solverOf(ctx context.Context, net *ptnet.Net, invariants bool) *solver {
	meter := effort.New(ctx)
	s := newSolver(meter, newStructure(meter, net))
	if invariants {
		set, _ := invariant.Places(ctx, net, 1<<20)
		s.addInvariants(set)
	}
	return s
}

// allows reports whether a literal is true in a sample, or is about a gate.
func (s *solver) allows(sample []int64, l literal) bool {
	index := l.view.variable()
	if index < len(sample) {
		return l.view.sign()*sample[index] >= l.least
	}
	var value int64
	for _, term := range s.variables[index].terms {
		value += term.Factor * sample[term.Variable]
	}
	return s.variables[index].isGate || l.view.sign()*value >= l.least
}

func checkKnowledge(t *rapid.T, s *solver, sample []int64) {
	for _, fact := range s.trail {
		if !s.allows(sample, fact.literal) {
			t.Fatalf("%+v is false in %v", fact.literal, sample)
		}
	}
	for _, c := range slices.Concat(s.learned, s.variables[s.truth.view.variable()].clauses) {
		if !slices.ContainsFunc(c.literals, func(l literal) bool { return s.allows(sample, l) }) {
			t.Fatalf("%+v is false in %v", c.literals, sample)
		}
	}
}

// In the whole technique, a witness would often hide a wrong proof. Here the solver is asked all the same.
func TestTheSolverLearnsOnlyWhatRunsBearOut(t *testing.T) {
	verdicts, learned := map[verdict]int{}, 0
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		net := machines(random)
		if random.IntN(3) == 0 {
			net = tasktest.Net(t)
		}
		s, samples := solverOf(t.Context(), net, random.IntN(3) > 0), wander(random, net)
		s.mostLearned = 4 << random.IntN(8)
		for range 12 {
			f := tight(random, net)
			if random.IntN(3) == 0 {
				f = tasktest.Predicate(t, net, 2)
			}
			goal := s.encode(f)
			s.meter.Allow(1 << 19)
			got := s.search(goal, rigour(random.IntN(int(byInduction))))
			verdicts[got]++
			for _, sample := range samples {
				state := &logic.Plain{Net: net, Marking: sample[len(net.Transitions):]}
				if holds, _ := f.Holds(state); holds && got == refuted {
					t.Fatalf("a predicate is refuted that holds in %v", state.Marking)
				}
			}
		}
		for _, sample := range samples {
			checkKnowledge(t, s, sample)
		}
		learned += len(s.learned)
	})
	if 5*verdicts[refuted] < verdicts[possible] || 20*verdicts[unsure] > verdicts[refuted] || learned == 0 {
		t.Errorf("the verdicts are %v, with %d clauses", verdicts, learned)
	}
}

func arcs(places ...int) []ptnet.Weight { return logic.Tokens(places) }

func moves(take, give []ptnet.Weight) ptnet.Transition {
	return ptnet.Transition{Take: take, Give: give}
}

func marked(places ...int) *logic.Formula { return logic.AtLeast(arcs(places...), 1) }

func TestEachRigourRefutesWhatTheLastCannot(t *testing.T) {
	for name, c := range map[string]struct {
		net    ptnet.Net
		target *logic.Formula
		needs  rigour
	}{
		"an invariant": {
			ptnet.Net{Initial: ptnet.Marking{1, 0}, Transitions: []ptnet.Transition{moves(arcs(0), arcs(1))}},
			logic.And(marked(0), marked(1)), byBounds,
		},
		"a trap": {
			ptnet.Net{Initial: ptnet.Marking{2}, Transitions: []ptnet.Transition{moves(arcs(0, 0), arcs(0))}},
			logic.Not(marked(0)), byTraps,
		},
		"a cause that comes too late": {
			ptnet.Net{Initial: ptnet.Marking{0, 0}, Transitions: []ptnet.Transition{
				moves(arcs(0), arcs(1)), moves(arcs(1), arcs(0, 0)),
			}},
			marked(1), byIntegers,
		},
		"parity": {
			ptnet.Net{Initial: ptnet.Marking{0, 0}, Transitions: []ptnet.Transition{
				moves(nil, arcs(0, 1)), moves(arcs(0), arcs(1)), moves(arcs(1), arcs(0)), moves(arcs(0, 1), nil),
			}},
			logic.And(marked(0), logic.AtMost(arcs(0), 1), logic.Not(marked(1))), byLattice,
		},
	} {
		s := solverOf(t.Context(), &c.net, true)
		level := byBounds
		for level < byInduction && s.search(s.encode(c.target), level) == possible {
			level++
		}
		if level != c.needs || !s.isFalse(s.encode(c.target)) {
			t.Errorf("%s takes rigour %d, want %d", name, level, c.needs)
		}
	}
}

// Tokens go round a ring, at most one on a place. With more tokens than pairs of places, some pair is full.
func TestCountingRefutesWhatCasesCannot(t *testing.T) {
	const pairs = 60
	net := &ptnet.Net{Initial: make(ptnet.Marking, 4*pairs)}
	var disjoint []*logic.Formula
	for i := range 2 * pairs {
		next := (i + 1) % (2 * pairs)
		if i <= pairs {
			net.Initial[i] = 1
		} else {
			net.Initial[2*pairs+i] = 1
		}
		net.Transitions = append(net.Transitions, moves(arcs(i, 2*pairs+next), arcs(next, 2*pairs+i)))
		if i%2 == 0 {
			disjoint = append(disjoint, logic.Not(logic.And(marked(i), marked(next))))
		}
	}
	s := solverOf(t.Context(), net, true)
	s.meter.Allow(1 << 23)
	if got := s.search(s.encode(logic.And(disjoint...)), byTraps); got != refuted {
		t.Errorf("the verdict is %d", got)
	}
}
