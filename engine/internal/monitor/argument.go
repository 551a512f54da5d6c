package monitor

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// arguments makes the ML values that monitors look at.
type arguments struct {
	fired *core.Transition
	// frame is laid out as [check.Monitor] says, and variables is a part of it.
	frame, variables []ml.Value
	// unreadable is set if ML would raise an exception for a gauge of this step.
	unreadable bool
	// markings is by place. anyMade is set once one has been made.
	markings []marking
	anyMade  bool
	tokens   []core.Token
}

// marking is the multiset on a place. It serves until a step changes the place.
type marking struct {
	made  bool
	value ml.Value
}

// forgetMarkings drops those that the step has changed.
func (s *Set) forgetMarkings() {
	for _, place := range s.fired.Feeds {
		s.markings[place].made = false
	}
	for _, place := range s.fired.Drains {
		s.markings[place].made = false
	}
}

// fillFrame puts the variables and the gauges of a step in the frame.
func (s *Set) fillFrame(machine *core.Machine, r *routine) {
	for i, v := range machine.Values() { // too short for copy to pay
		s.variables[i] = v
	}
	s.unreadable = false
	for _, g := range r.gauges {
		if !g.read() {
			s.unreadable = true
		}
	}
}

func (s *Set) bindingElement(constructor *ml.Constructor) ml.Value {
	// The variables are sorted by name, as the fields of a record are.
	record := value.Tuple(slices.Clone(s.variables[:len(s.fired.Variables)])...)
	return constructor.Apply(value.Tuple(value.Int(int64(s.fired.Page.Number)), record))
}

func (s *Set) markingOf(place int) ml.Value {
	kept := &s.markings[place]
	if kept.made {
		return kept.value
	}
	net := s.state.Net
	s.tokens = s.state.Bags[place].Tokens(s.tokens[:0], place)
	if len(s.tokens) > 1 {
		s.tokens = net.Normalize(s.tokens)
	}
	list := value.Nil
	for i := len(s.tokens) - 1; i >= 0; i-- {
		t := &s.tokens[i]
		token := t.Value
		if net.TimedPlaces[place] {
			token = value.Tuple(token, net.Checked.TimeValue(t.Stamp))
		}
		list = value.Repeat(t.Count, token, list)
	}
	*kept, s.anyMade = marking{true, list}, true
	return list
}
