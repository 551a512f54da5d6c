package document

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

// toStore returns the net as its file should hold it. The picture has positions that the file left to
// the layout, and may be stretched; of all that, the file gets only what it needs to show the edits.
func (v *version) toStore() *cpn.Net {
	net := v.net.Clone()
	s := storing{stored: indexOf(v.file.stored), drawn: indexOf(v.file.drawn), floating: v.floating}
	for _, page := range net.Pages {
		objects := objectsOn(page)
		s.stretch = s.stretchOf(page)
		s.pinned = slices.ContainsFunc(objects, s.wasMoved)
		if v.file.kind == cpnx.KindCPN && (s.pinned || slices.ContainsFunc(objects, s.hadPosition)) {
			continue // CPN Tools lays nothing out
		}
		for _, o := range objects {
			s.store(o)
		}
	}
	return net
}

type storing struct {
	// stored and drawn have the objects as they were before the edits.
	stored, drawn index
	floating      map[inscription]bool
	// stretch is how much larger the page is drawn than it is stored.
	stretch float64
	// pinned says that the user has arranged the page, so that the layout must not place its nodes again.
	pinned bool
}

func (s storing) stretchOf(page *cpn.Page) float64 {
	if !s.stored[page.ID].isPage() {
		return 1
	}
	for _, o := range objectsOn(s.stored[page.ID].page) {
		if !o.isNode() || !s.drawn[o.id].isNode() {
			continue
		}
		if at := o.shape().Center; at != nil && *at != (cpn.Point{}) && checkPoints(*at) == nil {
			drawn := s.drawn[o.id].shape().Center
			return math.Round(100*math.Hypot(drawn.X, drawn.Y)/math.Hypot(at.X, at.Y)) / 100
		}
	}
	return 1
}

func samePoint(a, b *cpn.Point) bool { return a == b || a != nil && b != nil && *a == *b }

func clonePoint(p *cpn.Point) *cpn.Point {
	if p == nil {
		return nil
	}
	return new(*p)
}

// former returns an object as it was stored and as it was drawn. For a new one, both are blank.
func (s storing) former(o object) (stored, drawn object) {
	stored, drawn = s.stored[o.id], s.drawn[o.id]
	if (stored.shape() == nil) == (o.shape() == nil) && len(stored.labels()) == len(o.labels()) {
		return stored, drawn
	}
	switch {
	case o.place != nil:
		stored = object{place: &cpn.Place{}}
	case o.transition != nil:
		stored = object{transition: &cpn.Transition{}}
	case o.arc != nil:
		stored = object{arc: &cpn.Arc{}}
	default:
		stored = object{note: &cpn.Note{}}
	}
	return stored, stored
}

func (s storing) hadPosition(o object) bool {
	stored, _ := s.former(o)
	return o.isNode() && stored.shape().Center != nil
}

func (s storing) wasMoved(o object) bool {
	stored, drawn := s.former(o)
	for _, l := range o.labels() {
		if l.Text != "" && !s.floating[inscription{o.id, l.part}] && stored.label(l.part).Center == nil {
			return true
		}
	}
	if o.arc != nil {
		return !slices.Equal(o.arc.Bends, drawn.arc.Bends)
	}
	return !samePoint(o.shape().Center, drawn.shape().Center) || drawn.page.ID != o.page.ID
}

func (s storing) shrink(p cpn.Point) cpn.Point {
	if s.stretch == 1 {
		return p
	}
	return cpn.Point{X: math.Round(100*p.X/s.stretch) / 100, Y: math.Round(100*p.Y/s.stretch) / 100}
}

func (s storing) store(o object) {
	stored, drawn := s.former(o)
	stays := drawn.page != nil && drawn.page.ID == o.page.ID
	if o.arc != nil {
		s.storeBends(o.arc, stored.arc, stays && slices.Equal(o.arc.Bends, drawn.arc.Bends))
	} else {
		s.storeShape(o.shape(), stored.shape(), drawn.shape(), stays)
	}
	for _, l := range o.labels() {
		was, shown := stored.label(l.part).Center, drawn.label(l.part).Center
		switch {
		case stays && samePoint(l.Center, shown):
			l.Center = clonePoint(was)
		case l.Center == nil:
		case !s.floating[inscription{o.id, l.part}]:
			*l.Center = s.shrink(*l.Center)
		case was != nil && shown != nil && o.arc == nil && stays:
			// The file has it elsewhere than the picture, and there too it goes along with its node.
			by := s.shrink(cpn.Point{X: l.Center.X - shown.X, Y: l.Center.Y - shown.Y})
			l.Center = clonePoint(was)
			shift(l.Center, by)
		default:
			l.Center = nil
		}
	}
}

func (s storing) storeBends(arc, stored *cpn.Arc, unchanged bool) {
	if unchanged && (!s.pinned || len(stored.Bends) > 0) {
		arc.Bends = stored.Bends
		return
	}
	for i, bend := range arc.Bends {
		arc.Bends[i] = s.shrink(bend)
	}
}

func (s storing) storeShape(shape, stored, drawn *cpn.Shape, stays bool) {
	if stays && samePoint(shape.Center, drawn.Center) && (!s.pinned || stored.Center != nil) {
		shape.Center = clonePoint(stored.Center)
	} else if shape.Center != nil {
		*shape.Center = s.shrink(*shape.Center)
	}
	if stored.Width == 0 || shape.Width == drawn.Width && shape.Height == drawn.Height {
		shape.Width, shape.Height = stored.Width, stored.Height
	}
}
