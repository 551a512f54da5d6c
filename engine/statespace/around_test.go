package statespace

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/nettest"
)

func TestNeighbourhoodHasTheNodesWithinItsRadius(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, err := Explore(t.Context(), nettest.Compile(t, nettest.GenText().Draw(t, "net")), Options{MaxStates: 30})
		if err != nil {
			t.Fatal(err)
		}
		centre := Node(rapid.IntRange(0, g.Nodes()-1).Draw(t, "centre"))
		want := []Node{centre}
		for radius := range 4 {
			got, all, err := g.Neighbourhood(t.Context(), centre, radius, g.Nodes())
			if err != nil || !all || got[0] != centre || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Fatalf("radius %d gives %v, %v, %v; want %v", radius, got, all, err, want)
			}
			if nearest, all, _ := g.Neighbourhood(t.Context(), centre, radius, 1); len(nearest) != 1 ||
				all != (len(want) == 1) {
				t.Fatalf("with room for one of %v: %v, %v", want, nearest, all)
			}
			for n := range Node(g.Nodes()) {
				for arc := range g.Successors(n) {
					if slices.Contains(got, n) || slices.Contains(got, arc.Target) {
						want = append(want, n, arc.Target)
					}
				}
			}
			slices.Sort(want)
			want = slices.Compact(want)
		}
	})
}
