package netbuild

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// Amount is a number of tokens: a fixed one, plus the values of ML expressions.
type Amount struct {
	Fixed int64
	// Varying has operands that need no further parentheses in a sum.
	Varying []string
}

func (a *Amount) add(more Amount) {
	a.Fixed += more.Fixed
	a.Varying = append(a.Varying, more.Varying...)
}

func (a Amount) isZero() bool { return a.Fixed == 0 && len(a.Varying) == 0 }

func (a Amount) text() string {
	if len(a.Varying) == 0 {
		return strconv.FormatInt(a.Fixed, 10)
	}
	return change(a.Varying[0], Amount{}, Amount{a.Fixed, a.Varying[1:]})
}

// change spells a number after some is taken and some added.
func change(number string, takes, adds Amount) string {
	parts := []string{number}
	for _, taken := range takes.Varying {
		parts = append(parts, "-", taken)
	}
	for _, added := range adds.Varying {
		parts = append(parts, "+", added)
	}
	if difference := adds.Fixed - takes.Fixed; difference > 0 {
		parts = append(parts, "+", strconv.FormatInt(difference, 10))
	} else if difference < 0 {
		parts = append(parts, "-", strconv.FormatInt(-difference, 10))
	}
	return strings.Join(parts, " ")
}

// Counter is a second place whose one token is the number of tokens on a first. Guards can read it, and it adds no
// states and no bindings. A place needs one since CPN Tools has no capacities, its inhibitor arcs test only for zero,
// and its reset arcs also remove what the same firing gives.
type Counter struct {
	Initial Amount
	// Capacity is zero if there is none.
	Capacity int64

	variable     *term.Decl
	effects      []*effect
	byTransition map[*cpn.Transition]*effect
}

// effect is what one transition does to the counted place.
type effect struct {
	transition  *cpn.Transition
	takes, adds Amount
	thresholds  []threshold
	resets      []*cpn.Arc
	// reads is set if the inscriptions of the transition use the count.
	reads bool
}

// threshold is an inhibitor arc that does not simply test for zero.
type threshold struct {
	arc    *cpn.Arc
	weight Amount
}

func (e *effect) refills() bool { return len(e.resets) > 0 && !e.adds.isZero() }

func (c *Counter) effectOf(t *cpn.Transition) *effect {
	if c.byTransition == nil {
		c.byTransition = map[*cpn.Transition]*effect{}
	}
	if c.byTransition[t] == nil {
		c.byTransition[t] = &effect{transition: t}
		c.effects = append(c.effects, c.byTransition[t])
	}
	return c.byTransition[t]
}

// Add tells the counter of an arc at its place. An inhibitor arc whose weight varies does not inhibit while that is 0.
func (c *Counter) Add(t *cpn.Transition, a *cpn.Arc, weight Amount) {
	e := c.effectOf(t)
	if a.Kind == cpn.Input || a.Kind == cpn.Double {
		e.takes.add(weight)
	}
	if a.Kind == cpn.Output || a.Kind == cpn.Double {
		e.adds.add(weight)
	}
	if a.Kind == cpn.Reset {
		e.resets = append(e.resets, a)
	}
	if a.Kind == cpn.Inhibitor && (weight.Fixed != 1 || len(weight.Varying) > 0) {
		e.thresholds = append(e.thresholds, threshold{a, weight})
	}
}

// Refilled reports whether a transition both resets the place and gives it tokens. These must then be plain.
func (c *Counter) Refilled() bool { return slices.ContainsFunc(c.effects, (*effect).refills) }

// Needed reports whether the arcs alone would give the place another meaning.
func (c *Counter) Needed() bool {
	return c.Capacity > 0 || slices.ContainsFunc(c.effects, func(e *effect) bool {
		return e.reads || e.refills() || len(e.thresholds) > 0
	})
}

func (c *Counter) count(counted *cpn.Place) *term.Decl {
	if c.variable == nil {
		c.variable = &term.Decl{Kind: term.VariableDecl, Name: "n_" + cmp.Or(counted.Name, counted.ID), Sort: Integer}
	}
	return c.variable
}

// Place declares the counter's variable and returns its place, whose ID may not be free.
func (c *Counter) Place(ml *mlgen.Generator, counted *cpn.Place) *cpn.Place {
	variable := c.count(counted)
	ml.Declare(variable)
	variable.ID, variable.Name = variable.ML.Name, variable.ML.Name
	initial := c.Initial.text()
	if len(c.Initial.Varying) > 0 {
		initial = "(" + initial + ")"
	}
	return &cpn.Place{
		ID: counted.ID + "_count", Name: cmp.Or(counted.Name, counted.ID) + " count",
		ColorSet: cpn.Label{Text: ml.ColorSet(Integer)}, InitialMarking: cpn.Label{Text: "1`" + initial},
	}
}

// Connect rewrites the guards and the special arcs around a place of the given sort. It hands each new arc to attach,
// which joins it to the place from [Counter.Place].
func (c *Counter) Connect(ml *mlgen.Generator, sort *term.Sort, attach func(*cpn.Transition, *cpn.Arc)) {
	n, none := c.variable.ML.Name, unitnet.Tokens(0)
	if sort.Base().Kind != term.Dot {
		none = ml.Marking(term.New(term.Add), sort)
	}
	for _, e := range c.effects {
		after := change(n, e.takes, e.adds)
		if len(e.resets) > 0 {
			after = e.adds.text()
		}
		var guard []string
		if c.Capacity > 0 && (e.adds.Fixed > e.takes.Fixed || e.refills()) {
			guard = append(guard, fmt.Sprintf("%s <= %d", after, c.Capacity))
		}
		for _, inhibitor := range e.thresholds {
			test := n + " < " + inhibitor.weight.text()
			if len(inhibitor.weight.Varying) > 0 {
				test += " orelse " + inhibitor.weight.text() + " = 0"
			}
			guard = append(guard, test)
			inhibitor.arc.Kind, inhibitor.arc.Inscription.Text = cpn.Double, none
		}
		if e.refills() {
			for _, a := range e.resets {
				a.Kind, a.Inscription.Text = cpn.Input, none
			}
			e.resets[0].Inscription.Text = fmt.Sprintf("(%s) ** 1`()", change(n, e.takes, Amount{}))
		}
		ExtendGuard(&e.transition.Guard, nil, guard)
		for _, a := range updating(n, after, e.reads || len(guard) > 0) {
			attach(e.transition, a)
		}
	}
}

// updating returns the arcs that replace a place's one token, or else that read it if that is wanted.
func updating(variable, after string, read bool) []*cpn.Arc {
	before := cpn.Label{Text: variable}
	switch {
	case after != variable:
		return []*cpn.Arc{
			{Kind: cpn.Input, Inscription: before}, {Kind: cpn.Output, Inscription: cpn.Label{Text: after}},
		}
	case read:
		return []*cpn.Arc{{Kind: cpn.Double, Inscription: before}}
	}
	return nil
}
