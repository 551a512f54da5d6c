package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/experiment"
)

func Example() {
	ctx := context.Background()
	source, err := cpnx.Open(ctx, "../../examples/queue.cpn", cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	plan := experiment.Plan{
		Until: 1000, WarmUp: 100,
		Vary:     []experiment.Parameter{{Name: "arrivalRate", Values: []string{"0.5", "1.0"}}},
		Measures: []experiment.Measure{{Kind: experiment.Size, Of: "Busy"}},
	}
	e, _, err := experiment.New(ctx, source.Net, engine.Options{Seed: 1, Dir: source.Dir}, plan)
	if err != nil {
		log.Fatal(err)
	}
	defer e.Close()
	result, err := e.Run(ctx, experiment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range result.Scenarios {
		busy := scenario.Estimates[2] // after the net's two data collectors
		fmt.Printf("%s: %s is %.1f\n", scenario.Values[0], busy.Measure, *busy.Mean)
	}
	// Output:
	// 0.5: size Busy is 0.5
	// 1.0: size Busy is 1.0
}
