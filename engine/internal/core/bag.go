package core

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Time is model time. Integer time is exact up to 2^53.
type Time = float64

// Stamp counts the tokens of one colour that have one time stamp.
type Stamp struct {
	Time  Time
	Count int64
}

// Item is all the tokens of one colour on a place.
type Item struct {
	Value ml.Value
	// Hash may be unhashed while the item is alone in its bag.
	Hash  uint64
	Count int64
	// Stamps rise, and their counts add up to Count. An untimed place has none.
	Stamps []Stamp
	held   int64 // tokens that the binding under construction has reserved
}

// Bag is the mutable multiset on one place. Finding, adding and removing a colour take constant time.
type Bag struct {
	// Items are in no particular order. On a large place that no transition looks at, they lack the backlog until a
	// method of the bag needs it.
	Items []Item
	// Size is the number of tokens.
	Size int64

	indexes  []*index
	schedule *schedule
	backlog  *backlog
	scans    int
	changed  bool // a colour has come or gone since the items were sorted
}

// A bag is indexed only once it is larger than scanLimit and has been scanned scanPatience times.
const (
	scanLimit    = 12
	scanPatience = 8
)

// Reset empties the bag and keeps its memory.
func (b *Bag) Reset() { *b = Bag{Items: b.Items[:0]} }

// Clone returns a copy that shares nothing mutable.
func (b *Bag) Clone() Bag {
	b.settle()
	items := slices.Clone(b.Items)
	for i := range items {
		items[i].Stamps = slices.Clone(items[i].Stamps)
	}
	return Bag{Items: items, Size: b.Size, changed: b.changed}
}

// Find returns the position of a colour in Items, or -1. The hash may be unhashed.
func (b *Bag) Find(v ml.Value, hash uint64) int {
	switch {
	case len(b.Items) == 0:
		return -1
	case len(b.Items) == 1 && (hash == unhashed || b.Items[0].Hash == unhashed):
		if value.Equal(b.Items[0].Value, v) {
			return 0
		}
		return -1
	}
	b.settle()
	hash = hashOf(v, hash)
	if x := b.indexOn(wholeValue); x != nil {
		for i := x.first(hash); i >= 0; i = x.after(i) {
			if value.Equal(b.Items[i].Value, v) {
				return i
			}
		}
		return -1
	}
	for i := range b.Items {
		if b.Items[i].Hash == hash && value.Equal(b.Items[i].Value, v) {
			return i
		}
	}
	return -1
}

// holdsOnly is a quick test that v is the bag's one colour. It can miss a value that is equal but built apart.
func (b *Bag) holdsOnly(v ml.Value) bool {
	return len(b.Items) == 1 && value.Identical(b.Items[0].Value, v)
}

// Select appends to found the positions of the tuples that have a key. A few others may be among them.
func (b *Bag) Select(found []int32, key Key) []int32 {
	b.settle()
	if x := b.indexOn(key.parts); x != nil {
		for i := x.first(key.hash); i >= 0; i = x.after(i) {
			found = append(found, int32(i))
		}
		return found
	}
	for i := range b.Items {
		if hashParts(&b.Items[i], key.parts) == key.hash {
			found = append(found, int32(i))
		}
	}
	return found
}

func (b *Bag) indexOn(parts uint64) *index {
	if len(b.Items) <= scanLimit {
		return nil
	}
	for _, x := range b.indexes {
		if x.parts == parts {
			return x
		}
	}
	b.scans++
	if b.scans <= scanPatience {
		return nil
	}
	x := newIndex(parts, b.Items)
	b.indexes = append(b.indexes, x)
	return x
}

// Append adds a colour that the bag does not hold, with no tokens yet.
func (b *Bag) Append(v ml.Value, hash uint64) *Item {
	n := len(b.Items)
	if n == cap(b.Items) {
		// Growing by a quarter, as append does, would copy a place that keeps filling five times over.
		b.Items = slices.Grow(b.Items, n+1)
	}
	if n == 1 {
		b.Items[0].Hash = hashOf(b.Items[0].Value, b.Items[0].Hash)
	}
	b.Items, b.changed = b.Items[:n+1], true
	item := &b.Items[n]
	item.Value = v
	item.Hash = hash
	item.Count = 0
	item.Stamps = item.Stamps[:0]
	for _, x := range b.indexes {
		x.push(item)
	}
	return item
}

// Add puts tokens in the bag. The stamp counts only if the place is timed.
func (b *Bag) Add(t *Token, timed bool) {
	if len(b.Items) == 0 && cap(b.Items) > 0 && b.plain() {
		b.restart(t, timed)
		return
	}
	hash := hashOf(t.Value, t.Hash)
	i := b.Find(t.Value, hash)
	if i < 0 {
		i = len(b.Items)
		b.Append(t.Value, hash)
	}
	item := &b.Items[i]
	item.Count += t.Count
	b.Size += t.Count
	if !timed {
		return
	}
	if n := len(item.Stamps); n == 0 || item.Stamps[n-1].Time < t.Stamp {
		newest := extend(&item.Stamps)
		newest.Time, newest.Count = t.Stamp, t.Count
	} else if at, ok := item.findStamp(t.Stamp); ok {
		item.Stamps[at].Count += t.Count
	} else {
		item.Stamps = slices.Insert(item.Stamps, at, Stamp{t.Stamp, t.Count})
	}
	if b.schedule != nil {
		b.schedule.update(i, item.Stamps[0].Time)
	}
}

// plain reports whether the bag has nothing to keep up to date beside its items.
func (b *Bag) plain() bool { return b.indexes == nil && b.schedule == nil }

// restart puts the first tokens in an empty bag, in the memory of its last ones.
func (b *Bag) restart(t *Token, timed bool) {
	b.Items, b.Size = b.Items[:1], t.Count
	item := &b.Items[0]
	item.Value = t.Value
	item.Hash = t.Hash
	item.Count = t.Count
	item.Stamps = item.Stamps[:0]
	if timed {
		stamp := extend(&item.Stamps)
		stamp.Time, stamp.Count = t.Stamp, t.Count
	}
}

// Remove takes tokens from the bag, or reports false if it holds too few.
func (b *Bag) Remove(t *Token, timed bool) bool {
	i := b.Find(t.Value, t.Hash)
	if i < 0 || b.Items[i].Count < t.Count {
		return false
	}
	item := &b.Items[i]
	if timed && !item.removeStamp(t.Stamp, t.Count) {
		return false
	}
	b.Size -= t.Count
	item.Count -= t.Count
	if item.Count == 0 {
		last := len(b.Items) - 1
		for _, x := range b.indexes {
			x.replaceByLast(i)
		}
		if b.schedule != nil {
			b.schedule.replaceByLast(i)
		}
		b.Items[i], b.Items[last] = b.Items[last], Item{Stamps: item.Stamps}
		b.Items, b.changed = b.Items[:last], true
	} else if b.schedule != nil {
		b.schedule.update(i, item.Stamps[0].Time)
	}
	return true
}

// removeAll empties the bag if it holds just so many tokens, and nothing else must be kept up to date.
func (b *Bag) removeAll(count int64) bool {
	if b.Size != count || !b.plain() {
		return false
	}
	b.Items, b.Size = b.Items[:0], 0
	return true
}

func (item *Item) findStamp(t Time) (int, bool) {
	if len(item.Stamps) > 0 && item.Stamps[0].Time == t {
		return 0, true
	}
	return slices.BinarySearchFunc(item.Stamps, t, func(s Stamp, t Time) int { return cmp.Compare(s.Time, t) })
}

func (item *Item) removeStamp(t Time, count int64) bool {
	at, ok := item.findStamp(t)
	if !ok || item.Stamps[at].Count < count {
		return false
	}
	const cheapShift = 16
	item.Stamps[at].Count -= count
	switch {
	case item.Stamps[at].Count > 0:
	case at == 0 && len(item.Stamps) > cheapShift:
		item.Stamps = item.Stamps[1:]
	default:
		item.Stamps = slices.Delete(item.Stamps, at, at+1)
	}
	return true
}

// stampOf returns the stamp of the nth oldest token, counting from 1.
func (item *Item) stampOf(n int64) Time {
	at := 0
	for ; n > item.Stamps[at].Count; at++ {
		n -= item.Stamps[at].Count
	}
	return item.Stamps[at].Time
}

// hasReady reports whether any token is ready at the given time.
func (b *Bag) hasReady(now Time) bool {
	for i := range b.Items {
		if stamps := b.Items[i].Stamps; len(stamps) == 0 || stamps[0].Time <= now {
			return true
		}
	}
	return false
}

// Tokens appends the bag's tokens, as those of the given place, in the order of Items.
func (b *Bag) Tokens(tokens []Token, place int) []Token {
	b.settle()
	for i := range b.Items {
		tokens = b.Items[i].Tokens(tokens, place)
	}
	return tokens
}

// Tokens appends the item's tokens, as those of the given place, by rising stamp.
func (item *Item) Tokens(tokens []Token, place int) []Token {
	if len(item.Stamps) == 0 {
		return append(tokens, Token{Place: place, Value: item.Value, Hash: item.Hash, Count: item.Count})
	}
	for _, s := range item.Stamps {
		tokens = append(tokens, Token{Place: place, Value: item.Value, Hash: item.Hash, Count: s.Count, Stamp: s.Time})
	}
	return tokens
}
