package workbench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/browsertest"
)

func TestWindow(t *testing.T) {
	bothSizes(t, func(t *testing.T, open opener) {
		t.Run("start", func(t *testing.T) { testStart(t, open) })
		t.Run("see", func(t *testing.T) { testSee(t, open) })
		t.Run("problems", func(t *testing.T) { testProblems(t, open) })
		t.Run("text", func(t *testing.T) { testTextStaysText(t, open) })
		t.Run("play", func(t *testing.T) { testPlay(t, open) })
		t.Run("runs", func(t *testing.T) { testRuns(t, open) })
		t.Run("space", func(t *testing.T) { testStateSpace(t, open) })
		t.Run("ask", func(t *testing.T) { testQuestions(t, open) })
		t.Run("experiment", func(t *testing.T) { testExperiment(t, open) })
		t.Run("stop", func(t *testing.T) { testStop(t, open) })
	})
}

func testStart(t *testing.T, open opener) {
	b := serve(t, "", "")
	write(t, filepath.Join(b.folder, "broken.pnml"), "<pnml><net")
	p := open(t, b)
	p.WantVisible("button >> New net")
	shoot(t, p, "empty")
	p.Click("button >> broken.pnml")
	p.WantText("[role=alert]", "broken.pnml")
	leaveBy(p, "philosophers.cpn")
	p.WantText(".picture", "Thinking")
	if _, err := os.Stat(filepath.Join(b.folder, "philosophers.cpn")); err != nil {
		t.Error(err)
	}

	p.Click("button >> Open another net")
	leaveBy(p, "New net")
	p.WantText("h1", "net1.cpn")
	p.WantCount(".picture .place", 0)
	b.end()
	p.WantText(".notice", "The workbench does not answer")
}

// leaveBy presses a button that loads the page anew. A click would wait for a frame that may never come.
func leaveBy(p *browsertest.Page, label string) {
	p.Middle(".chooser button >> " + label)
	browsertest.Eval[bool](p, `![...document.querySelectorAll(".chooser button")]
		.find(button => button.textContent.includes("`+label+`")).click()`)
}

func testSee(t *testing.T, open opener) {
	p := open(t, serve(t, "workshop.cpn", example(t, "workshop.cpn")))
	p.WantText(".crumbs h2", "Workshop")
	p.WantText(".marking", "1`3@15")
	p.WantText(".transition.enabled", "Saw")
	p.WantCount(".transition.enabled", 1)
	shoot(t, p, "top")
	p.Press("?")
	p.WantVisible("dialog h2")
	p.Press("Escape")
	p.WantCount("dialog", 0)

	p.Click(".transition >> Sand")
	p.WantText(".crumbs h2", "Station")
	p.WantText(".marking", "1`ann")
	p.WantCount(".transition.enabled", 0)
	p.Reload()
	p.WantText(".marking", "1`ann")
	p.Wait(`document.querySelector(".trail select").value.endsWith("Sand")`)
	p.Back()
	p.WantText(".crumbs h2", "Workshop")
	showPanel(p, "Pages")
	p.Click(".row >> Station")
	p.Click("button >> Up to the page above")
	p.WantText(".crumbs h2", "Workshop")

	search(p, "fun minutes", "declaration")
	p.WantVisible(".declarations .picked")
	search(p, "3@15", "token")
	p.WantVisible(".place.picked >> Ordered")
	search(p, "w=bob", "binding")
	p.WantVisible(".transition.picked >> Start")
	p.WantVisible("button >> Next match")
	shoot(t, p, "search")
	p.Click(".place >> Queue")
	p.WantText(".card .row", "1`3@15")
}

// search goes to the first match of a kind.
func search(p *browsertest.Page, text, kind string) {
	p.Click(".bar input")
	p.Press("Ctrl+a")
	p.Type(text)
	p.WantText(".panel[aria-label=Found] mark", text)
	p.Click(".panel[aria-label=Found] .aside >> " + kind)
}

func testProblems(t *testing.T, open opener) {
	sound := example(t, "workshop.cpnx")
	b := serve(t, "net.cpnx", strings.Replace(sound, "Finish -> Idle : w", "Finish -> Idle : j + 1", 1))
	p := open(t, b)
	p.WantText(".notice", "cannot run")
	p.Click("button >> Show why")
	p.Click(".diagnostics button >> Station")
	p.WantText(".crumbs h2", "Station")
	p.WantVisible(".inscription.error >> j + 1")
	shoot(t, p, "error")

	write(t, filepath.Join(b.folder, "net.cpnx"), strings.Replace(sound, "5 * size", "5.0 * size", 1))
	p.WantCount(".picture .error >> j + 1", 0)
	p.WantText(".diagnostics", "has type real")
	write(t, filepath.Join(b.folder, "net.cpnx"), sound)
	p.WantText(".marking", "1`ann")
	p.WantCount(".notice", 0)
}

func testTextStaysText(t *testing.T, open opener) {
	const markup = `<b id=x>&amp;</b>`
	p := open(t, serve(t, "net.cpnx", strings.ReplaceAll(`cpnx-net 1
colset S = string; (* MARKUP *)
var s : S;
page "MARKUP"
place "MARKUP" : S = "MARKUP"
transition "T MARKUP"
  "MARKUP" -> "T MARKUP" : s
`, "MARKUP", markup)))
	showPanel(p, "Pages")
	p.WantText(".row", markup)
	p.WantText(".marking", markup)
	p.Click(".transition.enabled")
	showPanel(p, "Steps")
	p.WantText(".row .detail", markup)
	p.Click(".modes button >> Analyse")
	p.Click("button >> Calculate")
	p.Click("button >> Explore the graph")
	p.Click("label >> Show tokens")
	p.WantText(".state", markup)
	p.WantText(".node", markup)
	if browsertest.Eval[bool](p, `document.getElementById("x") !== null`) {
		t.Error("a name became an element")
	}
	const elsewhere = `performance.getEntriesByType("resource").filter(r => !r.name.startsWith(location.origin))`
	if loaded := browsertest.Eval[[]string](p, elsewhere+".map(r => r.name)"); len(loaded) > 0 {
		t.Errorf("the window loaded %v", loaded)
	}
}
