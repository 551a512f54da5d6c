package engine

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/core"
)

// ReasonKind says what keeps a binding from being enabled.
type ReasonKind string

// The kinds of reason.
const (
	TokenReason     ReasonKind = "token"     // a token is missing
	GuardReason     ReasonKind = "guard"     // a conjunct of the guard is false
	TimeReason      ReasonKind = "time"      // a token is not ready yet
	PriorityReason  ReasonKind = "priority"  // another transition goes first
	InhibitorReason ReasonKind = "inhibitor" // a place is not empty
	ValueReason     ReasonKind = "value"     // a variable cannot have the value
)

// Reason is one cause of a transition's not being enabled.
type Reason struct {
	Kind ReasonKind
	// Place is nil if the reason concerns none.
	Place   *Place
	Message string
}

// Explain says why [Marking.Enabled] has no binding of t that agrees with given, which is as for [Marking.Bindings].
// It describes the attempts that came closest, and returns nothing if there is such a binding.
func (m *Marking) Explain(ctx context.Context, t *Transition, given ...Value) ([]Reason, error) {
	values, err := m.give(t, given)
	if err != nil && t != nil && t.net == m.net && len(given) == len(t.Variables) {
		return []Reason{{Kind: ValueReason, Message: err.Error()}}, nil
	} else if err != nil {
		return nil, err
	}
	machine := m.state.Machine(ctx)
	first, err := machine.First(m.net.compiled.Levels)
	if err != nil {
		return nil, err
	}
	found, err := machine.Explain(t.compiled, values)
	if len(found) == 0 {
		found = core.Outrank(first, t.compiled)
	}
	var reasons []Reason
	for _, r := range found {
		reason := Reason{Kind: ReasonKind(r.Kind), Message: r.Message}
		if r.Place != core.NoPlace {
			reason.Place = m.net.places[r.Place]
		}
		reasons = append(reasons, reason)
	}
	return reasons, err
}
