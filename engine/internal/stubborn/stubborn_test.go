package stubborn

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestReachAgreesWithThePlainSearch(t *testing.T) {
	for _, questions := range []int{1, 4} {
		kinds := []task.Kind{task.Reach, task.Reach, task.Bound}
		tasktest.Hold(t, tasktest.Trial{Technique: Reach, Kinds: kinds, Questions: questions, Share: 1})
	}
}

func TestLiveAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Live, Kinds: []task.Kind{task.Live}, Questions: 2, Share: 1})
}

// ask puts questions to a technique, and returns the last finding on each.
func ask(
	technique func(context.Context, *task.Case) error, c task.Case, questions ...*task.Question,
) ([]task.Finding, error) {
	findings := make([]task.Finding, len(questions))
	for i, q := range questions {
		q.Listen = func(finding task.Finding) { findings[i] = finding }
	}
	c.Questions = questions
	return findings, technique(tasktest.Turns(1e5), &c)
}

func TestConcurrentNetsKeepTheirAnswers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Processes(t)
		graph := tasktest.Explore(net)
		if !graph.Complete() {
			return
		}
		reach, live := tasktest.Question(t, net, task.Reach), tasktest.Question(t, net, task.Live)
		reach.Formula = logic.And(reach.Formula, tasktest.Predicate(t, net, 1))
		found, err := ask(Reach, task.Case{Net: net}, reach)
		if err != nil || !reach.Closed() || found[0].Holds != slices.Contains(graph.Label(reach.Formula), true) {
			t.Fatalf("reachability in %+v gives %+v and %v", *net, found, err)
		}
		want := true
		for _, group := range live.Groups {
			want = want && graph.Label(logic.AG(logic.EF(logic.Enabled(group))))[0]
		}
		if found, err = ask(Live, task.Case{Net: net}, live); err != nil || !live.Closed() || found[0].Holds != want {
			t.Fatalf("liveness in %+v gives %+v and %v", *net, found, err)
		}
	})
}

// switches has two places for each, and 2^count markings.
func switches(count int) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, 2*count)}
	for place := range net.Initial {
		net.Initial[place] = int64(1 - place%2)
		move := ptnet.Transition{Take: logic.Tokens([]int{place}), Give: logic.Tokens([]int{place ^ 1})}
		net.Transitions = append(net.Transitions, move)
	}
	return net
}

func TestProofsNeedFewOfVeryManyStates(t *testing.T) {
	c := task.Case{Net: switches(60), MaxStates: 5000}
	for name, q := range map[string]*task.Question{
		"deadlock":  {Kind: task.Reach, Formula: logic.Dead},
		"both ends": {Kind: task.Reach, Formula: logic.And(logic.Enabled([]int{6}), logic.Enabled([]int{7}))},
	} {
		if found, err := ask(Reach, c, q); err != nil || !q.Closed() || found[0].Holds {
			t.Errorf("%s: %+v, %v", name, found, err)
		}
	}
	found, err := ask(Reach, c, &task.Question{Kind: task.Bound, Sum: logic.Tokens([]int{1, 3, 5})})
	if err != nil || found[0].News != task.Bounded || found[0].Value != 3 {
		t.Errorf("bound: %+v, %v", found, err)
	}
}

func TestEachOfManyGoalsGetsASearchOfItsOwn(t *testing.T) {
	var questions []*task.Question
	for place := 0; place < 120; place += 2 {
		both := logic.And(logic.Enabled([]int{place}), logic.Enabled([]int{place + 1}))
		questions = append(questions, &task.Question{Kind: task.Reach, Formula: both})
	}
	found, err := ask(Reach, task.Case{Net: switches(60), MaxStates: 1e5}, questions...)
	if err != nil || slices.ContainsFunc(found, func(f task.Finding) bool { return f.Holds }) {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestColoredNet(t *testing.T) {
	c := task.Case{Colored: nettest.Compile(t, `colset N = int; var n: N;
		place A: N = 0
		place B: N
		transition Count guard [n < 30]
		transition Stop guard [n > 20]
		A -> Count: n
		Count -> A: n + 1
		A -> Stop: n
		Stop -> B: n`)}
	found, err := ask(Live, c, &task.Question{Kind: task.Live, Groups: [][]int{{0, 1}}})
	if err != nil || found[0].Holds || found[0].Witness == nil {
		t.Fatalf("%+v, %v", found, err)
	}
	if path, err := found[0].Witness(); err != nil || path.Steps[len(path.Steps)-1].Transition.Index != 1 {
		t.Errorf("the way to the dead end is %v, with the error %v", path, err)
	}
}
