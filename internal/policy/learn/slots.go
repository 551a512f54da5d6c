package learn

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/internal/words"
)

// kind is a kind of object.
type kind struct {
	// names are what paths and parameters call it, each as words.
	names [][]string
	// idNames is set if an id, or its first part, names the owner.
	idNames *naming
	isUser  bool
	parts   int
	slots   []*slot
	// shown are the columns that hold its ids.
	shown   []*shown
	sources []*source
	// candidates may be sources of members.
	candidates []*source
	parent     *parent
	mark       *mark
}

// slot is where an operation takes the id of an object.
type slot struct {
	op   *operation
	kind *kind
	// id is nil if the log has no request. expressions says where it is all the same.
	id          tuple
	expressions []string
	when        *column
	// inPath is set for a path parameter, and ends if the path ends with it.
	inPath, ends bool
	uses         []use
	// access is empty if it could not be decided, and note then says why.
	access policy.Access
	note   string
}

// use is a request for an object.
type use struct {
	*exchange
	id value
}

func (s *slot) setID(id tuple) {
	s.id, s.expressions = id, id.expressions()
	s.uses = nil
	for _, at := range id.ids() {
		if e := id[0].exchangeOf(at); !e.ignored && e.issued == 0 {
			s.uses = append(s.uses, use{e, at.value})
		}
	}
}

func (k *kind) add(s *slot) {
	s.kind = k
	k.slots, s.op.slots = append(k.slots, s), append(s.op.slots, s)
}

func (k *kind) called(name []string) bool {
	return slices.ContainsFunc(k.names, func(own []string) bool {
		return len(own) > 0 && len(own) <= len(name) && slices.Equal(own, name[len(name)-len(own):])
	})
}

// usedIDs returns the values that requests have for one part of the id.
func (k *kind) usedIDs(part int) (used set, numeric bool) {
	used, numeric = set{}, true
	for _, s := range k.slots {
		if s.id != nil {
			maps.Copy(used, s.id[part].values())
			numeric = numeric && s.id[part].mostlyNumeric()
		}
	}
	return used, numeric
}

// mostlyNumeric overlooks a few requests for nonsense.
func (c *column) mostlyNumeric() bool {
	numbers := 0
	for v := range c.values() {
		if strings.Trim(c.sample.texts[v], "0123456789") == "" {
			numbers++
		}
	}
	return most(numbers, len(c.values()), 0.5)
}

// pathGroup is the slots of the operations whose paths are alike up to a parameter.
type pathGroup struct {
	prefix string
	names  [][]string
	// position is the number of parameters before it. follows is set if the segment before it is one of them.
	position int
	follows  bool
	slots    []*slot
}

var (
	parameterSegment = regexp.MustCompile(`\{[^{}]*\}`)
	fillerSegment    = regexp.MustCompile(`^(?i:v\d+(\.\d+)?|api|rest|.|)$`)
)

// literals returns the words of each telling segment that follows the last parameter of a path.
func literals(path string) (all [][]string) {
	for segment := range strings.SplitSeq(path[strings.LastIndexByte(path, '}')+1:], "/") {
		if !fillerSegment.MatchString(segment) {
			all = append(all, words.Split(segment))
		}
	}
	return all
}

func (l *learner) pathGroups() (groups []*pathGroup) {
	byPrefix := map[string]*pathGroup{}
	for _, op := range l.operations {
		for i, at := range parameterSegment.FindAllStringIndex(op.Path, len(op.parameters)) {
			prefix := parameterSegment.ReplaceAllString(op.Path[:at[1]], "{}")
			g := byPrefix[prefix]
			if g == nil {
				g = &pathGroup{prefix: prefix, position: i, follows: strings.HasSuffix(prefix, "{}/{}")}
				byPrefix[prefix], groups = g, append(groups, g)
			}
			resource, isID := splitID(op.parameters[i])
			before := literals(op.Path[:at[0]])
			if len(resource) > 0 && (isID || len(before) == 0 || isPerson(resource)) {
				g.names = append(g.names, resource)
			}
			if len(before) > 0 && (isID || !isPerson(resource)) {
				g.names = append(g.names, before[len(before)-1])
			}
			g.slots = append(g.slots, &slot{op: op, inPath: true, ends: strings.Trim(op.Path[at[1]:], "/") == ""})
		}
	}
	slices.SortStableFunc(groups, func(a, b *pathGroup) int { return a.position - b.position })
	return groups
}

// read makes the id of each slot from the path's parameters, starting with the given one.
func (g *pathGroup) read(from int) {
	for _, s := range g.slots {
		var id tuple
		s.id, s.expressions = nil, nil
		for _, name := range s.op.parameters[from : g.position+1] {
			s.expressions = append(s.expressions, linkexpr.Ref{Source: linkexpr.Path, Name: name}.String())
			if f := s.op.roots[linkexpr.Path].fields[name]; f != nil && f.column != nil {
				id = append(id, f.column)
			}
		}
		s.uses = nil
		if len(id) == len(s.expressions) {
			s.setID(id)
		}
	}
}

// local reports whether an id means something only together with those before it. An attacker who puts others' ids
// under a parent of their own makes them look so too, so the callers who most often do are left out.
func (l *learner) local(g *pathGroup) bool {
	g.read(0)
	wholes := map[string]map[value]set{}
	for _, s := range g.slots {
		for _, u := range s.uses {
			text := l.texts[u.id]
			last := text[strings.LastIndexByte(text, 0)+1:]
			if u.succeeded {
				if wholes[last] == nil {
					wholes[last] = map[value]set{}
				}
				if wholes[last][u.id] == nil {
					wholes[last][u.id] = set{}
				}
				wholes[last][u.id][u.actor] = true
			}
		}
	}
	left := set{}
	for range l.few + 1 {
		clashes := map[value]int{}
		for _, alike := range wholes {
			var actors []value
			remaining := 0
			for _, users := range alike {
				if overlap(users, left) < len(users) {
					remaining++
					actors = slices.AppendSeq(actors, maps.Keys(users))
				}
			}
			for _, actor := range actors {
				if remaining > 1 && !left[actor] {
					clashes[actor]++
				}
			}
		}
		if len(clashes) == 0 {
			return len(wholes) < minCallers
		}
		left[slices.MaxFunc(slices.Sorted(maps.Keys(clashes)), func(a, b value) int {
			return clashes[a] - clashes[b]
		})] = true
	}
	return true
}

// findPathSlots sorts the path parameters of all operations into kinds.
func (l *learner) findPathSlots() {
	groups := l.pathGroups()
	kindOf := map[string]*kind{}
	var topLevel []*kind
	for _, g := range groups {
		g.read(g.position)
		var k *kind
		if n := l.namingOf(g.slots, g.names); n != nil && !g.follows {
			k = l.userKind(n)
		} else if g.position > 0 && (g.follows || l.local(g)) {
			g.read(0)
			k = l.newKind(g.names, g.position+1)
			if outer := kindOf[g.prefix[:strings.Index(g.prefix, "{}")+2]]; g.position == 1 && outer.isUser {
				k.idNames = outer.idNames
				outer.drop(g.slots)
			}
		} else {
			g.read(g.position)
			if k = kindCalled(topLevel, g.names...); k == nil {
				k = l.newKind(nil, 1)
			}
			k.names = append(k.names, g.names...)
			if g.position == 0 && !slices.Contains(topLevel, k) {
				topLevel = append(topLevel, k)
			}
		}
		kindOf[g.prefix] = k
		for _, s := range g.slots {
			k.add(s)
		}
	}
}

// drop removes a user's slots from the operations where the name is only part of another id.
func (k *kind) drop(others []*slot) {
	for _, other := range others {
		isPart := func(s *slot) bool { return s.kind == k && s.op == other.op }
		k.slots, other.op.slots = slices.DeleteFunc(k.slots, isPart), slices.DeleteFunc(other.op.slots, isPart)
	}
}

func (l *learner) newKind(names [][]string, parts int) *kind {
	l.kinds = append(l.kinds, &kind{names: names, parts: parts})
	return l.kinds[len(l.kinds)-1]
}

func (l *learner) userKind(n *naming) *kind {
	for _, k := range l.kinds {
		if k.isUser && k.idNames == n {
			return k
		}
	}
	k := l.newKind([][]string{{policy.User}}, 1)
	k.isUser, k.idNames = true, n
	return k
}

// kindCalled returns the kind that has one of the names.
func kindCalled(kinds []*kind, names ...[]string) *kind {
	for _, k := range kinds {
		for _, name := range names {
			if slices.ContainsFunc(k.names, func(own []string) bool { return slices.Equal(own, name) }) {
				return k
			}
		}
	}
	return nil
}

// kindIn returns the kind with one-part ids whose name is the longest ending of a name, such as "related memo".
func (l *learner) kindIn(name []string) *kind {
	kinds := slices.DeleteFunc(slices.Clone(l.kinds), func(k *kind) bool { return k.parts > 1 || k.isUser })
	for i := range name {
		if k := kindCalled(kinds, name[i:]); k != nil {
			return k
		}
	}
	return nil
}

// namingOf returns the naming in which the ids of some slots are users, if there is one. Small numbers collide, so
// they need a name that says so, or callers who pass only their own and get no object with an owner.
func (l *learner) namingOf(slots []*slot, names [][]string) (best *naming) {
	personal := slices.ContainsFunc(names, isPerson)
	owned := slices.ContainsFunc(slots, func(s *slot) bool {
		return slices.ContainsFunc(s.op.columns, (*column).personal)
	})
	bestShare := -1.0
	for _, n := range l.namings {
		used, own := set{}, shares{}
		for _, s := range slots {
			for _, u := range s.uses {
				used[u.id] = true
				own.add(u.actor, u.id, n.user(u.id) == u.caller && u.caller != 0)
			}
		}
		known := overlap(used, n.userOf)
		onlyOwn := known >= minCallers && most(known, len(used), 0.9) && len(own.outsiders()) <= l.few &&
			own.mean() >= 0.8 && !owned
		fits := most(known, len(used), 0.5) && (personal || !n.numeric) || personal && known >= minCallers || onlyOwn
		if share := own.mean() + float64(known)/float64(max(len(used), 1)); fits && share > bestShare {
			best, bestShare = n, share
		}
	}
	return best
}

// findOtherSlots looks for ids in queries and request bodies.
func (l *learner) findOtherSlots() {
	for c := range l.columns() {
		if c.Response || c.Source == linkexpr.Path || len(c.values()) < 2 || words.IsPaging(c.Field()) {
			continue
		}
		s := &slot{op: c.op}
		s.setID(tuple{c})
		name := c.name()
		k := l.kindIn(name)
		// A user's new name, in a request that changes it, would look like another's.
		mayBeUser := c.isID || c.Source == linkexpr.Query || c.op.Method == "POST" && c.personal()
		if n := l.namingOf([]*slot{s}, [][]string{name}); n != nil && k == nil && mayBeUser {
			k = l.userKind(n)
		}
		for _, other := range l.kinds {
			if used, numeric := other.usedIDs(0); k == nil && other.parts == 1 && !numeric && !other.isUser &&
				most(overlap(used, c.values()), max(len(c.values()), 2*minCallers), 0.3) {
				k = other
			}
		}
		if k == nil && c.isID && !httpmap.IsSecret(c.Field()) {
			k = l.newKind([][]string{name}, 1)
		}
		if k != nil && slices.ContainsFunc(s.uses, func(u use) bool { return u.caller != 0 }) {
			k.add(s)
		}
	}
}

// findGroups adds the kinds that no request names, but that callers are shown to be in, such as a team or a tenant.
func (l *learner) findGroups() {
	operations := map[string]map[*operation]bool{}
	for c := range l.columns() {
		name := strings.Join(c.name(), " ")
		if operations[name] == nil {
			operations[name] = map[*operation]bool{}
		}
		operations[name][c.op] = true
	}
	for c := range l.columns() {
		name, count := c.name(), len(c.values())
		if c.Response && c.op.Method == "GET" && c.op.aboutCaller() && (c.isID || !c.numeric) && count > 2 &&
			count <= len(l.users) && len(operations[strings.Join(name, " ")]) > 1 && len(name) > 0 &&
			!c.personal() && kindCalled(l.kinds, name) == nil && (c.isID || c.arrays == 0) {
			l.newKind([][]string{name}, 1)
		}
	}
}

// name returns the column's subject, or what the path calls it.
func (c *column) name() []string {
	if all := literals(c.op.Path); len(c.subject) == 0 && len(all) > 0 {
		return all[len(all)-1]
	}
	return c.subject
}
