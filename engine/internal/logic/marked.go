package logic

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// Marked is a marking of the engine as a [ColoredState].
type Marked struct {
	ctx     context.Context
	marking *engine.Marking
	// competes is set if time or priorities let one transition hold another back.
	competes bool
	all      []int
	failed   error
}

// NewMarked returns the state that follows a marking as that changes.
func NewMarked(ctx context.Context, marking *engine.Marking) *Marked {
	net := marking.Net()
	s := &Marked{ctx: ctx, marking: marking, competes: net.Timed()}
	for _, t := range net.Transitions() {
		s.all = append(s.all, t.Index)
		s.competes = s.competes || t.Priority != net.Transitions()[0].Priority
	}
	return s
}

// Holds evaluates a predicate. It also fails if an inscription does.
func (s *Marked) Holds(f *Formula) (bool, error) {
	s.failed = nil
	holds, err := f.Holds(s)
	if s.failed != nil {
		return false, s.failed
	}
	return holds, err
}

// Count implements [State].
func (s *Marked) Count(place int) int64 { return s.marking.Size(s.marking.Net().Places()[place]) }

// Tokens implements [ColoredState].
func (s *Marked) Tokens(place int) []engine.Token {
	return s.marking.Tokens(s.marking.Net().Places()[place])
}

// Marking implements [ColoredState].
func (s *Marked) Marking() *engine.Marking { return s.marking }

// Dead implements [State].
func (s *Marked) Dead() bool { return !s.Enabled(s.all) }

// Enabled implements [State].
func (s *Marked) Enabled(transitions []int) bool {
	if s.failed != nil {
		return false
	}
	if !s.competes {
		return slices.ContainsFunc(transitions, s.hasBinding)
	}
	var bindings []engine.Binding
	bindings, s.failed = s.marking.Enabled(s.ctx)
	return slices.ContainsFunc(bindings, func(b engine.Binding) bool {
		_, found := slices.BinarySearch(transitions, b.Transition.Index)
		return found
	})
}

func (s *Marked) hasBinding(transition int) bool {
	for _, err := range s.marking.Steps(s.ctx, s.marking.Net().Transitions()[transition]) {
		s.failed = err
		return true
	}
	return false
}

// Covers reports whether one marking has all the tokens of another, whatever their time stamps.
func Covers(larger, smaller *engine.Marking) bool {
	for _, place := range smaller.Net().Places() {
		for _, token := range smaller.Tokens(place) {
			if larger.Count(place, token.Value) < token.Count {
				return false
			}
		}
	}
	return true
}
