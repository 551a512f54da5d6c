// Package xmlio parses XML for both net formats, refusing what etree alone would let through.
package xmlio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// Parse reads a document with exactly one root. It fetches no DTD and expands no declared entity.
func Parse(data []byte, limits cpn.Limits) (*etree.Document, error) {
	nesting := limits.OrDefaults().Nesting
	text, err := Decode(data, "")
	if err != nil {
		return nil, err
	}
	doc := etree.NewDocument()
	doc.ReadSettings = etree.ReadSettings{CharsetReader: decodedAlready, MaxDepth: nesting}
	switch err := doc.ReadFromBytes(text); {
	case errors.Is(err, etree.ErrMaxDepth):
		return nil, &cpn.LimitError{What: "levels of XML nesting", Limit: int64(nesting), Flag: "max-nesting"}
	case declaresEntities(doc):
		return nil, errors.New("the DOCTYPE declares entities, which are never expanded")
	case err != nil:
		return nil, locate(text, err)
	}
	if roots := len(doc.ChildElements()); roots != 1 {
		return nil, fmt.Errorf("XML must have one root element, and this has %d", roots)
	}
	return doc, nil
}

// RootName returns the name of the first element of decoded text, without reading further.
func RootName(text []byte) (xml.Name, error) {
	for decoder := NewDecoder(text); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return xml.Name{}, errors.New("the XML ends before its first element")
		} else if err != nil {
			return xml.Name{}, err
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name, nil
		}
	}
}

func decodedAlready(_ string, input io.Reader) (io.Reader, error) { return input, nil }

// NewDecoder reads text that is decoded already.
func NewDecoder(text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = decodedAlready
	return decoder
}

func declaresEntities(doc *etree.Document) bool {
	for _, child := range doc.Child {
		if directive, ok := child.(*etree.Directive); ok && strings.Contains(directive.Data, "<!ENTITY") {
			return true
		}
	}
	return false
}

// locate reads the text again with the standard decoder, whose errors have the line that etree's lack.
func locate(text []byte, unplaced error) error {
	for decoder := NewDecoder(text); ; {
		if _, err := decoder.Token(); err == io.EOF {
			return unplaced
		} else if err != nil {
			return err
		}
	}
}
