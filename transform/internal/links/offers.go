package links

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/words"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// offer is a value in a response, with what it may be.
type offer struct {
	subject
	from   linkexpr.Ref
	reason string
	// main is set on an attribute of the object that the response is about.
	main bool
	form idForm
}

// Objects nested deeper than this are mentioned rather than handed out. Wrappers count only towards maxPointer.
const maxNesting, maxPointer = 1, 4

var (
	wrappers = []string{
		"data", "item", "result", "value", "record", "content", "payload", "entry", "object", "list",
		"embedded", "response",
	}
	// decorations are the words of a schema's name that say nothing of its resource.
	decorations = []string{"dto", "response", "model", "schema", "resource", "entity", "detail", "summary", "info",
		"view", "read", "out", "output", "full", "base", "get", "list", "created", "result"}
	lastSegment = regexp.MustCompile(`([^/?#]+)/?(?:[?#].*)?$`)
)

// object is a part of a response's body.
type object struct {
	schema  *openapi3.Schema
	pointer []string
	// name is what the path, or the field that holds the object, calls it.
	name    []string
	nesting int
}

// offers lists what a response may hand out, outermost first.
func offers(op *spec.Operation, response *spec.Response) []offer {
	var all []offer
	resource := collection(op.Path)
	if op.Method == "POST" && slices.ContainsFunc(response.Headers, func(h string) bool {
		return strings.EqualFold(h, "Location")
	}) {
		all = append(all, offer{
			subject: subject{strings.Join(resource, ""), "id"},
			from:    linkexpr.Ref{Response: true, Source: linkexpr.Header, Name: "Location", Pattern: lastSegment},
			reason:  fmt.Sprintf("the Location header ends in the id of the new %s", strings.Join(resource, " ")),
		})
	}
	for queue := []object{{schema: response.Schema, name: resource}}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		fields, kinds := spec.Fields(o.schema), o.kinds()
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			inner := object{fields[name], append(slices.Clip(o.pointer), name), words.Split(name), o.nesting + 1}
			if len(spec.Fields(inner.schema)) == 0 {
				all = append(all, o.fieldOffers(kinds, formOf(inner.schema),
					linkexpr.Ref{Response: true, Source: linkexpr.Body, Pointer: inner.pointer})...)
				continue
			}
			if slices.Contains(wrappers, words.Key(name)) {
				inner.name, inner.nesting = o.name, o.nesting
			} else if fields["id"] == nil && o.nesting == 0 && words.Key(name) == strings.Join(o.name, "") {
				inner.nesting = 0
			}
			if inner.nesting <= maxNesting && len(inner.pointer) < maxPointer {
				queue = append(queue, inner)
			}
		}
	}
	return all
}

// kinds returns the resources that the object may be: by its name, and by the names of its schemas.
func (o object) kinds() [][]string {
	kinds := [][]string{o.name}
	for _, part := range spec.Parts(o.schema) {
		name := part.Title[strings.LastIndexByte(part.Title, '.')+1:]
		if kind := slices.DeleteFunc(words.Split(name), func(w string) bool {
			return slices.Contains(decorations, w)
		}); len(kind) > 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (o object) fieldOffers(kinds [][]string, form idForm, from linkexpr.Ref) []offer {
	var all []offer
	name := from.Pointer[len(from.Pointer)-1]
	add := func(resource []string, attribute string, main bool, reason string) {
		all = append(all, offer{subject{strings.Join(resource, ""), attribute}, from, reason, main, form})
	}
	resource, id := words.SplitID(name)
	if id == "" || len(resource) == 0 {
		for _, kind := range kinds {
			add(kind, words.Key(name), o.nesting == 0,
				fmt.Sprintf("it is the %s of the resource %q", name, strings.Join(kind, " ")))
		}
		add(nil, words.Key(name), o.nesting == 0, "it has the name of the parameter")
		return all
	}
	// A name such as "primary_contact_id" is a role followed by a resource.
	for i := range resource {
		own := o.nesting == 0 && slices.ContainsFunc(kinds, func(kind []string) bool {
			return slices.Equal(kind, resource)
		})
		add(resource[i:], id, own,
			fmt.Sprintf("%s is named after the resource %q", name, strings.Join(resource[i:], " ")))
	}
	role := strings.Join(resource, " ")
	switch resource[len(resource)-1] {
	case "parent":
		for _, kind := range kinds {
			add(kind, id, false,
				fmt.Sprintf("the %s of the resource %q is of its own kind", role, strings.Join(kind, " ")))
		}
	case "owner", "author", "creator", "assignee":
		add([]string{"user"}, id, false, fmt.Sprintf("the %s is taken to be a user", role))
	}
	return all
}
