package cpntext

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/textio"
)

// Read reads a net from text in UTF-8. Its ML is not checked. Faults in the text give a [cpn.InvalidError] that lists
// them, each with its line and column.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	rd := newReader(ctx, limits)
	if err := rd.parse(r); err != nil {
		return nil, nil, err
	}
	rd.link()
	if err := rd.err(); err != nil {
		return nil, nil, err
	}
	return rd.net, nil, nil
}

// Recognises reports whether text starts as a net in this format does.
func Recognises(text []byte) bool {
	src := plainLines(string(text))
	return (&cursor{src: src, end: len(src)}).peekWord() == magic
}

// plainLines removes a byte order mark, and makes each line end in a line feed alone.
func plainLines(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

// reader works in two steps, since a name may be used before it is declared: parse makes the objects, and link runs
// what had to wait for all names.
type reader struct {
	ctx        context.Context
	limits     cpn.Limits
	formatting bool
	src        string
	items      []*entry
	net        *cpn.Net

	pages  []*page
	byName map[string]*page
	// listedTops are the pages that "instances" makes top pages.
	listedTops map[*page]bool
	ids        map[string]bool
	// foreignIDs are those that the text gives.
	foreignIDs map[string]bool
	// mentions counts the lines about arcs that have the same ends and kind, which take those arcs in turn.
	mentions map[mention]int
	// given has the items that a net has at most once.
	given   map[string]bool
	waiting [stages][]func()
	arcs    int
	depth   int

	faults []fault
	stop   error
}

// The stages of linking.
const (
	stageIDs       = iota // the ids that the text gives
	stageArcs             // needs all ids
	stageSubpages         // needs the arcs that the text gives
	stageInstances        // needs the hierarchy
	stageRest             // needs all of those
	stages
)

// mostShown bounds the errors that are listed.
const mostShown = 50

type fault struct {
	name
	code, message, fix string
}

func newReader(ctx context.Context, limits cpn.Limits) *reader {
	return &reader{
		ctx: ctx, limits: limits.OrDefaults(), net: &cpn.Net{}, byName: map[string]*page{}, given: map[string]bool{},
		listedTops: map[*page]bool{}, ids: map[string]bool{}, mentions: map[mention]int{},
		foreignIDs: map[string]bool{},
	}
}

func (r *reader) later(stage int, work func()) { r.waiting[stage] = append(r.waiting[stage], work) }

func (r *reader) report(at name, code, message, fix string) {
	r.faults = append(r.faults, fault{at, code, message, fix})
}

func (r *reader) err() error {
	if err := cmp.Or(r.stop, r.ctx.Err()); err != nil {
		return err
	}
	slices.SortStableFunc(r.faults, func(a, b fault) int { return a.at - b.at })
	faults := slices.CompactFunc(r.faults, func(a, b fault) bool { return a.at == b.at })
	var diagnostics cpn.Diagnostics
	for _, f := range faults[:min(len(faults), mostShown)] {
		where := cpn.Location{Origin: r.originAt(f.entry, f.at).Origin}
		diagnostics = append(diagnostics,
			cpn.Diagnostic{Severity: cpn.Error, Code: f.code, Message: f.message, Where: where, Fix: f.fix})
	}
	if more := len(faults) - mostShown; more > 0 {
		diagnostics = append(diagnostics, cpn.Diagnostic{
			Severity: cpn.Error, Code: "too-many-errors", Message: "and " + phrase.Count(more, "more error"),
		})
	}
	return diagnostics.Err()
}

// origin is a [cpn.Origin] with the offset of its lines in the file.
type origin struct {
	*cpn.Origin
	start int
}

func (r *reader) originAt(e *entry, at int) origin {
	first := e.first()
	return origin{
		&cpn.Origin{Lines: r.src[first.start:e.last().end], Line: first.number, Offset: at - first.start}, first.start,
	}
}

func (r *reader) parse(input io.Reader) error {
	data, err := textio.ReadAll(input, r.limits)
	if err != nil {
		return err
	}
	r.src = plainLines(string(data))
	lines, flaws := splitLines(r.src)
	for _, l := range lines {
		if text := r.src[l.start:l.end]; !utf8.ValidString(text) {
			at := strings.IndexRune(text, utf8.RuneError)
			return fmt.Errorf("line %d: invalid UTF-8", l.number+strings.Count(text[:at], "\n"))
		}
	}
	for _, f := range flaws {
		r.report(name{entry: &entry{lines: []line{f.line}}, at: f.at}, "syntax-error", f.message, "")
	}
	if len(flaws) > 0 {
		return r.err()
	}
	r.items = groupItems(r.src, lines)
	header := slices.IndexFunc(r.items, func(e *entry) bool { return !e.isComment() })
	if header < 0 {
		return fmt.Errorf("the text holds no net: it must start with \"%s %d\"", magic, version)
	}
	if err := r.header(r.open(r.items[header])); err != nil {
		return err
	}
	r.readItems(r.items[header+1:], &r.net.Declarations, r.item)
	return cmp.Or(r.stop, r.ctx.Err())
}

func (r *reader) header(c *cursor) error {
	if !c.accept(magic) {
		c.want(fmt.Sprintf(`"%s %d"`, magic, version), "")
		return r.err()
	}
	word := c.peekWord()
	if number, err := strconv.Atoi(word); err == nil && number > version {
		return fmt.Errorf("the text has version %d, and this release reads version %d: use a newer release",
			number, version)
	}
	if !c.accept(strconv.Itoa(version)) {
		c.want(fmt.Sprint("the version, ", version), "")
	}
	c.finish("")
	return nil
}

func (r *reader) link() {
	for stage, works := range r.waiting {
		for _, work := range works {
			if r.stopped() {
				return
			}
			work()
		}
		if stage == stageIDs {
			r.giveIDs()
		}
	}
	r.numberTheRest()
}

func (r *reader) stopped() bool { return r.stop != nil || r.ctx.Err() != nil }

func (r *reader) open(e *entry) *cursor {
	return &cursor{src: r.src, at: e.first().text, end: e.last().end, reader: r, entry: e}
}

// body ends the cursor with its first line, and returns the entries under that.
func (c *cursor) body(group func(string, []line) []*entry) []*entry {
	r := c.reader
	c.end = c.entry.first().end
	c.at = min(c.at, c.end)
	c.entry.parent = true
	if r.depth > r.limits.Nesting {
		r.stop = &cpn.LimitError{What: "levels of blocks", Limit: int64(r.limits.Nesting), Flag: "max-nesting"}
		return nil
	}
	c.entry.children = group(c.src, c.entry.lines[1:])
	return c.entry.children
}

// each reads the entries that are no comments.
func (r *reader) each(entries []*entry, read func(*cursor)) {
	r.depth++
	defer func() { r.depth-- }()
	for _, e := range entries {
		if !e.isComment() && !r.stopped() {
			read(r.open(e))
		}
	}
}

// readItems adds the declarations among the entries to a list, and gives the others to a function. The comments before
// a declaration become part of it.
func (r *reader) readItems(entries []*entry, list *[]*cpn.Declaration, other func(*cursor)) {
	r.depth++
	defer func() { r.depth-- }()
	var comments []line
	for _, e := range entries {
		switch {
		case r.stopped():
			return
		case e.isComment():
			comments = append(comments, e.first())
			continue
		case e.declaration:
			*list = append(*list, r.declaration(r.open(&entry{lines: append(comments, e.lines...)}), cpn.Unparsed))
		default:
			r.declarationOr(r.open(e), list, other)
		}
		comments = nil
	}
}

func (r *reader) declaration(c *cursor, kind cpn.DeclarationKind) *cpn.Declaration {
	origin := r.originAt(c.entry, c.at)
	return &cpn.Declaration{Kind: kind, Text: c.inscription("CPN ML", origin), Origin: origin.Origin}
}

func (r *reader) declarationOr(c *cursor, list *[]*cpn.Declaration, other func(*cursor)) {
	switch {
	case c.startsArc():
		other(c)
	case c.accept("ml"):
		*list = append(*list, r.declaration(c, cpn.Unparsed))
	case c.accept("unsupported"):
		*list = append(*list, r.declaration(c, cpn.Unsupported))
	case c.accept("block"):
		body := c.body(groupItems)
		block := &cpn.Declaration{Kind: cpn.Block, Text: c.name("the title of the block").text}
		c.finish(quoteIt)
		*list = append(*list, block)
		r.readItems(body, &block.Children, func(c *cursor) { c.want("a declaration", "a block holds only those") })
	default:
		other(c)
	}
}

const quoteIt = `put a name with blanks or punctuation in quotes, as in "Send packet"`

func (r *reader) item(c *cursor) {
	word := c.peekWord()
	switch {
	case c.startsArc():
		r.arcLine(c)
	case c.accept("place"):
		r.place(c, cpn.NoPort)
	case c.accept("port"):
		r.place(c, c.portKind())
	case c.accept("transition"):
		r.transition(c)
	case c.accept("page"):
		r.pageLine(c)
	case c.accept("fusion"):
		r.fusion(c)
	case c.accept("final"):
		r.finalMarking(c)
	case word == "monitor" || word == "monitors":
		r.net.Monitors = append(r.net.Monitors, r.monitorOrBlock(c))
	case c.accept("note"):
		r.note(c)
	case c.accept("layout"):
		r.section(c, r.layoutLine)
	case c.accept("foreign"):
		r.section(c, r.foreignLine)
	case c.once("net", r.given):
		r.net.Name = c.name("the name of the net").text
		c.finish(quoteIt)
	case c.once("realtime", r.given):
		r.net.RealTime = true
		c.finish("")
	case c.once("report", r.given):
		r.section(c, r.reportLine)
	case c.once("instances", r.given):
		r.instances(c)
	default:
		c.want("a declaration, place, transition or arc", hintForItem(c.rest()))
	}
}

// once is [cursor.accept] for a word that must not come again.
func (c *cursor) once(word string, given map[string]bool) bool {
	if !c.accept(word) {
		return false
	}
	if given[word] {
		c.fail(c.at-len(word), "", "%q is given twice", word)
	}
	given[word] = true
	return true
}

func (r *reader) section(c *cursor, read func(*cursor)) {
	body := c.body(group)
	c.finish("put each part on a line of its own, indented")
	r.each(body, read)
}

func hintForItem(text string) string {
	word := text[:wordLength(text)]
	switch {
	case strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "--"):
		return "write a comment as (* this *)"
	case slices.Contains([]string{"guard", "delay", "priority", "code", "silent", "subpage"}, word):
		return "indent it under its transition"
	}
	return `start the line with colset, var, val, fun, place, transition, page or monitor, or write an arc as ` +
		`"A -> T : x"; any other ML needs "ml" before it`
}
