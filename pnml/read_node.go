package pnml

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

var dot = &term.Sort{Kind: term.Dot}

func in(where cpn.Location, part string) cpn.Location {
	where.Part = part
	return where
}

func (r *reader) readPlaces() {
	r.readTokenClasses()
	for _, n := range r.nodes {
		if n.place != nil && n.real == n {
			r.readPlace(n)
		}
	}
	for _, n := range r.nodes {
		if n.place != nil && n.real != n {
			r.readReferencePlace(n)
		}
	}
}

func (r *reader) readPlace(n *node) {
	p := n.place
	p.Port = cpn.PortKind(attr(n.extra("port"), "kind"))
	r.warnOfPlace(n)
	highLevel := child(n.Element, "hlinitialMarking") != nil || n.extra("hlinitialMarking") != nil
	if typed := child(n.Element, "type"); child(typed, "structure") != nil || highLevel || n.extra("type") != nil ||
		slices.ContainsFunc(children(typed, "toolspecific"), isOurs) {
		r.readType(n)
	} else {
		n.sort = r.classes.sort()
		p.ColorSet = label{object: object{Element: typed}}.look(p.Shape.Center)
		p.ColorSet.Text = r.ml.ColorSet(n.sort)
	}
	if !highLevel {
		marking := r.label(n.object, "initialMarking")
		p.InitialMarking = marking.look(p.Shape.Center)
		count := r.count(marking, takeAttr(n.Element, "initialMarking"), 0, n)
		if n.tokens = count.total; n.tokens > 0 {
			p.InitialMarking.Text = r.countText(count, n)
		} else {
			r.doubtPlace(n)
		}
		return
	}
	// TAPAAL also gives the number of tokens.
	take(n.Element, "initialMarking")
	takeAttr(n.Element, "initialMarking")
	marking := r.label(n.object, "hlinitialMarking", "initialMarking")
	n.tokens, p.InitialMarking = -1, marking.look(p.Shape.Center)
	if t, given := r.term(marking, n.locate, "initial marking"); given || n.sort == nil && marking.text != nil {
		p.InitialMarking.Text = text(marking.text)
	} else if r.err == nil {
		if marking.extra("ml") != nil && strings.Contains(text(marking.text), "@") {
			r.ignore(n.locate(), editedTime)
		}
		p.InitialMarking.Text = r.ml.Marking(t, r.sortOf(n))
		if err := r.ml.Err(); err != nil {
			r.fail(in(n.locate(), "initial marking"), "%w", err)
		}
	}
}

func (r *reader) readType(n *node) {
	l := r.label(n.object, "type")
	n.place.ColorSet = l.look(n.place.Shape.Center)
	if l.Element == nil {
		n.sort = dot
	} else if l.structure != nil {
		sort, err := r.terms.Sort(l.structure)
		if err != nil {
			r.fail(in(n.locate(), "type"), "%w", err)
			return
		}
		n.sort = sort
	}
	if n.sort == nil || l.isML(n.sort) {
		n.place.ColorSet.Text = text(l.text)
		r.warnTextOnly(l, cpn.Location{Page: n.page.Name, Part: "type"})
		return
	}
	n.place.ColorSet.Text = r.ml.ColorSet(n.sort)
	if err := r.ml.Err(); err != nil {
		r.fail(in(n.locate(), "type"), "%w", err)
	}
}

// sortOf returns the sort of a place for translating a term at it.
func (r *reader) sortOf(place *node) *term.Sort {
	if place.sort == nil {
		r.fail(place.locate(), "its type has no structure, so the terms at it have no meaning")
		return dot
	}
	return place.sort
}

// term reads the structure of a label, which may have none, and says whether the text counts instead.
func (r *reader) term(l label, locate func() cpn.Location, part string) (t *term.Term, given bool) {
	if l.structure == nil {
		if l.text != nil && l.extra("ml") == nil {
			r.warnTextOnly(l, in(locate(), part))
		}
		return nil, true
	}
	t, err := r.terms.Term(l.structure)
	if err != nil {
		r.fail(in(locate(), part), "%w", err)
		return nil, true
	}
	return t, l.isML(t)
}

// readReferencePlace gives a reference the labels of its place, but for those that it had of its own in our model.
func (r *reader) readReferencePlace(n *node) {
	p, real := n.place, n.real.place
	n.sort = n.real.sort
	p.Port = cpn.PortKind(attr(n.extra("port"), "kind"))
	own := func(tag string, inherited cpn.Label) cpn.Label {
		l := r.label(object{extras: n.extras}, tag)
		label := l.look(p.Shape.Center)
		label.Text = text(l.text)
		if l.text == nil || !n.shares() {
			label.Text = inherited.Text
		}
		return label
	}
	p.ColorSet, p.InitialMarking = own("type", real.ColorSet), own("hlinitialMarking", real.InitialMarking)
}

// toolLabel is a label that the standard lacks, with its tag in our data.
type toolLabel struct {
	tag   string
	label *cpn.Label
}

func toolLabels(t *cpn.Transition) [3]toolLabel {
	return [...]toolLabel{{"timeDelay", &t.Delay}, {"codeSegment", &t.Code}, {"firingPriority", &t.Priority}}
}

func (r *reader) readTransitions() {
	for _, n := range r.nodes {
		if n.transition == nil || r.err != nil {
			continue
		}
		t := n.transition
		for _, own := range toolLabels(t) {
			l := r.label(object{extras: n.extras}, own.tag)
			*own.label = l.look(t.Shape.Center)
			own.label.Text = text(l.text)
		}
		r.warnOfTransition(n)
		r.readRule(n)
		separateTests(n.arcs)
	}
	r.readPriorities()
}

// readRule reads the condition of a transition and the inscriptions around it, which are translated together.
func (r *reader) readRule(n *node) {
	t := n.transition
	guard := r.label(n.object, "condition")
	t.Guard = guard.look(t.Shape.Center)
	condition, given := r.term(guard, n.locate, "condition")
	var arcs []*arc
	var terms []mlgen.Arc
	translate := !given
	for _, a := range n.arcs {
		if inscription, given := r.readInscription(a); inscription != nil && (!given || a.place.sort != nil) {
			arcs, translate = append(arcs, a), translate || !given
			terms = append(terms, mlgen.Arc{
				Term: inscription, Place: r.sortOf(a.place), Input: a.Kind != cpn.Output, Given: given,
			})
		}
	}
	if ml := guard.extra("ml"); given && !(translate && attr(ml, "auxiliary") == "true") {
		condition, t.Guard.Text = nil, text(guard.text)
	} else if attr(ml, "code") == "true" {
		t.Code.Text = "" // the condition has its meaning
	}
	if !translate || r.err != nil {
		return
	}
	rule := r.ml.Transition(condition, terms)
	r.checkML(n.locate())
	for i, a := range arcs {
		if !terms[i].Given {
			a.Inscription.Text = r.keepDelay(rule.Arcs[i], a)
		}
	}
	netbuild.ExtendGuard(&t.Guard, rule.Before, slices.Concat(rule.Guard, rule.After))
}

const editedTime = "the structure was edited, so the time in the text is ignored"

// keepDelay gives the ML for an edited structure the delay that the arc's text had.
func (r *reader) keepDelay(tokens string, a *arc) string {
	_, delay, timed := strings.Cut(a.formerText, "@+")
	if _, err := syntax.ParseExpr(strings.TrimPrefix(delay, "+")); timed && err == nil &&
		!strings.Contains(delay, "@") && !strings.Contains(a.formerText, "+++") {
		return "(" + tokens + ") @+" + delay
	}
	if strings.Contains(a.formerText, "@") {
		r.ignore(a.locate(), editedTime)
	}
	return tokens
}
