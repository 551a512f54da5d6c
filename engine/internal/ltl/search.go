package ltl

import (
	"context"
	"errors"
	"math"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
	"github.com/cpnx/cpnx/engine/internal/task"
)

var errTooManyNodes = errors.New("the product of the state space and the formula has too many nodes")

// outcome is why a search has stopped.
type outcome uint8

const (
	paused    outcome = iota
	exhausted         // there is no counterexample
	doomed            // every way to go on from the stack is one
	cycling           // the top component has an accepting cycle
)

// search is a depth-first search of the product that can pause.
type search struct {
	problem *task.Case
	space   space.Space
	meter   *effort.Meter
	// At most one of these chooses the steps. Without them, all are tried in order.
	guide    *guide
	narrower *narrower
	sets     *stubborn.Sets

	claim    *claim
	fairness fairness
	// wantsLoop says that the search goes on where it is doomed.
	wantsLoop bool
	run       int32
	sightings []sighting
	// nodes are numbered in the order of their visits.
	nodes  []node
	frames []frame
	// chosen holds the moves that frames with a stubborn set have yet to try.
	chosen []space.Move
	roots  []root
	// arcs are enough of those between unfinished nodes to hold each component together, and to keep its promises.
	arcs []arc
}

type node struct {
	position
	// sibling is the node before it with the same marking, or 0.
	sibling int32
	// finished says that no counterexample leads through it.
	finished bool
}

type arc struct {
	from, to int32
	move     space.Move
	putOff   buchi.Promises
}

// frame goes through a node's moves from the first to the last and round again, unless they are on the list of chosen.
type frame struct {
	node        int32
	first, move space.Move
	// left counts its chosen moves, or is everyMove.
	left   int32
	target space.State
	// edges are those for the current move that have yet to be tried.
	edges []buchi.Edge
}

const everyMove = -1

// root is the first node of a component that is not yet complete.
type root struct {
	node int32
	// entry is the index of the arc that leads to it.
	entry int32
	debt
}

func newSearch(ctx context.Context, c *task.Case) (*search, error) {
	states, err := space.New(ctx, c)
	if err != nil {
		return nil, err
	}
	return &search{problem: c, space: states, meter: states.Meter()}, nil
}

// start forgets all but the space.
func (s *search) start(cl *claim) {
	s.claim = cl
	s.fairness = newFairness(s.space, cl.Groups)
	s.wantsLoop = false
	s.run++
	s.nodes = append(s.nodes[:0], node{position: beforeStart})
	s.frames = append(s.frames[:0], frame{first: stay, move: space.NoMove})
	s.chosen = s.chosen[:0]
	s.roots = s.roots[:0]
	s.arcs = s.arcs[:0]
}

// pursue goes on for some work, and reports the verdict if it finds one.
func (s *search) pursue(work int64) error {
	result, err := s.advance(work)
	if err != nil || result == paused || s.claim.Closed() {
		return err
	}
	if result == exhausted {
		s.decide(true, nil)
		return nil
	}
	witness, err := s.counterexample(result)
	if err == nil {
		s.decide(false, witness)
	}
	return err
}

func (s *search) decide(holds bool, witness task.Witness) {
	techniques := task.Both(s.claim.restsOn, []string{s.problem.Technique})
	s.claim.Hear(task.Finding{News: task.Decided, Holds: holds, Witness: witness, Techniques: techniques})
}

func (s *search) advance(work int64) (result outcome, err error) {
	for end := s.meter.Spent() + work; result == paused && err == nil && s.meter.Spent() < end; {
		if len(s.frames) == 0 {
			return exhausted, nil
		}
		top := &s.frames[len(s.frames)-1]
		if len(top.edges) == 0 {
			err = s.nextMove(top)
			continue
		}
		result, err = s.take(top, s.nextEdge(top))
	}
	return result, err
}

func (s *search) nextEdge(f *frame) (e buchi.Edge) {
	if last := len(f.edges) - 1; last > 0 && s.guide != nil && s.guide.lingers(len(s.frames)) {
		e, f.edges = f.edges[last], f.edges[:last]
	} else {
		e, f.edges = f.edges[0], f.edges[1:]
	}
	return e
}

// nextMove fires the top frame's next move, or else leaves it.
func (s *search) nextMove(f *frame) (err error) {
	at := s.nodes[f.node].position
	switch {
	case f.move == space.NoMove && f.first != space.NoMove:
		f.move = f.first
	case f.left > 0:
		f.left--
		f.move = s.chosen[len(s.chosen)-1]
		s.chosen = s.chosen[:len(s.chosen)-1]
	case f.left == 0:
		s.leave()
		return nil
	default:
		if f.move, err = s.moveFrom(at.state, f.move+1); err != nil {
			return err
		}
		if f.move == f.first {
			s.leave()
			return nil
		}
	}
	f.target, f.edges, err = s.follow(at, f.move)
	return err
}

// moveFrom goes round to the least move if there is none from some on.
func (s *search) moveFrom(state space.State, from space.Move) (space.Move, error) {
	move, err := s.space.Next(state, from)
	if move == space.NoMove && from > 0 && err == nil {
		return s.space.Next(state, 0)
	}
	return move, err
}

func (s *search) take(f *frame, e buchi.Edge) (outcome, error) {
	a := arc{from: f.node, move: f.move, putOff: e.PutOff}
	a.to = s.sightings[f.target].node
	for a.to != 0 && s.nodes[a.to].phase != int32(e.To) {
		a.to = s.nodes[a.to].sibling
	}
	switch {
	case a.to == 0:
		err := s.enter(a, position{f.target, int32(e.To)})
		if s.claim.States[e.To].Universal && !s.wantsLoop {
			return doomed, err
		}
		return paused, err
	case s.nodes[a.to].finished:
		return paused, nil
	}
	return s.merge(a)
}

func (s *search) enter(a arc, at position) error {
	if max(len(s.nodes), len(s.arcs)) >= math.MaxInt32 {
		return errTooManyNodes
	}
	a.to = int32(len(s.nodes))
	seen := &s.sightings[at.state]
	entered := node{position: at, sibling: seen.node}
	seen.node = a.to
	f, err := s.plan(a, at)
	if err != nil {
		return err
	}
	return errors.Join(
		effort.Push(s.meter, &s.nodes, entered),
		effort.Push(s.meter, &s.frames, f),
		effort.Push(s.meter, &s.roots, root{a.to, int32(len(s.arcs)), s.fairness.everything()}),
		effort.Push(s.meter, &s.arcs, a),
		s.meter.Spend(16))
}

// plan decides which moves of a new node are tried, and which first.
func (s *search) plan(entry arc, at position) (f frame, err error) {
	f = frame{node: entry.to, move: space.NoMove, left: everyMove}
	f.first, err = s.space.Next(at.state, 0)
	switch {
	case err != nil:
	case f.first == space.NoMove:
		f.first, f.left = stay, 0
	case s.guide != nil:
		f.first, err = s.guide.choose(at, entry.move)
	case s.narrower != nil:
		err = s.narrow(&f, at)
	}
	return f, err
}

func (s *search) leave() {
	left := s.frames[len(s.frames)-1].node
	s.frames = s.frames[:len(s.frames)-1]
	if left == 0 || s.roots[len(s.roots)-1].node != left {
		return
	}
	entry := s.roots[len(s.roots)-1].entry
	for _, a := range s.arcs[entry:] {
		s.nodes[a.to].finished = true
	}
	s.arcs = s.arcs[:entry]
	s.roots = s.roots[:len(s.roots)-1]
}

// merge joins the components on the cycle that an arc closes.
func (s *search) merge(closing arc) (outcome, error) {
	top := len(s.roots) - 1
	before := s.roots[top].debt
	owed, err := s.pay(before, closing)
	for ; err == nil && s.roots[top].node > closing.to; top-- {
		owed, err = s.pay(owed.common(s.roots[top-1].debt), s.arcs[s.roots[top].entry])
	}
	if err != nil || top == len(s.roots)-1 && owed.asMuchAs(before) {
		return paused, err
	}
	s.roots = s.roots[:top+1]
	s.roots[top].debt = owed
	err = effort.Push(s.meter, &s.arcs, closing)
	if owed.paid() {
		return cycling, err
	}
	return paused, err
}

func (s *search) pay(owed debt, a arc) (debt, error) {
	return s.fairness.after(owed, s.nodes[a.from].state, a)
}
