package engine

import (
	"iter"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine/internal/core"
)

// Binding is a transition with values for its variables, at the time when it is enabled.
type Binding struct {
	Transition *Transition
	// Values is parallel to Transition.Variables.
	Values []Value
	Time   Time
}

// Value returns the value of a variable, or the zero Value if there is none.
func (b Binding) Value(name string) Value {
	if i := b.Transition.Variable(name); i >= 0 && i < len(b.Values) {
		return b.Values[i]
	}
	return Value{}
}

// String gives the binding as CPN Tools does, as in "Page'Send 1: {d="COL",n=1}".
func (b Binding) String() string {
	var assignments []string
	for i, v := range b.Values {
		if v.IsValid() {
			assignments = append(assignments, b.Transition.Variables[i].Name+"="+v.String())
		}
	}
	return b.Transition.String() + ": {" + strings.Join(assignments, ",") + "}"
}

// Step is the firing of a binding. Its tokens are sorted by place, colour and stamp, and those of a double arc are in
// both lists. What reset arcs take comes at the end of Consumed, in entries of its own.
type Step struct {
	Binding
	Consumed, Produced []Token

	before Time // the clock
	// mlBefore is set by Run.Fire.
	mlBefore *savedML
}

// step describes the binding that a machine is visiting.
func (n *Net) step(machine *core.Machine, effect *core.Effect) Step {
	t := n.transitions[machine.Transition().Index]
	s := Step{Binding: Binding{t, make([]Value, len(t.Variables)), machine.Now()}, before: machine.Since}
	for i, raw := range machine.Values() {
		if v := t.Variables[i]; effect != nil || !v.Output {
			s.Values[i] = v.ColorSet.known(raw)
		}
	}
	if effect != nil {
		s.Consumed = n.appendTokens(nil, n.compiled.Normalize(slices.Concat(effect.Taken, effect.Read)))
		s.Consumed = n.appendTokens(s.Consumed, n.compiled.Normalize(slices.Clone(effect.Cleared)))
		s.Produced = n.appendTokens(nil, n.compiled.Normalize(slices.Concat(effect.Given, effect.Read)))
	}
	return s
}

// Apply repeats a step from its tokens, without running any ML. It fails, and changes nothing, if the tokens that
// the step consumes are not there.
func (m *Marking) Apply(s Step) error { return m.exchange(s.Consumed, s.Produced, s.Time, 1) }

// Undo takes back the last step. Unlike [Run.Undo], it leaves the references as they are.
func (m *Marking) Undo(s Step) error { return m.exchange(s.Produced, s.Consumed, s.before, -1) }

func (m *Marking) exchange(take, give []Token, clock Time, steps int64) error {
	tokens := make([]core.Token, len(take)+len(give))
	for i, t := range slices.Concat(take, give) {
		var err error
		if tokens[i], err = m.inner(t); err != nil {
			return err
		}
	}
	for i, t := range take {
		if err := m.Remove(t); err != nil {
			m.state.Add(tokens[:i]...)
			return err
		}
	}
	m.state.Add(tokens[len(take):]...)
	m.state.Clock, m.state.Steps = clock, m.state.Steps+steps
	return nil
}

// Trace is a run of a net.
type Trace struct {
	Start *Marking
	Steps []Step
}

// Markings yields Start as number 0, and then the marking after each step. It reuses one copy of Start, and ends
// early at a step whose tokens are not there.
func (t *Trace) Markings() iter.Seq2[int, *Marking] {
	return func(yield func(int, *Marking) bool) {
		m := t.Start.Clone()
		for i := 0; yield(i, m) && i < len(t.Steps) && m.Apply(t.Steps[i]) == nil; i++ {
		}
	}
}
