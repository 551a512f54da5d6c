// Package spec reads what a net needs from an OpenAPI 3 or Swagger 2.0 document: operations, their parameters and
// schemas as kin-openapi's objects, and links.
//
// Here a fault may cost only the part that it is in, so kin-openapi does not read the text. Its loader refuses a whole
// document for one broken $ref, even an unused one, a repeated key, a "%YAML 1.2" line or a $ref to an $anchor, and
// knows nothing of our limits. With openapi2conv it refuses Gitea's document, where responses refer to schemas. Nor can
// it decode the parts alone: a server, parameter, schema or security scheme fails for any field of the wrong type, such
// as a port's default written as a number, or "required: true" on a property.
package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
)

// API is a document's operations, in the order written.
type API struct {
	Title string
	// Bases, Hosts and Keys are as in [httpmap.Map].
	Bases, Hosts, Keys []string
	Operations         []*Operation
}

// Operation is a method on a path.
type Operation struct {
	Method, Path, ID, Tag string
	// Parameters include those of the path item, and any that only the path template names.
	Parameters openapi3.Parameters
	Styles     []httpmap.Style
	// query is the schema of a parameter that is the whole query string.
	query *openapi3.Schema
	// Body is the schema of the request body, and nil if the operation takes none.
	Body *openapi3.Schema
	// Responses has at least one element.
	Responses []*Response
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Response is one declared status of an operation.
type Response struct {
	Status string
	// Schema is that of the body, and empty if none is given.
	Schema *openapi3.Schema
	// Headers are the names of the declared headers.
	Headers []string
	Links   []*Link
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// loader builds an API from a tree.
type loader struct {
	*tree
	api      API
	schemas  map[*yaml.Node]*openapi3.Schema
	unfilled []node
	// refSiblings is set from OpenAPI 3.1 on, where a schema's keywords beside its $ref apply too.
	refSiblings bool
	onAnyHost   bool
	// links and operations are kept until all operations are known, and the links can find their targets.
	links      []pendingLinks
	operations map[*yaml.Node]*Operation
}

// Load reads a document. The path, if there is one, is where its other files are looked for.
func Load(ctx context.Context, r io.Reader, path string, limits cpn.Limits) (*API, cpn.Diagnostics, error) {
	t, root, err := newTree(ctx, r, path, limits)
	if err != nil {
		return nil, nil, err
	}
	l := &loader{tree: t, schemas: map[*yaml.Node]*openapi3.Schema{}, operations: map[*yaml.Node]*Operation{}}
	if err := l.checkVersion(root); err != nil {
		return nil, nil, err
	}
	l.api.Title = l.get(l.get(root, "info"), "title").text()
	l.addBase(l.get(root, "basePath").text())
	if len(l.items(l.get(root, "servers"))) == 0 {
		l.addHost("//" + l.get(root, "host").text())
	}
	l.addServers(root)
	l.addKeys(root)
	l.refSiblings = l.get(root, "openapi").text() >= "3.1"
	paths := l.resolve(l.get(root, "paths"))
	l.warnOfRepeats(paths)
	for _, item := range l.members(paths) {
		if !strings.HasPrefix(item.key, "x-") {
			l.addPathItem(item.key, item.value)
		}
	}
	if l.onAnyHost {
		l.api.Hosts = nil
	}
	l.fillSchemas()
	for _, op := range l.api.Operations {
		op.addStyles()
	}
	l.addLinks()
	if l.err == nil && len(l.api.Operations) == 0 {
		l.err = errors.New(`the document has no operation under "paths"`)
		if len(l.diagnostics) > 0 {
			l.err = fmt.Errorf("%w; %s", l.err, l.diagnostics[0])
		}
	}
	if l.err != nil {
		return nil, nil, l.err
	}
	return &l.api, l.diagnostics, nil
}

func (l *loader) checkVersion(root node) error {
	version := cmp.Or(l.get(root, "openapi").text(), l.get(root, "swagger").text())
	switch major, _, _ := strings.Cut(version, "."); major {
	case "2", "3":
		return nil
	case "":
		return cmp.Or(l.err,
			errors.New(`not an OpenAPI document: it has no "openapi" or "swagger" version at its top level`))
	}
	return fmt.Errorf("OpenAPI version %s is not supported: cpnx reads 2.0 and 3.x", version)
}

func (l *loader) addPathItem(path string, written node) {
	// What stands beside a path item's $ref adds to what it names.
	members := l.members(written)
	item := l.resolve(written)
	if item.Node != written.Node {
		members = append(members, l.members(item)...)
		l.addServers(written)
	}
	l.addServers(item)
	l.warnOfRepeats(item)
	shared := l.items(cmp.Or(l.get(written, "parameters"), l.get(item, "parameters")))
	added := map[string]bool{}
	for _, m := range members {
		switch {
		case added[m.key]:
		case slices.Contains(methods, strings.ToLower(m.key)):
			l.addOperation(path, m, shared)
		case m.key == "additionalOperations":
			for _, other := range l.members(m.value) {
				l.addOperation(path, other, shared)
			}
		}
		added[m.key] = true
	}
}

func (l *loader) addOperation(path string, m member, sharedParameters []node) {
	n := l.resolve(m.value)
	op := &Operation{Method: strings.ToUpper(m.key), Path: path, ID: l.get(n, "operationId").text()}
	if tags := l.items(l.get(n, "tags")); len(tags) > 0 {
		op.Tag = tags[0].text()
	}
	l.addServers(n)
	if body := l.get(n, "requestBody"); body.Node != nil {
		op.Body = l.bodySchema(l.resolve(body))
		l.addEncodings(op, l.resolve(body))
	}
	for _, p := range slices.Concat(l.items(l.get(n, "parameters")), sharedParameters) {
		l.addParameter(op, l.resolve(p))
	}
	for _, name := range httpmap.PathParameters(path) {
		if op.Parameters.GetByInAndName(openapi3.ParameterInPath, name) == nil {
			parameter := openapi3.NewPathParameter(name).WithSchema(openapi3.NewSchema())
			op.Parameters = append(op.Parameters, &openapi3.ParameterRef{Value: parameter})
		}
	}
	l.addResponses(op, l.resolve(l.get(n, "responses")))
	l.api.Operations, l.operations[n.Node] = append(l.api.Operations, op), op
}

func (l *loader) addResponses(op *Operation, responses node) {
	l.warnOfRepeats(responses)
	for _, m := range l.members(responses) {
		if strings.HasPrefix(m.key, "x-") {
			continue
		}
		n := l.resolve(m.value)
		response := &Response{Status: m.key, Schema: l.bodySchema(n)}
		for _, header := range l.members(l.get(n, "headers")) {
			response.Headers = append(response.Headers, header.key)
		}
		op.Responses = append(op.Responses, response)
		l.links = append(l.links, pendingLinks{response, l.resolve(cmp.Or(l.get(n, "links"), l.get(n, "x-links")))})
	}
	if len(op.Responses) == 0 {
		op.Responses = []*Response{{Status: "default", Schema: openapi3.NewSchema()}}
	}
}
