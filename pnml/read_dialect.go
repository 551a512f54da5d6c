package pnml

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// ignore warns of behaviour that the file describes and the net does not have. The description is kept.
func (r *reader) ignore(where cpn.Location, message string) {
	r.warnings.Add("ignored-behaviour", where, message)
}

func specificTo(e *etree.Element, tool string) *etree.Element {
	for _, specific := range children(e, "toolspecific") {
		if attr(specific, "tool") == tool {
			return specific
		}
	}
	return nil
}

func (r *reader) warnOfPlace(n *node) {
	if child(n.Element, "capacities") != nil {
		r.ignore(n.locate(), "capacities for single colours are ignored")
	}
	if invariant := strings.ReplaceAll(attr(n.Element, "invariant"), " ", ""); invariant != "" && invariant != "<inf" {
		r.ignore(n.locate(), "age invariants are ignored")
	}
	if typed := child(n.Element, "type"); labelText(typed) != "" && len(typed.ChildElements()) <= 2 &&
		child(typed, "structure") == nil && child(typed, "toolspecific") == nil &&
		child(n.Element, "hlinitialMarking") == nil {
		r.ignore(n.locate(),
			"a type that has no structure is ignored: the place holds plain tokens, as many as its markings and "+
				"weights count")
	}
}

func (r *reader) warnOfTransition(n *node) {
	e := n.Element
	if child(e, "delay") != nil {
		r.ignore(n.locate(), "time intervals are ignored: a transition may fire whenever it has its tokens")
	}
	if labelText(child(e, "timed")) == "true" || child(e, "rate") != nil && labelText(child(e, "rate")) != "1.0" ||
		specificTo(e, "StochasticPetriNet") != nil || attr(e, "distribution") != "" {
		r.ignore(n.locate(), "rates, weights and delay distributions are ignored")
	}
	if guard := attr(e, "guard"); guard != "" && guard != "true" || child(e, "writeVariable") != nil ||
		child(e, "guard") != nil {
		r.ignore(n.locate(), "data guards and variables are ignored: a transition may fire whenever it has its tokens")
	}
	if attr(e, "urgent") == "true" {
		r.ignore(n.locate(), "urgency is ignored")
	}
	if strings.EqualFold(labelText(child(e, "type")), "XOR") {
		r.ignore(n.locate(), "the choice of an XOR transition is ignored: it uses all of its arcs")
	}
	if specific := specificTo(e, "PetriObjModel"); specific != nil && term.First(specific) != nil {
		r.ignore(n.locate(), "delays, probabilities and priorities of PetriObjModel are ignored")
	}
	if woped := specificTo(e, "WoPeD"); woped != nil {
		if time := strings.TrimSpace(text(child(woped, "time"))); time != "" && time != "0" ||
			child(woped, "trigger") != nil {
			r.ignore(n.locate(), "service times, triggers and resources are ignored")
		}
	}
}

func (r *reader) warnOfArc(a *arc) {
	if interval := attr(a.Element, "inscription"); interval != "" && !strings.HasPrefix(interval, "[0,inf)") &&
		interval != "1" {
		r.ignore(a.locate(), "the age intervals on arcs are ignored")
	}
	if labelText(child(a.Element, "tagged")) == "true" {
		r.ignore(a.locate(), "tagged tokens are treated like the others")
	}
}

// readPriorities honours PIPE's rule: immediate transitions fire before timed ones, and among them a higher
// priority first.
func (r *reader) readPriorities() {
	ranked := func(n *node) bool { return child(n.Element, "timed") != nil || child(n.Element, "priority") != nil }
	if !slices.ContainsFunc(r.nodes, ranked) {
		return
	}
	levels := map[*cpn.Transition]int64{}
	for _, n := range r.nodes {
		if n.transition == nil {
			continue
		}
		level := int64(1)
		if labelText(child(n.Element, "timed")) == "true" {
			level = -1
		} else if written := labelText(child(n.Element, "priority")); written != "" {
			var err error
			if level, err = strconv.ParseInt(written, 10, 32); err != nil || level < 0 {
				r.fail(n.locate(), "the priority %q is not a natural number", written)
			}
		}
		levels[n.transition] = level
	}
	netbuild.SetPriorities(levels)
}
