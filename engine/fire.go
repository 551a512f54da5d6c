package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
)

// ErrNotEnabled is the error of firing a binding that is not enabled. [Marking.Explain] says why.
var ErrNotEnabled = errors.New("the binding is not enabled")

// Enabled returns the bindings that can fire next: those of the best priority, at the earliest time when any is
// enabled. They are sorted by transition and then by value. A dead marking has none.
func (m *Marking) Enabled(ctx context.Context) ([]Binding, error) {
	machine := m.state.Machine(ctx)
	return m.collect(machine, machine.Enabled)
}

// Bindings returns the bindings of t that are enabled at the clock, priorities aside, sorted by value.
// given is empty, or parallel to t.Variables with the zero Value for each variable that may take any value.
func (m *Marking) Bindings(ctx context.Context, t *Transition, given ...Value) ([]Binding, error) {
	values, err := m.give(t, given)
	if err != nil {
		return nil, err
	}
	machine := m.state.Machine(ctx)
	return m.collect(machine, func(visit func() bool) error { return machine.Search(t.compiled, values, visit) })
}

func (m *Marking) collect(machine *core.Machine, search func(visit func() bool) error) (bindings []Binding, err error) {
	limit := m.net.compiled.Checked.Limits.UnfoldedNodes
	if err := search(func() bool {
		bindings = append(bindings, m.net.step(machine, nil).Binding)
		return len(bindings) <= limit
	}); err != nil {
		return nil, err
	}
	if len(bindings) > limit {
		return nil, &cpn.LimitError{What: "bindings enabled in one marking", Limit: int64(limit), Flag: "max-unfolded"}
	}
	slices.SortFunc(bindings, func(a, b Binding) int {
		return cmp.Or(a.Transition.Index-b.Transition.Index, slices.CompareFunc(a.Values, b.Values, Value.Compare))
	})
	return bindings, nil
}

// give checks values for the variables of t. The result is valid until the next call.
func (m *Marking) give(t *Transition, given []Value) ([]core.Value, error) {
	switch {
	case t == nil || t.net != m.net:
		return nil, errors.New("the transition is not in this net")
	case len(given) == 0:
		return nil, nil
	case len(given) != len(t.Variables):
		return nil, fmt.Errorf("%s has %d variables, not %d", t, len(t.Variables), len(given))
	}
	m.given = m.given[:0]
	for i, v := range given {
		member := core.Value(v)
		if v.IsValid() {
			var err error
			if member, err = t.Variables[i].ColorSet.inner().Admit(member); err != nil {
				return nil, fmt.Errorf("variable %s of %s: %w", t.Variables[i].Name, t, err)
			}
		}
		m.given = append(m.given, member)
	}
	return m.given, nil
}

// attempt fires the first binding that a search finds.
type attempt struct {
	machine *core.Machine
	visit   func() bool
	effect  *core.Effect
	err     error
}

func (a *attempt) take() bool {
	a.effect, a.err = a.machine.Effect()
	return false
}

// fire returns the effect of the binding that it fired, or nil if there is none.
func (m *Marking) fire(ctx context.Context, t *Transition, given []Value, at Time) (*core.Effect, error) {
	values, err := m.give(t, given)
	if err != nil {
		return nil, err
	}
	a := &m.try
	if a.visit == nil {
		a.visit = a.take
	}
	a.machine = m.state.Machine(ctx)
	a.effect = nil
	a.err = nil
	a.machine.SetNow(at)
	if err := cmp.Or(a.machine.Search(t.compiled, values, a.visit), a.err); err != nil || a.effect == nil {
		return nil, err
	}
	m.state.Apply(a.effect, at)
	return a.effect, nil
}

// Fire fires a binding, and moves the clock on to its time. It does not ask whether another binding should go
// first: take the binding from [Marking.Enabled] to follow the firing rule.
func (m *Marking) Fire(ctx context.Context, b Binding) (Step, error) {
	effect, err := m.fire(ctx, b.Transition, b.Values, max(b.Time, m.Time()))
	if effect == nil {
		return Step{}, cmp.Or(err, ErrNotEnabled)
	}
	return m.net.step(m.try.machine, effect), nil
}

// TryFire fires one of the bindings that [Marking.Bindings] would return, and reports whether there was any.
// Unlike [Marking.Fire] it keeps no record, and allocates only the colours that the arcs build.
func (m *Marking) TryFire(ctx context.Context, t *Transition, given ...Value) (bool, error) {
	effect, err := m.fire(ctx, t, given, m.Time())
	return effect != nil, err
}

// Steps yields what firing each of t's [Marking.Bindings] would do, in an order that depends on the colours alone.
// The marking stays as it is, and must not be changed or searched while the loop runs. An error ends the sequence.
func (m *Marking) Steps(ctx context.Context, t *Transition) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		if _, err := m.give(t, nil); err != nil {
			yield(Step{}, err)
			return
		}
		for _, place := range t.compiled.Needs {
			m.state.Sort(place)
		}
		machine := m.state.Machine(ctx)
		var failed error
		err := machine.Search(t.compiled, nil, func() bool {
			var effect *core.Effect
			effect, failed = machine.Effect()
			return failed == nil && yield(m.net.step(machine, effect), nil)
		})
		if err = cmp.Or(err, failed); err != nil {
			yield(Step{}, err)
		}
	}
}

// Preview sets step to what firing b would consume and produce if its tokens were there, and reports false if its
// guard does not hold. It reuses the step's slices, neither sorts nor merges the tokens, and gives the consumed ones
// no stamp. Every variable but a code segment's outputs must have a value.
func (m *Marking) Preview(ctx context.Context, b Binding, step *Step) (bool, error) {
	values, err := m.give(b.Transition, b.Values)
	if err != nil {
		return false, err
	}
	for i, v := range b.Transition.Variables {
		if !v.Output && (values == nil || values[i].Set() == nil) {
			return false, fmt.Errorf("variable %s of %s has no value", v.Name, b.Transition)
		}
	}
	effect, err := m.state.Machine(ctx).Preview(b.Transition.compiled, values)
	if effect == nil {
		return false, err
	}
	step.Binding, step.before = b, m.Time()
	step.Consumed = m.net.appendTokens(m.net.appendTokens(step.Consumed[:0], effect.Taken), effect.Read)
	step.Produced = m.net.appendTokens(m.net.appendTokens(step.Produced[:0], effect.Given), effect.Read)
	return true, nil
}
