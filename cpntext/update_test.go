package cpntext_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
)

func TestUpdate(t *testing.T) {
	const text = `cpnx-net 1
val one = 1;

place A   (* first *)
place B
transition T guard true
    A -> T -> B

foreign
  node B id "their B"
`
	for _, test := range []struct {
		name   string
		change func(*cpn.Net, *cpn.Page)
		// replaced has old and new parts of the text in turn.
		replaced []string
	}{
		{"nothing", func(*cpn.Net, *cpn.Page) {}, nil},
		{
			"marking", func(_ *cpn.Net, p *cpn.Page) { p.Places[0].InitialMarking.Text = "2" },
			[]string{"place A   (* first *)", "(* first *)\nplace A = 2"},
		},
		{
			"name", func(_ *cpn.Net, p *cpn.Page) { p.Places[1].Name = "C" },
			[]string{"place B", "place C", "A -> T -> B", "A -> T\n    T -> C", "node B", "node C"},
		},
		{
			"clause", func(_ *cpn.Net, p *cpn.Page) { p.Transitions[0].Guard.Text = "false" },
			[]string{"T guard true", "T\n    guard false"},
		},
		{
			"position", func(_ *cpn.Net, p *cpn.Page) { p.Places[0].Shape.Center = &cpn.Point{X: 1, Y: 2} },
			[]string{"foreign", "layout\n  A at 1 2\n\nforeign"},
		},
		{
			"removal", func(_ *cpn.Net, p *cpn.Page) {
				p.Places = p.Places[:1]
				p.Arcs = p.Arcs[:1]
			},
			[]string{"place B\n", "", " -> B", "", "\nforeign\n  node B id \"their B\"\n", ""},
		},
		{
			"declaration", func(net *cpn.Net, _ *cpn.Page) {
				net.Declarations = slices.Insert(net.Declarations, 0, &cpn.Declaration{ID: "new", Text: "val two = 2"})
			},
			[]string{"val one", "\nval two = 2;\nval one"},
		},
	} {
		net, _, err := cpntext.Read(t.Context(), strings.NewReader(text), cpn.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		test.change(net, net.Pages[0])
		var got strings.Builder
		err = cpntext.Update(t.Context(), &got, strings.NewReader(text), net, cpn.Limits{})
		if want := strings.NewReplacer(test.replaced...).Replace(text); err != nil || got.String() != want {
			t.Errorf("%s: %v\n%s", test.name, err, got.String())
		}
	}
}
