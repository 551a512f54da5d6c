package shrink

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// Part is a net that runs independently of the rest of a larger one.
type Part struct {
	ptnet.Net
	// Places says, in order, which place of the larger net each is.
	Places []int
}

// Split returns the independent parts of a net. They leave out the transitions that [Moving] knows not to fire, and
// the places that it knows not to change, which are listed. The first part has no place.
func Split(net *ptnet.Net) (parts []*Part, constant []int) {
	changes, fires := Moving(net)
	joined := newClasses(len(net.Initial))
	firstPlace := make([]int, len(net.Transitions))
	for t := range net.Transitions {
		firstPlace[t] = dropped
		for _, place := range Touched(&net.Transitions[t]) {
			if fires[t] && changes[place] {
				if firstPlace[t] == dropped {
					firstPlace[t] = place
				}
				joined.join(firstPlace[t], place)
			}
		}
	}
	parts = []*Part{{}}
	partOf, index := make([]*Part, len(net.Initial)), make([]int, len(net.Initial))
	for place, tokens := range net.Initial {
		if !changes[place] {
			index[place] = dropped
			constant = append(constant, place)
			continue
		}
		root := joined.find(place)
		if partOf[root] == nil {
			partOf[root] = &Part{}
			parts = append(parts, partOf[root])
		}
		part := partOf[root]
		index[place] = len(part.Places)
		part.Places = append(part.Places, place)
		part.Initial = append(part.Initial, tokens)
	}
	for t, place := range firstPlace {
		part := parts[0]
		if place != dropped {
			part = partOf[joined.find(place)]
		}
		if fires[t] {
			part.Transitions = append(part.Transitions, renumbered(&net.Transitions[t], index))
		}
	}
	return parts, constant
}

// dropped is the new index of a place that is no more.
const dropped = -1

// renumbered returns a transition on the places with new indexes. The arcs of places with the same one add up.
func renumbered(t *ptnet.Transition, index []int) ptnet.Transition {
	weights := func(old []ptnet.Weight) []ptnet.Weight {
		kept := make([]ptnet.Weight, 0, len(old))
		for _, w := range old {
			if index[w.Place] != dropped {
				kept = append(kept, ptnet.Weight{Place: index[w.Place], Count: w.Count})
			}
		}
		return ptnet.Sum(kept)
	}
	places := func(old []int) (kept []int) {
		for _, place := range old {
			if index[place] != dropped {
				kept = append(kept, index[place])
			}
		}
		slices.Sort(kept)
		return kept
	}
	return ptnet.Transition{
		Take: weights(t.Take), Give: weights(t.Give), Inhibitors: places(t.Inhibitors), Resets: places(t.Resets),
	}
}

// classes is a partition of the places. Each has another of its class, or itself if it stands for that.
type classes []int

func newClasses(places int) classes {
	c := make(classes, places)
	for place := range c {
		c[place] = place
	}
	return c
}

func (c classes) find(place int) int {
	for c[place] != place {
		c[place] = c[c[place]]
		place = c[place]
	}
	return place
}

// join merges two classes, for which the place of the first goes on to stand.
func (c classes) join(first, second int) { c[c.find(second)] = c.find(first) }
