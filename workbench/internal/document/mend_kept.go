package document

import (
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// mendKept takes what is gone out of CPN Tools' windows, groups and guide lines, since it crashes on some of them.
func (d *draft) mendKept(before *cpn.Net, old index) {
	gone := map[string]bool{}
	for id, was := range old {
		if now, found := d.objects[id]; !found || was.page != nil && now.page != nil && was.page.ID != now.page.ID {
			gone[id] = true
			markParts(was, gone)
		}
	}
	markInstances(before.Instances, func(id string) { gone[id] = true })
	markInstances(d.net.Instances, func(id string) { delete(gone, id) })
	if len(gone) == 0 {
		return
	}
	forget(d.net.Kept, gone)
	for _, page := range d.net.Pages {
		forget(page.Kept, gone)
	}
}

// markParts adds the ids of an object's inscriptions and bends, which groups refer to as well.
func markParts(o object, gone map[string]bool) {
	var kept cpn.Kept
	switch {
	case o.place != nil:
		kept = o.place.Kept
	case o.transition != nil:
		kept = o.transition.Kept
	case o.arc != nil:
		kept = o.arc.Kept
	}
	if xml := kept.Of("cpn"); xml != nil {
		for _, part := range xml.FindElements(".//*[@id]") {
			gone[part.SelectAttrValue("id", "")] = true
		}
	}
}

func markInstances(instances []*cpn.Instance, mark func(id string)) {
	for _, instance := range instances {
		mark(instance.ID)
		markInstances(instance.Children, mark)
	}
}

// references gives, by its tag, the attribute with which an element of a .cpn file refers to an object.
var references = map[string]string{
	"cpnsheet": "instance", "textsheet": "decl", "group_elm": "idref", "guideline_elm": "idref",
}

func forget(kept cpn.Kept, gone map[string]bool) {
	for i, remainder := range kept {
		if remainder.Format != "cpn" || remainder.XML == nil {
			continue
		}
		if mended := remainder.XML.Copy(); dropReferences(mended, gone) {
			kept[i].XML = mended
		}
	}
}

func dropReferences(parent *etree.Element, gone map[string]bool) (dropped bool) {
	for _, child := range parent.ChildElements() {
		tag := strings.ToLower(child.Tag)
		refers := references[tag] != "" && gone[child.SelectAttrValue(references[tag], "")]
		if !refers && !dropReferences(child, gone) {
			continue
		}
		dropped = true
		if refers || tag == "cpnbinder" && !restack(child) {
			parent.RemoveChild(child)
		}
	}
	return dropped
}

// restack gives a window that has lost sheets a new order for the rest, and reports whether there are any.
func restack(binder *etree.Element) bool {
	sheets := len(binder.FindElements("sheets/*"))
	if order := binder.SelectElement("zorder"); order != nil {
		for at, position := range order.ChildElements() {
			position.CreateAttr("value", strconv.Itoa(at))
			if at >= sheets {
				order.RemoveChild(position)
			}
		}
	}
	return sheets > 0
}
