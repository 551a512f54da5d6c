package space

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/engine/internal/task"
)

const (
	// These are guesses at the work of ML.
	expansionWork = 200
	bindingWork   = 60
	testWork      = 20
)

var errNotRepeated = errors.New("a step of the state space did not occur when it was tried again")

// colored is the [Space] of any net. It keeps the arcs of each state that it has expanded, since bindings are dear to
// find, and since a net with side effects would not give the same ones again.
type colored struct {
	meter    effort.Meter
	model    *model.Interned
	expander successor.Expander
	states   *table
	spans    []span
	arcs     []arc
	found    successor.List
	view     view
}

// span locates the arcs of a state.
type span struct {
	start    int
	count    int32
	expanded bool
}

type arc struct {
	target     State
	transition int32
}

func newColored(ctx context.Context, c *task.Case) (*colored, error) {
	s := &colored{meter: *effort.New(ctx), model: model.NewInterned(ctx, c.Colored)}
	s.view.space = s
	s.expander = s.model.NewExpander(ctx)
	s.states = newTable(&s.meter, s.model.Layout().Words, mostStates(c))
	_, err := s.states.intern(s.model.Initial())
	return s, err
}

func (s *colored) Len() int             { return s.states.rows }
func (s *colored) Meter() *effort.Meter { return &s.meter }
func (s *colored) Close() error         { return s.model.Close() }

func (s *colored) words(n State) []uint64 { return s.states.row(uint32(n)) }

func (s *colored) arc(n State, m Move) arc { return s.arcs[s.spans[n].start+int(m)] }

func (s *colored) arcsOf(n State) ([]arc, error) {
	if err := effort.Cover(&s.meter, &s.spans, n); err != nil {
		return nil, err
	}
	if !s.spans[n].expanded {
		if err := s.expand(n); err != nil {
			return nil, err
		}
	}
	return s.arcs[s.spans[n].start:][:s.spans[n].count], s.meter.Spend(2)
}

func (s *colored) expand(n State) error {
	s.found.States, s.found.Labels = s.found.States[:0], s.found.Labels[:0]
	err := s.expander.Expand(s.words(n), &s.found)
	if overflow, ok := errors.AsType[*model.Overflow](err); ok {
		if err := s.widen(overflow); err != nil {
			return err
		}
		return s.expand(n)
	}
	if err != nil {
		return err
	}
	start := len(s.arcs)
	for i, label := range s.found.Labels {
		target, err := s.states.intern(s.found.State(i))
		if err != nil {
			return err
		}
		if err := effort.Push(&s.meter, &s.arcs, arc{State(target), int32(label)}); err != nil {
			return err
		}
		if err := s.meter.Spend(bindingWork + s.states.width); err != nil {
			return err
		}
	}
	s.spans[n] = span{start, int32(len(s.arcs) - start), true}
	return s.meter.Spend(expansionWork)
}

// widen moves the states to a layout with room for the value that overflowed, and for others that may soon.
func (s *colored) widen(overflow *model.Overflow) error {
	old := s.states
	union := make([]uint64, old.width)
	for i, word := range old.words {
		union[i%old.width] |= word
	}
	convert := s.model.Widen(overflow, union, true)
	s.states = newTable(&s.meter, s.model.Layout().Words, old.most)
	row := make([]uint64, s.states.width)
	for n := range uint32(old.rows) {
		clear(row)
		convert(row, old.row(n))
		if _, err := s.states.intern(row); err != nil {
			return err
		}
		if err := s.meter.Spend(lookUpWork + len(row)); err != nil {
			return err
		}
	}
	return nil
}

func (s *colored) Next(n State, from Move) (Move, error) {
	arcs, err := s.arcsOf(n)
	if int(from) >= len(arcs) {
		return NoMove, err
	}
	return from, err
}

func (s *colored) Moves(moves []Move, n State) ([]Move, error) {
	arcs, err := s.arcsOf(n)
	if err != nil {
		return moves, err
	}
	if err := effort.Grow(&s.meter, &moves, len(arcs)); err != nil {
		return moves, err
	}
	for m := range Move(len(arcs)) {
		moves = append(moves, m)
	}
	return moves, nil
}

func (s *colored) Fire(n State, m Move) (State, error) { return s.arc(n, m).target, s.meter.Spend(4) }
func (s *colored) Transition(n State, m Move) int      { return int(s.arc(n, m).transition) }

func (s *colored) FireAll(targets []State, n State, moves []Move) ([]State, error) {
	if err := effort.Grow(&s.meter, &targets, len(moves)); err != nil {
		return targets, err
	}
	for _, m := range moves {
		targets = append(targets, s.arc(n, m).target)
	}
	return targets, s.meter.Spend(2 * len(moves))
}

func (s *colored) Value(n State, sum logic.Sum) int64 {
	s.view.at = n
	return sum.In(&s.view)
}

func (s *colored) Holds(n State, p *logic.Formula) (bool, error) {
	s.view.at = n
	holds, err := p.Holds(&s.view)
	switch {
	case s.view.failed != nil:
		return false, s.view.failed
	case err != nil:
		return false, err
	}
	return holds, s.meter.Spend(testWork)
}

// Distance evaluates no operand that Holds would not, since one may guard the next.
func (s *colored) Distance(n State, p *logic.Formula) (int64, error) {
	holds, err := s.Holds(n, p)
	if holds || err != nil {
		return 0, err
	}
	return max(1, s.tokensAway(n, p)), nil
}

// tokensAway is a distance by the comparisons alone.
func (s *colored) tokensAway(n State, p *logic.Formula) (distance int64) {
	switch p.Op {
	case logic.OpAtMost:
		return excess(s.Value(n, p.Sum), p.Limit)
	case logic.OpAnd:
		for _, arg := range p.Args {
			distance += s.tokensAway(n, arg)
		}
	case logic.OpOr:
		distance = farthest
		for _, arg := range p.Args {
			distance = min(distance, s.tokensAway(n, arg))
		}
	}
	return distance
}

func (s *colored) DistanceAfter(n State, m Move, p *logic.Formula) (int64, error) {
	return s.Distance(s.arc(n, m).target, p)
}

func (s *colored) Path(moves []Move, loop int) (task.Path, error) {
	path := task.Path{Loop: loop}
	var n State
	for _, m := range moves {
		var found successor.List
		steps, err := s.model.Steps(s.meter.Context(), s.words(n), &found)
		if err != nil {
			return task.Path{}, err
		}
		n = s.arc(n, m).target
		// A net that reads a file may do otherwise now.
		if int(m) >= len(steps) || !slices.Equal(found.State(int(m)), s.words(n)) {
			return task.Path{}, errNotRepeated
		}
		if err := effort.Push(&s.meter, &path.Steps, steps[m]); err != nil {
			return task.Path{}, err
		}
		if err := s.meter.Spend(expansionWork + bindingWork*len(steps)); err != nil {
			return task.Path{}, err
		}
	}
	return path, nil
}

// view is a state as a [logic.ColoredState].
type view struct {
	space *colored
	at    State
	// failed is why the state could not be expanded.
	failed error
}

func (v *view) arcs() (arcs []arc) {
	if v.failed == nil {
		arcs, v.failed = v.space.arcsOf(v.at)
	}
	return arcs
}

func (v *view) Count(place int) int64 {
	v.space.meter.Add(2)
	return v.space.model.Size(v.space.words(v.at), place)
}

func (v *view) Enabled(transitions []int) bool {
	return slices.ContainsFunc(v.arcs(), func(a arc) bool {
		_, found := slices.BinarySearch(transitions, int(a.transition))
		return found
	})
}

func (v *view) Dead() bool { return len(v.arcs()) == 0 }

func (v *view) Tokens(place int) []engine.Token {
	v.space.meter.Add(bindingWork)
	return v.space.model.AppendTokens(nil, v.space.words(v.at), place)
}

func (v *view) Marking() *engine.Marking {
	v.space.meter.Add(expansionWork)
	return v.space.model.Marking(v.space.words(v.at))
}
