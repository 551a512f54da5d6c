package replay

import (
	"hash/maphash"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/policy"
)

// policyMemo remembers what the net has allowed, to spare it the same firings again. That is sound in a net as cpnx
// made it: rights only ever come, so what was allowed stays so until a parent or a mark changes, and those changes
// are part of each key. A nil memo remembers nothing.
type policyMemo struct {
	seed maphash.Seed
	// slots hold keys, with the counts of an exchange in their lowest bits. A new key pushes out an old one.
	slots [1 << 18]uint64
	// moves counts the objects that got another parent, and marks all the marks that were shown.
	moves, marks uint64
}

// counted says how an exchange counts in the summary.
type counted uint64

const (
	countsAsChecked counted = 1 << iota
	countsAsGrant
	allCounts = countsAsChecked | countsAsGrant
)

func newPolicyMemo(net *engine.Net, stored *httpmap.Policy) *policyMemo {
	impure := func(t *engine.Transition) bool { return !t.Pure() }
	if stored.Drawing != httpmap.DrawingOf(net.Source()) || slices.ContainsFunc(net.Transitions(), impure) {
		return nil
	}
	return &policyMemo{seed: maphash.MakeSeed()}
}

// lasting reports whether a step's verdict holds for later requests. Owners-only does not: while an object's owner
// is not known, any member passes.
func (s *step) lasting() bool { return s.Access != string(policy.OwnerOnly) }

func (s *step) readsMarks() bool {
	return s.Does == httpmap.Marks || s.Access == string(policy.UnlessPublic)
}

// lasting reports whether a step reads nothing but what exchangeKey covers.
func (r reading) lasting() bool {
	return r.step.lasting() && !slices.ContainsFunc(r.source.values, func(v httpmap.Value) bool {
		e, err := linkexpr.Parse(v.From)
		return err != nil || slices.ContainsFunc(e.Refs, func(ref linkexpr.Ref) bool {
			return ref.Source == linkexpr.Header || ref.Source == linkexpr.Cookie
		})
	})
}

// key is never 0, and has no counts.
func (m *policyMemo) key(readsMarks bool, parts [6]uint64) uint64 {
	parts[0] += m.moves << 32
	if readsMarks {
		parts[1] += m.marks << 32
	}
	return maphash.Comparable(m.seed, parts)&^uint64(allCounts) | 1<<63
}

// exchangeKey is 0 if the exchange must be played in any case.
func (m *policyMemo) exchangeKey(route *policyRoute, caller *user, x *linkexpr.Exchange) uint64 {
	if m == nil || !route.lasting || caller.nameless {
		return 0
	}
	return m.key(route.readsMarks, [6]uint64{
		uint64(route.index), uint64(caller.number), uint64(x.Status), maphash.String(m.seed, x.URI),
		maphash.Bytes(m.seed, x.Body(false)), maphash.Bytes(m.seed, x.Body(true)),
	})
}

func (m *policyMemo) requestKey(s *step, caller *user, id, answer string) uint64 {
	if m == nil || !s.lasting() || answer != httpmap.Answered {
		return 0
	}
	return m.key(s.readsMarks(), [6]uint64{s.meaning, uint64(caller.number), maphash.String(m.seed, id)})
}

func (m *policyMemo) slot(key uint64) *uint64 { return &m.slots[key>>8%uint64(len(m.slots))] }

func (m *policyMemo) recall(key uint64) (_ counted, ok bool) {
	if key == 0 {
		return 0, false
	}
	held := *m.slot(key)
	return counted(held) & allCounts, held&^uint64(allCounts) == key
}

func (m *policyMemo) remember(key uint64, counts counted) {
	if key != 0 {
		*m.slot(key) = key | uint64(counts)
	}
}

// change notes that a step has given an object a parent or a mark, and whether it had one before.
func (m *policyMemo) change(deed httpmap.Deed, again bool) {
	switch {
	case m == nil:
	case deed == httpmap.Marks:
		m.marks++
	case again:
		m.moves++
	}
}
