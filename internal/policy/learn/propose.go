package learn

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/policy"
)

// proposer writes what was learned as a policy, leaving out all that no private operation needs.
type proposer struct {
	*learner
	Proposal
	nameOf map[*kind]string
	// needed has the kinds whose users must be known, and needsMark those whose marks must.
	needed, needsMark map[*kind]bool
	used              map[*naming]bool
}

func (l *learner) propose(options Options) *Proposal {
	p := &proposer{
		learner: l, nameOf: map[*kind]string{}, needed: map[*kind]bool{}, needsMark: map[*kind]bool{},
		used: map[*naming]bool{},
	}
	p.Proposal = Proposal{Policy: &policy.Policy{Identity: options.Identity, Trusted: options.Trusted}}
	p.Users = len(l.users)
	for _, k := range l.kinds {
		for _, s := range k.slots {
			p.require(s)
		}
	}
	kinds, names := p.kept(), nameScope{}
	for _, k := range kinds {
		p.nameOf[k] = names.unique(k.title())
	}
	for _, k := range kinds {
		p.Kinds = append(p.Kinds, p.kind(k))
	}
	for _, r := range l.callerRules {
		p.Caller = append(p.Caller, r.proposed("names the user of %s", "credential"))
	}
	for _, n := range l.namings[1:] {
		if p.used[n] {
			p.Namings = append(p.Namings, policy.Naming{Name: n.name, Rules: n.proposed()})
		}
	}
	p.explain()
	p.doubtUsers(options)
	return &p.Proposal
}

func (p *proposer) require(s *slot) {
	if s.access == "" || s.access == policy.Public {
		return
	}
	p.Private++
	for k := s.kind; ; k = k.parent.kind {
		p.needed[k] = true
		p.needsMark[k] = p.needsMark[k] || s.access == policy.UnlessPublic
		if k.parent == nil {
			return
		}
	}
}

func (p *proposer) kept() []*kind {
	return slices.DeleteFunc(slices.Clone(p.kinds), func(k *kind) bool {
		return !p.needed[k] && !slices.ContainsFunc(k.slots, func(s *slot) bool { return s.inPath && s.access != "" })
	})
}

func (k *kind) title() string {
	if len(k.names) == 0 {
		return ""
	}
	return strings.Join(k.names[0], "-")
}

func (p *proposer) kind(k *kind) *policy.Kind {
	out := &policy.Kind{Name: p.nameOf[k]}
	if p.needed[k] {
		out.Shown = p.showings(k)
		if k.idNames != nil {
			out.IDNames, p.used[k.idNames] = k.idNames.name, true
		}
	}
	for _, s := range k.slots {
		if s.access == "" || s.access == policy.Public && !s.inPath {
			continue
		}
		use := policy.Use{Access: s.access}
		if s.access != policy.Public && (!s.inPath || len(s.op.parameters) > 1) {
			use.ID = s.expressions
		}
		if s.when != nil {
			use.When = s.when.String()
		}
		at := slices.IndexFunc(out.Uses, func(other policy.Use) bool {
			return other.Access == use.Access && slices.Equal(other.ID, use.ID) && other.When == use.When
		})
		if at < 0 {
			at, out.Uses = len(out.Uses), append(out.Uses, use)
		}
		if in := &out.Uses[at].In; !slices.ContainsFunc(*in, func(op policy.Operation) bool {
			return op.Name == s.op.String()
		}) {
			*in = append(*in, policy.Operation{Name: s.op.String(), Note: p.counted(s.note)})
		}
	}
	return out
}

func (p *proposer) counted(note string) string {
	if strings.HasPrefix(note, doubtful) {
		p.Doubtful++
	}
	return note
}

// showings gathers what each operation says about one id into a rule, and then joins the rules that say the same.
func (p *proposer) showings(k *kind) []policy.Showing {
	var rules []*policy.Showing
	ruleFor := func(at place, free func(*policy.Showing) bool, key, note string) *policy.Showing {
		name, id := at.ids.op.String(), at.id.expressions()
		found := slices.IndexFunc(rules, func(r *policy.Showing) bool {
			return r.In[0].Name == name && slices.Equal(r.ID, id) && free(r)
		})
		if found < 0 {
			found = len(rules)
			rules = append(rules, &policy.Showing{Rule: policy.Rule{In: []policy.Operation{{Name: name}}}, ID: id})
		}
		rules[found].Note += key + ": " + note + "\n"
		return rules[found]
	}
	for _, s := range k.sources {
		p.used[s.naming] = true
		p.counted(s.note)
		for _, at := range s.places {
			person := &policy.Person{Naming: s.naming.name, Name: strings.Join(at.with.expressions(), "")}
			if s.member {
				ruleFor(at, func(r *policy.Showing) bool { return r.Member == nil }, "member", s.note).Member = person
			} else {
				ruleFor(at, func(r *policy.Showing) bool { return r.Owner == nil }, "owner", s.note).Owner = person
			}
		}
	}
	if k.parent != nil {
		for _, at := range k.parent.places {
			rule := ruleFor(at, func(r *policy.Showing) bool { return r.Parent == nil }, "parent", k.parent.note)
			rule.Parent = &policy.Parent{Kind: p.nameOf[k.parent.kind], ID: at.with.expressions()}
		}
	}
	if k.mark != nil && p.needsMark[k] {
		var values []string
		for v := range maps.Keys(k.mark.public) {
			values = append(values, p.texts[v])
		}
		slices.Sort(values)
		for _, at := range k.mark.places {
			rule := ruleFor(at, func(r *policy.Showing) bool { return r.Public == nil }, "public-if", k.mark.note)
			rule.Public = &policy.Mark{Field: at.with[0].String(), Values: values}
		}
	}
	return join(rules)
}

func join(rules []*policy.Showing) (joined []policy.Showing) {
	for _, rule := range rules {
		at := slices.IndexFunc(joined, func(other policy.Showing) bool {
			other.Rule = rule.Rule
			return reflect.DeepEqual(other, *rule)
		})
		if at < 0 {
			joined = append(joined, *rule)
		} else {
			joined[at].In = append(joined[at].In, rule.In...)
		}
	}
	return joined
}

// doubtUsers tells of callers who may not be who the options take them for.
func (p *proposer) doubtUsers(options Options) {
	if options.Opaque && len(p.callerRules) == 0 {
		p.Note += "\n" + p.counted(doubtful+": each credential counts as a user. If a user can have several, give an "+
			`identity that names users, or a rule under "caller".`)
	}
	for _, name := range options.Trusted {
		if !p.users[p.values[name]] {
			p.Note += "\n" + p.counted(fmt.Sprintf("%s: no caller is called %q, who is trusted.", doubtful, name))
		}
	}
}

// explain writes the comments at the start and at the end.
func (p *proposer) explain() {
	p.Note = fmt.Sprintf("Proposed by cpnx learn from %s of %s.\n", phrase.Count(p.Sample.kept, "distinct exchange"),
		phrase.Count(p.Users, "user"))
	if p.passed > 0 {
		p.Note += fmt.Sprintf("They are a sample, which leaves out %d more entries.\n", p.passed)
	}
	p.Note += "Read it before you rely on it, and first what is marked " + doubtful + "."
	var open []string
	unseen := map[*operation]bool{}
	for _, k := range p.kinds {
		for _, s := range k.slots {
			where := fmt.Sprintf("%s, %s: ", s.op, strings.Join(s.expressions, " with "))
			switch {
			case s.access == policy.Public && !s.inPath:
				open = append(open, where+s.note)
			case slices.ContainsFunc(s.op.slots, func(other *slot) bool {
				return other.access != "" && (other == s || other.inPath && s.inPath && k.parts > 1)
			}):
			case len(s.op.exchanges) == 0:
				unseen[s.op] = true
			case len(s.uses) == 0:
				p.Undecided = append(p.Undecided, where+"only trusted users came")
			case s.access == "":
				p.Undecided = append(p.Undecided, where+cmp.Or(s.note, "nothing shows whose these are"))
			}
		}
	}
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			p.Closing += "\n" + title + "\n  " + strings.Join(lines, "\n  ") + "\n"
		}
	}
	section("Not decided, and so not checked:", p.Undecided)
	section("Open to strangers:", open)
	if len(unseen) > 0 {
		p.Closing += fmt.Sprintf("\nNot in the log: %s with an id in the path. A replay lists those that it meets.\n",
			phrase.Count(len(unseen), "more operation"))
	}
}
