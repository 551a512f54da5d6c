package document

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

var (
	someNames = []string{"A", "B", "Two words", "In", "place", "größe <&>", "2nd", "Line\nbreak", `"quoted"`, ""}
	someML    = []string{
		"", "n", "2", "1`() (* why *)", "if n > 1\nthen 1`n\nelse empty", `"a<b" ^ "ü€"`, "(* open", "f (",
	}
	someDecls = []string{
		"val x = 1;", "colset C = with a | b;\nvar c : C;", "(* only a comment *)", "fun f x =\n  x + 1;", "colset D =",
	}
)

// randomEdit draws an edit of the net, which may well be one that is refused.
func randomEdit(t *rapid.T, net *cpn.Net) Edit {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "text") }
	flip := func() bool { return rapid.Bool().Draw(t, "flip") }
	point := func() cpn.Point {
		coordinate := rapid.IntRange(-300, 300)
		return cpn.Point{X: float64(coordinate.Draw(t, "x")), Y: float64(coordinate.Draw(t, "y"))}
	}
	page := net.Pages[rapid.IntRange(0, len(net.Pages)-1).Draw(t, "page")]
	objects := objectsOn(page)
	for _, d := range withBlocks(net.Declarations) {
		objects = append(objects, object{id: d.ID, declaration: d})
	}
	for m := range net.AllMonitors() {
		objects = append(objects, object{id: m.ID, monitor: m})
	}
	one := func(wanted kind) string {
		var ids []string
		for _, o := range objects {
			if wanted.holds(o) {
				ids = append(ids, o.id)
			}
		}
		if ids == nil {
			return ""
		}
		return pick(ids...)
	}
	some := func(wanted kind) []string { return []string{one(wanted), one(wanted), one(wanted)} }
	anyPage := func() *cpn.Page { return net.Pages[rapid.IntRange(0, len(net.Pages)-1).Draw(t, "page")] }
	arcKind := func() cpn.ArcKind { return cpn.ArcKind(pick("input", "output", "double", "inhibitor", "reset")) }
	makers := []func() Edit{
		func() Edit { return AddPlace{page.ID, point(), pick(someNames...)} },
		func() Edit { return AddTransition{page.ID, point(), pick(someNames...)} },
		func() Edit { return AddNote{page.ID, point(), pick(someNames...)} },
		func() Edit { return Connect{one(aPlace), one(aTransition), arcKind()} },
		func() Edit { return SetArcKind{one(anArc), arcKind()} },
		func() Edit { return Duplicate{some(aNode), point()} },
		func() Edit { return Paste{Page: anyPage().ID, At: point()} },
		func() Edit { return Delete{[]string{one(anything)}} },
		func() Edit { return Delete{[]string{page.ID}} },
		func() Edit { return SetText{one(aNode), Name, pick(someNames...)} },
		func() Edit { return SetText{page.ID, Name, pick(someNames...)} },
		func() Edit { return SetText{one(aPlace), ColorSet, pick("N", "JOB", "")} },
		func() Edit { return SetText{one(aPlace), InitialMarking, pick(someML...)} },
		func() Edit {
			return SetText{one(aTransition), Part(pick("guard", "delay", "priority", "code segment")), pick(someML...)}
		},
		func() Edit { return SetText{one(anArc), Inscription, pick(someML...)} },
		func() Edit { return SetText{one(aDeclaration), Text, pick(someDecls...)} },
		func() Edit {
			return SetText{one(aMonitor), Part(pick("name", "pred")), pick("M", "fun pred _ =\n  true")}
		},
		func() Edit { return Move{some(aDrawnObject), point()} },
		func() Edit { return MoveInscription{one(anArc), Inscription, point()} },
		func() Edit { return MoveInscription{one(aPlace), InitialMarking, point()} },
		func() Edit {
			return Bend{one(anArc), []cpn.Point{point(), point()}[:rapid.IntRange(0, 2).Draw(t, "n")]}
		},
		func() Edit { return AddDeclaration{Text: pick(someDecls...), Within: pick("", one(aDeclaration))} },
		func() Edit { return AddDeclaration{Text: pick(someNames...), Block: true} },
		func() Edit { return MoveDeclaration{one(aDeclaration), flip()} },
		func() Edit { return SetRealTime{flip()} },
		func() Edit {
			return AddMonitor{Kind: rapid.SampledFrom(cpn.MonitorKinds()).Draw(t, "kind"), Nodes: []string{one(aNode)}}
		},
		func() Edit { return SetMonitor{one(aMonitor), map[string]bool{"disabled": flip()}, some(aNode)} },
		func() Edit { return AddPage{pick(someNames...)} },
		func() Edit { return MoveToSubpage{IDs: some(aNode)} },
		func() Edit { return SetSubpage{one(aTransition), pick("", anyPage().ID)} },
		func() Edit { return SetPort{one(aPlace), cpn.PortKind(pick("", "In", "Out", "I/O"))} },
		func() Edit {
			ports := []string{""}
			for _, p := range anyPage().Places {
				ports = append(ports, p.ID)
			}
			return AssignSocket{one(aTransition), pick(ports...), pick("", one(aPlace))}
		},
		func() Edit { return Fuse{some(aPlace)[:2], pick("", "Locks", "Other set")} },
	}
	// Rapid favours small numbers, and the remainder spreads them.
	return makers[rapid.Uint32().Draw(t, "edit")*2654435761>>8%uint32(len(makers))]()
}

// wantSame fails unless a file has the meaning of a net, and its nodes and bends wherever the net has positions.
func wantSame(t fataler, net, read *cpn.Net, file []byte) {
	t.Helper()
	for _, d := range golden.Diff(net, read, golden.DiffOptions{Layout: true}) {
		if !d.Layout || d.Old != "" && (d.Where.Part == "position" || d.Where.Part == "bends") {
			t.Fatalf("%s\nin\n%s", d, file[:min(len(file), 3000)])
		}
	}
}

func TestRandomEditsAreSavedAndUndone(t *testing.T) {
	ours := openCopy(t, examples+"workshop.cpn")
	must(t, ours.SaveAs(t.Context(), "workshop.pnml", false))
	for _, path := range []string{
		examples + "workshop.cpn", examples + "queue.cpnx", "testdata/commented.cpnx", "testdata/plain.pnml",
		filepath.Join(filepath.Dir(ours.path), "workshop.pnml"),
	} {
		t.Run(filepath.Base(path), func(t *testing.T) { editAtRandom(t, path) })
	}
}

func editAtRandom(t *testing.T, path string) {
	ctx := t.Context()
	original := contentOf(t, path)
	// A PNML file with a comment is not written afresh, which most of these edits need.
	original = strings.Replace(original, "<!-- A P/T net as another editor might write it. -->", "", 1)
	d := openContent(t, filepath.Base(path), original)
	rapid.Check(t, func(t *rapid.T) {
		for d.Undo() == nil {
		}
		must(t, d.Copy([]string{objectsOn(d.net().Pages[0])[0].id}))
		for range rapid.IntRange(1, 10).Draw(t, "steps") {
			before := d.Snapshot().version
			edit := randomEdit(t, before.net)
			t.Logf("%T%+v", edit, edit)
			if duplicate, copies := edit.(Duplicate); copies {
				d.Copy(duplicate.IDs) // for a later paste; it is refused if the duplicate is
			}
			meant, _, refused := before.editNet(ctx, Edits{edit}.withClip(d.clipboard), d.options)
			if refused != nil {
				continue
			}
			_, err := d.Apply(ctx, Batch{Edits: Edits{edit}})
			must(t, err)
			if s := d.Snapshot(); s.IsText {
				wantSame(t, meant.toStore(), s.version.file.stored, s.version.file.content)
				wantComments(t, edit, before.file.text, s.Text)
			}
		}
		v := d.Snapshot().version
		content, err := d.content(ctx, v, d.options)
		must(t, err)
		read, err := cpnx.Read(ctx, bytes.NewReader(content), cpnx.Options{})
		must(t, err)
		if v.file.kind == cpnx.KindCPN {
			wantSame(t, v.net, read.Net, nil)
		} else {
			wantSame(t, v.toStore(), read.Net, content)
		}
		for d.Undo() == nil {
		}
		if content, err := d.content(ctx, d.Snapshot().version, d.options); string(content) != original {
			t.Fatalf("%v", errors.Join(errors.New("undo did not restore the file"), err))
		}
	})
}

// wantComments fails if an edit has lost a comment, unless it removed or replaced what held that.
func wantComments(t fataler, edit Edit, before, after string) {
	t.Helper()
	comments := []string{"written by hand", "above a transition", "among clauses", "in a monitor"}
	if _, deletes := edit.(Delete); !deletes {
		comments = append(comments, "beside a place", "in the layout")
	}
	lost := func(comment string) bool {
		return strings.Contains(before, comment) && !strings.Contains(after, comment)
	}
	if slices.ContainsFunc(comments, lost) {
		t.Fatalf("a comment is lost: %q", changedLines(before, after))
	}
}
