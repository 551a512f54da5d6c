package structure

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// process builds an LBPC from paths such as "a T1 b". Transitions start with a capital, and channels with "#".
// The places in, end and mem, each followed by the participant's name, are α, β and γ.
func process(name string, paths ...string) *LBPC {
	p := &LBPC{
		LBP: LBP{
			Participant: name, Initial: []Node{Place("in" + name)}, Terminal: []Node{Place("end" + name)},
			Memory: []Node{Place("mem" + name)},
		},
	}
	add := func(list *[]Node, n Node) {
		if !slices.Contains(*list, n) {
			*list = append(*list, n)
		}
	}
	p.Nodes = slices.Concat(p.Initial, p.Terminal, p.Memory)
	for _, path := range paths {
		var nodes []Node
		for word := range strings.FieldsSeq(path) {
			nodes = append(nodes, Node{word, unicode.IsUpper(rune(word[0]))})
			if word[0] != '#' {
				add(&p.Nodes, nodes[len(nodes)-1])
			}
		}
		for i, to := range nodes[1:] {
			switch arc := (Arc{nodes[i], to, []int{1}}); {
			case arc.From.Name[0] == '#':
				add(&p.Inputs, arc.From)
				p.ChannelArcs = append(p.ChannelArcs, arc)
			case to.Name[0] == '#':
				add(&p.Outputs, to)
				p.ChannelArcs = append(p.ChannelArcs, arc)
			default:
				p.Arcs = append(p.Arcs, arc)
			}
		}
	}
	return p
}

func client(more ...string) *LBPC {
	return process("A", append([]string{"inA Ask wait Get endA", "Ask #q", "#r Get memA"}, more...)...)
}

func server(more ...string) *LBPC {
	return process("B", append([]string{"inB Serve endB", "#q Serve #r", "Serve memB"}, more...)...)
}

func TestCompose(t *testing.T) {
	twoEnds := client("wait Fail failed")
	twoEnds.Terminal = append(twoEnds.Terminal, Place("failed"))
	for want, processes := range map[string][]*LBPC{
		"": {client(), server()},
		"Definition 1: place inA is an initial place, but transition Get puts":       {client("Get inA"), server()},
		"Definition 1: place memA is a terminal or memory place, but transition Ask": {client("memA Ask"), server()},
		"Definition 1: place stock is on no path from an initial place": {client(),
			server("stock Serve")},
		"Definition 1: place log is on no path to a terminal or memory place": {client(),
			server("Serve log")},
		"Definition 1: place failed is a second terminal place of A": {twoEnds, server()},
		"Definition 2: participant B has no output channel": {
			client(), process("B", "inB Serve endB", "#q Serve memB"),
		},
		"Definition 2: place #q is an input channel of B, whose transition Serve also": {client(), server("Serve #q")},
		"Definition 3: place wait is part of both A and B": {client(),
			server("Serve wait Close endB")},
		"Definition 3: place #q is an input channel of both B and C": {
			client(), server(), process("C", "inC Spy endC", "#q Spy #x", "Spy memC"),
		},
		"Definition 4: place #x is an input channel of B, but nobody sends":     {client(), server("#x Serve")},
		"Definition 4: place #x is an output channel of A, but nobody receives": {client("Get #x"), server()},
		"Definition 4: an IBPF net needs at least two participants":             {client()},
		"Definition 4: participant C is joined to A by no chain of channels, so they c": {
			client(), server(), process("C", "inC X endC", "#x X #y", "X memC"),
			process("D", "inD Y endD", "#y Y #x", "Y memD"),
		},
	} {
		_, faults := Compose(processes)
		if want == "" && len(faults) > 0 ||
			want != "" && (len(faults) == 0 || !strings.HasPrefix(faults[0].String(), want)) {
			t.Errorf("got %q, want first %q", faults, want)
		}
	}
}

func TestPropertyFailsOnAnOpenChannel(t *testing.T) {
	var net Net
	net.Fuse(client("Get #x"))
	net.Fuse(server())
	faults := net.CheckProperty()
	if len(faults) != 2 || faults[0].Rule != "Property 1" || faults[0].Node != Place("#x") ||
		faults[1].Node != Place("#x") {
		t.Errorf("got %q, want conditions 2 and 3 to fail at #x", faults)
	}
}

func TestFinish(t *testing.T) {
	for name, test := range map[string]struct {
		paths     []string
		sizes     [][]int
		ambiguous bool
	}{
		"sequence": {[]string{"inA X p Y endA", "X memA", "Y memA"}, [][]int{{1, 2}}, false},
		"concurrent": {
			[]string{"inA Split p X q Join endA", "Split r Y s Join", "X memA", "Y memA"}, [][]int{{1, 2}}, false,
		},
		"concurrent, no join": {[]string{"inA Split p X endA", "Split r Y endA", "X memA"}, [][]int{{2, 1}}, false},
		"conditional":         {[]string{"inA X endA", "inA Y endA", "X memA", "Y memA"}, [][]int{{1, 1}}, false},
		"unequal routes": {
			[]string{"inA X endA", "inA Y p Z endA", "X memA", "Y memA", "Z memA"}, [][]int{{1, 1}, {1, 2}}, true,
		},
		"retry loop":      {[]string{"inA X p Y endA", "p Retry p", "Y memA"}, [][]int{{1, 1}}, false},
		"endless filling": {[]string{"inA X p Y endA", "p Again p", "Again memA", "Y memA"}, [][]int{{1, 2}}, true},
	} {
		got := process("A", test.paths...).Finish(func(Node) bool { return true })
		if !reflect.DeepEqual(got.Sizes, test.sizes) || got.Ambiguous != test.ambiguous {
			t.Errorf("%s: got %v, ambiguous %t; want %v, %t", name, got.Sizes, got.Ambiguous, test.sizes,
				test.ambiguous)
		}
	}
}
