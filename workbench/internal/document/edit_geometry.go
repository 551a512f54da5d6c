package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// Move moves nodes and notes with their inscriptions. An arc goes along if both its ends do.
type Move struct {
	IDs []string  `json:"ids"`
	By  cpn.Point `json:"by"`
}

// shift moves a point, unless that is nil. It rounds off what floating point adds.
func shift(p *cpn.Point, by cpn.Point) {
	if p != nil {
		*p = cpn.Point{X: math.Round((p.X+by.X)*1e6) / 1e6, Y: math.Round((p.Y+by.Y)*1e6) / 1e6}
	}
}

func (e Move) apply(d *draft) error {
	moved, page, err := d.getOnPage(e.IDs)
	if err := cmp.Or(err, checkPoints(e.By)); err != nil {
		return err
	}
	for _, o := range moved.objects {
		if shape := o.shape(); shape != nil {
			shift(shape.Center, e.By)
			for _, l := range o.labels() {
				shift(l.Center, e.By)
			}
		}
	}
	for _, arc := range page.Arcs {
		switch {
		case moved.has[arc.Place] && moved.has[arc.Transition]:
			shift(arc.Inscription.Center, e.By)
			for i := range arc.Bends {
				shift(&arc.Bends[i], e.By)
			}
		case !moved.has[arc.Place] && !moved.has[arc.Transition]:
		case d.floating[inscription{arc.ID, Inscription}]:
			arc.Inscription.Center = nil
		case len(arc.Bends) == 0:
			shift(arc.Inscription.Center, cpn.Point{X: e.By.X / 2, Y: e.By.Y / 2})
		}
	}
	return nil
}

// MoveInscription moves one inscription, which then stays where it is put.
type MoveInscription struct {
	ID   string    `json:"id"`
	Part Part      `json:"part"`
	By   cpn.Point `json:"by"`
}

func (e MoveInscription) apply(d *draft) error {
	o, err := d.find(e.ID)
	if err := cmp.Or(err, checkPoints(e.By)); err != nil {
		return err
	}
	label := o.label(e.Part)
	if label == nil || label.Text == "" || label.Center == nil {
		return fmt.Errorf("the object %q shows no %s", e.ID, e.Part)
	}
	shift(label.Center, e.By)
	delete(d.floating, inscription{o.id, e.Part})
	return nil
}

// Bend gives an arc its bend points, from the transition to the place.
type Bend struct {
	ID     string      `json:"id"`
	Points []cpn.Point `json:"points"`
}

func (e Bend) apply(d *draft) error {
	o, err := d.get(anArc, e.ID)
	if err := cmp.Or(err, checkPoints(e.Points...)); err != nil {
		return err
	}
	o.arc.Bends = slices.Clone(e.Points)
	if d.floating[inscription{o.id, Inscription}] {
		o.arc.Inscription.Center = nil
	}
	return nil
}

// Tidy lays a page out afresh.
type Tidy struct {
	Page string `json:"page"`
}

func (e Tidy) apply(d *draft) error {
	o, err := d.get(aPage, e.Page)
	if err != nil {
		return err
	}
	// Forget drops the notes that are shapes, and an edit loses nothing.
	notes := slices.Clone(o.page.Notes)
	layout.Forget(&cpn.Net{Pages: []*cpn.Page{o.page}})
	o.page.Notes = notes
	return nil
}
