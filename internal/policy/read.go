package policy

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

const versionKey = "cpnx-policy"

type reader struct {
	nodes
	policy Policy
	// namings and kinds hold what the file declares, so that a rule can refer to what comes after it.
	namings, kinds []string
}

// Read reads a policy, and checks all that does not depend on the API. A mistake is told with its line.
func Read(data []byte, limits cpn.Limits) (*Policy, error) {
	text, err := textio.ReadAll(textio.Decode(bytes.NewReader(data)), limits)
	if err != nil {
		return nil, err
	}
	documents, err := yamlio.Documents(text, 2, limits)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0 || len(documents[0].Content) == 0:
		return nil, errors.New("the policy is empty")
	case len(documents) > 1:
		return nil, Errorf(documents[1].Line, "a policy is one YAML document, and a second starts here")
	}
	r := &reader{nodes: nodes{budget: yamlio.NewBudget(limits)}, namings: []string{User}}
	r.read(documents[0].Content[0])
	if r.err != nil {
		return nil, r.err
	}
	return &r.policy, r.policy.check()
}

func (r *reader) read(root *yaml.Node) {
	r.checkVersion(root)
	top := r.fields(root, "a policy", []string{versionKey, "objects"}, "identity", "trusted", "caller", "names")
	r.policy.Identity = r.text(top["identity"], "the identity")
	if n := top["identity"]; n != nil {
		r.policy.IdentityLine = n.Line
	}
	for _, user := range r.items(top["trusted"]) {
		r.policy.Trusted = append(r.policy.Trusted, r.text(user, "a trusted user"))
	}
	r.policy.Caller = r.nameRules(top["caller"])
	for _, m := range r.members(top["names"], `"names"`) {
		name := r.name(m.key)
		if name == User {
			r.fail(m.key, `"user" is the name that the identity gives; to change that one, write a rule under "caller"`)
		}
		r.namings = append(r.namings, name)
		r.policy.Namings = append(r.policy.Namings, Naming{name, r.nameRules(m.value, "of")})
	}
	kinds := r.members(top["objects"], `"objects"`)
	for _, m := range kinds {
		r.kinds = append(r.kinds, r.name(m.key))
	}
	for _, m := range kinds {
		r.policy.Kinds = append(r.policy.Kinds, r.kind(m))
	}
}

// checkVersion comes first, since a later version may have keys that this one does not know.
func (r *reader) checkVersion(root *yaml.Node) {
	for _, m := range r.members(root, "a policy") {
		if r.err == nil && m.key.Value == versionKey {
			if version := r.text(m.value, "the version"); version != strconv.Itoa(Version) {
				r.fail(m.value, "the policy has version %s, and this cpnx reads version %d", version, Version)
			}
			return
		}
	}
	r.fail(root, "not an ownership policy: it lacks the line \"%s: %d\"", versionKey, Version)
}

func (r *reader) rule(at, in *yaml.Node) Rule {
	rule := Rule{Line: at.Line}
	for _, item := range r.someItems(in, `"in"`) {
		rule.In = append(rule.In, Operation{Name: r.text(item, "an operation"), Line: item.Line})
	}
	return rule
}

func (r *reader) nameRules(n *yaml.Node, optional ...string) (rules []NameRule) {
	for _, item := range r.someItems(n, "the list of rules") {
		f := r.fields(item, "a rule for a name", []string{"in", "name"}, optional...)
		rules = append(rules, NameRule{Rule: r.rule(item, f["in"]), Name: r.value(f["name"]), Of: r.value(f["of"])})
	}
	return rules
}

func (r *reader) kind(m member) *Kind {
	keys := []string{"id-names", "shown"}
	for _, access := range Accesses {
		keys = append(keys, string(access))
	}
	f := r.fields(m.value, "a kind of object", nil, keys...)
	if r.err != nil {
		return nil
	}
	k := &Kind{Name: m.key.Value, Line: m.key.Line, IDNames: r.naming(f["id-names"])}
	for _, item := range r.items(f["shown"]) {
		k.Shown = append(k.Shown, r.showing(item))
	}
	for _, access := range Accesses {
		for _, item := range r.items(f[string(access)]) {
			k.Uses = append(k.Uses, r.use(item, access))
		}
	}
	return k
}

func (r *reader) naming(n *yaml.Node) string {
	name := r.name(n)
	if n != nil && !slices.Contains(r.namings, name) {
		r.fail(n, `nothing under "names" is called %q; the identity's own name is "user"`, name)
	}
	return name
}

func (r *reader) showing(n *yaml.Node) Showing {
	f := r.fields(n, `a rule under "shown"`, []string{"in", "id"}, "owner", "member", "parent", "public-if")
	s := Showing{Rule: r.rule(n, f["in"]), ID: r.id(f["id"])}
	s.Owner = r.person(f["owner"], "owner")
	s.Member = r.person(f["member"], "member")
	if m, ok := r.only(f["parent"], "parent", "a kind with its id, as in {project: /projectId}"); ok {
		s.Parent = &Parent{Kind: m.key.Value, ID: r.id(m.value)}
		if !slices.Contains(r.kinds, s.Parent.Kind) {
			r.fail(m.key, `nothing under "objects" is called %q`, s.Parent.Kind)
		}
	}
	if m, ok := r.only(f["public-if"], "public-if", "a field with its values, as in {/visibility: [public]}"); ok {
		s.Public = &Mark{Field: r.value(m.key)}
		for _, item := range r.someItems(m.value, "the list of values") {
			s.Public.Values = append(s.Public.Values, r.text(item, "the value of a field"))
		}
	}
	if len(f) == 2 {
		r.fail(n, "the rule says nothing about the object: add owner, member, parent or public-if")
	}
	return s
}

func (r *reader) person(n *yaml.Node, key string) *Person {
	if n = r.resolve(n); n != nil && n.Kind == yaml.ScalarNode && n.Value == "caller" {
		return &Person{Naming: User}
	}
	m, ok := r.only(n, key, "caller, or a naming with its value, as in {user: /owner/login}")
	if !ok {
		return nil
	}
	return &Person{Naming: r.naming(m.key), Name: r.value(m.value)}
}

func (r *reader) use(n *yaml.Node, access Access) Use {
	if resolved := cmp.Or(r.resolve(n), n); resolved.Kind != yaml.MappingNode {
		return Use{Rule: r.rule(n, n), Access: access}
	}
	f := r.fields(n, "a rule under "+strconv.Quote(string(access)), []string{"in"}, "id", "when")
	return Use{Rule: r.rule(n, f["in"]), Access: access, ID: r.id(f["id"]), When: r.value(f["when"])}
}

// check refuses rules that could never report a stranger.
func (p *Policy) check() error {
	for _, k := range p.Kinds {
		hasOwner := p.inherits(k, (*Kind).Owned)
		hasUsers := hasOwner || p.inherits(k, func(k *Kind) bool {
			return k.Has(func(s Showing) bool { return s.Member != nil })
		})
		for _, use := range k.Uses {
			switch {
			case use.Access == Public:
			case !hasUsers:
				return Errorf(use.Line, `nothing says whose a %s is: give it "id-names", or a rule under "shown" `+
					"with an owner, a member or a parent", k.Name)
			case use.Access == OwnerOnly && !hasOwner:
				return Errorf(use.Line, `no rule gives a %s an owner; for its members, write "private"`, k.Name)
			case use.Access == UnlessPublic && !p.inherits(k, (*Kind).Marked):
				return Errorf(use.Line, `nothing says when a %s is public: add "public-if" to a rule under "shown"`,
					k.Name)
			}
		}
	}
	return nil
}

// Owned reports whether objects of the kind have owners of their own.
func (k *Kind) Owned() bool {
	return k.IDNames != "" || k.Has(func(s Showing) bool { return s.Owner != nil })
}

// Marked reports whether objects of the kind say if they are public.
func (k *Kind) Marked() bool { return k.Has(func(s Showing) bool { return s.Public != nil }) }

// inherits reports whether a kind or one of its ancestors passes a test.
func (p *Policy) inherits(k *Kind, test func(*Kind) bool) bool {
	line := []*Kind{k}
	for i := 0; i < len(line); i++ {
		for _, s := range line[i].Shown {
			if s.Parent != nil && !slices.Contains(line, p.Kind(s.Parent.Kind)) {
				line = append(line, p.Kind(s.Parent.Kind))
			}
		}
	}
	return slices.ContainsFunc(line, test)
}
