package learn

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/phrase"
)

// parent says in which object of another kind each object of a kind is.
type parent struct {
	kind   *kind
	places []place
	*mapping
	// nested is set if a path puts the one under the other.
	nested bool
	note   string
}

// findParent gives a kind the parent that its paths show, or that best explains who uses it.
func (l *learner) findParent(k *kind) {
	var best *parent
	bestWorth := 0
	for _, other := range l.kinds {
		if other.isUser || !other.hasUsers() || other.descends(k) {
			continue
		}
		p := l.parentIn(k, other)
		if len(p.first) < 2 || !p.functional(0.9) || !l.narrow(p) {
			continue
		}
		with := *k
		with.parent = p
		worth := l.gain(k, &with)
		objects := phrase.Count(len(p.first), "object")
		switch {
		case worth >= 2:
			p.note = fmt.Sprintf("explains what %s did with others' objects", phrase.Count(worth, "caller"))
		case p.nested:
			worth, p.note = 1, "the path puts "+objects+" there"
		case !k.hasUsers() && (len(k.slots) == 0 || l.borneOut(&with)):
			worth, p.note = 1, "each of "+objects+" is in one, whose users use it"
		default:
			continue
		}
		// Of two that do as well, the nearer has more objects.
		if best == nil || worth > bestWorth || worth == bestWorth && other.descends(best.kind) {
			best, bestWorth = p, worth
		}
	}
	k.parent = best
}

func (k *kind) descends(from *kind) bool {
	return k == from || k.parent != nil && k.parent.kind.descends(from)
}

// parentIn pairs the ids of a kind with those of another: in the same response, or in a request that names no child.
func (l *learner) parentIn(k, other *kind) *parent {
	p := &parent{kind: other, mapping: newMapping()}
	for _, child := range k.shown {
		op, last := child.ids.op, child.id.last()
		var found tuple
		for _, s := range op.slots {
			// A caller who names both can pair any child with a parent of their own.
			chosen := slices.ContainsFunc(op.slots, func(s *slot) bool { return s.kind == k })
			under := k.parts > other.parts || !chosen && l.namedAfter(k, &column{op: op})
			if s.kind == other && s.id != nil && s.inPath && !s.ends && child.own && under {
				found, p.nested = s.id, true
			}
		}
		for _, at := range other.shown {
			c := at.id.last()
			refers := child.own && c.inside(last) && c.arrays == last.arrays
			holds := at.own && last.inside(c) && last.arrays > c.arrays
			if at.ids.op == op && (refers || holds) && (found == nil || k.parts == 1) {
				found = at.id
				break
			}
		}
		if found == nil {
			continue
		}
		p.places = append(p.places, place{child.id, child.ids, found})
		for at, id := range pairs(child.ids.cells, found.joined()) {
			p.add(at.value, id, child.ids.exchangeOf(at))
		}
	}
	return p
}

// narrow reports whether a parent tells users apart. A role that nearly everybody has explains anything.
func (l *learner) narrow(p *parent) bool {
	sizes := map[value]int{}
	sum := 0
	for _, id := range p.first {
		if _, ok := sizes[id]; !ok {
			sizes[id] = 0
			for _, s := range p.kind.sources {
				sizes[id] = max(sizes[id], len(s.rights[id]))
			}
		}
		sum += sizes[id]
	}
	return p.nested || !most(sum, len(p.first)*len(l.users), 0.65)
}

// borneOut reports whether, in some slot, callers mostly use what is rightfully theirs.
func (l *learner) borneOut(k *kind) bool {
	return slices.ContainsFunc(k.slots, func(s *slot) bool {
		t := l.tally(k, s.uses)
		return t.all.holders() >= minCallers && t.all.mean() >= minAgreement
	})
}

// mark is a field that says whether an object is public.
type mark struct {
	places  []place
	history map[value][]right
	public  set
	note    string
}

// visibility is what is known of an object's mark.
type visibility int

const (
	unmarked visibility = iota
	private
	public
)

// at returns the value that an object's field last had, up to an exchange.
func (m *mark) at(id value, number int) value {
	history := m.history[id]
	if n := sort.Search(len(history), func(i int) bool { return history[i].number > number }); n > 0 {
		return history[n-1].name
	}
	return 0
}

func (k *kind) public(id value, number int) visibility {
	if k.mark != nil {
		if v := k.mark.at(id, number); k.mark.public[v] {
			return public
		} else if v != 0 {
			return private
		}
	}
	if k.parent != nil && k.parent.first[id] != 0 {
		return k.parent.kind.public(k.parent.first[id], number)
	}
	return unmarked
}

func (k *kind) marked() bool { return k.mark != nil || k.parent != nil && k.parent.kind.marked() }

// findMark looks for a field with a few values, one of which strangers hardly ever get.
func (l *learner) findMark(k *kind) {
	const mostValues = 5
	marks := map[string]*mark{}
	for _, at := range k.shown {
		last := at.id.last()
		for _, c := range last.op.columns {
			nested := len(c.Pointer) > len(last.Pointer)
			if !at.own || !c.inside(last) || c.arrays != last.arrays || len(c.values()) > mostValues || c.isID ||
				nested && (!privacyWord.MatchString(c.key) || len(c.Pointer) > len(last.Pointer)+1 || c.personal()) {
				continue
			}
			key := linkexpr.Ref{Source: linkexpr.Body, Pointer: c.Pointer[len(last.object()):]}.String()
			if marks[key] == nil {
				marks[key] = &mark{history: map[value][]right{}}
			}
			m := marks[key]
			m.places = append(m.places, place{at.id, at.ids, tuple{c}})
			for cell, v := range pairs(at.ids.cells, c) {
				m.history[cell.value] = append(m.history[cell.value], right{v, c.exchangeOf(cell).number})
			}
		}
	}
	changed := set{}
	for _, s := range k.slots {
		for _, u := range s.uses {
			changed[u.id] = changed[u.id] || u.succeeded && s.op.Method != "GET"
		}
	}
	best := 0.0
	for _, key := range slices.Sorted(maps.Keys(marks)) {
		if m := marks[key]; m.settle(changed) {
			if worth := l.weigh(k, m); worth > best {
				k.mark, best = m, worth
			}
		}
	}
}

// settle puts the history in order, and reports whether the field is the object's, and not the caller's view of it,
// which would go to and fro though no request has changed the object.
func (m *mark) settle(changed set) bool {
	restless := 0
	for id, history := range m.history {
		slices.SortStableFunc(history, func(a, b right) int { return a.number - b.number })
		m.history[id] = slices.CompactFunc(history, func(a, b right) bool { return a.name == b.name })
		if len(m.history[id]) > 2 && !changed[id] {
			restless++
		}
	}
	return privacyWord.MatchString(m.places[0].with[0].key) || !most(restless, len(m.history), 0.05)
}

// weigh finds the public values of a field, and returns how many strangers its other values keep out. That is held
// against how many would have come, had they picked objects as rightful users do.
func (l *learner) weigh(k *kind, m *mark) (worth float64) {
	rightful, strangers := map[value]set{}, map[value]set{}
	tries, objects := shares{}, set{}
	note := func(sets map[value]set, v, member value) {
		if sets[v] == nil {
			sets[v] = set{}
		}
		sets[v][member] = true
	}
	for _, s := range k.slots {
		for _, u := range s.uses {
			v, standing := m.at(u.id, u.number), l.standing(k, u.id, u.caller, always)
			switch {
			case v == 0 || !u.succeeded:
			case standing > stranger:
				note(rightful, v, u.id)
				objects[u.id] = true
			case standing == stranger && s.op.Method == "GET":
				note(strangers, v, u.actor)
				tries.add(u.actor, u.id, true)
			}
		}
	}
	field := m.places[0].with[0].key
	needed, open := 5.0, l.few+1
	if privacyWord.MatchString(field) {
		needed = 2
	}
	m.public = set{}
	for _, history := range m.history {
		for _, r := range history {
			m.public[r.name] = true
		}
	}
	outside, inside := set{}, set{}
	for _, v := range slices.Sorted(maps.Keys(m.public)) {
		expected := tries.expected(float64(len(rightful[v])) / float64(max(len(objects), 1)))
		came := float64(len(strangers[v]))
		says := saysPrivate(field, l.texts[v])
		if says && came <= 0.7*expected || expected >= needed && came <= 0.45*expected {
			delete(m.public, v)
			maps.Copy(inside, strangers[v])
			worth += expected - came
			if says {
				open = 2
			}
		} else {
			maps.Copy(outside, strangers[v])
		}
	}
	if len(outside) < open {
		return 0
	}
	m.note = fmt.Sprintf("%s read such objects, and %d the others", phrase.Count(len(outside), "stranger"), len(inside))
	return worth / needed
}

// saysPrivate reports whether a field and its value say so in plain words.
func saysPrivate(field, text string) bool {
	return strings.EqualFold(text, "private") || strings.HasSuffix(field, "private") && text == "true" ||
		strings.HasSuffix(field, "public") && text == "false"
}
