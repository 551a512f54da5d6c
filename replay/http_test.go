package replay_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/replay"
)

// logOf expands lines of the form "ADDRESS METHOD URI STATUS [REQUEST-BODY [RESPONSE-BODY [MORE-MEMBERS]]]".
// An address may be followed by a slash and a bearer token.
func logOf(lines ...string) string {
	var log strings.Builder
	for _, line := range lines {
		f := append(strings.Fields(line), "", "", "")
		address, token, _ := strings.Cut(f[0], "/")
		fmt.Fprintf(&log,
			`{"ip":%q,"headerAuthorization":"Bearer %s","method":%q,"uri":%q,"statusCode":%s,"requestBody":%q,"responseBody":%q%s}`+"\n",
			address, token, f[1], f[2], f[3], f[4], f[5], f[6])
	}
	return log.String()
}

func login(who, token string, basket int) string {
	return fmt.Sprintf(`%s POST /login 200 - {"token":%q,"basketId":%d}`, who, token, basket)
}

func TestVerdicts(t *testing.T) {
	net := shopNet(t)
	for name, c := range map[string]struct {
		want  string
		lines []string
	}{
		"ownership is not consumed": {"", []string{"a GET /baskets/6 200", "a GET /api/baskets/6 200"}},
		"an attack is one each time": {
			"2 data-flow 7; 3 data-flow 7", []string{"a GET /baskets/7 200", "a GET /baskets/7 200"},
		},
		"another's id": {
			"3 control-flow 6", []string{"a GET /baskets/6 200", "b GET /baskets/6 200"},
		},
		"undeclared status": {"3 data-flow 7", []string{"a GET /baskets/6 304", "a GET /baskets/7 500"}},
		"a number is its text": {
			"", []string{`a POST /orders 201 {"basketId":"6"}`, `a POST /orders 201 {"basketId":6.0}`},
		},
		"repeated keys": {
			"2 data-flow 7; 3 data-flow 8", []string{
				`a POST /orders 201 {"basketId":7,"basketId":6}`, `a POST /orders 201 {"basketId":6,"basketId":8}`,
			},
		},
		"a form":          {"2 data-flow 7", []string{`a POST /orders 201 basketId=7`}},
		"no id asked for": {"", []string{`a POST /orders 201 {} {"id":"x"}`, "a GET /orders/x 200"}},
		"case and escapes": {
			"4 data-flow a/b", []string{
				`a GET /orders 200 - [{"id":"A/b"}]`, "a GET /ORDERS/A%2Fb 200", "a GET /orders/a%2Fb 200",
			},
		},
		"all digits count": {
			"3 data-flow 9007199254740992", []string{
				`a GET /orders 200 - [{"id":9007199254740993}]`, "a GET /orders/9007199254740992 200",
			},
		},
		"a violation grants nothing": {
			"2 data-flow 7; 3 control-flow x", []string{
				`a POST /orders 201 {"basketId":7} {"id":"x"}`, "a GET /orders/x 200",
			},
		},
		"a failure grants nothing": {
			"3 data-flow 7", []string{`a POST /login 401 - {"basketId":7}`, "a GET /baskets/7 200"},
		},
		"granted after a first attempt": {
			"2 data-flow 7", []string{"a GET /baskets/7 200", login("a", "t", 7), "a GET /baskets/7 200"},
		},
		"the mark for any id is no token": {
			"3 data-flow x", []string{`a GET /orders 200 - [{"id":"<any>"}]`, "a GET /orders/x 200"},
		},
	} {
		log := logOf(append([]string{login("a", "t", 6)}, c.lines...)...)
		if got := findings(replayText(t, net, log, replay.Options{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func formsDocument(t testing.TB) string {
	text, err := os.ReadFile("../transform/testdata/openapi/forms.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTuplesAndOtherTargets(t *testing.T) {
	log := logOf(
		`a POST /v2/login 204 - {"auth":{"user":"u"},"favourites":[1,2],"refreshToken":"secret-1"} ,"responseHeaders":{"tenant":"9"}`,
		`a GET /users/u 200 - {"repos":[{"name":"x"},{"name":"y"}],"organisation":"o","teamId":4}`,
		`a GET /repos/u/y 200`,
		`a GET /repos/o/anything 404`,
		`a GET /repos/u/z 200`,
		`a GET /search?ids=1,2&page=9 200`,
		`a GET /search?ids=2,3 200`,
		`a GET /report 200 - - ,"requestHeaders":{"x-tenant":"t_9"}`,
		`a GET /report 200 - - ,"requestHeaders":{"x-tenant":"t_8"}`,
		`a PUT /users/u 200 {"teamId":5,"name":"n"}`,
		`a POST /refresh 200 {"refreshToken":"secret-1"}`,
		`a POST /refresh 200 {"refreshToken":"secret-2"}`)
	result := replayText(t, compile(t, drawAPI(t, formsDocument(t))), log, replay.Options{})
	if got, want := findings(
		result), "5 data-flow (u, z); 7 data-flow 3; 9 data-flow t_8; 10 data-flow 5; 12 data-flow #"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if all, _ := json.Marshal(result); strings.Contains(string(all), "secret-") {
		t.Errorf("a credential is shown: %s", all)
	}
}

func TestRequestThatLeavesPartOfATupleOut(t *testing.T) {
	net := compile(t, drawAPI(t, `
openapi: 3.0.0
paths:
  /list: {get: {responses: {200: {links: {l: {operationId: one, parameters: {query.a: $response.body#/a, query.b: $response.body#/b}}}}}}}
  /one: {get: {operationId: one}}`))
	log := logOf(`a GET /list 200 - [{"a":1,"b":2},{"a":3,"b":4}]`, "a GET /one?a=3&b=4 200", "a GET /one?a=1&b=4 200",
		"a GET /one?b=2 200", "a GET /one?b=1 200")
	if got, want := findings(replayText(t, net, log,
		replay.Options{})), "3 data-flow (1, 4); 5 data-flow (, 1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestViolationListsTheLeastIDsHeld(t *testing.T) {
	var lines []string
	for id := 40; id >= 1; id-- {
		lines = append(lines, fmt.Sprintf(`a GET /orders 200 - [{"id":%d}]`, id), "a GET /orders/x 403",
			"a GET /orders/y 403")
	}
	violations := replayText(t, shopNet(t), logOf(lines...), replay.Options{}).Violations
	const want = "asked for y and holds 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20 " +
		"and 20 more"
	if got := violations[len(violations)-1].String(); !strings.HasSuffix(got, want) {
		t.Error(got)
	}
}

func TestIdentities(t *testing.T) {
	jwt := func(subject, nonce string) string {
		return "h." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"`+subject+`"}`)) + "." + nonce
	}
	// Two users at one address; the second logs in with the first one's token still in its header.
	shared := []string{
		login("a", "secret1", 1), login("a/secret1", "secret2", 2),
		"a/secret2 GET /baskets/2 200", "a/secret1 GET /baskets/2 200", "a/unknown GET /baskets/2 200",
		"b/secret1 GET /baskets/1 200",
	}
	// One user who moves to another address, and is named by more members of each entry.
	named := func(atLogin, afterwards string) []string {
		return []string{
			login("a", "", 1) + " " + atLogin, "b GET /baskets/1 200 - - " + afterwards,
			"b GET /baskets/2 200 - - " + afterwards, "a GET /baskets/1 200",
		}
	}
	const moved = "3 data-flow 2; 4 control-flow 1"
	net := shopNet(t)
	for identity, c := range map[string]struct {
		want  string
		lines []string
	}{
		"auto":  {"4 data-flow 2", shared},
		"ip":    {"6 control-flow 1", shared},
		"token": {"4 data-flow 2; 5 control-flow 2", shared},
		"jwt:sub": {
			"3 data-flow 2", []string{
				login("a", jwt("u", "secret1"), 1), "b/" + jwt("u", "2") + " GET /baskets/1 200",
				"b/" + jwt("u", "2") + " GET /baskets/2 200",
			},
		},
		"field:user.id": {moved, named(`,"user":{"id":1}`, `,"user":{"id":"1"}`)},
		"field:user+ip": {"3 data-flow 2", named(`,"user":1`, `,"user":1`)},
		"header:X-Key":  {moved, named(`,"requestHeaders":{"x-key":"secret"}`, `,"requestHeaders":{"X-Key":"secret"}`)},
		"header:X-User": {moved, named(`,"responseHeaders":{"X-User":"u"}`, `,"requestHeaders":{"X-User":"u"}`)},
		"cookie:sid": {
			moved, named(`,"responseHeaders":{"Set-Cookie":"sid=secret;Path=/"}`,
				`,"requestHeaders":{"Cookie":"a=b;sid=secret"}`),
		},
	} {
		result := replayText(t, net, logOf(c.lines...), replay.Options{Identity: identity})
		if got := findings(result); got != c.want {
			t.Errorf("%s: got %q, want %q", identity, got, c.want)
		}
		if all, _ := json.Marshal(result); strings.Contains(string(all), "secret") {
			t.Errorf("%s: a credential is shown: %s", identity, all)
		}
	}
	log := logOf(`a POST /login 200 - {"key":"k","token":"csrf","basketId":1}`, "b/k GET /baskets/2 200")
	if got := findings(replayText(t, net, log, replay.Options{TokenField: "key"})); got != "2 data-flow 2" {
		t.Errorf("with a token field: got %q", got)
	}
}

func TestNoCleanBill(t *testing.T) {
	net := shopNet(t)
	for want, c := range map[string]struct {
		log     string
		options replay.Options
	}{
		"no response bodies":          {log: logOf("a POST /login 200", "a GET /baskets/1 200")},
		"nothing in the log matches":  {log: logOf("a GET /other 200 - {}")},
		`the fields "method" and`:     {log: `{"verb":"GET"}`},
		"an operation that has links": {log: logOf("a GET /products 200 - {}")},
		"carries the identity": {
			logOf(login("a", "t", 1), "a GET /baskets/1 200"), replay.Options{Identity: "cookie:sid"},
		},
		"line 2 was not checked": {
			logOf(login("a", "t", 1), "a GET /baskets/2 200 - "+strings.Repeat("x", 500)),
			replay.Options{MaxEntryBytes: 400},
		},
	} {
		if got := replayText(t, net, c.log, c.options).Undecided; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReplayThatEndsEarly(t *testing.T) {
	net, log := shopNet(t), (&traffic{entries: 3000, clients: 10, attackEvery: 50}).text()
	run := func(ctx context.Context, options replay.Options) (*replay.Result, error) {
		return replay.HTTP(ctx, net, []replay.Log{{Name: "log", Reader: strings.NewReader(log)}}, options)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := run(ctx, replay.Options{OnViolation: func(replay.Violation) error {
		stop()
		return nil
	}})
	if err != nil || !strings.Contains(result.Undecided, "stopped") || result.DataFlow == 0 || result.Entries == 3000 {
		t.Errorf("cancelled: %+v, %v", result, err)
	}
	if _, err := run(t.Context(), replay.Options{OnViolation: func(replay.Violation) error {
		return os.ErrClosed
	}}); err != os.ErrClosed {
		t.Errorf("with a closed output: %v", err)
	}
	_, err = run(t.Context(), replay.Options{MaxPlays: 10})
	if _, ok := errors.AsType[*cpn.LimitError](err); !ok {
		t.Errorf("with too many plays: %v", err)
	}
}

// The verdicts are the net's, so an edit to the net changes them.
func TestEditedNets(t *testing.T) {
	log := logOf(login("a", "", 6), "a GET /baskets/6 200", "a GET /baskets/6 200", "a GET /baskets/0 200")
	for want, edit := range map[string]func(*cpn.Transition, *cpn.Arc, *cpn.Place){
		"3 control-flow 6; 4 control-flow 0": func(_ *cpn.Transition, a *cpn.Arc, _ *cpn.Place) {
			a.Kind = cpn.Input
		},
		"2 data-flow 6; 3 data-flow 6; 4 data-flow 0": func(t *cpn.Transition, _ *cpn.Arc, _ *cpn.Place) {
			t.Guard.Text = `[basketId <> "6"]`
		},
		"": func(_ *cpn.Transition, _ *cpn.Arc, p *cpn.Place) { p.InitialMarking.Text = `("a","0")` },
	} {
		source := drawAPI(t, readExample(t, "shop.yaml"))
		page := source.Pages[0]
		transition := page.Transitions[slices.IndexFunc(page.Transitions, func(t *cpn.Transition) bool {
			return strings.HasPrefix(t.Name, "getBasket")
		})]
		arc := page.Arcs[slices.IndexFunc(page.Arcs, func(a *cpn.Arc) bool { return a.Transition == transition.ID })]
		edit(transition, arc, page.Places[slices.IndexFunc(page.Places, func(p *cpn.Place) bool {
			return p.ID == arc.Place
		})])
		if got := findings(replayText(t, compile(t, source), log, replay.Options{})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestResultFormats(t *testing.T) {
	log := readExample(t, "access.log") + "not JSON\n" + logOf("192.0.2.10 GET /baskets/%1b[2J%0a{x} 200")
	result := replayText(t, shopNet(t), log, replay.Options{})
	var text, sarif strings.Builder
	for _, v := range result.Violations {
		fmt.Fprintln(&text, v)
	}
	if err := errors.Join(result.WriteSummary(&text), result.WriteSARIF(&sarif)); err != nil {
		t.Fatal(err)
	}
	files := goldie.New(t)
	files.Assert(t, "shop.txt", []byte(text.String()))
	files.Assert(t, "shop.sarif", []byte(sarif.String()))
	files.AssertJson(t, "shop.json", result)
}

func FuzzHTTP(f *testing.F) {
	net := compile(f, drawAPI(f, formsDocument(f)))
	f.Add(logOf(`a POST /login 200 - {"token":"t","auth":{"user":"u"}}`,
		`a/t GET /users/u 200 - {"repos":[{"name":"x"}],"organisation":"o"}`,
		"a GET /repos/o/x 200", "a GET /search?ids=1 200"))
	f.Fuzz(func(t *testing.T, log string) {
		run := func(options replay.Options) string {
			result, err := replay.HTTP(t.Context(), net, []replay.Log{{Name: "log", Reader: strings.NewReader(log)}},
				options)
			if err != nil {
				return err.Error()
			}
			return findings(result)
		}
		if quick, thorough := run(replay.Options{}), run(replay.Options{MaxPlays: len(log) + 1}); quick != thorough {
			t.Errorf("found %q, and with plays %q", quick, thorough)
		}
	})
}
