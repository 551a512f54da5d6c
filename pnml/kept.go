package pnml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// The reader marks as taken each element and attribute that it puts into the model, so that what is left of an object
// is its kept XML. The writer does the same to a copy of the kept XML, as it finds a standard place for each part.
// All of these functions take a nil element for a missing one.

func markTaken(e *etree.Element) {
	if e != nil {
		e.Tag = ""
	}
}

func child(e *etree.Element, tag string) *etree.Element {
	if e != nil {
		for _, c := range e.Child {
			if c, ok := c.(*etree.Element); ok && c.Tag == tag {
				return c
			}
		}
	}
	return nil
}

func children(e *etree.Element, tag string) []*etree.Element {
	var found []*etree.Element
	if e != nil {
		for _, c := range e.Child {
			if c, ok := c.(*etree.Element); ok && c.Tag == tag {
				found = append(found, c)
			}
		}
	}
	return found
}

func take(e *etree.Element, tag string) *etree.Element {
	c := child(e, tag)
	markTaken(c)
	return c
}

func lookup(e *etree.Element, name string) (value string, found bool) {
	if e != nil {
		for i := range e.Attr {
			if a := &e.Attr[i]; a.Key == name && a.Space == "" {
				return a.Value, true
			}
		}
	}
	return "", false
}

func attr(e *etree.Element, name string) string {
	value, _ := lookup(e, name)
	return value
}

func takeAttr(e *etree.Element, name string) string {
	value, found := lookup(e, name)
	if found {
		e.Attr = slices.DeleteFunc(e.Attr, func(a etree.Attr) bool { return a.Key == name && a.Space == "" })
	}
	return value
}

func text(e *etree.Element) string {
	if e == nil {
		return ""
	}
	return e.Text()
}

// valueOf returns the element that holds a label's text, which PIPE calls value.
func valueOf(label *etree.Element) *etree.Element {
	return cmp.Or(child(label, "text"), child(label, "value"))
}

func labelText(label *etree.Element) string { return strings.TrimSpace(text(valueOf(label))) }

func takeLabelText(label *etree.Element) string {
	defer markTaken(valueOf(label))
	return labelText(label)
}

// isFrame reports whether an element of this tag means nothing once it is empty.
func isFrame(tag string) bool {
	switch tag {
	case "name", "type", "arctype", "initialMarking", "inscription", "condition", "graphics", "line", "fill":
		return true
	}
	return false
}

func isNamespace(a etree.Attr) bool { return a.Space == "xmlns" || a.Space == "" && a.Key == "xmlns" }

// untaken copies what is left of e, or returns nil if nothing is.
func untaken(e *etree.Element, tag string) *etree.Element {
	if e == nil {
		return nil
	}
	var rest *etree.Element
	need := func() *etree.Element {
		if rest == nil {
			rest = etree.NewElement(tag)
		}
		return rest
	}
	for i, a := range e.Attr {
		if !isNamespace(a) {
			need().CreateAttr(a.FullKey(), a.Value)
			declarePrefix(rest, a.Space, e.Attr[i].NamespaceURI())
		}
	}
	for _, token := range e.Child {
		switch c := token.(type) {
		case *etree.CharData:
			if trimmed := strings.TrimSpace(c.Data); trimmed != "" {
				need().CreateText(trimmed)
			}
		case *etree.Element:
			if isFrame(c.Tag) {
				if left := untaken(c, c.Tag); left != nil {
					need().AddChild(left)
				}
			} else if c.Tag != "" {
				need().AddChild(detach(c, e.NamespaceURI()))
			}
		}
	}
	return rest
}

// detach copies an element with the prefixes that it needs. The document's own namespace is left implicit.
func detach(e *etree.Element, own string) *etree.Element {
	c := etree.NewElement(e.FullTag())
	uri := e.NamespaceURI()
	if uri == own {
		c.Space = ""
	}
	for i, a := range e.Attr {
		if !isNamespace(a) || a.Value != own && a.Value != "" {
			c.CreateAttr(a.FullKey(), a.Value)
			declarePrefix(c, a.Space, e.Attr[i].NamespaceURI())
		}
	}
	declarePrefix(c, c.Space, uri)
	hasElements := len(e.ChildElements()) > 0
	for _, token := range e.Child {
		switch token := token.(type) {
		case *etree.Element:
			if token.Tag != "" {
				c.AddChild(detach(token, own))
			}
		case *etree.CharData:
			if !hasElements || !token.IsWhitespace() {
				c.CreateText(token.Data)
			}
		case *etree.Comment:
			c.CreateComment(token.Data)
		}
	}
	return c
}

func declarePrefix(e *etree.Element, prefix, uri string) {
	if prefix != "" && prefix != "xml" && prefix != "xmlns" {
		e.CreateAttr("xmlns:"+prefix, cmp.Or(uri, "urn:undeclared:"+prefix))
	}
}

// merge adds a copy of the content of from to e.
func merge(e, from *etree.Element) {
	for _, a := range from.Attr {
		e.CreateAttr(a.FullKey(), a.Value)
	}
	for _, token := range from.Child {
		switch c := token.(type) {
		case *etree.CharData:
			e.CreateText(c.Data)
		case *etree.Element:
			if same := child(e, c.Tag); same != nil && isFrame(c.Tag) {
				merge(same, c)
			} else {
				e.AddChild(c.Copy())
			}
		}
	}
}

// copyOfKept returns a copy of our kept XML that the writer may take parts from.
func copyOfKept(kept cpn.Kept) *etree.Element {
	if rest := kept.Of(format); rest != nil {
		return rest.Copy()
	}
	return nil
}
