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
	"github.com/cpnx/cpnx/internal/tokengame"
)

// workshop has timed jobs that one transition works on and another ships, and a third with many bindings.
func workshop(t testing.TB) *engine.Net {
	label := func(text string) cpn.Label { return cpn.Label{Text: text} }
	page := &cpn.Page{
		ID: "page", Name: "Shop",
		Places: []*cpn.Place{
			{ID: "todo", Name: "To do", ColorSet: label("Job"), InitialMarking: label("1`{n=1,note=\"a n=b\"}@0+++1`{n= ~2,note=\"\"}@0")},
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
	net, _, err := engine.Compile(t.Context(), &cpn.Net{Declarations: []*cpn.Declaration{{Kind: cpn.Unparsed, Text: declarations}}, Pages: []*cpn.Page{page}}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return net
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
	game, err := tokengame.New(t.Context(), workshop(t), tokengame.Options{Out: &transcript, Save: save})
	if err != nil {
		t.Fatal(err)
	}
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

// FuzzDo checks that no command keeps the game from returning to its start.
func FuzzDo(f *testing.F) {
	for line := range strings.SplitSeq(session, "\n") {
		f.Add(line)
	}
	net := workshop(f)
	f.Fuzz(func(t *testing.T, line string) {
		game, err := tokengame.New(t.Context(), net, tokengame.Options{Out: io.Discard, Save: func(string, *engine.Trace) error { return nil }})
		if err != nil {
			t.Fatal(err)
		}
		_ = game.Do(t.Context(), line) // most lines are refused
		if err := game.Do(t.Context(), "reset"); err != nil || game.Steps() != 0 {
			t.Errorf("reset: %v, at step %d", err, game.Steps())
		}
	})
}
