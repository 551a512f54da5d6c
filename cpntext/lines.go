package cpntext

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

const (
	blanks  = " \t"
	spaces  = " \t\n"
	tabStop = 8
)

// line is a line that is not blank. It goes on over the line breaks in comments and strings.
type line struct {
	// The offsets of its start, of what follows its indentation, and of its end.
	start, text, end int
	number, indent   int
	onlyComments     bool
}

// flaw is a comment or string that is not closed.
type flaw struct {
	line    line
	at      int
	message string
}

func splitLines(src string) (lines []line, flaws []flaw) {
	number := 1
	for at := 0; at < len(src); at++ {
		l := line{start: at, number: number, onlyComments: true}
		l.indent, l.text = indentation(src[at:])
		l.text += at
		open, problem := -1, ""
		for at = l.text; at < len(src) && src[at] != '\n'; {
			start := at
			closed := true
			switch {
			case strings.HasPrefix(src[at:], "(*"):
				at, closed = skipComment(src, at)
				problem = `this comment has no "*)"`
			case src[at] == '"':
				at, closed = skipString(src, at)
				problem = "this string does not end on its line"
				l.onlyComments = false
			default:
				l.onlyComments = l.onlyComments && strings.IndexByte(blanks, src[at]) >= 0
				at++
			}
			if !closed {
				open = start
			}
		}
		l.end = at
		if l.text < l.end {
			lines = append(lines, l)
		}
		if open >= 0 {
			flaws = append(flaws, flaw{l, open, problem})
		}
		number += 1 + strings.Count(src[l.start:l.end], "\n")
	}
	return lines, flaws
}

// indentation measures the blanks at the start of text, in columns and in bytes.
func indentation(text string) (columns, size int) {
	for ; size < len(text) && strings.IndexByte(blanks, text[size]) >= 0; size++ {
		columns++
		if text[size] == '\t' {
			columns = (columns + tabStop - 1) / tabStop * tabStop
		}
	}
	return columns, size
}

func skipComment(src string, at int) (end int, closed bool) {
	for depth := 0; at < len(src); {
		switch {
		case strings.HasPrefix(src[at:], "(*"):
			depth++
			at += 2
		case strings.HasPrefix(src[at:], "*)"):
			depth--
			at += 2
		default:
			at++
		}
		if depth == 0 {
			return at, true
		}
	}
	return at, false
}

// skipString follows ML, where white space between two backslashes may hold line breaks.
func skipString(src string, at int) (end int, closed bool) {
	for at++; at < len(src) && src[at] != '\n'; at++ {
		if src[at] == '"' {
			return at + 1, true
		}
		if src[at] != '\\' {
			continue
		}
		next := len(src) - len(strings.TrimLeft(src[at+1:], spaces))
		if next < len(src) && (next == at+1 || src[next] == '\\') {
			at = next
		}
	}
	return at, false
}

// shift moves each line of text but the first to the right by so many columns, or to the left as far as it goes.
// It also trims the ends of lines.
func shift(text string, columns int) string {
	if !strings.Contains(text, "\n") {
		return strings.TrimRight(text, blanks)
	}
	lines := strings.Split(text, "\n")
	for i, l := range lines {
		l = strings.TrimRight(l, blanks)
		indent, size := indentation(l)
		if i > 0 && l != "" {
			l = strings.Repeat(" ", max(indent+columns, 0)) + l[size:]
		}
		lines[i] = l
	}
	return strings.Join(lines, "\n")
}

// entry is a line with the deeper lines under it: an item, a clause or a comment.
type entry struct {
	lines       []line
	declaration bool

	// The reader notes the rest for the formatter.

	words []span
	// parent is set if the lines after the first are the children, and flat if those stand at its own level.
	parent, flat bool
	children     []*entry
}

type span struct{ start, end int }

func (e *entry) first() line     { return e.lines[0] }
func (e *entry) last() line      { return e.lines[len(e.lines)-1] }
func (e *entry) isComment() bool { return e.first().onlyComments }

func group(src string, lines []line) []*entry {
	var entries []*entry
	for len(lines) > 0 {
		e := &entry{lines: lines[:1]}
		if !e.isComment() {
			e.lines = lines[:extent(lines)]
			e.declaration = startsDeclaration(src, e.first())
		}
		entries = append(entries, e)
		lines = lines[len(e.lines):]
	}
	return entries
}

// extent counts the first line and those under it. A comment never ends an entry.
func extent(lines []line) int {
	count := 1
	for i := 1; i < len(lines); i++ {
		if lines[i].indent > lines[0].indent {
			count = i + 1
		} else if !lines[i].onlyComments {
			break
		}
	}
	return count
}

// groupItems is [group] where declarations may stand. ML has no rule for indentation, so a declaration goes on for as
// long as it is unfinished.
func groupItems(src string, lines []line) []*entry {
	entries := group(src, lines)
	var items []*entry
	for len(entries) > 0 {
		item := entries[0]
		taken := 1
		if item.declaration {
			taken = declarationLength(src, entries)
		}
		count := 0
		for _, e := range entries[:taken] {
			count += len(e.lines)
		}
		item.lines, lines = lines[:count], lines[count:]
		items = append(items, item)
		entries = entries[taken:]
	}
	return items
}

var declarationWords = strings.Fields(`colset color var globref use val fun local type datatype abstype exception
	structure signature functor open infix infixr nonfix`)

func startsDeclaration(src string, l line) bool {
	c := cursor{src: src, at: l.text, end: l.end}
	return slices.Contains(declarationWords, c.peekWord()) && !c.startsArc()
}

// declarationLength counts the entries that make up the declaration that the first one starts.
func declarationLength(src string, entries []*entry) int {
	var state mlState
	count := 0
	for i, e := range entries {
		if e.isComment() {
			continue
		}
		tokens, _ := syntax.Scan(src[e.first().text:e.last().end])
		tokens = slices.DeleteFunc(tokens, func(t syntax.Token) bool { return t.Kind == syntax.CommentToken })
		if i > 0 && !state.goesOnWith(src, e, tokens) {
			break
		}
		state.read(tokens)
		count = i + 1
	}
	return count
}

// mlState is how far a declaration has come.
type mlState struct {
	depth int
	last  syntax.Token
}

func (s *mlState) read(tokens []syntax.Token) {
	for _, t := range tokens {
		switch t.Text {
		case "(", "[", "{", "let", "local", "struct", "sig", "abstype":
			s.depth++
		case ")", "]", "}", "end":
			s.depth--
		}
		s.last = t
	}
}

func (s *mlState) goesOnWith(src string, e *entry, tokens []syntax.Token) bool {
	c := cursor{src: src, at: e.first().text, end: e.first().end}
	switch {
	case c.startsNode() || s.depth <= 0 && s.last.Text == ";":
		return false
	case s.depth > 0 || !endsPhrase(s.last) || e.declaration:
		return true
	}
	return len(tokens) > 0 && !isOperand(tokens[0]) && !c.startsArc()
}

// isOperand reports whether a token is a constant, or a name that is no operator.
func isOperand(t syntax.Token) bool {
	return t.Kind == syntax.LiteralToken || t.Kind == syntax.NameToken && wordLength(t.Text) > 0
}

func endsPhrase(t syntax.Token) bool {
	return isOperand(t) || slices.Contains([]string{")", "]", "}", "end"}, t.Text)
}
