package netbuild

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
)

// contents is to colours what a [Counter] is to numbers: a second place whose one token is the sorted list of the
// tokens on a first.
type contents struct {
	needed       bool
	variable     *term.Decl
	uses         []*use
	byTransition map[*Transition]*use
}

// use is what one transition does to the place. Its multisets are ML.
type use struct {
	transition          *Transition
	takes, adds, limits []string
	inhibitors          []*cpn.Arc
	reads               bool
}

func (c *contents) useBy(t *Transition) *use {
	if c.byTransition == nil {
		c.byTransition = map[*Transition]*use{}
	}
	if c.byTransition[t] == nil {
		c.byTransition[t] = &use{transition: t}
		c.uses = append(c.uses, c.byTransition[t])
	}
	return c.byTransition[t]
}

func (c *contents) add(t *Transition, a *cpn.Arc, multiset string) {
	u := c.useBy(t)
	switch a.Kind {
	case cpn.Input:
		u.takes = append(u.takes, multiset)
	case cpn.Output:
		u.adds = append(u.adds, multiset)
	case cpn.Inhibitor:
		c.needed = true
		u.limits, u.inhibitors = append(u.limits, multiset), append(u.inhibitors, a)
	}
}

func (p *Place) contentsVariable() *term.Decl {
	if p.contents.variable == nil {
		bag := &term.Sort{Kind: term.Multiset, Parts: []*term.Sort{p.Sort}}
		p.contents.variable = &term.Decl{Kind: term.VariableDecl, Name: "on_" + p.Name, Sort: bag}
	}
	return p.contents.variable
}

// Contents returns the multiset on a place whose arcs all have Colors, for use in the terms of a transition.
func (t *Transition) Contents(p *Place) *term.Term {
	p.contents.needed = true
	if u := p.contents.useBy(t); !u.reads {
		u.reads = true
		t.known = append(t.known, p.contentsVariable())
	}
	return term.Ref(p.contentsVariable())
}

func (b *Builder) addContents(p *Place) {
	variable := p.contentsVariable()
	b.ML.Declare(variable)
	bag := variable.ML.Name
	sorted := func(multiset string) string { return fmt.Sprintf("sort_ms %s.lt (%s)", p.ColorSet.Text, multiset) }
	listing := b.beside(p, &cpn.Place{
		ID: p.ID + "_contents", Name: p.Name + " contents", ColorSet: cpn.Label{Text: b.ML.ColorSet(variable.Sort)},
		InitialMarking: cpn.Label{Text: "1`(" + sorted(cmp.Or(p.InitialMarking.Text, "empty")) + ")"},
	})
	for _, u := range p.contents.uses {
		for i, limit := range u.limits {
			test := fmt.Sprintf("List.all (fn c' => cf (c', %s) < cf (c', %s)) (%[2]s)", bag, limit)
			ExtendGuard(&u.transition.Guard, nil, []string{test})
			u.inhibitors[i].Kind, u.inhibitors[i].Inscription.Text = cpn.Double, "empty"
		}
		after := bag
		if len(u.takes) > 0 {
			after = fmt.Sprintf("(%s -- ((%s)))", after, strings.Join(u.takes, ") ++ ("))
		}
		if len(u.adds) > 0 {
			after = fmt.Sprintf("%s ++ (%s)", after, strings.Join(u.adds, ") ++ ("))
		}
		if after != bag {
			after = sorted(after)
		}
		for _, a := range updating(bag, after, true) {
			b.attach(u.transition, listing, a)
		}
	}
}
