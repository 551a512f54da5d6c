package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// variable is what a level stands for: the tokens on one place, or, of several places that never hold more than one
// token between them, which has it. They count from 1, and 0 says that none has.
type variable []int

// layout says how a marking is a vector.
type layout struct {
	net *ptnet.Net
	// fires is false for a transition that is known never to.
	fires []bool
	// variables are by level, from 1.
	variables []variable
	homes     []home
}

// home is where a place is in a vector. One that never changes has level 0, and one with a level to itself value 0.
type home struct{ level, value int32 }

func newLayout(net *ptnet.Net, fires []bool, bottomUp []variable) *layout {
	l := &layout{net, fires, append([]variable{nil}, bottomUp...), make([]home, len(net.Initial))}
	for level, places := range l.variables {
		for i, place := range places {
			l.homes[place].level = int32(level)
			if len(places) > 1 {
				l.homes[place].value = int32(i + 1)
			}
		}
	}
	return l
}

func (l *layout) top() int32 { return int32(len(l.variables) - 1) }

// clamped returns a count that fails as soon as it is used, in place of one that is too large.
func clamped(count int64) int32 { return int32(min(count, mdd.MaxValue+1)) }

func (l *layout) initial() mdd.Vector {
	vector := make(mdd.Vector, len(l.variables))
	for place, tokens := range l.net.Initial {
		if h := l.homes[place]; h.level > 0 && tokens > 0 {
			vector[h.level] = cmp.Or(h.value, clamped(tokens))
		}
	}
	return vector
}

func (l *layout) marking(vector mdd.Vector) ptnet.Marking {
	marking := slices.Clone(l.net.Initial)
	for place, h := range l.homes {
		switch {
		case h.level == 0:
		case h.value == 0:
			marking[place] = int64(vector[h.level])
		case h.value == vector[h.level]:
			marking[place] = 1
		default:
			marking[place] = 0
		}
	}
	return marking
}

// guard returns an event that changes nothing, and applies to the reachable markings that enable a transition.
func (l *layout) guard(transition int) (event mdd.Event, possible bool) {
	t := &l.net.Transitions[transition]
	if !l.fires[transition] {
		return nil, false
	}
	event = make(mdd.Event, 0, len(t.Take)+len(t.Give))
	for _, w := range t.Take {
		switch h := l.homes[w.Place]; {
		case h.level == 0:
		case h.value == 0:
			event = append(event, mdd.Change{Level: h.level, Least: clamped(w.Count), Most: mdd.MaxValue})
		case w.Count == 1:
			event = append(event, mdd.Change{Level: h.level, Least: h.value, Most: h.value})
		default:
			return nil, false
		}
	}
	for _, place := range t.Inhibitors {
		if level := l.homes[place].level; level > 0 {
			event = append(event, mdd.Change{Level: level})
		}
	}
	// Two demands on one level, for two tokens of one or for some and none, cannot both be met.
	slices.SortFunc(event, topDown)
	demands := len(event)
	event = slices.CompactFunc(event, sameLevel)
	return event, len(event) == demands
}

func topDown(a, b mdd.Change) int { return cmp.Compare(b.Level, a.Level) }

func sameLevel(a, b mdd.Change) bool { return a.Level == b.Level }

// firing returns the event that fires a transition in a reachable marking.
func (l *layout) firing(transition int) (event mdd.Event, possible bool) {
	if event, possible = l.guard(transition); !possible {
		return nil, false
	}
	for i := range event {
		event[i].Add = -event[i].Least
	}
	t := &l.net.Transitions[transition]
	for _, w := range t.Give {
		switch h := l.homes[w.Place]; {
		case h.level == 0:
		case h.value == 0:
			event = append(event, mdd.Change{Level: h.level, Most: mdd.MaxValue, Add: clamped(w.Count)})
		default:
			// Unless the transition takes the level's token, there is none.
			event = append(event, mdd.Change{Level: h.level, Add: h.value})
		}
	}
	for _, place := range t.Resets {
		if level := l.homes[place].level; level > 0 {
			event = append(event, mdd.Change{Level: level, Most: mdd.MaxValue, Clears: true})
		}
	}
	slices.SortStableFunc(event, topDown)
	merged := event[:0]
	for _, c := range event {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last].Level != c.Level:
			merged = append(merged, c)
		case c.Clears:
			merged[last].Clears, merged[last].Add = true, 0
		case c.Add > mdd.MaxValue:
			merged[last].Add = c.Add
		default:
			merged[last].Add = min(merged[last].Add+c.Add, mdd.MaxValue+1)
		}
	}
	return merged, true
}

var errSum = fmt.Errorf("a sum of tokens is %w", mdd.ErrTooLarge)

// largestSum leaves room to add two sums and a limit.
const largestSum = 1 << 60

// sum returns a sum of tokens as one of levels and a constant.
func (l *layout) sum(tokens logic.Sum) (sum mdd.Sum, constant int64, err error) {
	weights := slices.Clone(tokens)
	slices.SortFunc(weights, func(a, b ptnet.Weight) int {
		return cmp.Compare(l.homes[b.Place].level, l.homes[a.Place].level)
	})
	var size float64
	for _, w := range weights {
		h, most := l.homes[w.Place], int64(mdd.MaxValue)
		switch {
		case h.level == 0:
			most = l.net.Initial[w.Place]
			constant += w.Count * most
		case h.value == 0:
			sum = append(sum, mdd.Term{Level: h.level, Weight: w.Count})
		case len(sum) == 0 || sum[len(sum)-1].Level != h.level:
			sum = append(sum, mdd.Term{Level: h.level, Table: map[int32]int64{h.value: w.Count}})
		default:
			sum[len(sum)-1].Table[h.value] = w.Count
		}
		size += math.Abs(float64(w.Count)) * float64(most)
	}
	if size > largestSum {
		return nil, 0, errSum
	}
	return sum, constant, nil
}
