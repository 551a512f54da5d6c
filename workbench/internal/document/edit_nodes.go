package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// AddPlace adds a place. An empty name stands for a free one.
type AddPlace struct {
	Page string    `json:"page"`
	At   cpn.Point `json:"at"`
	Name string    `json:"name"`
}

// AddTransition adds a transition, likewise.
type AddTransition AddPlace

// AddNote adds a text that has no effect on the net.
type AddNote struct {
	Page string    `json:"page"`
	At   cpn.Point `json:"at"`
	Text string    `json:"text"`
}

// roomyShape returns a shape that holds the name, and is no smaller than a new node of CPN Tools.
func roomyShape(at cpn.Point, name string, round bool) cpn.Shape {
	size := layout.FittingSize(name, round)
	return cpn.Shape{Center: &at, Width: max(size.W, 60), Height: max(size.H, 40)}
}

// spot checks what a new node or note is given, and returns its page and its text. A net without pages gets one.
func (d *draft) spot(page string, at cpn.Point, text string) (object, string, error) {
	if len(d.net.Pages) == 0 {
		page = d.freshID()
		d.net.Pages = []*cpn.Page{{ID: page, Name: firstPage}}
		d.objects = indexOf(d.net)
	}
	o, pageErr := d.get(aPage, page)
	text, textErr := cleanText(text)
	return o, text, cmp.Or(pageErr, checkPoints(at), textErr)
}

func (e AddPlace) apply(d *draft) error {
	o, name, err := d.spot(e.Page, e.At, e.Name)
	if err != nil {
		return err
	}
	name = cmp.Or(name, freeName("P", nodeNames(o.page)))
	o.page.Places = append(o.page.Places, &cpn.Place{ID: d.create(), Name: name, Shape: roomyShape(e.At, name, true)})
	return nil
}

func (e AddTransition) apply(d *draft) error {
	o, name, err := d.spot(e.Page, e.At, e.Name)
	if err != nil {
		return err
	}
	name = cmp.Or(name, freeName("T", nodeNames(o.page)))
	t := &cpn.Transition{ID: d.create(), Name: name, Shape: roomyShape(e.At, name, false)}
	o.page.Transitions = append(o.page.Transitions, t)
	return nil
}

func (e AddNote) apply(d *draft) error {
	o, text, err := d.spot(e.Page, e.At, e.Text)
	if err != nil {
		return err
	}
	note := &cpn.Note{ID: d.create(), Text: cmp.Or(text, "Note"), Shape: cpn.Shape{Center: &e.At}}
	o.page.Notes = append(o.page.Notes, note)
	return nil
}

// Connect adds an arc between a place and a transition. Without a kind, it runs from one to the other.
type Connect struct {
	From string      `json:"from"`
	To   string      `json:"to"`
	Kind cpn.ArcKind `json:"kind"`
}

func checkArcKind(kind cpn.ArcKind) error {
	if !slices.Contains([]cpn.ArcKind{cpn.Input, cpn.Output, cpn.Double, cpn.Inhibitor, cpn.Reset}, kind) {
		return fmt.Errorf("there is no kind of arc %q", kind)
	}
	return nil
}

func (e Connect) apply(d *draft) error {
	from, fromErr := d.get(aNode, e.From)
	to, toErr := d.get(aNode, e.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	place, t, kind := from, to, cmp.Or(e.Kind, cpn.Input)
	if from.place == nil {
		place, t, kind = to, from, cmp.Or(e.Kind, cpn.Output)
	}
	if place.place == nil || t.transition == nil || place.page != t.page {
		return errors.New("an arc joins a place and a transition of one page")
	}
	if err := checkArcKind(kind); err != nil {
		return err
	}
	t.page.Arcs = append(t.page.Arcs, &cpn.Arc{ID: d.create(), Kind: kind, Place: place.id, Transition: t.id})
	d.assignByName(t)
	return nil
}

// SetArcKind changes what an arc does, or its direction.
type SetArcKind struct {
	ID   string      `json:"id"`
	Kind cpn.ArcKind `json:"kind"`
}

func hasInscription(kind cpn.ArcKind) bool { return kind != cpn.Inhibitor && kind != cpn.Reset }

func (e SetArcKind) apply(d *draft) error {
	o, err := d.get(anArc, e.ID)
	if err := cmp.Or(err, checkArcKind(e.Kind)); err != nil {
		return err
	}
	o.arc.Kind = e.Kind
	if !hasInscription(e.Kind) {
		o.arc.Inscription.Text = ""
	}
	return nil
}
