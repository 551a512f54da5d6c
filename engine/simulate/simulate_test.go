package simulate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestRunsAreThoseOfTheReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := nettest.GenText().Draw(t, "net")
		reference := nettest.NewReference(nettest.Parse(text))
		state := reference.Initial()
		result, err := simulate.Run(context.Background(), nettest.Compile(t, text), simulate.Options{
			Seed: rapid.Uint64().Draw(t, "seed"), MaxSteps: 20,
			OnStep: func(n int64, step engine.Step) error {
				next, enabled := reference.Successors(state)[step.Binding.String()]
				if !enabled || float64(next.Clock) != step.Time {
					return fmt.Errorf("step %d, %s at %v, is not enabled in %v", n, step.Binding, step.Time,
						state.Tokens())
				}
				state = next
				return nil
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(nettest.Tokens(result.Marking), state.Tokens()) ||
			result.Stop == simulate.Dead && len(reference.Successors(state)) > 0 {
			t.Fatalf("the run ends with %q in %s, and the reference in %v", result.Stop, result.Marking, state.Tokens())
		}
	})
}

const queue = `
colset INT = int; colset JOB = int timed; colset JOBS = list INT; colset SERVER = unit timed;
var n: INT; var jobs: JOBS;
place Next: JOB = 0
place Queue: JOBS = []
place Idle: SERVER = ()
transition Arrive
Next -> Arrive: n
Arrive -> Next: (n+1) mod 1000 @+ round(exponential(0.01))
Queue -> Arrive: jobs
Arrive -> Queue: jobs ^^ [n]
transition Serve delay @+discrete(10,120)
Queue -> Serve: n::jobs
Serve -> Queue: jobs
Idle <-> Serve: ()
`

func table(t *testing.T, net *engine.Net, options simulate.Options) string {
	var out strings.Builder
	csv, err := simulate.NewCSV(&out, net)
	if err != nil {
		t.Fatal(err)
	}
	options.OnStep = csv.Step
	if _, err := simulate.Run(t.Context(), net, options); err != nil || csv.Flush() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheSeedFixesTheRun(t *testing.T) {
	net := nettest.Compile(t, queue)
	run := func(seed uint64) string { return table(t, net, simulate.Options{Seed: seed, MaxSteps: 50}) }
	if first := run(1); run(1) != first || run(2) == first {
		t.Error("runs do not follow their seeds")
	}
}

func TestEveryBindingGetsItsTurn(t *testing.T) {
	net := nettest.Compile(t,
		"colset N = int with 1..6; var n: N;\nplace A: N = N.all()\ntransition T guard [n < 3]\nA <-> T: n")
	counts := map[int64]int{}
	_, err := simulate.Run(t.Context(), net,
		simulate.Options{MaxSteps: 2000, OnStep: func(_ int64, step engine.Step) error {
			counts[step.Value("n").Int()]++
			return nil
		}})
	if err != nil || counts[1] < 900 || counts[2] < 900 {
		t.Errorf("the two bindings fired %v times, with the error %v", counts, err)
	}
}

func TestStops(t *testing.T) {
	const countdown = "colset N = int timed; var n: N;\nplace A: N = 3\ntransition T\n  guard [n > 0]\n  delay " +
		"@+10\nA -> " +
		"T: n\nT -> A: "
	for _, c := range []struct {
		next    string
		options simulate.Options
		want    string
	}{
		{"n-1", simulate.Options{}, "dead 3 20"},
		{"n", simulate.Options{MaxSteps: 2}, "steps 2 10"},
		{"n", simulate.Options{MaxTime: new(40.0)}, "time 5 40"},
		{"n-1", simulate.Options{MaxTime: new(35.0)}, "dead 3 20"},
		{"2 div (n-2)", simulate.Options{}, "error 1 0"},
	} {
		result, err := simulate.Run(t.Context(), nettest.Compile(t, countdown+c.next), c.options)
		_, invalid := errors.AsType[*cpn.InvalidError](err)
		if got := fmt.Sprint(result.Stop, " ", result.Steps, result.Marking.Time()); got != c.want ||
			invalid != (result.Stop == simulate.Failed) {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestCancellationEndsAnEndlessRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := simulate.Run(ctx, nettest.Compile(t, "transition T"),
		simulate.Options{OnStep: func(int64, engine.Step) error {
			cancel()
			return nil
		}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAGuardThatReadsAReferenceIsLookedAtAgain(t *testing.T) {
	net := nettest.Compile(t,
		"globref open_ = false;\nplace A = 1\nplace B = 1\ntransition Wait\n  guard [!open_]\n  priority 1\nA -> "+
			"Wait\ntransition Open code action open_ := true\nB -> Open")
	if result, err := simulate.Run(t.Context(), net, simulate.Options{}); err != nil || result.Steps != 2 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	source := nettest.Parse(`colset N = int; colset S = string; var n: N; var s: S;` + "\n" +
		`transition T guard [n = ~2, s = "=a,b"]`)
	source.Pages[0].Transitions[0].Name = "=cmd()\nnext"
	net, _, err := engine.Compile(t.Context(), source, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := "step,time,page,instance,transition,var n,var s\n" + `1,0,Top,1,'=cmd() next,-2,"""=a,b"""` + "\n"
	if got := table(t, net, simulate.Options{MaxSteps: 1}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func philosophers(n int) string {
	return fmt.Sprintf("val n = %d; colset PH = index ph with 1..n; colset CS = index cs with 1..n; var p: PH;", n) + `
fun sticks (ph i) = [cs i, cs (i mod n + 1)];
place Think: PH = PH.all()
place Eat: PH
place Free: CS = CS.all()
transition Take
Think -> Take: p
Free -> Take: sticks p
Take -> Eat: p
transition Put
Eat -> Put: p
Put -> Free: sticks p
Put -> Think: p`
}

// ring passes one token round n transitions. A step should cost the same for any n.
func ring(n int) string {
	var text strings.Builder
	text.WriteString("place P0 = 1\n")
	for i := 1; i < n; i++ {
		fmt.Fprintf(&text, "place P%d\n", i)
	}
	for i := range n {
		fmt.Fprintf(&text, "transition T%d\nP%[1]d -> T%[1]d\nT%[1]d -> P%d\n", i, (i+1)%n)
	}
	return text.String()
}

// calendar keeps n timed tokens waiting on one place.
func calendar(n int) string {
	return fmt.Sprintf("colset N = int with 1..%d; colset T = N timed; var n: N;", n) + `
place Due: T = N.all()
transition Tick delay @+discrete(1,1000000)
Due <-> Tick: n`
}

func BenchmarkStep(b *testing.B) {
	for _, c := range [][2]string{
		{"philosophers-5", philosophers(5)}, {"philosophers-5000", philosophers(5000)}, {"queue", queue},
		{"ring-10", ring(10)}, {"ring-10000", ring(10000)}, {"calendar-10", calendar(10)},
		{"calendar-10000", calendar(10000)},
	} {
		b.Run(c[0], func(b *testing.B) {
			net := nettest.Compile(b, c[1])
			b.ReportAllocs()
			b.ResetTimer()
			if result, err := simulate.Run(b.Context(), net,
				simulate.Options{MaxSteps: int64(b.N)}); result.Stop != simulate.StepLimit {
				b.Fatal(result.Stop, err)
			}
		})
	}
}

// Large places take paths of their own, which Marking.Enabled does not share.
func TestLargeTimedPlacesFollowTheFiringRule(t *testing.T) {
	net := nettest.Compile(t,
		`colset N = int with 0..39; colset T = N timed; colset P = product N * N timed; var n, m: N;
place Due: T = N.all() ++ N.all()
place Pairs: P = map (fn n => (n, n*7 mod 40)) (N.all())
transition Tick
  guard [n mod 3 > 0]
  delay @+n
Due -> Tick: n
Tick -> Due: n*11 mod 40
transition Join
  priority 10
  delay @+50
Due -> Join: n
Pairs <-> Join: (n,m)
Join -> Due: (m+1) mod 40 @+ 1+m`)
	marking := net.Initial()
	_, err := simulate.Run(t.Context(), net,
		simulate.Options{MaxSteps: 2000, OnStep: func(n int64, step engine.Step) error {
			enabled, err := marking.Enabled(t.Context())
			if !slices.ContainsFunc(enabled, func(b engine.Binding) bool {
				return b.String() == step.Binding.String() && b.Time == step.Time
			}) {
				return fmt.Errorf("step %d is %s at %v, but enabled are %v, %v", n, step.Binding, step.Time,
					enabled, err)
			}
			return marking.Apply(step)
		}})
	if err != nil || marking.Time() < 100 {
		t.Error(err, marking.Time())
	}
}

// The run is long enough for the machine to remember what terms gave, and has more of them than it can hold.
func TestRememberedTermsGiveTheRightTokens(t *testing.T) {
	net := nettest.Compile(t, `colset N = int with 0..63; colset P = product N * N; var a, b: N;
place Pairs: P = P.all()
place Low: P
place High: P
transition T
Pairs -> T: (a,b)
T -> Pairs: (b,(a+1) mod 64)
T -> Low: (a div 2,b)
T -> High: (a,b div 2 + 32)`)
	_, err := simulate.Run(t.Context(), net,
		simulate.Options{MaxSteps: 20_000, OnStep: func(_ int64, step engine.Step) error {
			a, b := step.Value("a").Int(), step.Value("b").Int()
			got := fmt.Sprint(step.Produced[0].Value, step.Produced[1].Value, step.Produced[2].Value)
			if want := fmt.Sprintf("(%d,%d) (%d,%d) (%d,%d)", b, (a+1)%64, a/2, b, a, b/2+32); got != want {
				return fmt.Errorf("%s gives %s, want %s", step.Binding, got, want)
			}
			return nil
		}})
	if err != nil {
		t.Error(err)
	}
}

// Big starts as the smaller place, so that the first plan begins there, and then outgrows Few.
func TestPlansFollowPlacesThatGrow(t *testing.T) {
	net := nettest.Compile(t, `colset N = int; var n, m: N;
place Next: N = 0
place Big: N
place Few: N = [~1,~2,~3,~4,~5,1500]
place Done: N
transition Grow
  guard [n < 2000]
  priority 2
Next -> Grow: n
Grow -> Next: n+1
Grow -> Big: n
transition Join priority 1
Big -> Join: m
Few -> Join: m
Join -> Done: m`)
	result, err := simulate.Run(t.Context(), net, simulate.Options{})
	if err != nil || result.Steps != 2001 || result.Marking.Format(net.Place("Done")) != "1`1500" {
		t.Errorf("got %v after %d steps, with %s done", err, result.Steps, result.Marking.Format(net.Place("Done")))
	}
}
