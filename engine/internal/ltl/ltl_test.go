package ltl

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/ltltest"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

type technique = func(context.Context, *task.Case) error

func TestSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Search, Kinds: Kinds, Questions: 3, Share: 1, LTL: ltltest.Holds})
}

func TestHunt(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Hunt, Kinds: Kinds, Questions: 3, Share: 0.95, LTL: ltltest.Holds})
}

func TestThroughCTL(t *testing.T) {
	label := func(_ context.Context, c *task.Case) error {
		if graph := tasktest.Explore(c.Net); graph.Complete() {
			for _, q := range c.Open(task.CTL) {
				c.Decide(q, graph.Label(q.Formula)[0], nil)
			}
		}
		return nil
	}
	tasktest.Hold(t, tasktest.Trial{
		Technique: ThroughCTL(label), Kinds: Kinds, Questions: 10, Share: 0.8, LTL: ltltest.Holds,
	})
}

func randomOf(t *rapid.T) *rand.Rand { return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)) }

// processes draws a few state machines that now and then read, take or give a token of another, so that stubborn
// sets have something to leave out.
func processes(random *rand.Rand) *ptnet.Net {
	const size = 3
	net := &ptnet.Net{Initial: make(ptnet.Marking, size*(2+random.IntN(3)))}
	one := func(place int) []ptnet.Weight { return []ptnet.Weight{{Place: place, Count: 1}} }
	for first := 0; first < len(net.Initial); first += size {
		net.Initial[first] = 1
		for i := range size - 1 + random.IntN(3) {
			take, give := one(first+i%size), one(first+(i+1+random.IntN(4)/3)%size)
			switch other := random.IntN(len(net.Initial)); random.IntN(8) {
			case 0:
				take, give = append(take, one(other)...), append(give, one(other)...)
			case 1:
				take, give = append(take, one(other)...), append(give, one(other/size*size+random.IntN(size))...)
			}
			net.Transitions = append(net.Transitions, ptnet.Transition{Take: ptnet.Sum(take), Give: ptnet.Sum(give)})
		}
	}
	return net
}

func drawGroups(random *rand.Rand, transitions int) (groups [][]int) {
	for t := range transitions {
		switch random.IntN(4) {
		case 0:
		case 1:
			groups = append(groups, slices.Compact([]int{random.IntN(t + 1), t}))
		default:
			groups = append(groups, []int{t})
		}
	}
	return groups
}

// ask returns what a technique decides, or nil if it takes too long.
func ask(t rapid.TB, run technique, c *task.Case, q *task.Question) (verdict *task.Finding) {
	q.Kind = task.LTL
	q.Listen = func(finding task.Finding) { verdict = &finding }
	c.Questions = []*task.Question{q}
	if err := run(tasktest.Turns(100), c); err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	return verdict
}

func pathOf(t rapid.TB, verdict *task.Finding) task.Path {
	if verdict == nil || verdict.Witness == nil {
		t.Fatalf("there is no counterexample: %v", verdict)
	}
	path, err := verdict.Witness()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// checkRun takes the markings of a counterexample, and the transitions between them.
func checkRun(t rapid.TB, q *task.Question, states []logic.State, fired []int, loop int) {
	run := NewRun(q.Formula)
	for _, state := range states {
		if err := run.Visit(state); err != nil {
			t.Fatal(err)
		}
	}
	value := run.Prefix()
	if loop > 0 || states[len(fired)].Dead() {
		value = run.Lasso(max(loop, 1))
	}
	if value != False {
		t.Fatalf("the formula is %d on %v, of which %d steps repeat", value, fired, loop)
	}
	for _, group := range q.Groups {
		starved := loop > 0
		for i := len(fired) - loop; i < len(fired); i++ {
			starved = starved && states[i].Enabled(group) && !slices.Contains(group, fired[i])
		}
		if starved {
			t.Fatalf("%v, of which %d steps repeat, is not fair to %v", fired, loop, group)
		}
	}
}

// checkPath goes round the loop a few times, since that may add tokens.
func checkPath(t rapid.TB, net *ptnet.Net, q *task.Question, path task.Path) {
	loop := path.Transitions[len(path.Transitions)-path.Loop:]
	fired := slices.Concat(path.Transitions, slices.Repeat(loop, 5))
	marking := net.Initial
	states := []logic.State{&logic.Plain{Net: net, Marking: marking}}
	for _, step := range fired {
		marking = slices.Clone(marking)
		if !net.Transitions[step].Enabled(marking) || !net.Transitions[step].Fire(marking) {
			t.Fatalf("%v cannot fire", path)
		}
		states = append(states, &logic.Plain{Net: net, Marking: marking})
	}
	checkRun(t, q, states, fired, path.Loop)
}

// laterHunt runs to its end one of the hunts that only a large net would live to see.
func laterHunt(random *rand.Rand) technique {
	return func(ctx context.Context, c *task.Case) error {
		s, err := newSearch(ctx, c)
		if err != nil {
			return err
		}
		cl := claimsOf(c)[0]
		if cl.update(ctx); cl.failed != nil {
			return cl.failed
		}
		s.guide = newGuide(c.Net)
		s.guide.random = random
		s.start(cl)
		s.guide.begin(s, 2)
		if err := s.pursue(1 << 20); err != nil || cl.Closed() {
			return err
		}
		return s.pump()
	}
}

func TestVerdictsAndCounterexamples(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := randomOf(t)
		net := processes(random)
		if random.IntN(3) == 0 {
			net = tasktest.Net(t)
		}
		graph := ltltest.GraphOf(net)
		predicates := []*logic.Formula{
			tasktest.Predicate(t, net, 0), tasktest.Predicate(t, net, 1),
			logic.AtLeast(logic.Tokens([]int{random.IntN(len(net.Initial))}), 1),
		}
		for i := range 12 {
			f := ltltest.Formula(random, predicates, 1+random.IntN(7))
			var groups [][]int
			if i%3 == 0 {
				groups = drawGroups(random, len(net.Transitions))
			}
			holds := graph != nil && graph.Holds(f, groups)
			for _, run := range []technique{Search, laterHunt(random)} {
				q := &task.Question{Formula: f, Groups: groups, WantsPath: i%2 == 0 && graph != nil}
				verdict := ask(t, run, &task.Case{Net: net}, q)
				if graph != nil && (verdict == nil || verdict.Holds != holds) {
					t.Fatalf("formula %d on %+v: the verdict is %v", i, *net, verdict)
				}
				if verdict != nil && !verdict.Holds {
					checkPath(t, net, q, pathOf(t, verdict))
				}
				if verdict == nil {
					return
				}
			}
		}
	})
}

// word is a net with one run, on which each of three places is marked at will. So many of its markings repeat.
func word(random *rand.Rand) (net *ptnet.Net, states []logic.State, loop int) {
	length := 1 + random.IntN(6)
	loop = 1 + random.IntN(length)
	net = &ptnet.Net{}
	tokens := make([][]ptnet.Weight, length)
	for i := range length {
		marking := make(ptnet.Marking, 3+length)
		for _, place := range []int{0, 1, 2, 3 + i} {
			if place >= 3 || random.IntN(2) == 0 {
				marking[place] = 1
				tokens[i] = append(tokens[i], ptnet.Weight{Place: place, Count: 1})
			}
		}
		states = append(states, &logic.Plain{Net: net, Marking: marking})
	}
	net.Initial = states[0].(*logic.Plain).Marking
	for i, next := range append(tokens[1:], tokens[length-loop]) {
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: tokens[i], Give: next})
	}
	return net, states, loop
}

func marked(place int) *logic.Formula { return logic.AtLeast(logic.Tokens([]int{place}), 1) }

func valueOn(t *rapid.T, f *logic.Formula, states []logic.State) *Run {
	run := NewRun(f)
	for _, state := range states {
		if err := run.Visit(state); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func TestAllAgreeOnOneRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := randomOf(t)
		for range 20 {
			net, states, loop := word(random)
			predicates := []*logic.Formula{marked(0), marked(1), marked(2)}[random.IntN(2):]
			f := ltltest.Formula(random, predicates, random.IntN(14))
			value := valueOn(t, f, states).Lasso(loop)
			start := valueOn(t, f, states[:1+random.IntN(len(states))]).Prefix()
			if value == Unknown || start == -value {
				t.Fatalf("the value is %d on the run, and %d on its start", value, start)
			}
			simpler, err := Simplify(f, states[0])
			if err != nil || valueOn(t, simpler, states).Lasso(loop) != value {
				t.Fatalf("simplifying has changed the value from %d: %v", value, err)
			}
			verdict := ask(t, Search, &task.Case{Net: net}, &task.Question{Formula: f})
			if verdict.Holds != (value == True) {
				t.Fatalf("the search contradicts the value %d", value)
			}
		}
	})
}
