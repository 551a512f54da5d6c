package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"
)

// bodySchema returns the schema of a request body or response: that of its JSON content if it has several kinds.
func (l *loader) bodySchema(owner node) *openapi3.Schema {
	content := l.members(l.get(owner, "content"))
	if len(content) > 0 {
		at := slices.IndexFunc(content, func(m member) bool { return strings.Contains(m.key, "json") })
		owner = l.resolve(content[max(at, 0)].value)
	}
	return l.schema(cmp.Or(l.get(owner, "schema"), l.get(owner, "itemSchema")))
}

// schema returns the shape of a value, for fillSchemas to complete. It may hold cycles. Its title is the name that
// references know it by, and all that it combines with allOf, oneOf and anyOf is in AllOf, since any of them may bring
// a field.
func (l *loader) schema(written node) *openapi3.Schema {
	n := l.shapeOf(written)
	s := l.schemas[n.Node]
	if s == nil {
		s = &openapi3.Schema{Properties: openapi3.Schemas{}}
		l.schemas[n.Node] = s
		l.unfilled = append(l.unfilled, n)
	}
	if ref := l.get(written, "$ref").text(); ref != "" && n.Node != nil && n.Node != written.Node {
		file, pointer := splitReference(ref)
		s.Title = strings.TrimSuffix(path.Base(file), path.Ext(file))
		if len(pointer) > 0 {
			s.Title = pointer[len(pointer)-1]
		}
	}
	return s
}

var shapeKeywords = []string{"properties", "items", "prefixItems", "allOf", "oneOf", "anyOf", "type", "format", "enum"}

// shapeOf follows a schema's references to the first one that says something of its own.
func (l *loader) shapeOf(written node) node {
	n := written
	for hops := l.limits.Nesting; l.refSiblings && hops > 0 && l.get(n, "$ref").text() != ""; hops-- {
		if slices.ContainsFunc(shapeKeywords, func(key string) bool { return l.get(n, key).Node != nil }) {
			return n
		}
		n, _ = l.find(l.get(n, "$ref"), &hops) // resolve tells of a fault
	}
	return l.resolve(written)
}

// fillSchemas works through a queue, since references can chain schemas deeper than a stack goes.
func (l *loader) fillSchemas() {
	for i := 0; i < len(l.unfilled); i++ {
		l.fillSchema(l.schemas[l.unfilled[i].Node], l.unfilled[i])
	}
}

func (l *loader) fillSchema(s *openapi3.Schema, n node) {
	if ref := cmp.Or(l.get(n, "$ref"), l.get(n, "$dynamicRef")); ref.text() != "" {
		// Under a node of its own, the reference has no siblings.
		bare := &yaml.Node{
			Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "$ref"}, ref.Node},
		}
		s.AllOf = append(s.AllOf, l.schema(node{bare, n.file}).NewRef())
	}
	s.Format = l.get(n, "format").text()
	kind := l.get(n, "type")
	for _, name := range append(l.items(kind), kind) {
		if name.text() != "" {
			s.Type = new(append(*cmp.Or(s.Type, &openapi3.Types{}), name.text()))
		}
	}
	for _, choice := range l.items(l.get(n, "enum")) {
		s.Enum = append(s.Enum, choice.text())
	}
	for _, property := range l.members(l.get(n, "properties")) {
		s.Properties[property.key] = l.schema(property.value).NewRef()
	}
	if items := l.get(n, "items"); items.Node != nil {
		s.Items = l.schema(items).NewRef()
	}
	for _, key := range []string{"allOf", "oneOf", "anyOf", "prefixItems"} {
		for _, part := range l.items(l.get(n, key)) {
			s.AllOf = append(s.AllOf, l.schema(part).NewRef())
		}
	}
}

// Parts returns a schema with all that it combines and, since a pointer passes through arrays, their elements.
func Parts(s *openapi3.Schema) []*openapi3.Schema {
	if s == nil {
		return nil
	}
	parts, seen := []*openapi3.Schema{s}, map[*openapi3.Schema]bool{s: true}
	for i := 0; i < len(parts); i++ {
		for _, ref := range append(slices.Clip(parts[i].AllOf), parts[i].Items) {
			if ref != nil && !seen[ref.Value] {
				seen[ref.Value], parts = true, append(parts, ref.Value)
			}
		}
	}
	return parts
}

// Fields returns the properties of all the parts of a schema.
func Fields(s *openapi3.Schema) map[string]*openapi3.Schema {
	fields := map[string]*openapi3.Schema{}
	for _, part := range Parts(s) {
		for name, property := range part.Properties {
			fields[name] = cmp.Or(fields[name], property.Value)
		}
	}
	return fields
}
