package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

// fataler is the part of a test, or of a property test, that ends it.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func contentOf(t fataler, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

const examples = "../../../examples/"

// opened is a document with the path of its file.
type opened struct {
	*Document
	t    testing.TB
	path string
}

func open(t testing.TB, path string) opened {
	t.Helper()
	d, err := Open(t.Context(), path, cpnx.Options{})
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return opened{d, t, path}
}

func openContent(t testing.TB, name, content string) opened {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return open(t, path)
}

func openCopy(t testing.TB, path string) opened {
	t.Helper()
	return openContent(t, filepath.Base(path), contentOf(t, path))
}

func (d opened) do(edits ...Edit) []string {
	d.t.Helper()
	result, err := d.Apply(d.t.Context(), Batch{Edits: edits})
	must(d.t, err)
	return result.Created
}

func (d opened) net() *cpn.Net { return d.Snapshot().Source.Net }

// id returns that of the first node or page with the name.
func (d opened) id(name string) string {
	d.t.Helper()
	for _, page := range d.net().Pages {
		for _, o := range append(objectsOn(page), object{id: page.ID, page: page}) {
			if own, _ := o.name(); own != nil && *own == name {
				return o.id
			}
		}
	}
	d.t.Fatalf("nothing is named %q", name)
	return ""
}

func (d opened) ids(names ...string) (ids []string) {
	for _, name := range names {
		ids = append(ids, d.id(name))
	}
	return ids
}

// arc returns the id of the first arc between two nodes.
func (d opened) arc(place, transition string) string {
	d.t.Helper()
	for _, arc := range indexOf(d.net())[d.id(transition)].page.Arcs {
		if arc.Place == d.id(place) && arc.Transition == d.id(transition) {
			return arc.ID
		}
	}
	d.t.Fatalf("no arc joins %q and %q", place, transition)
	return ""
}

// saved saves, and returns what the file then holds.
func (d opened) saved() string {
	d.t.Helper()
	must(d.t, d.Save(d.t.Context()))
	return contentOf(d.t, d.path)
}

// changedLines lists the lines that only one of two texts has, after "-" or "+".
func changedLines(before, after string) (changed []string) {
	added := strings.Split(after, "\n")
	for line := range strings.SplitSeq(before, "\n") {
		if at := slices.Index(added, line); at >= 0 {
			added = slices.Delete(added, at, at+1)
		} else {
			changed = append(changed, "-"+line)
		}
	}
	for _, line := range added {
		changed = append(changed, "+"+line)
	}
	return changed
}
