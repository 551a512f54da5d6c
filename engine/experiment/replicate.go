package experiment

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/cpnx/cpnx/engine"
)

// drawnReplications is how many replications go into time series and histograms. More would only fill the store.
const drawnReplications = 20

// wholeRun is the progress of a run that is at its limit.
const wholeRun = 1 << 20

// record is what is kept of a run.
type record struct {
	Run   int64       `json:"run"`
	Steps int64       `json:"steps"`
	Time  engine.Time `json:"time"`
	Stop  engine.Stop `json:"stop"`
	// Samples has a value for each measure, in each batch. Nil is where nothing was observed.
	Samples [][]*float64 `json:"samples"`
	Shapes  []shape      `json:"shapes,omitempty"`
	// Dropped names files that the model wrote to.
	Dropped []string `json:"dropped,omitempty"`
}

// replication is a run under way.
type replication struct {
	*Experiment
	run     *engine.Run
	tallies []*tally
	// done tells another goroutine how far the run had come at the step told.
	done *atomic.Int32
	told int64
}

// replicate makes one run. Its error says how to repeat it.
func (e *Experiment) replicate(ctx context.Context, number int64, done *atomic.Int32) (*record, error) {
	index, at := e.locate(number)
	s := e.scenarios[at]
	r := &replication{Experiment: e, done: done}
	made, err := r.make(ctx, s.net, index)
	if err != nil {
		circumstances := fmt.Sprintf("the seed %d of replication %d", e.seedOf(index), index+1)
		if len(s.settings) > 0 {
			circumstances = s.String() + " and " + circumstances
		}
		return nil, within(circumstances, err)
	}
	made.Run = number
	return made, nil
}

func (e *Experiment) windows() windows {
	count := max(e.plan.Batches, 1)
	width := (e.plan.length(e.timed) - e.plan.WarmUp) / float64(count)
	return windows{warmUp: e.plan.WarmUp, width: width, count: count}
}

func (r *replication) make(ctx context.Context, net *engine.Net, index int) (made *record, err error) {
	for _, m := range r.plan.Measures {
		probe, err := m.probe(ctx, net)
		if err != nil {
			return nil, err
		}
		r.tallies = append(r.tallies, newTally(probe, r.windows(), index < drawnReplications))
	}
	if r.run, err = net.NewRun(ctx, r.seedOf(index)); err != nil {
		return nil, err
	}
	defer r.run.Close()
	if err := r.run.StartMonitors(ctx, engine.MonitorOptions{Listen: r.hear}); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.collector == "" }) {
		if err := r.measure(nil); err != nil {
			return nil, err
		}
		r.run.Observe(func(_ *engine.Run, step engine.Step) error { return r.measure(step.Transition) })
	}
	bounds := engine.Bounds{Steps: r.plan.Steps}
	if r.plan.Until > 0 {
		bounds.Until = &r.plan.Until
	}
	stop, err := r.run.Simulate(ctx, bounds)
	if err != nil {
		return nil, err
	}
	if err := r.run.StopMonitors(ctx); err != nil {
		return nil, err
	}
	return r.record(stop), nil
}

// position places an observation. A step of an untimed net lasts from the number before its own to its own.
func (r *replication) position(step int64, time engine.Time) float64 {
	r.tellProgress(step, time)
	if r.timed {
		return time
	}
	return float64(max(step-1, 0))
}

// measure observes all but the data collectors, at the start or after a transition has fired.
func (r *replication) measure(fired *engine.Transition) error {
	position := r.position(r.run.Steps(), r.run.Marking().Time())
	for _, t := range r.tallies {
		var err error
		value := 1.0
		if t.read != nil {
			value, err = t.read(r.run.Marking())
		} else if !slices.Contains(t.transitions, fired) {
			continue
		}
		if err == nil {
			err = t.observe(position, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *replication) tellProgress(step int64, time engine.Time) {
	const stepsBetween = 1000
	if step < r.told+stepsBetween {
		return
	}
	r.told = step
	var share float64
	if r.plan.Until > 0 {
		share = time / r.plan.Until
	}
	if r.plan.Steps > 0 {
		share = max(share, float64(step)/float64(r.plan.Steps))
	}
	r.done.Store(int32(share * wholeRun))
}

func (r *replication) record(stop engine.Stop) *record {
	made := &record{Steps: r.run.Steps(), Time: r.run.Marking().Time(), Stop: stop, Dropped: r.run.DroppedFiles()}
	end := made.Time
	if !r.timed {
		end = float64(made.Steps)
	}
	made.Samples = make([][]*float64, r.windows().count)
	for _, t := range r.tallies {
		t.advance(end)
		t.takeSample()
		for window := range made.Samples {
			made.Samples[window] = append(made.Samples[window], t.samples[window])
		}
		if t.shape != nil {
			made.Shapes = append(made.Shapes, *t.shape)
		}
	}
	return made
}
