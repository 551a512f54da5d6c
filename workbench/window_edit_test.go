package workbench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/browsertest"
)

func TestEditing(t *testing.T) {
	bothSizes(t, func(t *testing.T, open opener) {
		t.Run("draw", func(t *testing.T) { testDrawing(t, open) })
		t.Run("text", func(t *testing.T) { testTextAndPicture(t, open) })
		t.Run("keys", func(t *testing.T) { testEditingByKeys(t, open) })
		t.Run("paste", func(t *testing.T) { testPasting(t, open) })
		t.Run("file", func(t *testing.T) { testTheFile(t, open) })
	})
}

// editing is a window in the mode Edit.
type editing struct {
	*browsertest.Page
	t     *testing.T
	bench *bench
}

func startEditing(t *testing.T, open opener, name, text string) editing {
	b := serve(t, name, text)
	e := editing{open(t, b), t, b}
	e.Click(".modes button >> Edit")
	e.Wait(`document.querySelector(".inspector h3")`)
	return e
}

// rest waits until every edit so far is shown.
func (e editing) rest() { e.Wait(`document.querySelector(".canvas").ariaBusy !== "true"`) }

// at returns a point of the canvas, by its shares of the width and the height.
func (e editing) at(across, down float64) browsertest.Point {
	return browsertest.Eval[browsertest.Point](e.Page, fmt.Sprintf(`(box => ({X: box.x + %g * box.width,
		Y: box.y + %g * box.height}))(document.querySelector(".canvas").getBoundingClientRect())`, across, down))
}

func (e editing) tool(name string) { e.Click(".tools [aria-label=" + name + "]") }

// fill replaces the text of a field, and leaves the focus in it.
func (e editing) fill(label, text string) {
	e.t.Helper()
	selector := fmt.Sprintf(`:is(textarea, input)[aria-label="%s"]`, label)
	e.Wait(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector))
	browsertest.Eval[bool](e.Page, fmt.Sprintf("(f => !(f.focus(), f.select()))(document.querySelector(%q))", selector))
	e.Type(text)
	e.rest()
}

func (e editing) choose(label, option string) {
	e.t.Helper()
	selector := fmt.Sprintf(`select[aria-label^="%s"]`, label)
	e.WantText(selector, option)
	browsertest.Eval[bool](e.Page, fmt.Sprintf(`(s => (s.value = [...s.options].find(o => o.text === %q).value,
		s.dispatchEvent(new Event("change"))))(document.querySelector(%q))`, option, selector))
	e.rest()
}

func (e editing) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(e.bench.folder, name))
	return string(content)
}

func (e editing) wantSaved(name string, parts ...string) {
	e.t.Helper()
	e.Click(".actions button >> Save")
	e.rest()
	for _, part := range parts {
		if !strings.Contains(e.file(name), part) {
			e.t.Fatalf("%s lacks %q:\n%s", name, part, e.file(name))
		}
	}
}

func testDrawing(t *testing.T, open opener) {
	e := startEditing(t, open, "new.cpn", "")
	e.WantVisible(".welcome h2")
	shoot(t, e.Page, "empty")
	showPanel(e.Page, "Declarations")
	e.fill("New declaration", "colset N = int timed;\nvar n : N;")
	e.Click(".declaring button >> Add")
	e.WantText(".declaration", "var n : N;")

	showPanel(e.Page, "Selection")
	e.tool("Place")
	e.ClickAt(e.at(0.2, 0.2))
	e.WantText(".place.selected", "P1")
	e.fill("Name", "Waiting")
	e.fill("Colour set", "N")
	e.fill("Initial marking", "1`7")
	e.Drag(e.Middle(".connector"), e.at(0.7, 0.2))
	e.WantText(".transition.selected", "T1")
	e.fill("Guard", "n > oops")
	e.WantText(".inscription.error", "n > oops")
	e.WantText(".inspector mark.error", "oops")
	shoot(t, e.Page, "error")
	e.fill("Guard", "n > 0")
	e.WantCount(".inspector mark", 0)

	e.tool("Arc")
	e.Drag(e.Middle(".transition"), e.at(0.7, 0.68))
	e.WantText(".place.selected", "P1")
	e.fill("Colour set", "N")
	e.tool("Select")
	for _, inscription := range []string{"n", "n@+5"} {
		e.Click(".arc.error")
		e.fill("Inscription", inscription)
		e.WantText(".inscription:not(.error)", inscription)
		e.WantCount(".arc.error.selected", 0)
	}
	line := e.Middle(".arc.selected")
	e.Drag(line, browsertest.Point{X: line.X - 70, Y: line.Y})
	e.WantCount(".grip.bend", 1)
	before := e.Middle(".place >> P1")
	e.Drag(before, browsertest.Point{X: before.X - 120, Y: before.Y})
	e.rest()
	if after := e.Middle(".place >> P1"); after.X > before.X-100 {
		t.Errorf("the place went from %v to %v", before, after)
	}

	e.DoubleClick(".transition")
	e.fill("Name in the picture", "Serve")
	shoot(t, e.Page, "rename")
	e.Press("Enter")
	showPanel(e.Page, "Monitors")
	e.choose("Kind of new monitor", "Count occurrences")
	e.Click("button >> Add monitor")
	e.WantText(".monitoring details", "Watches Serve.")
	showPanel(e.Page, "Selection")
	e.tool("Several")
	e.Drag(e.at(0.97, 0.03), e.at(0.03, 0.5))
	e.WantText(".inspector h3", "2 objects")
	shoot(t, e.Page, "several")
	e.Click("button >> Move to a subpage")
	e.WantText("select[aria-label^='Socket of P1']", "P1")
	e.WantCount(".picture .place", 1)
	e.Click("button >> Open subpage")
	e.WantText(".tag", "Out")
	e.wantSaved("new.cpn", "<text>Serve</text>", "<bendpoint", "<subst ", "<monitor ")
	e.Click(".modes button >> Play")
	e.Click(".transition.enabled")
	e.WantText(".position", "Step 1")
}

func testTextAndPicture(t *testing.T, open opener) {
	original := example(t, "workshop.cpnx")
	e := startEditing(t, open, "workshop.cpnx", original)
	showPanel(e.Page, "Selection")
	e.Click(".place >> Sawn")
	for _, name := range []string{"Done", "C", "Cut"} {
		e.fill("Name", name)
	}
	e.WantText(".place.selected", "Cut")
	showPanel(e.Page, "Text")
	e.WantText(".text-panel pre", "Queue = Ordered, Finished = Cut")
	e.Dark(true)
	shoot(t, e.Page, "text")
	e.Click(".actions [aria-label=Undo]")
	e.WantText(".text-panel pre", "Finished = Sawn")
	e.WantCount(".actions [aria-label=Undo]:disabled", 1)

	e.fill("Text", strings.Replace(original, "place Done", "place Ready", 1))
	e.WantText(".text-panel mark.error", "Done")
	e.WantText(".text-panel .faults", "no place or transition")
	e.WantText(".place", "Done")
	e.fill("Text", strings.ReplaceAll(original, "Done", "Ready"))
	e.WantText(".place", "Ready")

	showPanel(e.Page, "Declarations")
	e.fill("Declaration", "colset JOB = int with 1..3 timed;\nval extra = nonsense")
	e.fill("Declaration", "colset JOB = int with 1..4 timed;\nval extra = 1;")
	e.Press("Escape")
	e.WantCount(".declaration", 7)
	shoot(t, e.Page, "declarations")
	showPanel(e.Page, "Selection")
	e.Press("Escape")
	e.fill("Page name", "Shop")
	e.Press("Enter")
	e.WantText(".trail h2", "Shop")
	e.DoubleClick(".transition >> Saw")
	e.Click(".place >> Busy")
	e.fill("Fusion set", "Work")
	e.Press("Enter")
	e.WantText(".tag", "Work")
	e.Click(".place >> Finished")
	e.choose("Port", "In and out")
	e.wantSaved("workshop.cpnx", "(* Bob is new", "timed;\nval extra = 1;\ncolset WORKER", "page Shop\n",
		"fusion Work : Station.Busy", "port Finished")
}

func testEditingByKeys(t *testing.T, open opener) {
	e := startEditing(t, open, "a.cpnx", "cpnx-net 1\n\nplace A = 1\n\nlayout\n  A at 0 0\n")
	e.tool("Select")
	press := func(keys ...string) {
		for _, key := range keys {
			e.Press(key)
			e.rest()
		}
	}
	press("j", "t", "Enter")
	e.WantText(".transition.selected", "T1")
	e.tool("Select")
	press("Enter", "G", "o", "Tab", "t", "r", "u", "e", "Enter", "F2", "X", "Escape")
	e.WantText(".transition.selected", "Go")
	press("ArrowUp", "Shift+ArrowUp", "Ctrl+Shift+ArrowLeft", "c", "Ctrl+a", "Ctrl+d")
	e.WantCount(".picture .arc", 2)
	press("Delete", "Ctrl+z", "Ctrl+Shift+z", "Ctrl+s")
	want := "cpnx-net 1\n\nplace A = 1\n\ntransition Go\n  guard true\n  Go -> A\n\nlayout\n  A at 0 0\n  Go at 140 11\n"
	if got := e.file("a.cpnx"); got != want {
		t.Errorf("saved\n%s", got)
	}
}

func testPasting(t *testing.T, open opener) {
	const net = "cpnx-net 1\npage Top\nplace A = 1\ntransition T\n  A -> T\npage Other\n"
	e := startEditing(t, open, "a.cpnx", net)
	showPanel(e.Page, "Declarations")
	e.fill("New declaration", "val kept = 1;")
	e.tool("Select") // leaving the field adds it
	e.WantText(".declaration", "val kept")
	e.rest()
	e.Press("Ctrl+a", "Ctrl+x")
	e.WantCount(".picture .place", 0)
	e.rest()
	e.Press("]")
	e.WantText(".crumbs h2", "Other")
	showPanel(e.Page, "Selection")
	e.Click(".inspector button >> Paste")
	e.WantVisible(".place.selected >> A")
	e.wantSaved("a.cpnx", "page Other\n\nplace A = 1\n\ntransition T\n  A -> T\n")
}

func testTheFile(t *testing.T, open opener) {
	e := startEditing(t, open, "a.net", "tr Work Waiting -> Done\npl Waiting (1)\n")
	showPanel(e.Page, "Selection")
	e.Click(".place >> Done")
	e.fill("Name", "Mine")
	e.Close()
	e.bench.end()
	left := e.file(".a.net.cpnx-recovery")
	e.bench = serve(t, "", "")
	write(t, filepath.Join(e.bench.folder, "a.net"), "tr Work Waiting -> Done\npl Waiting (1)\n")
	write(t, filepath.Join(e.bench.folder, ".a.net.cpnx-recovery"), left)
	e.bench.must(t, "open", `{"name": "a.net"}`)
	e.Page = open(t, e.bench)
	e.WantText(".place", "Mine")
	e.Click(".notice button >> Keep it")

	write(t, filepath.Join(e.bench.folder, "a.net"), "tr Work Waiting -> Theirs\n")
	e.WantText(".notice", "has changed on disk")
	shoot(t, e.Page, "conflict")
	e.Click(".notice button >> Take the file")
	e.WantText(".place", "Theirs")
	e.Click(".actions [aria-label=Undo]")
	e.WantText(".place", "Mine")

	e.Click(".actions button >> Save")
	e.WantText("dialog", "cannot be written again without loss")
	e.Press("Ctrl+a")
	e.Type("b.pnml")
	e.Press("Enter")
	e.WantText(".bar h1", "b.pnml")
	if !strings.Contains(e.file("b.pnml"), "<text>Mine</text>") || !strings.Contains(e.file("a.net"), "Theirs") {
		t.Errorf("the files hold\n%s\n%s", e.file("b.pnml"), e.file("a.net"))
	}

	browsertest.Eval[bool](e.Page, `!!(HTMLAnchorElement.prototype.click = function () { window.handed = this.download })`)
	e.Click(".actions [aria-label^='Save as']")
	e.choose("Format", "Tina (.net)")
	e.Click("dialog button >> Export")
	e.Wait(`window.handed === "b.net"`)
}
