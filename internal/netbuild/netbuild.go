// Package netbuild makes nets that CPN Tools accepts from what other tools describe: weights, terms, test arcs,
// inhibitor arcs with thresholds, and priorities.
package netbuild

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/term"
)

// The sorts of plain tokens and of numbers.
var (
	Dot     = &term.Sort{Kind: term.Dot}
	Integer = &term.Sort{Kind: term.Integer}
)

// MaxCount is the greatest number of tokens that a file may name.
const MaxCount = 1<<47 - 1

// Builder collects a net while it is read. Its nodes may be changed until [Builder.Build] is called.
type Builder struct {
	// ML takes the declarations.
	ML   *mlgen.Generator
	Name string

	net         cpn.Net
	ids         IDs
	places      []*Place
	transitions []*Transition
	shown       map[appearance]*cpn.Place
	warnings    Findings
	err         error
}

// New returns an empty builder.
func New() *Builder { return &Builder{ML: mlgen.New(), shown: map[appearance]*cpn.Place{}} }

// Tokens is a marking or the weight of an arc. At most one field is set.
type Tokens struct {
	Count int64
	// Number is an integer term.
	Number *term.Term
	// Colors is a multiset term.
	Colors *term.Term
}

// Place is a place, which may be shown on several pages.
type Place struct {
	// Place is its first appearance.
	*cpn.Place
	Line    int
	Sort    *term.Sort
	Marking Tokens

	page     *cpn.Page
	copies   []*cpn.Place
	counter  Counter
	contents contents
}

type appearance struct {
	place *Place
	page  *cpn.Page
}

// Transition is a transition with its arcs.
type Transition struct {
	*cpn.Transition
	Line      int
	Condition *term.Term
	// Level is its priority. Only the highest level that is enabled fires.
	Level int64
	Arcs  []Arc

	page *cpn.Page
	// known are the variables that tell it what places hold.
	known []*term.Decl
}

// Arc joins a transition to a place. A [cpn.Double] arc needs its Count of tokens, among which may be those that input
// arcs take. A [cpn.Inhibitor] arc needs fewer tokens than it names: in all, or of each of its Colors.
type Arc struct {
	Kind  cpn.ArcKind
	Place *Place
	Tokens
	// Bends run in the direction of the arrow.
	Bends []cpn.Point
}

// Fail records a fault at a line of the file, unless there is one already.
func (b *Builder) Fail(line int, format string, args ...any) {
	if b.err == nil {
		b.err = fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
	}
}

// Going reports whether reading may go on: nothing has failed, and the context has not ended.
func (b *Builder) Going(ctx context.Context) bool {
	b.err = cmp.Or(b.err, ctx.Err())
	return b.err == nil
}

// CheckML fails if the last translation did.
func (b *Builder) CheckML(line int) {
	if err := b.ML.Err(); err != nil {
		b.Fail(line, "%w", err)
	}
}

// Warn adds a warning. One that is repeated is told once.
func (b *Builder) Warn(line int, code, message string) {
	b.warnings.Add(code, cpn.Location{Line: line}, message)
}

// Ignore warns of behaviour that the file describes and the net does not have.
func (b *Builder) Ignore(line int, message string) { b.Warn(line, "ignored-behaviour", message) }

// Omit warns of data that is left out, and has no bearing on behaviour.
func (b *Builder) Omit(line int, message string) { b.Warn(line, "ignored-data", message) }

// checkText spares comments, which may be in any encoding.
func (b *Builder) checkText(line int, text string) {
	if !utf8.ValidString(text) {
		b.Fail(line, "invalid UTF-8 in %.40q", text)
	}
}

// Page adds a page.
func (b *Builder) Page(name string) *cpn.Page {
	page := &cpn.Page{Name: name}
	b.net.Pages = append(b.net.Pages, page)
	return page
}

// Place adds a place for plain tokens.
func (b *Builder) Place(page *cpn.Page, line int, name string) *Place {
	b.checkText(line, name)
	p := &Place{
		Place: &cpn.Place{ID: b.ids.Fresh(cmp.Or(name, "place")), Name: name}, Line: line, Sort: Dot, page: page,
	}
	page.Places = append(page.Places, p.Place)
	b.places = append(b.places, p)
	return p
}

// Show returns the appearance of a place on a page, and adds it if there is none.
func (b *Builder) Show(p *Place, page *cpn.Page) *cpn.Place {
	if page == p.page {
		return p.Place
	}
	at := appearance{p, page}
	if b.shown[at] == nil {
		b.shown[at] = &cpn.Place{ID: b.ids.Fresh(p.ID), Name: p.Name}
		page.Places = append(page.Places, b.shown[at])
		p.copies = append(p.copies, b.shown[at])
	}
	return b.shown[at]
}

// Transition adds a transition.
func (b *Builder) Transition(page *cpn.Page, line int, name string) *Transition {
	b.checkText(line, name)
	node := &cpn.Transition{ID: b.ids.Fresh(cmp.Or(name, "transition")), Name: name}
	page.Transitions = append(page.Transitions, node)
	t := &Transition{Transition: node, Line: line, page: page}
	b.transitions = append(b.transitions, t)
	return t
}

// Note adds a text to a page, unless it is blank.
func (b *Builder) Note(page *cpn.Page, line int, text string, center *cpn.Point) {
	b.checkText(line, text)
	if text = strings.TrimSpace(text); text != "" {
		page.Notes = append(page.Notes, &cpn.Note{Text: text, Shape: cpn.Shape{Center: center}})
	}
}

// Count returns the number of tokens on a place, for use in the terms of a transition.
func (t *Transition) Count(p *Place) *term.Term {
	variable := p.counter.count(p.Place)
	if e := p.counter.effectOf(t.Transition); !e.reads {
		e.reads = true
		t.known = append(t.known, variable)
	}
	return term.Ref(variable)
}

// Point turns coordinates whose y axis points down into a position. It is nil unless both are numbers.
func Point(x, y string) *cpn.Point {
	across, errX := strconv.ParseFloat(strings.TrimSpace(x), 64)
	down, errY := strconv.ParseFloat(strings.TrimSpace(y), 64)
	if errX != nil || errY != nil || !(math.Abs(across)+math.Abs(down) <= 1e15) {
		return nil
	}
	return &cpn.Point{X: across, Y: 0 - down}
}
