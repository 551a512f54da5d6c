package document

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx"
)

const (
	onePlace  = "cpnx-net 1\nplace A\n"
	twoPlaces = onePlace + "place Theirs\n"
)

func (d opened) await(what string, holds func(*Snapshot) bool) {
	d.t.Helper()
	timeout := time.After(time.Minute)
	for s := d.Snapshot(); !holds(s); s = d.Snapshot() {
		select {
		case <-s.Changed:
		case <-timeout:
			d.t.Fatalf("waited in vain for %s: %+v", what, s)
		}
	}
}

func (d opened) overwrite(content string) { must(d.t, os.WriteFile(d.path, []byte(content), 0o644)) }

func TestAChangeOnDiskIsPickedUp(t *testing.T) {
	t.Parallel()
	d := openContent(t, "a.cpnx", onePlace)
	d.overwrite(twoPlaces)
	d.await("the new text", func(s *Snapshot) bool { return s.Text == twoPlaces && !s.Dirty })
	must(t, d.Undo())
	if s := d.Snapshot(); s.Text != onePlace || !s.Dirty {
		t.Errorf("undo gave %+v", s)
	}
	must(t, os.Remove(d.path))
	d.await("word of the removal", func(s *Snapshot) bool { return strings.Contains(s.Problem, "no longer") })
	if d.saved() != onePlace || d.Snapshot().Problem != "" {
		t.Error("saving did not bring the file back")
	}
}

func TestABrokenFileOnDiskIsReported(t *testing.T) {
	t.Parallel()
	d := openCopy(t, examples+"queue.cpn")
	before := d.net()
	d.overwrite("<workspaceElements><cpnet>")
	d.await("the problem", func(s *Snapshot) bool { return strings.Contains(s.Problem, "cannot be read") })
	if d.net() != before {
		t.Error("the net was dropped")
	}
}

func TestAConflictWaitsForAChoice(t *testing.T) {
	t.Parallel()
	for _, keepsMine := range []bool{true, false} {
		d := openContent(t, "a.cpnx", onePlace)
		d.do(SetText{d.id("A"), Name, "Mine"})
		d.overwrite(twoPlaces)
		if keepsMine {
			d.await("the conflict", func(s *Snapshot) bool { return s.Conflict })
		}
		d.KeepRecovered()
		if err := d.Save(t.Context()); !errors.Is(err, ErrConflict) || contentOf(t, d.path) != twoPlaces {
			t.Fatalf("saving gave %v", err)
		}
		if keepsMine {
			must(t, d.KeepMine())
		} else {
			must(t, d.Revert(t.Context()))
			d.id("Theirs")
			must(t, d.Undo())
		}
		if got := d.saved(); got != "cpnx-net 1\nplace Mine\n" {
			t.Errorf("saved %q", got)
		}
	}
}

// leftBehind returns the path of the model in a copy of its folder, as a killed process would leave it.
func (d opened) leftBehind() string {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := d.Root().Stat(d.recoveryName()); err == nil {
			break
		} else if time.Now().After(deadline) {
			d.t.Fatal("no recovery file was written")
		}
	}
	folder := d.t.TempDir()
	must(d.t, os.CopyFS(folder, d.Root().FS()))
	return filepath.Join(folder, filepath.Base(d.path))
}

func TestUnsavedWorkSurvivesTheProcess(t *testing.T) {
	t.Parallel()
	for _, path := range []string{examples + "queue.cpn", examples + "queue.cpnx", examples + "checkout.ibpf.yaml"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			first := openCopy(t, path)
			first.do(AddPlace{Page: first.net().Pages[0].ID, Name: "Unsaved"})
			d := open(t, first.leftBehind())
			d.id("Unsaved")
			if s := d.Snapshot(); !s.Recovered || !s.Dirty || s.Conflict || s.CanSave != first.Snapshot().CanSave {
				t.Errorf("got %+v", s)
			}
			if d.Snapshot().CanSave && d.saved() != first.saved() {
				t.Error("the recovered work is saved otherwise")
			}
			must(t, d.Revert(t.Context()))
			if _, err := d.Root().Stat(d.recoveryName()); err == nil {
				t.Error("the recovery file is left")
			}
		})
	}
}

func TestRecoveredWorkOnAChangedFileIsAConflict(t *testing.T) {
	d := openContent(t, "a.cpnx", onePlace)
	d.do(ReplaceText{"place that does not parse"})
	must(t, d.Close())
	d.overwrite(twoPlaces)
	if s := open(t, d.path).Snapshot(); !s.Conflict || s.Text != "place that does not parse" {
		t.Errorf("got %+v", s)
	}
}

func TestARecoveryFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"cpnx-recovery": 2}`: "newer release", "{": "delete it"} {
		folder := t.TempDir()
		path := filepath.Join(folder, ".a.cpn.cpnx-recovery")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := Open(t.Context(), filepath.Join(folder, "a.cpn"), cpnx.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || contentOf(t, path) != content {
			t.Errorf("%s gave %v", content, err)
		}
	}
}

func TestAnUntitledNetNeedsAName(t *testing.T) {
	t.Chdir(t.TempDir())
	d := open(t, "")
	d.do(AddPlace{Page: d.id("Top")})
	if err := d.Save(t.Context()); !errors.Is(err, ErrNeedsName) {
		t.Errorf("saving gave %v", err)
	}
	must(t, d.SaveAs(t.Context(), "a.cpn", false))
	if s := d.Snapshot(); s.Dirty || !s.CanUndo || !strings.Contains(contentOf(t, "a.cpn"), "<text>P1</text>") {
		t.Errorf("got %+v", s)
	}
}
