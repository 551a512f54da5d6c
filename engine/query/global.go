package query

import (
	"errors"
	"math/big"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

var errUnbounded = errors.New("the net is unbounded")

// OneSafe asks whether no place ever holds two tokens, of any colours.
func OneSafe() Question {
	return formulaQuestion("one-safe", func(c *compiler) (*logic.Formula, error) {
		var safe []*logic.Formula
		for place := range c.net.Places() {
			safe = append(safe, logic.AtMost(logic.Tokens([]int{place}), 1))
		}
		return logic.AG(logic.And(safe...)), nil
	})
}

// StablePlace asks whether there is a place whose number of tokens never changes.
func StablePlace() Question {
	return formulaQuestion("stable place", func(c *compiler) (*logic.Formula, error) {
		var stable []*logic.Formula
		initial := c.net.Initial()
		for _, place := range c.net.Places() {
			tokens, size := logic.Tokens([]int{place.Index}), initial.Size(place)
			stable = append(stable, logic.AG(logic.And(logic.AtMost(tokens, size), logic.AtLeast(tokens, size))))
		}
		return logic.Or(stable...), nil
	})
}

// QuasiLive asks whether each transition can fire in some reachable marking.
func QuasiLive() Question {
	return formulaQuestion("quasi-live", func(c *compiler) (*logic.Formula, error) {
		var fireable []*logic.Formula
		for _, group := range c.eachTransition() {
			fireable = append(fireable, logic.EF(logic.Enabled(group)))
		}
		return logic.And(fireable...), nil
	})
}

// Live asks whether, from every reachable marking, each transition can come to fire.
func Live() Question {
	return Question{Text: "live", compile: func(c *compiler) (goal, error) {
		g := goal{kind: task.Live, groups: c.eachTransition()}
		var live []*logic.Formula
		for _, group := range g.groups {
			live = append(live, logic.AG(logic.EF(logic.Enabled(group))))
		}
		g.formula = logic.And(live...)
		return g, nil
	}}
}

func (c *compiler) eachTransition() (groups [][]int) {
	for transition := range c.net.Transitions() {
		groups = append(groups, []int{transition})
	}
	return groups
}

// Size asks for the [Counts] of the state space. The verdict is [False] if that is infinite.
func Size() Question {
	return Question{Text: "size", compile: func(*compiler) (goal, error) { return goal{kind: task.Count}, nil }}
}

// Counts measure a state space. While the verdict is [Unknown], some are nil.
type Counts struct {
	// Arcs has one for each enabled binding of each marking.
	Markings, Arcs *big.Int
	// MostOnPlace is the most tokens of one colour on a place, and MostInMarking the most of all on all places.
	MostOnPlace, MostInMarking *big.Int
}
