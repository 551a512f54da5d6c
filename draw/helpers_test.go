package draw_test

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// relay passes timed tokens through two instances of a subpage.
const relay = `
	colset UNIT = unit; colset N = int timed; var n: N;
	place Start: N = 1` + "`10++2`9" + `
	place Middle: N
	place End: N
	place Count: UNIT
	transition First subpage Stage : In = Start, Out = Middle
	transition Second subpage Stage : In = Middle, Out = End
	page Stage
	port In: N
	port Out: N
	place Passed: UNIT
	transition Pass
	  guard [n>0]
	  delay @+5
	In -> Pass: n
	Pass -> Out: n+1
	Pass -> Passed: ()
	fusion Total : Top.Count, Stage.Passed`

func example(t testing.TB, name string) *cpn.Net {
	t.Helper()
	source, err := cpnx.Open(t.Context(), "../examples/"+name, cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source.Net
}

func compile(t testing.TB, net *cpn.Net) *engine.Net {
	t.Helper()
	compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func runOf(t testing.TB, net *engine.Net, steps int64) *engine.Trace {
	t.Helper()
	trace := &engine.Trace{Start: net.Initial()}
	_, err := simulate.Run(t.Context(), net,
		simulate.Options{Seed: 1, MaxSteps: steps, OnStep: func(_ int64, step engine.Step) error {
			trace.Steps = append(trace.Steps, step)
			return nil
		}})
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func written(t nettest.Fataler, write func(io.Writer) error) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatalf("%v", err)
	}
	return out.Bytes()
}

func svgOf(t nettest.Fataler, net *cpn.Net, options draw.Options) []byte {
	t.Helper()
	return written(t, func(w io.Writer) error { return draw.Net(context.Background(), w, net, options) })
}

func htmlOf(t nettest.Fataler, net *cpn.Net, options draw.Options) []byte {
	t.Helper()
	options.Format = draw.HTML
	return svgOf(t, net, options)
}

func traced(t nettest.Fataler, trace *engine.Trace, options draw.TraceOptions) []byte {
	t.Helper()
	return written(t, func(w io.Writer) error { return draw.Trace(context.Background(), w, trace, options) })
}

// parse fails unless a picture is well-formed XML whose coordinates are all numbers.
func parse(t nettest.Fataler, svg []byte) *etree.Element {
	t.Helper()
	document := etree.NewDocument()
	if err := document.ReadFromBytes(svg); err != nil {
		t.Fatalf("%v", err)
	}
	var check func(e *etree.Element)
	check = func(e *etree.Element) {
		for _, a := range e.Attr {
			if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
				t.Fatalf("<%s> has %s=%q", e.Tag, a.Key, a.Value)
			}
		}
		for _, child := range e.ChildElements() {
			check(child)
		}
	}
	check(document.Root())
	return document.Root()
}

// texts returns the lines of each group of a class, joined by "|".
func texts(picture *etree.Element, class string) (all []string) {
	for _, group := range picture.FindElements("//g[@class='" + class + "']") {
		var lines []string
		for _, text := range group.FindElements("text/tspan") {
			lines = append(lines, text.Text())
		}
		all = append(all, strings.Join(lines, "|"))
	}
	return all
}

func want[T comparable](t *testing.T, got []T, wanted ...T) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("got  %#v\nwant %#v", got, wanted)
	}
}
