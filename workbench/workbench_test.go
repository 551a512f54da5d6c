package workbench_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/workbench"
)

// counter never ends, and has no two markings alike.
const counter = `cpnx-net 1
colset INT = int;
var n : INT;
fun spin n = spin (n + 1);
fun hoard all = hoard (List.tabulate (1000, fn i => i) :: all);
page Top
place Count : INT = 0
transition Up
  Count -> Up : n
  Up -> Count : n + 1
`

func TestNothingIsServedWithoutTheToken(t *testing.T) {
	b := serve(t, "counter.cpnx", counter)
	root := b.URL()[:strings.Index(b.URL()[len("http://"):], "/")+len("http://")]
	if !strings.HasPrefix(root, "http://127.0.0.1:") {
		t.Fatalf("it listens at %s", root)
	}
	for url, want := range map[string]int{
		b.URL(): 200, b.URL() + "icon.svg": 200, b.Invite(): 200,
		root + "/": 403, root + "/icon.svg": 403, root + "/api/events": 403,
		b.URL() + "counter.cpnx": 404, root + "/counter.cpnx": 403,
	} {
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: got %d, want %d", url, response.StatusCode, want)
		}
	}
}

func TestItStaysInItsFolder(t *testing.T) {
	b, outside := serve(t, "", ""), filepath.Join(t.TempDir(), "secret.cpnx")
	write(t, outside, counter)
	write(t, filepath.Join(b.folder, "own.cpnx"), strings.Replace(counter, "var n", `use "`+
		filepath.ToSlash(outside)+`"; var n`, 1))
	write(t, filepath.Join(b.folder, "queue.cpn"), "mine")
	if err := os.Symlink(outside, filepath.Join(b.folder, "link.cpnx")); err != nil {
		t.Skip(err)
	}
	if got := b.must(t, "folder", ""); !strings.Contains(got, `"nets":["own.cpnx","queue.cpn"]`) {
		t.Errorf("the folder is listed as %s", got)
	}
	relative, _ := filepath.Rel(b.folder, outside)
	for args, want := range map[string]string{
		`{"name": "` + filepath.ToSlash(outside) + `"}`:  "not the name of a file in this folder",
		`{"name": "` + filepath.ToSlash(relative) + `"}`: "not the name of a file in this folder",
		`{"name": ""}`:                           "not the name of a file in this folder",
		`{"name": "link.cpnx"}`:                  "escapes",
		`{"name": "own.cpnx", "new": true}`:      "exists already",
		`{"name": "queue.cpn", "example": true}`: "differs from the example",
		`{"name": "x.cpn", "example": true}`:     "there is no example",
		`{"name": "queue.cpn"}`:                  "queue.cpn: ",
		`{"name": 1}`:                            "cannot be read",
	} {
		if _, err := b.post(t, "open", args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
	b.must(t, "open", `{"name": "own.cpnx"}`)
	if check := b.await(t, "check", `"running":false`); !strings.Contains(check, "folder") {
		t.Errorf("a net that loads a file from elsewhere gave %s", check)
	}
}

func TestARunawayEndsAlone(t *testing.T) {
	limits := workbench.Options{MaxMemory: 100 << 20, Limits: cpn.Limits{EvalSteps: 1 << 60}}
	b := serveWith(t, "counter.cpnx", counter, limits)
	b.must(t, "call", `{"job": "play.run", "args": {"steps": 7}}`)
	b.must(t, "start", `{"job": "space", "args": {"maxStates": 5}}`)
	b.await(t, "space", `"nodes":5`)
	b.must(t, "start", `{"job": "ask", "args": {"kind": "reachable", "text": "spin 0"}}`)

	b.must(t, "start", `{"job": "ml", "args": {"text": "length (hoard [])"}}`)
	if got := b.await(t, "ml", `"running":false`); !strings.Contains(got, "--max-memory") {
		t.Errorf("filling the memory gave %s", got)
	}
	if _, err := b.post(t, "start", `{"job": "ask"}`); err == nil || !strings.Contains(err.Error(), "still running") {
		t.Errorf("the question should still run, but another gave %v", err)
	}
	b.must(t, "stop", `{"job": "ask"}`)
	if got := b.await(t, "ask", `"running":false`); !strings.Contains(got, "stopped on request") {
		t.Errorf("stopping a loop gave %s", got)
	}

	b.must(t, "call", `{"job": "play.next"}`)
	b.await(t, "play", "1`8")
	if got := b.must(t, "call", `{"job": "space.path", "args": {"node": 4}}`); !strings.Contains(got, `"steps":3`) {
		t.Errorf("the state space now gives %s", got)
	}
	b.must(t, "start", `{"job": "ml", "args": {"text": "6 * 7"}}`)
	b.await(t, "ml", "val it = 42")
}

func TestARunawayCheckEndsAlone(t *testing.T) {
	limits := workbench.Options{MaxMemory: 100 << 20, Limits: cpn.Limits{EvalSteps: 1 << 60}}
	with := func(declaration string) string { return strings.Replace(counter, "page", declaration+"\npage", 1) }
	b := serveWith(t, "net.cpnx", with("val x : int = hoard [];"), limits)
	b.await(t, "check", "--max-memory")

	write(t, filepath.Join(b.folder, "net.cpnx"), with("val x : int = spin 0;"))
	b.await(t, "check", `"running":true`)
	b.must(t, "stop", `{"job": "play"}`)
	b.await(t, "check", "stopped on request")

	// A change of the net ends the check of the one before.
	write(t, filepath.Join(b.folder, "net.cpnx"), with("val x : int = spin 1;"))
	b.await(t, "check", `"running":true`)
	write(t, filepath.Join(b.folder, "net.cpnx"), counter)
	b.await(t, "play", "1`0")
}

func TestARunawayFiringLeavesAGame(t *testing.T) {
	limits := workbench.Options{MaxMemory: 100 << 20, Limits: cpn.Limits{EvalSteps: 1 << 60}}
	b := serveWith(t, "net.cpnx", strings.Replace(counter, ": n + 1", ": if n < 3 then n + 1 else hoard []", 1), limits)
	answer, _ := b.post(t, "call", `{"job": "play.run", "args": {"steps": 9}}`)
	if frame := b.await(t, "play", `"running":false`); !strings.Contains(answer+frame, "--max-memory") {
		t.Errorf("the run gave %s and %s", answer, frame)
	}
	b.must(t, "call", `{"job": "play.go", "args": {"step": 0}}`)
	b.must(t, "call", `{"job": "play.next"}`)
	b.await(t, "play", "1`1")
}

func TestOnlyAChangeOfBehaviourEndsTheGame(t *testing.T) {
	b := serve(t, "counter.cpnx", counter)
	b.must(t, "call", `{"job": "play.run", "args": {"steps": 7}}`)
	b.must(t, "edit", `{"edits": [{"move": {"ids": ["Count"], "by": {"x": 50, "y": 0}}}]}`)
	b.must(t, "call", `{"job": "play.next"}`)
	b.await(t, "play", `"step":8`)
	b.must(t, "save", "")
	write(t, filepath.Join(b.folder, "counter.cpnx"), strings.Replace(counter, "= 0", "= 40", 1))
	if frame := b.await(t, "play", "1`40"); !strings.Contains(frame, `"step":0,"length":0`) {
		t.Errorf("the new net starts at %s", frame)
	}
}

func TestCheckingAgainReadsWhatTheNetLoads(t *testing.T) {
	loading := strings.NewReplacer("var n", "use \"start.sml\";\nvar n", "= 0", "= start")
	b := serve(t, "net.cpnx", loading.Replace(counter))
	b.await(t, "check", `"runs":false`)
	write(t, filepath.Join(b.folder, "start.sml"), "val start = 12;")
	b.must(t, "check", "")
	b.await(t, "play", "1`12")
}

func TestATimeoutEndsATask(t *testing.T) {
	b := serveWith(t, "counter.cpnx", counter, workbench.Options{Timeout: time.Second})
	b.must(t, "start", `{"job": "space"}`)
	if got := b.await(t, "space", `"running":false`); !strings.Contains(got, "more than 1s (raise it with --timeout)") {
		t.Errorf("got %s", got)
	}
}
