package spacereport

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/textio"
)

// Outcome says how two reports stand on one point.
type Outcome string

// The outcomes.
const (
	Agrees  Outcome = "agrees"
	Differs Outcome = "differs"
	// Undecided means that the values are not the same, but that one of the reports is partial.
	Undecided Outcome = "undecided"
)

// Point is one thing that reports state.
type Point struct {
	Heading string `json:"heading"`
	// Item names a figure or a place, where the heading has several.
	Item    string  `json:"item,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Saved and Computed are the two values, each on one line. A value is empty if its report lacks it. Markings are
	// given as a count.
	Saved    string `json:"saved"`
	Computed string `json:"computed"`
}

// Compare holds each point of a saved report against a computed one. It ignores node numbers, spacing and order, and
// the headings that the saved report leaves out.
func Compare(saved, computed *Report) []Point {
	var points []Point
	for _, h := range outline {
		if len(saved.entries[h.name]) == 0 {
			continue
		}
		unmatched := map[string][]string{}
		for _, e := range computed.entries[h.name] {
			unmatched[e.name] = append(unmatched[e.name], computed.normal(h.form, e.value))
		}
		add := func(name, savedValue string) {
			p := Point{Heading: h.name, Item: name, Saved: savedValue}
			if values := unmatched[name]; len(values) > 0 {
				p.Computed, unmatched[name] = values[0], values[1:]
			}
			p.judge(saved, computed)
			points = append(points, p)
		}
		for _, e := range saved.entries[h.name] {
			add(e.name, saved.normal(h.form, e.value))
		}
		for _, e := range computed.entries[h.name] {
			if len(unmatched[e.name]) > 0 {
				add(e.name, "")
			}
		}
	}
	return points
}

func (p *Point) judge(saved, computed *Report) {
	if p.Heading == homeMarkings && p.Computed != "" && (isSentence(p.Saved) || isSentence(p.Computed)) {
		p.Saved, p.Computed = saved.asSentence(p.Saved), computed.asSentence(p.Computed)
	}
	// A part cannot be larger than the whole.
	exceeds := func(part, whole string) bool {
		return p.Heading == stateSpace && p.Item != status &&
			(len(part) > len(whole) || len(part) == len(whole) && part > whole)
	}
	switch {
	case p.Saved == p.Computed:
		p.Outcome = Agrees
	case saved.Full() && (computed.Full() || exceeds(p.Computed, p.Saved)), computed.Full() &&
		exceeds(p.Saved, p.Computed):
		p.Outcome = Differs
	default:
		p.Outcome = Undecided
	}
}

func isSentence(home string) bool { return home == initialIsHome || home == initialIsNotHome }

// asSentence says what a count of home markings means for the initial one: it is a home marking only if all are.
func (r *Report) asSentence(home string) string {
	if isSentence(home) {
		return home
	}
	return initialHomeText(home == strconv.Itoa(r.Nodes()))
}

var termStart = regexp.MustCompile("\\+\\+\\s*(\\d+`)")

// normal returns a value in a form that is the same whenever the meaning is.
func (r *Report) normal(f form, value string) string {
	switch f {
	case integers:
		bounds := strings.Fields(value)
		return bounds[1] + " to " + bounds[0]
	case multisets:
		return sortedList(termStart.ReplaceAllString(phrase.OneLine(textio.FromReport(value)), "\n$1"), "++")
	case markings:
		return r.markingCount(value)
	case transitions:
		return sortedList(value, ", ")
	}
	return value
}

func sortedList(lines, separator string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(lines, "\n")), separator)
}

func (r *Report) markingCount(value string) string {
	count, list, isList := strings.Cut(value, "[")
	switch {
	case value == none:
		return "0"
	case value == all:
		return strconv.Itoa(r.Nodes())
	case isList && count == "":
		return strconv.Itoa(strings.Count(list, ",") + 1)
	}
	return strings.TrimSpace(count)
}
