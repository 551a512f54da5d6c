package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
)

// step is a step of a policy, tied to its transition.
type step struct {
	*httpmap.Step
	transition entryTransition
	// byCaller is set if what the step says is about the caller.
	byCaller bool
	// meaning is the same for steps whose transitions do the same with an id and a value.
	meaning uint64
	// tried counts the successful exchanges that the step read, and yielded those in which it found all it needs.
	tried, yielded int
	// judged counts the objects that were asked for, and that the net could judge.
	judged int
}

// policyRoute has the steps of an operation.
type policyRoute struct {
	*route
	// changes is set if the operation may change whose an object is.
	changes bool
	public  bool
	index   int
	// lasting and readsMarks say what the memo may assume about all its steps.
	lasting, readsMarks bool
	// proven is set once all its steps have yielded a value, and need not count their tries any more.
	proven bool
	// The steps are by when they are played.
	identifies, before, shown, asks, grants []reading
	// sources read the exchange, each for all the steps that have the same id.
	sources []*source
	// unknown counts the requests that the net could not judge.
	unknown int
}

func (r *policyRoute) readings() []reading { return slices.Concat(r.before, r.shown, r.asks, r.grants) }

// reading is a step with the columns of a source that hold its value. Its id comes first in each row.
type reading struct {
	*step
	source      *source
	value, when int
}

// source keeps the rows of one exchange for all the steps that read them.
type source struct {
	extractor
	id    []string
	entry int
	rows  [][]string
}

func (s *source) read(x *linkexpr.Exchange, entry int) (_ [][]string, err error) {
	if s.entry != entry {
		s.entry = entry
		s.rows, err = s.extractor.rows(x)
	}
	return s.rows, err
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
	meanings := map[string]uint64{}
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
			meaning := meaningOf(s.transition.Transition)
			if meanings[meaning] == 0 {
				meanings[meaning] = uint64(len(meanings) + 1)
			}
			s.meaning = meanings[meaning]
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
		r.lasting = len(r.identifies) == 0
		for _, reading := range r.readings() {
			r.lasting = r.lasting && reading.lasting()
			r.readsMarks = r.readsMarks || reading.readsMarks()
		}
		for _, s := range r.sources {
			var err error
			if s.extractor, err = newExtractor(s.values); err != nil {
				return nil, nil, fmt.Errorf("the net's replay data for %s is damaged: %w", r, err)
			}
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
	phases := map[httpmap.Deed]*[]reading{
		httpmap.Identifies: &r.identifies, httpmap.Names: &r.before, httpmap.Implies: &r.before,
		httpmap.Shows: &r.shown, httpmap.Nests: &r.shown, httpmap.Marks: &r.shown,
		httpmap.Asks: &r.asks, httpmap.Grants: &r.grants,
	}
	phase := phases[s.Does]
	if phase == nil {
		return false
	}
	at := slices.IndexFunc(r.sources, func(other *source) bool {
		return len(s.ID) > 0 && slices.Equal(other.id, s.ID) && other.values[0].Secret == s.Secret
	})
	if at < 0 {
		at, r.sources = len(r.sources), append(r.sources, &source{id: s.ID})
		r.sources[at].add(s.ID, s.Secret)
	}
	from := r.sources[at]
	*phase = append(*phase, reading{s, from, from.add(s.Value, s.SecretValue), from.add(s.When, false)})
	r.summary.InNet = true
	if s.Secret && s.Does == httpmap.Asks {
		r.Asks = from.values // so that a finding does not show the path
	}
	return true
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
