package links

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/words"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// Guess is an inferred link: a value in a response, for one parameter of some operations.
type Guess struct {
	Source   *spec.Operation
	Response *spec.Response
	ID       ID
	Targets  []*spec.Operation
	Reason   string
}

// Grants returns a grant for each target.
func (g *Guess) Grants() []Grant {
	grants := make([]Grant, len(g.Targets))
	for i, target := range g.Targets {
		grants[i] = Grant{g.Source, g.Response, target, []ID{g.ID}}
	}
	return grants
}

// Diagnostic tells of the guess.
func (g *Guess) Diagnostic() cpn.Diagnostic {
	return cpn.Diagnostic{Severity: cpn.Info, Code: "inferred-link",
		Message: fmt.Sprintf("%s %s gives %s as %s to %s: %s",
			g.Source, g.Response.Status, g.ID.From, g.ID.To.Field(), strings.Join(g.FileLink().To, ", "), g.Reason)}
}

// FileLink returns the guess as an entry of a links file.
func (g *Guess) FileLink() spec.FileLink {
	link := spec.FileLink{From: g.Source.String(), Status: g.Response.Status, Reason: g.Reason}
	for _, target := range g.Targets {
		link.To = append(link.To, target.String())
	}
	if from, to := g.ID.From.String(), g.ID.To; to.Source == linkexpr.Body {
		link.RequestBody = map[string]string{to.Pointer[0]: from}
	} else {
		link.Parameters = map[string]string{string(to.Source) + "." + to.Name: from}
	}
	return link
}

// subject is what a field or parameter holds: an attribute, such as the id, of a kind of resource.
// Without a resource it is known by the attribute's name alone.
type subject struct{ resource, attribute string }

// consumer is a place in a request that names an object.
type consumer struct {
	op *spec.Operation
	to linkexpr.Ref
	// text is that of to, and form that of its values.
	text string
	form idForm
}

// slot is a parameter of an operation, and feed a value that goes into it.
type (
	slot struct {
		target *spec.Operation
		to     string
	}
	feed struct {
		slot
		response *spec.Response
		from     string
	}
)

// inference holds what is known while links are guessed.
type inference struct {
	consumers map[subject][]consumer
	known     map[feed]bool
	// inTuple marks the parameters that a written link passes together with others, which a guess must not loosen.
	inTuple map[slot]bool
	guesses []*Guess
	// links counts the targets of the guesses.
	links int
}

// Infer guesses links from the names in paths and schemas, leaving out those that are written.
// Each guess passes one id, so an operation's ids are checked one by one. Since each source of an id is
// linked to each of its targets, it stops at a limit.
func Infer(api *spec.API, written []Grant, limit int) ([]*Guess, error) {
	in := &inference{consumers: map[subject][]consumer{}, known: map[feed]bool{}, inTuple: map[slot]bool{}}
	for _, g := range written {
		for _, id := range g.IDs {
			s := slot{g.Target, id.To.String()}
			in.known[feed{s, g.Response, id.From.String()}], in.inTuple[s] = true, in.inTuple[s] || len(g.IDs) > 1
		}
	}
	for _, op := range api.Operations {
		addConsumers(in.consumers, op)
	}
	// What no path names is not an object of this API, such as the id of a record in another system.
	maps.DeleteFunc(in.consumers, func(_ subject, consumers []consumer) bool {
		return !slices.ContainsFunc(consumers, func(c consumer) bool { return c.to.Source == linkexpr.Path })
	})
	for _, op := range api.Operations {
		for _, response := range op.Responses {
			if op.Succeeds(response) && op.Method != "DELETE" {
				for _, o := range offers(op, response) {
					in.addGuesses(op, response, o)
					if in.links > limit {
						return nil, &cpn.LimitError{What: "guessed links", Limit: int64(limit), Flag: "max-guesses"}
					}
				}
			}
		}
	}
	return in.guesses, nil
}

func (in *inference) addGuesses(op *spec.Operation, response *spec.Response, o offer) {
	byParameter := map[string]*Guess{}
	from := o.from.String()
	for _, c := range in.consumers[o.subject] {
		f := feed{slot{c.op, c.text}, response, from}
		if !o.form.fits(c.form) || in.known[f] || in.inTuple[f.slot] ||
			c.op == op && (o.main || c.to.Source != linkexpr.Path) {
			continue
		}
		g := byParameter[f.to]
		if g == nil {
			g = &Guess{Source: op, Response: response, ID: ID{o.from.Expr(), c.to}, Reason: o.reason}
			byParameter[f.to], in.guesses = g, append(in.guesses, g)
		}
		in.known[f], g.Targets = true, append(g.Targets, c.op)
		in.links++
	}
}

func addConsumers(consumers map[subject][]consumer, op *spec.Operation) {
	add := func(s subject, to linkexpr.Ref, schema *openapi3.Schema) {
		c := consumer{op, to, to.String(), formOf(schema)}
		consumers[s] = append(consumers[s], c)
		if c.form == uuidForm && s.attribute == "id" {
			for _, other := range []subject{{s.resource, "uuid"}, {s.resource, "guid"}} {
				consumers[other] = append(consumers[other], c)
			}
		}
	}
	// Outside the path, only a name such as "basketId" says clearly enough that it names an object.
	addForeignKey := func(name string, to linkexpr.Ref, schema *openapi3.Schema) {
		if resource, id := words.SplitID(name); id != "" && len(resource) > 0 && !words.IsPaging(name) {
			add(subject{strings.Join(resource, ""), id}, to, schema)
		}
	}
	for _, ref := range op.Parameters {
		switch p := ref.Value; {
		case p.In == openapi3.ParameterInQuery:
			addForeignKey(p.Name, parameterRef(p), p.Schema.Value)
			members := membersOf(op, parameterRef(p))
			for _, name := range slices.Sorted(maps.Keys(members)) {
				addForeignKey(name, memberRef(parameterRef(p), name), members[name])
			}
		case p.In == openapi3.ParameterInPath && len(p.Schema.Value.Enum) == 0 && !words.IsPaging(p.Name):
			before, _, _ := strings.Cut(op.Path, "{"+p.Name+"}")
			for _, s := range pathSubjects(collection(before), p.Name) {
				add(s, parameterRef(p), p.Schema.Value)
			}
		}
	}
	fields := spec.Fields(op.Body)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		addForeignKey(name, bodyField(name), fields[name])
	}
}

// idForm is what a schema allows an id to look like. A plain string may hold any, a number's digits too.
type idForm int

const (
	anyForm idForm = iota
	numberForm
	uuidForm
	// noIDForm is that of Booleans and dates.
	noIDForm
)

func (f idForm) fits(other idForm) bool {
	return f != noIDForm && other != noIDForm && (f == other || f == anyForm || other == anyForm)
}

func formOf(schema *openapi3.Schema) idForm {
	forms := map[idForm]bool{}
	for _, s := range spec.Parts(schema) {
		number := s.Type.Includes(openapi3.TypeInteger) || s.Type.Includes(openapi3.TypeNumber)
		switch {
		case s.Format == "uuid" || s.Format == "guid":
			forms[uuidForm] = true
		case s.Format == "date-time" || s.Type.Is(openapi3.TypeBoolean):
			forms[noIDForm] = true
		case s.Type.Includes(openapi3.TypeString):
			forms[anyForm] = true
		case number:
			forms[numberForm] = true
		}
	}
	if all := slices.Collect(maps.Keys(forms)); len(all) == 1 {
		return all[0]
	}
	return anyForm
}

// pathSubjects returns what a path parameter that follows a collection's name may stand for.
func pathSubjects(collection []string, name string) []subject {
	in := strings.Join(collection, "")
	resource, id := words.SplitID(name)
	switch named := strings.Join(resource, ""); {
	case id != "" && named == "":
		return []subject{{in, id}}
	case id != "" && (named == in || strings.HasPrefix(in, named)):
		return []subject{{named, id}, {in, id}}
	case id != "":
		return []subject{{named, id}}
	case named == in:
		return []subject{{in, "id"}}
	case strings.HasSuffix(named, "id"):
		return []subject{{in, "id"}, {"", named}}
	case len(resource) > 1 || named == "username":
		return []subject{{in, strings.TrimPrefix(named, in)}, {"", named}}
	default: // a word such as "name" or "slug", which many resources have
		return []subject{{in, named}}
	}
}

// collection returns the words of the last segment of a path that is not a parameter.
func collection(path string) []string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if segment != "" && !strings.Contains(segment, "{") {
			name, _, _ := strings.Cut(segment, ".")
			return words.Split(name)
		}
	}
	return nil
}
