package draw_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/replay"
)

// The tests here are of what a picture must tell its reader. Those that take an opener are part of TestViewer.

func listsAttacks(t *testing.T, open opener) {
	log, err := os.ReadFile("../examples/access.log")
	if err != nil {
		t.Fatal(err)
	}
	// A harmless request comes 888 more times, before the last two violations.
	lines := strings.SplitAfter(string(log), "\n")
	long := strings.Join(lines[:10], "") + strings.Repeat(lines[9], 888) + strings.Join(lines[10:], "")
	net := compile(t, example(t, "shop.yaml"))
	logs := []replay.Log{{Name: "logs/access.log", Reader: strings.NewReader(long)}}
	result, err := replay.HTTP(t.Context(), net, logs, replay.Options{MaxPlays: 900})
	if err != nil {
		t.Fatal(err)
	}
	trace, err := result.Trace(t.Context(), net, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	p := open(playerOf(t, trace, draw.TraceOptions{Violations: result.Violations}), browsertest.Desktop)
	want(t, textsIn(p, "[aria-label=Findings] .title"),
		"200, succeeded: GET /api/baskets/6", "403, refused: GET /api/orders/A-1001",
		"401, refused: GET /api/baskets/3")
	p.Click(".row >> 403, refused")
	p.WantText(".binding", "n=899")
	p.Click(".row >> 401, refused")
	p.WantText(".current .notice", "answered 401 (refused)")
	p.WantText(".current .notice", "(entry 900, at access.log:900)")
	p.WantText(".binding", `request="getBasket_401"`)
	p.WantText(".transition.fired", "Violation")
	p.Screenshot("log")

	p.Click("[role=tab] >> Steps")
	p.WantVisible(fmt.Sprint("[aria-label=Steps] .flagged .lead >> ", len(trace.Steps)))
	p.Wheel(p.Middle(".list[aria-label=Steps]"), 0, -1e6)
	p.WantVisible("[aria-label=Steps] .row >> Initial marking")
}

func namesTheVulnerability(t *testing.T, open opener) {
	report, err := ibpf.Verify(t.Context(), example(t, "checkout.ibpf.yaml"),
		ibpf.VerifyOptions{Configuration: "pay-oneself"})
	if err != nil {
		t.Fatal(err)
	}
	attack := report.Configurations[0].Findings[0]
	const title = "Vulnerability: pay oneself for an item bought in the shop. Untrusted: Shopper."
	p := open(playerOf(t, attack.Trace, draw.TraceOptions{}), browsertest.Desktop)
	p.WantText(".notice summary", title)
	p.WantText(".stage > .notice", attack.Problems[0])
	p.WantVisible(".stage > .notice")
	p.WantVisible(".note >> Violation:")
	want(t, textsIn(p, ".participant"), "Shopper (untrusted)", "Merchant", "TPP")
	p.Dark(true)
	p.Screenshot("attack")

	picture := parse(t, traced(t, attack.Trace, draw.TraceOptions{Sequence: true}))
	want(t, texts(picture, "notice"), title)
	notes := texts(picture, "note")
	if last := strings.ReplaceAll(notes[len(notes)-1], "|", " "); !strings.Contains(last, attack.Problems[0]) {
		t.Errorf("the last note is %q", last)
	}
}

// detour has a short and a long way to its dead marking.
const detour = `
	colset UNIT = unit;
	place A: UNIT = ()
	place B: UNIT
	place C: UNIT
	place D: UNIT
	transition Stray
	transition Return
	transition Go
	transition Stop
	A -> Stray: ()
	Stray -> B: ()
	B -> Return: ()
	Return -> C: ()
	A -> Go: ()
	Go -> C: ()
	C -> Stop: ()
	Stop -> D: ()`

func leadsToNodes(t *testing.T, open opener) {
	net := nettest.Compile(t, detour)
	p := open(export(t, graphOf(t, net, 0), draw.HTML), browsertest.Desktop)
	want(t, textsIn(p, ".legend > *"), "Initial marking", "Dead marking", "Path to the chosen node", "Arcs from it")
	want(t, textsIn(p, "[aria-label=Path] .title"), "Initial marking", "Go", "Stop")
	want(t, textsIn(p, ".arc.picked text"), "Go", "Stop")
	want(t, textsIn(p, ".stage > .notice"))
	p.Click(".state >> B: 1")
	want(t, textsIn(p, ".arc.picked text, .arc.selected text"), "Stray", "Return")
	p.Reload()
	want(t, textsIn(p, "[aria-label=Path] .title"), "Initial marking", "Stray")
	p.Press("/")
	p.Type("C: 1")
	p.Press("Enter")
	p.WantText(".state.chosen", "C: 1")

	p = open(export(t, graphOf(t, net, 2), draw.HTML), browsertest.Phone)
	p.WantText(".stage > .notice", "The state space is partial")
	p.WantText(".stage > .notice", "more than 2 states")
	p.WantVisible(".legend >> Successors not all found")
	p.Screenshot("phone-states")
}

func TestPictureOfAStateSpaceExplainsItself(t *testing.T) {
	net := nettest.Compile(t, detour)
	graph := graphOf(t, net, 0)
	bold := func(svg []byte) (labels []string) {
		for _, line := range parse(t, svg).FindElements("//g[@class='arc']/path[@stroke-width='3']") {
			labels = append(labels, line.Parent().FindElement("title").Text())
		}
		return labels
	}
	whole := export(t, graph, draw.SVG)
	want(t, texts(parse(t, whole), "legend"), "Initial marking|Dead marking|A shortest path to node 4")
	want(t, texts(parse(t, whole), "notice"))
	want(t, bold(whole), "Go", "Stop")

	part := written(t, func(w io.Writer) error {
		return draw.Nodes(t.Context(), w, graph, []statespace.Node{1, 0}, draw.StateSpaceOptions{})
	})
	want(t, texts(parse(t, part), "notice"), "This is 2 of 4 markings.")
	want(t, bold(part), "Stray")

	notice := texts(parse(t, export(t, graphOf(t, net, 2), draw.SVG)), "notice")
	if len(notice) != 1 || !strings.HasPrefix(notice[0], "The state space is partial") {
		t.Errorf("the notice of a partial state space is %q", notice)
	}
}

func opensAtTheTop(t *testing.T, open opener) {
	net := nettest.Parse(relay)
	pad := &cpn.Page{ID: "pad", Name: "Pad", Places: []*cpn.Place{{ID: "scrap"}}}
	net.Pages = []*cpn.Page{{ID: "blank", Name: "Blank"}, net.Pages[1], pad, net.Pages[0]}
	p := open(htmlOf(t, net, draw.Options{}), browsertest.Desktop)
	p.WantText(".trail h2", "Top")
	p.WantVisible(".transition >> First")
	p.WantCount(".canvas .empty", 0)
	p.Click(".row >> Blank")
	p.WantText(".canvas .empty", "nothing on this page")

	run := runOf(t, nettest.Compile(t, relay), 2)
	for asked, shown := range map[string]string{"": "Stage", "Top": "Top"} {
		p = open(playerOf(t, run, draw.TraceOptions{Options: draw.Options{Page: asked}, Step: 2}), browsertest.Desktop)
		want(t, textsIn(p, ".trail h2, .position"), shown, "Step 2 of 2")
	}
}
