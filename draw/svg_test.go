package draw_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/internal/nettest"
)

// Run it with -update to draw the README's picture again.
func TestThePictureInTheManualIsCurrent(t *testing.T) {
	svg := svgOf(t, example(t, "shop.yaml"), draw.Options{Title: "shop.yaml"})
	goldie.New(t, goldie.WithFixtureDir("../docs"), goldie.WithNameSuffix(".svg")).Assert(t, "shop", svg)
}

func TestStoredLookIsKept(t *testing.T) {
	net := nettest.Parse(`
		colset N = int; var n: N;
		place A: N = 1
		place Stop: N
		place Bin: N
		transition T guard [n>0]
		A <-> T: n
		Stop -o T
		Bin -x T`)
	page := net.Pages[0]
	at := func(x, y float64) cpn.Shape { return cpn.Shape{Center: &cpn.Point{X: x, Y: y}, Width: 60, Height: 40} }
	page.Places[0].Shape = at(0, 0)
	page.Places[1].Shape = at(200, 100)
	page.Places[2].Shape = at(200, -100)
	page.Transitions[0].Shape = at(200, 0)
	page.Places[0].Shape.Style = cpn.Style{
		LineColor: "Fucia", FillColor: "Yellow", Filled: true, Thickness: 3, Line: "Dashed",
	}
	page.Arcs[0].Bends = []cpn.Point{{X: 100, Y: 60}}
	page.Notes = []*cpn.Note{{Kind: cpn.BoxNote, Text: "a note", Shape: at(0, -100)}}
	net.Fusions = []*cpn.Fusion{{Name: "Shared", Places: []string{"Bin"}}}
	goldie.New(t, goldie.WithNameSuffix(".svg")).Assert(t, "stored", svgOf(t, net, draw.Options{}))
}

func TestEveryExampleIsDrawnWhole(t *testing.T) {
	files, err := os.ReadDir("../examples")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name := file.Name()
		if strings.HasSuffix(name, ".cpn") || strings.HasSuffix(name, ".yaml") && !strings.Contains(name, "policy") {
			checkWhole(t, example(t, name))
		}
	}
}

func TestPicturesAndFilesHaveTheSamePositions(t *testing.T) {
	source, err := cpnx.Open(t.Context(), "../examples/shop.yaml", cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	picture := string(svgOf(t, source.Net, draw.Options{}))
	for _, target := range []cpnx.Target{cpnx.ToCPN, cpnx.ToPNML} {
		var file bytes.Buffer
		if _, err := source.Convert(t.Context(), &file, target); err != nil {
			t.Fatal(err)
		}
		read, err := cpnx.Read(t.Context(), &file, cpnx.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if read.Net.Pages[0].Places[0].Shape.Center == nil || string(svgOf(t, read.Net, draw.Options{})) != picture {
			t.Errorf("%s has other positions, or none", target)
		}
	}
}

func TestGeneratedNetsAreDrawnWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkWhole(t, nettest.Gen().Draw(t, "net")) })
}

func checkWhole(t nettest.Fataler, net *cpn.Net) {
	before := net.Clone()
	picture := parse(t, svgOf(t, net, draw.Options{}))
	counts := map[string]int{}
	for _, page := range net.Pages {
		counts["place"] += len(page.Places)
		counts["transition"] += len(page.Transitions)
		counts["arc"] += len(page.Arcs)
	}
	for class, count := range counts {
		if drawn := len(texts(picture, class)); drawn != count {
			t.Fatalf("%d of class %s are drawn, want %d", drawn, class, count)
		}
	}
	if !reflect.DeepEqual(net.Clone(), before) {
		t.Fatalf("drawing changed the net")
	}
}

func TestMarkingIsShownOnEachInstance(t *testing.T) {
	net := nettest.Compile(t, relay)
	run := runOf(t, net, 100)
	want(t, texts(parse(t, traced(t, run, draw.TraceOptions{})), "marking"), "2`9@0|1`10@0|3", "2`9@0|1`10@0|3")

	options := draw.TraceOptions{Options: draw.Options{Page: "Stage"}, Step: 6, Instance: 2}
	picture := parse(t, traced(t, run, options))
	want(t, texts(picture, "marking"), "2`11@10|1`12@10|3", "6")
	want(t, []int{len(picture.FindElements("//rect[@class='fired']"))}, 1)
	options.Instance = 1
	picture = parse(t, traced(t, run, options))
	want(t, texts(picture, "marking"), "6")
	want(t, []int{len(picture.FindElements("//rect[@class='fired']"))}, 0)
}

func TestLongMarkingsSayWhatIsLeftOut(t *testing.T) {
	net := nettest.Compile(t, `
		colset N = int with 1..100; colset S = string;
		place A: N = N.all()
		place B: S = "`+strings.Repeat("x", 100)+`"`)
	picture := parse(t, traced(t, runOf(t, net, 1), draw.TraceOptions{}))
	want(t, texts(picture, "marking"), "1`1|1`2|1`3|1`4|… 96 more|100", "1`\""+strings.Repeat("x", 40)+"…|1")
}

func TestWhatDoesNotExistIsAnError(t *testing.T) {
	net := nettest.Compile(t, relay)
	run := runOf(t, net, 2)
	for message, options := range map[string]draw.TraceOptions{
		`no page is named "Nope"; the pages are "Top", "Stage"`: {Options: draw.Options{Page: "Nope"}},
		`a picture is svg or html, not "dot"`:                   {Options: draw.Options{Format: draw.DOT}},
		"there is no page instance 3":                           {Instance: 3},
		"there is no step 3: the trace has 2":                   {Step: 3},
	} {
		if err := draw.Trace(t.Context(), io.Discard, run, options); err == nil || err.Error() != message {
			t.Errorf("got %v, want %s", err, message)
		}
	}
}

func TestBrokenNetsAreDrawn(t *testing.T) {
	net := nettest.Parse(relay)
	top, stage := net.Pages[0], net.Pages[1]
	top.Places[0].InitialMarking.Text = "1`("
	top.Places[1].Shape = cpn.Shape{Center: &cpn.Point{X: math.NaN(), Y: math.Inf(1)}, Width: -5, Height: 1e308}
	top.Arcs = append(top.Arcs, &cpn.Arc{Kind: cpn.Input, Place: "missing", Transition: "First"})
	top.Transitions[1].Substitution.Subpage = "missing"
	stage.Transitions[0].Substitution = &cpn.Substitution{Subpage: top.ID}
	want(t, []int{len(texts(parse(t, svgOf(t, net, draw.Options{})), "place"))}, 7)
	want(t, []int{strings.Count(string(htmlOf(t, net, draw.Options{})), "<svg ")}, 2)
	parse(t, svgOf(t, &cpn.Net{}, draw.Options{}))
}

func TestNamesStayTextInSVG(t *testing.T) {
	net := nettest.Parse("place A: UNIT")
	net.Pages[0].Places[0].Name = "</text><script>&amp;\x1b\u009b注文"
	net.Pages[0].Places[0].Shape.Style = cpn.Style{LineColor: `"/><script>`, Line: `"/><script>`}
	picture := parse(t, svgOf(t, net, draw.Options{Title: "</title><script>"}))
	want(t, texts(picture, "place"), "</text><script>&amp;\uFFFD\uFFFD注文")
	want(t, []int{len(picture.FindElements("//script"))}, 0)
}

func TestLayoutIsThatOfThePicture(t *testing.T) {
	net := example(t, "philosophers.cpn")
	stored := net.Clone()
	laidOut, err := draw.Layout(t.Context(), net, true)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(svgOf(t, laidOut, draw.Options{}), svgOf(t, net, draw.Options{Rearrange: true})) {
		t.Error("the picture has other positions")
	}
	if !reflect.DeepEqual(net.Clone(), stored) {
		t.Error("the net has changed")
	}
}

func TestDrawingEndsWithItsContext(t *testing.T) {
	net := nettest.Compile(t, relay)
	run, graph := runOf(t, net, 3), graphOf(t, net, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := draw.Layout(ctx, net.Source(), false)
	errs := []error{err, draw.StateSpace(ctx, io.Discard, graph, draw.StateSpaceOptions{Format: draw.DOT})}
	for _, format := range []draw.Format{draw.SVG, draw.HTML} {
		options := draw.Options{Format: format}
		errs = append(errs,
			draw.Net(ctx, io.Discard, net.Source(), options),
			draw.Trace(ctx, io.Discard, run, draw.TraceOptions{Options: options}),
			draw.StateSpace(ctx, io.Discard, graph, draw.StateSpaceOptions{Format: format}))
	}
	for i, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d returns %v", i, err)
		}
	}
}

func TestTextAndArrowheadsLieOverNodesAndTags(t *testing.T) {
	var layers []string
	picture := parse(t, svgOf(t, nettest.Parse(relay), draw.Options{Page: "Stage"}))
	for _, group := range picture.SelectElements("g") {
		layers = append(layers, group.SelectAttrValue("class", ""))
	}
	want(t, slices.Compact(layers), "arc", "transition", "place", "tag", "heads", "inscription")
}
