package cpnx_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/statespace"
)

// Open a net, explore it, and ask for the way to a deadlock.
func Example() {
	ctx := context.Background()
	source, err := cpnx.Open(ctx, "examples/philosophers.cpn", cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	net, _, err := source.Compile(ctx, engine.Options{Set: []engine.Override{{Name: "seats", Expr: "3"}}})
	if err != nil {
		log.Fatal(err)
	}
	graph, err := statespace.Explore(ctx, net, statespace.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(graph.Nodes(), "markings,", graph.Arcs(), "arcs")

	result, err := query.Ask(ctx, net, statespace.Options{}, query.Deadlock())
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range result.Answers[0].Trace.Steps {
		fmt.Println(step)
	}
	// Output:
	// 14 markings, 27 arcs
	// Table'Take_Left 1: {p=phil(1)}
	// Table'Take_Left 1: {p=phil(2)}
	// Table'Take_Left 1: {p=phil(3)}
}

func ExampleSource_Convert() {
	ctx := context.Background()
	source, err := cpnx.Open(ctx, "examples/philosophers.cpn", cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := source.Convert(ctx, &file, cpnx.ToPT); err != nil {
		log.Fatal(err)
	}
	unfolded, err := cpnx.Read(ctx, &file, cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	page := unfolded.Net.Pages[0]
	fmt.Printf("%s with %d places, from %s on\n", unfolded.Kind, len(page.Places), page.Places[0].Name)
	// Output: pnml with 20 places, from Thinking(phil(1)) on
}
