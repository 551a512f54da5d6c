package core

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/phrase"
)

// ReasonKind says what keeps a binding from being enabled.
type ReasonKind string

// The kinds of reason. Package engine documents them.
const (
	NoToken    ReasonKind = "token"
	FalseGuard ReasonKind = "guard"
	NotYet     ReasonKind = "time"
	Outranked  ReasonKind = "priority"
	Inhibited  ReasonKind = "inhibitor"
	BadValue   ReasonKind = "value"
)

// NoPlace is the place of a reason that concerns none.
const NoPlace = -1

// Reason is one cause of a transition's not being enabled.
type Reason struct {
	Kind    ReasonKind
	Place   int
	Message string
}

// miss is the failure of an attempt at a binding. If it failed for want of tokens of a known colour, it needed
// count of item, which are ready at the given time if there are that many.
type miss struct {
	step  *step
	item  *Item
	count int64
	ready Time
}

// Explain says why no binding of t that agrees with given is enabled now, priorities aside. It reports on the
// attempts that came closest, and returns nothing if there is such a binding.
func (m *Machine) Explain(t *Transition, given []Value) ([]Reason, error) {
	const mostReasons = 4
	var closest []Reason
	furthest, enabled := 0, false
	m.beginWith(t, given, check.AsWritten)
	m.onMiss = func(x miss) {
		progress := 0
		for i := range m.plan.steps {
			if &m.plan.steps[i] == x.step {
				progress = 2 * i
			}
		}
		if x.item != nil {
			progress++
		}
		if progress > furthest {
			furthest, closest = progress, nil
		}
		if progress == furthest && len(closest) < mostReasons {
			if reason := m.reason(x); !slices.Contains(closest, reason) {
				closest = append(closest, reason)
			}
		}
	}
	m.visit = func() bool { enabled = true; return false }
	m.run(m.plan.steps)
	m.onMiss = nil
	if enabled {
		closest = nil
	} else if len(closest) == 0 {
		closest = []Reason{{BadValue, NoPlace, "a variable has an empty colour set"}}
	}
	for _, place := range t.Inhibitors {
		if m.Bags[place].hasReady(m.now) {
			closest = append(closest, Reason{
				Inhibited, place, fmt.Sprintf("an inhibitor arc needs %s to be empty, but %s", m.placeName(place),
					m.contents(place)),
			})
		}
	}
	return closest, m.err
}

func (m *Machine) reason(x miss) Reason {
	s := x.step
	if s.Kind == check.Test || s.Kind == check.Assign {
		text := s.Expr.Text()
		if s.Kind == check.Assign {
			text = s.Pattern.Expr.Text() + " = " + text
		}
		return Reason{
			FalseGuard, NoPlace,
			fmt.Sprintf("the guard %s is false%s", brief(phrase.OneLine(text)), m.formatBinding(m.boundIn(s))),
		}
	}
	place := m.transition.places[s.Arc]
	if x.item == nil {
		return Reason{NoToken, place, fmt.Sprintf("%s has no token that matches %s%s: %s",
			m.placeName(place), brief(phrase.OneLine(s.Pattern.Expr.Text())), m.formatBinding(m.boundIn(s)),
			m.contents(place))}
	}
	wanted := fmt.Sprintf("%d`%s", x.count, brief(m.Net.ColorSet(place).Format(x.item.Value)))
	if x.count > x.item.Count {
		return Reason{NoToken, place, fmt.Sprintf("%s lacks %s: %s", m.placeName(place), wanted, m.contents(place))}
	}
	return Reason{NotYet, place, fmt.Sprintf("%s on %s is not ready until time %s, and the time is %s",
		wanted, m.placeName(place), m.Net.FormatTime(x.ready), m.Net.FormatTime(m.now))}
}

// boundIn returns the variables that a step reads.
func (m *Machine) boundIn(s *step) mask {
	used := make(mask, len(s.bound))
	for slot := range used {
		if s.Expr != nil && slices.Contains(s.Expr.Vars, slot) ||
			s.Pattern != nil && slices.Contains(s.Pattern.Expr.Vars, slot) {
			used[slot] = s.bound[slot]
		}
	}
	return used
}

// placeName names a place as the current transition's page does.
func (m *Machine) placeName(place int) string {
	node := m.transition.Arcs[slices.Index(m.transition.places, place)].Place.Node
	return m.transition.Page.Page.LocatePlace(node).Node
}

func (m *Machine) contents(place int) string {
	if m.Bags[place].Size == 0 {
		return "it is empty"
	}
	return "it holds " + brief(m.Net.FormatBag(place, m.Bags[place]))
}

// First moves on to the next time at which any of the transitions, which are grouped as in Net.Levels, is enabled.
// It returns one of the best priority then, or nil if there is no such time.
func (m *Machine) First(levels [][]*Transition) (first *Transition, err error) {
	err = m.enabledAmong(levels, func() bool { first = m.transition; return false })
	return first, err
}

// Outrank says why t must wait for first, which is enabled, if it must.
func Outrank(first, t *Transition) []Reason {
	if first == nil || first.Level >= t.Level {
		return nil
	}
	return []Reason{
		{
			Outranked, NoPlace, fmt.Sprintf("%s is enabled, and its priority %d goes before %d", first, first.Priority,
				t.Priority),
		},
	}
}

func (t *Transition) String() string { return t.Page.Qualify(t.Page.TransitionName(t.Node)) }

// FormatTime prints a time as CPN Tools does.
func (n *Net) FormatTime(t Time) string {
	if n.Checked.Source.RealTime {
		return ml.FormatReal(t)
	}
	return strings.Replace(strconv.FormatFloat(t+0, 'f', -1, 64), "-", "~", 1)
}

// FormatBag prints the multiset on a place, on one line.
func (n *Net) FormatBag(place int, bag *Bag) string {
	var terms []string
	plus := "++"
	for _, t := range n.Normalize(bag.Tokens(nil, place)) {
		term := strconv.FormatInt(t.Count, 10) + "`" + n.ColorSet(place).Format(t.Value)
		if n.TimedPlaces[place] {
			term, plus = term+"@"+n.FormatTime(t.Stamp), "+++"
		}
		terms = append(terms, term)
	}
	return cmp.Or(strings.Join(terms, plus), "empty")
}
