package pnml

import (
	"fmt"
	"strconv"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
)

// sheet is a page of the file: a page as drawn, or a copy that spells out a further instance of it for other tools.
type sheet struct {
	*cpn.Page
	id string
	// number counts the page's instances from 1, and first is the sheet of the first.
	number int
	first  *sheet
	// The ids in the file.
	placeIDs      map[*cpn.Place]string
	transitionIDs map[*cpn.Transition]string
	arcIDs        []string
}

type sheetPlace struct {
	*sheet
	place *cpn.Place
}

func (s *sheet) isCopy() bool { return s.number > 1 }

func (h *highLevel) listSheets() {
	firsts, sheets := map[*cpn.Page]*sheet{}, map[*check.PageInstance]*sheet{}
	for _, page := range h.net.Pages {
		s := &sheet{Page: page, number: 1}
		firsts[page] = s
		h.sheets = append(h.sheets, s)
		s.first = s
	}
	h.placeIDs = map[string]bool{}
	h.nameSheets(h.sheets)
	for _, instance := range h.terms.Flat.Pages {
		sheets[instance] = firsts[instance.Page]
		if instance.Number > 1 {
			sheets[instance] = &sheet{Page: instance.Page, number: instance.Number, first: firsts[instance.Page]}
			h.sheets = append(h.sheets, sheets[instance])
		}
	}
	h.nameSheets(h.sheets[len(h.net.Pages):])
	h.shared = map[sheetPlace]sheetPlace{}
	for _, place := range h.terms.Flat.Places {
		if len(place.Members) > 1 {
			marked := place.Marked()
			for _, member := range place.Members {
				if member != marked {
					h.shared[sheetPlace{sheets[member.PageInstance],
						member.Node}] = sheetPlace{sheets[marked.PageInstance], marked.Node}
				}
			}
		}
	}
}

// nameSheets hands out ids. Where two are equal, a node keeps its own before a page or an arc does, as in reading.
func (h *highLevel) nameSheets(sheets []*sheet) {
	for _, s := range sheets {
		s.placeIDs, s.transitionIDs = make(map[*cpn.Place]string, len(s.Places)), make(map[*cpn.Transition]string,
			len(s.Transitions))
		for _, p := range s.Places {
			s.placeIDs[p], h.placeIDs[p.ID] = h.instanceID(p.ID, p.Original, s.number), true
		}
		for _, t := range s.Transitions {
			s.transitionIDs[t] = h.instanceID(t.ID, t.Original, s.number)
		}
	}
	for _, s := range sheets {
		s.id = h.instanceID(s.ID, s.Original, s.number)
	}
	for _, s := range sheets {
		for _, a := range s.Arcs {
			s.arcIDs = append(s.arcIDs, h.instanceID(a.ID, a.Original, s.number))
		}
	}
}

func (d *document) instanceID(id string, original cpn.Original, number int) string {
	id = restored(original.ID, id)
	if number > 1 {
		id += "." + strconv.Itoa(number)
	}
	return d.newID(id)
}

// pages writes the sheets, each inside the one that it came in, where their order allows that.
func (h *highLevel) pages() {
	if len(h.sheets) == 0 {
		h.Open("page", "id", h.newID("page"))
		h.openOurs()
		h.Empty("placeholder")
		h.Close()
		h.Close()
	}
	var open []string
	for _, s := range h.sheets {
		rest := s.copyOfKept(s.Kept)
		for len(open) > 0 && open[len(open)-1] != attr(rest, parentAttribute) {
			open = open[:len(open)-1]
			h.Close()
		}
		if len(open) > 0 {
			takeAttr(rest, parentAttribute)
		}
		open = append(open, s.id)
		h.openPage(s, rest)
	}
	for range open {
		h.Close()
	}
}

// copyOfKept returns kept XML to write, which a copy has none of.
func (s *sheet) copyOfKept(kept cpn.Kept) *etree.Element {
	if s.isCopy() {
		return nil
	}
	return copyOfKept(kept)
}

func (h *highLevel) openPage(s *sheet, rest *etree.Element) {
	h.Open("page", "id", s.id)
	name := restored(s.Original.Name, s.Name)
	if s.isCopy() {
		h.name(fmt.Sprintf("%s (%d)", name, s.number), nil)
	} else {
		h.name(name, rest)
	}
	objects := len(s.Places)
	places, transitions := map[string]*cpn.Place{}, map[string]*cpn.Transition{}
	for _, p := range s.Places {
		places[p.ID] = p
		h.place(s, p)
	}
	for _, t := range s.Transitions {
		transitions[t.ID] = t
		if t.Substitution == nil {
			objects++
			h.transition(s, "transition", t)
		} else if !s.isCopy() {
			h.openOurs()
			h.transition(s, "substitutionTransition", t)
			h.Close()
		}
	}
	for i, a := range s.Arcs {
		if h.ctx.Err() != nil {
			return
		}
		objects += h.arc(s, s.arcIDs[i], a, places[a.Place], transitions[a.Transition])
	}
	h.otherTools(rest)
	h.openOurs()
	defer h.Close()
	if s.isCopy() {
		h.Empty("copy", "of", s.first.id, "objects", strconv.Itoa(objects))
		return
	}
	h.identity(s.id, s.ID, s.Name, s.Original)
	for _, note := range s.Notes {
		h.note(note)
	}
	h.writeKept(s.Kept, rest)
}

func (d *document) note(note *cpn.Note) {
	d.Open("note", nonEmpty("id", note.ID, "kind", string(note.Kind))...)
	d.Text("text", note.Text)
	d.shape(note.Shape, nil)
	d.openOurs()
	d.exactShape(note.Shape)
	d.writeKept(note.Kept, note.Kept.Of(format))
	d.Close()
	d.Close()
}

// arc writes an arc, and returns the number of standard arcs that this took. An end is nil if it is not on the page.
func (h *highLevel) arc(s *sheet, id string, a *cpn.Arc, place *cpn.Place, t *cpn.Transition) int {
	if _, known := directions[a.Kind]; !known || place == nil || t == nil || t.Substitution != nil {
		if !s.isCopy() {
			h.looseArc(id, a, place == nil || t == nil)
		}
		return 0
	}
	rest := s.copyOfKept(a.Kept)
	label := inscription{
		Label: a.Inscription, anchor: middle(t.Shape.Center, a.Bends, place.Shape.Center), term: h.terms.Arcs[a],
	}
	h.openArc(id, s.placeIDs[place], s.transitionIDs[t], directions[a.Kind], a, rest)
	h.inscription("hlinscription", label, child(rest, "inscription"))
	h.otherTools(rest)
	h.openOurs()
	if a.Kind == cpn.Inhibitor || a.Kind == cpn.Reset {
		h.Empty("arcKind", "kind", string(a.Kind))
	}
	if !s.isCopy() {
		h.arcExtras(id, a, rest)
	}
	h.Close()
	h.Close()
	if a.Kind != cpn.Double {
		return 1
	}
	h.openArc(h.newID(id+".back"), s.placeIDs[place], s.transitionIDs[t], false, a, nil)
	h.inscription("hlinscription", label, nil)
	h.openOurs()
	h.Empty("return", "of", id)
	h.Close()
	h.Close()
	return 2
}

// directions says whether an arc of a kind is written from its place.
var directions = map[cpn.ArcKind]bool{
	cpn.Input: true, cpn.Output: false, cpn.Double: true, cpn.Inhibitor: true, cpn.Reset: true,
}

func (h *highLevel) looseArc(id string, a *cpn.Arc, dangling bool) {
	h.openOurs()
	h.Open("looseArc", nonEmpty("id", id, "kind", string(a.Kind), "place", a.Place, "transition", a.Transition,
		"dangling", trueOrEmpty(dangling))...)
	h.path(a.Bends, a.Style, nil)
	h.optionalInscription("hlinscription", inscription{Label: a.Inscription})
	h.openOurs()
	h.arcExtras(id, a, a.Kept.Of(format))
	h.Close()
	h.Close()
	h.Close()
}

func (h *highLevel) arcExtras(id string, a *cpn.Arc, rest *etree.Element) {
	h.identity(id, a.ID, "", cpn.Original{ID: a.Original.ID})
	h.exactStyle(a.Style, lineRoom)
	h.writeKept(a.Kept, rest)
}
