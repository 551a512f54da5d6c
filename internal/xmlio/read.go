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
	"golang.org/x/text/encoding/ianaindex"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
)

// Parse reads a document with exactly one root. It fetches no DTD and expands no declared entity.
func Parse(data []byte, limits cpn.Limits) (*etree.Document, error) {
	nesting := limits.OrDefaults().Nesting
	text, charsets, err := decode(data)
	if err != nil {
		return nil, err
	}
	doc := etree.NewDocument()
	doc.ReadSettings = etree.ReadSettings{CharsetReader: charsets, MaxDepth: nesting}
	switch err := doc.ReadFromBytes(text); {
	case errors.Is(err, etree.ErrMaxDepth):
		return nil, &cpn.LimitError{What: "levels of XML nesting", Limit: int64(nesting), Flag: "max-nesting"}
	case declaresEntities(doc):
		return nil, errors.New("the DOCTYPE declares entities, which are never expanded")
	case err != nil:
		return nil, locate(text, charsets, err)
	}
	if roots := len(doc.ChildElements()); roots != 1 {
		return nil, fmt.Errorf("XML must have one root element, and this has %d", roots)
	}
	return doc, nil
}

// RootName returns the local name of the first element, without reading further.
func RootName(data []byte) (string, error) {
	text, charsets, err := decode(data)
	if err != nil {
		return "", err
	}
	for decoder := newDecoder(text, charsets); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return "", errors.New("the XML ends before its first element")
		} else if err != nil {
			return "", err
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local, nil
		}
	}
}

type charsetReader = func(charset string, input io.Reader) (io.Reader, error)

// decode applies a byte order mark, which by XML's rules outranks the declared encoding.
func decode(data []byte) ([]byte, charsetReader, error) {
	text, err := io.ReadAll(textio.Decode(bytes.NewReader(data)))
	if !bytes.Equal(text, data) {
		return text, func(_ string, input io.Reader) (io.Reader, error) { return input, nil }, err
	}
	return data, declaredCharset, err
}

func declaredCharset(charset string, input io.Reader) (io.Reader, error) {
	if charset == "ASCII" { // as Eclipse tools spell US-ASCII
		return input, nil
	}
	encoding, err := ianaindex.IANA.Encoding(charset)
	if err != nil || encoding == nil {
		return nil, errors.New("unknown encoding")
	}
	return encoding.NewDecoder().Reader(input), nil
}

func newDecoder(text []byte, charsets charsetReader) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = charsets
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
func locate(text []byte, charsets charsetReader, unplaced error) error {
	for decoder := newDecoder(text, charsets); ; {
		if _, err := decoder.Token(); err == io.EOF {
			return unplaced
		} else if err != nil {
			return err
		}
	}
}
