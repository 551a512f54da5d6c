package pnml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
)

// arc is an arc while it is read. Arc stays nil if it does not become part of the net.
type arc struct {
	*cpn.Arc
	object
	tag               string
	page              *page
	place, transition *node
	// weight is the number of tokens where the inscription is a count, and otherwise -1.
	weight int64
	// tests is set on a double arc whose tokens may also be those that an input arc takes.
	tests bool
	// formerText is the ML that we wrote for a structure which was edited since.
	formerText string
}

func (a *arc) locate() cpn.Location {
	return a.page.LocateArc(a.Arc, a.place.place, a.transition.transition)
}

// locateByID does not need the arc's ends.
func (a *arc) locateByID() cpn.Location {
	return cpn.Location{Page: a.page.Name, Node: fmt.Sprintf("arc %q", a.id), ID: a.id}
}

// arcKinds has the kinds in all their spellings. An ordinary arc has no kind until its direction is known.
var arcKinds = map[string]cpn.ArcKind{
	"": "", "normal": "", "regular": "", "timed": "", "transport": "",
	"inhibitor": cpn.Inhibitor, "inhibitorarc": cpn.Inhibitor, "tapninhibitor": cpn.Inhibitor,
	"reset": cpn.Reset,
	"test":  cpn.Double, "read": cpn.Double, "biflow": cpn.Double, "double": cpn.Double,
}

func (r *reader) connectArcs() {
	r.splitTransportArcs()
	r.joinDoubleArcs()
	places, transitions := r.nodesByModelID()
	if len(r.pages) == 1 {
		r.pages[0].Arcs = slices.Grow(r.pages[0].Arcs, len(r.arcs))
	}
	for _, a := range r.arcs {
		switch {
		case r.err != nil:
			return
		case a.tag == "looseArc":
			r.readLooseArc(a, places, transitions)
		case a.tag != "":
			r.connect(a)
		}
	}
}

// splitTransportArcs reads TAPAAL's arcs from a place through a transition to a place as two.
func (r *reader) splitTransportArcs() {
	for _, a := range r.arcs {
		if a.tag == "transportArc" {
			through := takeAttr(a.Element, "transition")
			onward := &arc{object: object{Element: a.Element.Copy()}, tag: "arc", page: a.page}
			onward.CreateAttr("source", through)
			a.CreateAttr("target", through)
			r.arcs = append(r.arcs, onward)
		}
	}
}

// joinDoubleArcs makes one of the two arcs that we write for a double arc, if they still mirror each other.
func (r *reader) joinDoubleArcs() {
	var byID map[string]*arc
	for _, back := range r.arcs {
		of, found := lookup(back.extra("return"), "of")
		if !found {
			continue
		}
		if byID == nil {
			byID = map[string]*arc{}
			for _, a := range r.arcs {
				byID[a.id] = a
			}
		}
		forth := byID[of]
		if forth != nil && forth != back && forth.tag == "arc" && r.meaning(forth) == r.meaning(back) &&
			attr(forth.Element, "source") == attr(back.Element, "target") &&
			attr(forth.Element, "target") == attr(back.Element, "source") {
			forth.CreateAttr("type", "double")
			back.tag = ""
		}
	}
}

// meaning tells inscriptions apart by their text and structure.
func (r *reader) meaning(a *arc) [2]string {
	label := child(a.Element, "hlinscription")
	meaning := [2]string{text(valueOf(label))}
	if t, err := r.terms.Term(term.First(child(label, "structure"))); err == nil {
		meaning[1] = term.Digest(t)
	}
	return meaning
}

func (r *reader) connect(a *arc) {
	where := a.locateByID
	var ends [2]*node
	for i, end := range []string{"source", "target"} {
		id := takeAttr(a.Element, end)
		if ends[i] = a.page.scope[id]; ends[i] == nil {
			r.fail(where(), "its %s %q is not a place or transition of the net", end, id)
			return
		}
	}
	spelling := a.takeKind()
	spelling = cmp.Or(r.takeSpecial(a), spelling)
	kind, known := arcKinds[strings.ToLower(spelling)]
	fromPlace := ends[0].place != nil
	if !known {
		r.fail(where(), "the arc kind %q is unknown; known are normal, inhibitor, reset and test", spelling)
		return
	} else if fromPlace == (ends[1].place != nil) {
		r.fail(where(), "it joins %q and %q, but an arc must join a place and a transition", ends[0].id, ends[1].id)
		return
	}
	if kind == "" {
		r.doubtKind(a)
	}
	a.tests = strings.EqualFold(spelling, "test") || strings.EqualFold(spelling, "read")
	direction := cpn.Input
	if !fromPlace {
		direction = cpn.Output
		ends[0], ends[1] = ends[1], ends[0]
	}
	a.Arc = &cpn.Arc{Kind: cmp.Or(kind, direction), Style: a.style(lineRoom)}
	r.readBends(a, fromPlace)
	label := child(a.Element, "name")
	if a.extra("identity") == nil {
		a.ID = r.ids.Fresh(cmp.Or(a.id, "arc"))
	} else {
		// An arc has no name in the model, so that stays in the kept XML.
		markTaken(label)
		a.ID, _, a.Original = a.identity()
		if label != nil {
			label.Tag = "name"
		}
	}
	r.attach(a, ends[0], ends[1].real)
}

// attach puts an arc on the page of its transition, where the model needs both its ends.
func (r *reader) attach(a *arc, place, transition *node) {
	a.page = transition.page
	a.transition = transition
	a.place = r.onPage(place, transition.page)
	a.Place, a.Transition = a.place.place.ID, transition.transition.ID
	a.page.Arcs, transition.arcs = append(a.page.Arcs, a.Arc), append(transition.arcs, a)
	place.real.arcs = append(place.real.arcs, a)
}

func (a *arc) takeKind() string {
	kind := cmp.Or(attr(a.extra("arcKind"), "kind"), takeAttr(a.Element, "type"))
	for _, tag := range []string{"type", "arctype"} {
		label := child(a.Element, tag)
		spelling := cmp.Or(takeAttr(label, "value"), takeLabelText(label))
		if bare := strings.TrimSpace(text(label)); spelling == "" && bare != "" {
			spelling = bare
			markTaken(label)
		}
		if kind == "" || kind == "normal" {
			kind = spelling
		}
	}
	if a.tag == "inhibitorArc" {
		return a.tag
	}
	return strings.TrimSpace(kind)
}

func (r *reader) readBends(a *arc, fromPlace bool) {
	for _, position := range children(child(a.Element, "graphics"), "position") {
		if bend := point(position); bend != nil {
			a.Bends = append(a.Bends, *bend)
			markTaken(position)
		}
	}
	// The paths of PIPE and TAPAAL include both ends.
	if path := children(a.Element, "arcpath"); len(path) > 2 && len(a.Bends) == 0 {
		for _, position := range path[1 : len(path)-1] {
			if bend := point(position); bend != nil {
				a.Bends = append(a.Bends, *bend)
			}
		}
	}
	if fromPlace {
		slices.Reverse(a.Bends)
	}
}

// readLooseArc reads an arc that the standard cannot hold, since an end is a substitution transition or missing.
func (r *reader) readLooseArc(a *arc, places, transitions map[string]*node) {
	place, transition := takeAttr(a.Element, "place"), takeAttr(a.Element, "transition")
	if takeAttr(a.Element, "dangling") == "" && (places[place] == nil || transitions[transition] == nil) {
		return
	}
	a.Arc = &cpn.Arc{
		Kind: cpn.ArcKind(takeAttr(a.Element, "kind")), Place: place, Transition: transition, Style: a.style(lineRoom),
	}
	a.ID, _, a.Original = a.identity()
	r.readBends(a, false)
	inscription := r.label(a.object, "hlinscription", "inscription")
	a.Inscription = inscription.look(nil)
	a.Inscription.Text = text(inscription.text)
	a.page.Arcs = append(a.page.Arcs, a.Arc)
}

// readInscription gives an arc its text, or returns the term that is still to be translated. It also returns the
// term that came with a given text.
func (r *reader) readInscription(a *arc) (t *term.Term, given bool) {
	anchor := middle(a.transition.transition.Shape.Center, a.Bends, a.place.place.Shape.Center)
	special := a.Kind == cpn.Inhibitor || a.Kind == cpn.Reset
	r.warnOfArc(a)
	weight := takeAttr(a.Element, "weight")
	r.doubtWeight(a)
	if child(a.Element, "hlinscription") == nil && a.extra("hlinscription") == nil {
		l := r.label(a.object, "inscription")
		a.Inscription = l.look(anchor)
		count := r.count(l, weight, 1, a)
		a.weight = count.total
		if !special && (l.Element != nil || r.fitsCount(a.place)) {
			a.Inscription.Text = r.countText(count, a.place)
		}
		return nil, true
	}
	// TAPAAL also gives the number of tokens.
	plain := take(a.Element, "inscription")
	l := r.label(a.object, "hlinscription", "inscription")
	a.weight, a.Inscription = -1, l.look(anchor)
	t, given = r.term(l, a.locate, "inscription")
	if given || a.place.sort == nil && l.text != nil {
		a.Inscription.Text, given = text(l.text), true
	} else if l.extra("ml") != nil {
		a.formerText = text(l.text)
	}
	if !special {
		return t, given
	}
	if l.extra("ml") == nil {
		a.Inscription.Text, a.weight = "", r.count(label{text: valueOf(plain)}, weight, 1, a).total
		if a.Kind == cpn.Inhibitor && a.place.sort != nil && a.place.sort.Base().Kind != term.Dot {
			r.ignore(a.locate(), "the colours on an inhibitor arc are ignored: tokens of every colour inhibit")
		} else if t != nil && t.Op == term.NumberOf {
			a.weight = t.Args[0].Int
		}
	}
	return nil, true
}
