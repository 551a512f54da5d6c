package cpntext_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func write(t fataler, net *cpn.Net, positions bool) string {
	t.Helper()
	var text strings.Builder
	if _, err := cpntext.Write(context.Background(), &text, net, cpntext.Options{Positions: positions}); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}

func format(t fataler, text string) string {
	t.Helper()
	var out strings.Builder
	if err := cpntext.Format(context.Background(), &out, strings.NewReader(text), cpn.Limits{}); err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return out.String()
}

// survives checks that a net comes back from its text, and that writing and formatting leave that text alone.
func survives(t fataler, net *cpn.Net) {
	t.Helper()
	for _, positions := range []bool{false, true} {
		text := write(t, net, positions)
		back := read(t, text)
		if differences := golden.Diff(net, back, golden.DiffOptions{}); differences != nil {
			t.Fatalf("%v\nin\n%s", differences, text)
		}
		if again := write(t, back, positions); again != text {
			t.Fatalf("the text\n%s\nis written again as\n%s", text, again)
		}
		if formatted := format(t, text); formatted != text {
			t.Fatalf("the text\n%s\nis formatted as\n%s", text, formatted)
		}
	}
}

func TestRandomNetsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { survives(t, nettest.Gen().Draw(t, "net")) })
}

func TestAnyTextSurvives(t *testing.T) {
	scraps := []string{
		"(*", "*)", `"`, `\`, "\n", "\n  ", "\t", " ", "\r\n", ";", "place ", "A", "in", "named", " -> ",
		",", "raw", "2",
		"val a = 1", "fun pred x = x", "let", "end", "é", "(* c *)", "ml ", "`()", ".", "-o", "block ", "unconnected",
	}
	anyText := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(scraps), 0, 5), func(parts []string) string {
		return strings.Join(parts, "")
	})
	source := load(t, "testdata/version1.cpnx")
	rapid.Check(t, func(t *rapid.T) {
		net := read(t, source)
		top, sub := net.Pages[0], net.Pages[1]
		for _, text := range []*string{
			&net.Name, &net.Declarations[1].Text, &net.Declarations[2].Text, &net.Declarations[0].Text, &sub.Name,
			&top.Places[0].Name, &top.Places[1].Name, &top.Places[1].InitialMarking.Text, &top.Places[1].ColorSet.Text,
			&top.Transitions[0].Name, &top.Transitions[2].Guard.Text, &top.Arcs[0].Inscription.Text,
			&sub.Places[2].Name,
			&net.Monitors[0].Name, &net.Monitors[2].Children[0].Predicate, &net.Fusions[0].Name,
		} {
			*text = anyText.Draw(t, "text")
		}
		survives(t, net)
	})
}

func TestPositionsSurvive(t *testing.T) {
	for _, name := range []string{"philosophers", "workshop", "queue"} {
		drawn, _, err := cpnxml.Read(t.Context(), strings.NewReader(load(t, "../examples/"+name+".cpn")), cpn.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		if d := golden.Diff(drawn, read(t, write(t, drawn, true)), golden.DiffOptions{Layout: true}); d != nil {
			t.Errorf("%s: %v", name, d)
		}
		if d := golden.Diff(drawn, read(t, load(t, "../examples/"+name+".cpnx")), golden.DiffOptions{}); d != nil {
			t.Errorf("the two examples called %s differ: %v", name, d)
		}
	}
}

func TestOrderOfInstancesIsWrittenWhereItCounts(t *testing.T) {
	const pages = "transition A named S subpage Sub\ntransition B named S subpage Sub\npage Sub\n"
	for order, written := range map[string]bool{"Top.A, Top.B": false, "Top.B, Top.A": true, "Top, Sub": true} {
		net := read(t, header+pages+"instances "+order)
		survives(t, net)
		if text := write(t, net, false); strings.Contains(text, "instances") != written {
			t.Errorf("%s gives\n%s", order, text)
		}
	}
}

func TestWriteWarnsOfReferencesToNothing(t *testing.T) {
	net := read(t, load(t, "testdata/version1.cpnx"))
	net.Pages[0].Places = net.Pages[0].Places[1:]
	var text bytes.Buffer
	diagnostics, err := cpntext.Write(t.Context(), &text, net, cpntext.Options{})
	// Three arcs, two sockets and a monitor refer to the place.
	if err != nil || len(diagnostics) != 6 || diagnostics[0].Code != "dangling-reference" {
		t.Error(err, diagnostics)
	}
	read(t, text.String())
}

func TestFormat(t *testing.T) {
	goldie.New(t).Assert(t, "formatted", []byte(format(t, load(t, "testdata/untidy.cpnx"))))
	for _, name := range []string{"philosophers", "workshop", "queue"} {
		if text := load(t, "../examples/"+name+".cpnx"); format(t, text) != text {
			t.Errorf("the example %s is not formatted", name)
		}
	}
}

func visible(text string) string {
	return string(slices.DeleteFunc([]rune(strings.TrimPrefix(text, "\ufeff")), unicode.IsSpace))
}

func FuzzRead(f *testing.F) {
	f.Add(load(f, "testdata/version1.cpnx"))
	f.Add(load(f, "testdata/untidy.cpnx"))
	for text := range strings.SplitSeq(load(f, "testdata/errors.txt"), "----\n") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		net, err := tryRead(text)
		if err != nil {
			_ = err.Error() // this finds the lines and columns
			return
		}
		written := write(t, net, true)
		if again := write(t, read(t, written), true); again != written {
			t.Errorf("the text\n%s\nis written again as\n%s", written, again)
		}
		formatted := format(t, text)
		if visible(formatted) != visible(text) || format(t, formatted) != formatted {
			t.Errorf("formatting changes more than white space, or does not settle:\n%s", formatted)
		}
		if d := golden.Diff(net, read(t, formatted), golden.DiffOptions{Layout: true}); d != nil {
			t.Errorf("formatting changes the net: %v\n%s", d, formatted)
		}
	})
}

// BenchmarkText shows that reading, writing and formatting are linear: their MB/s are alike at both sizes.
func BenchmarkText(b *testing.B) {
	for _, size := range []int{2000, 20_000} {
		var text strings.Builder
		text.WriteString(header + "colset N = int;\nvar n : N;\n")
		for i := range size {
			fmt.Fprintf(&text, "val k%d = %[1]d;\nplace P%[1]d : N = k%[1]d\ntransition T%[1]d\n  guard n > 0\n"+
				"  P%[1]d -> T%[1]d -> P%d : n\n", i, (i+1)%size)
		}
		net := read(b, text.String())
		run := func(name string, work func()) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					work()
				}
			})
		}
		run("read", func() { read(b, text.String()) })
		run("write", func() { write(b, net, false) })
		run("format", func() { format(b, text.String()) })
	}
}
