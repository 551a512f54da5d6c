package httpmap

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
)

func TestMatch(t *testing.T) {
	m := &Map{Bases: []string{"/api", "/api/v1"}}
	for _, path := range []string{
		"/", "/a/{id}", "/a/stats", "/a/Stats", "/a/{id}/b/{b}", "/a/stats/c", "/f/{name}.{type}", "/api/x", "/é/{id}",
	} {
		m.Operations = append(m.Operations, &Operation{Method: "GET", Path: path})
	}
	router := NewRouter(m)
	for request, want := range map[string]string{
		"GET /a/7":                        "/a/{id} [7]",
		"HEAD /a/7":                       "/a/{id} [7]",
		"PUT /a/7":                        "",
		"GET /API/v1/A/Xy/?q=/1":          "/a/{id} [Xy]",
		"GET https://h.example/api/a/7#x": "/a/{id} [7]",
		"GET https://h.example":           "/ []",
		"GET //a/6/../7":                  "/a/{id} [7]",
		"GET /a/x%2Fy%20z":                "/a/{id} [x/y z]",
		"GET /a/100%":                     "/a/{id} [100%]",
		"GET /a/stats":                    "/a/stats []",
		"GET /a/Stats":                    "/a/Stats []",
		"GET /a/stats/b/2":                "/a/{id}/b/{b} [stats 2]",
		"GET /f/a.b.json":                 "/f/{name}.{type} [a.b json]",
		"GET /api/x":                      "/api/x []",
		"GET /%C3%A9/1":                   "/é/{id} [1]",
		"GET /a/7/b":                      "",
	} {
		method, uri, _ := strings.Cut(request, " ")
		var got string
		if index, values := router.Match(method, uri); index >= 0 {
			got = fmt.Sprint(m.Operations[index].Path, " ", values)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}

func TestResponseOfStatus(t *testing.T) {
	op := &Operation{Responses: []Response{{Status: "default"}, {Status: "2xx"}, {Status: "201"}}}
	for status, want := range map[int]int{201: 2, 204: 1, 404: 0, 0: 0} {
		if got := op.Response(status); got != want {
			t.Errorf("%d is response %d, want %d", status, got, want)
		}
	}
}

func TestMapSurvivesAsDeclarations(t *testing.T) {
	const awkward = "/\"*) \\ é 語\n"
	values := []Value{{Variable: "id", From: awkward, Secret: true}}
	m := &Map{Bases: []string{awkward}, Operations: []*Operation{
		{
			Method: "GET", Path: awkward, Asks: values,
			Responses: []Response{{Status: "200", Transition: "T", Gives: [][]Value{values, values}}},
		},
		{Method: "PUT", Path: "/val cpnx_replay = "},
	}}
	got, err := FromNet(&cpn.Net{Declarations: m.Declarations()})
	if err != nil || !reflect.DeepEqual(got, m) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func mapOf(text string) (*Map, error) {
	return FromNet(&cpn.Net{Declarations: []*cpn.Declaration{{Kind: cpn.ML, Text: text}}})
}

func TestDamagedMaps(t *testing.T) {
	for text, want := range map[string]string{
		`val x = 1;`: "holds no replay data",
		`val cpnx_replay = {version=3, bases=1};`: "has version 3",
		`val cpnx_replay = {version=1, bases=1};`: `"bases" has the wrong type`,
		`val cpnx_replay = {version=f 1};`:        "only records, lists and constants",
		`val cpnx_replay = {version=1`:            "damaged",
	} {
		if _, err := mapOf(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzMap(f *testing.F) {
	f.Add(`val cpnx_replay = {version=1, bases=["/b"]}; val cpnx_replay_1 = {method="GET", path="/a/{x}.{y}/{z}"};`,
		"/b/a/1.2/%33")
	f.Fuzz(func(t *testing.T, text, uri string) {
		m, err := mapOf(text)
		if err != nil {
			return
		}
		if index, values := NewRouter(m).Match("GET", uri); index >= 0 &&
			len(values) != len(PathParameters(m.Operations[index].Path)) {
			t.Errorf("%s matches %s with the values %q", uri, m.Operations[index], values)
		}
	})
}
