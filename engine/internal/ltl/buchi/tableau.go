package buchi

import (
	"context"
	"slices"
)

// The bounds on the tableau. Effort counts comparisons of two choices.
const (
	mostEdges  = 1 << 18
	mostEffort = 1 << 29
	turnEffort = 1 << 14
)

// duties is a set of terms that must all hold, by their numbers in the tableau.
type duties [4]uint64

func (d duties) with(other duties) duties {
	for i := range d {
		d[i] |= other[i]
	}
	return d
}

// choice is one way to fulfil some terms: what must hold now, and what from the next position on.
type choice struct {
	guard  Guard
	later  duties
	putOff Promises
}

func (c *choice) asksLess(other *choice) bool {
	return other.guard.implies(c.guard) && c.putOff&^other.putOff == 0 && other.later.with(c.later) == other.later
}

type tableau struct {
	*terms
	ctx      context.Context
	members  []term
	promises map[term]Promises
	choices  map[term][]choice
	effort   int
	// err, once set, makes all that follows quick and meaningless.
	err error
}

// expand makes a state for each set of duties that can arise.
func expand(ctx context.Context, ts *terms, start term) ([]State, error) {
	tb := &tableau{terms: ts, ctx: ctx, promises: map[term]Promises{}, choices: map[term][]choice{}}
	queue := []duties{tb.dutiesOf(start)}
	numbers := map[duties]int{queue[0]: 0}
	var states []State
	for edges := 0; len(states) < len(queue) && tb.err == nil; {
		var state State
		for _, c := range tb.fulfilAll(queue[len(states)]) {
			if _, known := numbers[c.later]; !known {
				numbers[c.later] = len(queue)
				queue = append(queue, c.later)
			}
			state.Edges = append(state.Edges, Edge{c.guard, numbers[c.later], c.putOff})
		}
		states = append(states, state)
		if edges += len(state.Edges); edges > mostEdges {
			return nil, ErrTooLarge
		}
	}
	return states, tb.err
}

// dutiesOf includes what a term cannot be fulfilled without, so that G F p is one state with or without F p.
func (tb *tableau) dutiesOf(t term) (d duties) {
	n := tb.nodes[t]
	switch n.kind {
	case conjunction:
		for _, arg := range n.args {
			d = d.with(tb.dutiesOf(arg))
		}
		return d
	case release:
		d = tb.dutiesOf(n.args[1])
	}
	number := slices.Index(tb.members, t)
	if number < 0 {
		number = len(tb.members)
		if number == 64*len(d) {
			tb.err = ErrTooLarge
			return d
		}
		tb.members = append(tb.members, t)
	}
	d[number/64] |= 1 << (number % 64)
	return d
}

func (tb *tableau) fulfilAll(d duties) []choice {
	all := []choice{{}}
	for number, t := range tb.members {
		if d[number/64]>>(number%64)&1 == 1 {
			all = tb.both(all, tb.fulfil(t))
		}
	}
	return all
}

func (tb *tableau) fulfil(t term) []choice {
	choices, known := tb.choices[t]
	if !known {
		choices = tb.fulfilAnew(t)
		tb.choices[t] = choices
	}
	return choices
}

func (tb *tableau) fulfilAnew(t term) (choices []choice) {
	switch n := tb.nodes[t]; n.kind {
	case literal:
		if t&1 == 1 {
			return []choice{{guard: Guard{No: 1 << n.proposition}}}
		}
		return []choice{{guard: Guard{Yes: 1 << n.proposition}}}
	case next:
		return []choice{{later: tb.dutiesOf(n.args[0])}}
	case until:
		waiting := []choice{{later: tb.dutiesOf(t), putOff: tb.promise(t)}}
		return tb.either(tb.fulfil(n.args[1]), tb.both(tb.fulfil(n.args[0]), waiting))
	case release:
		waiting := []choice{{later: tb.dutiesOf(t)}}
		return tb.both(tb.fulfil(n.args[1]), tb.either(tb.fulfil(n.args[0]), waiting))
	case conjunction:
		choices = []choice{{}}
		for _, arg := range n.args {
			choices = tb.both(choices, tb.fulfil(arg))
		}
	case disjunction:
		for _, arg := range n.args {
			choices = tb.either(choices, tb.fulfil(arg))
		}
	}
	return choices
}

func (tb *tableau) promise(t term) Promises {
	if len(tb.promises) == 64 {
		tb.err = ErrTooLarge
	}
	tb.promises[t] = 1 << len(tb.promises)
	return tb.promises[t]
}

func (tb *tableau) either(first, second []choice) []choice {
	choices := slices.Clone(first)
	for _, c := range second {
		choices = tb.add(choices, c)
	}
	return choices
}

func (tb *tableau) both(first, second []choice) (choices []choice) {
	for _, a := range first {
		if !tb.spend(len(second)) {
			return nil
		}
		for _, b := range second {
			if !a.guard.excludes(b.guard) {
				guard := Guard{a.guard.Yes | b.guard.Yes, a.guard.No | b.guard.No}
				choices = tb.add(choices, choice{guard, a.later.with(b.later), a.putOff | b.putOff})
			}
		}
	}
	return choices
}

// add keeps only the choices than which no other asks less.
func (tb *tableau) add(choices []choice, c choice) []choice {
	if !tb.spend(1+len(choices)) || slices.ContainsFunc(choices, func(old choice) bool { return old.asksLess(&c) }) {
		return choices
	}
	return append(slices.DeleteFunc(choices, func(old choice) bool { return c.asksLess(&old) }), c)
}

func (tb *tableau) spend(effort int) (goOn bool) {
	turn := tb.effort / turnEffort
	tb.effort += effort
	switch {
	case tb.err != nil:
	case tb.effort > mostEffort:
		tb.err = ErrTooLarge
	case tb.effort/turnEffort > turn:
		tb.err = tb.ctx.Err()
	}
	return tb.err == nil
}
