package cpnxml

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// Kept XML says how an object's element in a file differs from its rendering. It mirrors the rendered element:
// an attribute replaces or adds one of that name, and a child stands for the rendered child with that key. Only
// what differs is there. The names below say the rest.
const (
	keptFormat = "cpn"

	markIf    = "_if"    // checksum of the node's model values; other spellings of them hold only while it matches
	markWhile = "_while" // checksum of the node's basis; nothing here holds unless it matches
	markIndex = "_n"     // which of the children with this key is meant, if not the first
	markTag   = "_tag"   // the tag, if it differs
	markAttrs = "_attrs" // the names of the attributes, if some are missing or out of order
	markOrder = "_order" // the keys of the children likewise, as in "pageattr place*12 + arc*20"
	markLead  = "_lead"  // white space before the text, spelled with the letters of padCodes
	markTrail = "_trail" // and after it
	markText  = "_text"  // an element that holds a text that differs in more than that
	markExtra = "_extra" // an element that holds the children that the rendering lacks
	markNote  = "_comment"
	markID    = "_id" // the id in the file of an object that cpnx gave a new id or name

	orderExtra = "+" // in markOrder, the next of the extra children
)

var (
	padCodes  = strings.NewReplacer(" ", "s", "\t", "t", "\r", "r", "\n", "n")
	padBlanks = map[rune]string{'s': " ", 't': "\t", 'r': "\r", 'n': "\n"}
)

// keep stores with the object how its element in the file differs from its rendering.
func keep(o *object, actual *node) {
	keptXML := etree.NewElement(keptFormat)
	difference(keptXML, o.render(), actual)
	*o.kept = cpn.Kept{{Format: keptFormat, XML: keptXML}}
}

func difference(out *etree.Element, rendered, actual *node) {
	if actual.tag != rendered.tag {
		out.CreateAttr(markTag, actual.tag)
	}
	respelled := attrDifference(out, rendered, actual)
	if textDifference(out, rendered, actual) || respelled {
		out.CreateAttr(markIf, rendered.valueChecksum())
	}
	childDifference(out, rendered, actual)
	if rendered.basis != "" && !isEmpty(out) {
		out.CreateAttr(markWhile, rendered.basis)
	}
}

func isEmpty(e *etree.Element) bool { return len(e.Attr) == 0 && len(e.Child) == 0 }

// attrDifference reports whether the difference touches a value of the model.
func attrDifference(out *etree.Element, rendered, actual *node) (respelled bool) {
	sameNames := len(actual.attrs) >= len(rendered.attrs)
	for i, a := range actual.attrs {
		sameNames = sameNames && (i >= len(rendered.attrs) || rendered.attrs[i].name == a.name)
		if usual := rendered.find(a.name); usual == nil || usual.value != a.value {
			setAttr(out, a)
			respelled = respelled || usual != nil && usual.origin != customary
		}
	}
	if sameNames {
		return respelled
	}
	names := make([]string, len(actual.attrs))
	for i, a := range actual.attrs {
		names[i] = a.name
	}
	out.CreateAttr(markAttrs, strings.Join(names, " "))
	return respelled || slices.ContainsFunc(rendered.attrs, func(a attr) bool {
		return a.origin == modelled && actual.find(a.name) == nil
	})
}

// setAttr adds an attribute without etree's search for one of the same name.
func setAttr(out *etree.Element, a attr) {
	out.Attr = append(out.Attr, etree.Attr{Key: escapeName(a.name), Value: a.value})
}

// textDifference reports whether the difference touches a value of the model.
func textDifference(out *etree.Element, rendered, actual *node) (respelled bool) {
	if actual.text == rendered.text {
		return false
	}
	if actual.content() != rendered.text {
		out.CreateElement(markText).SetText(actual.text)
		return rendered.textOrigin != customary
	}
	start := len(actual.text) - len(strings.TrimLeft(actual.text, blanks))
	if lead := actual.text[:start]; lead != "" {
		out.CreateAttr(markLead, padCodes.Replace(lead))
	}
	if trail := actual.text[start+len(rendered.text):]; trail != "" {
		out.CreateAttr(markTrail, padCodes.Replace(trail))
	}
	return false
}

func childDifference(out *etree.Element, rendered, actual *node) {
	if len(rendered.children)+len(actual.children) == 0 {
		return
	}
	byKey, used := rendered.childrenByKey(), map[string]int{}
	order, extras := make([]string, 0, len(actual.children)), []*node(nil)
	inOrder := len(actual.children) >= len(rendered.children)
	for i, child := range actual.children {
		index := used[child.key]
		if index >= len(byKey[child.key]) {
			order, extras = append(order, orderExtra), append(extras, child)
			inOrder = inOrder && i >= len(rendered.children)
			continue
		}
		counterpart := byKey[child.key][index]
		order, used[child.key] = append(order, child.key), index+1
		inOrder = inOrder && counterpart == rendered.children[i]
		if counterpart.object != nil {
			keep(counterpart.object, child)
			continue
		}
		part := etree.NewElement(child.key)
		difference(part, counterpart, child)
		if !isEmpty(part) {
			if index > 0 {
				part.CreateAttr(markIndex, strconv.Itoa(index))
			}
			out.AddChild(part)
		}
	}
	if !inOrder {
		out.CreateAttr(markOrder, runs(order))
	}
	if len(extras) > 0 {
		embedAll(out.CreateElement(markExtra), extras)
	}
}

func (n *node) childrenByKey() map[string][]*node {
	byKey := map[string][]*node{}
	for _, child := range n.children {
		byKey[child.key] = append(byKey[child.key], child)
	}
	return byKey
}

// runs joins keys, writing n equal ones as "key*n".
func runs(keys []string) string {
	var parts []string
	for start, end := 0, 0; start < len(keys); start = end {
		for end < len(keys) && keys[end] == keys[start] {
			end++
		}
		if end-start == 1 {
			parts = append(parts, keys[start])
		} else {
			parts = append(parts, keys[start]+"*"+strconv.Itoa(end-start))
		}
	}
	return strings.Join(parts, " ")
}

// embedAll copies nodes whole, with no text beside an element.
func embedAll(parent *etree.Element, nodes []*node) {
	for _, n := range nodes {
		e := parent.CreateElement(escapeName(n.tag))
		for _, a := range n.attrs {
			setAttr(e, a)
		}
		if n.text != "" && len(n.children) > 0 {
			e.CreateElement(markText).SetText(n.text)
		} else if n.text != "" {
			e.SetText(n.text)
		}
		embedAll(e, n.children)
	}
}

// escapeName keeps a file's names apart from the marks, and out of the namespaces of a format that carries them.
func escapeName(name string) string {
	switch {
	case name == tagComment:
		return markNote
	case strings.HasPrefix(name, "_") || name == "xmlns" || strings.Contains(name, ":"):
		return "__" + strings.ReplaceAll(name, ":", "·")
	}
	return name
}

// unescapeName undoes escapeName. It is empty for a mark.
func unescapeName(name string) string {
	switch escaped, found := strings.CutPrefix(name, "__"); {
	case found:
		return strings.ReplaceAll(escaped, "·", ":")
	case name == markNote:
		return tagComment
	case strings.HasPrefix(name, "_"):
		return ""
	}
	return name
}

func (n *node) valueChecksum() string {
	var values strings.Builder
	for _, a := range n.attrs {
		if a.origin != customary {
			values.WriteString(a.value + "\x00")
		}
	}
	return checksum(values.String() + n.text)
}

// checksum is short, and starts with a letter so that no tool takes it for a number.
func checksum(text string) string { return fmt.Sprintf("x%08x", crc32.ChecksumIEEE([]byte(text))) }
