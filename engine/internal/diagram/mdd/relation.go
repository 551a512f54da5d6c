package mdd

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

// Change is what an event asks of one level, and does to it.
type Change struct {
	Level int32
	// The value must be from Least to Most, and then has Add added.
	Least, Most, Add int32
	// Clears sets the value to zero before that.
	Clears bool
}

// Event changes some levels at once. It lists each once, from the top down.
type Event []Change

// Reversed returns the event that undoes one which clears nothing.
func (e Event) Reversed() Event {
	reversed := slices.Clone(e)
	for i, c := range e {
		reversed[i] = Change{Level: c.Level, Least: c.Least + c.Add, Most: c.Most + c.Add, Add: -c.Add}
	}
	return reversed
}

// Relation is a choice among events. Those that begin alike share their beginning, and those that end alike their
// end, in all the relations of a forest. Zero has no event.
type Relation uint32

// branch is the highest level that a relation looks at. At level 0, events have ended.
type branch struct {
	level int32
	// moves are sorted by Least.
	moves []move
	// exact says that each move takes one value only.
	exact bool
	// rest has the events that leave this level alone.
	rest Relation
	// ended counts the events, at level 0.
	ended int
}

type move struct {
	Change
	next Relation
}

// candidates returns the moves among which all are that accept a value. Each has Least at most that value.
func (b *branch) candidates(value int32) []move {
	moves := b.moves
	if b.exact && len(moves) > 4 {
		moves = moves[sort.Search(len(moves), func(i int) bool { return moves[i].Least >= value }):]
	}
	for i := range moves {
		if moves[i].Least > value {
			return moves[:i]
		}
	}
	return moves
}

func (c *Change) after(value int32) int32 {
	if c.Clears {
		return c.Add
	}
	return value + c.Add
}

type relations struct {
	branches []branch
	known    map[string]Relation
	text     []byte
}

func newRelations() relations {
	return relations{branches: make([]branch, 1), known: map[string]Relation{}}
}

// Relate returns the choice among some events. It reorders the list and overwrites it.
func (f *Forest) Relate(events []Event) Relation {
	slices.SortFunc(events, func(a, b Event) int { return slices.CompareFunc(a, b, compareChanges) })
	return f.relateSorted(events)
}

func compareChanges(a, b Change) int {
	if a.Level != b.Level {
		return cmp.Compare(a.Level, b.Level)
	}
	if a.Clears && !b.Clears {
		return cmp.Or(cmp.Compare(a.Least, b.Least), 1)
	}
	if b.Clears && !a.Clears {
		return cmp.Or(cmp.Compare(a.Least, b.Least), -1)
	}
	return cmp.Or(cmp.Compare(a.Least, b.Least), cmp.Compare(a.Most, b.Most), cmp.Compare(a.Add, b.Add))
}

func (f *Forest) relateSorted(events []Event) (r Relation) {
	if ended := leading(events, func(e Event) bool { return len(e) == 0 }); ended > 0 {
		r = f.intern(branch{ended: ended})
		events = events[ended:]
	}
	for len(events) > 0 && f.Spend(10) {
		b := branch{level: events[0][0].Level, exact: true, rest: r}
		for len(events) > 0 && events[0][0].Level == b.level {
			first := events[0][0]
			alike := events[:leading(events, func(e Event) bool { return e[0] == first })]
			events = events[len(alike):]
			for i := range alike {
				alike[i] = alike[i][1:]
			}
			b.moves = append(b.moves, move{first, f.relateSorted(alike)})
			b.exact = b.exact && first.Least == first.Most
		}
		r = f.intern(b)
	}
	return r
}

func leading(events []Event, fits func(Event) bool) (count int) {
	for count < len(events) && fits(events[count]) {
		count++
	}
	return count
}

func (f *Forest) intern(b branch) Relation {
	rs := &f.relations
	rs.text = rs.text[:0]
	write := func(words ...int32) {
		for _, word := range words {
			rs.text = binary.AppendVarint(rs.text, int64(word))
		}
	}
	write(b.level, int32(b.rest), int32(b.ended))
	for _, m := range b.moves {
		write(m.Least, m.Most, m.Add, int32(m.next))
		if m.Clears {
			write(-1)
		}
	}
	r, known := rs.known[string(rs.text)]
	if !known {
		r = Relation(len(rs.branches))
		rs.known[string(rs.text)] = r
		rs.branches = append(rs.branches, b)
	}
	if r >= maxRelations {
		f.Fail(errEdges)
	}
	return r
}

// Level returns the highest level that a relation looks at.
func (f *Forest) Level(r Relation) int32 { return f.relations.branches[r].level }
