package unfolding

import (
	"cmp"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
)

// roundsBeforeFollowing spares the many transitions whose colours all appear in a few rounds a second search.
const roundsBeforeFollowing = 3

// follower is a pattern on an input arc.
//
// A counter gains one colour in each round, so listing all its bindings again in each would take quadratic time. A
// follower searches only for the bindings in which its pattern is the new colour, and so on from what those produce.
// It just brings colours into the cover sooner. The bindings of the result still come from a whole listing.
type follower struct {
	transition *core.Transition
	pattern    *check.Pattern
}

// addFollowers takes the patterns of t whose colour gives all their variables a value.
func (c *closure) addFollowers(t *core.Transition) {
	for i, arc := range t.Arcs {
		if !arc.Takes() {
			continue
		}
		place := t.Places[i].Index
		for _, term := range arc.Inscription.Terms {
			if p := term.Pattern; p != nil && len(p.Expr.Vars) > 0 && len(p.Binds()) == len(p.Expr.Vars) {
				c.followers[place] = append(c.followers[place], follower{t, p})
			}
		}
	}
}

func (c *closure) followFresh() error {
	for len(c.fresh) > 0 {
		p := c.places[c.fresh[0]]
		c.fresh = c.fresh[1:]
		for _, f := range c.followers[p.coloured] {
			given := make([]core.Value, len(f.transition.Variables))
			if c.spent(f.transition) || !c.bind(f.transition, f.pattern, p.color, given) {
				continue
			}
			if err := cmp.Or(c.search(f.transition, given, func() {}), c.fill()); err != nil {
				return err
			}
		}
	}
	return nil
}

// bind gives the variables of a pattern the parts of a colour. It reports false if no binding can have that colour.
func (c *closure) bind(t *core.Transition, p *check.Pattern, color ml.Value, given []core.Value) bool {
	switch p.Kind {
	case check.Var:
		set := t.Variables[p.Slot].ColorSet
		given[p.Slot] = core.NewValue(color, c.machine.Net.Wrap(set))
		legal, _ := set.Legal(c.machine.Thread, color) // the whole listing reports a fault
		return legal
	case check.Constructor:
		arg, ok := p.Con.Match(color)
		return ok && c.bind(t, p.Parts[0], arg, given)
	case check.Cons:
		return !color.IsNil() && c.bind(t, p.Parts[0], color.Head(), given) &&
			c.bind(t, p.Parts[1], color.Tail(), given)
	case check.Tuple:
		for i, part := range p.Parts {
			if !c.bind(t, part, color.Field(i), given) {
				return false
			}
		}
	}
	return true
}
