package monitor

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// arguments makes the ML values that monitors look at, each at most once a step.
type arguments struct {
	fired  *core.Transition
	values []ml.Value
	// binding is the pair of instance and record once it is made, and element what madeBy last made of it.
	binding []ml.Value
	element ml.Value
	madeBy  ml.Constructor
	// markings is by place.
	markings []marking

	tuple  []ml.Value
	tokens []core.Token
}

// marking is the multiset on a place. It serves until a step changes the place.
type marking struct {
	made  bool
	value ml.Value
}

func (a *arguments) noteStep(machine *core.Machine) {
	a.fired, a.values = machine.Transition(), machine.Values()
	a.binding = nil
	for _, place := range a.fired.Feeds {
		a.markings[place].made = false
	}
	for _, place := range a.fired.Drains {
		a.markings[place].made = false
	}
}

// argument returns that of a function, with nothing in the parts that it does not read.
func (s *Set) argument(m *check.Monitor, f *check.MonitorFunction, element *ml.Constructor) ml.Value {
	parts := len(f.Reads)
	if parts == 1 {
		return s.part(m, f, element, 0)
	}
	// A function that takes its tuple apart on entry cannot keep it.
	if fn := f.Value.Func(); len(fn.Params) == 1 && fn.Args == parts {
		s.tuple = slices.Grow(s.tuple[:0], parts)[:parts]
		return s.fill(s.tuple, m, f, element)
	}
	return s.fill(make([]ml.Value, parts), m, f, element)
}

func (s *Set) fill(tuple []ml.Value, m *check.Monitor, f *check.MonitorFunction, element *ml.Constructor) ml.Value {
	for i := range tuple {
		tuple[i] = s.part(m, f, element, i)
	}
	return value.Tuple(tuple...)
}

func (s *Set) part(m *check.Monitor, f *check.MonitorFunction, element *ml.Constructor, i int) ml.Value {
	switch {
	case !f.Reads[i]:
		return value.Unit
	case element == nil:
		return s.markingOf(m.Places[i].Index)
	case i == 0:
		return s.bindingElement(element)
	}
	return s.markingOf(m.Places[i-1].Index)
}

func (a *arguments) bindingElement(constructor *ml.Constructor) ml.Value {
	if a.binding == nil {
		// The variables are sorted by name, as the fields of a record are.
		all := make([]ml.Value, 2+len(a.values))
		copy(all[2:], a.values)
		all[0], all[1] = value.Int(int64(a.fired.Page.Number)), value.Tuple(all[2:]...)
		a.binding = all[:2]
	} else if a.madeBy.Tag == constructor.Tag && a.madeBy.Shape == constructor.Shape {
		return a.element
	}
	a.element, a.madeBy = constructor.Apply(value.Tuple(a.binding...)), *constructor
	return a.element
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
