package draw_test

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/internal/nettest"
)

func open(t *testing.T, b *browsertest.Browser, html []byte, screen browsertest.Screen) *browsertest.Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "viewer.html")
	if err := os.WriteFile(path, html, 0o666); err != nil {
		t.Fatal(err)
	}
	return b.Open(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), screen)
}

func TestViewer(t *testing.T) {
	b := browsertest.Start(t)
	run := runOf(t, compile(t, example(t, "workshop.cpn")), 30)
	html := traced(t, run, draw.TraceOptions{Options: draw.Options{Format: draw.HTML, Title: "workshop.cpn"}})
	for name, screen := range map[string]browsertest.Screen{"desktop": browsertest.Desktop, "phone": browsertest.Phone} {
		p := open(t, b, html, screen)
		p.Dark(screen.Touch)
		p.Click("button >> Next step")
		p.Press("n", "n", "n")
		p.WantText(".position", "Step 4 of")
		p.Screenshot(name)
	}
}

func TestViewerGrowsInStepWithTheTrace(t *testing.T) {
	net := nettest.Compile(t, `
		colset N = int; var n: N;
		place Next: N = 1
		place Heap: N
		transition T
		Next -> T: n
		T -> Next: n+1
		T -> Heap: n`)
	size := func(steps int64) int {
		return len(traced(t, runOf(t, net, steps), draw.TraceOptions{Options: draw.Options{Format: draw.HTML}}))
	}
	if short, long := size(500), size(5000); long > 11*short {
		t.Errorf("ten times the steps take %d bytes in place of %d", long, short)
	}
}
