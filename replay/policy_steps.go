package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
)

// step is a step of a policy, tied to its transition.
type step struct {
	*httpmap.Step
	transition entryTransition
	// byCaller is set if what the step says is about the caller.
	byCaller bool
	// meaning is the same for steps whose transitions do the same with an id and a value, and kind for those whose
	// objects are of one kind.
	meaning, kind uint64
	// tried counts the successful exchanges that the step read, and yielded is set once it has found all it needs.
	tried   int
	yielded bool
	// judged counts the objects that were asked for, and that the net could judge.
	judged int
}

// policyRoute has the steps of an operation.
type policyRoute struct {
	*route
	// changes is set if the operation may change whose an object is.
	changes bool
	public  bool
	// The steps are by when they are played.
	identifies, asks      []reading
	before, shown, grants []*source
	sources               []*source
	// unknown counts the requests that the net could not judge.
	unknown int
}

// reading is a step with the columns of a source that hold its value. Its id comes first in each row.
type reading struct {
	*step
	source      *source
	value, when int
}

// source reads an exchange for the steps that have the same id, and are played together.
type source struct {
	extractor
	readings []reading
	// number is the same for sources that have the same steps. byCaller is set if any of those is about the caller.
	number   uint64
	byCaller bool
}

// newSteps ties a policy to a net and its routes. A transition that is gone is a warning, as for links.
func newSteps(
	net *policyNet, stored *httpmap.Policy, routes []*policyRoute,
) (steps []*step, warnings []string, _ error) {
	byName := map[string]*policyRoute{}
	for _, r := range slices.Backward(routes) {
		byName[r.String()] = r
	}
	for _, name := range stored.Public {
		if r := byName[name]; r != nil {
			r.public = true
		}
	}
	numbers := map[string]uint64{}
	number := func(text string) uint64 {
		if numbers[text] == 0 {
			numbers[text] = uint64(len(numbers) + 1)
		}
		return numbers[text]
	}
	for i := range stored.Steps {
		s, err := newStep(net, &stored.Steps[i])
		if err != nil {
			return nil, nil, err
		}
		if s.transition.Transition == nil && s.Does != httpmap.Identifies {
			warnings = append(warnings, fmt.Sprintf(
				"the net has no transition %s, so the rule on line %d of its policy is left out", s.Transition, s.Line))
			continue
		}
		if s.transition.Transition != nil {
			s.meaning = number(meaningOf(s.transition.Transition))
			s.kind = number(s.Kind)
		}
		for _, name := range s.Operations {
			if byName[name] == nil || !byName[name].add(s) {
				return nil, nil, fmt.Errorf("the net's replay data is damaged: %s cannot have the step %s", name,
					s.Transition)
			}
		}
		steps = append(steps, s)
	}
	for _, r := range routes {
		for _, s := range r.sources {
			var err error
			if s.extractor, err = newExtractor(s.values); err != nil {
				return nil, nil, fmt.Errorf("the net's replay data for %s is damaged: %w", r, err)
			}
			var transitions []string
			for _, reading := range s.readings {
				transitions = append(transitions, reading.Transition)
			}
			s.number = number(strings.Join(transitions, " "))
		}
	}
	return steps, warnings, nil
}

func meaningOf(t *engine.Transition) string {
	meaning := t.Node.Guard.Text + "\n" + t.Node.Code.Text
	for _, arc := range t.Arcs() {
		if placeName(arc.Place) != httpmap.EntryPlace {
			meaning += fmt.Sprintln(arc.Place.Index, arc.Node.Kind, arc.Node.Inscription.Text)
		}
	}
	return meaning
}

func newStep(net *policyNet, stored *httpmap.Step) (_ *step, err error) {
	s := &step{Step: stored}
	if s.Transition != "" {
		s.transition, err = net.transition(s.Transition)
	}
	s.byCaller = s.Does == httpmap.Names && len(s.ID) == 0 || s.Does == httpmap.Grants && len(s.Value) == 0
	return s, err
}

// add reports whether the step does something known.
func (r *policyRoute) add(s *step) bool {
	switch s.Does {
	case httpmap.Identifies:
		r.identifies = append(r.identifies, r.newSource(s).join(s))
	case httpmap.Asks:
		from := r.newSource(s)
		r.asks = append(r.asks, from.join(s))
		if s.Secret {
			r.Asks = from.values // so that a finding does not show the path
		}
	case httpmap.Names, httpmap.Implies:
		r.share(&r.before, s)
	case httpmap.Shows, httpmap.Nests, httpmap.Marks:
		r.share(&r.shown, s)
	case httpmap.Grants:
		r.share(&r.grants, s)
	default:
		return false
	}
	r.summary.InNet = true
	return true
}

func (r *policyRoute) newSource(s *step) *source {
	from := &source{}
	from.add(s.ID, s.Secret)
	r.sources = append(r.sources, from)
	return from
}

// share gives a step to the source that has its id, or else to a new one.
func (r *policyRoute) share(sources *[]*source, s *step) {
	at := slices.IndexFunc(*sources, func(other *source) bool {
		first := other.readings[0]
		return len(s.ID) > 0 && slices.Equal(first.ID, s.ID) && first.Secret == s.Secret
	})
	if at < 0 {
		at, *sources = len(*sources), append(*sources, r.newSource(s))
	}
	(*sources)[at].join(s)
}

// join gives the source a step, and the columns for its value.
func (s *source) join(to *step) reading {
	r := reading{to, s, s.add(to.Value, to.SecretValue), s.add(to.When, false)}
	s.readings = append(s.readings, r)
	s.byCaller = s.byCaller || to.byCaller
	return r
}

// add gives the source more columns, and returns the first.
func (s *source) add(expressions []string, secret bool) int {
	first := len(s.values)
	for _, text := range expressions {
		s.values = append(s.values, httpmap.Value{From: text, Secret: secret})
	}
	return first
}

// of returns the step's id and value in a row. Either is empty if a part of it is missing.
func (r *reading) of(row []string) (id, value string) {
	if len(r.When) > 0 && row[r.when] == httpmap.NoID {
		return "", ""
	}
	return joinParts(row[:len(r.ID)]), joinParts(row[r.value : r.value+len(r.Value)])
}

var partEscaper = strings.NewReplacer("%", "%25", "/", "%2F")

// joinParts writes an id of several parts like a path.
func joinParts(parts []string) string {
	switch {
	case len(parts) == 1:
		return parts[0]
	case slices.Contains(parts, httpmap.NoID):
		return ""
	}
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = partEscaper.Replace(part)
	}
	return strings.Join(escaped, "/")
}
