package termgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/term"
)

// SymmetricNet holds the structures of a symmetric net.
type SymmetricNet struct {
	Flat         *check.Net
	Declarations term.Declarations
	// Places is parallel to Flat.Places.
	Places      []Place
	Cases       map[*check.Rule][]Case
	Diagnostics cpn.Diagnostics
}

// Case is a transition of a symmetric net. A rule whose arcs compute has one for each outcome.
type Case struct {
	// Condition may be nil, and Arcs is parallel to those of the rule.
	Condition *term.Term
	Arcs      []*term.Term
	fixed     map[*term.Decl]*term.Term
}

// Symmetric translates a net into the sorts and operators of the Model Checking Contest, or says what prevents that.
func Symmetric(
	ctx context.Context, net *cpn.Net, options check.Options, recorded map[string]Symbol,
) (*SymmetricNet, error) {
	checked, err := check.Check(ctx, net, options)
	if err != nil {
		return nil, err
	} else if err := checked.Diagnostics.Err(); err != nil {
		return nil, errors.Join(err, checked.Env.Close())
	}
	s := &symmetric{
		generator:    newGenerator(ctx, checked, options.Limits, recorded),
		SymmetricNet: &SymmetricNet{Flat: checked, Cases: map[*check.Rule][]Case{}},
		prioritized: slices.ContainsFunc(checked.Transitions, func(t *check.Transition) bool {
			return t.Priority != checked.Transitions[0].Priority
		}),
	}
	s.generator.symmetric, s.mostRows = true, mostSymmetricRows
	s.readDeclarations(net)
	for _, place := range checked.Places {
		s.Places = append(s.Places, s.place(place))
	}
	for _, page := range net.Pages {
		locate := endsOf(page)
		for _, t := range page.Transitions {
			if rule := checked.Rules[t]; rule != nil && ctx.Err() == nil && s.admits(page, rule, locate) {
				s.rule(page, rule, locate)
			}
		}
	}
	s.Declarations, s.Diagnostics = s.decls, s.diagnostics
	// Tools want each sort before the first variable.
	slices.SortStableFunc(s.Declarations, func(a, b *term.Decl) int {
		return strings.Compare(string(a.Kind), string(b.Kind))
	})
	return s.SymmetricNet, cmp.Or(ctx.Err(), s.diagnostics.Err(), checked.Env.Close())
}

type symmetric struct {
	*generator
	*SymmetricNet
	// prioritized says that the transitions differ in priority.
	prioritized bool
}

func (s *symmetric) refuse(where cpn.Location, cause error) {
	s.diagnostics = append(s.diagnostics, cpn.Diagnostic{
		Severity: cpn.Error, Code: "not-symmetric", Where: where, Message: "not a symmetric net: " + cause.Error(),
		Fix: "unfold it with --to pnml-pt, or keep all of it with --to pnml",
	})
}

func (s *symmetric) refuseAnyhow(where cpn.Location, what string) {
	s.refuse(where, fmt.Errorf("the standard has no %s", what))
	s.diagnostics[len(s.diagnostics)-1].Fix = "keep it with --to pnml; --to pnml-pt has no " + what + " either"
}

func (s *symmetric) place(place *check.Place) Place {
	of, page := s.colors(place.ColorSet), place.Members[0].Page
	for _, m := range place.Members {
		if m.Node == place.Node {
			page = m.Page
		}
	}
	where := func(name string, label cpn.Label) cpn.Location {
		return part(page.LocatePlace(place.Node), name, label.Text)
	}
	switch {
	case of.kind == opaqueKind:
		s.refuse(where("colour set", place.Node.ColorSet),
			fmt.Errorf("the colour set %s is infinite, or too large to list", of.name))
	case place.Initial == nil:
	case place.Initial.Timed:
		s.refuseAnyhow(where("initial marking", place.Node.InitialMarking), "time")
	default:
		marking, err := s.inscription(place.Initial, of)
		if err != nil {
			s.refuse(where("initial marking", place.Node.InitialMarking), err)
		} else if marking.Op != term.Empty {
			return Place{of.sort, marking}
		}
	}
	return Place{Sort: of.sort}
}

// admits reports whether a rule has only what a symmetric net can have, whatever its terms.
func (s *symmetric) admits(page *cpn.Page, rule *check.Rule, locate func(*cpn.Arc, *cpn.Transition) cpn.Location) bool {
	t := rule.Node
	before := len(s.diagnostics)
	finite := true
	if rule.Delay != nil {
		s.refuseAnyhow(part(page.LocateTransition(t), "delay", t.Delay.Text), "time")
	}
	if s.prioritized && rule.Priority != check.DefaultPriority {
		s.refuseAnyhow(part(page.LocateTransition(t), "priority", t.Priority.Text), "priorities")
	}
	for _, a := range rule.Arcs {
		if a.Inscription == nil {
			s.refuse(locate(a.Node, t), fmt.Errorf("the standard has no %s arcs", a.Node.Kind))
		} else if a.Inscription.Timed {
			s.refuseAnyhow(locate(a.Node, t), "time")
		}
		// The place has its own error.
		finite = finite && s.colors(a.Place.ColorSet).kind != opaqueKind
	}
	return finite && len(s.diagnostics) == before
}

func (s *symmetric) rule(page *cpn.Page, rule *check.Rule, locate func(*cpn.Arc, *cpn.Transition) cpn.Location) {
	t := rule.Node
	guard, variables, err := s.guard(rule)
	for _, v := range variables {
		if v.set.kind == opaqueKind {
			err = fmt.Errorf("the colour set %s of the variable %s is infinite, or too large to list",
				v.set.name, v.name)
		}
	}
	if err != nil {
		s.refuse(part(page.LocateTransition(t), "guard", t.Guard.Text), err)
		return
	}
	if rule.Code != nil {
		code, err := s.outputs(rule.Code)
		if err != nil {
			s.refuse(part(page.LocateTransition(t), "code segment", t.Code.Text), err)
			return
		}
		guard = and(guard, code)
	}
	cases, at, err := s.cases(rule)
	if err != nil {
		s.refuse(locate(at.Node, t), err)
		return
	}
	for _, c := range cases {
		if c.Condition = plainCondition(and(c.Condition, guard), c.fixed, true); isFalse(c.Condition) {
			continue
		}
		mentions := s.mentions(variables, append(slices.Clip(c.Arcs), c.Condition))
		c.Condition = and(c.Condition, plainCondition(and(mentions...), c.fixed, true))
		c.inlineEquations()
		if isTrue(c.Condition) {
			c.Condition = nil
		}
		s.Cases[rule] = append(s.Cases[rule], c)
	}
	if n := len(s.Cases[rule]); n != 1 {
		message := fmt.Sprintf("written as %d transitions, one for each outcome of its arcs", n)
		if n == 0 {
			message = "left out, since it can never fire"
		}
		s.diagnostics = append(s.diagnostics, cpn.Diagnostic{
			Severity: cpn.Info, Code: "split-transition", Where: page.LocateTransition(t), Message: message,
		})
	}
}

// inlineEquations removes each variable that the condition equates with another, or with another's successor or
// predecessor. Import adds such variables to input arcs for CPN Tools' sake, and they make a net slower to unfold.
func (c *Case) inlineEquations() {
	conjuncts := []*term.Term{c.Condition}
	if c.Condition.Op == term.And {
		conjuncts = slices.Clone(c.Condition.Args)
	}
	for i := range conjuncts {
		if conjuncts[i].Op != term.Equality {
			continue
		}
		v, other := conjuncts[i].Args[0], conjuncts[i].Args[1]
		if v.Op != term.Variable || len(other.Variables()) != 1 || other.Variables()[0] == v.Decl ||
			!slices.Contains(term.New(term.Add, c.Arcs...).Variables(), v.Decl) {
			continue
		}
		conjuncts[i] = always
		for _, terms := range [][]*term.Term{conjuncts, c.Arcs} {
			for j, t := range terms {
				terms[j] = substitute(t, map[*term.Decl]*term.Term{v.Decl: other})
			}
		}
	}
	c.Condition = and(conjuncts...)
}
