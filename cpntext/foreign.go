package cpntext

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// The foreign section holds what other tools go by: their ids for the nodes, and their kept XML. What CPN Tools keeps
// is only about its editor, and is left out.

func (r *reader) foreignLine(c *cursor) {
	if r.formatting {
		c.skim()
		return
	}
	switch choice(c, []string{"net", "page", "node", "arc"}) {
	case "net":
		r.foreignData(c, &r.net.ID, &r.net.Kept)
	case "page":
		r.foreignData(c, nil, &r.page().Kept)
	case "node":
		p := r.page()
		handle := c.name("a place or transition")
		r.later(stageIDs, func() { r.foreignNode(c, r.node(p, handle)) })
	case "arc":
		p := r.page()
		r.later(stageRest, func() {
			if arc := r.mentionedArc(c, p, "foreign"); arc != nil {
				r.foreignData(c, nil, &arc.Kept)
			}
		})
	}
}

func (r *reader) foreignNode(c *cursor, n *node) {
	if n == nil {
		return
	}
	id := ""
	r.foreignData(c, &id, n.kept())
	if r.ids[id] {
		r.report(name{entry: c.entry, at: c.entry.first().text}, "duplicate-id",
			fmt.Sprintf("another node has the id %q", id), "")
	} else if id != "" {
		*n.id() = r.freeID(id)
		r.foreignIDs[id] = true
	}
}

func (n *node) kept() *cpn.Kept {
	if n.place != nil {
		return &n.place.Kept
	}
	return &n.transition.Kept
}

func (r *reader) foreignData(c *cursor, id *string, kept *cpn.Kept) {
	for !c.done() {
		if id != nil && c.accept("id") {
			*id = c.name("an id").text
			continue
		}
		format := c.name("the name of a format")
		xml := c.name("XML, in quotes")
		if c.failed {
			return
		}
		doc, err := xmlio.Parse([]byte(xml.text), r.limits)
		if _, tooDeep := errors.AsType[*cpn.LimitError](err); tooDeep {
			r.stop = err
			return
		} else if err != nil {
			c.fail(xml.at, "", "this is no XML: %v", err)
			return
		}
		*kept = append(*kept, cpn.Remainder{Format: format.text, XML: doc.Root()})
	}
}

// editorID matches the ids that CPN Tools makes up, which mean nothing to people or to other tools.
var editorID = regexp.MustCompile(`^(?i:ID)\d+$`)

func (w *writer) foreign(index int, s *sheet) {
	var lines []string
	if data := w.keptXML(s.Kept); data != "" {
		lines = append(lines, "page"+data)
	}
	for _, n := range s.nodes {
		data := w.keptXML(n.kept)
		usual := n.id == usualID(index, s.handle, n.handle) || editorID.MatchString(n.id) && !w.keepsIDs
		if !usual && n.id != "" && !w.ids[n.id] {
			w.ids[n.id] = true
			data = " id " + spell(n.id) + data
		}
		if data != "" {
			lines = append(lines, "node "+spell(n.handle)+data)
		}
	}
	for _, line := range s.arcLines(func(arc *cpn.Arc) string { return w.keptXML(arc.Kept) }) {
		lines = append(lines, "arc "+line)
	}
	w.section("foreign", lines)
}

func (w *writer) keptXML(kept cpn.Kept) string {
	text := ""
	for _, r := range kept {
		if r.Format == "cpn" || r.XML == nil {
			continue
		}
		e := r.XML.Copy()
		if !w.options.Positions && dropGraphics(e) {
			continue
		}
		var xml strings.Builder
		e.WriteTo(&xml, &etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true, AttrSingleQuote: true})
		text += " " + spell(r.Format) + " " + strconv.Quote(xml.String())
	}
	return text
}

// dropGraphics removes the standard graphics under e, and reports whether e held nothing else.
func dropGraphics(e *etree.Element) bool {
	dropped := false
	for _, child := range e.ChildElements() {
		if child.Tag == "graphics" || child.Tag != "toolspecific" && dropGraphics(child) {
			e.RemoveChild(child)
			dropped = true
		}
	}
	return dropped && len(e.Attr)+len(e.Child) == 0
}
