package script_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/script"
)

func Example() {
	ctx := context.Background()
	net := &cpn.Net{Declarations: []*cpn.Declaration{{Kind: cpn.ColorSet, Text: "colset DIE = int with 1..6;"}}}
	session, _, err := script.Open(ctx, net, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	if err := session.Run(ctx, script.Text{Name: "helpers", ML: "fun even n = n mod 2 = 0"}, nil); err != nil {
		log.Fatal(err)
	}
	value, err := session.Evaluate(ctx, script.Text{Name: "question", ML: "List.filter even (DIE.all ())"})
	fmt.Println(value, err)
	// Output: [2,4,6] <nil>
}
