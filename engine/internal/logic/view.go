package logic

import "github.com/cpnx/cpnx/engine"

// View says what the places and transitions of a coloured net are in a P/T net that stands for it.
type View interface {
	// Count returns the sum that counts the tokens on a place, or false if the view has none.
	Count(place int) (Sum, bool)
	// Colors returns each colour that a place can hold, and the first of the places that count them, in that order.
	// It returns false if the view does not tell colours apart.
	Colors(place int) (colors []engine.Value, first int, ok bool)
	// Bindings returns the transitions that stand for some.
	Bindings(transitions []int) []int
}

// Colorless is the view that has a net's own places and transitions, and only counts tokens.
type Colorless struct {
	// Counted, unless nil, says for each place whether the view has it.
	Counted []bool
}

// Count implements [View].
func (v Colorless) Count(place int) (Sum, bool) {
	return Tokens([]int{place}), v.Counted == nil || v.Counted[place]
}

// Colors implements [View].
func (Colorless) Colors(int) ([]engine.Value, int, bool) { return nil, 0, false }

// Bindings implements [View].
func (Colorless) Bindings(transitions []int) []int { return transitions }

// Linear is a [Predicate] that can be said, in whole or in part, without ML.
type Linear interface {
	// Over returns the same predicate about the P/T net, with [Opaque] for each part that it cannot say.
	Over(View) *Formula
}

// Opaque stands for a predicate of which nothing is known.
var Opaque = &Formula{Op: OpTest}

// Over returns a sum over the places of a coloured net as one over those of the view.
func (s Sum) Over(view View) (over Sum, ok bool) {
	for _, w := range s {
		counted, ok := view.Count(w.Place)
		if !ok {
			return nil, false
		}
		over = append(over, counted.Times(w.Count)...)
	}
	return over.Times(1), true
}

// Over returns a formula about a coloured net as one about the view, with [Opaque] for each part that it cannot say.
func (f *Formula) Over(view View) *Formula {
	return f.Replace(func(part *Formula) *Formula {
		switch part.Op {
		case OpAtMost:
			if sum, ok := part.Sum.Over(view); ok {
				return AtMost(sum, part.Limit)
			}
			return Opaque
		case OpEnabled:
			return Enabled(view.Bindings(part.Transitions))
		case OpTest:
			if linear, ok := part.Predicate.(Linear); ok {
				return linear.Over(view)
			}
			return Opaque
		}
		return nil
	})
}
