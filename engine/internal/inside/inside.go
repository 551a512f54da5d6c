// Package inside is the one way from the public types of package engine to the firing rule behind them. It serves
// the searches that must steer single bindings, and ML that reads markings. All else uses the public API.
package inside

import (
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml"
)

// Net returns the compiled net.
func Net(net *engine.Net) *core.Net { return core.Of(net).Net }

// Marking takes over a state.
func Marking(net *engine.Net, state *core.State) *engine.Marking { return core.Of(net).Marking(state) }

// Apart returns the initial marking, with references and files that no other marking shares.
func Apart(net *engine.Net) *engine.Marking {
	state := Net(net).Initial()
	state.Store = Net(net).NewStore()
	return Marking(net, state)
}

// State returns what a marking holds.
func State(marking *engine.Marking) *core.State { return core.Of(marking.Net()).State(marking) }

// Step describes the binding that a machine is visiting. With a nil effect it has no tokens.
func Step(net *engine.Net, machine *core.Machine, effect *core.Effect) engine.Step {
	return core.Of(net).Step(machine, effect)
}

// Value returns a colour with its colour set, as a machine takes it.
func Value(v engine.Value) core.Value { return core.Value(v) }

// Color returns a colour that is known to be in a colour set of the net.
func Color(net *core.Net, set *ml.ColorSet, raw ml.Value) engine.Value {
	return engine.Value(core.NewValue(raw, net.Wrap(set)))
}

// ColorOf is [Color] for a colour set that is at hand.
func ColorOf(set *engine.ColorSet, raw ml.Value) engine.Value {
	return engine.Value(core.NewValue(raw, (*core.ColorSet)(set)))
}
