package order

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/effort"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestEachCandidateHasEachVertexOnce(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		vertices := rapid.IntRange(1, 40).Draw(rt, "vertices")
		edge := rapid.SliceOfDistinct(rapid.IntRange(0, vertices-1), rapid.ID)
		edges, bonds := rapid.SliceOf(edge).Draw(rt, "edges"), rapid.SliceOf(edge).Draw(rt, "bonds")
		for _, edge := range slices.Concat(edges, bonds) {
			slices.Sort(edge)
		}
		candidates := New(effort.New(t.Context()), vertices, edges, bonds)
		for o, ok := candidates.Next(); ok; o, ok = candidates.Next() {
			sorted := slices.Sorted(slices.Values(o))
			if len(o) != vertices || len(slices.Compact(sorted)) != vertices {
				rt.Fatalf("%v is no order of %d vertices", o, vertices)
			}
		}
	})
}

func TestAShuffledChainIsLinedUpAgain(t *testing.T) {
	chain := rand.New(rand.NewPCG(1, 2)).Perm(500)
	var edges [][]int
	for i := range chain[1:] {
		edges = append(edges, slices.Sorted(slices.Values(chain[i:i+2])))
	}
	best, _ := New(effort.New(t.Context()), len(chain), edges, nil).Next()
	if !slices.Equal(best, chain) && !slices.Equal(best.reversed(), chain) {
		t.Errorf("got %v, want %v", best, chain)
	}
}

func TestSiftingMovesAStrayVertexHome(t *testing.T) {
	g := newGraph(effort.New(t.Context()), 5, [][]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}})
	if got := g.sift(Order{0, 1, 3, 4, 2}); g.span(got.positions()) != 4 {
		t.Errorf("got %v", got)
	}
}
