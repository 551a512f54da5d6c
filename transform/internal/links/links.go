// Package links works out what a document's links say about ownership, and guesses links where it has none.
package links

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/words"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// Grant is a link that hands out ids: whoever gets the response may pass them, together, to the target.
type Grant struct {
	Source   *spec.Operation
	Response *spec.Response
	Target   *spec.Operation
	IDs      []ID
}

// ID is one value of a grant.
type ID struct {
	// From reads it from the source's exchange, and To from the target's request.
	From *linkexpr.Expr
	To   linkexpr.Ref
}

// Resolve returns the grants of an API's links. What is broken is a warning, and the rest stays.
func Resolve(api *spec.API) ([]Grant, cpn.Diagnostics) {
	var grants []Grant
	var diagnostics cpn.Diagnostics
	told := map[cpn.Diagnostic]bool{}
	for _, op := range api.Operations {
		for _, response := range op.Responses {
			for _, link := range response.Links {
				r := &resolver{Grant: Grant{Source: op, Response: response, Target: link.Target}, link: link}
				r.resolve()
				if len(r.IDs) > 0 {
					grants = append(grants, r.Grant)
				}
				for _, d := range r.diagnostics {
					if !told[d] {
						told[d], diagnostics = true, append(diagnostics, d)
					}
				}
			}
		}
	}
	return grants, diagnostics
}

// resolver makes the grant of one link.
type resolver struct {
	Grant
	link        *spec.Link
	diagnostics cpn.Diagnostics
}

func (r *resolver) tell(severity cpn.Severity, code, format string, args ...any) {
	message := fmt.Sprintf("link %q ", r.link.Name) + fmt.Sprintf(format, args...)
	r.diagnostics = append(r.diagnostics, cpn.Diagnostic{
		Severity: severity, Code: code, Message: message, Where: r.link.Where,
	})
}

func (r *resolver) resolve() {
	var strays []spec.Argument
	var named []string
	for _, argument := range r.link.Parameters {
		if to, ok := findParameter(r.Target, argument.Path[0]); ok {
			r.addParameter(argument.Value, to)
			named = append(named, to.Name)
		} else {
			strays = append(strays, argument)
		}
	}
	open := slices.DeleteFunc(httpmap.PathParameters(r.Target.Path), func(name string) bool {
		return slices.Contains(named, name)
	})
	for _, argument := range strays {
		name := argument.Path[0]
		switch {
		case len(strays) == 1 && len(open) == 1:
			r.tell(cpn.Warning, "link-parameter", "passes %q, which %s does not take; it is read as {%s}", name,
				r.Target, open[0])
			r.add(argument.Value, linkexpr.Ref{Source: linkexpr.Path, Name: open[0]})
		case r.Target.Body != nil && len(spec.Fields(r.Target.Body)) == 0:
			r.add(argument.Value, bodyField(name))
		default:
			r.tell(cpn.Warning, "broken-link", "passes %q, which %s does not take; it is left out", name, r.Target)
		}
	}
	for _, argument := range r.link.Body {
		r.addBody(argument)
	}
	r.dropPaging()
}

func bodyField(path ...string) linkexpr.Ref {
	return linkexpr.Ref{Source: linkexpr.Body, Pointer: path}
}

// findParameter returns what a key of a link's parameters stands for in the target's request.
func findParameter(target *spec.Operation, name string) (linkexpr.Ref, bool) {
	location, bare, _ := strings.Cut(name, ".")
	exact := func(p *openapi3.Parameter, name string) bool {
		return p.Name == name || p.In == openapi3.ParameterInHeader && strings.EqualFold(p.Name, name)
	}
	find := func(matches func(*openapi3.Parameter) bool) (linkexpr.Ref, bool) {
		at := slices.IndexFunc(target.Parameters, func(p *openapi3.ParameterRef) bool { return matches(p.Value) })
		if at < 0 {
			return linkexpr.Ref{}, false
		}
		return parameterRef(target.Parameters[at].Value), true
	}
	for _, matches := range []func(*openapi3.Parameter) bool{
		func(p *openapi3.Parameter) bool { return exact(p, name) && p.In == openapi3.ParameterInPath },
		func(p *openapi3.Parameter) bool { return exact(p, name) },
		func(p *openapi3.Parameter) bool { return exact(p, bare) && p.In == location },
	} {
		if ref, ok := find(matches); ok {
			return ref, true
		}
	}
	for _, p := range target.Parameters {
		object := parameterRef(p.Value)
		for member := range membersOf(target, object) {
			if ref := memberRef(object, member); name == ref.Name || name == object.Name+"."+member ||
				location == p.Value.In && bare == ref.Name {
				return ref, true
			}
		}
	}
	switch source, fields := linkexpr.Source(location), spec.Fields(target.Body); {
	case fields[name] != nil || fields[location] != nil:
		return bodyField(name), true
	case bare != "" && source == linkexpr.Body:
		return bodyField(bare), true
	case bare != "" && (source == linkexpr.Query || source == linkexpr.Header || source == linkexpr.Cookie):
		return linkexpr.Ref{Source: source, Name: bare}, true
	}
	return find(func(p *openapi3.Parameter) bool { return words.Key(p.Name) == words.Key(name) })
}

func parameterRef(p *openapi3.Parameter) linkexpr.Ref {
	return linkexpr.Ref{Source: linkexpr.Source(p.In), Name: p.Name}
}

// membersOf returns the fields of a parameter that is an object, and none for any other.
func membersOf(op *spec.Operation, ref linkexpr.Ref) map[string]*openapi3.Schema {
	if !slices.ContainsFunc(op.Styles, func(s httpmap.Style) bool {
		return s.Source == string(ref.Source) && s.Name == ref.Name && s.Shape == httpmap.Object
	}) {
		return nil
	}
	return spec.Fields(op.Parameters.GetByInAndName(string(ref.Source), ref.Name).Schema.Value)
}

func memberRef(object linkexpr.Ref, name string) linkexpr.Ref {
	return linkexpr.Ref{Source: object.Source, Name: object.Name + "[" + name + "]"}
}

// addParameter adds the value of a parameter. Of an object, the members that are named like ids count, or else all.
func (r *resolver) addParameter(value string, to linkexpr.Ref) {
	names := slices.Sorted(maps.Keys(membersOf(r.Target, to)))
	from, err := linkexpr.Parse(value)
	if err != nil || len(names) == 0 || len(from.Refs) != 1 || from.Refs[0].Source != linkexpr.Body {
		r.add(value, to)
		return
	}
	if slices.ContainsFunc(names, words.IsID) {
		names = slices.DeleteFunc(names, func(name string) bool { return !words.IsID(name) })
	}
	for _, name := range names {
		field := from.Refs[0]
		if len(names) > 1 || !words.IsID(field.Field()) {
			field.Pointer = append(slices.Clip(field.Pointer), name)
		}
		r.add(field.String(), memberRef(to, name))
	}
}

// add adds a value to the grant, unless it is broken or a constant that only sets an option.
func (r *resolver) add(value string, to linkexpr.Ref) {
	from, err := linkexpr.Parse(value)
	if err == nil {
		err = r.checkSource(from)
	}
	switch {
	case err != nil:
		r.tell(cpn.Warning, "broken-link", "passes no %q: %v", to.Field(), err)
	case len(from.Refs) == 0 && to.Source != linkexpr.Path && !words.IsID(to.Field()):
	case !slices.ContainsFunc(r.IDs, func(id ID) bool { return id.To.String() == to.String() }):
		r.IDs = append(r.IDs, ID{from, to})
	}
}

func (r *resolver) checkSource(from *linkexpr.Expr) error {
	for _, ref := range from.Refs {
		switch {
		case ref.Source == linkexpr.Body && !ref.Response && r.Source.Body == nil:
			return fmt.Errorf("it reads %s, but %s has no request body", ref, r.Source)
		case ref.Source == linkexpr.Path && !slices.Contains(httpmap.PathParameters(r.Source.Path), ref.Name):
			return fmt.Errorf("it reads %s, but %s has no such parameter", ref, r.Source)
		}
	}
	return nil
}

// addBody adds a value for the request body. A client edits an object before it sends it back, so of a whole
// object only the ids that both sides declare are held against it.
func (r *resolver) addBody(argument spec.Argument) {
	fields := spec.Fields(r.Target.Body)
	from, err := linkexpr.Parse(argument.Value)
	if err != nil || len(argument.Path) > 0 || len(fields) == 0 || len(from.Refs) != 1 ||
		from.Refs[0].Source != linkexpr.Body {
		r.add(argument.Value, bodyField(argument.Path...))
		return
	}
	object, schema := from.Refs[0], r.Source.Body
	if object.Response {
		schema = r.Response.Schema
	}
	for _, segment := range object.Pointer {
		if segment != "*" {
			schema = spec.Fields(schema)[segment]
		}
	}
	offered, before := spec.Fields(schema), len(r.IDs)
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return !words.IsID(name) })
	for _, name := range ids {
		field := object
		field.Pointer = append(slices.Clip(object.Pointer), name)
		switch scalar := len(offered) == 0 && words.IsID(object.Field()); {
		case scalar && (len(ids) == 1 || words.Key(name) == words.Key(object.Field())):
			r.add(argument.Value, bodyField(name))
		case !scalar && (len(offered) == 0 || offered[name] != nil):
			r.add(field.String(), bodyField(name))
		}
	}
	if len(r.IDs) == before {
		r.tell(cpn.Warning, "link-body",
			"passes a whole body in which no field is named like an id; write requestBody: {FIELD: EXPRESSION}")
	}
}

// dropPaging removes what only moves through a list: a page number is nobody's property.
func (r *resolver) dropPaging() {
	if len(r.IDs) == 0 {
		return
	}
	inPath := func(id ID) bool { return id.To.Source == linkexpr.Path }
	paging := func(id ID) bool { return !inPath(id) && words.IsPaging(id.To.Field()) }
	otherObject := func(id ID) bool {
		return inPath(id) && id.From.String() != id.To.String() && !words.IsPaging(id.To.Name)
	}
	if r.Source == r.Target && (slices.ContainsFunc(r.IDs, paging) || !slices.ContainsFunc(r.IDs, otherObject)) {
		r.IDs = nil
	}
	if r.IDs = slices.DeleteFunc(r.IDs, paging); len(r.IDs) == 0 {
		r.tell(cpn.Info, "paging-link", "pages through %s, and grants nothing", cmp.Or(r.Target.ID, r.Target.String()))
	}
}
