package equation

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// These limit the steps of a witness, and of one that is found by chance.
const longestRun, longestLook = 1 << 20, 1 << 13

// run is a firing sequence that is kept as repeats of one transition.
type run struct {
	marking ptnet.Marking
	repeats []ptnet.Weight
	length  int64
}

// fire fires a transition as often as it can, up to a limit, and returns how often that is.
func (p *prover) fire(r *run, t int, most int64) int64 {
	transition := &p.net.Transitions[t]
	if p.meter.Spend(10); !transition.Enabled(r.marking) {
		return 0
	}
	times := min(most, longestRun-r.length)
	for _, w := range p.effects[t] {
		if w.Count < 0 && times > 1 {
			at, _ := slices.BinarySearchFunc(transition.Take, w.Place, comparePlace)
			times = min(times, 1+(r.marking[w.Place]-transition.Take[at].Count)/-w.Count)
		}
	}
	for _, w := range p.effects[t] {
		if r.marking[w.Place]+times*w.Count > largestBound {
			return 0
		}
	}
	for _, w := range p.effects[t] {
		r.marking[w.Place] += times * w.Count
	}
	p.meter.Spend(10 + 3*len(p.effects[t]))
	r.repeats, r.length = append(r.repeats, ptnet.Weight{Place: t, Count: times}), r.length+times
	p.mayFire[t] = true
	return times
}

func (r *run) witness() task.Witness {
	repeats := r.repeats
	return func() (path task.Path, err error) {
		for _, w := range repeats {
			path.Transitions = append(path.Transitions, slices.Repeat([]int{w.Place}, int(w.Count))...)
		}
		return path, nil
	}
}

func (p *prover) newRun() *run {
	p.meter.Spend(len(p.net.Initial) / 4)
	p.scratch = append(p.scratch[:0], p.net.Initial...)
	return &run{marking: p.scratch}
}

// firings returns the transitions of the solution, with their counts rounded up.
func (s *solver) firings() (firings []ptnet.Weight) {
	s.meter.Spend(len(s.effects))
	for t := range s.effects {
		if count := s.program.Value(t); count > margin {
			whole := math.Ceil(min(count, largestBound) - margin)
			firings = append(firings, ptnet.Weight{Place: t, Count: int64(whole)})
		}
	}
	return firings
}

// realise fires as much of a solution as it can without going back. The marking lasts until the next run.
func (p *prover) realise(firings []ptnet.Weight) (ptnet.Marking, task.Witness) {
	r, left := p.newRun(), slices.Clone(firings)
	limit := p.meter.Spent() + 1<<16 + 400*int64(len(left))
	for before := int64(absent); r.length > before && p.meter.Spent() < limit; {
		before = r.length
		for i := range left {
			left[i].Count -= p.fire(r, left[i].Place, left[i].Count)
		}
		left = slices.DeleteFunc(left, func(w ptnet.Weight) bool { return w.Count == 0 })
	}
	return r.marking, r.witness()
}

// look takes short random runs. Most predicates that vary show it at once, and need no simplex.
// It goes on while that pays.
func (p *prover) look(steps int64) {
	random := rand.New(rand.NewPCG(1, uint64(p.round)))
	steps = steps / 32 * int64(min(len(p.unseen), 32))
	p.meter.Allow(steps)
	r, stalls := p.newRun(), 0
	for fruitless := 0; len(p.unseen) > 0 && fruitless < 60<<min(p.round, 10) && !p.meter.Over(); fruitless++ {
		length, unseen := r.length, len(p.unseen)
		// Going through the transitions in order is far quicker than drawing them.
		stride := 2 + random.IntN(8)
		for t := random.IntN(stride); t < len(p.effects); t += 1 + random.IntN(stride) {
			p.fire(r, t, 1+random.Int64N(1<<(fruitless%9)))
		}
		if p.showAll(r.marking, r.witness()); len(p.unseen) < unseen {
			fruitless = 0
			p.meter.Allow(steps)
		}
		if stalls++; r.length > length {
			stalls = 0
		}
		if stalls > 8 || r.length > longestLook {
			r, stalls = p.newRun(), 0
		}
	}
}
