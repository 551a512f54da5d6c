package xmlio

import (
	"encoding/xml"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// ParseLarge is [Parse] for a format whose files may have a million elements. It may leave out the blanks around
// elements, except within those that have the tag verbatim, in any case.
//
// Programs write such files with tags, attributes and text alone, which it reads in a fraction of the time and memory.
// All else, and every error, is left to [Parse].
func ParseLarge(data []byte, limits cpn.Limits, verbatim string) (*etree.Document, error) {
	if text, err := Decode(data, ""); err == nil {
		s := newScanner(text, verbatim, limits.OrDefaults().Nesting)
		if root := s.element(1, false); root != nil && isBlank(s.rest) {
			if doc, err := Parse(slices.Concat(text[:rootOffset(text)], []byte("<root/>")), limits); err == nil {
				doc.SetRoot(root)
				return doc, nil
			}
		}
	}
	return Parse(data, limits)
}

// rootOffset returns where the first element starts, or the end of the text if an error comes first.
func rootOffset(text []byte) int {
	for decoder := NewDecoder(text); ; {
		offset := decoder.InputOffset()
		switch token, _ := decoder.RawToken(); token.(type) {
		case xml.StartElement:
			return int(offset)
		case xml.ProcInst, xml.Comment, xml.Directive, xml.CharData:
		default:
			return len(text)
		}
	}
}

// scanner reads plain XML. Its methods report failure at anything else, valid or not. It copies names and values,
// since a part of the input would keep all of it in memory.
type scanner struct {
	rest     string
	verbatim string
	nesting  int
	names    map[string]string
	// content holds the children so far of the elements that are open, and attributes those of the latest tag.
	content    []etree.Token
	attributes []etree.Attr

	elements slab[etree.Element]
	texts    slab[etree.CharData]
	attrs    slab[etree.Attr]
	tokens   slab[etree.Token]
}

func newScanner(text []byte, verbatim string, nesting int) *scanner {
	rest := string(text[rootOffset(text):])
	return &scanner{rest: rest, verbatim: verbatim, nesting: nesting, names: map[string]string{}}
}

// slab hands out small arrays as parts of large ones.
type slab[T any] []T

func (s *slab[T]) take(n int) []T {
	const size = 256
	if n > len(*s) {
		*s = make([]T, max(n, size))
	}
	taken := (*s)[:n:n]
	*s = (*s)[n:]
	return taken
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) skipBlanks() {
	for s.rest != "" && isSpace(s.rest[0]) {
		s.rest = s.rest[1:]
	}
}

func (s *scanner) element(depth int, keepBlanks bool) *etree.Element {
	if depth > s.nesting || !s.skip("<") {
		return nil
	}
	e := &s.elements.take(1)[0]
	name := s.name()
	e.Tag = name
	if space, tag, prefixed := strings.Cut(name, ":"); prefixed {
		e.Space, e.Tag = space, tag
	}
	keepBlanks = keepBlanks || strings.EqualFold(e.Tag, s.verbatim)
	switch {
	case name == "" || !s.readAttributes(e):
		return nil
	case s.skip("/>"):
		return e
	case !s.skip(">") || !s.readContent(e, depth, keepBlanks) || !s.skip(name):
		return nil
	}
	if s.skipBlanks(); !s.skip(">") {
		return nil
	}
	return e
}

// name reads a name in ASCII, with at most one prefix. It is empty if there is none.
func (s *scanner) name() string {
	end := 0
	start := 0 // of the part after the prefix
	for ; end < len(s.rest); end++ {
		c := s.rest[end]
		if c == ':' && start == 0 && end > 0 {
			start = end + 1
		} else if !isLetter(c) && (end == start || !isDigit(c) && c != '-' && c != '.') {
			break
		}
	}
	if end == start {
		return ""
	}
	name, known := s.names[s.rest[:end]]
	if !known {
		name = strings.Clone(s.rest[:end])
		s.names[name] = name
	}
	s.rest = s.rest[end:]
	return name
}

func (s *scanner) readAttributes(e *etree.Element) bool {
	const most = 64 // since CreateAttr looks at all before
	s.attributes = s.attributes[:0]
	for s.skipBlanks(); s.rest != "" && s.rest[0] != '>' && s.rest[0] != '/'; s.skipBlanks() {
		key := s.name()
		if key == "" || !s.skip("=") || s.rest == "" || s.rest[0] != '"' && s.rest[0] != '\'' {
			return false
		}
		written, rest, closed := strings.Cut(s.rest[1:], s.rest[:1])
		value, plain := unescape(written)
		if !closed || !plain || len(s.attributes) == most {
			return false
		}
		s.rest = rest
		s.attributes = append(s.attributes, etree.Attr{Key: key, Value: strings.Clone(value)})
	}
	e.Attr = s.attrs.take(len(s.attributes))[:0]
	for _, a := range s.attributes {
		e.CreateAttr(a.Key, a.Value)
	}
	return true
}

// readContent reads up to the name in the end tag.
func (s *scanner) readContent(e *etree.Element, depth int, keepBlanks bool) bool {
	first := len(s.content)
	for {
		end := strings.IndexByte(s.rest, '<')
		if end < 0 {
			return false
		}
		written := s.rest[:end]
		s.rest = s.rest[end:]
		closes := s.skip("</")
		alone := closes && len(s.content) == first
		if written != "" && (keepBlanks || alone || !isBlank(written)) && !s.addText(written) {
			return false
		}
		if closes {
			break
		}
		child := s.element(depth+1, keepBlanks)
		if child == nil {
			return false
		}
		s.content = append(s.content, child)
	}
	e.Child = s.tokens.take(len(s.content) - first)[:0]
	for _, token := range s.content[first:] {
		e.AddChild(token)
	}
	s.content = s.content[:first]
	return true
}

func (s *scanner) addText(written string) bool {
	text, plain := unescape(written)
	data := &s.texts.take(1)[0]
	data.SetData(strings.Clone(text))
	s.content = append(s.content, data)
	return plain
}

var (
	escapes  = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&apos;", "'", "&quot;", `"`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// unescape returns the meaning of text, if it has only legal characters and the five entities that XML predefines.
func unescape(written string) (text string, plain bool) {
	special := false
	for i := 0; i < len(written) && !special; i++ {
		c := written[i]
		special = c < ' ' && c != '\n' && c != '\t' || c >= utf8.RuneSelf || c == '&' || c == '<' || c == ']'
	}
	if !special {
		return written, true
	}
	if strings.ContainsFunc(written, mayBeIllegal) || strings.Contains(written, "]]>") {
		return "", false
	}
	text = escapes.Replace(lineEnds.Replace(written))
	return text, strings.Count(text, "&") == strings.Count(written, "&amp;")
}

func mayBeIllegal(r rune) bool {
	return r < ' ' && !isSpace(byte(r)) || r == '<' || utf8.RuneError <= r && r <= 0xFFFF
}

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func isBlank(text string) bool {
	for i := range len(text) {
		if !isSpace(text[i]) {
			return false
		}
	}
	return true
}
