package engine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/monitor"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Run is all that changes while a net runs: the marking with its clock, the number of steps, the model's references
// and open files, its monitors' statistics, and the random numbers. Runs of one net do not affect each other, and each
// serves one goroutine.
type Run struct {
	marking   *Marking
	choices   rand.PCG
	observers []Observer
	monitors  *monitor.Set
}

// Observer is called after each step of a run. It may read the marking, but not change it or search it for bindings.
// Its error ends what the run was doing, and the step stands.
type Observer func(run *Run, step Step) error

// NewRun starts a run in the initial marking, with the references as the declarations left them. The seed fixes the
// choice among bindings and the model's random draws, those of the initial marking included.
func (n *Net) NewRun(ctx context.Context, seed uint64) (*Run, error) {
	state, err := n.compiled.Start(ctx, seed)
	if err != nil {
		return nil, err
	}
	return n.marking(state).Run(seed), nil
}

// Run starts a run that takes over the marking, with the references that it sees. The seed is as for [Net.NewRun].
func (m *Marking) Run(seed uint64) *Run {
	r := &Run{marking: m, monitors: monitor.New(m.state)}
	r.choices.Seed(seed, 0x63706e78)
	m.state.Thread().Seed(seed)
	return r
}

// Marking returns the run's marking, which changes with each step.
func (r *Run) Marking() *Marking { return r.marking }

// Steps returns the number of steps that led to the marking.
func (r *Run) Steps() int64 { return r.marking.state.Steps }

// Observe adds an observer, which is called after the earlier ones.
func (r *Run) Observe(observer Observer) { r.observers = append(r.observers, observer) }

func (r *Run) notify(step Step) error {
	for _, observe := range r.observers {
		if err := observe(r, step); err != nil {
			return err
		}
	}
	return nil
}

// Fire is like [Marking.Fire], and tells the monitors and observers. If the binding cannot fire, the run stays as it
// was.
func (r *Run) Fire(ctx context.Context, b Binding) (Step, error) {
	before := r.save()
	r.monitors.Resume()
	step, err := r.marking.Fire(ctx, b)
	if err != nil {
		r.restore(before)
		return step, err
	}
	step.mlBefore = &before
	err = r.monitors.AfterStep(r.marking.try.machine)
	return step, cmp.Or(err, r.notify(step))
}

// savedML is what the ML of a step can change, but for files.
type savedML struct {
	thread   value.Saved
	monitors monitor.Saved
}

func (r *Run) save() savedML { return savedML{r.marking.state.Thread().Save(), r.monitors.Save()} }

func (r *Run) restore(saved savedML) {
	r.marking.state.Thread().Restore(saved.thread)
	r.monitors.Restore(saved.monitors)
}

// Undo takes back the last step, which must have come from [Run.Fire], with its assignments, draws and observations.
// What it wrote to files stays there.
func (r *Run) Undo(step Step) error {
	if step.mlBefore == nil {
		return errors.New("only a step that Run.Fire returned can be taken back")
	}
	if err := r.marking.Undo(step); err != nil {
		return err
	}
	r.restore(*step.mlBefore)
	return nil
}

// Snapshot is a run at one moment, but for its files. It never changes.
type Snapshot struct {
	state   *core.State
	ml      savedML
	choices rand.PCG
}

// Snapshot saves the run.
func (r *Run) Snapshot() *Snapshot {
	state := r.marking.state
	return &Snapshot{state: state.Clone(), ml: r.save(), choices: r.choices}
}

// Restore continues from a snapshot of any run of the same net, as that run would have.
func (r *Run) Restore(s *Snapshot) error {
	state := r.marking.state
	if s == nil || s.state == nil || s.state.Net != state.Net {
		return errors.New("the snapshot is not of this net")
	}
	state.CopyFrom(s.state)
	r.restore(s.ml)
	r.choices = s.choices
	return nil
}

// DroppedFiles names the first few files that the model wrote to in vain, for want of [Options.WriteFiles].
func (r *Run) DroppedFiles() []string {
	state := r.marking.state
	names := slices.Concat(state.Net.Checked.Env.Store().Files.Dropped(), state.Store.Files.Dropped())
	slices.Sort(names)
	return slices.Compact(names)
}

// Close completes the files of the monitors, and those that the model has opened in this run. Those of its
// declarations are the net's.
func (r *Run) Close() error { return cmp.Or(r.monitors.Flush(), r.marking.state.Store.Files.Close()) }
