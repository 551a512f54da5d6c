package replay

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/policy"
)

// policyMemo remembers what the net has been shown and what it has allowed, to spare it the same firings again. That
// is sound in a net as cpnx made it: rights only ever come, and each key holds all else that the firings rested on.
// A nil memo remembers nothing.
type policyMemo struct {
	*facts
	// In both tables a new key pushes out an old one.
	items   [1 << 17]playedItem
	allowed [1 << 14]recent
}

func newPolicyMemo(net *engine.Net, stored *httpmap.Policy, known *facts) *policyMemo {
	impure := func(t *engine.Transition) bool { return !t.Pure() }
	if stored.Drawing != httpmap.DrawingOf(net.Source()) || slices.ContainsFunc(net.Transitions(), impure) {
		return nil
	}
	return &policyMemo{facts: known}
}

// playedItem is a part of a response that has nothing new for the net, as long as the object whose parent or mark it
// shows keeps these. If it shows those of several, none may change. The lowest bit of check says whether it yielded.
type playedItem struct{ object, check uint64 }

// aroundItems stands for what the steps of a source read outside an item.
func (m *policyMemo) aroundItems(from *source, caller *user, outer []string) uint64 {
	if m == nil {
		return 0
	}
	key := from.number
	if from.byCaller {
		key += uint64(caller.number) << 32
	}
	for _, value := range outer {
		key = m.with(key, value)
	}
	return key
}

func (m *policyMemo) itemKey(around uint64, item linkexpr.Item) uint64 {
	if m == nil {
		return 0
	}
	return m.mix(m.mix(around, uint64(item.Left)), maphash.Bytes(m.seed, item.Text))
}

func (m *policyMemo) check(key, object uint64) uint64 {
	if object == several {
		key = m.mix(key, m.marks+m.moves)
	} else if object != 0 {
		now := m.find(object)
		key = m.mix(m.mix(key, now.parent), now.mark)
	}
	return key &^ 1
}

func (m *policyMemo) recallItem(key uint64) (yielded, played bool) {
	if m == nil {
		return false, false
	}
	held := m.items[key%uint64(len(m.items))]
	return held.check&1 == 1, held.check&^1 == m.check(key, held.object)
}

// rememberItem is called once the item's steps have been played.
func (m *policyMemo) rememberItem(key, object uint64, yielded bool) {
	if m == nil {
		return
	}
	played := playedItem{object, m.check(key, object)}
	if yielded {
		played.check |= 1
	}
	m.items[key%uint64(len(m.items))] = played
}

// ground is why the net allowed a request, and so says for which other requests its answer holds. Of those of the
// transitions that fired, the last in this list counts.
type ground int

const (
	// ownRight holds for the same caller and object.
	ownRight ground = iota
	// parentsRight holds for the same caller, and every object with the same parent.
	parentsRight
	// publicMark holds for anybody while the object keeps its mark. If it has none, no mark or parent may change.
	publicMark
	// unknownOwner holds for no other request: a member passes only until the owner is known.
	unknownOwner
)

var grounds = map[string]ground{
	httpmap.AskParent: parentsRight, httpmap.PublicObject: publicMark, httpmap.NoOwner: unknownOwner,
}

// allowance has the keys of a request, by ground. One that is 0 cannot apply.
type allowance [unknownOwner + 1]uint64

func (m *policyMemo) allowance(s *step, caller *user, id, answer string) (keys allowance) {
	if m == nil || answer != httpmap.Answered {
		return keys
	}
	object := m.with(s.kind, id)
	now := m.find(object)
	own := s.meaning + uint64(caller.number)<<32
	keys[ownRight] = m.mix(own, object)
	if now.parent != 0 {
		keys[parentsRight] = m.mix(m.mix(own, m.moves), now.parent)
	}
	if s.Access == string(policy.UnlessPublic) {
		keys[publicMark] = m.mix(m.mix(object, s.meaning), cmp.Or(now.mark, m.mix(m.marks, m.moves)))
	}
	return keys
}

func (m *policyMemo) bucket(key uint64) *recent { return &m.allowed[key%uint64(len(m.allowed))] }

func (m *policyMemo) wasAllowed(key uint64) bool { return key != 0 && m.bucket(key).has(key) }

func (m *policyMemo) rememberAllowed(key uint64) {
	if key != 0 {
		m.bucket(key).add(key)
	}
}
