package xmlio

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
)

// Lines tells on which line each element of a document starts.
type Lines map[*etree.Element]int

// ReadWithLines reads a document whose root has the given tag.
func ReadWithLines(r io.Reader, rootTag string, limits cpn.Limits) (*etree.Element, Lines, error) {
	data, err := textio.ReadAll(r, limits)
	if err != nil {
		return nil, nil, err
	}
	text, err := Decode(data, "")
	if err != nil {
		return nil, nil, err
	}
	doc, err := Parse(text, limits)
	if err != nil {
		return nil, nil, err
	}
	if doc.Root().Tag != rootTag {
		return nil, nil, fmt.Errorf("the root element is <%s>, not <%s>", doc.Root().Tag, rootTag)
	}
	lines := Lines{}
	lines.add(doc.Root(), NewDecoder(text))
	return doc.Root(), lines, nil
}

// add needs a decoder whose next start tag is that of e.
func (l Lines) add(e *etree.Element, decoder *xml.Decoder) {
	for {
		l[e], _ = decoder.InputPos()
		token, err := decoder.RawToken()
		if _, found := token.(xml.StartElement); found || err != nil {
			break
		}
	}
	for child := range e.ChildElementsSeq() {
		l.add(child, decoder)
	}
}
