package ltltest

import (
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// Formula draws a formula with so many operators over some predicates, which recur as they do in real formulas.
func Formula(random *rand.Rand, predicates []*logic.Formula, operators int) *logic.Formula {
	if operators == 0 {
		p := predicates[random.IntN(len(predicates))]
		if random.IntN(3) == 0 {
			return logic.Not(p)
		}
		return p
	}
	unary := []func(*logic.Formula) *logic.Formula{
		logic.Finally, logic.Globally, logic.Finally, logic.Globally, logic.Next, logic.Not,
	}
	choice := random.IntN(len(unary) + 4)
	if choice < len(unary) {
		return unary[choice](Formula(random, predicates, operators-1))
	}
	left := random.IntN(operators)
	p, q := Formula(random, predicates, left), Formula(random, predicates, operators-1-left)
	switch choice - len(unary) {
	case 0:
		return logic.And(p, q)
	case 1:
		return logic.Or(p, q)
	}
	return logic.Until(p, q)
}
