package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/replay"
)

const njsModule = "/usr/lib/nginx/modules/ngx_http_js_module.so"

// TestReplayOfNginxLog follows the manual: it puts nginx before a small shop, and replays the log that nginx writes.
func TestReplayOfNginxLog(t *testing.T) {
	if _, err := os.Stat(njsModule); err != nil && os.Getenv("CI") == "" {
		t.Skip("nginx with njs is not installed")
	}
	manual, err := os.ReadFile("../../docs/replay.md")
	if err != nil {
		t.Fatal(err)
	}
	excerpt := func(pattern string) string { return string(regexp.MustCompile(pattern).FindSubmatch(manual)[1]) }
	shop := httptest.NewServer(carelessShop())
	defer shop.Close()
	dir, address := t.TempDir(), freeAddress(t)
	server := strings.NewReplacer("127.0.0.1:8080", address, "http://127.0.0.1:3000", shop.URL).Replace(
		excerpt("(?s)```nginx\n(.*?)```"))
	startNginx(t, dir, server, excerpt("(?s)```js\n(.*?)```"))

	log := filepath.Join(dir, "api.log")
	for i, r := range []struct{ token, method, path, body string }{
		{"", "POST", "/login", `{"email":"zoë","password":"\"\\"}`},
		{"", "POST", "/login", `{"email":"mallory"}`},
		{"token-zoë", "GET", "/baskets/4", ""},
		{"token-mallory", "GET", "/baskets/4?view=full", ""},
		{"token-zoë", "POST", "/orders", `{"basketId":4}`},
		{"token-mallory", "POST", "/orders", `{"basketId":4,"basketId":7}`},
		{"token-zoë", "GET", "/orders/Å-1", ""},
		{"token-zoë", "GET", "/orders/Å-2", ""},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), r.method, "http://"+address+"/api"+r.path,
			strings.NewReader(r.body))
		request.Header.Set("Authorization", "Bearer "+r.token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		io.Copy(io.Discard, response.Body)
		response.Body.Close()
		awaitLines(t, log, i+1)
	}

	flags := strings.Fields(strings.ReplaceAll(excerpt(`(?s)cpnx replay shop.yaml api.log (.*?)\n\n`), `\`, ""))
	output, _ := exec.Command("cpnx",
		append([]string{"replay", "--json", "../../examples/shop.yaml", log}, flags...)...).CombinedOutput()
	var result replay.Result
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatalf("%v in %s", err, output)
	}
	var got string
	for _, v := range result.Violations {
		got += fmt.Sprintln(v.Line, v.Kind, v.Address, v.Outcome, v.Asked, v.Held)
	}
	const want = "4 data-flow 127.0.0.1 succeeded 4 [7]\n6 data-flow 127.0.0.1 succeeded 4 [7]\n8 data-flow " +
		"127.0.0.1 refused Å-2 [Å-1]\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func carelessShop() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/login", func(w http.ResponseWriter, r *http.Request) {
		var login struct{ Email string }
		json.NewDecoder(r.Body).Decode(&login)
		// The padding spreads the body over several of nginx's buffers.
		fmt.Fprintf(w, "{\n\"token\": \"token-%s\", \"padding\": %q, \"basketId\": %d}", login.Email,
			strings.Repeat("x", 20_000), len(login.Email))
	})
	mux.HandleFunc("GET /api/baskets/", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "{}") })
	mux.HandleFunc("POST /api/orders", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		io.WriteString(w, `{"id":"Å-1"}`)
	})
	mux.HandleFunc("GET /api/orders/Å-1", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "{}") })
	return mux
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// startNginx runs nginx as one process that keeps all its files in dir, and returns once it listens.
func startNginx(t *testing.T, dir, server, script string) {
	config := "load_module " + njsModule +
		";\ndaemon off;\nmaster_process off;\npid nginx.pid;\nevents {}\nhttp {\naccess_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path temporary;\n"
	}
	for name, text := range map[string]string{"nginx.conf": config + server + "}\n", "bodies.js": script} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // on the path of root only
	}
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { nginx.Wait() })
	awaitLines(t, filepath.Join(dir, "nginx.pid"), 1)
}

func awaitLines(t *testing.T, path string, lines int) {
	t.Helper()
	for start := time.Now(); time.Since(start) < 30*time.Second; time.Sleep(10 * time.Millisecond) {
		if text, _ := os.ReadFile(path); strings.Count(string(text), "\n") >= lines {
			return
		}
	}
	t.Fatalf("%s does not reach %d lines", path, lines)
}
