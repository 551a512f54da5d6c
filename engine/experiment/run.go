package experiment

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// Options say how the runs are made. They do not change the result.
type Options struct {
	// Workers is the number of runs at a time. Zero stands for all cores.
	Workers int
	// Store, if set, is a folder that keeps each run as it ends. Runs that are there already are not made again.
	Store string
	// OnSample, if set, gets each sample that goes into the result, always in the same order.
	OnSample func(Sample) error
	// OnProgress, if set, is called several times a second, and at the end.
	OnProgress func(Progress)
}

// Progress says how far a call has come.
type Progress struct {
	// Finished counts runs, of which Resumed came from the store. Total is an estimate if a precision is wanted.
	Finished, Resumed, Total int64
	// Left is an estimate, or 0 if there is none yet.
	Left time.Duration
}

// Run makes the runs and sums them up. With an error it still returns the result so far.
func (e *Experiment) Run(ctx context.Context, options Options) (*Result, error) {
	s := e.newSummary(options.OnSample)
	err := e.work(ctx, options, "runs.jsonl", Shard{Index: 1, Count: 1}, s)
	return s.result(), err
}

const (
	progressInterval = 100 * time.Millisecond
	// runsAhead is how many runs a worker may finish while an earlier one is under way. They wait in memory.
	runsAhead = 256
)

type outcome struct {
	run    int64
	record *record
	err    error
}

// dispatcher hands runs to the workers, and passes on what they made in the order of the numbers.
type dispatcher struct {
	*Experiment
	options Options
	shard   Shard
	// journal is nil without a store, and summary for a shard.
	journal *journal
	summary *summary

	jobs     chan int64
	outcomes chan outcome
	underWay []atomic.Int32
	busy     int
	// next is the first run that has not been started, and turn the first that has not been passed on.
	next, turn int64
	waiting    map[int64]outcome
	progress   Progress
	began      time.Time
}

func (e *Experiment) work(ctx context.Context, options Options, file string, shard Shard, s *summary) (err error) {
	d := &dispatcher{Experiment: e, options: options, shard: shard, summary: s, waiting: map[int64]outcome{}}
	if options.Store == "" {
		return d.withWorkers(ctx)
	}
	if d.journal, err = e.extendJournal(filepath.Join(options.Store, file)); err != nil {
		return cannotStore(err)
	}
	return cmp.Or(d.withWorkers(ctx), cannotStore(d.journal.finish()))
}

func cannotStore(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot store runs: %w", err)
}

func (d *dispatcher) withWorkers(ctx context.Context) error {
	const mostWorkers = 1024
	workers := int(min(int64(cmp.Or(max(d.options.Workers, 0), runtime.GOMAXPROCS(0))), d.runs(), mostWorkers))
	ctx, _, stop := sysmem.Watch(ctx, 0)
	defer stop()
	defer holdBallast(ctx, workers)()

	// Each worker has a run in reserve, so that it never waits for this goroutine.
	d.jobs = make(chan int64, 2*workers)
	d.outcomes = make(chan outcome, 2*workers)
	d.underWay = make([]atomic.Int32, workers)
	for i := range workers {
		go d.serve(ctx, &d.underWay[i])
	}
	d.began = time.Now()
	err := d.dispatch(ctx)
	stop()
	close(d.jobs)
	for d.busy > 0 {
		err = cmp.Or(err, d.receive(<-d.outcomes))
	}
	d.tellProgress()
	return err
}

func (d *dispatcher) serve(ctx context.Context, done *atomic.Int32) {
	for run := range d.jobs {
		made, err := d.replicate(ctx, run, done)
		done.Store(0)
		d.outcomes <- outcome{run, made, err}
	}
}

func (d *dispatcher) dispatch(ctx context.Context) error {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := d.passOn(); err != nil || d.done() {
			return err
		}
		if d.next < d.runs() && d.busy < cap(d.jobs) && len(d.waiting) < runsAhead*len(d.underWay) {
			if err := d.start(); err != nil {
				return err
			}
			continue
		}
		select {
		case made := <-d.outcomes:
			if err := d.receive(made); err != nil {
				return err
			}
		case <-ticker.C:
			d.tellProgress()
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

func (d *dispatcher) done() bool { return d.turn == d.runs() || d.summary != nil && d.summary.precise }

// start takes the next run from the store, or else hands it to a worker.
func (d *dispatcher) start() error {
	run := d.next
	d.next++
	if !d.shard.owns(run) {
		return nil
	}
	if d.journal != nil {
		stored, err := d.journal.take(run)
		if err != nil {
			return err
		}
		if stored != nil {
			d.waiting[run] = outcome{run: run, record: stored}
			d.progress.Resumed++
			d.progress.Finished++
			return nil
		}
	}
	d.busy++
	d.jobs <- run
	return nil
}

func (d *dispatcher) receive(made outcome) error {
	d.busy--
	d.waiting[made.run] = made
	if made.err != nil {
		return nil
	}
	if d.journal != nil {
		if err := d.journal.add(made.record); err != nil {
			return cannotStore(err)
		}
	}
	d.progress.Finished++
	return nil
}

// passOn goes through the runs whose turn has come. A failed run waits for its turn too, so that the same one is
// reported with any number of workers.
func (d *dispatcher) passOn() error {
	for ; d.turn < d.next && !d.done(); d.turn++ {
		if !d.shard.owns(d.turn) {
			continue
		}
		made, ready := d.waiting[d.turn]
		if !ready || made.err != nil {
			return made.err
		}
		delete(d.waiting, d.turn)
		if d.summary != nil {
			if err := d.summary.add(made.record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *dispatcher) tellProgress() {
	if d.options.OnProgress == nil {
		return
	}
	p := d.progress
	p.Total = d.shard.size(d.runs())
	if d.summary != nil {
		p.Total = max(int64(d.summary.needed)*int64(len(d.scenarios)), p.Finished)
	}
	made := float64(p.Finished - p.Resumed)
	for i := range d.underWay {
		made += float64(d.underWay[i].Load()) / wholeRun
	}
	if left := float64(p.Total-p.Resumed) - made; made > 0 && left > 0 {
		const longest = 1 << 62
		p.Left = time.Duration(min(float64(time.Since(d.began))*left/made, longest))
	}
	d.options.OnProgress(p)
}
