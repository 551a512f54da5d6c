package statespace

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
)

// Bounds holds the most and the fewest tokens in the nodes of a graph.
type Bounds struct {
	// Places has an entry for each of the net's places.
	Places []PlaceBounds
	// MaxOfColor is the most tokens of one colour on one place, and MaxInMarking the most tokens in a marking.
	MaxOfColor, MaxInMarking int64
}

// PlaceBounds holds the most and the fewest tokens on a place.
type PlaceBounds struct {
	Upper, Lower int64
	// UpperMultiset and LowerMultiset bound each colour by itself. They are sorted, and have no time stamps.
	UpperMultiset, LowerMultiset []engine.Token
}

// Bounds returns the bounds over the graph's nodes. They are the net's bounds only if the graph is complete.
func (g *Graph) Bounds(ctx context.Context) (*Bounds, error) { return g.bounds(ctx, g.workers) }

func (g *Graph) bounds(ctx context.Context, workers int) (*Bounds, error) {
	parts := make([]*census, workers)
	used := store.Split(g.nodes, workers, func(part, from, to int) { parts[part] = g.takeCensus(ctx, from, to) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	all := parts[0]
	for _, part := range parts[1:used] {
		all.merge(part)
	}
	bounds := &Bounds{Places: make([]PlaceBounds, len(all.places)), MaxInMarking: all.total.most}
	for _, token := range g.model.Constants() {
		bounds.add(token, token.Count)
	}
	for field, f := range all.fields {
		values := slices.Collect(f.values.All())
		if f.Counts {
			values = []int{int(f.counts.least), int(f.counts.most)}
		}
		if err := bounds.addField(ctx, g.model, field, values); err != nil {
			return nil, err
		}
	}
	for p := range bounds.Places {
		place := &bounds.Places[p]
		place.Lower, place.Upper = all.places[p].least, all.places[p].most
		slices.SortFunc(place.UpperMultiset, byColor)
		slices.SortFunc(place.LowerMultiset, byColor)
	}
	return bounds, nil
}

// addField adds the bounds of the colours that belong to a field, given the values that it takes.
func (b *Bounds) addField(ctx context.Context, m model.Counter, field int, values []int) error {
	var (
		colors []span // by the model's number for the colour
		times  []int  // in how many of the values each occurs
		counts []model.ColorCount
	)
	for _, value := range values {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		counts = m.Colors(counts[:0], field, uint64(value))
		for _, c := range counts {
			for c.Color >= len(colors) {
				colors, times = append(colors, emptySpan), append(times, 0)
			}
			colors[c.Color].include(span{c.Count, c.Count})
			times[c.Color]++
		}
	}
	for color, s := range colors {
		if times[color] < len(values) {
			s.least = 0
		}
		if times[color] > 0 {
			b.add(m.Token(field, model.ColorCount{Color: color, Count: s.most}), s.least)
		}
	}
	return context.Cause(ctx)
}

func (b *Bounds) add(most engine.Token, least int64) {
	place := &b.Places[most.Place.Index]
	place.UpperMultiset, b.MaxOfColor = append(place.UpperMultiset, most), max(b.MaxOfColor, most.Count)
	if least > 0 {
		most.Count = least
		place.LowerMultiset = append(place.LowerMultiset, most)
	}
}

func byColor(a, b engine.Token) int { return a.Value.Compare(b.Value) }
