package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/words"
)

// source is a way to know an object's users.
type source struct {
	naming *naming
	member bool
	// places has the ids, each with the column of the user's name. That is nil for the caller.
	places []place
	rights map[value][]right
	// rank puts first what is named like an owner, and what needs no other name.
	rank int
	note string
}

type place struct {
	id   tuple
	ids  *column
	with tuple
}

// right is a user's name, with the number of the exchange that first showed it.
type right struct {
	name   value
	number int
}

func (s *source) grant(id, name value, e *exchange) {
	if s.rights == nil {
		s.rights = map[value][]right{}
	}
	rights := s.rights[id]
	if at := slices.IndexFunc(rights, func(r right) bool { return r.name == name }); at < 0 {
		s.rights[id] = append(rights, right{name, e.number})
	} else {
		rights[at].number = min(rights[at].number, e.number)
	}
}

// exclusive reports whether nearly every object has one user.
func (s *source) exclusive() bool {
	single := 0
	for _, rights := range s.rights {
		if len(rights) == 1 {
			single++
		}
	}
	return most(single, len(s.rights), 0.9)
}

// findSources finds how the users of a kind's objects are known, but for their parents.
func (l *learner) findSources(k *kind) {
	fields := l.fieldSources(k)
	for range 2 { // a field may be borne out by one that comes after it
		for _, s := range fields {
			if !s.member && !slices.Contains(k.sources, s) {
				l.tryOwner(k, s)
			}
		}
		for _, at := range k.shown {
			if at.ids.op.Method == "POST" {
				l.tryCreation(k, at.id)
			}
		}
		for _, s := range slices.Clone(k.slots) {
			if s.op.Method == "POST" && !s.inPath && l.tryCreation(k, s.id) {
				k.slots = slices.DeleteFunc(k.slots, func(other *slot) bool { return other == s })
			}
		}
	}
	for _, at := range k.shown {
		if at.ids.op.Method == "GET" {
			l.tryList(k, at)
		}
	}
	for _, s := range fields {
		if s.member {
			k.candidates = append(k.candidates, s)
		}
	}
}

// fieldSources returns the fields that may name users of an object, best first. One field counts for all operations.
func (l *learner) fieldSources(k *kind) (all []*source) {
	byField := map[string]*source{}
	add := func(id tuple, ids, c *column, path []string, member bool) {
		// In a list of things, some count or serial number is bound to equal the numbers of users.
		if member && c.numeric && c.arrays > 0 && !c.listed && !c.isID && !c.personal() {
			return
		}
		field := words.Key(strings.Join(path, " "))
		for _, n := range l.namings {
			if passingWord.MatchString(field) || c.numeric != n.numeric || overlap(c.values(), n.userOf) < 2 {
				continue
			}
			key := fmt.Sprint(field, " ", n.name, member, c.Response)
			if byField[key] == nil {
				byField[key] = &source{naming: n, member: member, rank: rank(c, field, n == l.namings[0])}
				all = append(all, byField[key])
			}
			s := byField[key]
			s.places = append(s.places, place{id, ids, tuple{c}})
			for at, name := range pairs(ids.cells, c) {
				if e := ids.exchangeOf(at); e.succeeded {
					s.grant(at.value, name, e)
				}
			}
		}
	}
	for _, at := range k.shown {
		last := at.id.last()
		if !at.own {
			continue
		}
		for _, c := range last.op.columns {
			ownID := c.bareID() && len(c.Pointer) == len(last.Pointer)
			if c.inside(last) && !ownID && c.arrays >= last.arrays && (k.idNames == nil || c.arrays > last.arrays) {
				add(at.id, at.ids, c, c.Pointer[len(last.object()):], c.arrays > last.arrays)
			}
		}
	}
	// A list of an object's members, or a request that adds one, need not repeat the object's id.
	for _, s := range k.slots {
		if s.id == nil || !s.inPath || s.ends || s.id.last().Name != s.op.parameters[len(s.op.parameters)-1] {
			continue
		}
		name := (&column{op: s.op}).name()
		if other := cmp.Or(l.kindIn(name), kindCalled(l.kinds, name)); other != nil && len(other.slots) > 0 &&
			!isPerson(name) {
			continue
		}
		for _, c := range s.op.columns {
			if c.Source == linkexpr.Body && (c.Response && c.arrays > 0 || !c.Response) &&
				c.Response == (s.op.Method == "GET") && s.op.Method != "DELETE" {
				add(s.id, s.id.joined(), c, slices.Concat(name, c.Pointer), true)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *source) int { return b.rank - a.rank })
	return all
}

// The parts of a source's rank.
const (
	inOwnNaming = 1 << iota
	namedLikePerson
	namedLikeOwner
)

func rank(c *column, field string, own bool) (rank int) {
	if own {
		rank += inOwnNaming
	}
	if c.personal() {
		rank += namedLikePerson
	}
	if ownerWord.MatchString(field) && (c.personal() || !c.numeric) {
		rank += namedLikeOwner
	}
	return rank
}

// owns reports whether the kind has a source of owners for the ids in a column.
func (k *kind) owns(c *column) bool {
	return slices.ContainsFunc(k.sources, func(s *source) bool {
		return !s.member && slices.ContainsFunc(s.places, func(p place) bool { return p.id.last() == c })
	})
}

func (k *kind) hasUsers() bool { return k.idNames != nil || len(k.sources) > 0 || k.parent != nil }

func (k *kind) accept(s *source, format string, args ...any) {
	s.note = fmt.Sprintf(format, args...)
	k.sources = append(k.sources, s)
}

func (l *learner) tryOwner(k *kind, s *source) {
	if !s.exclusive() {
		return
	}
	known, same := l.compare(k, s)
	callers, share := l.agreement(k, s)
	fresh := slices.DeleteFunc(slices.Clone(s.places), func(p place) bool { return k.owns(p.id.last()) })
	objects := phrase.Count(len(s.rights), "object")
	switch {
	case known >= 2 && most(same, known, 0.9):
		if len(fresh) > 0 {
			s.places = fresh
			k.accept(s, "the same owner as the other rules give for %d of %s", same, phrase.Count(known, "object"))
		}
	case k.hasUsers():
		if gained := l.explains(k, s); gained >= minCallers {
			k.accept(s, "explains what %s did with others' objects", phrase.Count(gained, "caller"))
		}
	case callers >= minCallers:
		k.accept(s, "names the caller in %.0f%% of the uses by %s; %s", 100*share, phrase.Count(callers, "caller"),
			objects)
	case s.rank >= namedLikeOwner && (!s.naming.numeric || s.resolves()):
		k.accept(s, "%s: named like an owner, and a user for %s, but uses do not bear it out", doubtful, objects)
	}
}

// resolves reports whether most names in a source are those of known users.
func (s *source) resolves() bool {
	resolved := 0
	for _, rights := range s.rights {
		if s.naming.userOf[rights[0].name] != 0 {
			resolved++
		}
	}
	return most(resolved, len(s.rights), 0.7)
}

// compare counts the objects in a source whose owner is known otherwise, and those for which it gives the same.
func (l *learner) compare(k *kind, s *source) (known, same int) {
	for id, rights := range s.rights {
		user := s.naming.user(rights[0].name)
		if standing := l.ownStanding(k, id, user, always); user != 0 && standing != unknown {
			known++
			if standing == owner {
				same++
			}
		}
	}
	return known, same
}

// agreement finds the slot with most callers among those where they mostly use what a source says is theirs.
func (l *learner) agreement(k *kind, s *source) (callers int, share float64) {
	alone := &kind{sources: []*source{s}}
	for _, slot := range k.slots {
		own := shares{}
		for _, u := range slot.uses {
			if standing := l.ownStanding(alone, u.id, u.caller, always); u.succeeded && standing != unknown {
				own.add(u.actor, u.id, standing != stranger)
			}
		}
		if n := own.holders(); n > callers && own.mean() >= minAgreement {
			callers, share = n, own.mean()
		}
	}
	return callers, share
}

// explains returns how many callers a source makes rightful, in a slot where that is most of the strangers.
func (l *learner) explains(k *kind, s *source) int {
	with := *k
	with.sources = append(slices.Clip(k.sources), s)
	return l.gain(k, &with)
}

// gain compares a kind with one that has more rules. A right counts only if it was shown before it was used, since
// a list of those who commented would explain every comment.
func (l *learner) gain(k, with *kind) (best int) {
	for _, slot := range k.slots {
		explained := shares{}
		for _, u := range slot.uses {
			if !u.succeeded || l.standing(k, u.id, u.caller, always) != stranger || k.public(u.id, u.number) == public {
				continue
			}
			until := u.number
			if slot.op.Method != "GET" {
				until--
			}
			explained.add(u.actor, u.id, l.standing(with, u.id, u.caller, until) > stranger ||
				with.public(u.id, u.number) == public)
		}
		if explained.mean() >= 0.4 {
			best = max(best, explained.holders())
		}
	}
	return best
}

// callerSource gives the objects in a column to those who were shown them.
func (l *learner) callerSource(id tuple) *source {
	ids := id.joined()
	s := &source{naming: l.namings[0], places: []place{{id: id, ids: ids}}}
	for _, at := range ids.cells {
		if e := ids.exchangeOf(at); e.caller != 0 && e.succeeded && !e.ignored {
			s.grant(at.value, e.caller, e)
		}
	}
	return s
}

// tryCreation accepts a column whose ids have never been seen before.
func (l *learner) tryCreation(k *kind, id tuple) bool {
	if k.owns(id.last()) || k.idNames != nil || id.last().arrays > 0 {
		return false
	}
	s := l.callerSource(id)
	stale := set{}
	note := func(id value, e *exchange) {
		if rights := s.rights[id]; len(rights) > 0 && e.number < rights[0].number && e.succeeded {
			stale[id] = true
		}
	}
	for _, at := range k.shown {
		for _, cell := range at.ids.cells {
			note(cell.value, at.ids.exchangeOf(cell))
		}
	}
	for _, slot := range k.slots {
		for _, u := range slot.uses {
			note(u.id, u.exchange)
		}
	}
	known, same := l.compare(k, s)
	callers, _ := l.agreement(k, s)
	named := l.namedAfter(k, &column{op: id[0].op})
	borneOut := most(same, known, 0.9) || known == 0 && (named || callers >= minCallers)
	if !id.last().Response && !named || !borneOut || !s.exclusive() ||
		!most(len(s.rights)-len(stale), len(s.rights), 0.9) {
		return false
	}
	k.accept(s, "creates them: %d of %s new", len(s.rights)-len(stale), phrase.Count(len(s.rights), "id"))
	return true
}

// tryList accepts a list that differs from caller to caller.
func (l *learner) tryList(k *kind, at *shown) {
	op := at.ids.op
	if slices.ContainsFunc(op.slots, func(s *slot) bool { return s.kind == k }) {
		return
	}
	s := l.callerSource(at.id)
	compared, private := privateList(at.ids)
	callers, _ := l.agreement(k, s)
	borneOut := callers >= minCallers
	if !private && (compared >= minCallers || !op.aboutCaller() || !borneOut) || len(s.rights) < 2 {
		return
	}
	known, same := l.compare(k, s)
	objects := phrase.Count(len(s.rights), "object")
	if s.exclusive() && (known == 0 || most(same, known, 0.98)) {
		if !k.owns(at.id.last()) && k.idNames == nil && (at.own || !k.hasUsers()) {
			k.accept(s, "a private list: each of %s was shown to one caller", objects)
		}
		return
	}
	s.member = true
	if !k.hasUsers() {
		k.accept(s, "a private list: its %s differ from caller to caller", objects)
	} else {
		s.rank, k.candidates = namedLikePerson, append(k.candidates, s)
	}
}

// privateList reports whether the same request gets the same ids for one caller, and others for the next.
// It also returns how many pairs of callers it compared.
func privateList(c *column) (compared int, private bool) {
	type answer struct {
		caller value
		ids    set
	}
	var sums [2]float64
	var counts [2]int
	compare := func(side int, a, b set) {
		common := overlap(a, b)
		sums[side] += float64(common) / float64(len(a)+len(b)-common)
		counts[side]++
	}
	last, lastOf := map[uint64]answer{}, map[[2]uint64]set{}
	for from := 0; from < len(c.cells); {
		e, ids := c.exchangeOf(c.cells[from]), set{}
		for ; from < len(c.cells) && c.exchangeOf(c.cells[from]) == e; from++ {
			ids[c.cells[from].value] = true
		}
		if e.ignored {
			continue
		}
		key := [2]uint64{e.uri, uint64(e.actor)}
		if before, ok := last[e.uri]; ok && before.caller != e.actor {
			compare(0, before.ids, ids)
		}
		if before := lastOf[key]; before != nil {
			compare(1, before, ids)
		}
		last[e.uri], lastOf[key] = answer{e.actor, ids}, ids
	}
	// The sample drops an answer that a caller has had before, so one who was seen once may have had many alike.
	once := max(len(lastOf)-counts[1], 0)
	others, same := sums[0]/float64(max(counts[0], 1)), (sums[1]+float64(once))/float64(max(counts[1]+once, 1))
	return counts[0], counts[0] >= 2 && others <= 0.55 && same-others >= 0.2
}

// tryMembers accepts a source of several users if they go on to use the object. Where some objects are public, the
// mark may show only once the members are known, and the members only among the objects that are not.
func (l *learner) tryMembers(k *kind, s *source) {
	if !k.hasUsers() {
		if callers, share := l.agreement(k, s); callers >= minCallers {
			k.accept(s, "names the caller in %.0f%% of the uses by %s", 100*share, phrase.Count(callers, "caller"))
		}
		return
	}
	without, with := *k, *k
	with.sources = append(slices.Clip(k.sources), s)
	if k.mark == nil {
		l.findMark(&with)
		without.mark = with.mark
	}
	gained := l.gain(&without, &with)
	if gained >= minCallers || gained >= 2 && s.rank >= namedLikePerson {
		k.accept(s, "explains what %s did with others' objects", phrase.Count(gained, "caller"))
	}
}
