package cpntext

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
)

// cursor reads the words of an entry. After its first error it stands at the end, so that each entry has one error.
type cursor struct {
	src     string
	at, end int
	// The rest is nil in a cursor that only looks ahead.
	reader *reader
	entry  *entry
	failed bool
}

// name is the name of a page, node or other object, with where it stands.
type name struct {
	text  string
	entry *entry
	at    int
}

// wordLength measures the word at the start of text. A hyphen belongs to a word if more of the word follows.
func wordLength(text string) int {
	isPart := func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) }
	for i, r := range text {
		next, _ := utf8.DecodeRuneInString(text[i+1:])
		if !isPart(r) && (i == 0 || r != '\'' && (r != '-' || !isPart(next))) {
			return i
		}
	}
	return len(text)
}

// rest moves past white space and comments, and returns what is left.
func (c *cursor) rest() string {
	for {
		rest := strings.TrimLeft(c.src[c.at:c.end], spaces)
		c.at = c.end - len(rest)
		if !strings.HasPrefix(rest, "(*") {
			return rest
		}
		c.at, _ = skipComment(c.src[:c.end], c.at)
	}
}

func (c *cursor) done() bool { return c.rest() == "" }

func (c *cursor) take(size int) string {
	c.at += size
	if c.reader != nil && c.reader.formatting {
		c.entry.words = append(c.entry.words, span{c.at - size, c.at})
	}
	return c.src[c.at-size : c.at]
}

func (c *cursor) peekWord() string {
	rest := c.rest()
	return rest[:wordLength(rest)]
}

// accept takes a word or a mark, if that comes next.
func (c *cursor) accept(text string) bool {
	rest, found := strings.CutPrefix(c.rest(), text)
	endsInLetter := wordLength(text[len(text)-1:]) > 0
	if !found || endsInLetter && wordLength(c.src[c.end-len(rest)-1:c.end]) > 1 {
		return false
	}
	c.take(len(text))
	return true
}

func (c *cursor) expect(text string) {
	if !c.accept(text) {
		c.want(strconv.Quote(text), "")
	}
}

// finish checks that the entry has no more.
func (c *cursor) finish(fix string) {
	if !c.done() {
		c.want("the end of the line", fix)
	}
}

// want fails, since something else comes next.
func (c *cursor) want(what, fix string) {
	if c.done() {
		c.fail(len(strings.TrimRight(c.src[:c.end], spaces)), fix, "expected %s", what)
		return
	}
	found := c.peekWord()
	if found == "" {
		first, _ := utf8.DecodeRuneInString(c.rest())
		found = string(first)
	}
	if c.at > c.entry.first().end && fix == "" {
		fix = "a line that is indented more belongs to the one above it"
	}
	c.fail(c.at, fix, "expected %s, but found %q", what, found)
}

func (c *cursor) fail(at int, fix, format string, args ...any) {
	if !c.failed && c.reader != nil {
		c.reader.report(name{entry: c.entry, at: at}, "syntax-error", fmt.Sprintf(format, args...), fix)
	}
	c.failed = true
	c.at = c.end
}

// ahead returns a cursor that can go on without effect.
func (c *cursor) ahead() *cursor { return &cursor{src: c.src, at: c.at, end: c.end} }

func (c *cursor) startsName() bool { return c.peekWord() != "" || strings.HasPrefix(c.rest(), `"`) }

// name reads a word, or any text in quotes.
func (c *cursor) name(what string) name {
	word := c.peekWord()
	n := name{entry: c.entry, at: c.at}
	switch {
	case word != "":
		n.text = c.take(len(word))
	case c.startsName():
		n.text = c.quoted()
	default:
		c.want(what, "")
	}
	return n
}

func (c *cursor) quoted() string {
	start := c.at
	end, _ := skipString(c.src[:c.end], start)
	return c.unquote(c.take(end-start), start)
}

func (c *cursor) unquote(quoted string, start int) string {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		c.fail(start, `write \\ for a backslash`, "this text has an unknown escape")
	}
	return text
}

// path reads names with dots between them.
func (c *cursor) path(what string) []name {
	path := []name{c.name(what)}
	for c.accept(".") {
		path = append(path, c.name("a name"))
	}
	return path
}

// list reads one or more elements with commas between them.
func list[T any](c *cursor, what string, element func(what string) T) []T {
	elements := []T{element(what)}
	for c.accept(",") {
		elements = append(elements, element(what))
	}
	return elements
}

var numberForm = regexp.MustCompile(`^-?\d+(\.\d+)?`)

func (c *cursor) startsNumber() bool { return numberForm.MatchString(c.rest()) }

func (c *cursor) number() float64 {
	text := numberForm.FindString(c.rest())
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		c.want("a number", "")
		return 0
	}
	c.take(len(text))
	return number
}

func (c *cursor) count() int {
	word := c.peekWord()
	count, err := strconv.Atoi(word)
	if err != nil {
		c.want("a number of tokens", "")
		return 0
	}
	c.take(len(word))
	return count
}

// arrow reads an arrow, and returns "" if none comes next.
func (c *cursor) arrow() cpn.ArcKind {
	for _, arrow := range arrows {
		if c.accept(arrow.text) {
			return arrow.kind
		}
	}
	return ""
}

func (c *cursor) startsArc() bool {
	ahead := c.ahead()
	if !ahead.startsName() {
		return false
	}
	ahead.name("")
	return ahead.accept(",") || ahead.arrow() != ""
}

// startsNode reports whether a place, transition or page is declared here.
func (c *cursor) startsNode() bool {
	ahead := c.ahead()
	return slices.ContainsFunc([]string{"place", "port", "transition", "page"}, ahead.accept) && ahead.startsName()
}

// ml reads the rest of the entry as CPN ML, and notes in the origin where that stands.
func (c *cursor) ml(origin origin) string {
	whole := strings.TrimRight(c.src[c.at:c.end], spaces)
	text := strings.TrimLeft(whole, spaces)
	start := c.at + len(whole) - len(text)
	if isRaw(text) {
		c.at = c.end
		return c.unquote(text[len(rawMark):], start)
	}
	c.at = c.end
	text = withoutCommentsIfCount(shift(text, -margin(c.src[c.entry.first().start:start], text)))
	if !c.failed && text != "" {
		origin.Parts = append(origin.Parts, cpn.OriginPart{Text: text, Offset: start - origin.start})
	}
	return text
}

// margin is the indentation that the further lines of ML lose: what they all have, up to the column of its start.
func margin(before, ml string) int {
	_, further, found := strings.Cut(ml, "\n")
	if !found {
		return 0
	}
	before = before[strings.LastIndexByte(before, '\n')+1:]
	least, size := indentation(before)
	least += utf8.RuneCountInString(before[size:])
	for line := range strings.Lines(further) {
		if indent, size := indentation(line); line[size:] != "\n" {
			least = min(least, indent)
		}
	}
	return least
}

func isRaw(text string) bool {
	if !strings.HasPrefix(text, rawMark+`"`) {
		return false
	}
	end, _ := skipString(text, len(rawMark))
	return end == len(text)
}

// withoutCommentsIfCount bares a number, which stands for so many tokens only if it is the whole inscription.
func withoutCommentsIfCount(text string) string {
	c := cursor{src: text, end: len(text)}
	count := c.take(len(c.peekWord()))
	if isCount(count) && c.done() {
		return count
	}
	return text
}

func isCount(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// inscription is [cursor.ml] where something must be given.
func (c *cursor) inscription(what string, origin origin) string {
	if strings.Trim(c.src[c.at:c.end], spaces) == "" {
		c.want(what, "")
	}
	return c.ml(origin)
}
