package draw_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/nettest"
)

var verdict = regexp.MustCompile(`(?s)<output id="verdict">(.*?)</output>`)

// inBrowser opens a viewer in headless Chromium, and runs a function of testdata/browser.js on it.
func inBrowser[T any](t *testing.T, page []byte, function string, argument T) {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed")
	}
	script, err := os.ReadFile("testdata/browser.js")
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(argument)
	if err != nil {
		t.Fatal(err)
	}
	page = bytes.Replace(page, []byte("<body>"),
		fmt.Appendf(nil, "<body><script>{%s\ncheck(%s, %s)}</script>", script, function, data), 1)
	dir := t.TempDir()
	path := filepath.Join(dir, "viewer.html")
	if err := os.WriteFile(path, page, 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var log strings.Builder
	browser := exec.CommandContext(ctx, "chromium", "--headless", "--no-sandbox", "--disable-gpu",
		"--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1400,900", "--user-data-dir="+
			filepath.Join(dir, "profile"),
		"--dump-dom", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())
	browser.Stderr = &log
	dom, err := browser.Output()
	found := verdict.FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("chromium gave no verdict: %v\n%s", err, &log)
	}
	if text := html.UnescapeString(string(found[1])); text != "passed" {
		t.Error(text)
	}
}

func TestViewerWorksByKeyboard(t *testing.T) {
	net := nettest.Compile(t, relay)
	run := runOf(t, net, 100)
	// What the engine has, after each step, on the places of the page instance that fired.
	type state struct{ Heading, Instance, Binding, Marking string }
	var states []state
	for i, marking := range run.Markings() {
		s := state{Heading: "Top", Instance: "0"}
		page := net.Source().Pages[0]
		number := 1
		if i > 0 {
			step := run.Steps[i-1]
			page, number = step.Transition.Page, step.Transition.Number
			s = state{page.Name, strconv.Itoa(number - 1), "n=" + step.Value("n").String(), ""}
		}
		for _, node := range page.Places {
			for _, p := range net.Places() {
				for _, drawn := range p.Instances {
					if drawn.Node != node || drawn.Number != number || marking.Size(p) == 0 {
						continue
					}
					if p.ColorSet.Timed() {
						s.Marking += strings.ReplaceAll(marking.Format(p), "+++", " ") + " "
					}
					s.Marking += fmt.Sprint(marking.Size(p), ";")
				}
			}
		}
		states = append(states, s)
	}
	inBrowser(t, traced(t, run, draw.TraceOptions{Options: draw.Options{Format: draw.HTML}}), "keyboard", states)
}

func TestMarkupStaysTextInTheViewer(t *testing.T) {
	const markup = `</script></title></svg><img src=x onerror=alert(1)><!--&amp;'注文`
	net := nettest.Parse(`
		colset S = string; var s: S;
		place A: S = "</script><img src=x onerror=alert(1)>"
		transition T
		A <-> T: s`)
	page := net.Pages[0]
	page.Name = markup
	page.Places[0].Name = markup
	page.Transitions[0].Name = markup
	page.Arcs[0].Inscription.Text += " (* " + markup + " *)"
	page.Notes = []*cpn.Note{{Text: markup}}
	net.Declarations = append(net.Declarations, &cpn.Declaration{
		Kind: cpn.Block, Text: markup, Children: []*cpn.Declaration{{Kind: cpn.ML, Text: "(* " + markup + " *)"}},
	})
	compiled := compile(t, net)
	run := runOf(t, compiled, 1)
	sequence, err := draw.ChartOf(&ibpf.Diagram{Participants: []string{markup, "B"}, Steps: []ibpf.Interaction{{
		Participant: markup, Session: markup, Step: markup,
		Sends: []ibpf.Message{{Channel: markup, From: markup, To: "B", Parameters: []string{markup}}},
	}}}).Picture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	inBrowser(t, written(t, func(w io.Writer) error {
		return draw.WritePlayer(t.Context(), w, run, sequence, draw.TraceOptions{Options: draw.Options{Title: markup}})
	}), "markupStaysText", markup)
}

func TestViewerShowsAStateSpace(t *testing.T) {
	inBrowser(t, export(t, graphOf(t, nettest.Compile(t, choice), 0), draw.HTML), "stateSpace", "Chosen")
}

func TestViewerGrowsInStepWithTheTrace(t *testing.T) {
	net := nettest.Compile(t, `
		colset N = int; var n: N;
		place Next: N = 1
		place Heap: N
		transition T
		Next -> T: n
		T -> Next: n+1
		T -> Heap: n`)
	size := func(steps int64) int {
		return len(traced(t, runOf(t, net, steps), draw.TraceOptions{Options: draw.Options{Format: draw.HTML}}))
	}
	if short, long := size(500), size(5000); long > 11*short {
		t.Errorf("ten times the steps take %d bytes in place of %d", long, short)
	}
}
