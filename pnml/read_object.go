package pnml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
)

// object is a net, page, node, arc or label, with the content of our tool-specific elements in it.
type object struct {
	*etree.Element
	id     string
	extras []*etree.Element
}

func isOurs(e *etree.Element) bool { return e.Tag == "toolspecific" && attr(e, "tool") == tool }

// open takes the id and our tool-specific data from e, which may be nil.
func (r *reader) open(e *etree.Element) object {
	o := object{Element: e, id: takeAttr(e, "id")}
	for _, specific := range children(e, "toolspecific") {
		if isOurs(specific) {
			r.checkVersion(specific)
			o.extras = append(o.extras, specific.ChildElements()...)
			markTaken(specific)
		}
	}
	return o
}

func (r *reader) checkVersion(specific *etree.Element) {
	major, _, _ := strings.Cut(attr(specific, "version"), ".")
	if n, err := strconv.Atoi(major); err != nil || n < 1 || n > monitorVersion {
		r.fail(cpn.Location{},
			"the tool-specific data of %s has version %q, and this release reads up to version %d: use a newer release",
			tool, attr(specific, "version"), monitorVersion)
	}
}

// members lists the child elements in order, with the content of our tool-specific elements in their place.
func members(e *etree.Element) []*etree.Element {
	list := make([]*etree.Element, 0, len(e.Child))
	for c := range e.ChildElementsSeq() {
		if isOurs(c) {
			list = append(list, c.ChildElements()...)
		} else {
			list = append(list, c)
		}
	}
	return list
}

func (o object) extra(tag string) *etree.Element {
	for _, e := range o.extras {
		if e.Tag == tag {
			return e
		}
	}
	return nil
}

// identity returns the id and name of the object in the model. What our data says of them holds only as long as the
// standard id and name are as they were written.
func (o object) identity() (id, name string, original cpn.Original) {
	id = o.id
	label := child(o.Element, "name")
	if valueOf(label) != nil {
		name = takeLabelText(label)
	} else if name = strings.TrimSpace(text(label)); name != "" && term.First(label) == nil {
		markTaken(label)
	} else {
		name = takeAttr(o.Element, "name")
	}
	recorded := o.extra("identity")
	if recorded == nil || attr(recorded, "for") != o.id {
		return id, name, original
	}
	if value, found := lookup(recorded, "id"); found {
		id = value
	}
	if value, found := lookup(recorded, "originalId"); found {
		original.ID = &value
	}
	inModel, hasName := lookup(recorded, "name")
	if value, found := lookup(recorded, "originalName"); found && strings.TrimSpace(value) == name {
		name, original.Name = inModel, &value
	} else if hasName && !found && strings.TrimSpace(inModel) == name {
		name = inModel
	}
	return id, name, original
}

// kept returns the kept XML of the object: what it carried for other formats, and what is left of it.
func (o object) kept(tag string) cpn.Kept {
	var kept cpn.Kept
	for _, e := range o.extras {
		if carried := term.First(e); e.Tag == "kept" && carried != nil {
			kept = append(kept, cpn.Remainder{Format: attr(e, "format"), XML: carried.Copy()})
		}
	}
	rest := untaken(o.Element, tag)
	if foreign := untaken(o.extra("foreign"), tag); foreign != nil && rest != nil {
		merge(rest, foreign)
	} else {
		rest = cmp.Or(rest, foreign)
	}
	if rest != nil {
		kept = append(kept, cpn.Remainder{Format: format, XML: rest})
	}
	return kept
}

func (o object) shape() cpn.Shape {
	graphics := child(o.Element, "graphics")
	s := cpn.Shape{Center: point(child(graphics, "position"))}
	if s.Center != nil {
		take(graphics, "position")
		if size := point(child(graphics, "dimension")); size != nil && size.X > 0 && size.Y < 0 {
			take(graphics, "dimension")
			s.Width, s.Height = size.X, -size.Y
		}
	}
	if size := o.extra("size"); size != nil {
		exact := s
		exact.Width, _ = number(size, "width")
		exact.Height, _ = number(size, "height")
		if width, height := standardSize(exact); width == s.Width && height == s.Height {
			s = exact
		}
	}
	s.Style = o.style(roomAt(s.Center))
	return s
}

// style takes the attributes of line and fill that the model can hold.
func (o object) style(room room) cpn.Style {
	graphics := child(o.Element, "graphics")
	line, fill := child(graphics, "line"), child(graphics, "fill")
	var s cpn.Style
	if line != nil || fill != nil {
		s = cpn.Style{
			LineColor: attr(line, "color"), Line: lineTypes[attr(line, "style")], FillColor: attr(fill, "color"),
			Filled: true,
		}
		s.Thickness, _ = number(line, "width")
		s = standardStyle(s, room)
		takeIf := func(held bool, e *etree.Element, name string) {
			if held {
				takeAttr(e, name)
			}
		}
		takeIf(s.LineColor != "", line, "color")
		takeIf(s.Thickness != 0, line, "width")
		takeIf(s.Line != "", line, "style")
		takeIf(s.Filled, fill, "color")
	}
	recorded := o.extra("style")
	if recorded == nil {
		return s
	}
	exact := cpn.Style{
		LineColor: attr(recorded, "lineColor"), FillColor: attr(recorded, "fillColor"),
		TextColor: attr(recorded, "textColor"),
		Line:      attr(recorded, "line"), Filled: attr(recorded, "filled") == "true",
		Bold: attr(recorded, "bold") == "true",
	}
	exact.Thickness, _ = number(recorded, "thickness")
	if standardStyle(exact, room) == s {
		return exact
	}
	s.TextColor, s.Bold = exact.TextColor, exact.Bold
	return s
}

// label is an inscription as the file has it.
type label struct {
	object
	// text is nil if there is none, and so is structure.
	text, structure *etree.Element
}

// label finds the first of the tags among the object's children, or else in our data. What is left of it will be
// kept under the last tag.
func (r *reader) label(o object, tags ...string) label {
	var e *etree.Element
	for _, tag := range tags {
		e = cmp.Or(e, child(o.Element, tag))
	}
	if e = cmp.Or(e, o.extra(tags[0])); e == nil {
		return label{}
	}
	l := label{object: r.open(e), text: valueOf(e), structure: term.First(take(e, "structure"))}
	markTaken(l.text)
	e.Tag = tags[len(tags)-1]
	return l
}

// isML reports whether the text of the label counts, given its structure, which may be nil. It does where we wrote
// it and the structure was not edited since, and where there is nothing else.
func (l label) isML(structure term.Structure) bool {
	if structure == nil {
		return true
	}
	ml := l.extra("ml")
	return ml != nil && l.text != nil && attr(ml, "structure") == term.Digest(structure)
}

// look returns the position and style of a label. An offset of zero, which tools write for none, stays behind.
func (l label) look(anchor *cpn.Point) cpn.Label {
	var look cpn.Label
	if l.Element == nil {
		return look
	}
	room, graphics := noRoom, child(l.Element, "graphics")
	offset := point(child(graphics, "offset"))
	if offset != nil && anchor != nil && *offset != (cpn.Point{}) {
		take(graphics, "offset")
		look.Center, room = new(shift(*anchor, *offset, 1)), fullRoom
	} else {
		look.Center = point(l.extra("at"))
	}
	look.Style = l.style(room)
	return look
}
