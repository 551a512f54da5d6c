package statespace

import (
	"context"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace/internal/model"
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

// census is what a pass over some nodes found.
type census struct {
	places []span
	total  span
	counts []span       // for each field that counts
	values []store.Bits // for each other field
}

type span struct{ least, most int64 }

var emptySpan = span{math.MaxInt64, 0}

func (s *span) include(other span) {
	s.least, s.most = min(s.least, other.least), max(s.most, other.most)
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
	for field, f := range g.model.Layout().Fields {
		values := slices.Collect(all.values[field].All())
		if f.Counts {
			values = []int{int(all.counts[field].least), int(all.counts[field].most)}
		}
		bounds.addField(g.model, field, values)
	}
	for p := range bounds.Places {
		place := &bounds.Places[p]
		place.Lower, place.Upper = all.places[p].least, all.places[p].most
		slices.SortFunc(place.UpperMultiset, byColor)
		slices.SortFunc(place.LowerMultiset, byColor)
	}
	return bounds, nil
}

func (g *Graph) takeCensus(ctx context.Context, from, to int) *census {
	const block = 1024
	layout := g.model.Layout()
	c := &census{
		places: slices.Repeat([]span{emptySpan}, len(g.net.Places())), total: emptySpan,
		counts: slices.Repeat([]span{emptySpan}, len(layout.Fields)), values: make([]store.Bits, len(layout.Fields)),
	}
	var sizes, totals [block]int64
	for from < to && ctx.Err() == nil {
		states := g.states.Run(from, min(from+block, to))
		n := len(states) / layout.Words
		from += n
		for field, f := range layout.Fields {
			c.addField(field, f, states, layout.Words)
		}
		clear(totals[:])
		for p := range c.places {
			g.model.Sizes(sizes[:n], states, p)
			c.places[p].include(spanOf(sizes[:n]))
			for i, size := range sizes[:n] {
				totals[i] += size
			}
		}
		c.total.include(spanOf(totals[:n]))
	}
	return c
}

func spanOf(numbers []int64) span {
	s := emptySpan
	for _, n := range numbers {
		s = span{min(s.least, n), max(s.most, n)}
	}
	return s
}

func (c *census) addField(field int, f model.Field, states []uint64, words int) {
	if !f.Counts {
		for values, at := &c.values[field], f.Word; at < len(states); at += words {
			if value := int(f.Of(states[at])); !values.Has(value) {
				values.Add(value)
			}
		}
		return
	}
	s := c.counts[field]
	for at := f.Word; at < len(states); at += words {
		count := int64(f.Of(states[at]))
		s = span{min(s.least, count), max(s.most, count)}
	}
	c.counts[field] = s
}

func (c *census) merge(other *census) {
	c.total.include(other.total)
	for p, s := range other.places {
		c.places[p].include(s)
	}
	for field, values := range other.values {
		c.counts[field].include(other.counts[field])
		for value := range values.All() {
			c.values[field].Add(value)
		}
	}
}

// addField adds the bounds of the colours that belong to a field, given the values that it takes.
func (b *Bounds) addField(m model.Model, field int, values []int) {
	var (
		colors []span // by the model's number for the colour
		times  []int  // in how many of the values each occurs
		counts []model.ColorCount
	)
	for _, value := range values {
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
}

func (b *Bounds) add(most engine.Token, least int64) {
	place := &b.Places[most.Place.Index]
	place.UpperMultiset, b.MaxOfColor = append(place.UpperMultiset, most), max(b.MaxOfColor, most.Count)
	if most.Count = least; least > 0 {
		place.LowerMultiset = append(place.LowerMultiset, most)
	}
}

func byColor(a, b engine.Token) int { return a.Value.Compare(b.Value) }
