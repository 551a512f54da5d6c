package learn

import (
	"iter"
	"slices"

	"github.com/cpnx/cpnx/internal/policy"
)

// The thresholds that several decisions share.
const (
	// minCallers is how many distinct callers make evidence.
	minCallers = 3
	// minAgreement is the share of uses in which a source must name the caller.
	minAgreement = 0.7
	// maxStrangers is the share of a private slot's callers that strangers stay below, unless they are few.
	maxStrangers = 0.34
)

// doubtful starts the note of a rule that rests on little.
const doubtful = "DOUBTFUL"

// Options say who the callers in a sample are.
type Options struct {
	// Identity and Trusted are written into the policy. Trusted users teach nothing about who may do what.
	Identity string
	Trusted  []string
	// Opaque is set if a caller is a credential, of which a user may have several.
	Opaque bool
}

// Proposal is a policy, with what a person should look at.
type Proposal struct {
	*policy.Policy
	// Users counts the callers, Private the rules that keep strangers out, and Doubtful those that are so marked.
	Users, Private, Doubtful int
	// Undecided lists the ids in the log for which there is no rule, each with the reason.
	Undecided []string
}

type learner struct {
	*Sample
	users, trusted set
	// few is how many callers may be attackers.
	few         int
	suspects    set
	callerRules []nameRule
	// namings starts with that of the identity.
	namings []*naming
	names   nameScope
	kinds   []*kind
}

func (l *learner) columns() iter.Seq[*column] {
	return func(yield func(*column) bool) {
		for _, op := range l.operations {
			for _, c := range op.columns {
				if len(c.cells) > 0 && !yield(c) {
					return
				}
			}
		}
	}
}

func (l *learner) exchanges() iter.Seq[*exchange] {
	return func(yield func(*exchange) bool) {
		for _, op := range l.operations {
			for _, e := range op.exchanges {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Propose learns a policy from the sample, which it uses up.
func (s *Sample) Propose(options Options) *Proposal {
	l := &learner{Sample: s, trusted: set{}, names: nameScope{policy.User: true}}
	for _, name := range options.Trusted {
		l.trusted[s.value(name)] = true
	}
	for e := range l.exchanges() {
		if e.issued != 0 {
			e.caller = e.issued
		}
	}
	if options.Opaque {
		l.identify()
	}
	l.users = l.named()
	l.few = max(2, (len(l.users)+5)/10)
	l.findNamings()
	for e := range l.exchanges() {
		e.ignored = e.ignored || e.caller != 0 && l.trusted[e.caller]
	}
	l.findPathSlots()
	l.findOtherSlots()
	l.findGroups()
	l.findUsers()
	l.findAccess()
	return l.propose(options)
}

// findUsers finds how the rightful users of each kind are known, and which objects are public.
func (l *learner) findUsers() {
	for _, k := range l.kinds {
		if !k.isUser {
			l.findShown(k)
			l.findSources(k)
		}
	}
	// A kind can be a parent once it has users, which it may get from its own parent.
	const generations = 3
	for generation := range generations {
		for _, k := range l.kinds {
			if k.parent == nil && len(k.shown) > 0 {
				l.findParent(k)
			}
		}
		for _, k := range l.kinds {
			for _, s := range k.candidates {
				if !slices.Contains(k.sources, s) && (generation == 0 || k.mark != nil) {
					l.tryMembers(k, s)
				}
			}
			if k.mark == nil && k.hasUsers() {
				l.findMark(k)
			}
		}
	}
}

func (l *learner) findAccess() {
	l.findSuspects()
	for _, k := range l.kinds {
		// An id within another's path needs no check of its own if all that it has comes from that other.
		if !k.hasUsers() || k.parts > 1 && len(k.sources) == 0 && k.idNames == nil && k.mark == nil {
			continue
		}
		for _, s := range k.slots {
			l.decide(s)
			if s.access == policy.Public {
				l.split(s)
			}
		}
		l.guess(k)
	}
	for _, k := range l.kinds {
		if k.mark != nil {
			l.watchLists(k)
		}
	}
	for _, k := range l.kinds {
		for _, s := range k.slots {
			if s.implied() {
				s.access = ""
			}
		}
	}
}
