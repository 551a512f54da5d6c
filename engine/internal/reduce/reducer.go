package reduce

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// reducer is a net that is being reduced. Places keep their numbers until the end.
type reducer struct {
	ctx      context.Context
	kept     keeps
	original *ptnet.Net
	subjects []subject

	initial     ptnet.Marking
	transitions []*transition
	dropped     []bool
	// start has been fired to get the initial marking.
	start []*sequence
	// lostDead is set once a transition was dropped that can never fire.
	lostDead bool

	// takers and givers are worked out anew after a rule that has set stale.
	takers, givers [][]*transition
	stale          bool
	read           []bool
	work           int
	// ended is the error of the context, as last seen.
	ended error
}

// subject is what a question reads.
type subject struct {
	formula     *logic.Formula
	simplifiers []string
	// A bound is that of sum, plus offset.
	sum    logic.Sum
	offset int64
}

// transition shares its lists of arcs, so they are replaced and never changed.
type transition struct {
	ptnet.Transition
	effect []ptnet.Weight
	fires  *sequence
	gone   bool
	// missing counts the places that keep it from ever firing, as far as is known.
	missing int
}

func newTransition(arcs ptnet.Transition, fires *sequence) *transition {
	return &transition{Transition: arcs, effect: arcs.Effect(), fires: fires}
}

func newReducer(ctx context.Context, net *ptnet.Net, kept keeps, questions []*task.Question) (*reducer, error) {
	places := len(net.Initial)
	r := &reducer{
		ctx: ctx, kept: kept, original: net, initial: slices.Clone(net.Initial), dropped: make([]bool, places),
		takers: make([][]*transition, places), givers: make([][]*transition, places), read: make([]bool, places),
	}
	for t, arcs := range net.Transitions {
		r.transitions = append(r.transitions, newTransition(arcs, &sequence{transition: t}))
		if r.spend(4); r.ended != nil {
			return nil, r.ended
		}
	}
	for _, q := range questions {
		s := subject{sum: q.Sum}
		if q.Formula != nil {
			s.formula, s.simplifiers = q.Simplest()
			s.formula = s.formula.Comparing(net)
		}
		r.subjects = append(r.subjects, s)
		r.spend(100)
	}
	return r, nil
}

// spend lets others take a turn. A rule that has begun is finished even if the context ends.
func (r *reducer) spend(work int) {
	const workPerTurn = 2000
	if r.work += work; r.work > workPerTurn {
		r.work = 0
		r.ended = r.ctx.Err()
	}
}

func (r *reducer) run() error {
	rules := []func(){
		r.dropDead, r.dropIdlePlaces, r.dropIrrelevant, r.joinAfter, r.joinBefore, r.dropDominated, r.dropTwinPlaces,
	}
	r.noteReads()
	r.index()
	for at, unchanged := 0, 0; unchanged < len(rules); at++ {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		rules[at%len(rules)]()
		unchanged++
		if r.stale {
			unchanged = 0
			r.index()
		}
	}
	return nil
}

func (r *reducer) index() {
	r.stale = false
	r.transitions = slices.DeleteFunc(r.transitions, func(t *transition) bool { return t.gone })
	for place := range r.initial {
		r.takers[place] = r.takers[place][:0]
		r.givers[place] = r.givers[place][:0]
	}
	isDropped := func(w ptnet.Weight) bool { return r.dropped[w.Place] }
	for _, t := range r.transitions {
		if slices.ContainsFunc(t.Take, isDropped) || slices.ContainsFunc(t.Give, isDropped) {
			t.Take = slices.DeleteFunc(slices.Clone(t.Take), isDropped)
			t.Give = slices.DeleteFunc(slices.Clone(t.Give), isDropped)
			t.effect = slices.DeleteFunc(t.effect, isDropped)
		}
		for _, w := range t.Take {
			r.takers[w.Place] = append(r.takers[w.Place], t)
		}
		for _, w := range t.Give {
			r.givers[w.Place] = append(r.givers[w.Place], t)
		}
		if r.spend(len(t.Take) + len(t.Give)); r.ended != nil {
			return
		}
	}
}

// noteReads must follow each change to the subjects.
func (r *reducer) noteReads() {
	clear(r.read)
	note := func(sum logic.Sum) {
		for _, w := range sum {
			r.read[w.Place] = true
		}
		r.spend(4 + len(sum))
	}
	for _, s := range r.subjects {
		note(s.sum)
		if s.formula != nil {
			for part := range s.formula.Parts() {
				note(part.Sum)
			}
		}
	}
}

// standIn says what takes the role of a place in the questions: another place, unless that is -1, and some tokens.
type standIn struct {
	place int
	more  int64
}

func (r *reducer) substitute(standIns map[int]standIn) {
	if len(standIns) == 0 {
		return
	}
	replace := func(sum logic.Sum) (replaced logic.Sum, offset int64) {
		for _, w := range sum {
			if other, ok := standIns[w.Place]; ok {
				offset += w.Count * other.more
				w.Place = other.place
			}
			if w.Place >= 0 {
				replaced = append(replaced, w)
			}
		}
		r.spend(10 + len(sum))
		return ptnet.Sum(replaced), offset
	}
	for i := range r.subjects {
		s := &r.subjects[i]
		if s.formula == nil {
			sum, offset := replace(s.sum)
			s.sum, s.offset = sum, s.offset+offset
			continue
		}
		s.formula = s.formula.Replace(func(part *logic.Formula) *logic.Formula {
			if part.Op != logic.OpAtMost {
				return nil
			}
			sum, offset := replace(part.Sum)
			return logic.AtMost(sum, part.Limit-offset)
		})
	}
	r.noteReads()
}

func (r *reducer) drop(t *transition) {
	t.gone = true
	r.stale = true
}

func (r *reducer) dropPlace(place int) {
	r.dropped[place] = true
	r.stale = true
}

// visible reports whether a transition changes what a question reads.
func (r *reducer) visible(t *transition) bool {
	return slices.ContainsFunc(t.effect, func(w ptnet.Weight) bool { return r.read[w.Place] })
}

// finish numbers what is left.
func (r *reducer) finish() (*ptnet.Net, *wayBack) {
	net := &ptnet.Net{}
	numbers := make([]int, len(r.initial))
	moved := map[int]standIn{}
	for place, tokens := range r.initial {
		if r.dropped[place] {
			continue
		}
		numbers[place] = len(net.Initial)
		net.Initial = append(net.Initial, tokens)
		if r.read[place] && numbers[place] != place {
			moved[place] = standIn{place: numbers[place]}
		}
	}
	r.substitute(moved)
	renumber := func(weights []ptnet.Weight) []ptnet.Weight {
		weights = slices.Clone(weights)
		for i := range weights {
			weights[i].Place = numbers[weights[i].Place]
		}
		return weights
	}
	way := &wayBack{original: r.original, reduced: net, start: r.start}
	for _, t := range r.transitions {
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: renumber(t.Take), Give: renumber(t.Give)})
		way.fires = append(way.fires, t.fires)
		r.spend(4)
	}
	return net, way
}

// weightOn returns the count that a list of weights gives a place.
func weightOn(weights []ptnet.Weight, place int) int64 {
	at, found := slices.BinarySearchFunc(weights, place, func(w ptnet.Weight, place int) int { return w.Place - place })
	if !found {
		return 0
	}
	return weights[at].Count
}
