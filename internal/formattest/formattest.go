// Package formattest holds the readers and writers of other tools' formats to what all of them must do.
package formattest

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/check"
)

// Reader is the Read function of a format.
type Reader func(context.Context, io.Reader, cpn.Limits) (*cpn.Net, cpn.Diagnostics, error)

// Writer is the Write function of a format.
type Writer func(context.Context, io.Writer, *cpn.Net, cpn.Limits) (cpn.Diagnostics, error)

// Counts are the size of a state space.
type Counts struct{ Nodes, Arcs int }

// File returns the text of a file in testdata.
func File(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Net reads a text that must be right.
func (read Reader) Net(t testing.TB, text string) (*cpn.Net, cpn.Diagnostics) {
	t.Helper()
	net, warnings, err := read(t.Context(), strings.NewReader(text), cpn.Limits{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return net, warnings
}

// Text writes a net that the format must hold.
func (write Writer) Text(t testing.TB, net *cpn.Net) string {
	t.Helper()
	var text strings.Builder
	if _, err := write(t.Context(), &text, net, cpn.Limits{}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// Explore counts the state space of a net.
func Explore(t testing.TB, net *cpn.Net) Counts {
	t.Helper()
	compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, describe(t, net))
	}
	defer compiled.Close()
	graph, err := statespace.Explore(t.Context(), compiled, statespace.Options{Workers: 1, CountOnly: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, describe(t, net))
	}
	return Counts{graph.Nodes(), int(graph.Arcs())}
}

func describe(t testing.TB, net *cpn.Net) string {
	t.Helper()
	return Writer(func(ctx context.Context, w io.Writer, net *cpn.Net, _ cpn.Limits) (cpn.Diagnostics, error) {
		return cpntext.Write(ctx, w, net, cpntext.Options{Positions: true})
	}).Text(t, net)
}

// Behaves checks that a text has the given state space, also as a .cpn file that is fit for CPN Tools.
func (read Reader) Behaves(t *testing.T, text string, want Counts) {
	t.Helper()
	net, _ := read.Net(t, text)
	if got := Explore(t, net); got != want {
		t.Fatalf("got %v, want %v\n%s\n%s", got, want, text, describe(t, net))
	}
	converted, _ := Reader(cpnxml.Read).Net(t, Writer(cpnxml.Write).Text(t, net))
	obstacles, err := cpnxml.Portable(t.Context(), converted, cpnxml.Options{})
	if err != nil || obstacles.HasErrors() {
		t.Errorf("not portable: %v %v\n%s", err, obstacles, describe(t, net))
	}
	if got := Explore(t, converted); got != want {
		t.Errorf("as .cpn: got %v, want %v\n%s", got, want, text)
	}
}

// Golden checks the behaviour of a file in testdata, and holds its net and warnings to NAME.golden.
func (read Reader) Golden(t *testing.T, name string, want Counts) {
	t.Helper()
	text := File(t, name)
	read.Behaves(t, text, want)
	for _, variant := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		net, warnings := read.Net(t, variant)
		described := describe(t, net) + "\n"
		for _, d := range warnings {
			described += d.String() + "\n"
		}
		goldie.New(t).Assert(t, name, []byte(described))
	}
}

// Refuses checks that each text fails with a message that has the given part.
func (read Reader) Refuses(t *testing.T, messages map[string]string) {
	t.Helper()
	for text, want := range messages {
		_, _, err := read(t.Context(), strings.NewReader(text), cpn.Limits{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.300s\ngot %v, want %q", text, err, want)
		}
	}
}

// Fuzz checks that no text makes the reader panic, and that what it reads has sound pages, arcs and fusion sets.
func (read Reader) Fuzz(f *testing.F, seeds ...string) {
	for _, name := range seeds {
		f.Add(File(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		net, _, err := read(t.Context(), strings.NewReader(text), cpn.Limits{})
		if err != nil {
			return
		}
		flat, err := check.Flatten(net, cpn.Limits{})
		if err != nil || flat.Diagnostics.HasErrors() {
			t.Fatal(err, flat.Diagnostics)
		}
	})
}

// Growth runs a job at 1 and 10 times a size, in turns, and reports how many times as long the larger takes.
func Growth(b *testing.B, prepare func(size int) (job func())) {
	const size = 2000
	jobs := [2]func(){prepare(size), prepare(10 * size)}
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for b.Loop() {
		// The small job is repeated, so that both make as much garbage and are interrupted as often.
		for i, repeats := range [2]int{10, 1} {
			runtime.GC()
			start := time.Now()
			for range repeats {
				jobs[i]()
			}
			best[i] = min(best[i], time.Since(start)/time.Duration(repeats))
		}
	}
	b.ReportMetric(float64(best[1])/float64(best[0]), "x-time-at-10x")
}

// Benchmark shows the [Growth] of reading.
func (read Reader) Benchmark(b *testing.B, text func(size int) string) {
	Growth(b, func(size int) func() {
		input := text(size)
		return func() { read.Net(b, input) }
	})
}

// Repeat joins size copies of a text, in which %[1]d is the number of the copy, and %[2]d that of the next in a ring.
func Repeat(size int, format string) string {
	var text strings.Builder
	for i := range size {
		fmt.Fprintf(&text, format, i, (i+1)%size)
	}
	return text.String()
}
