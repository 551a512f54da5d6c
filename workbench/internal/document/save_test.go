package document

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

var aside = cpn.Point{X: 30, Y: -20}

// TestAnEditChangesFewLines keeps, for each file, the lines that each edit changes when it is made by itself.
func TestAnEditChangesFewLines(t *testing.T) {
	edits := []struct {
		name string
		make func(d opened, place, transition string) Edit
	}{
		{"move", func(d opened, p, _ string) Edit { return Move{d.ids(p), aside} }},
		{"rename", func(d opened, p, _ string) Edit { return SetText{d.id(p), Name, "Später"} }},
		{"inscribe", func(d opened, p, t string) Edit { return SetText{d.arc(p, t), Inscription, "2"} }},
		{"bend", func(d opened, p, t string) Edit { return Bend{d.arc(p, t), []cpn.Point{{X: 6, Y: 12}}} }},
		{"delete arc", func(d opened, p, t string) Edit { return Delete{[]string{d.arc(p, t)}} }},
		{"connect", func(d opened, p, t string) Edit { return Connect{From: d.id(t), To: d.id(p)} }},
	}
	for path, nodes := range map[string][2]string{
		examples + "workshop.cpn": {"Busy", "Finish"},
		"testdata/commented.cpnx": {"A", "Pass"},
		"testdata/plain.pnml":     {"Waiting", "Work"},
		"testdata/symmetric.pnml": {"Free", "Take"},
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			d := openCopy(t, path)
			original := contentOf(t, path)
			var report []string
			for _, edit := range edits {
				if edit.name == "inscribe" && strings.Contains(path, "symmetric") {
					d.do(SetText{d.arc(nodes[0], nodes[1]), Inscription, "2`x"})
				} else if edit.name == "connect" && strings.Contains(path, "symmetric") {
					d.do(edit.make(d, nodes[0], nodes[1]), SetText{"$1", Inscription, "x"})
				} else {
					d.do(edit.make(d, nodes[0], nodes[1]))
				}
				report = append(append(report, "== "+edit.name), changedLines(original, d.saved())...)
				must(t, d.Undo())
				if d.saved() != original {
					t.Errorf("undoing %s did not restore the file", edit.name)
				}
			}
			goldie.New(t).Assert(t, filepath.Base(path), []byte(strings.Join(report, "\n")+"\n"))
		})
	}
}

func TestAFileKeepsItsOwnSpelling(t *testing.T) {
	original := strings.ReplaceAll(contentOf(t, examples+"workshop.cpn"), "\n  ", "\n\t")
	original = strings.Replace(original, "<cpnet>", "<cpnet><!-- caf\xe9 -->", 1)
	d := openContent(t, "odd.cpn", original)
	d.do(SetText{d.id("Busy"), Name, "Bé"})
	changed := changedLines(original, d.saved())
	if len(changed) != 2 || !strings.HasSuffix(changed[1], "<text>B&#233;</text>") {
		t.Errorf("changed %q", changed)
	}
}

func TestTextKeepsItsLineEnds(t *testing.T) {
	d := openContent(t, "a.cpnx", "\ufeffcpnx-net 1\r\n\r\nplace A\r\n")
	d.do(SetText{d.id("A"), InitialMarking, "3"})
	if got := d.saved(); got != "\ufeffcpnx-net 1\r\n\r\nplace A = 3\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeWrittenWholeIsNeverOverwritten(t *testing.T) {
	for name, content := range map[string]string{
		"a.net":  "tr Work Waiting -> Done\npl Waiting (2)\n",
		"a.pnml": contentOf(t, "testdata/plain.pnml"),
	} {
		d := openContent(t, name, content)
		d.do(AddDeclaration{Text: "colset N = int;"}, SetText{d.id("Done"), ColorSet, "N"})
		if err := d.Save(t.Context()); !errors.Is(err, ErrNeedsName) {
			t.Errorf("%s: saving gave %v", name, err)
		}
		if err := d.SaveAs(t.Context(), name, true); err == nil || contentOf(t, d.path) != content {
			t.Errorf("%s was replaced", name)
		}
		must(t, d.SaveAs(t.Context(), "b.cpnx", false))
		if s := d.Snapshot(); s.Dirty || s.Name != "b.cpnx" || !strings.Contains(s.Text, "place Done : N") {
			t.Errorf("%s became %+v", name, s)
		}
	}
}

func TestSaveAsStaysInTheFolder(t *testing.T) {
	d := openCopy(t, examples+"queue.cpnx")
	outside := filepath.Join(t.TempDir(), "outside.cpnx")
	must(t, os.WriteFile(outside, []byte("theirs"), 0o644))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(d.path), "other.cpn"), []byte("theirs"), 0o644))
	for _, name := range []string{"../a.cpn", outside, "", "a.lola", "other.cpn"} {
		if err := d.SaveAs(t.Context(), name, name != "other.cpn"); err == nil {
			t.Errorf("saved as %q", name)
		}
	}
	must(t, d.SaveAs(t.Context(), "other.cpn", true))
	if contentOf(t, outside) != "theirs" || d.Snapshot().Source.Kind != cpnx.KindCPN {
		t.Error("the wrong file was written")
	}
}

func TestSavingKeepsPermissionsAndLinks(t *testing.T) {
	target := filepath.Join(t.TempDir(), "real.cpnx")
	must(t, os.WriteFile(target, []byte("cpnx-net 1\nplace A\n"), 0o600))
	link := filepath.Join(t.TempDir(), "link.cpnx")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	d := open(t, link)
	d.do(SetText{d.id("A"), Name, "B"})
	d.saved()
	info, err := os.Stat(target)
	must(t, err)
	left, _ := os.ReadDir(filepath.Dir(target))
	if contentOf(t, target) != "cpnx-net 1\nplace B\n" || info.Mode().Perm() != 0o600 || len(left) != 1 {
		t.Errorf("the file has mode %v, in a folder with %v", info.Mode(), left)
	}
	must(t, os.Chmod(target, 0o400))
	if err := d.Save(t.Context()); err == nil {
		t.Error("a read-only file was replaced")
	}
}

func TestExportsToEveryFormat(t *testing.T) {
	d := openCopy(t, "testdata/plain.pnml")
	d.do(SetText{d.id("Done"), Name, "Ready"})
	for _, format := range cpnx.Formats() {
		if format.Target == "" {
			continue
		}
		exported, err := d.Export(t.Context(), format.Target)
		if err != nil || !strings.Contains(string(exported.Content), "Ready") {
			t.Errorf("%s: %v\n%s", format.Target, err, exported.Content)
		}
	}
}

func TestDeletingMendsTheWindowsOfCPNTools(t *testing.T) {
	d := open(t, filepath.Join(t.TempDir(), "new.cpn"))
	if !strings.Contains(d.saved(), "<cpnsheet") {
		t.Fatal("a new file opens no window")
	}
	d.do(AddPage{"Other"}, Delete{d.ids("Top")})
	if saved := d.saved(); strings.Contains(saved, "<cpnbinder") || strings.Count(saved, "<instance ") != 1 {
		t.Errorf("the page is still referred to:\n%s", saved)
	}
}

func TestDeletingMendsTheGroupsOfCPNTools(t *testing.T) {
	const group = `<group id="ID900" name="G">
		<group_elm idref="ID20"/><group_elm idref="ID80"/><group_elm idref="ID13"/></group><constraints/>`
	original := contentOf(t, examples+"workshop.cpn")
	last := strings.LastIndex(original, "<constraints/>")
	d := openContent(t, "a.cpn", original[:last]+group+original[last+len("<constraints/>"):])
	d.do(Delete{[]string{d.arc("Busy", "Finish")}})
	if saved := d.saved(); strings.Count(saved, "<group_elm") != 1 || !strings.Contains(saved, `_elm idref="ID13"`) {
		t.Errorf("the arc or its inscription is still in the group: %q", changedLines(original, saved))
	}
}
