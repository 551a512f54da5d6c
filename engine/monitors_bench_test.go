package engine_test

import (
	"testing"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// queueNet is a server with a queue. Its jobs are kept when they are done.
const queueNet = `colset N = int; colset JOB = record id: N * at: N; colset JOBS = list JOB; colset NEXT = N timed;
colset BUSY = JOB timed; colset IDLE = unit timed; var n: N; var job: JOB; var jobs: JOBS;
fun now () = IntInf.toInt (time ());
place Next: NEXT = 1
place Queue: JOBS = 1` + "`" + `[]
place Idle: IDLE = ()
place Busy: BUSY
place Done: JOB
transition Arrive
transition Start
transition Finish
Next -> Arrive: n
Arrive -> Next: n+1 @+ round (exponential 0.01)
Queue -> Arrive: jobs
Arrive -> Queue: jobs ^^ [{id = n, at = now ()}]
Queue -> Start: job::jobs
Start -> Queue: jobs
Idle -> Start: ()
Start -> Busy: job @+ round (exponential 0.0125)
Busy -> Finish: job
Finish -> Idle: ()
Finish -> Done: job`

// queueCollectors are written as CPN Tools' templates have them.
func queueCollectors() []*cpn.Monitor {
	const startOrArrive = `fun pred (bindelem, Top'Done_1_mark : JOB ms, Top'Queue_1_mark : JOBS ms) =
		let fun predBindElem (Top'Start (1, {job, jobs})) = true | predBindElem (Top'Arrive (1, {n, jobs})) = true
		| predBindElem _ = false in predBindElem bindelem end`
	return []*cpn.Monitor{
		watching("Start", cpn.Monitor{
			Name: "Delay", Kind: cpn.DataCollector,
			Predicate: `fun pred (bindelem) = let fun predBindElem (Top'Start (1, {job, jobs})) = true
				| predBindElem _ = false in predBindElem bindelem end`,
			Observer: `fun obs (bindelem) = let fun obsBindElem (Top'Start (1, {job, jobs})) = now () - #at job
				| obsBindElem _ = ~1 in obsBindElem bindelem end`,
		}),
		watching("Start", cpn.Monitor{
			Name: "Long", Kind: cpn.DataCollector, Observer: "fun obs _ = if Delay.last () > 200 then 1 else 0",
		}),
		watching("Arrive Start Queue Done", cpn.Monitor{
			Name: "Waiting", Kind: cpn.DataCollector, Timed: true, Predicate: startOrArrive,
			Observer: "fun obs (bindelem, Top'Done_1_mark, Top'Queue_1_mark) = length (ms_to_col Top'Queue_1_mark)",
		}),
		watching("Queue", cpn.Monitor{Name: "Length", Kind: cpn.ListLength}),
		watching("Busy", cpn.Monitor{Name: "Load", Kind: cpn.MarkingSize}),
		watching("Finish", cpn.Monitor{Name: "Served", Kind: cpn.CountOccurrences}),
	}
}

// BenchmarkMonitors reports how many times slower a step is with six data collectors than without.
func BenchmarkMonitors(b *testing.B) {
	net := compileMonitored(b, queueNet, engine.Options{}, queueCollectors()...)
	var spent [2]time.Duration
	for b.Loop() {
		for monitored := range spent {
			run, err := net.NewRun(b.Context(), 1)
			if err == nil && monitored == 1 {
				err = run.StartMonitors(b.Context(), engine.MonitorOptions{})
			}
			if err != nil {
				b.Fatal(err)
			}
			began := time.Now()
			if _, err := run.Simulate(b.Context(), engine.Bounds{Steps: 30_000}); err != nil {
				b.Fatal(err)
			}
			spent[monitored] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "with/without")
}
