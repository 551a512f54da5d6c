package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// policyPlan is a policy tied to an API: a step, and so a transition, for each thing that a log entry can do.
type policyPlan struct {
	*policy.Policy
	api    *spec.API
	find   func(name string) (*spec.Operation, error)
	steps  []policyStep
	public []string
	nodes  mlname.Scope
	// used has the line of the rule for each operation and id, which may have only one.
	used map[string]int
	// err is the first mistake.
	err error
}

// policyStep is a step with its transition's output arcs, and the ML for its entries in a simulation.
type policyStep struct {
	httpmap.Step
	outputs []arcTo
	samples string
}

type arcTo struct{ place, inscription string }

func fromPolicy(
	api *spec.API, limits cpn.Limits, options OpenAPIOptions, clients, ids int,
) (*cpn.Net, cpn.Diagnostics, error) {
	if options.Links != nil || options.MoreLinks != nil || options.InferLinks {
		return nil, nil, errors.New("a net is made from a policy or from links, not from both")
	}
	read, err := policy.Read(options.Policy, limits)
	p := &policyPlan{Policy: read, api: api, find: api.Finder(), used: map[string]int{}, err: err}
	if err == nil {
		p.addSteps()
	}
	if p.err != nil {
		return nil, nil, fmt.Errorf("%s: %w", cmp.Or(options.PolicyName, "policy"), p.err)
	}
	var diagnostics cpn.Diagnostics
	if !p.does(httpmap.Asks) {
		diagnostics = append(diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "no-private-operation", Fix: `list operations under "private"`,
			Message: "the policy makes no operation private, so the net can detect nothing",
		})
	}
	return p.net(clients, ids), diagnostics, nil
}

func (p *policyPlan) does(deed httpmap.Deed) bool {
	return slices.ContainsFunc(p.steps, func(s policyStep) bool { return s.Does == deed })
}

func (p *policyPlan) fail(line int, format string, args ...any) {
	p.err = cmp.Or(p.err, policy.Errorf(line, format, args...))
}

func (p *policyPlan) addSteps() {
	p.reserveNames()
	for _, rule := range p.Caller {
		step := httpmap.Step{Does: httpmap.Identifies, Value: []string{rule.Name}}
		p.add(rule.Rule, policyStep{Step: step}, "")
	}
	for _, naming := range p.Namings {
		for _, rule := range naming.Rules {
			p.addName(naming.Name, rule)
		}
	}
	for _, k := range p.Kinds {
		for _, s := range k.Shown {
			p.addShowing(k, s)
		}
		for _, use := range k.Uses {
			for _, op := range use.In {
				p.addUse(k, use, op)
			}
		}
	}
	p.markSecrets()
}

// add completes a step from its rule, and gives it a transition with a name like the given one, if there is any.
func (p *policyPlan) add(rule policy.Rule, s policyStep, name string) {
	s.Line = rule.Line
	for _, written := range rule.In {
		op := p.operation(written)
		if op == nil {
			return
		}
		if !slices.Contains(s.Operations, op.String()) {
			s.Operations = append(s.Operations, op.String())
		}
		for _, ref := range refsOf(slices.Concat(s.ID, s.Value, s.When)) {
			if ref.Source == linkexpr.Path && !slices.Contains(httpmap.PathParameters(op.Path), ref.Name) {
				p.fail(written.Line, "%s has no path parameter %q", op, ref.Name)
			}
		}
	}
	if name != "" {
		s.Transition = p.nodes.Node(mlname.Identifier(name, "T"), "T")
	}
	p.steps = append(p.steps, s)
}

func (p *policyPlan) operation(written policy.Operation) *spec.Operation {
	op, err := p.find(written.Name)
	if err != nil {
		p.fail(written.Line, "%v", err)
	}
	return op
}

// refsOf returns the references in expressions that have been checked.
func refsOf(expressions []string) (refs []linkexpr.Ref) {
	for _, text := range expressions {
		if e, err := linkexpr.Parse(text); err == nil {
			refs = append(refs, e.Refs...)
		}
	}
	return refs
}

func optional(expression string) []string {
	if expression == "" {
		return nil
	}
	return []string{expression}
}

func (p *policyPlan) addName(naming string, rule policy.NameRule) {
	user := "c"
	if rule.Of != "" {
		user = "id"
	}
	p.add(rule.Rule, policyStep{
		Step:    httpmap.Step{Does: httpmap.Names, ID: optional(rule.Of), Value: []string{rule.Name}},
		outputs: []arcTo{{namesPlace, fmt.Sprintf("(%s,%s,v)", user, syntax.Quote(naming))}},
		samples: "ofUsers",
	}, naming+" shown")
}

func (p *policyPlan) addShowing(k *policy.Kind, s policy.Showing) {
	kind := syntax.Quote(k.Name)
	step := func(deed httpmap.Deed, value []string, samples string, outputs ...arcTo) policyStep {
		return policyStep{httpmap.Step{Does: deed, Kind: k.Name, ID: s.ID, Value: value}, outputs, samples}
	}
	if s.Owner != nil {
		p.add(s.Rule, step(deedOf(s.Owner), optional(s.Owner.Name), "ofOwners",
			arcTo{rightsPlace, right(k, "owner", s.Owner)}), k.Name+" owner")
	}
	if s.Member != nil {
		member := step(deedOf(s.Member), optional(s.Member.Name), "ofOwners", memberArcs(k, s.Member)...)
		member.Empties = policy.InResponse(s.Member.Name)
		p.add(s.Rule, member, k.Name+" member")
	}
	if s.Parent != nil {
		token := fmt.Sprintf("(%s,id,%s,v)", kind, syntax.Quote(s.Parent.Kind))
		parent := step(httpmap.Nests, s.Parent.ID, "ofParents", arcTo{newParentPlace, token})
		parent.Empties = true
		p.add(s.Rule, parent, k.Name+" parent")
	}
	if s.Public != nil {
		values := quoteAll(s.Public.Values)
		samples := fmt.Sprintf(`ofValues [%s,"other"]`, syntax.Quote(s.Public.Values[0]))
		token := fmt.Sprintf("(%s,id,mem %s v)", kind, values)
		p.add(s.Rule, step(httpmap.Marks, []string{s.Public.Field}, samples, arcTo{newMarkPlace, token}),
			k.Name+" mark")
	}
}

func deedOf(person *policy.Person) httpmap.Deed {
	if person.Name != "" && policy.InResponse(person.Name) {
		return httpmap.Shows
	}
	return httpmap.Grants
}

// right writes the token that says that a person has a role in an object.
func right(k *policy.Kind, role string, person *policy.Person) string {
	name := "v"
	if person.Name == "" {
		name = "c"
	}
	return fmt.Sprintf("(%s,id,%s,%s,%s,n)", syntax.Quote(k.Name), role, syntax.Quote(person.Naming), name)
}

// memberArcs also note that a list was seen, even an empty one: the caller's objects, or an object's members.
func memberArcs(k *policy.Kind, person *policy.Person) []arcTo {
	const unlessEmpty = "if %s = \"\" then empty\nelse 1`%s"
	token, kind := right(k, "member", person), syntax.Quote(k.Name)
	switch {
	case person.Name == "":
		return []arcTo{{rightsPlace, fmt.Sprintf(unlessEmpty, "id", token)}, {listsPlace, "(" + kind + ",c)"}}
	case policy.InResponse(person.Name):
		return []arcTo{{rightsPlace, fmt.Sprintf(unlessEmpty, "v", token)}, {rostersPlace, "(" + kind + ",id)"}}
	}
	return []arcTo{{rightsPlace, token}}
}

var accessConstructors = map[policy.Access]string{
	policy.OwnerOnly: "ownerOnly", policy.Private: "private", policy.UnlessPublic: "unlessPublic",
	policy.IfRefused: "ifRefused",
}

func (p *policyPlan) addUse(k *policy.Kind, use policy.Use, written policy.Operation) {
	op := p.operation(written)
	if op == nil {
		return
	}
	id, parameters := use.ID, httpmap.PathParameters(op.Path)
	if len(id) == 0 && len(parameters) == 1 {
		id = []string{"$request.path." + parameters[0]}
	}
	key := fmt.Sprint(op, k.Name, id, use.When)
	if line, ok := p.used[key]; ok {
		p.fail(written.Line, "line %d has a rule for the same id in %s", line, op)
	}
	p.used[key] = written.Line
	if use.Access == policy.Public {
		p.public = append(p.public, op.String())
		return
	}
	if len(id) == 0 {
		p.fail(written.Line, `%s has %d path parameters, so say where the id is: write it under "in", beside "id"`,
			op, len(parameters))
		return
	}
	rule := policy.Rule{In: []policy.Operation{written}, Line: written.Line}
	step := httpmap.Step{Does: httpmap.Asks, Kind: k.Name, ID: id, When: optional(use.When)}
	step.Access = string(use.Access)
	step.Optional = !slices.ContainsFunc(refsOf(slices.Concat(id, step.When)), func(ref linkexpr.Ref) bool {
		return ref.Source != linkexpr.Path &&
			(ref.Source != linkexpr.Query || op.Parameters.GetByInAndName(string(ref.Source), ref.Name) == nil)
	})
	stem := cmp.Or(op.ID, strings.ToLower(op.Method)+" "+op.Path)
	token := fmt.Sprintf("(c,%s,id,\nask(n,%s,v))", syntax.Quote(k.Name), accessConstructors[use.Access])
	p.add(rule, policyStep{step, []arcTo{{askedPlace, token}}, "ofRequests"}, stem)
	if k.IDNames != "" {
		step.Does, step.Value = httpmap.Implies, id[:1]
		step.Access = ""
		owner := arcTo{rightsPlace, right(k, "owner", &policy.Person{Naming: k.IDNames, Name: id[0]})}
		p.add(rule, policyStep{step, []arcTo{owner}, "ofOwners"}, stem+" names owner")
	}
}

// markSecrets hides the ids of each kind that is somewhere named like a credential.
func (p *policyPlan) markSecrets() {
	for _, k := range p.Kinds {
		secret := k.IDNames == "" && slices.ContainsFunc(p.steps, func(s policyStep) bool {
			return s.Kind == k.Name && slices.ContainsFunc(refsOf(s.ID), func(ref linkexpr.Ref) bool {
				return ref.Source == linkexpr.Cookie || httpmap.IsSecret(ref.Field())
			})
		})
		for i := 0; secret && i < len(p.steps); i++ {
			s := &p.steps[i]
			s.Secret = s.Secret || s.Kind == k.Name
			s.SecretValue = s.SecretValue || s.Does == httpmap.Nests && p.Kind(s.Kind).Has(func(r policy.Showing) bool {
				return r.Line == s.Line && r.Parent != nil && r.Parent.Kind == k.Name
			})
		}
	}
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = syntax.Quote(text)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}
