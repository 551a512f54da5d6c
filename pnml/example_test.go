package pnml_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/pnml"
)

func ExampleRead() {
	const file = `<pnml><net id="net">
		<place id="stock"><initialMarking><text>3</text></initialMarking></place>
		<transition id="sell"/>
		<arc id="a" source="stock" target="sell"><inscription><text>2</text></inscription></arc>
	</net></pnml>`
	net, _, err := pnml.Read(context.Background(), strings.NewReader(file), cpn.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	page := net.Pages[0]
	fmt.Println(page.Places[0].InitialMarking.Text, page.Arcs[0].Inscription.Text, pnml.IsPT(net))
	// Output: 3`() 2`() true
}

// The diagnostics say what a tool will miss that reads only the standard part.
func ExampleWrite() {
	net := &cpn.Net{Pages: []*cpn.Page{{
		ID: "shop", Name: "Shop",
		Transitions: []*cpn.Transition{{ID: "ship", Name: "Ship", Delay: cpn.Label{Text: "@+2"}}},
	}}}
	diagnostics, err := pnml.Write(context.Background(), io.Discard, net, pnml.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range diagnostics {
		fmt.Printf("%s: %s\n", d.Where, d.Message)
	}
	// Output: page "Shop", transition "Ship", delay: written as tool-specific data: the standard has no time
}

func ExampleWritePT() {
	net := &cpn.Net{Pages: []*cpn.Page{{
		ID:          "shop",
		Places:      []*cpn.Place{{ID: "stock", InitialMarking: cpn.Label{Text: "3"}}},
		Transitions: []*cpn.Transition{{ID: "sell"}},
		Arcs:        []*cpn.Arc{{ID: "a", Kind: cpn.Input, Place: "stock", Transition: "sell"}},
	}}}
	if _, err := pnml.WritePT(context.Background(), os.Stdout, net, cpn.Limits{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
	//  <net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">
	//   <page id="shop">
	//    <place id="stock">
	//     <initialMarking>
	//      <text>3</text>
	//     </initialMarking>
	//    </place>
	//    <transition id="sell"/>
	//    <arc id="a" source="stock" target="sell"/>
	//   </page>
	//  </net>
	// </pnml>
}
