package statespace

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/internal/model"
)

// census is what a pass over some nodes found. Neighbouring nodes have most fields in common, so it looks only at
// those that differ from the node before.
type census struct {
	places []span
	total  span
	fields []fieldCensus

	counter model.Counter
	// These describe the latest node.
	sizes   []int64
	sum     int64
	changed []int // places
}

type fieldCensus struct {
	model.Field
	counts span       // if the field counts
	values bitset.Set // if not
	// What it holds in the latest node.
	place  int
	tokens int64
}

type span struct{ least, most int64 }

var emptySpan = span{math.MaxInt64, 0}

func (s *span) include(other span) {
	s.least, s.most = min(s.least, other.least), max(s.most, other.most)
}

func (g *Graph) takeCensus(ctx context.Context, from, to int) *census {
	layout, places := g.model.Layout(), len(g.net.Places())
	c := &census{counter: g.model, total: emptySpan, sizes: make([]int64, places)}
	c.places = slices.Repeat([]span{emptySpan}, places)
	for _, token := range g.model.Constants() {
		c.add(token.Place.Index, token.Count)
	}
	previous, fieldAt := g.states.State(from), make([][64]int32, layout.Words)
	for field, f := range layout.Fields {
		for bit := range bits.Len64(f.Max) {
			fieldAt[f.Word][int(f.Shift)+bit] = int32(field)
		}
		c.fields = append(c.fields, fieldCensus{Field: f, counts: emptySpan})
		c.set(field, f.Get(previous))
	}
	for place := range places {
		c.changed = append(c.changed, place)
	}
	for n := from; n < to && (n%1024 != 0 || ctx.Err() == nil); n++ {
		state := g.states.State(n)
		for i, word := range state {
			for differ := word ^ previous[i]; differ != 0; {
				field := int(fieldAt[i][bits.TrailingZeros64(differ)&63])
				f := &c.fields[field]
				differ &^= f.Max << (f.Shift & 63)
				c.set(field, f.Of(word))
			}
		}
		c.endNode()
		previous = state
	}
	return c
}

func (c *census) set(field int, value uint64) {
	f := &c.fields[field]
	if f.Counts {
		f.counts.include(span{int64(value), int64(value)})
	} else {
		f.values.Add(int(value))
	}
	place, tokens := c.counter.Tokens(field, value)
	if place != f.place && f.tokens > 0 {
		c.add(f.place, -f.tokens)
		f.tokens = 0
	}
	if tokens != f.tokens {
		c.add(place, tokens-f.tokens)
	}
	f.place, f.tokens = place, tokens
}

func (c *census) add(place int, tokens int64) {
	c.sizes[place] += tokens
	c.sum += tokens
	c.changed = append(c.changed, place)
}

func (c *census) endNode() {
	for _, place := range c.changed {
		c.places[place].include(span{c.sizes[place], c.sizes[place]})
	}
	c.total.include(span{c.sum, c.sum})
	c.changed = c.changed[:0]
}

func (c *census) merge(other *census) {
	c.total.include(other.total)
	for p, s := range other.places {
		c.places[p].include(s)
	}
	for field, f := range other.fields {
		c.fields[field].counts.include(f.counts)
		for value := range f.values.All() {
			c.fields[field].values.Add(value)
		}
	}
}
