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
	// frame is laid out as [check.Monitor] says.
	frame []ml.Value
	// markings is by place.
	markings []marking
	tokens   []core.Token
}

// marking is the multiset on a place. It serves until a step changes the place.
type marking struct {
	made  bool
	value ml.Value
}

func (s *Set) noteStep(machine *core.Machine) {
	s.fired = machine.Transition()
	s.frame = append(s.frame[:s.state.Net.Checked.MonitorSlots], machine.Values()...)
	for _, place := range s.fired.Feeds {
		s.markings[place].made = false
	}
	for _, place := range s.fired.Drains {
		s.markings[place].made = false
	}
}

func (s *Set) bindingElement(constructor *ml.Constructor) ml.Value {
	// The variables are sorted by name, as the fields of a record are.
	record := value.Tuple(slices.Clone(s.frame[s.state.Net.Checked.MonitorSlots:])...)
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
	*kept = marking{true, list}
	return list
}
