package ctl

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Check, Kinds: []task.Kind{task.CTL}, Questions: 4, Share: 1})
}

// The nets are so small that a real turn decides them. Here turns are tiny, and change lanes and states at random.
func TestEveryVerdictOfEveryLaneIsRight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Processes(t)
		want := tasktest.Explore(net)
		if !want.Complete() {
			return
		}
		draw := func() *logic.Formula { return tasktest.Question(t, net, task.CTL).Formula }
		p, q := draw(), draw()
		shapes := []*logic.Formula{p, logic.AU(p, q), logic.EF(logic.And(p, q)), logic.AG(logic.EF(p))}
		f := rapid.SampledFrom(shapes).Draw(t, "formula")
		c := &task.Case{Net: net}
		s, err := space.NewPT(context.Background(), c)
		if err != nil {
			t.Fatal(err)
		}
		k, compiler := newChecker(c, s), newCompiler()
		root := compiler.compile(f)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		k.thorough.breadth = []int{1, mostKept}[random.IntN(2)]
		for range 1 + random.IntN(8) {
			at := space.State(random.IntN(s.Len()))
			for k.thorough.evaluate(root, at, s.Meter().Spent()+random.Int64N(60)) == unknown {
				k.hasty.style = styles[random.IntN(len(styles))]
				if random.IntN(4) == 0 {
					k.hasty.evaluate(root, space.State(random.IntN(s.Len())), s.Meter().Spent()+random.Int64N(3000))
				}
			}
		}
		numbers := map[string]int{}
		for n, state := range want.States {
			numbers[fmt.Sprint(state.Marking)] = n
		}
		for part := range f.Parts() {
			label, n := want.Label(part), compiler.compile(part)
			for at := range space.State(s.Len()) {
				if got := known(n, at); got != unknown || part == f {
					if got == unknown {
						got = k.thorough.evaluate(n, at, 1<<62)
					}
					if got != verdictOf(label[numbers[fmt.Sprint(s.Marking(at))]]) {
						t.Fatalf("in %v of %+v the verdict is %d", s.Marking(at), *net, got)
					}
				}
			}
		}
	})
}

func TestWitnessesShowTheVerdict(t *testing.T) {
	shown := 0
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		along, goal := tasktest.Predicate(t, net, 1), tasktest.Predicate(t, net, 1)
		endless := rapid.Bool().Draw(t, "endless")
		f := logic.EU(along, goal)
		if endless {
			f = logic.EG(along)
		}
		var found task.Finding
		q := &task.Question{Kind: task.CTL, Formula: f, WantsPath: true, Listen: func(f task.Finding) { found = f }}
		c := &task.Case{Net: net, Questions: []*task.Question{q}}
		if Check(tasktest.Turns(9), c) != nil || found.Witness == nil {
			return
		}
		path, err := found.Witness()
		if err != nil {
			t.Fatal(err)
		}
		state := &logic.Plain{Net: net, Marking: slices.Clone(net.Initial)}
		holds := func(p *logic.Formula) bool {
			holds, _ := p.Holds(state) // only ML can fail
			return holds
		}
		var loopStart ptnet.Marking
		for i, fired := range path.Transitions {
			if i == len(path.Transitions)-path.Loop {
				loopStart = slices.Clone(state.Marking)
			}
			if !holds(along) || !state.Enabled([]int{fired}) {
				t.Fatalf("step %d of %v is wrong", i+1, path)
			}
			net.Transitions[fired].Fire(state.Marking)
		}
		if endless {
			goal = logic.And(along, logic.Or(logic.Dead, logic.Constant(slices.Equal(loopStart, state.Marking))))
		}
		if !holds(goal) {
			t.Fatalf("%v ends in %v", path, state.Marking)
		}
		shown++
	})
	if shown == 0 {
		t.Error("no verdict has a witness")
	}
}

// decide gives the check so many turns.
func decide(t *testing.T, c task.Case, f *logic.Formula, turns int) (holds bool) {
	t.Helper()
	q := &task.Question{Kind: task.CTL, Formula: f, Listen: func(found task.Finding) { holds = found.Holds }}
	c.Questions = []*task.Question{q}
	if err := Check(tasktest.Turns(turns), &c); err != nil {
		t.Fatal(err)
	}
	return holds
}

func marked(place int, tokens int64) *logic.Formula {
	return logic.AtLeast(logic.Tokens([]int{place}), tokens)
}

func TestAnEndlessSearchBlocksNoOther(t *testing.T) {
	// While place 0 is marked, place 1 fills without end. The other transition stops that.
	one := func(places ...int) []ptnet.Weight { return logic.Tokens(places) }
	net := &ptnet.Net{Initial: ptnet.Marking{1, 0, 0}, Transitions: []ptnet.Transition{
		{Take: one(0), Give: one(0, 1)}, {Take: one(0, 1), Give: one(2)},
	}}
	never := logic.And(marked(0, 1), logic.EX(marked(2, 2)))
	for name, f := range map[string]*logic.Formula{
		"beside it": logic.Or(logic.EF(never), logic.EF(logic.And(marked(1, 50), logic.EX(logic.Dead)))),
		"beyond it": logic.EF(logic.Not(logic.EG(logic.Or(marked(0, 1), logic.EF(never))))),
	} {
		if !decide(t, task.Case{Net: net}, f, 200) {
			t.Errorf("the formula with a quick search %s does not hold", name)
		}
	}
}

func TestColoredNetWithoutEnd(t *testing.T) {
	net := nettest.Compile(t, `colset N = int timed; var n: N;
		place A: N = 0
		place B: N
		transition Count delay @+1
		transition Stop guard [n > 20]
		A -> Count: n
		Count -> A: n + 1
		A -> Stop: n
		Stop -> B: n`)
	stoppable := logic.Enabled([]int{1})
	c := task.Case{Colored: net}
	if !decide(t, c, logic.AU(marked(0, 1), stoppable), 1e5) || decide(t, c, logic.AG(logic.EF(stoppable)), 1e5) {
		t.Error("a verdict is wrong")
	}
}

func TestLiveAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Live, Kinds: []task.Kind{task.Live}, Questions: 2, Share: 1})
}

func TestLivenessNeedsFewOfVeryManyStates(t *testing.T) {
	net := &ptnet.Net{Initial: make(ptnet.Marking, 120)}
	live := false
	q := &task.Question{Kind: task.Live, Listen: func(found task.Finding) { live = found.Holds }}
	for place := range net.Initial {
		net.Initial[place] = int64(1 - place%2)
		flip := ptnet.Transition{Take: logic.Tokens([]int{place}), Give: logic.Tokens([]int{place ^ 1})}
		net.Transitions, q.Groups = append(net.Transitions, flip), append(q.Groups, []int{place})
	}
	if err := Live(t.Context(), &task.Case{Net: net, Questions: []*task.Question{q}, MaxStates: 500}); !live {
		t.Errorf("the net is not found live: %v", err)
	}
}
