package document

import (
	"iter"

	"github.com/cpnx/cpnx/cpn"
)

// Part names a text of an object. An inscription has the name that diagnostics give it, and a function of a monitor
// has its own name, such as "pred".
type Part string

// The parts.
const (
	Name           Part = "name"
	ColorSet       Part = "colour set"
	InitialMarking Part = "initial marking"
	Guard          Part = "guard"
	Delay          Part = "delay"
	Priority       Part = "priority"
	Code           Part = "code segment"
	Inscription    Part = "inscription"
	// Text is that of a declaration or a note, or the title of a block.
	Text Part = "text"
	// Extension is that of the file of a write-in-file monitor.
	Extension Part = "extension"
)

// inscription identifies a label within a net.
type inscription struct {
	id   string
	part Part
}

type partLabel struct {
	part Part
	*cpn.Label
}

// object is anything that has an id. One of the pointers is set, and for what lies on a page also the page.
type object struct {
	id          string
	page        *cpn.Page
	place       *cpn.Place
	transition  *cpn.Transition
	arc         *cpn.Arc
	note        *cpn.Note
	declaration *cpn.Declaration
	monitor     *cpn.Monitor
}

func (o object) isNode() bool { return o.place != nil || o.transition != nil }

func (o object) isPage() bool { return o.page != nil && o.shape() == nil && o.arc == nil }

func (o object) shape() *cpn.Shape {
	switch {
	case o.place != nil:
		return &o.place.Shape
	case o.transition != nil:
		return &o.transition.Shape
	case o.note != nil:
		return &o.note.Shape
	}
	return nil
}

// name returns the name of a page or node, with what it was before a format's rules changed it.
func (o object) name() (*string, *cpn.Original) {
	switch {
	case o.place != nil:
		return &o.place.Name, &o.place.Original
	case o.transition != nil:
		return &o.transition.Name, &o.transition.Original
	case o.isPage():
		return &o.page.Name, &o.page.Original
	}
	return nil, nil
}

func (o object) labels() []partLabel {
	switch t := o.transition; {
	case o.place != nil:
		return []partLabel{{ColorSet, &o.place.ColorSet}, {InitialMarking, &o.place.InitialMarking}}
	case t != nil:
		return []partLabel{{Guard, &t.Guard}, {Delay, &t.Delay}, {Priority, &t.Priority}, {Code, &t.Code}}
	case o.arc != nil:
		return []partLabel{{Inscription, &o.arc.Inscription}}
	}
	return nil
}

func (o object) label(part Part) *cpn.Label {
	for _, l := range o.labels() {
		if l.part == part {
			return l.Label
		}
	}
	return nil
}

// objectsOn lists the places, transitions, arcs and notes of a page, in that order.
func objectsOn(page *cpn.Page) []object {
	objects := make([]object, 0, len(page.Places)+len(page.Transitions)+len(page.Arcs)+len(page.Notes))
	for _, p := range page.Places {
		objects = append(objects, object{id: p.ID, page: page, place: p})
	}
	for _, t := range page.Transitions {
		objects = append(objects, object{id: t.ID, page: page, transition: t})
	}
	for _, arc := range page.Arcs {
		objects = append(objects, object{id: arc.ID, page: page, arc: arc})
	}
	for _, note := range page.Notes {
		objects = append(objects, object{id: note.ID, page: page, note: note})
	}
	return objects
}

// index finds objects by their ids. Of two with one id, it has the first.
type index map[string]object

func indexOf(net *cpn.Net) index {
	size := 0
	for _, page := range net.Pages {
		size += len(page.Places) + len(page.Transitions) + len(page.Arcs)
	}
	all := make(index, size)
	for _, page := range net.Pages {
		for _, o := range objectsOn(page) {
			all.add(o)
		}
		all.add(object{id: page.ID, page: page})
	}
	all.addDeclarations(net.Declarations)
	for m := range net.AllMonitors() {
		all.add(object{id: m.ID, monitor: m})
	}
	return all
}

func (all index) add(o object) {
	if _, taken := all[o.id]; !taken {
		all[o.id] = o
	}
}

func (all index) addDeclarations(declarations []*cpn.Declaration) {
	for _, d := range declarations {
		all.add(object{id: d.ID, declaration: d})
		all.addDeclarations(d.Children)
	}
}

func inscriptionsOf(net *cpn.Net) iter.Seq2[inscription, *cpn.Label] {
	return func(yield func(inscription, *cpn.Label) bool) {
		for _, page := range net.Pages {
			for _, o := range objectsOn(page) {
				for _, l := range o.labels() {
					if !yield(inscription{o.id, l.part}, l.Label) {
						return
					}
				}
			}
		}
	}
}
