package draw_test

import (
	"io"
	"testing"

	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/ibpf"
)

func sequenceOf(t *testing.T, diagram *ibpf.Diagram) []byte {
	picture, err := draw.ChartOf(diagram).Picture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return written(t, func(w io.Writer) error { return picture.WriteSVG(w, "") })
}

func TestSequenceSaysWhoseMessageIsTaken(t *testing.T) {
	order := func(parameters ...string) []ibpf.Message {
		return []ibpf.Message{
			{
				Channel: "Order", From: "Shopper", To: "Shop", Parameters: parameters,
				Tainted: parameters[0] == "price(a2)",
			},
		}
	}
	diagram := &ibpf.Diagram{Participants: []string{"Shopper", "Shop"}, Steps: []ibpf.Interaction{
		{Participant: "Shopper", Session: "a1", Step: "Buy", Sends: order("price(a1)", "id(a1)")},
		{Participant: "Shopper", Session: "a2", Step: "Buy", Sends: order("price(a2)", "id(a2)")},
		{
			Participant: "Shop", Session: "b1", Step: "Ship", Receives: order("price(a2)", "id(a1)"),
			Remarks: []string{"keeps the tainted price"},
		},
	}, Problems: []string{"a1 and a2 are mixed up"}}
	picture := parse(t, sequenceOf(t, diagram))
	want(t, texts(picture, "note"), "keeps the tainted price", "Violation: a1 and a2 are mixed up")
	want(t, texts(picture, "participant"), "Shopper", "Shop")
	want(t, texts(picture, "step"),
		"1. Buy (a1)|Order: price(a1) id(a1)", "2. Buy (a2)|Order (tainted): price(a2) id(a2)",
		"3. Ship (b1)|takes Order from 1, 2")
}
