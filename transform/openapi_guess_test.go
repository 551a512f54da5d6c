package transform_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/transform"
)

// guessed lists the fields of a response's schema that are linked to a parameter with another.
func guessed(t *testing.T, version, response, parameter string) string {
	t.Helper()
	_, diagnostics, err := fromText(fmt.Sprintf(`
openapi: %s
paths:
  /cars: {get: {responses: {200: {content: {application/json: {schema: %s}}}}}}
  /cars/{carId}: {get: {parameters: [{name: carId, in: path, schema: %s}]}}
components:
  schemas:
    Base: {$anchor: base, $id: 'https://h.example/schemas/base', properties: {id: {}}}
    More: {$ref: '#/components/schemas/Base', properties: {carId: {}}}`, version, response, parameter),
		"", transform.OpenAPIOptions{InferLinks: true})
	if err != nil {
		t.Fatal(err)
	}
	var fields []string
	for _, d := range diagnostics {
		if _, rest, ok := strings.Cut(d.Message, "gives $response.body#/"); ok {
			fields = append(fields, strings.Fields(rest)[0])
		}
	}
	return strings.Join(fields, " ")
}

func TestGuessesFollowSchemas(t *testing.T) {
	const both = "{properties: {id: {type: integer}, uuid: {type: string, format: uuid}}}"
	for _, c := range []struct{ version, response, parameter, want string }{
		{"3.0.3", both, "{type: string, format: uuid}", "uuid"},
		{"3.0.3", both, "{type: string}", "id"},
		{"3.0.3", "{properties: {id: {type: string, format: uuid}}}", "{type: integer}", ""},
		{"3.0.3", "{properties: {id: {type: boolean}}}", "{}", ""},
		{"3.0.3", "{$ref: '#/components/schemas/More'}", "{}", "id"},
		{"3.1.0", "{$ref: '#/components/schemas/More'}", "{}", "carId id"},
		{"3.1.0", "{$ref: '#base'}", "{}", "id"},
		{"3.1.0", "{$ref: 'https://h.example/schemas/base'}", "{}", "id"},
	} {
		if got := guessed(t, c.version, c.response, c.parameter); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestGuessingStopsAtItsLimit(t *testing.T) {
	document := "openapi: 3.0.3\npaths:"
	for i := range 3 {
		document += fmt.Sprintf("\n  /r%d/{userId}: {get: {responses: {200: {schema: {properties: {userId: {}}}}}}}", i)
	}
	for limit, refused := range map[int]bool{8: true, 9: false} {
		_, _, err := fromText(document, "", transform.OpenAPIOptions{InferLinks: true, MaxGuesses: limit})
		if _, ok := errors.AsType[*cpn.LimitError](err); ok != refused {
			t.Errorf("with at most %d: %v", limit, err)
		}
	}
}

func TestSeveralLinksFiles(t *testing.T) {
	const document = "openapi: 3.0.3\npaths: {/a: {get: {}}, '/b/{id}': {get: {}}, '/c/{id}': {get: {}}}"
	var options transform.OpenAPIOptions
	for _, target := range []string{"b", "c"} {
		options.MoreLinks = append(options.MoreLinks, transform.LinksFile{Content: fmt.Appendf(nil,
			"cpnx-links: 1\nlinks: [{from: GET /a, to: 'GET /%s/{id}', parameters: {id: $response.body}}]", target)})
	}
	net, _, err := fromText(document, "", options)
	if err != nil || strings.Count(outline(net), "asks=") != 2 {
		t.Errorf("got %v", err)
	}
}
