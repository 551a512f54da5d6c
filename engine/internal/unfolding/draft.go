package unfolding

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// draft is an unfolding in the making. Its places are numbered as they are met.
type draft struct {
	net    *engine.Net
	budget *budget
	places []draftPlace
	colors [][]int // for each coloured place, its unfolded places
	// table finds a place by its key. It holds the number of the place plus one, or zero.
	table []int32
	// blocks holds the unfolded transitions of each coloured one, and open those that are being listed.
	blocks [][]block
	open   block
}

type draftPlace struct {
	color    ml.Value
	key      uint64
	initial  int64
	coloured int32
	effort   int32 // of handling the colour once
	// change is what the binding at hand adds to the place, while that is worked out.
	change int64
	// plentiful is false while no binding adds to the place, so that its initial count is its bound.
	plentiful bool
}

// block holds some bindings of one transition, end to end.
type block struct {
	values []engine.Value
	// weights has what each binding takes and then what it gives. A place may be repeated.
	weights []ptnet.Weight
	sizes   []arcCounts
}

type arcCounts struct{ take, give int32 }

// blockWeights is about the size of a block. The open one stays in the processor's cache.
const blockWeights = 4096

// newDraft returns a draft with the places of the initial marking.
func newDraft(ctx context.Context, net *engine.Net, limits Limits) *draft {
	d := &draft{
		net:    net,
		budget: &budget{Context: ctx, limits: limits},
		colors: make([][]int, len(net.Places())),
		table:  make([]int32, 16),
		blocks: make([][]block, len(net.Transitions())),
	}
	for i, place := range inside.Net(net).Checked.Places {
		for _, token := range place.Tokens {
			if !d.budget.sorted(workPerEffort) {
				return d
			}
			at := d.place(new(core.NewToken(i, token.Value, 0, 0)))
			d.places[at].initial += token.Count
		}
	}
	return d
}

// appendWeights appends the tokens of some lists as weights.
func (d *draft) appendWeights(weights []ptnet.Weight, lists ...[]core.Token) []ptnet.Weight {
	for _, tokens := range lists {
		for i := range tokens {
			weights = append(weights, ptnet.Weight{Place: d.place(&tokens[i]), Count: tokens[i].Count})
		}
		d.budget.arcs += len(tokens)
	}
	return weights
}

// place returns the unfolded place of a token, which it adds if need be.
func (d *draft) place(token *core.Token) int {
	key := core.Mix(token.Hash + uint64(token.Place))
	mask := uint64(len(d.table) - 1)
	slot := key & mask
	for ; d.table[slot] != 0; slot = (slot + 1) & mask {
		at := int(d.table[slot] - 1)
		if p := &d.places[at]; p.key == key && int(p.coloured) == token.Place && value.Equal(p.color, token.Value) {
			d.budget.effort += int(p.effort)
			return at
		}
	}
	at := len(d.places)
	d.addPlace(token, key)
	d.table[slot] = int32(at + 1)
	if 2*len(d.places) > len(d.table) {
		d.growTable()
	}
	return at
}

func (d *draft) addPlace(token *core.Token, key uint64) {
	p := draftPlace{color: token.Value, key: key, coloured: int32(token.Place)}
	const fewParts = 16
	set := inside.Net(d.net).ColorSet(token.Place)
	if _, finite := set.Size(); !finite || set.PartCount() > fewParts {
		p.effort = int32(len(set.Format(p.color)) / bytesPerEffort)
	}
	if len(d.places) == cap(d.places) {
		d.places = slices.Grow(d.places, d.room(len(d.places)))
	}
	d.colors[token.Place] = append(d.colors[token.Place], len(d.places))
	d.places = append(d.places, p)
	d.budget.effort += int(p.effort)
	d.budget.nodes++
}

// room returns for how many more places to make room: as many as there are, unless memory is short.
func (d *draft) room(places int) int {
	if !claim[draftPlace](d.budget, 2*places) {
		return 1
	}
	return places + 1
}

func (d *draft) growTable() {
	d.table = make([]int32, 4*len(d.table))
	mask := uint64(len(d.table) - 1)
	for at := range d.places {
		slot := d.places[at].key & mask
		for d.table[slot] != 0 {
			slot = (slot + 1) & mask
		}
		d.table[slot] = int32(at + 1)
		d.budget.sorted(1)
	}
}

// addBinding adds an unfolded transition, whose values the open block already has.
func (d *draft) addBinding(transition int, take, give []ptnet.Weight) {
	d.open.weights = append(append(d.open.weights, take...), give...)
	d.open.sizes = append(d.open.sizes, arcCounts{int32(len(take)), int32(len(give))})
	d.budget.nodes++
	if len(d.open.weights)+len(d.open.values) >= blockWeights {
		d.closeBlock(transition)
	}
}

// closeBlock must follow the last binding of a transition.
func (d *draft) closeBlock(transition int) {
	b := d.open
	if len(b.sizes) > 0 {
		closed := block{slices.Clone(b.values), slices.Clone(b.weights), slices.Clone(b.sizes)}
		d.blocks[transition] = append(d.blocks[transition], closed)
	}
	d.open = block{b.values[:0], b.weights[:0], b.sizes[:0]}
}

func (d *draft) dropBindings(transition int) {
	for _, b := range d.blocks[transition] {
		d.budget.nodes -= len(b.sizes)
	}
	d.blocks[transition] = nil
}
