package task

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// Kind is what a question asks.
type Kind uint8

// The kinds.
const (
	Reach Kind = iota // whether the predicate Formula holds in some reachable marking
	Bound             // the greatest value of Sum in a reachable marking
	CTL               // whether Formula holds in the initial marking
	LTL               // whether Formula holds on every run that is weakly fair to each of Groups
	Live              // whether, from every reachable marking, a transition of each of Groups can become enabled
	Count             // the [Counts] of the state space
)

// News is the kind of a finding.
type News uint8

// The kinds of finding.
const (
	Decided    News = iota // Holds is the verdict
	Simplified             // Formula may take the place of the question's, and is simpler
	Attained               // a reachable marking gives the sum this Value
	Capped                 // none gives it more than Value
	Bounded                // both: Value is the bound
	Unbounded              // there is no bound, or for a Count, no end to the markings
	Counted                // Counts has all that is known so far
)

// Finding is something that a technique has found out about a question.
type Finding struct {
	News    News
	Holds   bool
	Formula *logic.Formula
	Value   int64
	Counts  Counts
	// Witness, unless nil, leads to the marking that was asked for, or is a counterexample to LTL.
	Witness Witness
	// Techniques name all that the finding rests on.
	Techniques []string
}

// Question is one thing to find out about the net of a [Case]. Its methods serve many goroutines.
type Question struct {
	Kind    Kind
	Formula *logic.Formula
	Sum     logic.Sum
	// Groups are sets of transitions, each sorted. A run is weakly fair to one unless, from some point on, a member
	// is always enabled and none fires.
	Groups [][]int
	// WantsPath says that a reachable marking counts only with a witness.
	WantsPath bool
	// Listen hears each finding that is news, one at a time. Of a bound's end it hears as Bounded or Unbounded.
	Listen func(Finding)

	// parent is the question for whose sake this one is asked, if any.
	parent *Question
	closed atomic.Bool
	// hearing keeps findings in order. Listen may close other questions, but reports to none below this one.
	hearing          sync.Mutex
	attained, capped atomic.Pointer[Finding]
	simpler          atomic.Pointer[Finding]
	guide            atomic.Pointer[[]int64]
}

// Derive returns a copy that is closed with q, for the caller to adapt to another net. What is found out about it, but
// for simpler formulas, goes on to q with some more techniques. A translate that is not nil may change or refuse it.
func (q *Question) Derive(techniques []string, translate func(*Finding) bool) *Question {
	return &Question{
		Kind: q.Kind, Formula: q.Formula, Sum: q.Sum, Groups: q.Groups, WantsPath: q.WantsPath, parent: q,
		Listen: func(finding Finding) {
			finding.Techniques = Both(finding.Techniques, techniques)
			if finding.News != Simplified && (translate == nil || translate(&finding)) {
				q.Hear(finding)
			}
		},
	}
}

// Closed reports whether the question is answered, or no longer of interest. It is cheap.
func (q *Question) Closed() bool { return q.closed.Load() || q.parent != nil && q.parent.Closed() }

// Close ends all work on the question.
func (q *Question) Close() { q.closed.Store(true) }

// Simplest returns the formula as far as it has been simplified, and by what.
func (q *Question) Simplest() (formula *logic.Formula, techniques []string) {
	if simpler := q.simpler.Load(); simpler != nil {
		return simpler.Formula, simpler.Techniques
	}
	return q.Formula, nil
}

// Range returns what is known of a bound: the greatest value attained, and the least cap.
func (q *Question) Range() (attained, capped int64) {
	attained, capped = math.MinInt64, math.MaxInt64
	if finding := q.attained.Load(); finding != nil {
		attained = finding.Value
	}
	if finding := q.capped.Load(); finding != nil {
		capped = finding.Value
	}
	return attained, capped
}

// Suggest tells the walks how often each transition might fire on the way to the marking that is asked for.
func (q *Question) Suggest(firings []int64) { q.guide.Store(&firings) }

// TakeSuggestion returns the last suggestion, once, or else nil.
func (q *Question) TakeSuggestion() []int64 {
	if firings := q.guide.Swap(nil); firings != nil {
		return *firings
	}
	return nil
}

// Hear takes in a finding, and passes it on if it is news.
func (q *Question) Hear(finding Finding) {
	// The listener of a last finding may be waiting for its turn, with the lock held.
	if q.Closed() {
		return
	}
	q.hearing.Lock()
	defer q.hearing.Unlock()
	if q.Closed() || q.WantsPath && finding.Witness == nil && q.reaches(finding) {
		return
	}
	if !q.note(&finding) {
		return
	}
	if q.Listen != nil {
		q.Listen(finding)
	}
}

func (q *Question) reaches(finding Finding) bool {
	return q.Kind == Reach && finding.News == Decided && finding.Holds || finding.News == Attained
}

// note updates what is known, and reports whether that has changed. It turns a finding that settles the question
// into the one that says so.
func (q *Question) note(finding *Finding) bool {
	attained, capped := q.Range()
	switch finding.News {
	case Simplified:
		if !finding.Formula.IsConstant() {
			_, earlier := q.Simplest()
			finding.Techniques = Both(earlier, finding.Techniques)
			q.simpler.Store(new(*finding))
			return true
		}
		*finding = Finding{News: Decided, Holds: finding.Formula == logic.True, Techniques: finding.Techniques}
		if q.Kind == Reach && finding.Holds || q.Kind == LTL && !finding.Holds {
			finding.Witness = Firing(nil)
		}
	case Attained:
		if finding.Value <= attained {
			return false
		}
		q.attained.Store(new(*finding))
		if finding.Value < capped {
			return true
		}
		finding.News = Bounded
		finding.Techniques = Both(finding.Techniques, q.capped.Load().Techniques)
	case Capped:
		if finding.Value >= capped {
			return false
		}
		q.capped.Store(new(*finding))
		if finding.Value > attained {
			return true
		}
		best := q.attained.Load()
		*finding = Finding{
			News: Bounded, Value: attained, Witness: best.Witness, Techniques: Both(best.Techniques, finding.Techniques),
		}
	case Bounded:
		if q.WantsPath && finding.Witness == nil {
			finding.News = Capped
			return q.note(finding)
		}
	case Counted:
		c := finding.Counts
		if c.Markings == nil || c.Arcs == nil || c.MostOnPlace == nil || c.MostInMarking == nil {
			return true
		}
	}
	q.Close()
	return true
}

// Both joins two lists of techniques.
func Both(first, second []string) []string {
	all := slices.Clone(first)
	for _, name := range second {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}
