package netbuild

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// Build returns the net and the warnings, or the first fault.
func (b *Builder) Build(ctx context.Context) (*cpn.Net, cpn.Diagnostics, error) {
	for i := 0; i < len(b.places) && b.Going(ctx); i++ {
		b.writePlace(b.places[i])
	}
	levels := make(map[*cpn.Transition]int64, len(b.transitions))
	for i := 0; i < len(b.transitions) && b.Going(ctx); i++ {
		t := b.transitions[i]
		b.writeTransition(t)
		levels[t.Transition] = t.Level
	}
	if !b.Going(ctx) {
		return nil, nil, b.err
	}
	SetPriorities(levels)
	b.addObservers()
	b.fuse()
	net := b.net
	net.ID, net.Name = b.ids.Fresh("net"), strings.ToValidUTF8(b.Name, "\uFFFD")
	for _, page := range net.Pages {
		page.ID, page.Name = b.ids.Fresh("page"), cmp.Or(page.Name, net.Name, "Net")
		for _, note := range page.Notes {
			note.ID = b.ids.Fresh("note")
		}
	}
	for _, d := range b.ML.Take() {
		net.Declarations = append(net.Declarations,
			&cpn.Declaration{ID: b.ids.Fresh("declaration"), Kind: d.Kind, Text: d.Text})
	}
	return &net, b.warnings.List(), nil
}

func (b *Builder) writePlace(p *Place) {
	p.ColorSet.Text = b.ML.ColorSet(p.Sort)
	p.Marking = p.Marking.simplified()
	if tokens := p.Marking.multiset(); tokens != nil {
		p.InitialMarking.Text = b.ML.Marking(tokens, p.Sort)
	} else if p.Marking.Count != 0 {
		p.InitialMarking.Text = unitnet.Tokens(p.Marking.Count)
	}
	if p.Marking != (Tokens{}) {
		b.checkTokens(p.Line, p.Marking, p)
	}
	b.CheckML(p.Line)
}

func (b *Builder) checkTokens(line int, tokens Tokens, p *Place) {
	switch {
	case tokens.Count < 0 || tokens.Count > MaxCount:
		b.Fail(line, "%d is not a possible number of tokens for the place %q", tokens.Count, p.Name)
	case tokens.Colors == nil && p.Sort.Base().Kind != term.Dot:
		b.Fail(line, "the place %q has coloured tokens, so a marking or arc must name their colours", p.Name)
	}
}

func (t Tokens) simplified() Tokens {
	if t.Number != nil && t.Number.Op == term.NumberConstant {
		return Tokens{Count: t.Number.Int}
	}
	return t
}

// multiset returns nil for a plain count.
func (t Tokens) multiset() *term.Term {
	if t.Number != nil {
		return term.New(term.NumberOf, t.Number, term.New(term.DotConstant))
	}
	return t.Colors
}

func (b *Builder) amount(t Tokens, sort *term.Sort) Amount {
	switch {
	case t.Number != nil:
		return Amount{Varying: []string{b.ML.Operand(t.Number)}}
	case t.Colors != nil:
		return Amount{Varying: []string{"size (" + b.ML.Marking(t.Colors, sort) + ")"}}
	}
	return Amount{Fixed: t.Count}
}

func (b *Builder) writeTransition(t *Transition) {
	var terms []mlgen.Arc
	var inscribed []*cpn.Arc
	for _, a := range withTestsApart(t.Arcs) {
		a.Tokens = a.simplified()
		drawn := &cpn.Arc{Kind: a.Kind, Bends: a.Bends}
		if a.Kind != cpn.Output {
			slices.Reverse(drawn.Bends)
		}
		b.attach(t, a.Place, drawn)
		b.observe(t, a, drawn)
		if a.Kind == cpn.Inhibitor || a.Kind == cpn.Reset {
			continue
		}
		b.checkTokens(t.Line, a.Tokens, a.Place)
		if tokens := a.multiset(); tokens != nil {
			terms = append(terms, mlgen.Arc{Term: tokens, Place: a.Place.Sort, Input: a.Kind != cpn.Output})
			inscribed = append(inscribed, drawn)
		} else {
			drawn.Inscription.Text = unitnet.Tokens(a.Count)
		}
	}
	if len(terms) > 0 || t.Condition != nil {
		for _, variable := range t.known {
			terms = append(terms, mlgen.Arc{Term: term.Ref(variable), Place: variable.Sort, Input: true, Given: true})
		}
		rule := b.ML.Transition(t.Condition, terms)
		for i, drawn := range inscribed {
			drawn.Inscription.Text = rule.Arcs[i]
		}
		ExtendGuard(&t.Guard, rule.Before, slices.Concat(rule.Guard, rule.After))
	}
	b.CheckML(t.Line)
}

// withTestsApart leaves each test arc only the tokens that no other arc needs, since in CPN Tools all arcs add up.
func withTestsApart(arcs []Arc) []Arc {
	if !slices.ContainsFunc(arcs, func(a Arc) bool { return a.Kind == cpn.Double }) {
		return arcs
	}
	needed := map[*Place]int64{}
	for _, a := range arcs {
		if a.Kind == cpn.Input {
			needed[a.Place] += a.Count
		}
	}
	var apart []Arc
	for _, a := range arcs {
		if a.Kind == cpn.Double {
			a.Count -= needed[a.Place]
			if a.Count <= 0 {
				continue
			}
			needed[a.Place] += a.Count
		}
		apart = append(apart, a)
	}
	return apart
}

func (b *Builder) attach(t *Transition, p *Place, a *cpn.Arc) {
	a.ID = b.ids.Fresh("arc")
	a.Place, a.Transition = b.Show(p, t.page).ID, t.ID
	t.page.Arcs = append(t.page.Arcs, a)
}

// observe tells of an arc to what may have to follow the marking of its place.
func (b *Builder) observe(t *Transition, a Arc, drawn *cpn.Arc) {
	if a.Colors != nil {
		a.Place.contents.add(t, drawn, b.ML.Marking(a.Colors, a.Place.Sort))
	}
	if a.Colors == nil || a.Kind != cpn.Inhibitor {
		a.Place.counter.Add(t.Transition, drawn, b.amount(a.Tokens, a.Place.Sort))
	}
}

// addObservers adds the places that follow the marking of others.
func (b *Builder) addObservers() {
	described := make(map[*cpn.Transition]*Transition, len(b.transitions))
	for _, t := range b.transitions {
		described[t.Transition] = t
	}
	for _, p := range slices.Clone(b.places) {
		if p.counter.Needed() {
			p.counter.Initial = b.amount(p.Marking, p.Sort)
			counting := b.beside(p, p.counter.Place(b.ML, p.Place))
			p.counter.Connect(b.ML, p.Sort, func(t *cpn.Transition, a *cpn.Arc) { b.attach(described[t], counting, a) })
		}
		if p.contents.needed {
			b.addContents(p)
		}
	}
}

// beside adds a place that is complete but for its ID to the page of another.
func (b *Builder) beside(p *Place, complete *cpn.Place) *Place {
	added := b.Place(p.page, p.Line, complete.ID)
	complete.ID = added.ID
	*added.Place = *complete
	return added
}

func (b *Builder) fuse() {
	for _, p := range b.places {
		if len(p.copies) == 0 {
			continue
		}
		fusion := &cpn.Fusion{ID: b.ids.Fresh("fusion"), Name: p.ID, Places: []string{p.ID}}
		for _, other := range p.copies {
			other.ColorSet, other.InitialMarking = p.ColorSet, p.InitialMarking
			fusion.Places = append(fusion.Places, other.ID)
		}
		b.net.Fusions = append(b.net.Fusions, fusion)
	}
}
