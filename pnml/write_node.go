package pnml

import (
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
)

// inscription is a label to write, with its term or sort if it has one.
type inscription struct {
	cpn.Label
	anchor *cpn.Point
	term   *term.Term
	sort   *term.Sort
	// inherited leaves out the text, which is that of the place that a reference refers to.
	inherited bool
	// flags are further attributes for our <ml>.
	flags []string
}

// isStandard reports whether the label means something to other tools. An empty one would only puzzle them.
func (l inscription) isStandard() bool { return l.term != nil || strings.TrimSpace(l.Text) != "" }

func (h *highLevel) inscription(tag string, l inscription, rest *etree.Element) {
	h.Open(tag)
	if !l.inherited {
		h.Text("text", l.Text)
	}
	structure := func(s term.Structure) {
		h.structure(s)
		l.flags = append(l.flags, "structure", term.Digest(s))
	}
	if l.term != nil {
		structure(l.term)
	} else if l.sort != nil {
		structure(l.sort)
	}
	offset := offset(l.Label, l.anchor)
	if l.Center != nil && offset == nil {
		rest = nil // a kept offset would outrank the position
	}
	h.annotation(offset, l.Style, rest)
	h.openOurs()
	h.Empty("ml", l.flags...)
	if l.Center != nil && offset == nil {
		h.point("at", *l.Center)
	}
	h.exactStyle(l.Style, roomAt(offset))
	h.Close()
	h.Close()
}

func (h *highLevel) optionalInscription(tag string, l inscription) {
	if l.Label != (cpn.Label{}) {
		h.inscription(tag, l, nil)
	}
}

func (h *highLevel) place(s *sheet, p *cpn.Place) {
	id := s.placeIDs[p]
	rest := s.copyOfKept(p.Kept)
	terms := h.terms.Places[p]
	colorSet := inscription{Label: p.ColorSet, anchor: p.Shape.Center, sort: terms.Sort}
	marking := inscription{Label: p.InitialMarking, anchor: p.Shape.Center, term: terms.Marking}
	real, isReference := h.shared[sheetPlace{s, p}]
	if isReference {
		h.Open("referencePlace", "id", id, "ref", real.placeIDs[real.place])
	} else {
		h.Open("place", "id", id)
	}
	defer h.Close()
	h.name(restored(p.Original.Name, p.Name), rest)
	if isReference {
		// The grammar wants a reference's graphics after its tool-specific data.
		defer h.shape(p.Shape, nil)
	} else {
		h.shape(p.Shape, rest)
		h.inscription("type", colorSet, child(rest, "type"))
		if marking.isStandard() {
			h.inscription("hlinitialMarking", marking, child(rest, "initialMarking"))
		}
	}
	if s.isCopy() {
		return
	}
	h.otherTools(rest)
	h.openOurs()
	defer h.Close()
	if isReference {
		h.Empty("shares", "ref", real.placeIDs[real.place])
		if !real.isCopy() {
			colorSet.sort, colorSet.inherited = nil, colorSet.Text == real.place.ColorSet.Text
			marking.term, marking.inherited = nil, marking.Text == real.place.InitialMarking.Text
		}
		h.inscription("type", colorSet, nil)
		h.inscription("hlinitialMarking", marking, nil)
	} else if !marking.isStandard() {
		h.optionalInscription("hlinitialMarking", marking)
	}
	if p.Port != cpn.NoPort {
		h.Empty("port", "kind", string(p.Port))
	}
	h.identity(id, p.ID, p.Name, p.Original)
	h.exactShape(p.Shape)
	h.writeKept(p.Kept, rest)
}

func (h *highLevel) transition(s *sheet, tag string, t *cpn.Transition) {
	id := s.transitionIDs[t]
	rest := withSilentMark(t, s.copyOfKept(t.Kept))
	condition := h.terms.Conditions[t]
	guard := inscription{Label: t.Guard, anchor: t.Shape.Center, term: condition.Term,
		flags: nonEmpty("auxiliary", trueOrEmpty(condition.Auxiliary), "code", trueOrEmpty(condition.Code))}
	h.Open(tag, "id", id)
	defer h.Close()
	h.name(restored(t.Original.Name, t.Name), rest)
	h.shape(t.Shape, rest)
	if guard.isStandard() {
		h.inscription("condition", guard, child(rest, "condition"))
	}
	if s.isCopy() {
		return
	}
	h.otherTools(rest)
	h.openOurs()
	defer h.Close()
	if !guard.isStandard() {
		h.optionalInscription("condition", guard)
	}
	for _, own := range toolLabels(t) {
		h.optionalInscription(own.tag, inscription{Label: *own.label, anchor: t.Shape.Center})
	}
	if t.Substitution != nil {
		h.substitution(t.Substitution)
	}
	h.identity(id, t.ID, t.Name, t.Original)
	h.exactShape(t.Shape)
	h.writeKept(t.Kept, rest)
}

func (h *highLevel) substitution(s *cpn.Substitution) {
	h.Open("substitution", "subpage", s.Subpage)
	for _, pair := range s.Ports {
		dangling := !h.placeIDs[pair.Port] || !h.placeIDs[pair.Socket]
		h.Empty("assign", nonEmpty("port", pair.Port, "socket", pair.Socket, "dangling", trueOrEmpty(dangling))...)
	}
	h.Close()
}
