package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

// drawBakery draws a timed net with a subpage of two instances, a fusion set and a monitor.
func drawBakery(d opened) {
	d.do(AddDeclaration{Text: "colset LOAF = int with 1..3 timed;\nvar n : LOAF;"},
		AddDeclaration{Text: "colset OVEN = with oven timed;"})
	place := func(name, set, marking string, x, y float64) {
		d.do(AddPlace{d.id("Top"), cpn.Point{X: x, Y: y}, name}, SetText{"$1", ColorSet, set},
			SetText{"$1", InitialMarking, marking})
	}
	arc := func(from, to, inscription string) {
		d.do(Connect{From: d.id(from), To: d.id(to)}, SetText{"$1", Inscription, inscription})
	}
	place("Dough", "LOAF", "1`1@0 +++ 1`2@0 +++ 1`3@4", 0, 0)
	place("Baking", "LOAF", "", 300, 0)
	place("Half", "LOAF", "", 600, 0)
	place("Bread", "LOAF", "", 900, 0)
	place("Oven", "OVEN", "oven", 300, -120)
	d.do(AddTransition{d.id("Top"), cpn.Point{X: 150}, "Load"}, SetText{"$1", Delay, "@+5*n"},
		AddTransition{d.id("Top"), cpn.Point{X: 450}, "Unload"})
	arc("Dough", "Load", "n")
	arc("Oven", "Load", "oven")
	arc("Load", "Baking", "n")
	arc("Baking", "Unload", "n")
	arc("Unload", "Oven", "oven")
	arc("Unload", "Half", "n")
	d.do(AddMonitor{cpn.CountOccurrences, "Baked", d.ids("Unload")})
	d.do(MoveToSubpage{d.ids("Load", "Baking", "Unload", "Oven"), "Bake"})
	d.do(Fuse{d.ids("Oven"), "Ovens"})
	bake := d.net().Pages[1]
	d.do(AddTransition{d.id("Top"), cpn.Point{X: 750}, "Again"}, SetSubpage{"$1", bake.ID},
		AssignSocket{"$1", bake.Places[2].ID, d.id("Half")}, AssignSocket{"$1", bake.Places[3].ID, d.id("Bread")})
}

func TestANetIsDrawnFromNothing(t *testing.T) {
	for _, name := range []string{"bakery.cpn", "bakery.pnml", "bakery.cpnx"} {
		t.Run(name, func(t *testing.T) {
			d := open(t, filepath.Join(t.TempDir(), name))
			drawBakery(d)
			saved := d.saved()
			source, err := cpnx.Open(t.Context(), d.path, cpnx.Options{})
			must(t, err)
			compiled, warnings, err := source.Compile(t.Context(), engine.Options{})
			must(t, err)
			defer compiled.Close()
			if name == "bakery.cpn" {
				obstacles, err := cpnxml.Portable(t.Context(), source.Net, cpnxml.Options{})
				must(t, err)
				warnings = append(warnings, obstacles...)
			} else if name == "bakery.cpnx" {
				goldie.New(t).Assert(t, name, []byte(saved))
			}
			if len(warnings) > 0 || len(compiled.Transitions()) != 4 {
				t.Errorf("%d transitions, and %v", len(compiled.Transitions()), warnings)
			}
		})
	}
}

func TestWhatIsCutCanBePastedOnAnotherPage(t *testing.T) {
	d := openContent(t, "a.cpnx", `cpnx-net 1
page Top
place A = 2
place B
transition T
  A -> T -> B
transition S subpage Below
page Below
place B
fusion F : Top.A
`)
	paste := func(page string) error {
		_, err := d.Apply(t.Context(), Batch{Edits: Edits{Paste{Page: d.id(page), At: cpn.Point{X: 500}}}})
		return err
	}
	wantRefusal := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantRefusal(paste("Below"), "nothing has been copied")
	wantRefusal(d.Copy([]string{d.arc("A", "T")}), "both its ends")

	cut := append(d.ids("A", "T"), d.net().Pages[0].Places[1].ID)
	must(t, d.Copy(cut))
	d.do(Delete{cut})
	must(t, paste("Below"))
	below := d.net().Pages[1]
	if got := nodeNames(below); !slices.Equal(got, []string{"B", "A", "B1", "T"}) || len(below.Arcs) != 2 ||
		fusionOf(d.net(), d.id("A")) == nil || below.Places[1].InitialMarking.Text != "2" {
		t.Errorf("got %v in\n%s", got, d.Snapshot().Text)
	}

	must(t, d.Copy(d.ids("S")))
	wantRefusal(paste("Below"), "would lie below itself")
	d.do(Delete{d.ids("Below")})
	wantRefusal(paste("Top"), `no longer has the subpage of "S"`)
}

func TestMovingToASubpageKeepsTheBehaviour(t *testing.T) {
	const text = `cpnx-net 1
colset N = int with 1..2;
var n : N;
place A : N = N.all ()
place B : N
place C : N
colset E = with e;
place Free : E = e
transition In
  A -> In -> B : n
  Free -> In : e
transition Out
  B -> Out -> C : n
  Out -> Free : e
transition Back
  C -> Back -> A : n
  B -o Back
`
	names := []string{"A", "B", "C", "Free", "In", "Out", "Back"}
	d := openContent(t, "a.cpnx", text)
	want := nettest.NewReference(d.net()).Explore(20)
	for chosen := 1 << 4; chosen < 1<<len(names); chosen += 3 {
		var ids []string
		for i, name := range names {
			if chosen&(1<<i) != 0 {
				ids = append(ids, d.id(name))
			}
		}
		d.do(MoveToSubpage{ids, "Inner"}, MoveToSubpage{[]string{"$1"}, "Outer"})
		if got := nettest.NewReference(d.net()).Explore(20); got != want || len(d.net().Pages) != 3 {
			t.Fatalf("got %v, want %v, from\n%s", got, want, d.Snapshot().Text)
		}
		must(t, d.Undo())
	}
}

func TestMonitorsFollowTheirTransitions(t *testing.T) {
	d := openCopy(t, "testdata/commented.cpnx")
	d.do(SetText{d.id("Pass"), Name, "Go"})
	d.do(MoveToSubpage{d.ids("Go"), "Deep"})
	if text := d.Snapshot().Text; !strings.Contains(text, "fun pred (Deep'Go _)") {
		t.Errorf("got\n%s", text)
	}
	stop := d.net().Monitors[1]
	if want := d.ids("Second", "Deep"); !slices.Equal(stop.Nodes[0].Via, want) {
		t.Errorf("the monitor goes by %v, and not %v", stop.Nodes[0].Via, want)
	}
	d.do(Delete{d.ids("Go")})
	if len(d.net().Monitors) > 0 {
		t.Error("monitors of nothing are left")
	}
}

func TestTheFirstNodeMakesAPage(t *testing.T) {
	d := openContent(t, "a.cpnx", "cpnx-net 1\n")
	d.do(AddPlace{})
	if got := d.saved(); got != "cpnx-net 1\n\npage Top\n\nplace P1\n\nlayout\n  P1 at 0 0\n" {
		t.Errorf("got %q", got)
	}
}

func TestTypingIsOneStep(t *testing.T) {
	d := openContent(t, "a.cpnx", onePlace)
	first := d.Snapshot()
	for _, name := range []string{"B", "Bi", "Big"} {
		result, err := d.Apply(t.Context(), Batch{first.Revision, "name of A", Edits{SetText{"A", Name, name}}})
		if err != nil || result.Renamed["A"] != name {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	_, err := d.Apply(t.Context(), Batch{Revision: first.Revision, Edits: Edits{Delete{d.ids("Big")}}})
	if !errors.Is(err, ErrOutdated) {
		t.Errorf("an edit of the first net gave %v", err)
	}
	must(t, d.Undo())
	if s := d.Snapshot(); s.Text != onePlace || s.CanUndo || s.Dirty {
		t.Errorf("undo gave %+v", s)
	}
	must(t, d.Redo())
	d.id("Big")
}

func TestTextThatDoesNotParseIsKept(t *testing.T) {
	d := openContent(t, "a.cpnx", onePlace)
	before := d.Snapshot()
	d.do(ReplaceText{onePlace + "A -> Nowhere\n"})
	s := d.Snapshot()
	if len(s.TextErrors) != 1 || s.TextErrors[0].Where.Position().Line != 3 || s.Behaviour != before.Behaviour {
		t.Errorf("got %+v", s)
	}
	if _, err := d.Apply(t.Context(), Batch{Edits: Edits{Move{d.ids("A"), aside}}}); err == nil {
		t.Error("the picture was edited")
	}
	if again := openContent(t, "b.cpnx", d.saved()).Snapshot(); again.Text != s.Text || again.TextErrors == nil {
		t.Errorf("opening it again gave %+v", again)
	}
}

func TestThePictureOfATextStaysStill(t *testing.T) {
	d := openCopy(t, examples+"queue.cpnx")
	positions := func() (all []cpn.Point) {
		for _, o := range objectsOn(d.net().Pages[0]) {
			if o.isNode() {
				all = append(all, *o.shape().Center)
			}
		}
		return all
	}
	want := positions()
	d.do(SetText{d.id("Start"), Guard, "length jobs < 1000 andalso length jobs >= 0"})
	d.do(ReplaceText{strings.Replace(d.Snapshot().Text, "job::jobs", "job :: (jobs : JOBS)", 1)})
	if !slices.Equal(positions(), want) || strings.Contains(d.Snapshot().Text, "layout") {
		t.Errorf("the nodes went from %v to %v", want, positions())
	}
	before := d.Snapshot()
	d.do(Move{d.ids("Next"), aside})
	shift(&want[0], aside)
	if d.Snapshot().Behaviour != before.Behaviour {
		t.Error("a move changed the behaviour")
	}
	if d = openContent(t, "again.cpnx", d.saved()); !slices.Equal(positions(), want) {
		t.Errorf("opening it again gave %v, and not %v", positions(), want)
	}
	d.do(Tidy{d.id("Bank")})
	if slices.Equal(positions(), want) {
		t.Error("tidying moved nothing")
	}
}

func TestFusedPlacesShareTheirInitialMarking(t *testing.T) {
	d := open(t, filepath.Join(t.TempDir(), "locks.cpn"))
	expect := func(want ...string) {
		t.Helper()
		var got []string
		for _, place := range d.net().Pages[0].Places {
			got = append(got, place.InitialMarking.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the markings are %q, want %q", got, want)
		}
	}
	for i, marking := range []string{"", "2`()", "3`()"} {
		at := cpn.Point{X: float64(100 * i)}
		d.do(AddPlace{d.id("Top"), at, fmt.Sprint("P", i)}, SetText{"$1", InitialMarking, marking})
	}
	d.do(Fuse{d.ids("P0", "P1"), "Locks"})
	expect("2`()", "2`()", "3`()")
	d.do(SetText{d.id("P1"), InitialMarking, "5`()"})
	expect("5`()", "5`()", "3`()")
	d.do(Fuse{d.ids("P2"), "Locks"})
	expect("5`()", "5`()", "5`()")
}

func TestBadEditsAreRefused(t *testing.T) {
	d := openCopy(t, "testdata/commented.cpnx")
	var report []string
	for _, edits := range []string{
		``, `{}`, `{"explode": {}}`, `{"move": {"idz": []}}`, `{"move": {"ids": []}}`,
		`{"addPlace": {"page": "page.Main"}}, {"delete": {"ids": ["$2"]}}`,
		`{"addPlace": {"page": "In"}}`,
		`{"addPlace": {"page": "page.Main", "at": {"x": 1e300}}}`,
		`{"addPlace": {"page": "page.Main", "name": "\u0001"}}`,
		`{"move": {"ids": ["In", "Sub.A"]}}`,
		`{"connect": {"from": "In", "to": "Out"}}`,
		`{"connect": {"from": "In", "to": "First", "kind": "curly"}}`,
		`{"setText": {"id": "In", "part": "guard"}}`,
		`{"setText": {"id": "In", "part": "name", "text": "\u0000"}}`,
		`{"delete": {"ids": ["page.Main", "page.Sub"]}}`,
		`{"setSubpage": {"id": "Sub.Pass", "page": "page.Main"}}`,
		`{"assignSocket": {"transition": "Second", "port": "Sub.Lock", "socket": "In"}}`,
		`{"setPort": {"id": "Sub.Lock", "port": "In"}}`,
		`{"moveToSubpage": {"ids": ["In"]}}`,
		`{"addMonitor": {"kind": "marking-size", "nodes": ["First"]}}`,
		`{"moveDeclaration": {"id": "declaration1", "up": true}}`,
	} {
		var batch Batch
		err := json.Unmarshal([]byte(`{"edits": [`+edits+`]}`), &batch)
		if err == nil {
			_, err = d.Apply(t.Context(), batch)
		}
		report = append(report, fmt.Sprintf("%s\n    %v\n", edits, err))
	}
	goldie.New(t).Assert(t, "refused", []byte(strings.Join(report, "")))
	if d.Snapshot().CanUndo {
		t.Error("a refused batch changed the net")
	}
}
