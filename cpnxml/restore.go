package cpnxml

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// expand renders the object that n stands in for, with its kept XML put back. Any other node is returned as it is.
func (n *node) expand() *node {
	if n.object == nil {
		return n
	}
	rendered := n.object.render()
	if keptXML := n.object.kept.Of(keptFormat); keptXML != nil {
		rendered.restore(keptXML)
	}
	return rendered
}

// restore applies as much of kept XML as still agrees with the model.
func (n *node) restore(keptXML *etree.Element) {
	if keptXML.SelectAttrValue(markWhile, n.basis) != n.basis {
		return
	}
	guard := keptXML.SelectAttr(markIf)
	unchanged := guard != nil && guard.Value == n.valueChecksum()
	if tag := keptXML.SelectAttrValue(markTag, ""); isName(tag) {
		n.tag = tag
	}
	n.restoreAttrs(keptXML, unchanged)
	if text := keptXML.SelectElement(markText); text != nil && (unchanged || n.textOrigin == customary) {
		n.text = text.Text()
	} else {
		n.text = padding(keptXML, markLead) + n.text + padding(keptXML, markTrail)
	}
	n.restoreChildren(keptXML)
}

func padding(keptXML *etree.Element, mark string) string {
	var pad strings.Builder
	for _, code := range keptXML.SelectAttrValue(mark, "") {
		pad.WriteString(padBlanks[code])
	}
	return pad.String()
}

func (n *node) restoreAttrs(keptXML *etree.Element, unchanged bool) {
	rendered := &node{attrs: n.attrs[:len(n.attrs):len(n.attrs)]}
	var added []attr
	for _, a := range plainAttrs(keptXML) {
		if usual := rendered.find(a.name); usual == nil {
			added = append(added, a)
		} else if unchanged || usual.origin == customary {
			usual.value = a.value
		}
	}
	n.attrs = append(n.attrs, added...)
	order := keptXML.SelectAttr(markAttrs)
	if order == nil {
		return
	}
	names, rank := strings.Fields(order.Value), map[string]int{}
	for i, name := range names {
		rank[name] = i - len(names) // below zero, so that those not listed come last
	}
	n.attrs = slices.DeleteFunc(n.attrs, func(a attr) bool {
		return rank[a.name] == 0 && (unchanged || a.origin != modelled)
	})
	slices.SortStableFunc(n.attrs, func(a, b attr) int { return rank[a.name] - rank[b.name] })
}

func plainAttrs(e *etree.Element) []attr {
	var attrs []attr
	for _, a := range e.Attr {
		// A namespace declaration here was added by a format that carried the kept XML.
		if name := unescapeName(a.Key); isName(name) && a.Space == "" && a.Key != "xmlns" {
			attrs = append(attrs, attr{name: name, value: a.Value})
		}
	}
	return attrs
}

func (n *node) restoreChildren(keptXML *etree.Element) {
	order := keptXML.SelectAttr(markOrder)
	if len(keptXML.Child) == 0 && order == nil {
		return
	}
	byKey := n.childrenByKey()
	for part := range keptXML.ChildElementsSeq() {
		index, _ := strconv.Atoi(part.SelectAttrValue(markIndex, "0"))
		if same := byKey[part.Tag]; 0 <= index && index < len(same) && same[index].object == nil {
			same[index].restore(part)
		}
	}
	var extras []*node
	if embedded := keptXML.SelectElement(markExtra); embedded != nil {
		extras = extractAll(embedded)
	}
	if order == nil {
		n.children = append(n.children, extras...)
		return
	}
	byKey[orderExtra] = extras
	n.reorder(order.Value, byKey)
}

// reorder lists the children as order does. A rendered child that it does not list is left out, unless it holds
// a part of the model. Then it follows the last listed child with its key, or else all of them.
func (n *node) reorder(order string, pending map[string][]*node) {
	rendered, last := n.children, map[string]*node{}
	var listed []*node
	for run := range strings.FieldsSeq(order) {
		key, times, repeated := strings.Cut(run, "*")
		count := 1
		if repeated {
			count, _ = strconv.Atoi(times)
		}
		if count = min(count, len(pending[key])); count > 0 {
			listed, last[key] = append(listed, pending[key][:count]...), pending[key][count-1]
			pending[key] = pending[key][count:]
		}
	}
	unlisted := map[string][]*node{}
	for key, nodes := range pending {
		if key != orderExtra {
			unlisted[key] = slices.DeleteFunc(nodes, func(child *node) bool { return !child.holdsModel() })
		}
	}
	n.children = make([]*node, 0, len(listed))
	for _, child := range listed {
		switch {
		case last[child.key] == child:
			n.add(child).add(unlisted[child.key]...)
			delete(unlisted, child.key)
		case last[child.key] != nil || len(unlisted[child.key]) == 0:
			n.add(child)
		} // else an extra child that had no meaning gives way to one that has
	}
	for _, child := range rendered {
		n.add(unlisted[child.key]...)
		delete(unlisted, child.key)
	}
}

func (n *node) holdsModel() bool {
	return n.object != nil || n.textOrigin == modelled ||
		slices.ContainsFunc(n.attrs, func(a attr) bool { return a.origin == modelled }) ||
		slices.ContainsFunc(n.children, (*node).holdsModel)
}

// extractAll undoes embedAll.
func extractAll(parent *etree.Element) []*node {
	var nodes []*node
	for e := range parent.ChildElementsSeq() {
		tag := unescapeName(e.Tag)
		if tag != tagComment && !isName(tag) {
			continue
		}
		n := element(tag)
		n.attrs, n.children = plainAttrs(e), extractAll(e)
		if text := e.SelectElement(markText); text != nil {
			n.text = text.Text()
		} else if len(n.children) == 0 {
			n.text = e.Text()
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// isName reports whether text can be written as the name of an element or attribute, in Latin-1.
func isName(text string) bool {
	for i, r := range text {
		starts := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' || r == ':' ||
			'À' <= r && r <= 'ÿ' && r != '×' && r != '÷'
		if !starts && (i == 0 || !strings.ContainsRune("0123456789-.·", r)) {
			return false
		}
	}
	return text != ""
}
