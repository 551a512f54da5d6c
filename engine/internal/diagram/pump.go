package diagram

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/shrink"
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// ErrUnbounded says that a net has no end of markings, on which saturation would never end.
var ErrUnbounded = errors.New("the net is unbounded: some steps can be repeated for ever, and add tokens each time")

// pump walks at random in search of a marking that has all the tokens of an earlier one, and more.
type pump struct {
	net    *ptnet.Net
	random *rand.Rand
}

func newPump(net *ptnet.Net) *pump { return &pump{net, rand.New(rand.NewPCG(1, 1))} }

// provesUnbounded searches at the turns 1, 2, 4 and so on, each time twice as long.
func (p *pump) provesUnbounded(ctx context.Context, turn int) bool {
	if bits.OnesCount(uint(turn)) > 1 || len(p.net.Transitions) == 0 || !shrink.Ordinary(p.net) {
		return false
	}
	const stepsPerTurn = 4000
	meter := effort.New(ctx)
	meter.Allow(int64(turn) * stepsPerTurn)
	for !meter.Over() {
		if p.walk(meter, 16<<p.random.IntN(7)) {
			return true
		}
	}
	return false
}

// walk compares each marking with the one after 0, 1, 2, 4 and so on steps, whichever came last.
func (p *pump) walk(meter *effort.Meter, length int) bool {
	now, earlier := slices.Clone(p.net.Initial), slices.Clone(p.net.Initial)
	for step := 1; step <= length && !meter.Over(); step++ {
		t := p.enabled(meter, now)
		if t == nil || !t.Fire(now) {
			return false
		}
		meter.Spend(len(now) / 2)
		if exceeds(now, earlier) {
			return true
		}
		if bits.OnesCount(uint(step)) == 1 {
			copy(earlier, now)
		}
	}
	return false
}

// enabled returns the first enabled transition from a random one on, or nil.
func (p *pump) enabled(meter *effort.Meter, marking ptnet.Marking) *ptnet.Transition {
	all := p.net.Transitions
	first := p.random.IntN(len(all))
	for i := range all {
		meter.Spend(2)
		if t := &all[(first+i)%len(all)]; t.Enabled(marking) {
			return t
		}
	}
	return nil
}

func exceeds(now, earlier ptnet.Marking) (more bool) {
	for place, tokens := range now {
		if tokens < earlier[place] {
			return false
		}
		more = more || tokens > earlier[place]
	}
	return more
}
