package pnml

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// CPN Tools has no capacities, its inhibitor arcs test only for zero, and its reset arcs also remove what the same
// firing gives. Where a net needs more, a place gets a counter: a second place whose one token is the number of
// tokens on the first. Guards can read that, and it adds no states and no bindings.

// effect is what one transition does to one place.
type effect struct {
	transition  *node
	takes, adds int64
	// inhibitors are those with a weight above one.
	inhibitors, resets []*arc
}

func (r *reader) addCounters() {
	for _, n := range r.nodes {
		if n.place == nil || n.real != n {
			continue
		}
		capacity := int64(0)
		if written := cmp.Or(labelText(child(n.Element, "capacity")), attr(n.Element, "capacity")); written != "" {
			capacity = r.natural(written, n)
		}
		if capacity == 0 && !slices.ContainsFunc(n.arcs, func(a *arc) bool {
			return a.Kind == cpn.Reset || a.isThreshold()
		}) {
			continue
		}
		effects, countable := effectsOn(n)
		needed := capacity > 0 || slices.ContainsFunc(effects, func(e *effect) bool {
			return e.refills() || len(e.inhibitors) > 0
		})
		if needed && countable && (n.sort.Base().Kind == term.Dot || !slices.ContainsFunc(effects, (*effect).refills)) {
			r.addCounter(n, capacity, effects)
		} else if needed {
			r.ignore(n.locate(),
				"at a place with coloured tokens, a capacity and the weight of an inhibitor arc are ignored, "+
					"and a reset arc also removes the tokens that its transition gives")
		}
	}
}

func (a *arc) isThreshold() bool { return a.Kind == cpn.Inhibitor && a.weight > 1 }

func (e *effect) refills() bool { return len(e.resets) > 0 && e.adds > 0 }

func effectsOn(place *node) (effects []*effect, countable bool) {
	countable = place.tokens >= 0 && place.sort != nil
	byTransition := map[*node]*effect{}
	for _, a := range place.arcs {
		e := byTransition[a.transition]
		if e == nil {
			e = &effect{transition: a.transition}
			byTransition[a.transition], effects = e, append(effects, e)
		}
		switch {
		case a.isThreshold():
			e.inhibitors = append(e.inhibitors, a)
		case a.Kind == cpn.Reset:
			e.resets = append(e.resets, a)
		case a.Kind == cpn.Inhibitor:
		case a.weight < 0:
			countable = false
		default:
			if a.Kind != cpn.Output {
				e.takes += a.weight
			}
			if a.Kind != cpn.Input {
				e.adds += a.weight
			}
		}
	}
	return effects, countable
}

func (r *reader) addCounter(place *node, capacity int64, effects []*effect) {
	name := cmp.Or(place.place.Name, place.id)
	variable := &term.Decl{Kind: term.VariableDecl, Name: "n_" + name, Sort: &term.Sort{Kind: term.Integer}}
	r.ml.Declare(variable)
	variable.ID, variable.Name = variable.ML.Name, variable.ML.Name
	n := variable.ML.Name
	counter := r.addPlace(place.page, &cpn.Place{
		ID: place.place.ID + "_count", Name: name + " count",
		ColorSet:       cpn.Label{Text: r.ml.ColorSet(variable.Sort)},
		InitialMarking: cpn.Label{Text: fmt.Sprintf("1`%d", place.tokens)},
	})
	connect := func(e *effect, kind cpn.ArcKind, inscription string) {
		a := &cpn.Arc{ID: r.ids.fresh(counter.place.ID + "_arc"), Kind: kind, Inscription: cpn.Label{Text: inscription}}
		r.attach(&arc{Arc: a}, counter, e.transition)
	}
	for _, e := range effects {
		after, guard := plus(n, e.adds-e.takes), []string(nil)
		if len(e.resets) > 0 {
			after = fmt.Sprint(e.adds)
		}
		if capacity > 0 && (e.adds > e.takes || e.refills()) {
			guard = append(guard, fmt.Sprintf("%s <= %d", after, capacity))
		}
		for _, a := range e.inhibitors {
			guard = append(guard, fmt.Sprintf("%s < %d", n, a.weight))
			a.Kind, a.Inscription.Text = cpn.Double, r.countText(count{}, a.place)
		}
		for i, a := range e.resets {
			if e.refills() {
				a.Kind, a.Inscription.Text = cpn.Input, unitTokens(0)
				if i == 0 {
					a.Inscription.Text = fmt.Sprintf("(%s) ** 1`()", plus(n, -e.takes))
				}
			}
		}
		extendGuard(&e.transition.transition.Guard, nil, guard)
		if after != n {
			connect(e, cpn.Input, n)
			connect(e, cpn.Output, after)
		} else if len(guard) > 0 {
			connect(e, cpn.Double, n)
		}
	}
}

func plus(variable string, n int64) string {
	switch {
	case n > 0:
		return fmt.Sprintf("%s + %d", variable, n)
	case n < 0:
		return fmt.Sprintf("%s - %d", variable, -n)
	}
	return variable
}

// addPlace adds a place that the file does not have, under a free id like the one it comes with.
func (r *reader) addPlace(p *page, place *cpn.Place) *node {
	place.ID = r.ids.fresh(place.ID)
	p.Places = append(p.Places, place)
	n := &node{object: object{Element: etree.NewElement("place"), id: place.ID}, page: p, place: place}
	n.real = n
	return n
}
