package draw_test

import (
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/internal/nettest"
)

// opener shows a viewer, from a file.
type opener func(html []byte, screen browsertest.Screen) *browsertest.Page

func TestViewer(t *testing.T) {
	browser := browsertest.Start(t)
	for name, test := range map[string]func(*testing.T, opener){
		"shows the marking of each step":      showsEachMarking,
		"goes up and down":                    goesUpAndDown,
		"searches everything":                 searchesEverything,
		"keeps its place in the address":      keepsItsPlace,
		"leaves a list its keys":              leavesListsTheirKeys,
		"works on a phone":                    worksOnAPhone,
		"keeps markup as text":                keepsMarkupAsText,
		"lists the attacks in a long log":     listsAttacks,
		"names a vulnerability":               namesTheVulnerability,
		"leads to the nodes of a state space": leadsToNodes,
		"opens at the top page":               opensAtTheTop,
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(html []byte, screen browsertest.Screen) *browsertest.Page {
				path := filepath.Join(t.TempDir(), "viewer.html")
				if err := os.WriteFile(path, html, 0o666); err != nil {
					t.Fatal(err)
				}
				return browser.Open(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), screen)
			})
		})
	}
}

func playerOf(t *testing.T, trace *engine.Trace, options draw.TraceOptions) []byte {
	options.Format = draw.HTML
	return traced(t, trace, options)
}

func relayPlayer(t *testing.T) []byte {
	return playerOf(t, runOf(t, nettest.Compile(t, relay), 100), draw.TraceOptions{})
}

func textsIn(p *browsertest.Page, selector string) []string {
	return browsertest.Eval[[]string](p,
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector))
}

// window returns the left, top, width and height of what the canvas shows.
func window(p *browsertest.Page) [4]float64 {
	return browsertest.Eval[[4]float64](p, `{
		const { left, top, width, height } = document.querySelector(".surface").getBoundingClientRect();
		const { a, e, f } = document.querySelector(".picture").getScreenCTM();
		[left - e, top - f, width, height].map(pixels => Math.round(pixels / a) + 0);
	}`)
}

// showsEachMarking holds the picture against the engine, going forward and back.
func showsEachMarking(t *testing.T, open opener) {
	net := nettest.Compile(t, relay)
	run := runOf(t, net, 100)
	var tokens [][]string
	for i, marking := range run.Markings() {
		page, number := net.Source().Pages[0], 1
		if i > 0 {
			page, number = run.Steps[i-1].Transition.Page, run.Steps[i-1].Transition.Number
		}
		tokens = append(tokens, tokensOn(marking, page, number))
	}
	p := open(playerOf(t, run, draw.TraceOptions{}), browsertest.Desktop)
	at := func(step int) {
		t.Helper()
		p.WantText(".position", fmt.Sprintf("Step %d of 6", step))
		want(t, textsIn(p, ".marking tspan, .marking .count text"), tokens[step]...)
		if step > 0 {
			fired := run.Steps[step-1]
			instance := []string{"1: First", "2: Second"}[fired.Transition.Number-1]
			want(t, textsIn(p, ".trail h2, .trail :checked, .transition.fired, .binding"),
				"Stage", instance, "Pass", "n="+fired.Value("n").String())
			p.WantText(".current .where", "Stage "+instance)
		}
	}
	at(0)
	for step := 1; step <= len(run.Steps); step++ {
		p.Press("n")
		at(step)
	}
	p.Press("n")
	for step := len(run.Steps); step > 0; step-- {
		at(step)
		p.Press("p")
	}
	p.Press("End")
	at(len(run.Steps))
	want(t, textsIn(p, ".contents dt > :first-child"), "In", "Out", "Passed")
	want(t, []int{browsertest.Eval[int](p, `performance.getEntriesByType("resource").length`)}, 0)
}

func tokensOn(marking *engine.Marking, page *cpn.Page, number int) (texts []string) {
	for _, node := range page.Places {
		for _, p := range marking.Net().Places() {
			for _, drawn := range p.Instances {
				if drawn.Node != node || drawn.Number != number || marking.Size(p) == 0 {
					continue
				}
				if p.ColorSet.Timed() {
					texts = append(texts, strings.Split(marking.Format(p), "+++")...)
				}
				texts = append(texts, fmt.Sprint(marking.Size(p)))
			}
		}
	}
	return texts
}

func goesUpAndDown(t *testing.T, open opener) {
	p := open(relayPlayer(t), browsertest.Desktop)
	want(t, textsIn(p, "[aria-label=Pages] .title"), "Top", "Stage")
	p.DoubleClick(".transition >> Second")
	want(t, textsIn(p, ".crumbs > *, .trail :checked"), "Top", "Stage", "2: Second")
	p.Click(".transition >> Pass")
	p.WantCount(".arc.picked", 3)
	p.Press("Escape")
	p.WantCount(".arc.picked", 0)
	p.Click("button >> Up to the page above")
	p.WantText(".trail h2", "Top")
	p.Press("]")
	p.WantText(".trail h2", "Stage")
	p.Press("u")

	// From above, a step shows on the substitution transition that it lies under.
	p.Click("button >> Follow")
	p.Press("n")
	want(t, textsIn(p, ".trail h2, .transition.fired"), "Top", "First")
	p.Press("End")
	want(t, textsIn(p, ".trail h2, .transition.fired"), "Top", "Second")
}

func searchesEverything(t *testing.T, open opener) {
	p := open(relayPlayer(t), browsertest.Desktop)
	find := func(text string) {
		p.Press("Escape", "/")
		p.Type(text)
		p.Press("Enter")
	}
	find("N>0")
	want(t, textsIn(p, "[role=status], .trail h2, .transition.picked"), "1 of 1", "Stage", "Pass")
	find("n=11")
	want(t, textsIn(p, ".binding, [aria-label=Matches] mark"), "n=11", "n=11")
	find("12@10")
	want(t, textsIn(p, ".trail h2, .place.picked"), "Top", "End")
	p.WantText(".marking", "1`12@10")
	find("colset N")
	p.WantText(".declarations .chosen", "colset N = int timed")
	find("no such thing")
	p.WantText("[role=status]", "Nothing found")
}

func keepsItsPlace(t *testing.T, open opener) {
	p := open(relayPlayer(t), browsertest.Desktop)
	place := func() []string { return textsIn(p, ".trail h2, .trail :checked, .position") }
	start := place()
	p.Press("End", "p")
	p.Wait(`location.hash.includes("step=5")`)
	stepped := place()
	p.Click("[aria-label=Pages] .row >> Top")
	p.Reload()
	want(t, place(), "Top", "1", "Step 5 of 6")
	p.Back()
	want(t, place(), stepped...)
	p.Back()
	want(t, place(), start...)
}

func leavesListsTheirKeys(t *testing.T, open opener) {
	p := open(relayPlayer(t), browsertest.Desktop)
	p.Click("[aria-label=Steps] .row:nth-child(4)")
	before := window(p)
	p.Press("ArrowDown", "ArrowRight")
	p.WantText("[aria-label=Steps] .cursor .lead", "4")
	p.Press("Home")
	p.WantText("[aria-label=Steps] .cursor .lead", "0")
	p.WantText(".position", "Step 3 of 6")
	want(t, [][4]float64{window(p)}, before)
	p.Press("ArrowDown", "Enter")
	p.WantText(".position", "Step 1 of 6")

	before = window(p)
	p.Wheel(p.Middle(".canvas"), 120, 0)
	if after := window(p); after[0] <= before[0] || after[2] != before[2] {
		t.Errorf("scrolling sideways turns the window %v into %v", before, after)
	}
	p.Wheel(p.Middle(".canvas"), 0, -100)
	if after := window(p); after[2] >= before[2] {
		t.Errorf("the wheel turns the window %v into %v", before, after)
	}
}

func worksOnAPhone(t *testing.T, open opener) {
	run := runOf(t, compile(t, example(t, "workshop.cpn")), 100)
	p := open(playerOf(t, run, draw.TraceOptions{Options: draw.Options{Title: "workshop.cpn"}}), browsertest.Phone)
	for range 8 {
		p.Click("button >> Next step")
	}
	p.WantText(".position", "Step 8 of")
	for _, part := range []string{
		"button >> Next step", ".current .name", ".transition.fired", "[aria-label=Steps] [aria-selected=true]",
	} {
		p.WantVisible(part)
	}
	p.Screenshot("phone-step")

	p.Click("[type=search]")
	p.Type("Ordered")
	p.Click("button >> Next match")
	for _, part := range []string{"[type=search]", "[aria-label=Matches] [aria-selected=true]", ".place.picked"} {
		p.WantVisible(part)
	}
	p.Dark(true)
	p.Screenshot("phone-search")

	before := window(p)
	p.Pinch(p.Middle(".canvas"), 2)
	after := window(p)
	middle := func(w [4]float64) float64 { return w[0] + w[2]/2 }
	if math.Abs(2*after[2]-before[2]) > 4 || math.Abs(middle(after)-middle(before)) > 4 {
		t.Errorf("a pinch turns the window %v into %v", before, after)
	}
}

func keepsMarkupAsText(t *testing.T, open opener) {
	const markup = `</script></title></svg><img src=x onerror=alert(1)><!--&amp;'注文`
	net := nettest.Parse(`
		colset S = string; var s: S;
		place A: S = "</script><img src=x onerror=alert(1)>"
		transition T
		A <-> T: s`)
	page := net.Pages[0]
	page.ID, page.Name = markup, markup
	page.Places[0].Name = markup
	page.Transitions[0].Name = markup
	page.Arcs[0].ID = markup
	page.Arcs[0].Inscription.Text += " (* " + markup + " *)"
	page.Notes = []*cpn.Note{{Text: markup}}
	net.Declarations = append(net.Declarations, &cpn.Declaration{
		Kind: cpn.Block, Text: markup, Children: []*cpn.Declaration{{Kind: cpn.ML, Text: "(* " + markup + " *)"}},
	})
	run := runOf(t, compile(t, net), 1)
	diagram := &ibpf.Diagram{Participants: []string{markup, "B"}, Steps: []ibpf.Interaction{{
		Participant: markup, Session: markup, Step: markup, Remarks: []string{markup},
		Sends: []ibpf.Message{{Channel: markup, From: markup, To: "B", Parameters: []string{markup}}},
	}}}
	p := open(written(t, func(w io.Writer) error {
		options := draw.TraceOptions{Options: draw.Options{Title: markup}, Notice: markup}
		return draw.WritePlayer(t.Context(), w, run, diagram, options)
	}), browsertest.Desktop)
	holds := func(text string, selectors ...string) {
		for _, selector := range selectors {
			if got := strings.Join(textsIn(p, selector), ""); !strings.Contains(got, text) {
				t.Errorf("%s has %q", selector, got)
			}
		}
	}
	p.Click(".step > rect")
	holds(markup, ".step.fired", ".participant", "[aria-label=Findings] .detail", ".current .notice",
		".stage > .notice")
	p.Press("/")
	p.Type("<img")
	p.Press("Enter")
	holds(markup, "title", "h1", ".trail h2", "[aria-label=Pages] .row", ".declarations summary", ".current .name",
		".declarations details pre", ".contents dt", ".place", ".transition", ".inscription", ".note")
	holds("</script><img", ".binding", ".contents dd", ".tokens")
	holds("<img", "[aria-label=Matches] mark")
	want(t, textsIn(p, "img"))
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
