// Package lola reads and writes the place/transition nets of the model checker LoLA 2.
package lola

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/textio"
)

// Recognises reports whether text starts as a net of LoLA does. A later line will do too, so that a fault in the first
// is reported as such.
func Recognises(text []byte) bool {
	s := scan(string(text))
	return s.token == "PLACE" || isHighLevel(s.token) || bytes.Contains(text, []byte("\nMARKING"))
}

func isHighLevel(token string) bool {
	return token == "SORT" || token == "FUNCTION" || token == "VAR" || token == "GUARD"
}

// Read reads a net as one over UNIT. The diagnostics are warnings about what the net does not model.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	text, err := textio.ReadText(r, limits)
	if err != nil {
		return nil, nil, err
	}
	rd := &reader{
		Builder: netbuild.New(), scanner: scan(text),
		places: map[string]*netbuild.Place{}, transitions: map[string]bool{},
	}
	rd.page = rd.Page("")
	rd.readPlaces()
	rd.expect("MARKING")
	rd.readTokens(func(p *netbuild.Place, count int64) {
		p.Marking.Count = min(p.Marking.Count+count, netbuild.MaxCount+1)
	})
	rd.readTransition()
	for rd.token == "TRANSITION" && rd.Going(ctx) {
		rd.readTransition()
	}
	if rd.token == "FORMULA" || rd.token == "ANALYSE" {
		rd.Omit(rd.line, "the question after the net is left out")
	} else if rd.token != "" || rd.open {
		rd.unexpected("TRANSITION or the end of the file")
	}
	return rd.Build(ctx)
}

type reader struct {
	*netbuild.Builder
	*scanner
	page        *cpn.Page
	places      map[string]*netbuild.Place
	transitions map[string]bool
}

func (r *reader) unexpected(wanted string) {
	switch {
	case r.open:
		r.Fail(r.line, "the comment has no end")
	case isHighLevel(r.token):
		r.Fail(r.line, "%s belongs to the high-level nets of LoLA 1, which are not read: unfold the net there", r.token)
	case r.token == "":
		r.Fail(r.line, "expected %s, but the file ends", wanted)
	default:
		r.Fail(r.line, "expected %s, found %.40q", wanted, r.token)
	}
}

func (r *reader) expect(token string) {
	if !r.take(token) {
		r.unexpected(strconv.Quote(token))
	}
}

func (r *reader) name(what string) string {
	name := r.token
	if !r.atName() {
		r.unexpected("the name of a " + what)
		return ""
	}
	r.next()
	return name
}

func (r *reader) number() int64 {
	n, err := strconv.ParseUint(r.token, 10, 47)
	if errors.Is(err, strconv.ErrRange) {
		r.Fail(r.line, "the number %.40s is too large", r.token)
	} else if err != nil {
		r.unexpected("a number of tokens")
	}
	r.next()
	return int64(n)
}

func (r *reader) endList() bool {
	if r.take(";") {
		return true
	}
	r.unexpected(`"," or ";"`)
	return false
}

func (r *reader) readPlaces() {
	r.expect("PLACE")
	for more := true; more; more = r.endList() && r.token != "MARKING" {
		if r.token == "SAFE" {
			r.Omit(r.line, "SAFE is left out: it promises a bound, and disables nothing")
			r.next()
			if r.token != ":" {
				r.number()
			}
			r.expect(":")
		}
		for listed := true; listed; listed = r.take(",") {
			r.readPlace()
		}
	}
}

func (r *reader) readPlace() {
	line := r.line
	name := r.name("place")
	if r.places[name] != nil {
		r.Fail(line, "the place %q is declared twice", name)
	}
	r.places[name] = r.Place(r.page, line, name)
}

// readTokens reads a list of places with counts, and its semicolon.
func (r *reader) readTokens(add func(p *netbuild.Place, count int64)) {
	for more := true; more && r.token != ";"; more = r.take(",") {
		line := r.line
		name := r.name("place")
		count := int64(1)
		if r.take(":") {
			count = r.number()
		}
		if r.places[name] == nil {
			r.Fail(line, "the place %q is not declared", name)
			return
		}
		add(r.places[name], count)
	}
	r.endList()
}

func (r *reader) readTransition() {
	line := r.line
	r.expect("TRANSITION")
	t := r.Transition(r.page, line, r.name("transition"))
	if r.transitions[t.Name] {
		r.Fail(line, "the transition %q is declared twice", t.Name)
	}
	r.transitions[t.Name] = true
	if r.take("WEAK") || r.take("STRONG") {
		r.expect("FAIR")
		r.Ignore(line, "fairness is ignored: a run may pass over an enabled transition for ever")
	}
	arcs := func(keyword string, kind cpn.ArcKind) {
		r.expect(keyword)
		r.readTokens(func(p *netbuild.Place, count int64) {
			t.Arcs = append(t.Arcs, netbuild.Arc{Kind: kind, Place: p, Tokens: netbuild.Tokens{Count: count}})
		})
	}
	arcs("CONSUME", cpn.Input)
	arcs("PRODUCE", cpn.Output)
}
