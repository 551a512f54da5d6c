package invariant

import (
	"context"
	"errors"
	"math/bits"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// rank is that of the columns which a mask names.
func rank(rows []Vector, width int, mask uint) int {
	dense := mat.NewDense(len(rows)+1, width, nil)
	for i, row := range rows {
		for _, w := range row {
			dense.Set(i, w.Place, float64(w.Count)*float64(mask>>w.Place&1))
		}
	}
	var svd mat.SVD
	svd.Factorize(dense, mat.SVDNone)
	return svd.Rank(1e-9)
}

func checkSolves(t *rapid.T, set Set, equations []Vector) {
	for _, v := range slices.Concat(set.Basis, set.Positive) {
		for _, equation := range equations {
			var sum int64
			for _, w := range equation {
				sum += w.Count * v.weight(w.Place)
			}
			if sum != 0 {
				t.Fatalf("%v does not solve %v", v, equation)
			}
		}
	}
}

func support(v Vector) (mask uint) {
	for _, w := range v {
		mask |= 1 << w.Place
	}
	return mask
}

// minimalSupports tries every set of nodes: a minimal one has a single solution, which is positive on all of it.
func minimalSupports(equations []Vector, width int) (masks []uint) {
	for mask := uint(1); mask < 1<<width; mask++ {
		if rank(equations, width, mask) != bits.OnesCount(mask)-1 {
			continue
		}
		within := slices.Clone(equations)
		for node := range width {
			if mask>>node&1 == 0 {
				within = append(within, Vector{{Place: node, Count: 1}})
			}
		}
		flows, _, _ := basis(effort.New(context.Background()), within, width)
		if flows[0].IsPositive() && support(flows[0]) == mask {
			masks = append(masks, mask)
		}
	}
	return masks
}

func checkWhole(t *rapid.T, set Set, equations []Vector, width int) {
	checkSolves(t, set, equations)
	want := width - rank(equations, width, 1<<width-1)
	if !set.WholeBasis || len(set.Basis) != want || rank(set.Basis, width, 1<<width-1) != want {
		t.Fatalf("%v is no basis of %d invariants", set.Basis, want)
	}
	if listed := slices.Concat(set.Positive, set.Beyond()); rank(listed, width, 1<<width-1) != want {
		t.Fatalf("%v do not make up %d invariants", listed, want)
	}
	var masks []uint
	for _, v := range set.Positive {
		masks = append(masks, support(v))
	}
	slices.Sort(masks)
	if want := minimalSupports(equations, width); !set.AllPositive || !slices.Equal(masks, want) {
		t.Fatalf("the positive invariants are on %b, want %b", masks, want)
	}
}

func TestInvariantsAreWholeAndMinimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		effects := Effects(effort.New(t.Context()), net)
		places, _ := Places(t.Context(), net, 1<<30)
		checkWhole(t, places, effects, len(net.Initial))
		transitions, _ := Transitions(t.Context(), net, 1<<30)
		checkWhole(t, transitions, transpose(effects, len(net.Initial)), len(effects))
	})
}

func TestInvariantsThatAreCutShortAreRightAndSaySo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		whole, _ := Places(t.Context(), net, 1<<30)
		short, _ := Places(t.Context(), net, rapid.Int64Range(0, 800).Draw(t, "steps"))
		checkSolves(t, short, Effects(effort.New(t.Context()), net))
		if short.WholeBasis && len(short.Basis) != len(whole.Basis) ||
			short.AllPositive && !reflect.DeepEqual(short.Positive, whole.Positive) {
			t.Fatalf("%+v is called whole, but there is %+v", short, whole)
		}
	})
}

// doubling is a chain in which each transition makes two tokens of one.
func doubling(length int) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, length+1)}
	for i := range length {
		net.Transitions = append(net.Transitions, ptnet.Transition{
			Take: Vector{{Place: i, Count: 1}}, Give: Vector{{Place: i + 1, Count: 2}},
		})
	}
	return net
}

func TestWeightsNeverOverflow(t *testing.T) {
	if set, _ := Places(t.Context(), doubling(30), 1<<30); len(set.Basis) != 1 || set.Basis[0][0].Count != 1<<30 {
		t.Errorf("a chain of 30 has %+v", set)
	}
	if set, _ := Places(t.Context(), doubling(70), 1<<30); len(set.Basis) != 0 || set.WholeBasis || set.AllPositive {
		t.Errorf("a chain of 70 has %+v", set)
	}
	if value, fits := (Vector{{Place: 0, Count: 4}}).In(ptnet.Marking{1 << 62}); fits {
		t.Errorf("4 times 2^62 is %d", value)
	}
}

func TestAnEndedContextIsAnError(t *testing.T) {
	if _, err := Places(tasktest.Turns(0), doubling(3), 1<<30); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
