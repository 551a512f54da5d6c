package walk

// agenda is a heap of transitions, with the least key first. Unlike container/heap it costs no allocation a step.
type agenda struct {
	entries []entry
	// order gives a transition its key, when it is added and again when it has fired.
	order func(transition int) int64
}

type entry struct {
	key        int64
	transition int
}

func (a *agenda) add(t int) {
	a.entries = append(a.entries, entry{a.order(t), t})
	a.rise(len(a.entries) - 1)
}

func (a *agenda) remove(at int) {
	last := len(a.entries) - 1
	a.entries[at] = a.entries[last]
	a.entries = a.entries[:last]
	if at < last {
		a.sink(a.rise(at))
	}
}

// renew gives an entry a new key.
func (a *agenda) renew(at int) {
	a.entries[at].key = a.order(a.entries[at].transition)
	a.sink(a.rise(at))
}

// reorder gives all entries keys by another order.
func (a *agenda) reorder(order func(int) int64) {
	a.order = order
	for at := range a.entries {
		a.entries[at].key = order(a.entries[at].transition)
	}
	for at := len(a.entries)/2 - 1; at >= 0; at-- {
		a.sink(at)
	}
}

func (a *agenda) rise(at int) int {
	for at > 0 && a.entries[at].key < a.entries[(at-1)/2].key {
		a.entries[at], a.entries[(at-1)/2] = a.entries[(at-1)/2], a.entries[at]
		at = (at - 1) / 2
	}
	return at
}

func (a *agenda) sink(at int) {
	for child := 2*at + 1; child < len(a.entries); child = 2*at + 1 {
		if child+1 < len(a.entries) && a.entries[child+1].key < a.entries[child].key {
			child++
		}
		if a.entries[at].key <= a.entries[child].key {
			return
		}
		a.entries[at], a.entries[child] = a.entries[child], a.entries[at]
		at = child
	}
}
