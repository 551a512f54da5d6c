package tina

import (
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/phrase"
)

// scriptWords are the commands of .tpn files, which compose nets.
var scriptWords = []string{"new", "dup", "merge", "sync", "ren", "load", "source", "chain", "ring"}

// readDeclarations reads a .net file.
func (r *reader) readDeclarations(ctx context.Context) {
	for r.rest != "" && r.Going(ctx) {
		keyword := r.word()
		if !slices.Contains(keywords, keyword) {
			r.refuseScript()
			r.unexpected(phrase.Or(keywords))
			return
		}
		switch r.advance(len(keyword)) {
		case "net":
			r.Name = r.name("the name of the net")
		case "tr":
			r.readTransition()
		case "pl":
			r.readPlace()
		case "pr":
			r.readPriority()
		case "nt":
			r.note(nil)
		case "lb":
			r.name("the name of a node")
			r.label()
		}
	}
}

func (r *reader) refuseScript() {
	if r.fresh && slices.Contains(scriptWords, r.word()) {
		r.Fail(r.line, "%q belongs to a .tpn script, which is not read: have Tina's ndrio make a .net of it", r.word())
	}
}

func (r *reader) readTransition() {
	t := r.transition(r.name("the name of a transition"))
	for {
		if r.take(":") {
			r.label()
		} else if !r.readInterval() {
			break
		}
	}
	r.readArcs(cpn.Input, cpn.Output, func(direction cpn.ArcKind) {
		p := r.place(r.name("a place"))
		r.connect(t, p, r.weight(direction, false))
	})
}

func (r *reader) readInterval() (found bool) {
	open := r.take("]")
	if !open && !r.take("[") {
		return false
	}
	earliest := r.number("the start of the interval")
	r.expect(",")
	bounded := !r.take("w")
	if bounded && r.number(`the end of the interval, or "w"`) < earliest {
		r.Fail(r.last, "the interval ends before it starts")
	}
	if !r.take("[") {
		r.expect("]")
	}
	if open || earliest > 0 || bounded {
		r.ignoreTime()
	}
	return true
}

func (r *reader) readPlace() {
	p := r.place(r.name("the name of a place"))
	if r.take(":") {
		r.label()
	}
	if r.take("(") {
		count := r.number("a number of tokens")
		if count > 0 && p.Marking.Count > 0 {
			r.Warn(r.last, "repeated-element", "a place is given tokens twice, and has their sum")
		}
		p.Marking.Count = min(p.Marking.Count+count, netbuild.MaxCount+1)
		r.expect(")")
	}
	r.readArcs(cpn.Output, cpn.Input, func(direction cpn.ArcKind) {
		t := r.transition(r.name("a transition"))
		r.connect(t, p, r.weight(direction, false))
	})
}

// readArcs reads the two lists around an arrow, if there are any.
func (r *reader) readArcs(left, right cpn.ArcKind, readArc func(direction cpn.ArcKind)) {
	if !r.atName() && !strings.HasPrefix(r.rest, "->") {
		return
	}
	r.eachName(func() { readArc(left) })
	r.expect("->")
	r.eachName(func() { readArc(right) })
}

// eachName reads a list. Only a keyword ends it, so a misspelt one would silently make nodes of a whole line.
func (r *reader) eachName(read func()) {
	for r.atName() {
		if r.fresh {
			r.refuseScript()
			r.Warn(r.line, "continued-line", "the line starts with no keyword, and continues the declaration before it")
		}
		read()
	}
}

func (r *reader) readPriority() {
	list := func() (transitions []*transition) {
		r.eachName(func() { transitions = append(transitions, r.transition(r.name("a transition"))) })
		if transitions == nil {
			r.unexpected("a transition")
		}
		return transitions
	}
	left := list()
	switch {
	case r.take(">"):
		r.prefer(left, list())
	case r.take("<"):
		r.prefer(list(), left)
	default:
		r.unexpected(`"<" or ">"`)
	}
}
