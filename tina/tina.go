// Package tina reads the .net and .ndr files of the Tina toolbox, and writes .net files.
package tina

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/textio"
)

var (
	comments = `\A(?:\s|#[^\r\n]*[\r\n])*`
	textual  = regexp.MustCompile(comments + `(?:net|tr|pl|pr|nt|lb)\s+[^\s:]`)
	drawn    = regexp.MustCompile(comments + `(?:[ptn][ \t]+-?[0-9.]|h[ \t]+[^\s:])`)
)

// greatSPN starts the older files of GreatSPN, which are called .net too.
const greatSPN = "|0|"

// Recognises reports whether text starts as a .net or .ndr file does. A later declaration will do too, so that a fault
// in the first is reported as such.
func Recognises(text []byte) bool {
	return textual.Match(text) || drawn.Match(text) || bytes.HasPrefix(text, []byte(greatSPN)) ||
		bytes.Contains(text, []byte("\ntr ")) && bytes.Contains(text, []byte("->"))
}

// Read reads a .net or .ndr file as a net over UNIT. Priorities keep their meaning as a partial order. The diagnostics
// are warnings about what the net does not model, such as time intervals.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	text, err := textio.ReadText(r, limits)
	if err != nil {
		return nil, nil, err
	}
	if strings.HasPrefix(text, greatSPN) {
		return nil, nil, errors.New("line 1: GreatSPN's older .net files are not read: save the net as .PNPRO there")
	}
	rd := &reader{
		Builder: netbuild.New(), rest: text, line: 1,
		places: map[string]*netbuild.Place{}, transitions: map[string]*transition{},
	}
	rd.page = rd.Page("")
	rd.skipBlanks(true)
	if drawn.MatchString(text) {
		rd.readDrawing(ctx)
	} else {
		rd.readDeclarations(ctx)
	}
	if rd.Going(ctx) {
		rd.applyPriorities()
	}
	return rd.Build(ctx)
}

type reader struct {
	*netbuild.Builder
	// rest is the text from the next token on, which stands on line.
	rest string
	line int
	// fresh is set if no token stands before that one on its line, and last is the line of the token before.
	fresh bool
	last  int

	page        *cpn.Page
	places      map[string]*netbuild.Place
	transitions map[string]*transition
	ordered     []*transition
	// work counts what priorities have cost so far.
	work int
}

// place returns the place of a name. To mention a node is to declare it.
func (r *reader) place(name string) *netbuild.Place {
	if r.places[name] == nil {
		r.places[name] = r.Place(r.page, r.last, name)
	}
	return r.places[name]
}

func (r *reader) transition(name string) *transition {
	if r.transitions[name] == nil {
		r.transitions[name] = &transition{Transition: r.Transition(r.page, r.last, name)}
		r.ordered = append(r.ordered, r.transitions[name])
	}
	return r.transitions[name]
}

func (r *reader) label() {
	if r.name("a label") != "" {
		r.Omit(r.last, "labels are left out: a node is known by its name")
	}
}

func (r *reader) note(center *cpn.Point) {
	r.name("the name of a note")
	r.number("0 or 1")
	text := r.name("the text of a note")
	r.Note(r.page, r.last, strings.ReplaceAll(text, `\n`, "\n"), center)
}

func (r *reader) ignoreTime() {
	r.Ignore(r.last, "time intervals are ignored: a transition may fire whenever it has its tokens, so the net may "+
		"reach more markings than in Tina, and may even be unbounded")
}

// arcMarks are what stands between a node and a weight, the longer first. Stopwatch arcs have no kind.
var arcMarks = []struct {
	text string
	kind cpn.ArcKind
}{{"**", cpn.Reset}, {"?-", cpn.Inhibitor}, {"?", cpn.Double}, {"!-", ""}, {"!", ""}}

// weight reads the kind and weight of an arc in the given direction. Only in a drawing may a weight stand alone.
func (r *reader) weight(direction cpn.ArcKind, alone bool) netbuild.Arc {
	a := netbuild.Arc{Kind: direction, Tokens: netbuild.Tokens{Count: 1}}
	for _, mark := range arcMarks {
		if !r.take(mark.text) {
			continue
		}
		if direction == cpn.Output {
			r.Fail(r.last, "%q belongs on an arc from a place to a transition", mark.text)
		}
		a.Kind = mark.kind
		if a.Kind != cpn.Reset {
			a.Count = r.number("a weight")
		}
		return a
	}
	if r.take("*") || alone {
		a.Count = r.number("a weight")
	}
	return a
}

func (r *reader) connect(t *transition, p *netbuild.Place, a netbuild.Arc) {
	if a.Kind == "" {
		r.Ignore(r.last, "stopwatch arcs are ignored: they act only on time")
		return
	}
	a.Place = p
	t.Arcs = append(t.Arcs, a)
}
