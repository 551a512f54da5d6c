package simplex

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/effort"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// system repeats what a program was told. Either outcome comes with its evidence, so no other solver is needed.
type system struct {
	*Program
	columns int
	rows    [][]Term
	bounds  [][2]int64
}

func newSystem(meter *effort.Meter, columns int) *system {
	s := &system{Program: New(meter, slices.Repeat([]float64{1}, columns)), columns: columns}
	for range columns {
		s.bounds = append(s.bounds, [2]int64{0, NoUpper})
	}
	return s
}

func (s *system) addRow(terms []Term) int {
	s.rows = append(s.rows, terms)
	s.bounds = append(s.bounds, [2]int64{NoLower, NoUpper})
	return s.AddRow(terms)
}

func (s *system) bound(index int, lower, upper int64) {
	s.bounds[index] = [2]int64{lower, upper}
	s.Bound(index, lower, upper)
}

func (s *system) checkSolution(t *rapid.T) {
	for index, bounds := range s.bounds {
		value := s.Value(index)
		if index >= s.columns {
			value = 0
			for _, term := range s.rows[index-s.columns] {
				value += float64(term.Factor) * s.Value(term.Variable)
			}
		}
		if math.Abs(value-s.Value(index)) > 1e-5 || value < float64(bounds[0])-1e-5 || value > float64(bounds[1])+1e-5 {
			t.Fatalf("variable %d is %v, said to be %v, within %v", index, value, s.Value(index), bounds)
		}
	}
}

func product(a, b int64) *big.Int { return new(big.Int).Mul(big.NewInt(a), big.NewInt(b)) }

func (s *system) checkEquation(t *rapid.T, terms []Term) {
	sums := make([]big.Int, s.columns)
	for _, term := range terms {
		parts := []Term{{term.Variable, 1}}
		if term.Variable >= s.columns {
			parts = s.rows[term.Variable-s.columns]
		}
		for _, part := range parts {
			sums[part.Variable].Add(&sums[part.Variable], product(term.Factor, part.Factor))
		}
	}
	for column := range sums {
		if sums[column].Sign() != 0 {
			t.Fatalf("%v leaves column %d", terms, column)
		}
	}
}

func (s *system) checkProof(t *rapid.T) {
	proof := s.Proof()
	s.checkEquation(t, proof.Terms)
	least := new(big.Int)
	for _, term := range proof.Terms {
		bound := s.bounds[term.Variable][0]
		if term.Factor < 0 {
			bound = s.bounds[term.Variable][1]
		}
		least.Add(least, product(term.Factor, bound))
	}
	if least.Sign() <= 0 || least.Cmp(big.NewInt(proof.Least)) != 0 {
		t.Fatalf("%+v comes to %v", proof, least)
	}
}

func (s *system) change(random *rand.Rand) {
	switch choice := random.IntN(40); {
	case choice == 0:
		rows := len(s.rows) - random.IntN(min(len(s.rows), 3)+1)
		s.rows, s.bounds = s.rows[:rows], s.bounds[:s.columns+rows]
		s.Reset(rows)
	case choice < 10:
		var terms []Term
		for _, column := range random.Perm(s.columns)[:random.IntN(min(s.columns, 5)+1)] {
			terms = append(terms, Term{column, []int64{1, -1, 1, -1, 1, -1, 2, -3}[random.IntN(8)]})
		}
		s.bound(s.addRow(terms), -random.Int64N(2), NoUpper)
	default:
		lower := random.Int64N(5) - 2
		kinds := [][2]int64{{0, NoUpper}, {lower, NoUpper}, {NoLower, lower}, {lower, lower}, {lower, lower + 2}}
		bounds := kinds[random.IntN(len(kinds))]
		s.bound(random.IntN(len(s.bounds)), bounds[0], bounds[1])
	}
}

func TestEachOutcomeHasItsEvidence(t *testing.T) {
	outcomes := map[Outcome]int{}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		meter := effort.New(t.Context())
		s := newSystem(meter, 1+random.IntN(80))
		for range 300 {
			s.change(random)
			meter.Allow(1 << 22)
			outcome := s.Solve()
			outcomes[outcome]++
			switch outcome {
			case Feasible:
				s.checkSolution(t)
				s.checkEquation(t, s.Equation(random.IntN(len(s.bounds))))
			case Infeasible:
				s.checkProof(t)
				s.bound(s.Proof().Terms[0].Variable, NoLower, NoUpper)
			}
		}
	})
	if 1000*outcomes[Unsure] > outcomes[Infeasible] || 50*outcomes[Infeasible] < outcomes[Feasible] {
		t.Errorf("the outcomes are %v", outcomes)
	}
}

func TestWhatOnlyRoundingMakesInfeasibleIsNotCalledSo(t *testing.T) {
	// The column must be 2⁻⁴⁰ times the row, which is too small a slope to be taken for a pivot.
	s := newSystem(effort.New(t.Context()), 2)
	s.bound(s.addRow([]Term{{0, 1 << 40}, {1, -1}}), 0, 0)
	s.bound(s.addRow([]Term{{0, 1}}), 1, NoUpper)
	if s.Solve() == Infeasible {
		t.Errorf("the proof is %+v", s.Proof())
	}
}

func TestProductsDoNotOverflow(t *testing.T) {
	for _, c := range [][3]int64{{0, 1 << 32, 1 << 32}, {0, -1 << 31, 1 << 31}, {1 << 61, 1 << 61, 1}} {
		if sum := c[0]; addProduct(&sum, c[1], c[2]) || sum != c[0] {
			t.Errorf("%v comes to %d", c, sum)
		}
	}
}

// chain asks for a unit of flow along a path, of which each step needs a pivot.
func chain(meter *effort.Meter, length int) *system {
	s := newSystem(meter, length)
	for i := range length - 1 {
		s.bound(s.addRow([]Term{{i, 1}, {i + 1, -1}}), 0, NoUpper)
	}
	s.bound(length-1, 1, NoUpper)
	return s
}

func TestASearchThatIsStoppedGoesOn(t *testing.T) {
	meter := effort.New(t.Context())
	s, stops := chain(meter, 300), 0
	for meter.Allow(5000); s.Solve() == Unsure && stops < 1000; meter.Allow(5000) {
		stops++
	}
	if stops == 0 || s.Value(0) != 1 {
		t.Errorf("after %d stops, the flow is %v", stops, s.Value(0))
	}
}

func TestAnEndedContextStopsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	meter := effort.New(ctx)
	if outcome := chain(meter, 300).Solve(); outcome != Unsure || !errors.Is(meter.Err(), context.Canceled) {
		t.Errorf("the outcome is %v, with %v", outcome, meter.Err())
	}
}
