package simulate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
)

// Read a net from a file, and count how often each transition fires.
func ExampleRun() {
	ctx := context.Background()
	file, err := os.Open("../../examples/philosophers.cpn")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	source, err := cpnx.Read(ctx, file, cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	net, _, err := engine.Compile(ctx, source.Net, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fired := map[string]int{}
	result, err := simulate.Run(ctx, net,
		simulate.Options{Seed: 1, MaxSteps: 100, OnStep: func(_ int64, step engine.Step) error {
			fired[step.Transition.Node.Name]++
			return nil
		}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Stop, fired)
	// Output: dead map[Put Down:10 Take Left:15 Take Right:10]
}
