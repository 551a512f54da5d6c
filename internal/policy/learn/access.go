package learn

import (
	"fmt"
	"math"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/internal/words"
)

// standing is what a caller is to an object.
type standing int

const (
	unknown standing = iota
	stranger
	member
	owner
)

// always is the number of an exchange after all others.
const always = math.MaxInt

// standing goes by the rights that were shown up to an exchange.
func (l *learner) standing(k *kind, id, caller value, until int) standing {
	best := l.ownStanding(k, id, caller, until)
	if k.parent != nil && k.parent.first[id] != 0 {
		best = max(best, l.standing(k.parent.kind, k.parent.first[id], caller, until))
	} else if k.parent != nil && best == stranger && k.parent.nested {
		return unknown
	}
	return best
}

func (l *learner) ownStanding(k *kind, id, caller value, until int) (best standing) {
	judge := func(n *naming, name value, role standing) {
		switch user := n.user(name); {
		case user == caller && caller != 0:
			best = max(best, role)
		case user != 0 || caller == 0 || n.nameOf[caller] != 0:
			best = max(best, stranger)
		}
	}
	if k.idNames != nil {
		first, _, _ := strings.Cut(l.texts[id], "\x00")
		judge(k.idNames, l.values[first], owner)
	}
	for _, s := range k.sources {
		for _, r := range s.rights[id] {
			if s.member && r.number <= until {
				judge(s.naming, r.name, member)
			} else if r.number <= until {
				judge(s.naming, r.name, owner)
			}
		}
	}
	return best
}

// tally says who used a slot. Each of its shares holds where the caller was rightful.
type tally struct {
	// all has the successful uses, and hidden those of objects that are not public.
	all, hidden shares
	// owners holds where a rightful caller was the owner.
	owners shares
	// visitors succeeded with another's public object. refused are strangers who were turned away, and forbidden
	// those of them who were told why.
	visitors, refused, forbidden set
	unknown                      int
}

func (l *learner) tally(k *kind, uses []use) *tally {
	t := &tally{all: shares{}, hidden: shares{}, owners: shares{}, visitors: set{}, refused: set{}, forbidden: set{}}
	for _, u := range uses {
		standing, visibility := l.standing(k, u.id, u.caller, always), k.public(u.id, u.number)
		switch {
		case standing == unknown:
			t.unknown++
		case !u.succeeded && standing == stranger && u.status == http.StatusNotFound:
			t.refused[u.actor] = true
		case standing == stranger && (u.status == http.StatusUnauthorized || u.status == http.StatusForbidden):
			t.refused[u.actor], t.forbidden[u.actor] = true, true
		case !u.succeeded:
		case standing == stranger && l.suspects[u.actor]:
		default:
			t.all.add(u.actor, u.id, standing > stranger)
			if standing > stranger && !l.suspects[u.actor] {
				t.owners.add(u.actor, u.id, standing == owner)
			}
			if visibility == private || visibility == unmarked && standing > stranger {
				t.hidden.add(u.actor, u.id, standing > stranger)
			} else if visibility == public && standing == stranger {
				t.visitors[u.actor] = true
			}
		}
	}
	return t
}

// outsiders returns the callers for whom something does not always hold.
func (s shares) outsiders() set {
	found := set{}
	for actor, ids := range s {
		for _, holds := range ids {
			if !holds {
				found[actor] = true
			}
		}
	}
	return found
}

// closed reports whether so few strangers succeeded that they may be attackers.
func (l *learner) closed(s shares) bool {
	strangers := len(s.outsiders())
	return s.holders() >= 2 && s.mean() >= 0.6 && (strangers <= l.few || !most(strangers, len(s), maxStrangers))
}

// findSuspects notes the strangers in slots that are private beyond doubt. Their uses then teach nothing elsewhere.
func (l *learner) findSuspects() {
	suspects := set{}
	for _, k := range l.kinds {
		for _, s := range k.slots {
			t := l.tally(k, s.uses)
			uses := t.all
			if k.marked() && !s.destroys() {
				uses = t.hidden
			}
			if l.closed(uses) && uses.holders() >= 2*minCallers && uses.mean() >= 0.8 {
				for actor := range uses.outsiders() {
					suspects[actor] = true
				}
			}
		}
	}
	l.suspects = suspects
}

func (s *slot) destroys() bool {
	return slices.Contains([]string{"PUT", "PATCH", "DELETE"}, s.op.Method)
}

// namesOther reports whether a path names a user below something else, as when an owner shares an object with them.
// Only callers who keep to their own name show such a slot to be private.
func (s *slot) namesOther() bool {
	if !s.kind.isUser || !s.inPath {
		return false
	}
	name := strings.TrimPrefix(s.expressions[0], "$request.path.")
	before, _, _ := strings.Cut(s.op.Path, "{"+name+"}")
	above := path.Dir(strings.TrimSuffix(before, "/"))
	return strings.Contains(before, "{") || selfPath.MatchString(above) && !isPerson(words.Split(path.Base(before)))
}

// evidence counts all callers, suspects too.
func (l *learner) evidence(s *slot, hidden bool) string {
	suspects := l.suspects
	l.suspects = nil
	t := l.tally(s.kind, s.uses)
	l.suspects = suspects
	uses := t.all
	if hidden {
		uses = t.hidden
	}
	text := fmt.Sprintf("%s, %s", phrase.Count(uses.holders(), "rightful caller"),
		phrase.Count(len(uses.outsiders()), "stranger"))
	if hidden {
		text += fmt.Sprintf(", %d more on public objects", len(t.visitors))
	}
	if len(t.refused) > 0 {
		text += fmt.Sprintf(", %d refused", len(t.refused))
	}
	return text
}

// decide says who may use a slot, if the log tells.
func (l *learner) decide(s *slot) {
	k := s.kind
	t := l.tally(k, s.uses)
	rightful, strangers := t.all.holders(), len(t.all.outsiders())
	reads := s.op.Method == "GET"
	// Few visitors may be all that a log has, but those who change what is another's are attackers.
	visited := k.marked() && !s.destroys() && (len(t.visitors) > 1 || reads && (len(t.visitors) > 0 || rightful < 10))
	switch {
	case len(t.all) == 0 && len(t.refused) == 0 && !(s.destroys() && s.ends):
		return
	case !visited && l.closed(t.all):
		s.access = l.strictest(s, t)
	case s.destroys() && s.namesOther() && strangers <= l.few:
		s.note = "the user is not what it acts on: " + l.evidence(s, false)
		return
	case s.destroys() && s.inPath && (s.ends && strangers <= l.few || strangers == 0):
		s.access = policy.Private
	case k.marked() && (l.closed(t.hidden) || len(t.hidden.outsiders()) == 0):
		s.access = policy.UnlessPublic
	case strangers > l.few || rightful >= minCallers:
		s.access = l.loosest(s, t)
	case len(t.refused) > 0 && strangers == 0:
		s.access = policy.IfRefused
	default:
		s.note = "too few callers: " + l.evidence(s, false)
		return
	}
	s.note = l.evidence(s, s.access == policy.UnlessPublic)
	open := s.access == policy.Public || s.access == policy.IfRefused
	switch {
	case len(s.uses) == 0:
		s.note = doubtful + ": not in the log, but it changes the object"
	case open && (strangers <= 2*l.few || t.all.mean() >= 0.5), !open && rightful < minCallers,
		!open && reads && s.access != policy.UnlessPublic && strangers > l.few,
		!open && s.namesOther() && strangers > 0:
		s.note = doubtful + ": " + s.note
	case !s.destroys() && s.access != policy.UnlessPublic && !open && len(t.visitors) > 0:
		s.note = fmt.Sprintf("%s: %s; it may be open on public objects", doubtful, s.note)
	}
}

// strictest keeps a change to owners if members, who use the object in other ways, leave it to them.
func (l *learner) strictest(s *slot, t *tally) policy.Access {
	members, needed := len(t.owners.outsiders()), 5.0
	if s.op.Method == "POST" {
		needed = 10
	}
	if s.op.Method == "GET" || t.owners.holders() < minCallers || members > l.few {
		return policy.Private
	}
	byMembers := 0.0
	for _, other := range s.kind.slots {
		if owners := l.tally(s.kind, other.uses).owners; len(owners) >= minCallers {
			byMembers = max(byMembers, 1-owners.mean())
		}
	}
	if expected := t.owners.expected(byMembers); expected >= needed && float64(members) <= 0.3*expected {
		return policy.OwnerOnly
	}
	return policy.Private
}

// loosest still reports refused strangers, unless honest callers are apt to get a 404.
func (l *learner) loosest(s *slot, t *tally) policy.Access {
	deleted := slices.ContainsFunc(s.kind.slots, func(other *slot) bool {
		return other.op.Method == "DELETE" && slices.ContainsFunc(other.uses, func(u use) bool { return u.succeeded })
	})
	if len(t.refused) > 0 && len(t.refused) <= l.few && (len(t.forbidden) > 0 || !s.kind.isUser && !deleted) {
		return policy.IfRefused
	}
	return policy.Public
}

// guess makes the rest of a kind's operations private if all that the log shows are.
func (l *learner) guess(k *kind) {
	const mostGuesses = 10
	var open []*slot
	decided := false
	for _, s := range k.slots {
		switch s.access {
		case policy.OwnerOnly, policy.Private:
			decided = decided || s.op.Method == "GET"
		case "":
			if s.inPath && !s.namesOther() && len(l.tally(k, s.uses).all.outsiders()) == 0 {
				open = append(open, s)
			}
		default:
			return
		}
	}
	for _, s := range open {
		if decided && len(open) <= mostGuesses {
			s.access, s.note = policy.Private, doubtful+": the log says little, but the other operations are private"
		}
	}
}

// implied reports whether the rule for the parent, whose id is part of the slot's, already keeps out all that the
// slot's own would. That is sure only if the id names the parent's owner.
func (s *slot) implied() bool {
	k := s.kind
	if k.parent == nil || !k.parent.nested || k.parent.kind.idNames == nil || k.mark != nil ||
		s.access != policy.Private && s.access != policy.UnlessPublic {
		return false
	}
	return slices.ContainsFunc(s.op.slots, func(outer *slot) bool {
		parts := len(outer.expressions)
		return outer.kind == k.parent.kind && outer.access == s.access && outer.inPath && s.inPath &&
			parts < len(s.expressions) && slices.Equal(outer.expressions, s.expressions[:parts])
	})
}

// split looks for a query parameter with which an open slot is private.
func (l *learner) split(s *slot) {
	for _, c := range s.op.columns {
		if c.Source != linkexpr.Query || slices.Contains(s.id, c) || c.numeric {
			continue
		}
		with := map[*exchange]bool{}
		for _, at := range c.cells {
			with[c.exchangeOf(at)] = true
		}
		part := &slot{op: s.op, kind: s.kind, id: s.id, expressions: s.expressions, when: c, access: policy.Private}
		part.uses = slices.DeleteFunc(slices.Clone(s.uses), func(u use) bool { return !with[u.exchange] })
		if t := l.tally(s.kind, part.uses); l.closed(t.all) && t.all.holders() >= 3*minCallers && t.all.mean() >= 0.85 {
			part.note = "with this parameter: " + l.evidence(part, false)
			s.kind.slots = append(s.kind.slots, part)
			return
		}
	}
}

// watchLists checks the objects in a list that anybody may ask for by an id, and that should hold no private ones
// of others.
func (l *learner) watchLists(k *kind) {
	for _, p := range k.mark.places {
		op := p.ids.op
		steered := slices.ContainsFunc(op.slots, func(s *slot) bool {
			return s.kind != k && (s.access == policy.Public || s.access == policy.IfRefused)
		})
		if !steered || op.Method != "GET" || slices.ContainsFunc(op.slots, func(s *slot) bool { return s.kind == k }) {
			continue
		}
		s := &slot{op: op, kind: k, access: policy.UnlessPublic}
		s.setID(p.id)
		if hidden := l.tally(k, s.uses).hidden; l.closed(hidden) || len(hidden.outsiders()) == 0 {
			s.note = "what the response shows: " + l.evidence(s, true)
			k.slots = append(k.slots, s)
		}
	}
}
