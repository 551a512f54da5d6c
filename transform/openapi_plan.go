package transform

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/transform/internal/links"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// plan is the net of an API before it is spread over pages.
type plan struct {
	api        *spec.API
	operations []*operation
	// variables are the ML variables for ids, in the order of their first use; spelling maps wanted names to them.
	variables     []string
	spelling      map[string]string
	nodes, values mlname.Scope
}

// operation is an operation with its part of the net.
type operation struct {
	*spec.Operation
	stem     string
	holdings []*holding
	// outcomes has one element for each response.
	outcomes []*outcome
}

func (op *operation) asks() (all []httpmap.Value) {
	for _, h := range op.holdings {
		all = append(all, h.asks...)
	}
	return all
}

// holding is a place: the ids, or tuples of ids, that clients may pass to an operation.
type holding struct {
	name  string
	owner *operation
	asks  []httpmap.Value
	// parameters are where a request has each part of the tuple.
	parameters []linkexpr.Ref
}

// outcome is a response, which is a transition if it has a name.
type outcome struct {
	status, name, label string
	gives               [][]httpmap.Value
	outputs             []output
}

// output is what a response puts on one place: tokens, as ML tuples.
type output struct {
	place  *holding
	tokens []string
}

// newPlan follows Algorithms 1 to 3 of the Links2CPN paper: a transition for each response, joined by the links,
// less those that no link touches. A net without links keeps them all, since it would otherwise be empty.
func newPlan(api *spec.API, grants []links.Grant) *plan {
	p := &plan{api: api, spelling: map[string]string{}}
	p.nodes.Reserve(logPlace, nextPlace, requestPlace, readTransition, violationsPlace, violationTransition)
	p.values.Reserve(httpmap.Client, httpmap.Name, anyIDValue, entryVariable, numberVariable, logValue)
	into, from := map[*spec.Operation][]links.Grant{}, map[*spec.Response][]links.Grant{}
	for _, g := range grants {
		into[g.Target], from[g.Response] = append(into[g.Target], g), append(from[g.Response], g)
	}
	planned := map[*spec.Operation]*operation{}
	for _, source := range api.Operations {
		op := &operation{
			Operation: source,
			stem:      mlname.Identifier(cmp.Or(source.ID, strings.ToLower(source.Method)+" "+source.Path), "op"),
		}
		p.addHoldings(op, into[source])
		p.operations, planned[source] = append(p.operations, op), op
	}
	for _, op := range p.operations {
		for _, response := range op.Responses {
			o := &outcome{status: response.Status}
			if len(op.holdings) > 0 || len(from[response]) > 0 || len(grants) == 0 {
				o.name = p.nodes.Node(mlname.Identifier(op.stem+" "+response.Status, "T"), "T")
				o.label = printable(strings.ToLower(op.Method) + "-" + op.Path + "-" + response.Status)
			}
			for _, g := range from[response] {
				p.addOutput(o, op.asks(), g, planned[g.Target])
			}
			op.outcomes = append(op.outcomes, o)
		}
	}
	return p
}

// addHoldings gives an operation a place for each set of parameters that links pass together.
func (p *plan) addHoldings(op *operation, grants []links.Grant) {
	var groups [][]linkexpr.Ref
	for _, g := range grants {
		var joined []linkexpr.Ref
		for _, id := range g.IDs {
			joined = append(joined, id.To)
		}
		for i, group := range groups {
			if slices.ContainsFunc(group, func(r linkexpr.Ref) bool { return indexOf(joined, r) >= 0 }) {
				groups[i], joined = nil, append(group, slices.DeleteFunc(joined, func(r linkexpr.Ref) bool {
					return indexOf(group, r) >= 0
				})...)
			}
		}
		groups = append(slices.DeleteFunc(groups, func(g []linkexpr.Ref) bool { return g == nil }), joined)
	}
	for _, group := range groups {
		h := &holding{owner: op, parameters: group}
		op.holdings = append(op.holdings, h)
		name := op.stem
		for _, ref := range group {
			ask := httpmap.Value{
				Variable: p.variable(ref.Field(), op.asks()), From: ref.String(), Secret: isSecret(ref, grants),
			}
			h.asks, name = append(h.asks, ask), name+" "+mlname.Identifier(ref.Field(), "id")
		}
		h.name = p.nodes.Node(name, "P")
	}
}

func indexOf(refs []linkexpr.Ref, ref linkexpr.Ref) int {
	text := ref.String()
	return slices.IndexFunc(refs, func(r linkexpr.Ref) bool { return r.String() == text })
}

// isSecret reports whether a parameter, or anything that a link passes to it, is named like a credential.
func isSecret(parameter linkexpr.Ref, grants []links.Grant) bool {
	secret := func(r linkexpr.Ref) bool { return r.Source == linkexpr.Cookie || httpmap.IsSecret(r.Field()) }
	return secret(parameter) || slices.ContainsFunc(grants, func(g links.Grant) bool {
		return slices.ContainsFunc(g.IDs, func(id links.ID) bool {
			return slices.ContainsFunc(id.From.Refs, secret) && id.To.String() == parameter.String()
		})
	})
}

// addOutput makes a response hand out a grant's ids. Grants that read the same values share their variables.
func (p *plan) addOutput(o *outcome, asks []httpmap.Value, g links.Grant, target *operation) {
	h := target.holdings[slices.IndexFunc(target.holdings, func(h *holding) bool {
		return indexOf(h.parameters, g.IDs[0].To) >= 0
	})]
	gives, positions := make([]httpmap.Value, len(g.IDs)), make([]int, len(g.IDs))
	for i, id := range g.IDs {
		positions[i] = indexOf(h.parameters, id.To)
		gives[i] = httpmap.Value{From: id.From.String(), Secret: h.asks[positions[i]].Secret}
	}
	sameSource := func(a, b httpmap.Value) bool { return a.From == b.From && a.Secret == b.Secret }
	if at := slices.IndexFunc(o.gives, func(other []httpmap.Value) bool {
		return slices.EqualFunc(gives, other, sameSource)
	}); at >= 0 {
		gives = o.gives[at]
	} else {
		for i, id := range g.IDs {
			named := id.To
			if len(id.From.Refs) == 1 && id.From.Refs[0].Pattern == nil {
				named = id.From.Refs[0]
			}
			gives[i].Variable = p.variable("new "+named.Field(), slices.Concat(asks, slices.Concat(o.gives...), gives))
		}
		o.gives = append(o.gives, gives)
	}
	parts := slices.Repeat([]string{anyIDValue}, len(h.asks))
	for i, give := range gives {
		parts[positions[i]] = give.Variable
	}
	at := slices.IndexFunc(o.outputs, func(out output) bool { return out.place == h })
	if at < 0 {
		at, o.outputs = len(o.outputs), append(o.outputs, output{place: h})
	}
	if token := tuple(parts); !slices.Contains(o.outputs[at].tokens, token) {
		o.outputs[at].tokens = append(o.outputs[at].tokens, token)
	}
}

// numberedName matches the names that the net declares with any number after them, and those of its colour sets.
var numberedName = regexp.MustCompile(`^((` + ownedFunction + `|` + issuedValue + `|` + httpmap.Name +
	`_)\d*|[A-Z\d]+)$`)

// variable returns the ML variable for a name, or a numbered one if a transition already uses that.
func (p *plan) variable(name string, used []httpmap.Value) string {
	name = mlname.Identifier(name, "id")
	if numberedName.MatchString(name) {
		name = "the_" + name
	}
	for n, wanted := 2, name; ; n, wanted = n+1, fmt.Sprint(name, n) {
		if p.spelling[wanted] == "" {
			p.spelling[wanted] = p.values.Name(wanted, mlname.Value)
			p.variables = append(p.variables, p.spelling[wanted])
		}
		if !slices.ContainsFunc(used, func(v httpmap.Value) bool { return v.Variable == p.spelling[wanted] }) {
			return p.spelling[wanted]
		}
	}
}

// tuple writes the token of the client and the given ids.
func tuple(ids []string) string { return "(" + httpmap.Client + "," + strings.Join(ids, ",") + ")" }

func variablesOf(values []httpmap.Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Variable
	}
	return names
}

// printable keeps a name on one line, and free of what XML cannot hold.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
