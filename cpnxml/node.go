package cpnxml

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// node is an XML element as CPN Tools sees it: attributes, one text and children. It comes from a file, or is
// rendered from the model. The methods that look things up accept a nil node, which stands for a missing element.
type node struct {
	tag string
	// key pairs the node of a file with a rendered one. It is the tag in lower case, unless the tag does not tell.
	key      string
	attrs    []attr
	text     string
	children []*node

	// The rest is set only on rendered nodes.

	// textOrigin says where the text comes from.
	textOrigin origin
	// basis is the part of the model, beyond the node's own values, that their spelling depends on.
	basis string
	// object is set on a stand-in for an object of the model, which is rendered on demand.
	object *object
}

type attr struct {
	name, value string
	origin      origin
}

// origin says how a rendered value relates to the model.
type origin uint8

const (
	customary origin = iota // the model does not hold it, so kept XML may replace it
	defaulted               // it stands for the model's zero value, so a file may leave it out
	modelled                // the model holds it
)

// object is a part of the net that has kept XML of its own.
type object struct {
	kept   *cpn.Kept
	render func() *node
}

// Keys that are not tags.
const (
	keyDeclaration = "declaration"
	keyRealTime    = "realtimestamp"
	keyIgnored     = "ignored" // an element that CPN Tools skips on loading
	tagComment     = "!--"
)

// element makes a node with attributes given as names and values in turn.
func element(tag string, attrs ...string) *node {
	n := &node{tag: tag, key: strings.ToLower(tag), attrs: make([]attr, 0, len(attrs)/2)}
	for i := 0; i < len(attrs); i += 2 {
		n.attrs = append(n.attrs, attr{name: attrs[i], value: attrs[i+1]})
	}
	return n
}

// sized makes a node with a tag in lower case, and room for so many attributes.
func sized(tag string, attrs int) *node {
	return &node{tag: tag, key: tag, attrs: make([]attr, 0, attrs)}
}

func leaf(tag, text string) *node {
	n := element(tag)
	n.text = text
	return n
}

// add appends those of the children that are not nil.
func (n *node) add(children ...*node) *node {
	n.children = slices.Grow(n.children, len(children))
	for _, child := range children {
		if child != nil {
			n.children = append(n.children, child)
		}
	}
	return n
}

func fromXML(e *etree.Element) *node {
	n := &node{tag: e.FullTag(), key: strings.ToLower(e.FullTag()), attrs: make([]attr, len(e.Attr))}
	for i, a := range e.Attr {
		n.attrs[i] = attr{name: a.FullKey(), value: a.Value}
	}
	var text strings.Builder
	for _, token := range e.Child {
		switch token := token.(type) {
		case *etree.Element:
			n.add(fromXML(token))
		case *etree.Comment:
			n.add(leaf(tagComment, token.Data))
		case *etree.CharData:
			if len(e.Child) == 1 || text.Len() > 0 || trim(token.Data) != "" {
				text.WriteString(token.Data)
			}
		}
	}
	n.text = text.String()
	if len(n.children) > 0 {
		n.text = withoutIndents(n.text, len(n.children)+1)
	}
	return n
}

// withoutIndents removes the line breaks and indents that stand before the last few tags.
func withoutIndents(text string, tags int) string {
	for range tags {
		text = strings.TrimSuffix(strings.TrimRight(text, " \t"), "\n")
	}
	return text
}

const blanks = " \t\r\n"

func trim(text string) string { return strings.Trim(text, blanks) }

func (n *node) child(key string) *node {
	for child := range n.all(key) {
		return child
	}
	return nil
}

func (n *node) all(key string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.children {
			if child.key == key && !yield(child) {
				return
			}
		}
	}
}

// content is the text as CPN Tools reads it.
func (n *node) content() string {
	if n == nil {
		return ""
	}
	return trim(n.text)
}

func (n *node) contents(key string) []string {
	var texts []string
	for child := range n.all(key) {
		texts = append(texts, child.content())
	}
	return texts
}

func (n *node) find(name string) *attr {
	if n != nil {
		if i := slices.IndexFunc(n.attrs, func(a attr) bool { return a.name == name }); i >= 0 {
			return &n.attrs[i]
		}
	}
	return nil
}

func (n *node) get(name string) string {
	if a := n.find(name); a != nil {
		return a.value
	}
	return ""
}

// number reads an attribute, with a point or a comma. As in CPN Tools, what is no number is zero.
func (n *node) number(name string) float64 {
	value, err := strconv.ParseFloat(strings.Replace(trim(n.get(name)), ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > 1e15 {
		return 0
	}
	return value
}

func isTrue(text string) bool { return strings.EqualFold(trim(text), "true") }
