package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

type inscriptionKey struct {
	text string
	of   *colors
}

// inscription translates an arc inscription or initial marking, without its delays.
func (g *generator) inscription(in *check.Inscription, of *colors) (*term.Term, error) {
	key := inscriptionKey{in.Text, of}
	if t := g.inscriptions[key]; t != nil {
		return t, nil
	}
	pinned := g.pins.uses()
	t, err := g.translate(func() *term.Term {
		var sum []*term.Term
		for _, summand := range in.Terms {
			g.fuel += 100 + fuelPerLabel/len(in.Terms)
			sum = append(sum, g.summands(g.summand(summand), 1, of)...)
		}
		return sumOf(sum, of)
	})
	if err == nil && g.pins.uses() == pinned {
		g.inscriptions[key] = t
	}
	return t, err
}

func (g *generator) summand(t *check.Term) *node {
	if t.Multiset != nil {
		return g.expand(t.Multiset.AST, nil)
	}
	count := number(1)
	if t.Count != nil {
		count = g.expand(t.Count.AST, nil)
	}
	if n, fixed := t.FixedCount(); fixed && n == 0 && t.Pattern != nil && len(t.Pattern.Binds()) > 0 {
		return lacks("the standard cannot bind a variable to a token that is not taken")
	}
	return operation(term.NumberOf, count, g.expand(t.Token.AST, nil))
}

// guard translates a guard, and returns the variables of the rule that the standard needs. Those that import added
// only to count through a large colour set are left out, with their conjuncts.
func (g *generator) guard(rule *check.Rule) (condition *term.Term, variables []*variable, err error) {
	digits := map[int]bool{}
	condition, err = g.translate(func() *term.Term {
		var conjuncts []*term.Term
		for _, c := range rule.Guard {
			if !g.countsThrough(c) {
				g.fuel += 100 + fuelPerLabel/len(rule.Guard)
				conjuncts = append(conjuncts, g.condition(g.expand(c.AST, nil)))
			} else if c.Sides[0] == nil {
				for _, slot := range c.Vars {
					digits[slot] = true
				}
			}
		}
		return and(conjuncts...)
	})
	for _, v := range rule.Variables {
		if !digits[v.Slot] {
			variables = append(variables, g.variable(g.env.Variable(v.Name)))
		}
	}
	return condition, variables, err
}

func (g *generator) countsThrough(c *check.Conjunct) bool {
	return slices.ContainsFunc(syntax.FreeIdents(c.AST), func(id *syntax.Ident) bool {
		return len(id.Path) == 0 && g.globals[id.Name] != nil && g.globals[id.Name].helper == helper.Numeral
	})
}

// outputs translates a code segment as the condition that its outputs equal its action.
func (g *generator) outputs(code *check.Code) (*term.Term, error) {
	return g.translate(func() *term.Term {
		if code.Action.Effects != 0 {
			g.fail("it draws at random, uses time or references, or has input or output")
		}
		if len(code.Outputs) == 0 {
			return always
		}
		names := &syntax.Tuple{}
		for _, v := range code.Outputs {
			names.Items = append(names.Items, &syntax.Ident{Name: v.Name})
		}
		equation := &syntax.Infix{Left: names, Op: &syntax.Ident{Name: "="}, Right: code.Action.AST}
		if len(names.Items) == 1 {
			equation.Left = names.Items[0]
		}
		return g.condition(g.expand(equation, nil))
	})
}

func part(where cpn.Location, name, text string) cpn.Location {
	where.Part, where.Text = name, text
	return where
}

// endsOf returns a function that locates the arcs of a page.
func endsOf(page *cpn.Page) func(*cpn.Arc, *cpn.Transition) cpn.Location {
	places := map[string]*cpn.Place{}
	return func(a *cpn.Arc, t *cpn.Transition) cpn.Location {
		if len(places) == 0 {
			for _, p := range page.Places {
				places[p.ID] = p
			}
		}
		return part(page.LocateArc(a, places[a.Place], t), "inscription", a.Inscription.Text)
	}
}
