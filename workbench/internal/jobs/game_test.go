package jobs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/examples"
	_ "github.com/cpnx/cpnx/internal/seeded"
	"github.com/cpnx/cpnx/workbench/internal/jobs"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// desk does jobs on one net, and keeps the last frame.
type desk struct {
	t     *testing.T
	jobs  jobs.Desk
	model *worker.Model
	frame frame
}

type frame struct {
	Step, Length, Loop int
	Note, About, Time  string
	Dead               bool
	Places, Statistics json.RawMessage
	Enabled            []struct {
		Name string
		At   json.RawMessage
	}
	Failure *worker.Failure
}

func open(t *testing.T, text string) *desk {
	if data, err := examples.Files.ReadFile(text); err == nil {
		text = string(data)
	}
	source, err := cpnx.Read(t.Context(), strings.NewReader(text), cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := jobs.Model{Name: "net", Source: *source}.Pack()
	if err != nil {
		t.Fatal(err)
	}
	return &desk{t: t, model: model}
}

func (d *desk) try(method, args string) (string, error) {
	job := worker.Job{Method: method, Args: []byte(args), Model: d.model}
	d.model = nil
	result, err := d.jobs.Do(d.t.Context(), job, func(progress json.RawMessage) {
		if strings.HasPrefix(method, "play.") {
			d.frame = frame{}
			if err := json.Unmarshal(progress, &d.frame); err != nil {
				d.t.Error(err)
			}
		}
	})
	return string(result), err
}

func (d *desk) do(method, format string, values ...any) string {
	d.t.Helper()
	result, err := d.try(method, fmt.Sprintf(format, values...))
	if err != nil {
		d.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (d *desk) marking() string { return string(d.frame.Places) }

func want(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %.1500s", part, got)
		}
	}
}

// dice has a reference, random draws, a random start and a choice of bindings.
const dice = `cpnx-net 1
colset INT = int;
colset SIDE = with left | right;
var n : INT;
var s : SIDE;
globref total = 0;
page Top
place Last : INT = discrete (0, 999999)
place Sides : SIDE = SIDE.all ()
transition Roll
  Last -> Roll : n
  Sides <-> Roll : s
  Roll -> Last : (total := !total + discrete (1, 6); !total)
`

func TestEveryStepComesBackAsItWas(t *testing.T) {
	for _, net := range []string{dice, "queue.cpn"} {
		d := open(t, net)
		rapid.Check(t, func(r *rapid.T) {
			d.do("play.restart", `{"seed": "1"}`)
			state := func() string { return d.marking() + d.frame.Time + string(d.frame.Statistics) }
			seen := map[int]string{0: state()}
			for range 8 {
				from := d.frame.Step
				switch rapid.IntRange(0, 2).Draw(r, "move") {
				case 0:
					d.do("play.run", `{"steps": %d}`, rapid.SampledFrom([]int{1, 2, 40, 510}).Draw(r, "steps"))
				case 1:
					var choice struct{ Bindings []json.RawMessage }
					at := string(d.frame.Enabled[0].At)
					json.Unmarshal([]byte(d.do("play.choices", "%s", at)), &choice)
					d.do("play.fire", `{"binding": %s, %s`, choice.Bindings[0], at[1:])
				case 2:
					d.do("play.go", `{"step": %d}`, rapid.IntRange(0, d.frame.Length).Draw(r, "step"))
					from = d.frame.Length
				}
				for step := range seen {
					if step > from {
						delete(seen, step)
					}
				}
				if _, ok := seen[d.frame.Step]; !ok {
					seen[d.frame.Step] = state()
				}
			}
			for step, before := range seen {
				if d.do("play.go", `{"step": %d}`, step); state() != before || d.frame.Step != step {
					r.Fatalf("step %d was %s, and is step %d with %s", step, before, d.frame.Step, state())
				}
			}
		})
	}
}

func TestASavedRunLoads(t *testing.T) {
	d := open(t, dice)
	d.do("play.restart", `{"seed": "77"}`)
	start := d.marking()
	d.do("play.run", `{"steps": 30}`)
	end, report := d.marking(), d.do("play.save", "")

	other := open(t, dice)
	if other.do("play.show", ""); other.marking() == start {
		t.Fatal("the seed makes no difference")
	}
	other.do("play.load", `{"report": %s, "about": "run.txt", "loop": 2}`, report)
	if f := other.frame; other.marking() != start || f.Length != 30 || f.About != "run.txt" || f.Loop != 2 {
		t.Errorf("loading gave %+v with %s", f, other.marking())
	}
	if other.do("play.go", `{"step": 30}`); other.marking() != end {
		t.Errorf("it ends in %s, not in %s", other.marking(), end)
	}
	if other.do("play.next", ""); other.frame.About != "" || other.frame.Length != 31 {
		t.Errorf("a step of one's own gave %+v", other.frame)
	}
}

func TestAReportWithOtherDrawsIsFollowed(t *testing.T) {
	d := open(t, strings.Replace(dice, "discrete (0, 999999)", "0", 1))
	const head = `CPN Tools simulation report for:\nnet\nReport generated: today\n\n`
	roll := func(step, n int) string {
		return fmt.Sprintf(`%d\t0\tRoll @ (1:Top)\n - n = %d\n - s = left\n`, step, n)
	}
	d.do("play.load", `{"report": "%s", "about": "r"}`, head+roll(1, 0)+roll(2, 6)+roll(3, 12)+roll(4, 18)+roll(5, 99))
	want(t, d.frame.About, "r: only 4 of its 5 steps")
	d.do("play.go", `{"step": 3}`)
	want(t, d.marking(), "1`18")
	if _, err := d.try("play.load", `{"report": "hello", "about": "r.txt"}`); err == nil || d.frame.Step != 3 {
		t.Errorf("a text that is no report gave %v, and left step %d", err, d.frame.Step)
	}
}

func TestBreakpoints(t *testing.T) {
	d := open(t, "workshop.cpnx")
	d.do("play.restart", `{"seed": "5"}`)
	var found struct {
		Matches []struct{ At struct{ ID string } }
	}
	d.do("play.run", `{"steps": 100}`)
	json.Unmarshal([]byte(d.do("play.find", `{"text": "finish"}`)), &found)
	if !d.frame.Dead || d.frame.Step != 12 || len(found.Matches) != 6 {
		t.Fatalf("the run ends at %+v, with the matches %v", d.frame, found)
	}
	d.do("play.go", `{"step": 0}`)
	d.do("play.mark", `{"id": %q, "on": true}`, found.Matches[0].At.ID)
	d.do("play.run", `{"steps": 100}`)
	if d.frame.Note != "Breakpoint: Station'Finish 2 has fired" || d.frame.Step != 3 || d.frame.Length != 3 {
		t.Errorf("got %+v", d.frame)
	}

	d = open(t, dice+"monitor High : breakpoint\n  pred\n    fun pred () = !total > 50\n")
	d.do("play.run", `{"steps": 100}`)
	if d.frame.Note != "Breakpoint: High" || d.frame.Step == 100 {
		t.Errorf("got %+v", d.frame)
	}
}

func TestAFaultLeavesTheMarking(t *testing.T) {
	d := open(t, strings.Replace(dice, "; !total)", "; 1 div (if step () < 3 then 1 else 0))", 1))
	_, err := d.try("play.run", `{"steps": 100}`)
	if failure := worker.FailureOf(err); failure == nil || len(failure.Diagnostics) != 1 || d.frame.Step == 0 {
		t.Fatalf("got %v at step %d", err, d.frame.Step)
	}
	want(t, err.Error(), "Div", "Roll")
	want(t, d.marking(), "1`1")
}
