package ctl

import (
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
	"github.com/cpnx/cpnx/internal/ptnet"
)

const (
	pageShift = 9
	pageSize  = 1 << pageShift
	// mostKept is the most arcs that are kept of one state, and mostArcs of all.
	mostKept = 1<<countBits - 2
	mostArcs = 1 << 26
	// countBits hold one more than the number of a state's arcs.
	countBits = 6
)

// column has a value for each state, and takes memory only near those that are set.
type column[T any] struct {
	pages []*[pageSize]T
}

func (c *column[T]) at(s space.State) (value T) {
	if page := int(s >> pageShift); page < len(c.pages) && c.pages[page] != nil {
		return c.pages[page][s&(pageSize-1)]
	}
	return value
}

func (c *column[T]) set(s space.State, value T) {
	page := int(s >> pageShift)
	for page >= len(c.pages) {
		c.pages = append(c.pages, nil)
	}
	if c.pages[page] == nil {
		c.pages[page] = new([pageSize]T)
	}
	c.pages[page][s&(pageSize-1)] = value
}

// graph is a space as all searches share it. It keeps the arcs of the states that were expanded in full, since most
// are needed again for another subformula.
type graph struct {
	space space.Space
	meter *effort.Meter
	net   *ptnet.Net // nil if coloured
	sets  *stubborn.Sets
	// err is the first error. After it, answers mean nothing and no search goes on.
	err error

	spans   column[uint32]
	targets []space.State
	moves   []space.Move
}

func (g *graph) ok(err error) bool {
	if err != nil && g.err == nil {
		g.err = err
	}
	return g.err == nil
}

func (g *graph) spend(work int) bool { return g.ok(g.meter.Spend(work)) }

func (g *graph) kept(s space.State) (targets []space.State, known bool) {
	span := g.spans.at(s)
	if span == 0 {
		return nil, false
	}
	return g.targets[span>>countBits:][:span&(1<<countBits-1)-1], true
}

func (g *graph) keep(s space.State, targets []space.State) {
	if g.net == nil || len(targets) > mostKept || len(g.targets) >= mostArcs || g.spans.at(s) != 0 {
		return
	}
	if g.ok(effort.Grow(g.meter, &g.targets, len(targets))) {
		g.spans.set(s, uint32(len(g.targets)<<countBits+len(targets)+1))
		g.targets = append(g.targets, targets...)
	}
}

// movesOf returns a list that is valid until the next call.
func (g *graph) movesOf(s space.State) []space.Move {
	if g.err != nil {
		return nil
	}
	moves, err := g.space.Moves(g.moves[:0], s)
	if g.moves = moves; !g.ok(err) {
		return nil
	}
	return moves
}

// fire appends the targets of some moves.
func (g *graph) fire(targets []space.State, s space.State, moves []space.Move) []space.State {
	if g.err != nil {
		return targets
	}
	targets, err := g.space.FireAll(targets, s, moves)
	g.ok(err)
	return targets
}

func (g *graph) fireOne(targets []space.State, s space.State, m space.Move) []space.State {
	target, err := g.space.Fire(s, m)
	if g.ok(err) {
		g.ok(effort.Push(g.meter, &targets, target))
	}
	return targets
}
