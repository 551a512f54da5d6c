package replay_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/replay"
)

// lockers has a list that hands out ids, and operations that take one in a path, a body and a query.
const lockers = `
openapi: 3.0.3
paths:
  /mine:
    get:
      responses:
        200:
          links:
            open: {operationId: open, parameters: {id: $response.body#/id}}
            pay: {operationId: pay, requestBody: {locker: {id: $response.body#/id}}}
            find: {operationId: find, parameters: {query.id: $response.body#/id}}
  /lockers/{id}: {get: {operationId: open}}
  /pay: {post: {operationId: pay}}
  /find: {get: {operationId: find}}
`

func mine(who string, id int) string { return fmt.Sprintf(`%s GET /mine 200 - {"id":%d}`, who, id) }

func withHeader(line, name, value string) string {
	missing := strings.Repeat(" -", 6-len(strings.Fields(line)))
	return fmt.Sprintf(`%s%s ,"requestHeaders":{%q:%q}`, line, missing, name, value)
}

// behindProxy has the second of two users, whom only a header tells apart, open the first one's locker.
func behindProxy(name, prefix string) string {
	return logOf(withHeader(mine("p", 7), name, prefix+"A"), withHeader(mine("p", 8), name, prefix+"B"),
		withHeader("p GET /lockers/7 200", name, prefix+"B"))
}

func TestWhatWasNotCheckedIsUndecided(t *testing.T) {
	net := compile(t, drawAPI(t, lockers))
	start := logOf(mine("a/A", 7), mine("b/B", 8), "a/A GET /lockers/7 200")
	attack := logOf("b/B GET /lockers/7 200")
	for name, c := range map[string]struct{ log, want string }{
		"nothing":              {start, ""},
		"other text":           {start + "restarting\n" + `{"level":"info"}`, ""},
		"a refused body":       {start + logOf("b/B POST /pay 400 <id>7</id>"), ""},
		"an unused filter":     {start + logOf("a/A GET /find?page=2 200"), ""},
		"an entry's start":     {start + attack[:60] + "\n", "line 4 was not checked"},
		"an entry's end":       {start + attack[60:], "line 4 was not checked"},
		"text before an entry": {start + "Jan 1 host: " + attack, "line 4 was not checked"},
		"no URI":               {start + `{"method":"GET","statusCode":200}`, "line 4 was not checked"},
		"XML": {
			start + logOf("b/B POST /pay 200 <id>7</id>"), "request body of 1 entry (log, line 4)",
		},
		"a cut request":     {start + logOf(`b/B POST /pay 200 {"locker":{"id":8}`), "request body of"},
		"no request bodies": {start + logOf("b/B POST /pay 200"), "request body of"},
		"another field":     {start + logOf(`b/B POST /pay 200 {"id":7}`), "has $request.body#/locker/id"},
		"another status": {
			logOf(`a GET /mine 201 - {"id":7}`, "a GET /lockers/8 200"), "answers with another status",
		},
		"no status":      {logOf(`a GET /mine null - {"id":7}`, "a GET /lockers/8 null"), "statusCode=NAME"},
		"another base":   {logOf(mine("a", 7), "a GET /api/v2/lockers/8 200"), "only in part"},
		"another method": {logOf(mine("a", 7), "a PATCH /lockers/8 200"), "only in part"},
		"slashes":        {logOf(mine("a", 7), "a GET /lockers/hall/8 200"), "only in part"},
		"no queries":     {start + logOf("b/B GET /find 200"), "has $request.query.id"},
		"a cut response": {start + logOf(`c GET /mine 200 - {"a":1,"i`, "c GET /lockers/7 200"), "response body"},
		"a dead link": {
			logOf(`a GET /mine 200 - {"key":7}`, "a GET /lockers/8 200"),
			"$response.body#/id of GET /mine never yields",
		},
		"redacted": {
			logOf(mine("p/[REDACTED]", 7), "p/[REDACTED] GET /lockers/7 200"), "redacted in 2 entries",
		},
		"masked":            {logOf(mine("p/eyJ***", 7), "p/eyJ*** GET /lockers/7 200"), "redacted"},
		"a token with none": {logOf(mine("p/A", 7), "p/B GET /lockers/7 200"), "--identity token"},
		"cookies":           {behindProxy("Cookie", "theme=dark;sid="), "--identity cookie:sid"},
		"keys":              {behindProxy("X-Api-Key", ""), "--identity header:X-Api-Key"},
		"forwarded":         {behindProxy("X-Forwarded-For", ""), "--identity header:X-Forwarded-For"},
		"a gateway's token": {
			logOf(mine("a/G", 7), mine("b/G", 8), mine("c/G", 9), "b/G GET /lockers/7 200"), "have one credential",
		},
		"no address": {logOf(mine("-", 7), mine("-", 8), "- GET /lockers/7 200"), "--field ip=NAME"},
	} {
		result := replayText(t, net, c.log, replay.Options{})
		if got := result.Undecided; !strings.Contains(got, c.want) || c.want == "" && got != "" || result.DataFlow > 0 {
			t.Errorf("%s: got %q with %q, want %q", name, got, findings(result), c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	net := compile(t, drawAPI(t, lockers))
	at := func(line string, second int) string { return fmt.Sprintf(`%s ,"timestamp":%d`, line, second) }
	for want, lines := range map[string][]string{
		"go backwards at 1 entry (log, line 3)": {at(mine("a", 7), 9), at(mine("a", 8), 12), at(mine("a", 9), 11)},
		"only in part":                          {mine("a", 7), "a GET /lockers/7 200", "a GET /lockers/8/key 200"},
		"the whole log is one client":           {mine("a", 7), "a GET /lockers/7 200"},
		"1 link never found":                    {`a GET /mine 200 - {"key":7}`},
	} {
		if got := replayText(t, net, logOf(lines...), replay.Options{}).Warnings; !strings.Contains(fmt.Sprint(got),
			want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIdentityFromSecuritySchemes(t *testing.T) {
	for scheme, log := range map[string]string{
		"in: header, name: X-Key": behindProxy("x-key", ""),
		"in: cookie, name: s":     behindProxy("Cookie", "s="),
		"in: query, name: key": logOf(`p GET /mine?key=A 200 - {"id":7}`, `p GET /mine?key=B 200 - {"id":8}`,
			"p GET /lockers/7?key=B 200"),
	} {
		net := compile(t, drawAPI(t, lockers+"components: {securitySchemes: {k: {type: apiKey, "+scheme+"}}}"))
		if got := findings(replayText(t, net, log, replay.Options{})); got != "3 data-flow 7" {
			t.Errorf("%s: got %q", scheme, got)
		}
	}
}

func TestSessions(t *testing.T) {
	net := compile(t, drawAPI(t, lockers))
	const stranger = "5 data-flow 7"
	for renewal, want := range map[string]string{
		`a/A POST /auth/refresh 200 - {"token":"C"}`:                                     "",
		`a POST /oauth/token 200 grant_type=refresh_token&refresh_token=R {"token":"C"}`: "",
		`a POST /oauth/token 200 {"refreshToken":"other"} {"token":"C"}`:                 stranger,
		`a/A POST /auth/refresh 401 - {"token":"C"}`:                                     stranger,
		`a/A POST /login 200 - {"token":"C"}`:                                            stranger,
		`a/A POST /renew-password 200 {"password":"p"} {"token":"C"}`:                    stranger,
		`a/A POST /users 200 - {"token":"C"}`:                                            stranger,
	} {
		log := logOf(`a POST /login 200 - {"access_token":"A","refresh_token":"R"}`, mine("a/A", 7), renewal,
			mine("a/C", 9), "a/C GET /lockers/7 200")
		if got := findings(replayText(t, net, log, replay.Options{Identity: "token"})); got != want {
			t.Errorf("%s: got %q, want %q", renewal, got, want)
		}
	}
	log := logOf(withHeader(mine("a", 7), "Cookie", "sid=A")+`,"responseHeaders":{"Set-Cookie":"sid=C"}`,
		withHeader("a GET /other 200", "Cookie", "sid=C")+`,"responseHeaders":{"Set-Cookie":"sid=D"}`,
		withHeader("a GET /lockers/7 200", "Cookie", "sid=D"))
	if result := replayText(t, net, log, replay.Options{Identity: "cookie:sid"}); len(result.Violations) > 0 ||
		len(result.Clients) != 1 {
		t.Errorf("with a rolling cookie: %+v", result)
	}
	log = logOf(`a/A GET /mine 200 - {"id":7,"card":{"token":"visa"}}`, "b/A GET /lockers/7 200")
	if got := findings(replayText(t, net, log, replay.Options{})); got != "" {
		t.Errorf("with a card's token: got %q", got)
	}
}

func TestSubjectsOfTwoIssuers(t *testing.T) {
	user := func(issuer string) string {
		return "a/h." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"1","iss":"`+issuer+`"}`)) + ".s"
	}
	log := logOf(mine(user("x"), 7), mine(user("y"), 8), user("y")+" GET /lockers/7 200",
		user("x")+" GET /lockers/7 200")
	result := replayText(t, compile(t, drawAPI(t, lockers)), log, replay.Options{Identity: "jwt:sub"})
	if got := findings(result); got != "3 data-flow 7" {
		t.Errorf("got %q", got)
	}
}
