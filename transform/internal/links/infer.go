package links

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// Guess is an inferred grant of one id.
type Guess struct {
	Grant
	Reason string
}

// Diagnostic tells of the guess.
func (g Guess) Diagnostic() cpn.Diagnostic {
	return cpn.Diagnostic{Severity: cpn.Info, Code: "inferred-link", Message: fmt.Sprintf("%s %s gives %s to %s as %s: %s",
		g.Source, g.Response.Status, g.IDs[0].From, g.Target, g.IDs[0].To.Field(), g.Reason)}
}

// FileLink returns the guess as an entry of a links file.
func (g Guess) FileLink() spec.FileLink {
	link := spec.FileLink{From: g.Source.String(), Status: g.Response.Status, To: g.Target.String(), Reason: g.Reason}
	if from, to := g.IDs[0].From.String(), g.IDs[0].To; to.Source == linkexpr.Body {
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
}

// Infer guesses grants from the names in paths and schemas, leaving out those that are written.
// Each guess passes one id, so an operation's ids are checked one by one.
func Infer(api *spec.API, written []Grant) []Guess {
	consumers := map[subject][]consumer{}
	for _, op := range api.Operations {
		addConsumers(consumers, op)
	}
	type slot struct {
		target *spec.Operation
		to     string
	}
	type link struct {
		slot
		response *spec.Response
		from     string
	}
	known, inTuple := map[link]bool{}, map[slot]bool{}
	for _, g := range written {
		for _, id := range g.IDs {
			s := slot{g.Target, id.To.String()}
			known[link{s, g.Response, id.From.String()}], inTuple[s] = true, inTuple[s] || len(g.IDs) > 1
		}
	}
	var guesses []Guess
	for _, op := range api.Operations {
		for _, response := range op.Responses {
			if !op.Succeeds(response) || op.Method == "DELETE" {
				continue
			}
			for _, offer := range offers(op, response) {
				for _, c := range consumers[offer.subject] {
					// A guess must not loosen a tuple that a written link holds together.
					l := link{slot{c.op, c.to.String()}, response, offer.from.String()}
					if known[l] || inTuple[l.slot] || c.op == op && offer.main {
						continue
					}
					known[l] = true
					guesses = append(guesses, Guess{Grant{op, response, c.op, []ID{{offer.from.Expr(), c.to}}}, offer.reason})
				}
			}
		}
	}
	return guesses
}

func addConsumers(consumers map[subject][]consumer, op *spec.Operation) {
	add := func(s subject, to linkexpr.Ref) { consumers[s] = append(consumers[s], consumer{op, to}) }
	// Outside the path, only a name such as "basketId" says clearly enough that it names an object.
	addForeignKey := func(name string, to linkexpr.Ref) {
		if resource, id := splitID(name); id != "" && len(resource) > 0 && !isPaging(name) {
			add(subject{strings.Join(resource, ""), id}, to)
		}
	}
	for _, ref := range op.Parameters {
		switch p := ref.Value; {
		case p.In == openapi3.ParameterInQuery:
			addForeignKey(p.Name, parameterRef(p))
		case p.In == openapi3.ParameterInPath && len(p.Schema.Value.Enum) == 0 && !isPaging(p.Name):
			before, _, _ := strings.Cut(op.Path, "{"+p.Name+"}")
			for _, s := range pathSubjects(collection(before), p.Name) {
				add(s, parameterRef(p))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Fields(op.Body))) {
		addForeignKey(name, bodyField(name))
	}
}

// pathSubjects returns what a path parameter that follows a collection's name may stand for.
func pathSubjects(collection []string, name string) []subject {
	in := strings.Join(collection, "")
	resource, id := splitID(name)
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
	default:
		return []subject{{in, named}, {in, strings.TrimPrefix(named, in)}}
	}
}

// collection returns the words of the last segment of a path that is not a parameter.
func collection(path string) []string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if segment != "" && len(httpmap.PathParameters(segment)) == 0 && !strings.Contains(segment, "{") {
			name, _, _ := strings.Cut(segment, ".")
			return words(name)
		}
	}
	return nil
}
