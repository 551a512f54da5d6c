package cpnx_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
)

func TestModelCannotWriteToItsOwnFile(t *testing.T) {
	const text = "cpnx-net 1\nval log = TextIO.openOut \"net.cpnx\";\npage Top\n  transition T\n"
	path := filepath.Join(t.TempDir(), "net.cpnx")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	source, err := cpnx.Open(t.Context(), path, cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, warnings, err := source.Compile(t.Context(), engine.Options{WriteFiles: true})
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "may not write to its own file") {
		t.Errorf("compiling gave %v and %v", warnings, err)
	}
	if kept, _ := os.ReadFile(path); string(kept) != text {
		t.Errorf("the file now has %q", kept)
	}
}
