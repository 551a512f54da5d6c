package xmlpatch

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/xmlio"
)

// element is where an element stands in its document.
type element struct {
	document string
	tag, id  string
	// key tells it from its siblings.
	key string
	// The offsets of its start tag, its content, its end tag and what follows. An empty tag has the last three alike.
	start, content, endTag, end int
	children                    []*element
	hasText                     bool
}

func (e *element) raw() string      { return e.document[e.start:e.end] }
func (e *element) startTag() string { return e.document[e.start:e.content] }
func (e *element) inner() string    { return e.document[e.content:e.endTag] }
func (e *element) isEmptyTag() bool { return e.content == e.end }

// lead returns the white space before the element.
func (e *element) lead() string {
	before := e.document[:e.start]
	return before[len(strings.TrimRight(before, blanks)):]
}

// margin returns the line break and the indentation before the element, or "" if it does not start a line.
func (e *element) margin() string {
	lead := e.lead()
	at := strings.LastIndexByte(lead, '\n')
	if at < 0 {
		return ""
	} else if at > 0 && lead[at-1] == '\r' {
		at--
	}
	return lead[at:]
}

const blanks = " \t\r\n"

// parse returns the root of a document in UTF-8.
func parse(text []byte) (*element, error) {
	document := string(text)
	decoder := xmlio.NewDecoder(text)
	open := []*element{{}}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e := newElement(token)
			e.document, e.start, e.content = document, start, int(decoder.InputOffset())
			parent.children = append(parent.children, e)
			open = append(open, e)
		case xml.EndElement:
			if len(open) == 1 {
				return nil, errors.New("an end tag closes nothing")
			}
			parent.endTag, parent.end = start, int(decoder.InputOffset())
			numberTwins(parent.children)
			open = open[:len(open)-1]
		case xml.CharData:
			parent.hasText = parent.hasText || strings.Trim(string(token), blanks) != ""
		}
	}
	if len(open) != 1 || len(open[0].children) != 1 {
		return nil, errors.New("the document has not exactly one root")
	}
	return open[0].children[0], nil
}

func newElement(token xml.StartElement) *element {
	e := &element{tag: strings.TrimPrefix(token.Name.Space+":"+token.Name.Local, ":")}
	e.key = e.tag
	for _, a := range token.Attr {
		switch a.Name.Local {
		case "id":
			e.id = e.tag + " " + a.Value
			e.key += " " + a.Value
		case "tool", "idref":
			if e.tag != "text" {
				e.key += " " + a.Value
			}
		}
	}
	return e
}

func numberTwins(siblings []*element) {
	if len(siblings) < 2 {
		return
	}
	counts := make(map[string]int, len(siblings))
	for _, e := range siblings {
		counts[e.key]++
		if n := counts[e.key]; n > 1 {
			e.key += "#" + strconv.Itoa(n)
		}
	}
}

func byKey(elements []*element) map[string]*element {
	found := make(map[string]*element, len(elements))
	for _, e := range elements {
		found[e.key] = e
	}
	return found
}

func (e *element) collectIDs(into map[string]*element) {
	if e.id != "" && into[e.id] == nil {
		into[e.id] = e
	}
	for _, child := range e.children {
		child.collectIDs(into)
	}
}

// spell writes the element for a place that has the given margin.
func (e *element) spell(margin string) string {
	if len(e.children) == 0 || e.hasText {
		return e.raw()
	}
	inner := deeper(margin)
	var b strings.Builder
	b.WriteString(e.startTag())
	for _, child := range e.children {
		b.WriteString(inner + child.spell(inner))
	}
	return b.String() + margin + "</" + e.tag + ">"
}

func deeper(margin string) string {
	switch {
	case margin == "":
		return ""
	case strings.HasSuffix(margin, "\t"):
		return margin + "\t"
	}
	return margin + "  "
}
