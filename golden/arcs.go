package golden

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// link is an arc in terms that are the same in both nets.
type link struct {
	*cpn.Arc
	where cpn.Location
	// ends numbers the pairs that the place and the transition belong to.
	ends    string
	kind    cpn.ArcKind
	meaning string
}

func (d *differ) arcs(p pagePair) {
	exact := func(l *link) string { return l.ends + string(l.kind) + " " + l.meaning }
	pairs := pairUp(d.ctx, links(d.ctx, p, 0), links(d.ctx, p, 1),
		func(l *link) string { return exact(l) + "\x00" + identify(l.ID, "", l.Original).originalID },
		exact,
		func(l *link) string { return l.ends + string(l.kind) },
		func(l *link) string { return l.ends },
	)
	for _, arcs := range until(d.ctx, pairs) {
		a, b := arcs.first, arcs.second
		switch {
		case b == nil:
			d.add(Removed, a.where, a.Inscription.Text, "")
		case a == nil:
			d.add(Added, b.where, "", b.Inscription.Text)
		default:
			d.compare(a.where, "kind", string(a.kind), string(b.kind))
			if a.meaning != b.meaning {
				d.changed(a.where, "inscription", a.Inscription.Text, b.Inscription.Text)
			}
			d.arcLook(a.where, a.Arc, b.Arc)
			d.kept(a.where, a.Kept, b.Kept)
		}
	}
}

// numbered is a node, with the index of its pair.
type numbered[T any] struct {
	node   *T
	number string
}

func numberByID[T any](pairs []pair[T], side int, id func(*T) string) map[string]numbered[T] {
	byID := map[string]numbered[T]{}
	for i, p := range slices.Backward(pairs) {
		if node := [2]*T{p.first, p.second}[side]; node != nil {
			byID[id(node)] = numbered[T]{node, strconv.Itoa(i)}
		}
	}
	return byID
}

func links(ctx context.Context, p pagePair, side int) []*link {
	page := [2]*cpn.Page{p.first, p.second}[side]
	places := numberByID(p.places, side, func(p *cpn.Place) string { return p.ID })
	transitions := numberByID(p.transitions, side, func(t *cpn.Transition) string { return t.ID })
	var all []*link
	for _, arc := range until(ctx, page.Arcs) {
		place, t := places[arc.Place], transitions[arc.Transition]
		l := &link{Arc: arc, where: page.LocateArc(arc, place.node, t.node), kind: arc.Kind}
		l.ends = cmp.Or(place.number, "?"+arc.Place) + " " + cmp.Or(t.number, "?"+arc.Transition) + " "
		if arc.Kind != cpn.Inhibitor && arc.Kind != cpn.Reset && (t.node == nil || t.node.Substitution == nil) {
			l.meaning = tokensMeaning(arc.Inscription.Text, "()", place.node != nil && isUnit(place.node))
		}
		all = append(all, l)
	}
	return joinOpposites(all)
}

// joinOpposites makes one double arc of an input and an output arc that mean the same as one.
func joinOpposites(all []*link) []*link {
	inputs := map[string][]*link{}
	for _, l := range all {
		if l.kind == cpn.Input && !strings.Contains(l.meaning, "@") {
			inputs[l.ends+l.meaning] = append(inputs[l.ends+l.meaning], l)
		}
	}
	return slices.DeleteFunc(all, func(l *link) bool {
		opposite := inputs[l.ends+l.meaning]
		if l.kind != cpn.Output || len(opposite) == 0 {
			return false
		}
		opposite[0].kind, inputs[l.ends+l.meaning] = cpn.Double, opposite[1:]
		return true
	})
}
