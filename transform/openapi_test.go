package transform_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/sebdah/goldie/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/transform"
)

const (
	documents = "testdata/openapi"
	shop      = "../examples/shop.yaml"
)

var linkedDocuments = []string{"forms.yaml", "broken.yaml", "swagger.json", "names.yaml", "files/api.yaml"}

func readText(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fromText(text, path string, options transform.OpenAPIOptions) (*cpn.Net, cpn.Diagnostics, error) {
	return transform.FromOpenAPI(context.Background(), strings.NewReader(text), path, cpn.Limits{}, options)
}

func fromFile(t *testing.T, path string, options transform.OpenAPIOptions) (*cpn.Net, cpn.Diagnostics) {
	t.Helper()
	net, diagnostics, err := fromText(readText(t, path), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return net, diagnostics
}

// outline lists a net's transitions with their arcs, and its replay data.
func outline(net *cpn.Net) string {
	var b strings.Builder
	for _, page := range net.Pages {
		fmt.Fprintln(&b, "page", page.Name)
		for _, t := range page.Transitions {
			fmt.Fprintln(&b, strings.ReplaceAll(t.Name, "\n", " "))
			for _, arc := range page.Arcs {
				if arc.Transition == t.ID {
					place := page.Places[slices.IndexFunc(page.Places, func(p *cpn.Place) bool {
						return p.ID == arc.Place
					})]
					fmt.Fprintf(&b, "  %v %s: %s\n", arc.Kind, place.Name,
						strings.ReplaceAll(arc.Inscription.Text, "\n", ""))
				}
			}
		}
	}
	for d := range net.AllDeclarations() {
		if httpmap.IsStored(d) {
			fmt.Fprintln(&b, d.Text)
		}
	}
	return b.String()
}

func assertPortable(t *testing.T, net *cpn.Net) {
	t.Helper()
	faults, err := cpnxml.Portable(t.Context(), net, cpnxml.Options{})
	if faults = slices.DeleteFunc(faults, func(d cpn.Diagnostic) bool {
		return d.Code == "beyond-latin-1"
	}); err != nil || len(faults) > 0 {
		t.Errorf("CPN Tools would object: %v %v", faults, err)
	}
}

func TestLinksBecomeArcs(t *testing.T) {
	for _, name := range linkedDocuments {
		t.Run(name, func(t *testing.T) {
			net, diagnostics := fromFile(t, filepath.Join(documents, name), transform.OpenAPIOptions{})
			text := outline(net)
			for _, d := range diagnostics {
				// The words for a missing file are the system's.
				message, _, _ := strings.Cut(d.String(), "missing.yaml: ")
				text += strings.TrimSpace(message) + "\n"
			}
			goldie.New(t, goldie.WithFixtureDir(documents)).Assert(t, name, []byte(text))
			assertPortable(t, net)
			trips, err := golden.RoundTrip(t.Context(), net, golden.Options{MaxStates: 200})
			if err != nil || slices.ContainsFunc(trips, func(trip golden.Trip) bool { return !trip.Survived() }) {
				t.Errorf("round trips: %+v, %v", trips, err)
			}
		})
	}
}

func TestExampleIsValidOpenAPI(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromFile(shop)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Error(err)
	}
}

// A client of the shop has 6 states for each id: listed or not, times no basket, a basket, or a basket and an order.
func TestStateSpaceIsFinite(t *testing.T) {
	for clients, want := range map[int]int{1: 6, 2: 36, 3: 216} {
		source, _ := fromFile(t, shop, transform.OpenAPIOptions{Clients: clients})
		net, _, err := engine.Compile(t.Context(), source, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		graph, err := statespace.Explore(t.Context(), net, statespace.Options{})
		if err != nil || !graph.Complete() || graph.Nodes() != want {
			t.Errorf("%d clients give %d markings, want %d; %v", clients, graph.Nodes(), want, err)
		}
	}
}

func TestDocumentAsWindowsSavesIt(t *testing.T) {
	text := readText(t, filepath.Join(documents, "names.yaml"))
	want, _, _ := fromText(text, "", transform.OpenAPIOptions{})
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		if net, _, err := fromText(saved, "", transform.OpenAPIOptions{}); err != nil || outline(net) != outline(want) {
			t.Errorf("%.20q gives another net; %v", saved, err)
		}
	}
}

func TestRefusedDocuments(t *testing.T) {
	laughs := "openapi: 3.0.0\nx0: &a0 [$url, $url]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("x%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const linkWithBody = "paths: {/a: {get: {operationId: a, responses: {200: {links: {l: {operationId: a, " +
		"requestBody: %s}}}}}}}"
	for text, want := range map[string]string{
		"":                             "the file is empty",
		"title: x":                     "not an OpenAPI document",
		"openapi: 4.0.0":               "version 4.0.0 is not supported",
		"openapi: 3.0.0":               "no operation",
		"openapi: 3.0.0\npaths: [":     "malformed YAML",
		"{\"openapi\": \"3.0.0\",\n\"": "malformed JSON after line",
		`{"openapi":"3.0.0","x":` + strings.Repeat("[", 2000):                         "--max-nesting",
		"openapi: 3.0.0\nx: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000): "--max-nesting",
		"openapi: 3.0.0\n" + fmt.Sprintf(linkWithBody, "&self [*self]"):               "--max-nesting",
		laughs + fmt.Sprintf(linkWithBody, "*a40"):                                    "values from aliases",
	} {
		if _, _, err := fromText(text, "", transform.OpenAPIOptions{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	if _, _, err := fromText(readText(t, shop), "", transform.OpenAPIOptions{Clients: 100, IDs: 6}); err == nil {
		t.Error("600 ids are accepted")
	}
}

func TestSymbolicLinkCannotLeaveTheFolder(t *testing.T) {
	outside, folder := filepath.Join(t.TempDir(), "item.yaml"), t.TempDir()
	if err := os.WriteFile(outside, []byte("get: {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(folder, "item.yaml")); err != nil {
		t.Skip(err)
	}
	_, _, err := fromText("openapi: 3.0.0\npaths: {/a: {$ref: item.yaml}}", filepath.Join(folder, "api.yaml"),
		transform.OpenAPIOptions{})
	if err == nil || !strings.Contains(err.Error(), "escapes") {
		t.Errorf("got %v", err)
	}
}

func TestGuessesComeBackFromTheirFile(t *testing.T) {
	path := filepath.Join(documents, "unlinked.yaml")
	net, diagnostics := fromFile(t, path, transform.OpenAPIOptions{})
	assertPortable(t, net)
	if len(diagnostics) != 1 || diagnostics[0].Code != "no-links" {
		t.Errorf("without links: %v", diagnostics)
	}
	var file []byte
	guessed, _ := fromFile(t, path, transform.OpenAPIOptions{InferLinks: true, SaveGuesses: func(links []byte) error {
		file = links
		return nil
	}})
	goldie.New(t, goldie.WithFixtureDir(documents)).Assert(t, "unlinked.links", file)
	assertPortable(t, guessed)
	if reread, diagnostics := fromFile(t, path,
		transform.OpenAPIOptions{Links: file}); outline(reread) != outline(guessed) || len(diagnostics) > 0 {
		t.Errorf("the file gives %v\n%s\nand the guesses\n%s", diagnostics, outline(reread), outline(guessed))
	}
}

func TestFaultyLinksFiles(t *testing.T) {
	for file, want := range map[string]string{
		"links: []":                "not a links file",
		"cpnx-links: 2\nlinks: []": "has version 2",
		"cpnx-links: 1":            "no list",
		"cpnx-links: 1\nlinks:\n- {from: login, to: nobody}": `line 3: a link is left out: to: "nobody" is neither`,
		"cpnx-links: 1\nlinks:\n- {form: login}":             `"form" is not one of`,
	} {
		_, diagnostics, err := fromText(readText(t, shop), "", transform.OpenAPIOptions{Links: []byte(file)})
		if got := fmt.Sprint(diagnostics, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %q", file, got, want)
		}
	}
}

// chains is a document in which each tag has a chain of linked operations.
func chains(length int, tags ...string) string {
	text := "openapi: 3.0.0\npaths:\n"
	for _, tag := range tags {
		for i := range length {
			text += fmt.Sprintf(
				"  /%[1]s%[2]d/{id}: {get: {operationId: %[1]s%[2]d, tags: [%[1]s], responses: {200: {links: "+
					"{l: {operationId: %[1]s%[3]d, parameters: {id: $response.body#/id}}}}}}}\n", tag, i, (i+1)%length)
		}
	}
	return text
}

func TestLargeNetsAreSplitIntoPages(t *testing.T) {
	for _, c := range []struct {
		document, pages string
		fusions         int
	}{
		{chains(3, "cats", "dogs"), "API:6", 0},
		{chains(8, "cats", "dogs"), "cats:8 dogs:8", 0},
		{chains(21, "cats"), "cats:10 cats_2:10 cats20:1", 3},
	} {
		net, _, err := fromText(c.document, "", transform.OpenAPIOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var pages []string
		for _, page := range net.Pages {
			pages = append(pages, fmt.Sprint(page.Name, ":", len(page.Transitions)))
		}
		if got := strings.Join(pages, " "); got != c.pages || len(net.Fusions) != c.fusions {
			t.Errorf("got %s with %d fusion sets, want %s with %d", got, len(net.Fusions), c.pages, c.fusions)
		}
		assertPortable(t, net)
	}
}

// FuzzOpenAPI wants of any document either an error or a net that CPN Tools takes.
func FuzzOpenAPI(f *testing.F) {
	for _, name := range append(linkedDocuments, "unlinked.yaml") {
		f.Add(readText(f, filepath.Join(documents, name)), "")
	}
	f.Add(readText(f, shop),
		"cpnx-links: 1\nlinks: [{from: GET /products, to: [getOrder], parameters: {orderId: $url}}]")
	f.Fuzz(func(t *testing.T, document, links string) {
		options := transform.OpenAPIOptions{InferLinks: true}
		if links != "" {
			options.Links = []byte(links)
		}
		if net, _, err := fromText(document, "", options); err == nil {
			assertPortable(t, net)
		}
	})
}
