package replay_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/replay"
)

func basicHeader(pair string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
}

func authorized(header, request string, status int, response string) string {
	method, uri, _ := strings.Cut(request, " ")
	return fmt.Sprintf(`{"method":%q,"uri":%q,"statusCode":%d,"requestHeaders":{"Authorization":%q},`+
		`"responseBody":%s}`+"\n", method, uri, status, header, response)
}

var boards = &site{operations: []string{
	"GET /me", "GET /users/{name}/keys", "PUT /me/friends/{name}", "GET /boards/{boardId}",
	"GET /boards/{boardId}/columns", "POST /boards/{boardId}/votes", "PUT /boards/{boardId}/guests/{username}",
}}

// boardsLog has six users, each with an open and a closed board. All read the open ones, and so many vote there.
func boardsLog(voters int) string {
	const users = 6
	var log strings.Builder
	call := func(user int, request, response string) {
		log.WriteString(authorized(fmt.Sprint("Bearer token-", user), request, 200, response))
	}
	read := func(user, board int) {
		call(user, fmt.Sprint("GET /boards/", board), fmt.Sprintf(`{"id":%d,"owner":%q,"private":%t}`, board,
			handle(board%100), board >= 200))
		// The positions happen to be the numbers of users.
		call(user, fmt.Sprintf("GET /boards/%d/columns", board), `[{"position":1},{"position":2},{"position":3}]`)
	}
	for user := range users {
		call(user, "GET /me", fmt.Sprintf(`{"id":%d,"login":%q}`, user+1, handle(user)))
		log.WriteString(authorized(basicHeader(handle(user)+":sesame"), "GET /users/"+handle(user)+"/keys", 200, "[]"))
		for _, board := range []int{100 + user, 200 + user} {
			read(user, board)
			call(user, fmt.Sprintf("POST /boards/%d/votes", board), "null")
		}
	}
	for user := range users {
		next := (user + 1) % users
		read(user, 100+next)
		if user < voters {
			call(user, fmt.Sprintf("POST /boards/%d/votes", 100+next), "null")
		}
		if user < 2 {
			call(user, fmt.Sprintf("PUT /boards/%d/guests/%s", 200+user, handle(next)), "null")
			call(user, "PUT /me/friends/"+handle(next), "null")
		}
	}
	return log.String()
}

func TestLearnTellsSharingFromAttacks(t *testing.T) {
	log := boardsLog(3)
	policy := learnText(t, boards, log).Policy
	if strings.Contains(policy, "/position") {
		t.Errorf("a serial number is taken for a member:\n%s", policy)
	}
	log += authorized(basicHeader(handle(0)+":sesame"), "GET /users/"+handle(1)+"/keys", 200, "[]")
	log += authorized("Bearer token-0", "POST /boards/203/votes", 200, "null")
	entries := strings.Count(log, "\n")
	want := fmt.Sprintf("%d data-flow %s; %d data-flow 203", entries-1, handle(1), entries)
	result := replayText(t, compile(t, policyNet(t, boards.document(), policy)), log, replay.Options{})
	if got := findings(result); got != want {
		t.Errorf("got %q, want %q, with\n%s", got, want, policy)
	}
}

func TestLearnDoubtsARuleThatOnlyAVisitorBreaks(t *testing.T) {
	policy := learnText(t, boards, boardsLog(1)).Policy
	if !strings.Contains(policy, "/votes  # DOUBTFUL") {
		t.Errorf("got\n%s", policy)
	}
}

func TestBasicCredentialNamesItsUser(t *testing.T) {
	const rules = "cpnx-policy: 1\nobjects:\n  user: {id-names: user, private: 'GET /users/{name}/keys'}\n"
	const caller = "caller: {in: GET /me, name: /login}\n"
	keys := func(pair, of string, status int) string {
		return authorized(basicHeader(pair), "GET /users/"+of+"/keys", status, "[]")
	}
	me := authorized("Bearer abc", "GET /me", 200, `{"login":"ann"}`)
	for name, c := range map[string]struct{ caller, log, want, hidden string }{
		"by itself":        {"", keys("ann:sesame", "ann", 200) + keys("ann:sesame", "bob", 200), "2 user ann", ""},
		"after a bad try":  {"", keys("ann:wrong", "ann", 401) + keys("ann:sesame", "ann", 200), "1 token", ""},
		"one name for all": {"", keys("api:first", "api", 200) + keys("api:other", "api", 200), "2 token", ""},
		"key as the name":  {"", keys("k3y:x", "bob", 200), "1 token", "k3y"},
		"long key":         {"", keys("0123456789abcdef:fixed", "bob", 200), "1 token", "0123456789abcdef"},
		"known user": {
			caller, me + keys("ann:sesame", "ann", 200) + keys("ann:sesame", "bob", 403), "3 user ann", "",
		},
		"known later":  {caller, keys("ann:sesame", "bob", 200) + me, "1 user ann", ""},
		"another name": {caller, me + keys("ann@example.org:sesame", "ann", 200), "", ""},
		"turned down":  {caller, me + keys("ann:wrong", "bob", 401), "", ""},
	} {
		result := replayText(t, compile(t, policyNet(t, boards.document(), rules+c.caller)), c.log, replay.Options{})
		var got []string
		for _, v := range result.Violations {
			client, _, _ := strings.Cut(v.Client, " #")
			got = append(got, fmt.Sprint(v.Entry, " ", client))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if all := fmt.Sprint(result); strings.Contains(all, "sesame") ||
			c.hidden != "" && strings.Contains(all, c.hidden) {
			t.Errorf("%s: a secret is shown in %s", name, all)
		}
	}
}
