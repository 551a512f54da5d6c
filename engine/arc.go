package engine

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Arc is an arc of a transition instance.
type Arc struct {
	Node  *cpn.Arc
	Place *Place
	// Tuples is set if the inscription is a sum of single tokens that are tuples of variables, such as
	// 1`(x,y)++1`(x,z). It has the positions of each token's variables in [Transition.Variables].
	Tuples [][]int
}

// Arcs returns the transition's arcs.
func (t *Transition) Arcs() []Arc {
	arcs := make([]Arc, len(t.compiled.Arcs))
	for i, arc := range t.compiled.Arcs {
		arcs[i] = Arc{Node: arc.Node, Place: t.net.places[t.compiled.Places[i].Index]}
		if arc.Inscription != nil {
			arcs[i].Tuples = t.tuples(arc.Inscription.Terms)
		}
	}
	return arcs
}

func (t *Transition) tuples(terms []*check.Term) (tuples [][]int) {
	for _, term := range terms {
		if count, fixed := term.FixedCount(); !fixed || count != 1 || term.Token == nil || term.Delay != nil {
			return nil
		}
		tuple, ok := term.Token.AST.(*syntax.Tuple)
		if !ok {
			return nil
		}
		var variables []int
		for _, item := range tuple.Items {
			name, ok := item.(*syntax.Ident)
			if !ok || t.Variable(name.String()) < 0 {
				return nil
			}
			variables = append(variables, t.Variable(name.String()))
		}
		tuples = append(tuples, variables)
	}
	return tuples
}

// Inputs returns the places of the input and double arcs.
func (t *Transition) Inputs() []*Place { return t.placesOf(cpn.Input, cpn.Double) }

// Outputs returns the places of the output and double arcs.
func (t *Transition) Outputs() []*Place { return t.placesOf(cpn.Output, cpn.Double) }

// Inhibitors returns the places of the inhibitor arcs.
func (t *Transition) Inhibitors() []*Place { return t.placesOf(cpn.Inhibitor) }

// Resets returns the places of the reset arcs.
func (t *Transition) Resets() []*Place { return t.placesOf(cpn.Reset) }

func (t *Transition) placesOf(kinds ...cpn.ArcKind) (places []*Place) {
	var indexes []int
	for i, arc := range t.compiled.Arcs {
		if slices.Contains(kinds, arc.Node.Kind) {
			indexes = append(indexes, t.compiled.Places[i].Index)
		}
	}
	for _, i := range core.Union(indexes) {
		places = append(places, t.net.places[i])
	}
	return places
}
