package simreplay

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/textio"
)

// reportScript is a report with its names looked up in a net.
type reportScript struct {
	public *engine.Net
	net    *core.Net
	report *simreport.Report
	// named lists the transitions that a report cannot tell apart.
	named map[reportName][]*engine.Transition
	// urgent are the transitions, by priority, that must fire once they are enabled. That leaves out those whose guard
	// reads a reference, the clock or a random draw, as CPN Tools looks at them only when their places change.
	urgent [][]*core.Transition
	// effects sums up those of all transitions.
	effects ml.Effects
	random  bool
}

type reportName struct {
	page, transition string
	instance         int
}

// anyInstance lists the transitions whose instance numbers may be others in CPN Tools.
const anyInstance = -1

func newReportScript(net *engine.Net, report *simreport.Report) *reportScript {
	s := &reportScript{public: net, net: inside.Net(net), report: report, named: map[reportName][]*engine.Transition{}}
	for _, t := range net.Transitions() {
		page, name := t.Names()
		names := []reportName{{page, name, t.Number}, {cpn.MLName(t.Page.Name), cpn.MLName(t.Node.Name), t.Number}}
		for _, name := range slices.Compact(names) {
			s.named[name] = append(s.named[name], t)
			if report.Seed == nil && s.net.Transitions[t.Index].Page.Tied {
				name.instance = anyInstance
				s.named[name] = append(s.named[name], t)
			}
		}
		s.effects |= s.net.Transitions[t.Index].Effects
	}
	for _, level := range s.net.Levels {
		s.urgent = append(s.urgent, slices.DeleteFunc(slices.Clone(level), func(t *core.Transition) bool {
			return !check.Pure(t.Enabling)
		}))
	}
	s.random = s.effects&value.Random != 0
	return s
}

// reading is one way to understand an entry: a transition, and what the entry says of its variables.
type reading struct {
	transition *core.Transition
	// given holds, by slot, the values that could be read exactly. printed holds the text of each that was recorded.
	given   []core.Value
	printed []string
	// problem says why the entry cannot be about this transition.
	problem string
}

func (s *reportScript) readings(entry *simreport.Entry) (readings []reading) {
	for _, t := range s.named[reportName{entry.Page, entry.Transition, entry.Instance}] {
		readings = append(readings, s.read(entry, t))
	}
	for _, t := range s.named[reportName{entry.Page, entry.Transition, anyInstance}] {
		if t.Number != entry.Instance {
			readings = append(readings, s.read(entry, t))
		}
	}
	return readings
}

func (s *reportScript) read(entry *simreport.Entry, t *engine.Transition) reading {
	r := reading{
		transition: s.net.Transitions[t.Index], given: make([]core.Value, len(t.Variables)),
		printed: make([]string, len(t.Variables)),
	}
	for _, a := range entry.Binding {
		slot := t.Variable(a.Variable)
		if slot < 0 {
			r.problem = fmt.Sprintf("the transition has no variable %s", a.Variable)
			return r
		}
		set := t.Variables[slot].ColorSet
		v, err := set.Parse(a.Value)
		r.printed[slot] = a.Value
		switch {
		case printsLoosely(set, a.Value, err == nil) && (err != nil || !t.Variables[slot].Output):
		case err != nil:
			r.problem = fmt.Sprintf("%s cannot be %s: %v", a.Variable, a.Value, err)
		default:
			r.given[slot] = inside.Value(v)
		}
	}
	return r
}

// printsLoosely reports whether text may stand for another value than the one that it parses as. Reals are rounded,
// and strings are printed with no escapes and in an unknown encoding.
func printsLoosely(set *engine.ColorSet, text string, parses bool) bool {
	switch {
	case set == nil:
		return false
	case set.Kind() == engine.StringKind:
		return !parses || strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || r < ' ' || r > '~' })
	}
	return set.Kind() == engine.RealKind || slices.ContainsFunc(set.Parts(), func(part *engine.ColorSet) bool {
		return printsLoosely(part, text, parses)
	})
}

// agrees reports whether values, by slot, are what the entry says of the code segment's outputs, or of the others.
func (r *reading) agrees(values []ml.Value, outputs bool) bool {
	for slot, v := range r.transition.Variables {
		if v.Output == outputs && r.printed[slot] != "" && (outputs || r.given[slot].Set() == nil) &&
			!printsAs(v.ColorSet.Format(values[slot]), r.printed[slot]) {
			return false
		}
	}
	return true
}

var stringOrReal = regexp.MustCompile(`"[^"]*"|~?\d+(\.\d+(E~?\d+)?|E~?\d+)`)

// printsAs compares two printed values, allowing for rounding and for how control characters are written.
func printsAs(ours, theirs string) bool {
	if ours, theirs = textio.FromReport(ours), textio.FromReport(theirs); ours == theirs {
		return true
	}
	number := func(text string) (float64, error) { return strconv.ParseFloat(strings.ReplaceAll(text, "~", "-"), 64) }
	return slices.Equal(stringOrReal.Split(ours, -1), stringOrReal.Split(theirs, -1)) &&
		slices.EqualFunc(stringOrReal.FindAllString(ours, -1), stringOrReal.FindAllString(theirs, -1),
			func(a, b string) bool {
				x, errX := number(a)
				y, errY := number(b)
				return a == b || errX == nil && errY == nil && nearlyEqual(x, y)
			})
}

// nearlyEqual allows for the 12 digits of a report, and for sums of numbers that were rounded so.
func nearlyEqual(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(math.Abs(a), math.Abs(b)) }
