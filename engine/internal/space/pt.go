package space

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// mostTokens on a place leave room in an int64 for sums.
	mostTokens = 1 << 46
	// lookUpWork is the work of finding a row in a table.
	lookUpWork = 16
	// batchSize is how many states are looked up at once.
	batchSize = 32
	// nodeBytes is about what a PT needs for each place and transition.
	nodeBytes = 80
)

// ErrTooManyTokens ends a search that cannot be sure of its arithmetic.
var ErrTooManyTokens = fmt.Errorf("a place holds more than %d tokens, which the search cannot count", mostTokens)

// PT is the [Space] of a P/T net.
//
// A state is stored as the binary digits in which its counts differ from the initial ones. A digit gets a position
// when it first differs, so the encoding grows with the search, and what is stored stays valid. One state at a time is
// spelled out. Going to another costs their difference, so a search should stay with a state while it can.
type PT struct {
	meter   effort.Meter
	states  *tree
	at      State
	marking marking

	// lowest has for each place the position of its lowest digit, and digits has each position's meaning.
	lowest []int32
	digits []digit
	// effects are worked out on first use.
	effects [][]ptnet.Weight

	positions   []int32
	differences []difference
	batch       [batchSize]successorRoot
	hashes      [batchSize]uint64
}

// successorRoot is a state that is not yet looked up. The digits that changed end there in positions.
type successorRoot struct {
	root node
	end  int
}

type digit struct {
	place int32
	// higher is the position of the place's next digit.
	higher int32
	value  int64
}

// noPosition is that of no digit, so that it can stand for a digit that has none yet.
const noPosition = 0

// NewPT is [New] for a case with a P/T net.
func NewPT(ctx context.Context, c *task.Case) (*PT, error) {
	net := c.Net
	if slices.ContainsFunc(net.Initial, func(count int64) bool { return count > mostTokens }) {
		return nil, ErrTooManyTokens
	}
	if err := sysmem.Claim(ctx, nodeBytes*int64(len(net.Initial)+len(net.Transitions))); err != nil {
		return nil, err
	}
	s := &PT{
		meter: *effort.New(ctx), lowest: make([]int32, len(net.Initial)), digits: make([]digit, 1),
		effects: make([][]ptnet.Weight, len(net.Transitions)),
	}
	s.marking = newMarking(net, &s.meter)
	var err error
	s.states, err = newTree(&s.meter, mostStates(c))
	return s, err
}

func (s *PT) Len() int                       { return s.states.roots().rows }
func (s *PT) Transition(_ State, m Move) int { return int(m) }
func (s *PT) Meter() *effort.Meter           { return &s.meter }
func (s *PT) Close() error                   { return nil }

// Takers returns the transitions that need tokens on a place.
func (s *PT) Takers(place int) []int32 { return s.marking.takers.Of(place) }

// Effect is [ptnet.Transition.Effect], remembered.
func (s *PT) Effect(m Move) []ptnet.Weight {
	if s.effects[m] == nil {
		s.findEffect(m)
	}
	return s.effects[m]
}

func (s *PT) findEffect(m Move) {
	s.effects[m] = append([]ptnet.Weight{}, s.marking.net.Transitions[m].Effect()...)
}

// Marking returns the counts of a state. They are valid until the space is asked about another, and must not be
// changed.
func (s *PT) Marking(n State) ptnet.Marking {
	s.visit(n)
	return s.marking.counts
}

func (s *PT) visit(n State) {
	if n != s.at {
		s.goTo(n)
	}
}

func (s *PT) goTo(n State) {
	s.differences = s.states.compare(s.differences[:0], len(s.states.levels)-1, uint32(s.at), uint32(n), 0)
	work := 4
	for _, d := range s.differences {
		for rest := d.bits; rest != 0; rest &= rest - 1 {
			digit := &s.digits[d.word*64+bits.TrailingZeros64(rest)]
			s.marking.set(int(digit.place), s.marking.counts[digit.place]^digit.value)
			work++
		}
	}
	s.meter.Add(work)
	s.at = n
}

func (s *PT) Next(n State, from Move) (Move, error) {
	s.visit(n)
	return s.marking.update().next(from), s.meter.Spend(2)
}

func (s *PT) Moves(moves []Move, n State) ([]Move, error) {
	s.visit(n)
	enabled := s.marking.update()
	if err := effort.Grow(&s.meter, &moves, enabled.size); err != nil {
		return moves, err
	}
	return enabled.appendTo(moves), s.meter.Spend(2 + enabled.size/2)
}

func (s *PT) Fire(n State, m Move) (State, error) {
	s.visit(n)
	s.positions = s.positions[:0]
	if err := s.addPositions(m); err != nil {
		return 0, err
	}
	root, roots := &s.batch[0].root, s.states.roots()
	if err := s.states.flip(root, uint32(n), s.positions); err != nil {
		return 0, err
	}
	next, err := roots.intern(root[:roots.width])
	if err != nil {
		return 0, err
	}
	return State(next), s.meter.Spend(len(s.positions))
}

func (s *PT) FireAll(targets []State, n State, moves []Move) ([]State, error) {
	s.visit(n)
	err := effort.Grow(&s.meter, &targets, len(moves))
	for ; len(moves) > 0 && err == nil; moves = moves[min(len(moves), batchSize):] {
		targets, err = s.fireBatch(targets, moves[:min(len(moves), batchSize)])
	}
	return targets, err
}

func (s *PT) fireBatch(targets []State, moves []Move) ([]State, error) {
	// New digits can change the shape of the roots, so they all come first.
	s.positions = s.positions[:0]
	for i, m := range moves {
		if err := s.addPositions(m); err != nil {
			return targets, err
		}
		s.batch[i].end = len(s.positions)
	}
	roots, hashes, start := s.states.roots(), s.hashes[:len(moves)], 0
	for i := range hashes {
		next := &s.batch[i]
		if err := s.states.flip(&next.root, uint32(s.at), s.positions[start:next.end]); err != nil {
			return targets, err
		}
		hashes[i], start = hashOf(next.root[:roots.width]), next.end
	}
	roots.prefetch(hashes)
	for i, hash := range hashes {
		target, err := roots.internHashed(s.batch[i].root[:roots.width], hash)
		if err != nil {
			return targets, err
		}
		targets = append(targets, State(target))
	}
	return targets, s.meter.Spend(len(s.positions))
}

// addPositions appends those of the digits that a move changes.
func (s *PT) addPositions(m Move) (err error) {
	positions := s.positions
	for _, w := range s.Effect(m) {
		before := s.marking.counts[w.Place]
		if w.Count > mostTokens-before {
			return ErrTooManyTokens
		}
		differing := before ^ (before + w.Count)
		for position := s.lowest[w.Place]; differing != 0; differing >>= 1 {
			if position == noPosition {
				if position, err = s.addDigit(w.Place); err != nil {
					return err
				}
			}
			if differing&1 != 0 {
				positions = append(positions, position)
			}
			position = s.digits[position].higher
		}
	}
	s.positions = positions
	return nil
}

// addDigit gives a position to the next higher digit of a place.
func (s *PT) addDigit(place int) (int32, error) {
	position := len(s.digits)
	if position == s.states.room {
		if err := s.states.extend(); err != nil {
			return 0, err
		}
	}
	link, value := &s.lowest[place], int64(1)
	for *link != noPosition {
		link, value = &s.digits[*link].higher, value*2
	}
	*link = int32(position)
	return int32(position), effort.Push(&s.meter, &s.digits, digit{place: int32(place), value: value})
}

func (s *PT) Path(moves []Move, loop int) (task.Path, error) {
	path := task.Path{Transitions: make([]int, len(moves)), Loop: loop}
	for i, m := range moves {
		path.Transitions[i] = int(m)
	}
	return path, nil
}
