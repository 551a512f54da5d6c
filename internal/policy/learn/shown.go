package learn

import (
	"slices"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
)

// shown is where responses have the ids of a kind.
type shown struct {
	id tuple
	// ids has the whole ids, under the name of the last part.
	ids *column
	// own is set if the id is that of the object which has the field, and not a reference to another.
	own bool
}

// findShown finds the columns with a kind's ids. Text is known by its values. Numbers collide, so they need more:
// to repeat the request's id, to be named after the kind, to be what callers then ask for, or to sit in an object
// of the same shape as one that does.
func (l *learner) findShown(k *kind) {
	used, numeric := k.usedIDs(k.parts - 1)
	if len(used) == 0 && k.parts > 1 {
		return
	}
	var found, rest []*column
	for c := range l.columns() {
		switch {
		case !c.Response || len(used) > 0 && c.numeric != numeric:
		case l.holdsIDs(k, c, used):
			found = append(found, c)
		default:
			rest = append(rest, c)
		}
	}
	for _, c := range rest {
		if slices.ContainsFunc(found, func(other *column) bool { return sameShape(c, other) }) {
			found = append(found, c)
		}
	}
	echoed := map[string]bool{}
	for _, c := range found {
		echoed[c.key] = echoed[c.key] || k.echoed(c)
	}
	for _, c := range found {
		// An object may have an id beside the number by which requests name it.
		other := !echoed[c.key] && c.bareID() && slices.ContainsFunc(c.siblings(), func(sibling *column) bool {
			return echoed[sibling.key] && slices.Contains(found, sibling)
		})
		if id := k.complete(c); id != nil && !other {
			k.shown = append(k.shown, &shown{id: id, ids: id.joined(), own: k.isOwnID(c)})
		}
	}
}

func (l *learner) holdsIDs(k *kind, c *column, used set) bool {
	common := overlap(used, c.values())
	switch {
	case len(used) == 0:
		return (c.isID || len(k.slots) == 0) && l.namedAfter(k, c)
	case common == 0 && !c.numeric:
		return false
	case !c.numeric && common >= min(2, len(used)) && most(common, min(len(used), len(c.values())), 0.2):
		return true
	}
	return k.echoed(c) || (c.isID || len(c.subject) > 0) && l.namedAfter(k, c) ||
		c.isID && common >= minCallers && l.precedesUse(k, c)
}

func (k *kind) isOwnID(c *column) bool {
	if c.bareID() || k.echoed(c) && !slices.ContainsFunc(c.siblings(), (*column).bareID) {
		return true
	}
	refers := c.isID || k.called(c.subject)
	return !refers || !slices.ContainsFunc(c.op.columns, func(other *column) bool {
		return other.bareID() && c.inside(other) && len(other.Pointer) == len(c.Pointer)
	})
}

// echoed reports whether a column repeats the id that the request names.
func (k *kind) echoed(c *column) bool {
	return slices.ContainsFunc(c.op.slots, func(s *slot) bool {
		if s.kind != k || s.id == nil || !s.ends && (s.inPath || s.id[0].Source != linkexpr.Query) && !c.bareID() {
			return false
		}
		all, same := 0, 0
		for at, asked := range pairs(c.cells, s.id.last()) {
			all++
			if at.value == asked {
				same++
			}
		}
		return most(same, all, 0.98) && (len(c.values()) > 1 || c.isID || c.key == "number")
	})
}

func (l *learner) namedAfter(k *kind, c *column) bool {
	if len(c.subject) > 0 {
		other := l.kindIn(c.subject)
		return k.called(c.subject) && (other == nil || other == k || k.parts > 1)
	}
	for _, name := range slices.Backward(literals(c.op.Path)) {
		if k.called(name) || isPerson(name) || kindCalled(l.kinds, name) != nil {
			return k.called(name)
		}
	}
	return false
}

// precedesUse reports whether callers mostly ask for ids that a column has shown them, though it shows each few.
func (l *learner) precedesUse(k *kind, c *column) bool {
	if c.personal() || len(c.resource) > 0 || l.kindIn(c.name()) != nil || k.parts > 1 || l.namesUsers(c) {
		return false
	}
	shownTo, callers := map[[2]value]bool{}, set{}
	for _, at := range c.cells {
		e := c.exchangeOf(at)
		shownTo[[2]value{e.actor, at.value}], callers[e.actor] = true, true
	}
	followed := shares{}
	for _, s := range k.slots {
		for _, u := range s.uses {
			followed.add(u.actor, u.id, shownTo[[2]value{u.actor, u.id}])
		}
	}
	narrow := !most(len(shownTo), len(callers)*len(c.values()), 0.4)
	return narrow && followed.holders() >= minCallers && followed.mean() >= minAgreement
}

func (l *learner) namesUsers(c *column) bool {
	return slices.ContainsFunc(l.namings, func(n *naming) bool {
		return slices.ContainsFunc(n.rules, func(r nameRule) bool { return r.name == c })
	})
}

// sameShape reports whether two columns are one field of objects that have nearly the same fields.
func sameShape(a, b *column) bool {
	if a.key != b.key || a.op == b.op {
		return false
	}
	ours, theirs := a.siblings(), b.siblings()
	common := 0
	for _, c := range ours {
		if slices.ContainsFunc(theirs, func(other *column) bool { return other.key == c.key }) {
			common++
		}
	}
	return common >= 2 && most(common, max(len(ours), len(theirs)), 0.8)
}

// complete finds the columns for the other parts of an id: those with which it is most often one that was asked for.
func (k *kind) complete(last *column) tuple {
	id := tuple{last}
	for part := k.parts - 2; part >= 0; part-- {
		asked := set{}
		for _, s := range k.slots {
			if s.id != nil {
				for _, at := range s.id[part:].ids() {
					asked[at.value] = true
				}
			}
		}
		used, _ := k.usedIDs(part)
		var best tuple
		bestCount := 0
		for _, c := range last.op.columns {
			if slices.Contains(id, c) || c.arrays > last.arrays || overlap(used, c.values()) == 0 {
				continue
			}
			longer := append(tuple{c}, id...)
			// Of columns that fit alike, the path's come first, but for a field that is named like the parameter.
			count := 2 * overlap(asked, longer.joined().values())
			if count > 0 && len(c.Pointer) > 0 && c.inside(last) &&
				k.hasParameter(part, c.Pointer[len(last.object())]) {
				count++
			}
			if count > bestCount {
				best, bestCount = longer, count
			}
		}
		if best == nil {
			return nil
		}
		id = best
	}
	return id
}

func (k *kind) hasParameter(part int, name string) bool {
	return slices.ContainsFunc(k.slots, func(s *slot) bool { return s.id != nil && s.id[part].Name == name })
}
