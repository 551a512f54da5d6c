package workbench_test

import (
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/browsertest"
)

func testPlay(t *testing.T, open opener) {
	p := open(t, serve(t, "philosophers.cpn", example(t, "philosophers.cpn")))
	p.WantCount(".transition.enabled", 1)
	p.Click(".transition >> Put")
	p.WantText(".card", "It is not enabled")
	p.WantText(".card li", "Eating")
	p.WantText(".place.picked", "Eating")
	p.WantVisible(".card")
	shoot(t, p, "why")
	p.Click(".card button >> Close")

	p.Click(".transition.enabled")
	p.WantText(".card", "5 bindings")
	p.Click(".card .row >> phil(3)")
	p.WantText(".position", "Step 1")
	p.WantCount(".transition.enabled", 2)
	p.Click(".transition >> Right") // which has one binding
	p.WantText(".position", "Step 2")
	p.WantText(".transition.fired", "Right")
	p.WantCount(".card", 0)
	p.Click(".transition >> Left")
	p.WantVisible(".card .row")
	shoot(t, p, "choice")
	p.Dark(true)
	shoot(t, p, "dark")

	p.Click("button >> Step back")
	p.WantCount(".card", 0)
	p.WantText(".position", "Step 1 of 2")
	p.Wait(`location.hash.includes("step=1")`)
	p.Reload()
	p.WantText(".position", "Step 1 of 2")
	showPanel(p, "Steps")
	p.WantVisible(".list[aria-label=Steps] [aria-selected=true] >> phil(3)")
	p.Press(".")
	p.WantText(".marking", "1`phil(3)")
	p.WantText(".transition.fired", "Right")

	// The same by keyboard alone.
	showPanel(p, "Enabled")
	browsertest.Eval[bool](p, `!document.querySelector('.list[aria-label^=Enabled]').focus()`)
	p.Press("Home", "Enter")
	p.Wait(`document.activeElement.closest(".card")`)
	p.Press("ArrowDown", "Enter")
	p.WantText(".position", "Step 3")
	p.Wait(`document.activeElement.ariaLabel === "Enabled transitions"`)
}

// catchDownloads keeps the text of the next file that the window offers, in place of saving it.
const catchDownloads = `!!(HTMLAnchorElement.prototype.click = () => {}, URL.createObjectURL = blob => {
	blob.text().then(text => window.saved = text);
	return "blob:";
})`

func testRuns(t *testing.T, open opener) {
	p := open(t, serve(t, "workshop.cpn", example(t, "workshop.cpn")))
	p.Click(".transition.enabled")
	p.Click(".transition >> Finish")
	p.Click(".card input[type=checkbox]")
	p.WantText(".transition.breakpoint", "Finish")
	p.Click(".player button >> Run")
	p.WantText(".play-note", "Breakpoint: Station'Finish")
	p.WantText(".position", "Step 3 · time 10")

	p.Click("button >> Breakpoints, seed")
	shoot(t, p, "options")
	p.Click("dialog label >> Finish")
	p.Click("dialog button >> Close")
	p.Click(".player button >> Run")
	p.WantText(".play-note", "the marking is dead")
	p.WantText(".position", "Step 12")

	browsertest.Eval[bool](p, catchDownloads)
	p.Click("button >> Breakpoints, seed")
	p.Click("button >> Save the run")
	p.Wait(`window.saved`)
	if saved := browsertest.Eval[string](p, "window.saved"); strings.Count(saved, "Finish @") != 6 {
		t.Errorf("it saved %s", saved)
	}
	p.Click("button >> Start again")
	p.WantCount(".position >> Step 12", 0)
	p.Click("button >> Breakpoints, seed")
	p.Text("dialog")
	browsertest.Eval[bool](p, `{
		const input = document.querySelector("input[type=file]"), files = new DataTransfer();
		files.items.add(new File([saved], "mine.txt"));
		input.files = files.files;
		input.dispatchEvent(new Event("change"));
	}`)
	p.WantText(".position", "Step 0 of 12")
	p.WantText(".play-note", "mine.txt")
	search(p, "Finish 1 j=3", "step")
	p.WantText(".transition.fired", "Finish")
	p.WantText(".marking", "1`3@")
}
