package ibpf_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
)

// library is a net as someone might draw it, with none of the paper's names or forms: indexed sessions, aliases,
// records, and a function on a memory arc. Each line is a declaration, a place, a guard or an arc.
const library = `
colset B = bool;
colset Reader = index r with 1..2;
colset Clerk = with ann | bob;
colset Holder = Reader;
colset Slip = record who: Holder * signed: B;
colset Stamp = product B * Clerk;
colset Paper = union slip: Slip + stamp: Stamp + blank;
var x, y: Reader;
var c: Clerk;
var ok, fine: B;
fun file(p, q) = 1'p ++ 1'q;
place; Visitors; Reader; Reader.all()
place; Waiting; Reader;
place; Gone home; Holder;
place; Bag; Paper;
place; Desk; Clerk; 1'ann
place; Closed; Clerk;
place; Cabinet; Paper;
place; Tray; Paper;
place; Counter; Paper;
arc; Visitors; Apply; x
arc; Apply; Waiting; x
arc; Apply; Tray; slip({who=x, signed=true})
arc; Desk; Lend; c
arc; Tray; Lend; slip({who=y, signed=ok})
arc; Lend; Closed; c
arc; Lend; Cabinet; file(slip({who=y, signed=ok}), blank)
arc; Lend; Counter; stamp((true, c))
guard; Lend; ok = true andalso c = ann
arc; Waiting; Leave; x
arc; Counter; Leave; stamp((fine, c))
arc; Leave; Gone home; x
arc; Leave; Bag; stamp((fine, c))
`

func draw(text string) *cpn.Net {
	page := &cpn.Page{ID: "page", Name: "Library"}
	net := &cpn.Net{Pages: []*cpn.Page{page}}
	transition := func(name string) *cpn.Transition {
		if i := slices.IndexFunc(page.Transitions, func(t *cpn.Transition) bool { return t.ID == name }); i >= 0 {
			return page.Transitions[i]
		}
		page.Transitions = append(page.Transitions, &cpn.Transition{ID: name, Name: name})
		return page.Transitions[len(page.Transitions)-1]
	}
	for line := range strings.Lines(strings.ReplaceAll(strings.TrimSpace(text), "'", "`")) {
		f := strings.Split(line, ";")
		for i := range f {
			f[i] = strings.TrimSpace(f[i])
		}
		switch f[0] {
		case "place":
			page.Places = append(page.Places, &cpn.Place{
				ID: f[1], Name: f[1], ColorSet: cpn.Label{Text: f[2]}, InitialMarking: cpn.Label{Text: f[3]},
			})
		case "guard":
			transition(f[1]).Guard.Text = f[2]
		case "arc":
			arc := &cpn.Arc{
				ID: fmt.Sprint(len(page.Arcs)), Kind: cpn.Input, Place: f[1], Transition: f[2],
				Inscription: cpn.Label{Text: f[3]},
			}
			if !slices.ContainsFunc(page.Places, func(p *cpn.Place) bool { return p.ID == f[1] }) {
				arc.Kind = cpn.Output
				arc.Place = f[2]
				arc.Transition = f[1]
			}
			transition(arc.Transition)
			page.Arcs = append(page.Arcs, arc)
		default:
			net.Declarations = append(net.Declarations, &cpn.Declaration{Kind: cpn.Unparsed, Text: line})
		}
	}
	return net
}

var libraryParticipants = []ibpf.Participant{
	{
		Name: "Visitors", Untrusted: true, Initial: []string{"Visitors"}, Terminal: []string{"Gone home"},
		Memory: []string{"Bag"},
	},
	{Name: "Desk", Initial: []string{"Desk"}, Terminal: []string{"Closed"}, Memory: []string{"Cabinet"}},
}

func TestRolesAreInferred(t *testing.T) {
	for name, edits := range map[string][]string{
		"as it is": nil,
		"a bare session on a channel and in memory": {
			"Tray; Paper", "Tray; Reader", "Tray; slip({who=x, signed=true})", "Tray; x",
			"Lend; slip({who=y, signed=ok})", "Lend; y",
			"signed=ok", "signed=true", "ok = true andalso ", "",
		},
		"one colour set for all sessions": {
			"index r with 1..2", "with r1 | r2 | ann | bob", "Clerk = with ann | bob", "Clerk = Reader", "Reader.all()",
			"1'r1 ++ 1'r2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := verify(t, draw(edited(t, library, edits...)), ibpf.VerifyOptions{})
			if !reflect.DeepEqual(report.Participants, libraryParticipants) || len(report.Diagnostics) > 0 {
				t.Errorf("got %+v with %v", report.Participants, report.Diagnostics)
			}
			// Either reader can be served, and either can leave with the stamp once both have applied.
			if c := report.Configurations[0]; c.Finished != 6 || c.Violating != 2 ||
				!slices.Equal(c.Findings[0].Mixed, []string{"Visitors"}) {
				t.Errorf("got %s%+v", summary(report), c.Findings)
			}
		})
	}
}

func TestADrawnNetCanBeTainted(t *testing.T) {
	net := draw(edited(t, library, "Reader.all()", "1'r(1)"))
	guarded := verify(t, net, ibpf.VerifyOptions{TaintAll: true})
	wantVerdicts(t, guarded, safe, never)
	if !hasWarning(guarded, "ibpf-never-finishes", "the attack is blocked") {
		t.Errorf("got %v", guarded.Diagnostics)
	}
	open := configure(t, net, ibpf.Setup{Without: []ibpf.Target{{Step: "Lend", Parameter: "slip"}}})
	wantVerdicts(t, verify(t, open, ibpf.VerifyOptions{TaintAll: true}), safe, yes)
	report := verify(t, net, ibpf.VerifyOptions{TaintAll: true, Untrusted: []string{"Desk"}})
	if got := report.Configurations[1]; got.Name != "as-drawn+Lend:stamp" || got.Verdict != yes {
		t.Errorf("got\n%s", summary(report))
	}
}

func TestOverridesAndStructuralWarnings(t *testing.T) {
	logged := draw(library + "place; Log; Paper;\narc; Apply; Log; blank")
	if report := verify(t, logged, ibpf.VerifyOptions{}); !hasWarning(report, "ibpf-structure",
		"Definition 1: place Log is a second memory place of Visitors") {
		t.Errorf("got %v", report.Diagnostics)
	} else {
		wantVerdicts(t, report, safe) // a second visitor's entry in the log hides the mix-up
		if !hasWarning(report, "ibpf-unjudged", "a violation may be missed") {
			t.Errorf("got %v", report.Diagnostics)
		}
	}
	wantVerdicts(t, verify(t, logged, ibpf.VerifyOptions{Memory: []string{"Bag", "Library'Cabinet"}}), yes)

	cyclic := draw(library +
		"arc; Gone home; Again; x\narc; Closed; Again; c\narc; Again; Visitors; x\narc; Again; Desk; c")
	if _, err := ibpf.Verify(t.Context(), cyclic, ibpf.VerifyOptions{}); !errors.Is(err, ibpf.ErrNotIBPF) {
		t.Errorf("got %v for a net without terminal places", err)
	}
	if _, err := ibpf.Verify(t.Context(), cyclic, ibpf.VerifyOptions{Terminal: []string{"Nowhere"}}); err == nil ||
		!strings.Contains(err.Error(), "no place Nowhere") {
		t.Errorf("got %v for an unknown place", err)
	}
	report := verify(t, cyclic, ibpf.VerifyOptions{Terminal: []string{"Gone_home", "Closed"}})
	if c := report.Configurations[0]; c.Bounded == nil || *c.Bounded ||
		!hasWarning(report, "ibpf-not-rational", "unbounded") {
		t.Errorf("got %+v with %v", c, report.Diagnostics)
	}
}

func TestALoopWithNoWayOutIsNotTerminable(t *testing.T) {
	report := verify(t, draw(library+"arc; Waiting; Pace; x\narc; Pace; Waiting; x"), ibpf.VerifyOptions{})
	if c := report.Configurations[0]; !*c.Bounded || *c.Terminable || *c.Rational || c.Verdict != yes {
		t.Errorf("got %+v", c)
	}
}

func TestSequence(t *testing.T) {
	net := draw(library)
	finding := verify(t, net, ibpf.VerifyOptions{}).Configurations[0].Findings[0]
	diagram, err := ibpf.Sequence(finding.Net, finding.Trace)
	if err != nil {
		t.Fatal(err)
	}
	want := ibpf.Interaction{
		Participant: "Desk", Session: "ann", Step: "Lend",
		Receives: []ibpf.Message{
			{Channel: "Tray", From: "Visitors", To: "Desk", Parameters: []string{"slip({who=r(2),signed=true})"}},
		},
		Sends: []ibpf.Message{
			{Channel: "Counter", From: "Desk", To: "Visitors", Parameters: []string{"stamp((true,ann))"}},
		},
	}
	if !slices.Equal(diagram.Participants, []string{"Visitors", "Desk"}) || len(diagram.Steps) != 4 ||
		!reflect.DeepEqual(diagram.Steps[2], want) {
		t.Errorf("got %+v", diagram)
	}
	// No one step takes tokens of both visitors, so none has a remark.
	if !slices.Equal(diagram.Problems, finding.Problems) ||
		slices.ContainsFunc(diagram.Steps, func(s ibpf.Interaction) bool { return s.Remarks != nil }) {
		t.Errorf("got %+v", diagram)
	}
	unfinished := &engine.Trace{Start: finding.Trace.Start, Steps: finding.Trace.Steps[:3]}
	if diagram, err := ibpf.Sequence(finding.Net, unfinished); err != nil || diagram.Problems != nil {
		t.Errorf("got %+v, %v for an unfinished transaction", diagram, err)
	}
	alone, _, err := engine.Compile(t.Context(),
		draw("colset N = int;\nvar n: N;\nplace; A; N; 1\nplace; B; N;\narc; A; T; n\narc; T; B; n"), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ibpf.Sequence(alone, &engine.Trace{Start: alone.Initial()}); !errors.Is(err, ibpf.ErrNotIBPF) {
		t.Errorf("got %v for a net without channels", err)
	}
}
