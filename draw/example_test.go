package draw_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/engine/statespace"
)

// This draws a net, a random run of it, and its state space.
func Example() {
	ctx := context.Background()
	source, err := cpnx.Open(ctx, "../examples/philosophers.cpn", cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var picture strings.Builder
	if err := draw.Net(ctx, &picture, source.Net, draw.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(picture.String(), "<ellipse"), "places")

	net, _, err := engine.Compile(ctx, source.Net, engine.Options{Dir: source.Dir})
	if err != nil {
		log.Fatal(err)
	}
	defer net.Close()
	trace := &engine.Trace{Start: net.Initial()}
	record := func(_ int64, step engine.Step) error {
		trace.Steps = append(trace.Steps, step)
		return nil
	}
	if _, err := simulate.Run(ctx, net, simulate.Options{MaxSteps: 10, OnStep: record}); err != nil {
		log.Fatal(err)
	}
	var viewer strings.Builder
	if err := draw.Trace(ctx, &viewer, trace, draw.TraceOptions{Options: draw.Options{Format: draw.HTML}}); err != nil {
		log.Fatal(err)
	}

	graph, err := statespace.Explore(ctx, net, statespace.Options{MaxStates: draw.ReadableStates})
	if err != nil {
		log.Fatal(err)
	}
	var states strings.Builder
	if err := draw.StateSpace(ctx, &states, graph, draw.StateSpaceOptions{Format: draw.Aldebaran}); err != nil {
		log.Fatal(err)
	}
	header, _, _ := strings.Cut(states.String(), "\n")
	fmt.Println(header)
	// Output:
	// 4 places
	// des (0,265,82)
}

func ExampleLayout() {
	net := &cpn.Net{Pages: []*cpn.Page{{
		Places:      []*cpn.Place{{ID: "p", Name: "Waiting"}},
		Transitions: []*cpn.Transition{{ID: "t", Name: "Serve"}},
		Arcs:        []*cpn.Arc{{Kind: cpn.Input, Place: "p", Transition: "t"}},
	}}}
	net, err := draw.Layout(context.Background(), net, false)
	if err != nil {
		log.Fatal(err)
	}
	place, transition := net.Pages[0].Places[0].Shape, net.Pages[0].Transitions[0].Shape
	fmt.Println("the place is above the transition:", place.Center.Y > transition.Center.Y)
	// Output: the place is above the transition: true
}
