package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// Link is a link as it is written, with its target found.
type Link struct {
	Name   string
	Where  cpn.Location
	Target *Operation
	// Parameters have a path of one key. The path of a Body argument leads into the request body, with * for the
	// elements of an array, and is empty for the whole body.
	Parameters, Body []Argument
}

// Argument is a constant or runtime expression that a link passes.
type Argument struct {
	Path  []string
	Value string
}

type pendingLinks struct {
	response *Response
	links    node
}

// directory finds operations by the names that links give them.
type directory struct {
	byID, byRequest map[string]*Operation
}

func newDirectory(api *API) directory {
	d := directory{map[string]*Operation{}, map[string]*Operation{}}
	for _, op := range slices.Backward(api.Operations) {
		d.byID[op.ID], d.byRequest[op.String()] = op, op
	}
	delete(d.byID, "")
	return d
}

func (d directory) request(method, path string) *Operation {
	return d.byRequest[strings.ToUpper(method)+" "+path]
}

func (l *loader) addLinks() {
	operations := newDirectory(&l.api)
	for _, pending := range l.links {
		l.warnOfRepeats(pending.links)
		for _, m := range l.members(pending.links) {
			n := l.resolve(m.value)
			if n.Node == nil {
				continue
			}
			if target, err := l.target(n, operations); err != nil {
				l.warn(m.at, "broken-link", "link %q is left out: %v", m.key, err)
			} else {
				pending.response.Links = append(pending.response.Links, l.link(m.key, m.at, target, n))
			}
		}
	}
}

func (l *loader) target(link node, operations directory) (*Operation, error) {
	id, ref := l.get(link, "operationId").text(), l.get(link, "operationRef")
	switch op := operations.byID[id]; {
	case op != nil:
		return op, nil
	case ref.text() == "" && id == "":
		return nil, errors.New("it has neither operationId nor operationRef")
	case ref.text() == "":
		return nil, fmt.Errorf("no operation has the operationId %q", id)
	}
	// Two paths can share one path item, and a file can mean the paths of the document that includes it.
	if file, pointer := splitReference(ref.text()); file == "" && len(pointer) == 3 && pointer[0] == "paths" {
		if op := operations.request(pointer[2], pointer[1]); op != nil {
			return op, nil
		}
	}
	n, err := l.find(ref, new(l.limits.Nesting))
	if n = l.resolve(n); err == nil && (n.Node == nil || l.operations[n.Node] == nil) {
		err = errors.New("that is not one of the document's operations")
	}
	if err != nil {
		return nil, fmt.Errorf("operationRef %q: %w", ref.text(), err)
	}
	return l.operations[n.Node], nil
}

func (t *tree) link(name string, at cpn.Location, target *Operation, n node) *Link {
	link := &Link{Name: name, Where: at, Target: target, Body: t.arguments(nil, t.get(n, "requestBody"))}
	for _, m := range t.members(t.get(n, "parameters")) {
		for _, value := range append(t.items(m.value), m.value) {
			if value.text() != "" {
				link.Parameters = append(link.Parameters, Argument{[]string{m.key}, value.text()})
				break
			}
		}
	}
	return link
}

// arguments lists the scalars in a value, each with the path to it.
func (t *tree) arguments(path []string, n node) []Argument {
	if len(path) > t.limits.Nesting {
		t.err = cmp.Or(t.err, yamlio.TooDeep(t.limits))
	}
	if n.is(yaml.ScalarNode) && n.text() != "" {
		t.spend(n, len(path))
		return []Argument{{slices.Clone(path), n.text()}}
	}
	var all []Argument
	for _, m := range t.members(n) {
		all = append(all, t.arguments(append(path, m.key), m.value)...)
	}
	for _, item := range t.items(n) {
		all = append(all, t.arguments(append(path, "*"), item)...)
	}
	return all
}
