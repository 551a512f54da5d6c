package lib

import (
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Simulator is a host that lets a script run its net. Its errors end the script.
type Simulator interface {
	Monitored
	// Rewind starts a new run, with the references as they are.
	Rewind(t *value.Thread) error
	// Simulate goes on until a step or a time, either of which may be infinite, and says why it ended.
	// Like Rewind, it leaves the step number and the clock in the thread.
	Simulate(t *value.Thread, lastStep, until float64) (reason string, err error)
	// BeginReplications makes the runs up to EndReplications a series, with files and statistics of its own.
	BeginReplications(t *value.Thread) error
	EndReplications(t *value.Thread) error
	// Position returns the step number and the clock.
	Position() (steps int64, now float64)
}

func simulatorOf(t *thread) Simulator {
	simulator, ok := t.Host.(Simulator)
	if !ok {
		t.Raise(cpnError, "only a script, as in cpnx eval, can run a net, and only a net without errors")
	}
	return simulator
}

// control returns an ML function from unit to unit.
func control(act func(Simulator, *thread) error) unary {
	return func(t *thread, _ val) val {
		if err := act(simulatorOf(t), t); err != nil {
			t.Abort(err)
		}
		return value.Unit
	}
}

const controlEffects = value.IO | value.Random | value.ReadsRefs | value.WritesRefs | value.SharesRefs

func defineSimulator(m module) {
	m.with(value.IO).fn1("stop_simulator : string -> unit", func(t *thread, reason val) val {
		if t.Host != nil {
			t.Host.StopSimulation(reason.Str())
		}
		return value.Unit
	})
	m = m.with(controlEffects)
	m.fn1("init_all : unit -> unit", control(Simulator.Rewind))
	hidden := m.private()
	hidden.fn1("position : unit -> real * real", func(t *thread, _ val) val {
		steps, now := simulatorOf(t).Position()
		return value.Tuple(value.Real(float64(steps)), value.Real(now))
	})
	hidden.fn2("simulate : real * real -> string", func(t *thread, lastStep, until val) val {
		reason, err := simulatorOf(t).Simulate(t, lastStep.Real(), until.Real())
		if err != nil {
			t.Abort(err)
		}
		return value.String(reason)
	})
}

func defineReplications(m module) {
	hidden := m.private().with(controlEffects)
	hidden.fn1("beginSeries : unit -> unit", control(Simulator.BeginReplications))
	hidden.fn1("endSeries : unit -> unit", control(Simulator.EndReplications))
}
