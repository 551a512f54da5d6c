package learn

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/internal/words"
)

// naming is one way in which the API calls its users.
type naming struct {
	name           string
	nameOf, userOf map[value]value
	numeric        bool
	rules          []nameRule
}

// nameRule is a column that names the user in another, or else the caller.
type nameRule struct {
	name, of *column
	*mapping
}

// user returns who has a name, or 0 if that is not known.
func (n *naming) user(name value) value {
	if n.name == policy.User {
		return name
	}
	return n.userOf[name]
}

func (n *naming) add(rule nameRule) {
	n.rules = append(n.rules, rule)
	for _, user := range slices.Sorted(maps.Keys(rule.first)) {
		if n.nameOf[user] == 0 {
			n.nameOf[user], n.userOf[rule.first[user]] = rule.first[user], user
		}
	}
}

// aboutCaller reports whether nothing in a request says whose things the response is to show.
func (op *operation) aboutCaller() bool {
	return len(op.parameters) == 0 && !slices.ContainsFunc(op.columns, func(c *column) bool {
		return c.Source == linkexpr.Query && !words.IsPaging(c.Field()) && (c.isID || c.personal() || c.key == "email")
	})
}

var selfPath = regexp.MustCompile(`(?i)/(me|user|self|whoami|profile|account)/?$`)

// identify finds where the API says which user a credential stands for, and makes that user the caller.
func (l *learner) identify() {
	var rules []nameRule
	for c := range l.columns() {
		named := loginField.MatchString(c.key) || c.bareID() && selfPath.MatchString(c.op.Path) ||
			!c.numeric && overlap(c.values(), l.trusted) > 0
		if !named || c.arrays > 0 || len(c.Pointer) > 2 || !c.op.aboutCaller() {
			continue
		}
		m := newMapping()
		for _, at := range c.cells {
			if e := c.exchangeOf(at); e.succeeded && e.issued != 0 {
				m.add(e.issued, at.value, e)
			} else if e.caller != 0 && c.Response && c.op.Method == "GET" {
				m.add(e.caller, at.value, e)
			}
		}
		if m.functional(1) && len(c.values()) > 1 {
			rules = append(rules, nameRule{name: c, mapping: m})
		}
	}
	worth := func(r nameRule) int {
		bonus := overlap(r.name.values(), l.trusted) * 2 * len(r.first)
		if r.name.numeric || r.name.key == "email" {
			return bonus + 2*len(r.first)
		}
		return bonus + 2*len(r.first) + 1
	}
	slices.SortStableFunc(rules, func(a, b nameRule) int { return worth(b) - worth(a) })
	names := map[value]value{}
	for _, r := range rules {
		if len(names) == 0 || agrees(r.first, names, 2) && overlap(r.first, names) < len(r.first) {
			maps.Copy(names, r.first)
			l.callerRules = append(l.callerRules, r)
		}
	}
	// A Basic credential comes with its user's name, and needs no rule.
	renamed := false
	for credential, name := range maps.Clone(names) {
		renamed = renamed || credential != name
		names[name] = cmp.Or(names[name], name)
	}
	if callers := l.named(); !renamed || !most(overlap(callers, names), len(callers), 0.5) {
		l.callerRules = nil
		return
	}
	for e := range l.exchanges() {
		if e.caller != 0 {
			e.ignored = names[e.caller] == 0
			e.caller = cmp.Or(names[e.caller], e.caller)
			e.actor = e.caller
		}
	}
}

// named returns the callers.
func (l *learner) named() set {
	callers := set{}
	for e := range l.exchanges() {
		if e.caller != 0 && !e.ignored {
			callers[e.caller] = true
		}
	}
	return callers
}

// findNamings looks for fields that are one to one with the caller, and then for those that stand beside a user.
func (l *learner) findNamings() {
	own := &naming{name: policy.User, nameOf: map[value]value{}, numeric: true}
	for user := range l.users {
		own.nameOf[user] = user
		own.numeric = own.numeric && strings.Trim(l.texts[user], "0123456789") == ""
	}
	own.userOf = own.nameOf
	l.namings = []*naming{own}
	for _, reads := range []bool{true, false} {
		for c := range l.columns() {
			if c.Response && (c.op.Method == "GET") == reads && c.op.aboutCaller() && mayNameCaller(c) {
				l.tryCallerName(c)
			}
		}
	}
	for c := range l.columns() {
		if c.Response && (loginField.MatchString(c.key) || c.personal()) && overlap(c.values(), l.users) >= minCallers {
			l.tryNamesBeside(c)
		}
	}
}

// mayNameCaller keeps out the ids of what each user merely has one of.
func mayNameCaller(c *column) bool {
	if c.isID && len(c.resource) > 0 {
		return isPerson(c.resource)
	}
	return c.personal() || c.op.Method == "GET" && c.arrays == 0 && (!c.numeric || c.isID && len(c.subject) == 0)
}

func (l *learner) tryCallerName(c *column) {
	m := newMapping()
	for _, at := range c.cells {
		if e := c.exchangeOf(at); e.caller != 0 && !e.ignored {
			m.add(e.caller, at.value, e)
		}
	}
	if len(m.first) < 2 || !m.oneToOne() || len(m.mixed) > 0 && c.key != "email" {
		return
	}
	// A name that the caller has chosen, or that came only once, proves nothing.
	chosen := slices.ContainsFunc(c.op.columns, func(other *column) bool {
		return !other.Response && most(overlap(other.values(), c.values()), len(c.values()), 0.9)
	})
	if !chosen {
		l.addName(nameRule{name: c, mapping: m}, c.op.Method == "GET" || len(m.repeated) >= minCallers)
	}
}

func (l *learner) tryNamesBeside(user *column) {
	for _, c := range user.siblings() {
		if !c.bareID() && !loginField.MatchString(c.key) {
			continue
		}
		m := newMapping()
		for at, name := range pairs(user.cells, c) {
			if l.users[at.value] {
				m.add(at.value, name, user.exchangeOf(at))
			}
		}
		if len(m.first) >= minCallers && m.oneToOne() && loginField.MatchString(user.key) {
			l.addName(nameRule{c, user, m}, len(m.repeated) >= minCallers)
		}
	}
}

func (l *learner) addName(rule nameRule, mayBeNew bool) {
	at := slices.IndexFunc(l.namings, func(n *naming) bool { return agrees(rule.first, n.nameOf, 2) })
	c := rule.name
	switch {
	case at > 0:
		l.namings[at].add(rule)
	case at < 0 && mayBeNew:
		name := c.key
		if c.isID {
			name = "id"
		}
		n := &naming{name: l.names.unique(name), nameOf: map[value]value{}, userOf: map[value]value{}}
		n.numeric = c.numeric
		n.add(rule)
		l.namings = append(l.namings, n)
	}
}

// proposed returns the few rules that make the names known soonest.
func (n *naming) proposed() (rules []policy.NameRule) {
	const mostRules = 3
	ranked := slices.Clone(n.rules)
	slices.SortStableFunc(ranked, func(a, b nameRule) int { return len(b.first) - len(a.first) })
	known := map[value]int{}
	for _, r := range ranked {
		sooner := 0
		for user, number := range r.numbers {
			if known[user] == 0 || number < known[user] {
				sooner++
			}
		}
		if len(rules) == mostRules || len(rules) > 0 && !most(sooner, len(n.nameOf), 0.2) {
			continue
		}
		for user, number := range r.numbers {
			known[user] = min(cmp.Or(known[user], number), number)
		}
		rules = append(rules, r.proposed("one to one with %s", "user"))
	}
	return rules
}

func (r nameRule) proposed(format, noun string) policy.NameRule {
	note := fmt.Sprintf(format, phrase.Count(len(r.first), noun))
	rule := policy.NameRule{Name: r.name.String()}
	rule.In = []policy.Operation{{Name: r.name.op.String(), Note: note}}
	if r.of != nil {
		rule.Of = r.of.String()
	}
	return rule
}

// nameScope hands out names that a policy allows.
type nameScope map[string]bool

var notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9-]+`)

func (s nameScope) unique(wanted string) string {
	wanted = cmp.Or(notInName.ReplaceAllString(wanted, ""), "thing")
	name := wanted
	for n := 2; s[name]; n++ {
		name = fmt.Sprint(wanted, n)
	}
	s[name] = true
	return name
}
