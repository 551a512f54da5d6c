package tokengame_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/tokengame"
)

// workshop has timed jobs that one transition works on and another ships, and a third with many bindings.
func workshop(t testing.TB) *engine.Net {
	label := func(text string) cpn.Label { return cpn.Label{Text: text} }
	page := &cpn.Page{
		ID: "page", Name: "Shop",
		Places: []*cpn.Place{
			{
				ID: "todo", Name: "To do", ColorSet: label("Job"),
				InitialMarking: label("1`{n=1,note=\"a n=b\"}@0+++1`{n= ~2,note=\"\"}@0"),
			},
			{ID: "done", Name: "Done", ColorSet: label("Job")},
			{ID: "tag", Name: "Tag", ColorSet: label("Digit")},
			{ID: "shipped", Name: "Shipped", ColorSet: label("INT")},
		},
		Transitions: []*cpn.Transition{
			{ID: "work", Name: "Work\non it", Guard: label("[#n j > 0]"), Delay: label("@+5")},
			{ID: "ship", Name: "Ship"},
			{ID: "label", Name: "Label"},
		},
		Arcs: []*cpn.Arc{
			{ID: "1", Kind: cpn.Input, Place: "todo", Transition: "work", Inscription: label("j")},
			{ID: "2", Kind: cpn.Output, Place: "done", Transition: "work", Inscription: label("j")},
			{ID: "3", Kind: cpn.Input, Place: "done", Transition: "ship", Inscription: label("j")},
			{ID: "4", Kind: cpn.Output, Place: "shipped", Transition: "ship", Inscription: label("discrete(7,7)")},
			{ID: "5", Kind: cpn.Input, Place: "shipped", Transition: "label", Inscription: label("7")},
			{ID: "6", Kind: cpn.Output, Place: "tag", Transition: "label", Inscription: label("d")},
		},
	}
	const declarations = `colset INT = int; colset STRING = string; colset Digit = int with ~1..20;
colset Job = record n: INT * note: STRING timed; var j: Job; var d: Digit;`
	net, _, err := engine.Compile(t.Context(), &cpn.Net{
		Declarations: []*cpn.Declaration{{Kind: cpn.Unparsed, Text: declarations}}, Pages: []*cpn.Page{page},
	}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func start(t *testing.T, net *engine.Net, out io.Writer, save func(string, *engine.Trace) error) *tokengame.Game {
	t.Helper()
	game, err := tokengame.New(t.Context(), net, tokengame.Options{Out: out, Save: save})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

const session = `help
back
trace
why Ship
why Work on it
why Work_on_it j={n=~2,note=""}
why Shop'Ship 1 k=1
why Ship j=3
why Rest
fire Ship
fire Shop'Work_on_it j={n=1,note="a n=b"}
marking
1
fire Label
list Label d=~1
list Ship
f Label d=~1
0
trace
save my game.txt
back 2
marking To do
marking Attic
back x
reset
random 9
dance
quit`

func TestSession(t *testing.T) {
	var transcript bytes.Buffer
	var saved *engine.Trace
	save := func(_ string, trace *engine.Trace) error { saved = trace; return nil }
	game := start(t, workshop(t), &transcript, save)
	var err error
	for line := range strings.SplitSeq(session, "\n") {
		fmt.Fprintf(&transcript, "%d> %s\n", game.Steps(), line)
		if err = game.Do(t.Context(), line); err != nil {
			fmt.Fprintln(&transcript, "error:", err)
		}
	}
	goldie.New(t).Assert(t, "session", transcript.Bytes())
	if !errors.Is(err, tokengame.ErrQuit) || len(saved.Steps) != 3 || saved.Steps[2].Value("d").Int() != -1 {
		t.Errorf("the game ended with %v and saved %v", err, saved.Steps)
	}
}

func TestBackRestoresReferencesAndDraws(t *testing.T) {
	source := workshop(t).Source().Clone()
	source.Declarations[0].Text += "globref count = 0;"
	source.Pages[0].Arcs[3].Inscription.Text = "(count := !count + 1000000; !count + discrete(1,999999))"
	source.Pages[0].Transitions[0].Guard.Text = ""
	shipped := func(commands string) string {
		net, _, err := engine.Compile(t.Context(), source, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		game := start(t, net, &out, nil)
		for line := range strings.SplitSeq(commands+";marking Shipped", ";") {
			out.Reset()
			if err := game.Do(t.Context(), line); err != nil {
				t.Fatal(err)
			}
		}
		return out.String()
	}
	want := shipped("1;1;1;1")
	for _, commands := range []string{"1;1;1;1;back;1", "1;1;1;1;back 3;1;1;1", "1;1;1;reset;1;1;1;1"} {
		if got := shipped(commands); got != want || !strings.Contains(got, "++1`2") {
			t.Errorf("%s: got %s, want %s", commands, got, want)
		}
	}
}

// FuzzDo checks that no command keeps the game from returning to its start.
func FuzzDo(f *testing.F) {
	for line := range strings.SplitSeq(session, "\n") {
		f.Add(line)
	}
	net := workshop(f)
	f.Fuzz(func(t *testing.T, line string) {
		game := start(t, net, io.Discard, func(string, *engine.Trace) error { return nil })
		_ = game.Do(t.Context(), line) // most lines are refused
		if err := game.Do(t.Context(), "reset"); err != nil || game.Steps() != 0 {
			t.Errorf("reset: %v, at step %d", err, game.Steps())
		}
	})
}
