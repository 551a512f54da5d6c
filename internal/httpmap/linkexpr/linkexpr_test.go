package linkexpr

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// exchangeWith returns one request with the given response body.
func exchangeWith(t interface{ Fatal(...any) }, body string) *Exchange {
	quoted, _ := json.Marshal(body)
	log := `{"method":"PUT","uri":"/a/7?q=1&q=a%20b&list[]=3&ids=4,5#top","statusCode":201,"requestBody":"id=9&x=%zz",` +
		`"requestHeaders":{"X-Tenant":"t","Cookie":"sid=s"},"responseHeaders":{"Location":"/a/8"},"responseBody":` +
		string(quoted) + "}"
	fields, _ := httplog.NewFields(nil)
	reader, _ := httplog.NewReader("log", strings.NewReader(log), fields, 1<<24)
	for entry, err := range httplog.Entries(context.Background(), []*httplog.Reader{reader}) {
		if err != nil {
			t.Fatal(err)
		}
		return &Exchange{Entry: entry, PathNames: []string{"id"}, PathValues: []string{"7"}}
	}
	t.Fatal("no entry")
	return nil
}

// evaluate gives the rows of some expressions on such a request.
func evaluate(t *testing.T, body string, texts ...string) (string, error) {
	tuple, err := NewTuple(texts...)
	if err != nil {
		return "", err
	}
	found, err := tuple.Rows(exchangeWith(t, body))
	return strings.TrimSuffix(format(found), "; "), err
}

func TestRows(t *testing.T) {
	const r = "$response.body#"
	for _, c := range []struct{ exprs, body, want string }{
		{"$method $statusCode $request.path.id", "", "PUT+201+7"},
		{"$url", "", "/a/7?q=1&q=a%20b&list[]=3&ids=4,5#top"},
		{"$request.query.q", "", "1; a b"},
		{"$request.query.Q", "", "1; a b"},
		{"$request.query.list", "", "3"},
		{"$request.query.ids#regex:([^,]+)", "", "4; 5"},
		{"$request.header.x-tenant $request.cookie.sid", "", "t+s"},
		{`$response.header.Location#regex:/(\d+)$`, "", "8"},
		{"$request.body#/id $request.body#/x", "", "9+%zz"},
		{"constant", "", "constant"},
		{"u_{" + r + "/id}_{$method}", `{"id":1}`, "u_1_PUT"},
		{"u_{" + r + "/id}", `{}`, ""},
		{"$response.body", `12`, "12"},
		{"$response.body", `["a","b"]`, "a; b"},
		{r + "/a~1b/c~0", `{"a/b":{"c~":1}}`, "1"},
		{r + "/a.b", `{"a":{"b":1}}`, "1"},
		{r + "/a.b", `{"a":{"b":1},"a.b":2}`, "2"},
		{r + "/id", `{"id":1,"id":2}`, "1; 2"},
		{r + "/id", `[{"id":0},{},{"id":null},[{"id":"B"}]]`, "0; B"},
		{r + "/1/id", `[{"id":1},{"id":2}]`, "2"},
		{r + "/*/id", `{"x":{"id":1},"y":{"id":2}}`, "1; 2"},
		{r + "/*/a " + r + "/*/b", `[{"a":1,"b":2},{"a":3,"b":4},{"a":5}]`, "1+2; 3+4; 5+"},
		{r + "/owner " + r + "/repos/name", `{"repos":[{"name":"x"},{"name":"y"}],"owner":"o"}`, "o+x; o+y"},
		{r + "/id", `[{"id":1},{"id":23`, "1"},
	} {
		if got, err := evaluate(t, c.body, strings.Fields(c.exprs)...); got != c.want || err != nil {
			t.Errorf("%s on %s: got %q, %v, want %q", c.exprs, c.body, got, err, c.want)
		}
	}
}

func TestTooManyCombinations(t *testing.T) {
	body := fmt.Sprintf(`{"a":[%s1],"b":[%[1]s1]}`, strings.Repeat("1,", 300))
	if _, err := evaluate(t, body, "$response.body#/a", "$response.body#/b"); !errors.Is(err, ErrTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"$": "must be $url", "$reply.body": "must be $url", "$request.form.a": "must be followed by",
		"$response.path.id": "has no path",
		"$request.query.":   "is missing", "a{$url": "not closed", "$url#regex:(": "closing )",
		"$url#regex:a": "needs a group",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	f.Add("$response.body#/a.b/*/0", "x{$request.query.q#regex:(.)}", `{"a":{"b":[[1,2]]}}`)
	f.Fuzz(func(t *testing.T, first, second, body string) {
		if _, err := evaluate(t, body, first, second); err != nil {
			return
		}
		// A net stores references as text.
		e, _ := Parse(first)
		for _, ref := range e.Refs {
			if again, err := Parse(ref.String()); err != nil || len(again.Refs) != 1 ||
				again.Refs[0].Source != ref.Source {
				t.Errorf("%q is written as %q, which reads as %v, %v", first, ref, again, err)
			}
		}
	})
}
