package ibpf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/ibpf"
)

// shipping has a client who changes the price, and a shop whose last step goes on with %s.
const shipping = `
ibpf: 1
title: Shipping
parameters: {item: Client, price: Client}
channels:
  Order: {from: Client, to: Shop, carries: [item, price]}
  Goods: {from: Shop, to: Client, carries: item}
participants:
  Client:
    sessions: 1
    untrusted: true
    steps:
      - {step: Buy, create: [item, price], send: Order}
      - {step: Get, receive: Goods, keep: item}
  Shop:
    sessions: 1
    steps:
      - {step: Ship, receive: Order, send: Goods, %s}
configurations:
  honest: {}
  cheap: {taint: {Buy: price}}
`

func TestATaintThatNobodyHeedsGetsAWarning(t *testing.T) {
	for step, want := range map[string][]string{
		"keep: item":                  {"price"},
		"keep: item, validate: item":  {"price"},
		"keep: item, validate: price": nil,
		"keep: item, invalid: price":  nil,
		"keep: price":                 nil,
	} {
		net, err := ibpf.Read(t.Context(), strings.NewReader(fmt.Sprintf(shipping, step)), ibpf.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		report := verify(t, net, ibpf.VerifyOptions{})
		honest, cheap := report.Configurations[0], report.Configurations[1]
		warned := hasWarning(report, "ibpf-ignored-taint", `"cheap", the tainted price reaches Shop,`)
		if honest.Ignored != nil || !slices.Equal(cheap.Ignored, want) || warned != (want != nil) {
			t.Errorf("%s: %q and %q are ignored; warnings: %v", step, honest.Ignored, cheap.Ignored, report.Diagnostics)
		}
	}
}
