package cpnxml

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

const usualDoctype = `DOCTYPE workspaceElements PUBLIC "-//CPN//DTD CPNXML 1.0//EN" "http://cpntools.org/DTD/6/cpn.dtd"`

// envelope is how a file is written, apart from its elements. It travels in the net's kept XML.
type envelope struct {
	doctype string
	crlf    bool
	// finalBreak ends the last line, which CPN Tools does not.
	finalBreak bool
	// rawBreaks leaves a line break in an attribute as it is, as CPN Tools does, though XML takes it for a blank.
	rawBreaks bool
	// openNames writes an empty name as <text></text>, as CPN Tools does once the user has touched it.
	openNames bool
	// commentOnly writes the data block as a bare comment, as the first release of cpnx did.
	commentOnly bool
}

const (
	markDoctype = "_doctype"
	markLines   = "_lines"
)

func envelopeOfFile(data []byte, doc *etree.Document) envelope {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	e := envelope{
		crlf:       bytes.HasSuffix(firstLine, []byte("\r")),
		finalBreak: bytes.HasSuffix(data, []byte("\n")),
		rawBreaks:  !bytes.Contains(data, []byte("&#")),
		openNames:  bytes.Contains(data, []byte("<text></text>")),
	}
	for _, token := range doc.Child {
		if directive, ok := token.(*etree.Directive); ok {
			e.doctype = strings.Join(strings.Fields(directive.Data), " ")
		}
	}
	return e
}

func (e *envelope) flags() map[string]*bool {
	return map[string]*bool{
		"crlf": &e.crlf, "final": &e.finalBreak, "raw": &e.rawBreaks, "open": &e.openNames, "comment": &e.commentOnly,
	}
}

func (e envelope) store(keptXML *etree.Element) {
	if e.doctype != usualDoctype {
		keptXML.CreateAttr(markDoctype, e.doctype)
	}
	var set []string
	for _, name := range slices.Sorted(maps.Keys(e.flags())) {
		if *e.flags()[name] {
			set = append(set, name)
		}
	}
	if len(set) > 0 {
		keptXML.CreateAttr(markLines, strings.Join(set, " "))
	}
}

func storedEnvelope(keptXML *etree.Element) envelope {
	e := envelope{doctype: usualDoctype}
	if keptXML == nil {
		return e
	}
	if doctype := keptXML.SelectAttrValue(markDoctype, usualDoctype); doctype == "" ||
		plainDoctype.MatchString(doctype) {
		e.doctype = doctype
	}
	for name := range strings.FieldsSeq(keptXML.SelectAttrValue(markLines, "")) {
		if flag := e.flags()[name]; flag != nil {
			*flag = true
		}
	}
	return e
}

// plainDoctype matches a document type that has no internal subset, in ASCII.
var plainDoctype = regexp.MustCompile(`^DOCTYPE \w+( PUBLIC| SYSTEM)?( "[ !#-~]*"| '[ -&(-~]*')*$`)
