// Package query answers questions about the markings that a net can reach: deadlock, reachability, invariants,
// bounds, CTL and LTL. An answer comes with a trace where one path can show it, and is [Unknown] where a limit leaves
// it open.
//
// A predicate is a CPN ML expression that sees the net's declarations and these forms:
//
//	Place, Page'Place, place "any name"    the multiset on a place
//	Mark.Page'Place 1 n                    the same for one instance, as in CPN Tools
//	enabled Send, enabled "any name"       whether a transition can fire next
//	dead                                   whether none can
package query

import (
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// Question is something to [Ask]. It belongs to no net: its names are looked up when it is asked.
type Question struct {
	// Text is the question in words, or its id in a formula file.
	Text string

	compile   func(*compiler) (goal, error)
	using     []Declarations
	fair      []string
	fairToAll bool
}

// goal is a compiled question: a formula or a measure.
type goal struct {
	kind task.Kind
	// groups are as in [task.Question].
	groups  [][]int
	formula *logic.Formula
	measure *measure
	// fires is set if the trace goes on to fire one of these transitions.
	fires []int
}

func formulaQuestion(text string, compile func(*compiler) (*logic.Formula, error)) Question {
	return Question{Text: text, compile: func(c *compiler) (goal, error) {
		f, err := compile(c)
		return goal{kind: task.CTL, formula: f}, err
	}}
}

// Deadlock asks whether a marking is reachable in which nothing can fire.
func Deadlock() Question {
	return formulaQuestion("deadlock", func(*compiler) (*logic.Formula, error) { return logic.EF(logic.Dead), nil })
}

// Reachable asks whether the predicate holds in some reachable marking.
func Reachable(predicate string) Question {
	return formulaQuestion("reachable "+predicate, func(c *compiler) (*logic.Formula, error) {
		return c.parse(predicate, logic.EF)
	})
}

// Invariant asks whether the predicate holds in every reachable marking.
func Invariant(predicate string) Question {
	return formulaQuestion("invariant "+predicate, func(c *compiler) (*logic.Formula, error) {
		return c.parse(predicate, logic.AG)
	})
}

// Fireable asks whether the transition of the given name or ID can ever fire. The trace ends with its firing.
func Fireable(transition string) Question {
	return Question{Text: "fireable " + transition, compile: func(c *compiler) (goal, error) {
		transitions, err := c.transitions.Find(transition)
		return goal{kind: task.CTL, formula: logic.EF(logic.Enabled(transitions)), fires: transitions}, err
	}}
}

// CTL asks whether a formula holds in the initial marking. It joins predicates with not, andalso, orelse and implies,
// with EX, EF, EG, AX, AF and AG, and with E[p U q] and A[p U q], also written EU (p, q) and AU (p, q). A path ends at
// a dead marking, so there EX p is false, AX p is true, and EG p and AF p both mean p.
func CTL(text string) Question {
	return formulaQuestion(text, func(c *compiler) (*logic.Formula, error) {
		return c.parse(text, func(f *logic.Formula) *logic.Formula { return f })
	})
}

// Bound asks for the least and the greatest number of tokens on the place of the given name or ID. In place of a name
// it takes an integer expression over the marking.
func Bound(place string) Question {
	return Question{Text: "bound " + place, compile: func(c *compiler) (goal, error) {
		m, err := c.parseMeasure(place)
		return goal{kind: task.Bound, measure: m}, err
	}}
}

// Verdict is the outcome of a question.
type Verdict string

// The verdicts. For a bound, True means that it is exact, and False that there is none.
const (
	True    Verdict = "true"
	False   Verdict = "false"
	Unknown Verdict = "unknown"
)

func verdictOf(holds bool) Verdict {
	if holds {
		return True
	}
	return False
}

// Answer is the answer to one question.
type Answer struct {
	Verdict Verdict
	// Reason says what left the verdict Unknown or without its shortest trace. For a bound that is False, it says
	// what proves it.
	Reason error
	// Bound is set if a bound was asked for. Unless the verdict is True, it covers only the markings found.
	Bound *Range
	// Trace is a witness or a counterexample, or for a bound the way to its greatest value. It is nil where no single
	// path shows the answer, and where a limit left no time or memory for a path of thousands of steps.
	Trace *engine.Trace
	// Loop is the number of steps at the end of Trace that can repeat for ever.
	Loop int
	// Technique names what found the answer, in words such as "random-walk" with blanks between them.
	Technique string
	// Counts is set if the [Size] was asked for, and some of it is known.
	Counts *Counts
}

// Range is the least and the greatest value of a count.
type Range struct {
	Min, Max int64
}
