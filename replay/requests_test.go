package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/replay"
	"github.com/cpnx/cpnx/transform"
)

// Each request is written with the client's own id in place of ID, and then with another's.
func TestParameterStyles(t *testing.T) {
	const (
		list   = ", schema: {type: array}"
		object = ", schema: {properties: {lockerId: {}, size: {}}}"
	)
	for _, c := range []struct{ parameter, request string }{
		{"path", "/x/ID;jsessionid=S"},
		{"path", "/x;v=1/ID"},
		{"path" + list, "/x/a1,ID"},
		{"path" + object, "/x/size,lockerId,lockerId,ID"},
		{"path, explode: true" + object, "/x/size=2,lockerId=ID"},
		{"path, style: label", "/x/.ID"},
		{"path, style: label" + list, "/x/.a1,ID"},
		{"path, style: label, explode: true" + list, "/x/.a1.ID"},
		{"path, style: label, explode: true" + object, "/x/.size=2.lockerId=ID"},
		{"path, style: matrix", "/x/;p=ID"},
		{"path, style: matrix" + list, "/x/;p=a1,ID"},
		{"path, style: matrix, explode: true" + list, "/x/;p=a1;p=ID"},
		{"path, style: matrix" + object, "/x/;p=size,2,lockerId,ID"},
		{"path, style: matrix, explode: true" + object, "/x/;size=2;lockerId=ID"},
		{"query", "/x?P=ID"},
		{"query" + list, "/x?p=a1&p[]=ID"},
		{"query, schema: {anyOf: [{type: array}, {type: 'null'}]}", "/x?p=a1,ID"},
		{"query, style: spaceDelimited" + list, "/x?p=a1%20ID"},
		{"query, style: pipeDelimited" + list, "/x?p=a1%7CID"},
		{"query, type: array, collectionFormat: tsv", "/x?p=a1%09ID"},
		{"query" + object, "/x?size=2&lockerId=ID"},
		{"query, explode: false" + object, "/x?p=size,2,lockerId,ID"},
		{"query, style: pipeDelimited, explode: false" + object, "/x?p=size|2|lockerId|ID"},
		{"query, style: deepObject" + object, "/x?p%5BlockerId%5D=ID"},
		{"query, content: {application/json: {" + object[2:] + "}}", `/x?p={"lockerId":"ID"}`},
		{"query, content: {application/json: {}}", `/x?p=["a1","ID"]`},
		{"header" + list, `/x 200 - - ,"requestHeaders":{"P":"a1,\u0020ID"}`},
		{"header, explode: true" + object, `/x 200 - - ,"requestHeaders":{"P":"size=2,lockerId=ID"}`},
		{"cookie, explode: false" + list, `/x 200 - - ,"requestHeaders":{"Cookie":"p=a1,ID"}`},
	} {
		path := "/x"
		if strings.HasPrefix(c.parameter, "path") {
			path += "/{p}"
		}
		net := compile(t, drawAPI(t, fmt.Sprintf(`
openapi: 3.1.0
paths:
  /mine: {get: {responses: {200: {links: {l: {operationId: x, parameters: {p: $response.body#/lockerId}}}}}}}
  %s: {get: {operationId: x, parameters: [{name: p, in: %s}]}}`, path, c.parameter)))
		request := func(id string) string {
			line := "a GET " + strings.Replace(c.request, "ID", id, 1)
			if !strings.Contains(c.request, " ") {
				line += " 200"
			}
			return line
		}
		log := logOf(`a GET /mine 200 - {"lockerId":"a1"}`, request("a1"), request("b2"))
		want := "3 data-flow b2"
		if strings.HasPrefix(c.parameter, "cookie") {
			want = "3 data-flow #4814d92093ac8a0f" // a cookie is a secret
		}
		if got := findings(replayText(t, net, log, replay.Options{})); got != want {
			t.Errorf("%s, as in %s: got %q", c.parameter, c.request, got)
		}
	}
}

func TestBodies(t *testing.T) {
	net := compile(t, drawAPI(t, lockers))
	part := func(name, value string) string {
		return "--B\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + value + "\r\n"
	}
	for _, body := range []string{
		`{"Locker":{"ID":8}}`, "a=&locker[id]=8", "locker.id=8", "locker%5B0%5D%5Bid%5D=7&locker[1][id]=8",
		part(`f; filename="f"`, "\x00") + part(`"locker[id]"`, "8") + "--B--\r\n",
		part("locker", `{"id":8}`) + "--B--",
	} {
		quoted := strings.ReplaceAll(fmt.Sprintf("%q", body), `\x00`, `\u0000`)
		log := logOf(mine("a", 7)) + `{"ip":"a","method":"POST","uri":"/pay","statusCode":200,"requestBody":` +
			quoted + "}"
		if result := replayText(t, net, log, replay.Options{}); findings(result) != "2 data-flow 8" ||
			result.Undecided != "" {
			t.Errorf("%q: got %q, %q", body, findings(result), result.Undecided)
		}
	}
}

func TestDocuments(t *testing.T) {
	const uuid = "1929186d-8b67-4163-a208-de52a41f730"
	for name, c := range map[string]struct {
		document, want string
		lines          []string
	}{
		"a server's variable": {
			lockers + "servers: [{url: '{scheme}://h/api/v{n}', variables: {n: {default: 1}, scheme: " +
				"{default: https}}}]",
			"2 data-flow 8", []string{mine("a", 7), "a GET /api/v2/lockers/8 200", "a GET /api/x/lockers/8 200"},
		},
		"a server's enum": {
			lockers + "servers: [{url: '/{v}', variables: {v: {default: a, enum: [a, b]}}}]",
			"2 data-flow 8", []string{mine("a", 7), "a GET /b/lockers/8 200", "a GET /c/lockers/8 200"},
		},
		"slashes": {
			strings.NewReplacer("/{id}:", "/{id+}/key:", "{id: $response.body#/id}}\n", "{id+: $response.body#/id}}\n").
				Replace(lockers),
			"3 data-flow a/key/c",
			[]string{`a GET /mine 200 - {"id":"a/b"}`, "a GET /lockers/a/b/key 200", "a GET /lockers/a/key/c/key 200"},
		},
		"UUIDs": {
			lockers, "3 data-flow " + uuid + "b", []string{
				`a GET /mine 200 - {"id":"` + uuid + `A"}`, "a GET /lockers/" + strings.ToUpper(uuid) + "a 200",
				"a GET /lockers/" + uuid + "B 200",
			},
		},
		"YAML 1.2 and OpenAPI 3.2": {
			"%YAML 1.2\n---" + strings.Replace(lockers, "{get: {operationId: open}}",
				"{additionalOperations: {COPY: {operationId: open}}}", 1),
			"2 data-flow 8", []string{mine("a", 7), "a COPY /lockers/8 200"},
		},
		"a list in a form": {
			strings.NewReplacer("{locker: {id: $response.body#/id}}", "{ids: $response.body#/id}",
				"{post: {operationId: pay}}", "{post: {operationId: pay, requestBody: {content: "+
					"{application/x-www-form-urlencoded: {encoding: {ids: {explode: false}}}}}}}").Replace(lockers),
			"2 data-flow 8", []string{mine("a", 7), "a POST /pay 200 ids=7,8"},
		},
	} {
		net := compile(t, drawAPI(t, c.document))
		if got := findings(replayText(t, net, logOf(c.lines...), replay.Options{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestHAR(t *testing.T) {
	entry := func(second int, url, cookie, content string) string {
		return fmt.Sprintf(`{"startedDateTime":"2026-01-01T00:00:0%dZ","request":{"method":"GET","url":"https://%s",`+
			`"cookies":[{"name":"sid","value":%q}]},"response":{"status":200,"content":{%s}}}`, second, url,
			cookie, content)
	}
	log := `{"_by":{},"log":{"_tool":"x","entries":[` + strings.Join([]string{
		entry(5, "api.example:8443/lockers/7", "B", ""),
		entry(1, "api.example/mine", "A", `"encoding":"base64","text":"eyJpZCI6N30="`),
		entry(2, "API.example/mine", "B", `"encoding":"base64","text":"{\"id\":8}"`),
		entry(3, "cdn.example/lockers/9", "B", ""),
		entry(4, "api.example/mine", "B", `"size":8`),
	}, ",\n") + "]}}"
	for server, want := range map[string]string{
		"api.example": "5 data-flow 7", "live.example": "3 data-flow 9; 5 data-flow 7",
	} {
		net := compile(t, drawAPI(t, lockers+"servers: [{url: 'https://"+server+"'}]"))
		result := replayText(t, net, log, replay.Options{Identity: "cookie:sid"})
		if findings(result) != want || !strings.Contains(fmt.Sprint(result.Warnings), "body of 1 entry (log, line 5)") {
			t.Errorf("%s: got %q, %q", server, findings(result), result.Warnings)
		}
	}
}

func TestRedirectIsNoRefusal(t *testing.T) {
	log := logOf(mine("a", 7), "a GET /lockers/8 302")
	found := replayText(t, compile(t, drawAPI(t, lockers)), log, replay.Options{}).Violations
	if len(found) != 1 || found[0].Outcome != replay.Unknown {
		t.Errorf("got %+v", found)
	}
}

func TestPolicyReadsStylesAndKeys(t *testing.T) {
	const document = `
openapi: 3.0.3
components: {securitySchemes: {k: {type: apiKey, in: header, name: X-Key}}}
paths:
  /lockers: {post: {operationId: rent}}
  /lockers/{id}: {get: {operationId: open, parameters: [{name: id, in: path, style: matrix}]}}`
	source, _, err := transform.FromOpenAPI(t.Context(), strings.NewReader(document), "", cpn.Limits{},
		transform.OpenAPIOptions{Policy: []byte(`
cpnx-policy: 1
objects:
  locker: {shown: [{in: rent, id: /id, owner: caller}], private: [open]}`)})
	if err != nil {
		t.Fatal(err)
	}
	log := logOf(withHeader(`p POST /lockers 201 - {"id":7}`, "X-Key", "A"),
		withHeader("p GET /lockers/;id=7 200", "X-Key", "A"), withHeader("p GET /lockers/;id=7 200", "X-Key", "B"))
	if got := findings(replayText(t, compile(t, source), log, replay.Options{})); got != "3 data-flow 7" {
		t.Errorf("got %q", got)
	}
}

func TestEachVersionOfReplayData(t *testing.T) {
	log := logOf(`a POST /v2/login 204 - {"favourites":[1,2]}`, "a GET /search?ids=1,2 200",
		"a GET /search?ids=2,3 200")
	for _, name := range []string{"version1.cpn", "version2.cpn"} {
		source, err := cpnx.Open(t.Context(), "testdata/stored/"+name, cpnx.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := findings(replayText(t, compile(t, source.Net), log, replay.Options{})); got != "3 data-flow 3" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
