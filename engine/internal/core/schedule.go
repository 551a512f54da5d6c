package core

import "container/heap"

// schedule divides the items of a timed bag into those that have a ready token and those that wait, so that a search
// need not look at the latter. It serves a clock that never goes back.
type schedule struct {
	ready []int32
	// waiting is a heap, the earliest first.
	waiting []due
	// at is parallel to Bag.Items: a position in waiting, or the complement of one in ready.
	at []int
}

type due struct {
	time Time
	item int32
}

// readyAt returns the positions of the items that have a ready token, and the time at which another will.
func (b *Bag) readyAt(now Time) (ready []int32, next Time) {
	if b.schedule == nil {
		b.schedule = &schedule{}
		for i := range b.Items {
			b.schedule.update(i, b.Items[i].Stamps[0].Time)
		}
	}
	s := b.schedule
	for len(s.waiting) > 0 {
		first := s.waiting[0]
		if first.time > now {
			return s.ready, first.time
		}
		s.drop(int(first.item))
		s.at[first.item], s.ready = ^len(s.ready), append(s.ready, first.item)
	}
	return s.ready, Never
}

// update notes the oldest stamp of an item, which may be a new last one.
func (s *schedule) update(item int, oldest Time) {
	if item == len(s.at) {
		s.at = append(s.at, 0)
	} else {
		s.drop(item)
	}
	s.at[item], s.waiting = len(s.waiting), append(s.waiting, due{oldest, int32(item)})
	heap.Fix(s, len(s.waiting)-1)
}

func (s *schedule) drop(item int) {
	if at := s.at[item]; at >= 0 {
		heap.Remove(s, at)
	} else {
		last := s.ready[len(s.ready)-1]
		s.ready[^at], s.at[last] = last, at
		s.ready = s.ready[:len(s.ready)-1]
	}
}

func (s *schedule) replaceByLast(item int) {
	s.drop(item)
	last := len(s.at) - 1
	switch at := s.at[last]; {
	case item == last:
	case at >= 0:
		s.waiting[at].item = int32(item)
	default:
		s.ready[^at] = int32(item)
	}
	s.at[item], s.at = s.at[last], s.at[:last]
}

func (s *schedule) Len() int           { return len(s.waiting) }
func (s *schedule) Less(i, j int) bool { return s.waiting[i].time < s.waiting[j].time }

func (s *schedule) Swap(i, j int) {
	w := s.waiting
	w[i], w[j] = w[j], w[i]
	s.at[w[i].item], s.at[w[j].item] = i, j
}

// Push and Pop pass no values, which would allocate.
func (s *schedule) Push(any) {}

func (s *schedule) Pop() any {
	s.waiting = s.waiting[:len(s.waiting)-1]
	return nil
}
