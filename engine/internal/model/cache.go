package model

import (
	"cmp"
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/internal/pins"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// cacheWords bounds what one expander remembers. At the bound it starts afresh.
	cacheWords = 4 << 20
	sumBits    = 15
	firstSlots = 8
)

// cachingExpander remembers what each transition does. In an untimed, repeatable net, the bindings depend only
// on the places that are tested, and a binding only adds a multiset to each of the others.
type cachingExpander struct {
	ctx    context.Context
	model  *Interned
	worker *pins.Worker
	order  []int // the transitions, by priority and then by index
	// caches is parallel to order, and nil where a transition has not been tried.
	caches []*transitionCache
	// Only candidates are tried. A transition that needs tokens is one while the place that it watches is marked.
	watchers           [][]int // for each place, positions in order
	always, candidates bitset.Set
	words              int
	sums               []sum
	ids                []pins.ID
	probe              []pins.ID // an empty state, but while the engine is asked
	key                []pins.ID
	total, addend      []pins.Entry
}

type transitionCache struct {
	transition int
	tests      []int
	// A binding gives each replaced place a new multiset, and adds one to each increased place.
	replaced, increased []int
	// records holds, for each entry: the multisets of tests, the number of bindings, and the multisets of each binding.
	records []pins.ID
	slots   []uint64 // a hash table: the hash above a position in records plus one
	last    int      // the position of the latest entry used
	entries int
}

// sum remembers that a+b is total on a place.
type sum struct {
	place       uint32
	a, b, total pins.ID
}

func newCachingExpander(ctx context.Context, m *Interned) *cachingExpander {
	x := &cachingExpander{
		ctx: ctx, model: m, worker: m.pins.NewWorker(ctx),
		sums: make([]sum, 1<<sumBits), probe: make([]pins.ID, m.pins.Slots()),
	}
	groups := m.pins.Groups()
	x.caches = make([]*transitionCache, len(groups))
	x.order = make([]int, len(groups))
	for t := range x.order {
		x.order[t] = t
	}
	slices.SortStableFunc(x.order, func(a, b int) int { return cmp.Compare(groups[a].Priority, groups[b].Priority) })
	x.chooseWatched(groups)
	return x
}

func (m *Interned) newCache(t int) *transitionCache {
	group := &m.pins.Groups()[t]
	c := &transitionCache{transition: t, tests: group.Tests, slots: make([]uint64, firstSlots)}
	resets := m.net.Transitions()[t].Resets()
	for _, p := range group.Writes {
		if slices.Contains(group.Tests, p) || slices.Contains(resets, m.net.Places()[p]) {
			c.replaced = append(c.replaced, p)
		} else {
			c.increased = append(c.increased, p)
		}
	}
	return c
}

// chooseWatched prefers places that few transitions need, since a shared resource is marked most of the time.
func (x *cachingExpander) chooseWatched(groups []pins.Group) {
	needs := make([]int, len(x.probe))
	for _, group := range groups {
		for _, p := range group.Essential {
			needs[p]++
		}
	}
	x.watchers, x.always = make([][]int, len(needs)), bitset.New(len(x.caches))
	for i, t := range x.order {
		essential := groups[t].Essential
		if len(essential) == 0 {
			x.always.Add(i)
			continue
		}
		p := slices.MinFunc(essential, func(a, b int) int { return cmp.Compare(needs[a], needs[b]) })
		x.watchers[p] = append(x.watchers[p], i)
	}
}

func (x *cachingExpander) Expand(state []uint64, out *successor.List) error {
	if x.words > cacheWords {
		clear(x.caches)
		x.words = 0
	}
	x.ids = x.model.unpack(x.ids[:0], state)
	x.candidates = append(x.candidates[:0], x.always...)
	for p, id := range x.ids {
		if id != 0 {
			for _, i := range x.watchers[p] {
				x.candidates.Add(i)
			}
		}
	}
	before, priority := len(out.Labels), 0
	groups := x.model.pins.Groups()
	for i := range x.candidates.All() {
		group := &groups[x.order[i]]
		if len(out.Labels) > before && group.Priority != priority {
			break
		}
		priority = group.Priority
		if slices.ContainsFunc(group.Essential, func(p int) bool { return x.ids[p] == 0 }) {
			continue
		}
		if x.caches[i] == nil {
			x.caches[i] = x.model.newCache(x.order[i])
		}
		c := x.caches[i]
		record, err := x.recall(c)
		if err != nil {
			return err
		}
		if err := makeRoom(x.ctx, out, int(record[0]), len(state)); err != nil {
			return err
		}
		changes := record[1:]
		for range record[0] {
			if err := x.apply(c, changes, out.Push(c.transition, state)); err != nil {
				return err
			}
			changes = changes[len(c.replaced)+len(c.increased):]
		}
	}
	return nil
}

func (x *cachingExpander) apply(c *transitionCache, changes []pins.ID, next []uint64) error {
	for i, p := range c.replaced {
		if err := x.model.put(next, p, changes[i]); err != nil {
			return err
		}
	}
	for i, p := range c.increased {
		if err := x.model.put(next, p, x.add(p, x.ids[p], changes[len(c.replaced)+i])); err != nil {
			return err
		}
	}
	return nil
}

func (x *cachingExpander) add(place int, a, b pins.ID) pins.ID {
	if a == 0 || b == 0 {
		return a | b
	}
	s := &x.sums[hashIDs([]pins.ID{uint32(place), a, b})>>(32-sumBits)]
	if s.place != uint32(place) || s.a != a || s.b != b {
		*s = sum{uint32(place), a, b, x.merge(place, a, b)}
	}
	return s.total
}

func (x *cachingExpander) merge(place int, a, b pins.ID) pins.ID {
	tables := x.model.pins
	x.total, x.addend = tables.Entries(place, a, x.total), tables.Entries(place, b, x.addend)
	for _, entry := range x.addend {
		color := tables.Color(place, entry.Color)
		at, found := slices.BinarySearchFunc(x.total, entry, func(other, entry pins.Entry) int {
			if other.Color == entry.Color {
				return 0
			}
			return tables.Color(place, other.Color).Compare(color)
		})
		if found {
			x.total[at].Count += entry.Count
		} else {
			x.total = slices.Insert(x.total, at, entry)
		}
	}
	return tables.Intern(place, x.total)
}

func hashIDs(ids []pins.ID) uint32 {
	var hash uint64
	for _, id := range ids {
		hash = (hash ^ hash>>32 ^ uint64(id)) * 0x9e3779b97f4a7c15
	}
	return uint32(hash >> 32)
}

// recall returns the record of a transition in the current state, from the number of bindings on.
func (x *cachingExpander) recall(c *transitionCache) ([]pins.ID, error) {
	key := x.key[:0]
	for _, p := range c.tests {
		key = append(key, x.ids[p])
	}
	x.key = key
	if len(c.records) > 0 && c.holds(c.last, key) { // neighbouring nodes have most places in common
		return c.records[c.last+len(key):], nil
	}
	hash := hashIDs(key)
	slot := c.find(key, hash)
	if *slot == 0 {
		start := len(c.records)
		if err := x.record(c); err != nil {
			c.records = c.records[:start]
			return nil, err
		}
		*slot = uint64(hash)<<32 | uint64(start+1)
		x.words += len(c.records) - start + 6
		c.entries++
	}
	c.last = int(uint32(*slot)) - 1
	if 2*c.entries > len(c.slots) {
		c.grow()
	}
	return c.records[c.last+len(key):], nil
}

// record fires a transition with all places empty that it does not test, which leaves there just what it adds.
func (x *cachingExpander) record(c *transitionCache) error {
	for _, p := range c.tests {
		x.probe[p] = x.ids[p]
	}
	c.records = append(append(c.records, x.key...), 0)
	count := len(c.records) - 1
	var noRoom error
	err := x.worker.Fire(c.transition, x.probe, func(_ int, next []pins.ID) bool {
		if len(c.records)+len(c.replaced)+len(c.increased) > cap(c.records) {
			if noRoom = sysmem.Claim(x.ctx, 4*int64(cap(c.records))*5/4); noRoom != nil {
				return false
			}
		}
		c.records[count]++
		for _, p := range c.replaced {
			c.records = append(c.records, next[p])
		}
		for _, p := range c.increased {
			c.records = append(c.records, next[p])
		}
		return true
	})
	for _, p := range c.tests {
		x.probe[p] = 0
	}
	return cmp.Or(err, noRoom)
}

func (c *transitionCache) holds(at int, key []pins.ID) bool {
	var differ pins.ID
	for i, id := range c.records[at:][:len(key)] {
		differ |= id ^ key[i]
	}
	return differ == 0
}

// find returns the slot that holds a key, or the free one where it belongs.
func (c *transitionCache) find(key []pins.ID, hash uint32) *uint64 {
	for at := int(hash); ; at++ {
		slot := &c.slots[at&(len(c.slots)-1)]
		if *slot == 0 || uint32(*slot>>32) == hash && c.holds(int(uint32(*slot))-1, key) {
			return slot
		}
	}
}

func (c *transitionCache) grow() {
	old := c.slots
	c.slots = make([]uint64, 2*len(old))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := int(slot >> 32)
		for c.slots[at&(len(c.slots)-1)] != 0 {
			at++
		}
		c.slots[at&(len(c.slots)-1)] = slot
	}
}
