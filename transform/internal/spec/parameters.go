package spec

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/words"
)

// collectionStyles are the styles for Swagger's collectionFormat, but for those that use commas or repeat the name.
var collectionStyles = map[string]string{
	"ssv": openapi3.SerializationSpaceDelimited, "pipes": openapi3.SerializationPipeDelimited,
	"tsv": httpmap.TabDelimited,
}

// addParameter adds a parameter unless the operation overrides it. Swagger's body and form parameters make the body.
func (l *loader) addParameter(op *Operation, n node) {
	name, in := l.get(n, "name").text(), l.get(n, "in").text()
	hasContent := l.get(n, "content").Node != nil
	var schema *openapi3.Schema
	if hasContent {
		schema = l.bodySchema(n)
	} else {
		schema = l.schema(cmp.Or(l.get(n, "schema"), n))
	}
	switch in {
	case "body":
		op.Body = cmp.Or(op.Body, schema)
	case "formData":
		form := openapi3.NewObjectSchema().WithProperty(name, schema)
		if op.Body != nil {
			form.AllOf = openapi3.SchemaRefs{op.Body.NewRef()}
		}
		op.Body = form
		if l.get(n, "type").text() == openapi3.TypeArray {
			op.addFormList(name, collectionStyles[l.get(n, "collectionFormat").text()])
		}
	case "querystring":
		op.query = schema
	case openapi3.ParameterInPath, openapi3.ParameterInQuery, openapi3.ParameterInHeader, openapi3.ParameterInCookie:
		misplaced := in == openapi3.ParameterInPath && !slices.Contains(httpmap.PathParameters(op.Path), name)
		if name == "" || misplaced || op.Parameters.GetByInAndName(in, name) != nil {
			return
		}
		p := &openapi3.Parameter{Name: name, In: in, Schema: schema.NewRef()}
		p.Style = cmp.Or(l.get(n, "style").text(), collectionStyles[l.get(n, "collectionFormat").text()])
		if explode := l.get(n, "explode"); explode.text() != "" {
			p.Explode = new(explode.isTrue())
		}
		p.AllowReserved = l.get(n, "allowReserved").isTrue() || l.get(n, "x-ms-skip-url-encoding").isTrue()
		if content := l.members(l.get(n, "content")); len(content) > 0 && strings.Contains(content[0].key, "json") {
			p.Style = httpmap.JSON
		}
		op.Parameters = append(op.Parameters, &openapi3.ParameterRef{Value: p})
	}
}

// addEncodings notes the fields of a form whose elements are joined in one value.
func (l *loader) addEncodings(op *Operation, body node) {
	form := l.resolve(l.get(l.get(body, "content"), "application/x-www-form-urlencoded"))
	for _, field := range l.members(l.get(form, "encoding")) {
		style, explode := l.get(field.value, "style").text(), l.get(field.value, "explode")
		if strings.HasSuffix(style, "Delimited") || explode.text() != "" && !explode.isTrue() {
			op.addFormList(field.key, style)
		}
	}
}

func (o *Operation) addFormList(name, style string) {
	o.Styles = append(o.Styles,
		httpmap.Style{Source: "body", Name: name, Style: cmp.Or(style, "form"), Shape: httpmap.Array})
}

// addStyles completes the parameters, once their schemas are filled.
func (o *Operation) addStyles() {
	fields := Fields(o.query)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parameter := openapi3.NewQueryParameter(name).WithSchema(fields[name])
		o.Parameters = append(o.Parameters, &openapi3.ParameterRef{Value: parameter})
	}
	for _, ref := range o.Parameters {
		p := ref.Value
		method, err := p.SerializationMethod()
		if err != nil {
			continue
		}
		style := httpmap.Style{Source: p.In, Name: p.Name, Style: method.Style, Shape: shapeOf(p)}
		if style.Shape == httpmap.Object {
			style.Explode = method.Explode
		}
		switch {
		case style.Shape != "", style.Style == httpmap.JSON:
		case style.Style == openapi3.SerializationLabel, style.Style == openapi3.SerializationMatrix:
		case takesSlashes(p):
			style.Style = httpmap.Slashes
		default:
			continue
		}
		o.Styles = append(o.Styles, style)
	}
}

func shapeOf(p *openapi3.Parameter) string {
	parts := Parts(p.Schema.Value)
	switch {
	case slices.ContainsFunc(parts, func(s *openapi3.Schema) bool {
		return s.Type.Includes(openapi3.TypeArray) || s.Items != nil
	}):
		return httpmap.Array
	case p.Style == openapi3.SerializationDeepObject || len(Fields(p.Schema.Value)) > 0 ||
		p.Schema.Value.Type.Is(openapi3.TypeObject):
		return httpmap.Object
	}
	return ""
}

// takesSlashes goes by the name too, as in {filepath}, since OpenAPI has no way to say it.
func takesSlashes(p *openapi3.Parameter) bool {
	return p.In == openapi3.ParameterInPath &&
		(p.AllowReserved || p.Schema.Value.Format == "path" || strings.HasSuffix(words.Key(p.Name), "path"))
}
