package statespace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/internal/nettest"
)

// switchboard is a P/T net in which one caller at a time is connected to any of some lines. It has a place and two
// transitions for each pair of them, and about as many markings as places.
func switchboard(callers, lines int) string {
	var text strings.Builder
	text.WriteString(unit + "place Free: UNIT = ()\n")
	for line := range lines {
		fmt.Fprintf(&text, "place L%d: UNIT = ()\n", line)
	}
	for caller := range callers {
		fmt.Fprintf(&text, "place C%d: UNIT\ntransition Call%[1]d\nFree -> Call%[1]d\nCall%[1]d -> C%[1]d\n", caller)
		for line := range lines {
			fmt.Fprintf(&text, "place %s: UNIT\ntransition On%[1]s\ntransition Off%[1]s\n"+
				"C%[2]d -> On%[1]s\nL%[3]d -> On%[1]s\nOn%[1]s -> %[1]s\n"+
				"%[1]s -> Off%[1]s\nOff%[1]s -> L%[3]d\nOff%[1]s -> Free\n",
				fmt.Sprintf("C%dL%d", caller, line), caller, line)
		}
	}
	return text.String()
}

func TestAWideNetIsPackedAndKeepsItsGraph(t *testing.T) {
	net := nettest.Compile(t, switchboard(110, 40))
	plain, packed := build(t, net, Options{}, neverUnfold), build(t, net, Options{}, defaultTuning)
	if _, ok := packed.model.(*model.Unfolded); !ok || packed.Nodes() != 1+110+110*40 {
		t.Fatalf("%T has %d nodes", packed.model, packed.Nodes())
	}
	for n := range Node(packed.Nodes()) {
		got, want := slices.Collect(packed.Successors(n)), slices.Collect(plain.Successors(n))
		if !slices.Equal(got, want) {
			t.Fatalf("node %d has the arcs %v, want %v", n, got, want)
		}
	}
}

// BenchmarkWide shows how the cost of an arc grows from one width to eight times that.
func BenchmarkWide(b *testing.B) {
	for _, size := range [][2]int{{110, 40}, {440, 80}} {
		net := nettest.Compile(b, switchboard(size[0], size[1]))
		for i, tuning := range []tuning{defaultTuning, neverUnfold} {
			name := fmt.Sprintf("places=%d/%s", len(net.Places()), []string{"packed", "interned"}[i])
			b.Run(name, func(b *testing.B) {
				var arcs int64
				for b.Loop() {
					arcs += build(b, net, Options{Workers: 1}, tuning).Arcs()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(arcs), "ns/arc")
			})
		}
	}
}
