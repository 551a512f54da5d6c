package termgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/term"
)

// Net holds the structures of a high-level net. A label that the standard cannot express has none.
type Net struct {
	// Flat has the page instances and the places that are one.
	Flat   *check.Net
	Pieces map[*cpn.Declaration][]Piece
	// Auxiliary are the declarations that only structures need.
	Auxiliary  term.Declarations
	Places     map[*cpn.Place]Place
	Conditions map[*cpn.Transition]Condition
	Arcs       map[*cpn.Arc]*term.Term
	// Diagnostics name what the structures leave out.
	Diagnostics cpn.Diagnostics
}

// Piece is a part of a declaration's text, with what it declares.
type Piece struct {
	Text  string
	Decls term.Declarations
}

// Condition is that of a transition.
type Condition struct {
	Term *term.Term
	// Auxiliary says that it defines auxiliary variables, and Code that it has the meaning of the code segment.
	Auxiliary, Code bool
}

// HighLevel translates as much of a net as the standard can express. The net may have errors.
func HighLevel(ctx context.Context, net *cpn.Net, options check.Options, recorded map[string]Symbol) (*Net, error) {
	checked, err := check.Check(ctx, net, options)
	if err != nil {
		return textOnly(ctx, net, options, err)
	}
	h := &highLevel{generator: newGenerator(ctx, checked, options.Limits, recorded),
		brokenGuards: map[string]bool{}, Net: &Net{
			Flat: checked, Pieces: map[*cpn.Declaration][]Piece{}, Places: map[*cpn.Place]Place{},
			Conditions: map[*cpn.Transition]Condition{}, Arcs: map[*cpn.Arc]*term.Term{},
		}}
	for _, d := range checked.Diagnostics {
		h.brokenGuards[d.Where.ID] = h.brokenGuards[d.Where.ID] || d.Severity == cpn.Error && d.Where.Part == "guard"
	}
	inText := map[*term.Decl]bool{}
	for _, p := range h.readDeclarations(net) {
		h.Pieces[p.source] = h.pieces(p)
		for _, piece := range h.Pieces[p.source] {
			for _, d := range piece.Decls {
				inText[d] = true
			}
		}
	}
	for _, page := range net.Pages {
		h.page(page)
	}
	h.Auxiliary = slices.DeleteFunc(h.decls, func(d *term.Decl) bool { return inText[d] })
	h.Diagnostics = h.diagnostics
	return h.Net, cmp.Or(ctx.Err(), checked.Env.Close())
}

// textOnly is for a net whose ML reaches a limit before it can be checked.
func textOnly(ctx context.Context, net *cpn.Net, options check.Options, cause error) (*Net, error) {
	flat, err := check.Flatten(net, options.Limits)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return &Net{Flat: flat, Diagnostics: cpn.Diagnostics{{
		Severity: cpn.Warning, Code: "text-only",
		Message: "the inscriptions are written as text alone, with no structures: " + cause.Error(),
	}}}, nil
}

type highLevel struct {
	*generator
	*Net
	brokenGuards map[string]bool
}

var errBroken = errors.New("it has errors")

// note tells that other tools will miss something.
func (h *highLevel) note(where cpn.Location, message string) {
	h.diagnostics = append(h.diagnostics, cpn.Diagnostic{
		Severity: cpn.Info, Code: "tool-specific", Where: where, Message: message,
	})
}

func (h *highLevel) noteText(where cpn.Location, cause error) {
	h.note(where, "written as CPN ML text alone: "+cause.Error())
}

func (h *highLevel) noteExtra(where cpn.Location, what string) {
	h.note(where, "written as tool-specific data: the standard has no "+what)
}

func (h *highLevel) page(page *cpn.Page) {
	for _, p := range page.Places {
		h.place(page, p)
	}
	locate, arcs := endsOf(page), map[string][]*cpn.Arc{}
	for _, a := range page.Arcs {
		arcs[a.Transition] = append(arcs[a.Transition], a)
	}
	for _, t := range page.Transitions {
		rule := cmp.Or(h.net.Rules[t], h.net.BrokenRules[t])
		if rule == nil || h.ctx.Err() != nil {
			continue
		}
		var terms []*term.Term
		checked := make(map[*cpn.Arc]*check.Arc, len(rule.Arcs))
		for _, a := range rule.Arcs {
			checked[a.Node] = a
		}
		for _, a := range arcs[t.ID] {
			if h.Arcs[a] = h.arc(checked[a], func() cpn.Location { return locate(a, t) }); h.Arcs[a] != nil {
				terms = append(terms, h.Arcs[a])
			}
		}
		h.transition(page, rule, terms, len(terms) == len(arcs[t.ID]))
	}
}

func (h *highLevel) place(page *cpn.Page, p *cpn.Place) {
	decl := h.net.Decls[p]
	if decl == nil {
		h.noteText(part(page.LocatePlace(p), "colour set", p.ColorSet.Text), errBroken)
		return
	}
	of := h.colors(decl.ColorSet)
	place := Place{Sort: of.sort}
	where := func() cpn.Location { return part(page.LocatePlace(p), "initial marking", p.InitialMarking.Text) }
	if decl.Initial != nil {
		place.Marking = h.label(decl.Initial, of, where)
	} else if !syntax.IsBlank(p.InitialMarking.Text) {
		h.noteText(where(), errBroken)
	}
	h.Places[p] = place
}

func (h *highLevel) label(in *check.Inscription, of *colors, where func() cpn.Location) *term.Term {
	t, err := h.inscription(in, of)
	if err != nil {
		h.noteText(where(), err)
	} else if in.Timed {
		h.note(where(), "its structure leaves out the time, which only the CPN ML text has")
	}
	return t
}

func (h *highLevel) arc(a *check.Arc, where func() cpn.Location) *term.Term {
	if a == nil {
		h.noteText(where(), errBroken)
		return nil
	}
	of := h.colors(a.Place.ColorSet)
	if a.Inscription == nil {
		h.noteExtra(where(), string(a.Node.Kind)+" arcs")
		return sumOf(nil, of)
	}
	return h.label(a.Inscription, of, where)
}

// transition gives the condition everything that the arcs need of it. Complete says that each arc has a term.
func (h *highLevel) transition(page *cpn.Page, rule *check.Rule, arcs []*term.Term, complete bool) {
	t := rule.Node
	where := func(name string, label cpn.Label) cpn.Location {
		return part(page.LocateTransition(t), name, label.Text)
	}
	if rule.Delay != nil {
		h.noteExtra(where("delay", t.Delay), "time")
	}
	if rule.Priority != check.DefaultPriority {
		h.noteExtra(where("priority", t.Priority), "priorities")
	}
	code, codeErr := always, error(nil)
	if rule.Code != nil {
		if code, codeErr = h.outputs(rule.Code); codeErr != nil {
			code = always
			h.note(where("code segment", t.Code), "written as tool-specific data: "+codeErr.Error())
		}
	}
	guard, variables, err := h.guard(rule)
	if h.brokenGuards[t.ID] {
		err = errBroken
	}
	var members *term.Term
	if err == nil {
		members, err = h.translate(func() *term.Term { return h.memberships(rule) })
	}
	if err != nil {
		h.noteText(where("guard", t.Guard), err)
		return
	}
	terms := append(arcs, guard, code, members)
	definitions := h.definitions(terms)
	conjuncts := slices.Concat(definitions, []*term.Term{members, guard, code})
	if complete && codeErr == nil {
		conjuncts = append(conjuncts, h.mentions(variables, append(terms, definitions...))...)
	}
	if condition := and(conjuncts...); !isTrue(condition) || !syntax.IsBlank(t.Guard.Text) {
		h.Conditions[t] = Condition{condition, len(definitions) > 0, !isTrue(code)}
	}
}

// memberships keeps each variable in its colour set, where its sort has more values and no token keeps it there.
func (h *highLevel) memberships(rule *check.Rule) *term.Term {
	bound, inOwnSet := map[int]bool{}, map[int]bool{}
	var visit func(p *check.Pattern)
	visit = func(p *check.Pattern) {
		if p == nil {
			return
		} else if p.Kind == check.Var {
			bound[p.Slot] = true
			inOwnSet[p.Slot] = inOwnSet[p.Slot] || p.ColorSet == rule.Variables[p.Slot].ColorSet
		}
		for _, part := range p.Parts {
			visit(part)
		}
	}
	for _, a := range rule.Arcs {
		for i := 0; a.Takes() && i < len(a.Inscription.Terms); i++ {
			visit(a.Inscription.Terms[i].Pattern)
		}
	}
	var conditions []*term.Term
	for _, declared := range rule.Variables {
		v := h.variable(h.env.Variable(declared.Name))
		_, finite := declared.ColorSet.Size()
		given := bound[declared.Slot] || declared.Output || !finite
		if v.set.exact || inOwnSet[declared.Slot] || given && !declared.ColorSet.Restricted() {
			continue
		}
		var cases []*term.Term
		for i := range h.countRows([]*variable{v}) {
			cases = append(cases, h.equal(h.use(v), v.set.constantTerms[i]))
		}
		if h.fault != nil {
			h.fault = fmt.Errorf("the standard cannot keep the variable %s within the colour set %s",
				v.name, v.set.name)
		}
		conditions = append(conditions, or(cases...))
	}
	return and(conditions...)
}
