package query

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// The efforts after which a list of invariants is cut short, and an unfolding of infinite colour sets is given up.
const stepsForInvariants, workForInvariants = 1 << 27, 2_000_000

// Invariants are the linear invariants of a net.
type Invariants struct {
	// Places are weighted sums of tokens that no step changes.
	Places InvariantList
	// Transitions are numbers of firings that together change no place.
	Transitions InvariantList
	// NotUnfolded, unless nil, says why colours are ignored. Both lists are then about the numbers of tokens alone.
	NotUnfolded error
	// LeftOut names the places that are then ignored too, since their numbers of tokens change by varying amounts.
	LeftOut []string
}

// InvariantList has first the invariants without a negative weight that contain no smaller one. Others follow where
// those may not be enough to make up all. Each is right even if the list is cut short.
type InvariantList struct {
	Sums []WeightedSum
	// Spans says that every invariant is a linear combination of the list.
	Spans bool
	// AllPositive says that none of the first kind is missing.
	AllPositive bool
}

// WeightedSum is one invariant.
type WeightedSum struct {
	Terms []WeightedTerm
	// Value is what a place invariant comes to in every reachable marking. It is nil for a transition invariant.
	Value *big.Int
}

// WeightedTerm weighs the tokens on a place, or the firings of a transition.
type WeightedTerm struct {
	Weight int64
	// Name is as in "Forks[fork(1)]" or "Take{p=phil(1)}", with the page and instance only where a name is not unique.
	Name string
	// Place is set in a place invariant. Color, if it is valid, is the only colour that counts.
	Place *engine.Place
	Color engine.Value
	// Binding is set in a transition invariant. Without Values it stands for all bindings of its transition.
	Binding engine.Binding
}

// String writes the sum as in "Idle + 2*Busy = 4".
func (s WeightedSum) String() string {
	var text strings.Builder
	for i, term := range s.Terms {
		if term.Weight < 0 {
			text.WriteString(" - ")
		} else if i > 0 {
			text.WriteString(" + ")
		}
		if size := max(term.Weight, -term.Weight); size != 1 {
			fmt.Fprintf(&text, "%d*", size)
		}
		text.WriteString(term.Name)
	}
	if s.Value != nil {
		fmt.Fprintf(&text, " = %v", s.Value)
	}
	return strings.TrimPrefix(text.String(), " ")
}

// ListInvariants finds the invariants of a net from its structure, without a search. Those of a coloured net are over
// its unfolding, if it has one.
func ListInvariants(ctx context.Context, net *engine.Net) (*Invariants, error) {
	found := &Invariants{}
	skeleton, kept := unfolding.Skeleton(ctx, net)
	colored := func(p *engine.Place) bool { return p.ColorSet.Kind() != engine.UnitKind }
	if slices.ContainsFunc(net.Places(), colored) || slices.Contains(kept, false) {
		var pt *unfolding.Net
		if pt, found.NotUnfolded = unfoldForInvariants(ctx, net); pt != nil {
			return found, found.overUnfolding(ctx, namesOf(net), pt)
		}
	}
	return found, found.overSkeleton(ctx, net, skeleton, kept)
}

func unfoldForInvariants(ctx context.Context, net *engine.Net) (*unfolding.Net, error) {
	if slices.ContainsFunc(net.Transitions(), func(t *engine.Transition) bool { return len(t.Resets()) > 0 }) {
		return nil, errors.New("a reset arc changes a place by no fixed amount")
	}
	if obstacles := unfolding.Obstacles(net); len(obstacles) > 0 {
		return nil, errors.New(obstacles[0].Message)
	}
	limits := unfolding.Limits{Nodes: inside.Net(net).Checked.Limits.UnfoldedNodes}
	if !unfolding.Finite(net) {
		limits.Work = workForInvariants
	}
	return unfolding.Static(ctx, net, limits)
}

func (found *Invariants) overUnfolding(ctx context.Context, names *nodeNames, pt *unfolding.Net) error {
	places, transitions, err := bothInvariants(ctx, &pt.Net)
	found.Places = listOf(places, pt.Initial, func(i int) WeightedTerm {
		return names.tokens(pt.Places[i].Place, pt.Places[i].Color)
	})
	found.Transitions = listOf(transitions, nil, func(i int) WeightedTerm {
		return names.firings(pt.Bindings[i])
	})
	return err
}

func (found *Invariants) overSkeleton(ctx context.Context, net *engine.Net, skeleton *ptnet.Net, kept []bool) error {
	names := namesOf(net)
	for i, place := range net.Places() {
		if !kept[i] {
			found.LeftOut = append(found.LeftOut, names.tokens(place, engine.Value{}).Name)
		}
	}
	places, transitions, err := bothInvariants(ctx, skeleton)
	// A place that is left out has no arcs in the skeleton, and so seems an invariant by itself.
	isLeftOut := func(v invariant.Vector) bool { return !kept[v[0].Place] }
	places.Basis = slices.DeleteFunc(places.Basis, isLeftOut)
	places.Positive = slices.DeleteFunc(places.Positive, isLeftOut)
	found.Places = listOf(places, skeleton.Initial, func(i int) WeightedTerm {
		return names.tokens(net.Places()[i], engine.Value{})
	})
	found.Transitions = listOf(transitions, nil, func(i int) WeightedTerm {
		return names.firings(engine.Binding{Transition: net.Transitions()[i]})
	})
	return err
}

func bothInvariants(ctx context.Context, net *ptnet.Net) (places, transitions invariant.Set, err error) {
	if places, err = invariant.Places(ctx, net, stepsForInvariants); err == nil {
		transitions, err = invariant.Transitions(ctx, net, stepsForInvariants)
	}
	if err != nil {
		return invariant.Set{}, invariant.Set{}, context.Cause(ctx)
	}
	return places, transitions, nil
}

// listOf names the invariants of a set. Place invariants come with the initial marking.
func listOf(set invariant.Set, initial ptnet.Marking, termOf func(node int) WeightedTerm) InvariantList {
	list := InvariantList{Spans: set.WholeBasis, AllPositive: set.AllPositive}
	for _, v := range slices.Concat(set.Positive, set.Beyond()) {
		var sum WeightedSum
		if initial != nil {
			sum.Value = new(big.Int)
		}
		for _, w := range v {
			term := termOf(w.Place)
			term.Weight = w.Count
			sum.Terms = append(sum.Terms, term)
			if initial != nil {
				sum.Value.Add(sum.Value, new(big.Int).Mul(big.NewInt(w.Count), big.NewInt(initial[w.Place])))
			}
		}
		list.Sums = append(list.Sums, sum)
	}
	return list
}

// nodeNames counts how many places and transitions have each name as it is drawn.
type nodeNames struct{ places, transitions map[string]int }

func namesOf(net *engine.Net) *nodeNames {
	names := &nodeNames{map[string]int{}, map[string]int{}}
	for _, p := range net.Places() {
		names.places[cpn.MLName(p.Instances[0].Node.Name)]++
	}
	for _, t := range net.Transitions() {
		names.transitions[cpn.MLName(t.Node.Name)]++
	}
	return names
}

func shortestName(drawn string, counts map[string]int, node fmt.Stringer) string {
	if name := cpn.MLName(drawn); name != "" && counts[name] == 1 {
		return name
	}
	return node.String()
}

func (n *nodeNames) tokens(p *engine.Place, color engine.Value) WeightedTerm {
	term := WeightedTerm{Name: shortestName(p.Instances[0].Node.Name, n.places, p), Place: p, Color: color}
	if color.IsValid() && p.ColorSet.Kind() != engine.UnitKind {
		term.Name += "[" + color.String() + "]"
	}
	return term
}

func (n *nodeNames) firings(b engine.Binding) WeightedTerm {
	term := WeightedTerm{Name: shortestName(b.Transition.Node.Name, n.transitions, b.Transition), Binding: b}
	if len(b.Values) > 0 {
		term.Name += strings.TrimPrefix(b.String(), b.Transition.String()+": ")
	}
	return term
}
