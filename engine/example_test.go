package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// halving builds a net that halves even numbers.
func halving() *cpn.Net {
	return &cpn.Net{
		Declarations: []*cpn.Declaration{
			{Kind: cpn.ColorSet, Text: "colset INT = int;"},
			{Kind: cpn.Variables, Text: "var n: INT;"},
		},
		Pages: []*cpn.Page{{
			ID: "main", Name: "Main",
			Places: []*cpn.Place{
				{
					ID: "numbers", Name: "Numbers", ColorSet: cpn.Label{Text: "INT"},
					InitialMarking: cpn.Label{Text: "1`12"},
				},
			},
			Transitions: []*cpn.Transition{{ID: "halve", Name: "Halve", Guard: cpn.Label{Text: "[n mod 2 = 0]"}}},
			Arcs: []*cpn.Arc{
				{ID: "in", Kind: cpn.Input, Place: "numbers", Transition: "halve", Inscription: cpn.Label{Text: "n"}},
				{
					ID: "out", Kind: cpn.Output, Place: "numbers", Transition: "halve",
					Inscription: cpn.Label{Text: "n div 2"},
				},
			},
		}},
	}
}

// Build a net, fire it until it is dead, and ask why it is.
func Example() {
	ctx := context.Background()
	net, _, err := engine.Compile(ctx, halving(), engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	marking := net.Initial()
	for {
		enabled, err := marking.Enabled(ctx)
		if err != nil {
			log.Fatal(err)
		}
		if len(enabled) == 0 {
			break
		}
		if _, err := marking.Fire(ctx, enabled[0]); err != nil {
			log.Fatal(err)
		}
		fmt.Println(enabled[0], "leaves", marking)
	}
	reasons, err := marking.Explain(ctx, net.Transition("halve"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reasons[0].Message)
	// Output:
	// Main'Halve 1: {n=12} leaves Main'Numbers 1: 1`6
	// Main'Halve 1: {n=6} leaves Main'Numbers 1: 1`3
	// the guard n mod 2 = 0 is false (with n = 3)
}

// Drive a net from outside: add a token, and fire with a chosen value.
func ExampleMarking_TryFire() {
	ctx := context.Background()
	net, _, err := engine.Compile(ctx, halving(), engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	marking, numbers := net.Initial(), net.Place("numbers")
	forty, err := numbers.ColorSet.Int(40)
	if err != nil {
		log.Fatal(err)
	}
	if err := marking.Add(engine.Token{Place: numbers, Value: forty, Count: 2}); err != nil {
		log.Fatal(err)
	}
	fired, err := marking.TryFire(ctx, net.Transition("halve"), forty)
	fmt.Println(fired, err, marking.Format(numbers))
	// Output: true <nil> 1`12++1`20++1`40
}

// Change an initial marking without editing the net.
func ExampleOverride() {
	options := engine.Options{Set: []engine.Override{{Name: "Numbers", Expr: "List.tabulate(3, fn i => i*i)"}}}
	net, _, err := engine.Compile(context.Background(), halving(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net.Initial())
	// Output: Main'Numbers 1: 1`0++1`1++1`4
}
