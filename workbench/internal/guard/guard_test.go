package guard_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/workbench/internal/guard"
)

func echoPath() *guard.Guard {
	return guard.New(4000, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, "inner "+r.URL.Path)
	}))
}

func TestWhoGetsIn(t *testing.T) {
	g := echoPath()
	const own = "http://127.0.0.1:4000"
	for _, c := range []struct {
		name, method, url, host, origin string
		want                            int
	}{
		{name: "the window", url: g.URL() + "x", want: 200},
		{name: "by localhost", url: g.URL() + "x", host: "localhost:4000", want: 200},
		{name: "its own post", method: "POST", url: g.URL() + "x", origin: own, want: 200},
		{name: "no last slash", url: strings.TrimSuffix(g.URL(), "/"), want: 303},
		{name: "no token", url: own + "/x", want: 403},
		{name: "the root", url: own + "/", want: 403},
		{name: "half the token", url: g.URL()[:len(own)+14] + "/x", want: 403},
		{name: "an earlier token", url: echoPath().URL() + "x", want: 403},
		{name: "another name", url: g.URL() + "x", host: "rebound.test:4000", want: 403},
		{name: "another port", url: g.URL() + "x", host: "127.0.0.1:4001", want: 403},
		{name: "another page reads", url: g.URL() + "x", origin: "http://127.0.0.1:4001", want: 403},
		{name: "a file posts", method: "POST", url: g.URL() + "x", origin: "null", want: 403},
		{name: "a post from nowhere", method: "POST", url: g.URL() + "x", want: 403},
	} {
		request := httptest.NewRequest(cmp.Or(c.method, "GET"), c.url, nil)
		request.Host = cmp.Or(c.host, request.Host)
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response := httptest.NewRecorder()
		g.ServeHTTP(response, request)
		if reached := response.Body.String() == "inner /x"; response.Code != c.want || reached != (c.want == 200) {
			t.Errorf("%s: got %d %q, want %d", c.name, response.Code, response.Body, c.want)
		}
		if !strings.HasPrefix(response.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: the answer has no policy", c.name)
		}
	}
}

func TestAnInvitationWorksOnce(t *testing.T) {
	g := echoPath()
	invitation := g.Invite()
	first, second := httptest.NewRecorder(), httptest.NewRecorder()
	g.ServeHTTP(first, httptest.NewRequest("GET", invitation, nil))
	g.ServeHTTP(second, httptest.NewRequest("GET", invitation, nil))
	if to := first.Header().Get("Location"); "http://127.0.0.1:4000"+to != g.URL() || invitation == g.URL() {
		t.Errorf("%s leads to %q, not to %s", invitation, to, g.URL())
	}
	if second.Code != http.StatusForbidden {
		t.Errorf("the second use got %d", second.Code)
	}
}
