package learn

import (
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/words"
)

// column holds the values of one parameter or field of an operation, in the order of their rows.
type column struct {
	sample *Sample
	op     *operation
	linkexpr.Ref
	cells []cell
	// arrays counts those that the field lies in.
	arrays          int
	numeric, secret bool
	// listed is set if the values are themselves the elements of an array.
	listed bool
	// key is the field's name without case or separators. isID is set if it is named like an id, and then resource
	// has the words before "id".
	key      string
	isID     bool
	resource []string
	// subject names what the values are: the resource, the object around a bare id, or else the field itself.
	subject  []string
	distinct set
}

type cell struct {
	row int32
	value
}

type set map[value]bool

func newColumn(s *Sample, op *operation, ref linkexpr.Ref) *column {
	ref.Pointer = slices.Clone(ref.Pointer)
	c := &column{sample: s, op: op, Ref: ref, numeric: true, key: words.Key(ref.Field())}
	c.resource, c.isID = splitID(ref.Field())
	c.secret = ref.Source != linkexpr.Path && !c.isID && httpmap.IsSecret(ref.Field())
	c.subject = c.resource
	for _, name := range slices.Backward(c.object()) {
		if len(c.subject) == 0 && !wrapper.MatchString(words.Key(name)) {
			c.subject = words.Split(name)
		}
	}
	return c
}

// Words that APIs have in common. None of them decides alone: they rank candidates, and vouch for small numbers.
var (
	wrapper = regexp.MustCompile(
		`^(data|item|result|content|record|entry|row|value|list|node|edge|payload|embedded)$`)
	ownerWord = regexp.MustCompile(`owner|author$|author(id|name|email)|creator|createdby|^user|^uid$`)
	// personWord matches the last word of a name.
	personWord = regexp.MustCompile(
		`^(user|username|login|owner|author|creator|by|member|customer|person|assignee|me|profile|collaborator)$`)
	// passingWord marks somebody who only touched an object.
	passingWord = regexp.MustCompile(`updat|modif|edit|last|view|actor|request(ed)?by`)
	loginField  = regexp.MustCompile(`^(username|login|handle|email|userid|sub)$`)
	privacyWord = regexp.MustCompile(`privat|privac|public|publish|visib|share|hidden|draft|access|secret|confiden`)
	joinedID    = regexp.MustCompile(`^(.{3,}[^aou])id$`)
)

// splitID also takes "idList" for an id, and "ownerid".
func splitID(name string) (resource []string, isID bool) {
	all := words.Split(name)
	if n := len(all) - 1; n > 0 && all[n] == "list" {
		all = all[:n]
	}
	resource, id := words.SplitID(strings.Join(all, " "))
	if id == "" && len(all) == 1 && all[0] != "valid" {
		if groups := joinedID.FindStringSubmatch(all[0]); groups != nil {
			return groups[1:], true
		}
	}
	return resource, id != ""
}

func isPerson(name []string) bool { return len(name) > 0 && personWord.MatchString(name[len(name)-1]) }

// object returns the pointer to the object that has the field.
func (c *column) object() []string { return c.Pointer[:max(len(c.Pointer)-1, 0)] }

func (c *column) bareID() bool { return c.isID && len(c.resource) == 0 }

// personal reports whether the field, or the object around it, is named like a user.
func (c *column) personal() bool {
	if c.isID {
		return isPerson(c.subject)
	}
	object := c.object()
	return isPerson(c.subject) || len(object) > 0 && isPerson(words.Split(object[len(object)-1]))
}

// inside reports whether the column's field lies in the object of another, at any depth.
func (c *column) inside(other *column) bool {
	object := other.object()
	return c != other && c.Response == other.Response && c.Source == other.Source && len(c.Pointer) > len(object) &&
		slices.Equal(c.Pointer[:len(object)], object)
}

// siblings returns the other fields of the column's object.
func (c *column) siblings() (all []*column) {
	for _, other := range c.op.columns {
		if other.inside(c) && len(other.Pointer) == len(c.Pointer) && other.arrays == c.arrays {
			all = append(all, other)
		}
	}
	return all
}

func (c *column) values() set {
	if c.distinct == nil {
		c.distinct = set{}
		for _, cell := range c.cells {
			c.distinct[cell.value] = true
		}
	}
	return c.distinct
}

func (c *column) exchangeOf(at cell) *exchange { return c.sample.rows[at.row].exchange }

// beside returns the cells that belong with a row: those in it, or the ones of a row around it.
func (c *column) beside(row int32) []cell {
	rows := c.sample.rows
	from := sort.Search(len(c.cells), func(i int) bool { return rows[c.cells[i].row].end > row })
	to := from
	for to < len(c.cells) && c.cells[to].row < rows[row].end {
		to++
	}
	return c.cells[from:to]
}

// pairs yields the cells of a column, each with the values of another that belong with it.
func pairs(cells []cell, other *column) iter.Seq2[cell, value] {
	return func(yield func(cell, value) bool) {
		for _, at := range cells {
			for _, found := range other.beside(at.row) {
				if !yield(at, found.value) {
					return
				}
			}
		}
	}
}

// tuple is the columns that make an id together.
type tuple []*column

func (t tuple) last() *column { return t[len(t)-1] }

// ids returns a cell for each whole id.
func (t tuple) ids() []cell {
	if len(t) == 1 {
		return t[0].cells
	}
	s := t[0].sample
	var ids []cell
	for _, at := range t.last().cells {
		var parts []string
		for _, c := range t[:len(t)-1] {
			if found := c.beside(at.row); len(found) == 1 {
				parts = append(parts, s.texts[found[0].value])
			}
		}
		if len(parts) == len(t)-1 {
			ids = append(ids, cell{at.row, s.value(strings.Join(append(parts, s.texts[at.value]), "\x00"))})
		}
	}
	return ids
}

// joined returns the tuple as one column.
func (t tuple) joined() *column {
	c := *t.last()
	if len(t) > 1 {
		c.cells, c.distinct = t.ids(), nil
		return &c
	}
	return t[0]
}

func (t tuple) expressions() (all []string) {
	for _, c := range t {
		all = append(all, c.String())
	}
	return all
}

func overlap[A, B any](a map[value]A, b map[value]B) (n int) {
	if len(a) > len(b) {
		return overlap(b, a)
	}
	for v := range a {
		if _, ok := b[v]; ok {
			n++
		}
	}
	return n
}

// most reports whether a part is at least a share of a whole that is not nothing.
func most[N int | float64](part N, whole int, share float64) bool {
	return whole > 0 && float64(part) >= share*float64(whole)
}

// mapping gathers pairs, and tells whether each key has one value.
type mapping struct {
	first map[value]value
	// mixed has the keys with several values, and repeated those that came in more than one exchange.
	mixed, repeated set
	numbers         map[value]int
}

func newMapping() *mapping {
	return &mapping{first: map[value]value{}, mixed: set{}, repeated: set{}, numbers: map[value]int{}}
}

func (m *mapping) add(key, v value, e *exchange) {
	switch first, ok := m.first[key]; {
	case !ok:
		m.first[key], m.numbers[key] = v, e.number
	case first != v:
		m.mixed[key] = true
	case m.numbers[key] != e.number:
		m.repeated[key] = true
	}
}

func (m *mapping) functional(share float64) bool {
	return most(len(m.first)-len(m.mixed), len(m.first), share)
}

func (m *mapping) oneToOne() bool {
	values := set{}
	for _, v := range m.first {
		values[v] = true
	}
	return m.functional(0.95) && most(len(values), len(m.first), 0.95)
}

// agrees reports whether two mappings have at least some keys in common, and nearly always the same values for them.
func agrees(a, b map[value]value, least int) bool {
	both, same := 0, 0
	for key, v := range a {
		if other, ok := b[key]; ok {
			both++
			if v == other {
				same++
			}
		}
	}
	return both >= least && most(same, both, 0.95)
}

// shares gives each caller one vote, however busy: the share of its distinct objects for which something holds.
type shares map[value]map[value]bool

func (s shares) add(actor, id value, holds bool) {
	if s[actor] == nil {
		s[actor] = map[value]bool{}
	}
	s[actor][id] = s[actor][id] || holds
}

func (s shares) mean() float64 {
	const whole = 1 << 20 // integers add up to the same in any order
	sum := 0
	for _, ids := range s {
		held := 0
		for _, holds := range ids {
			if holds {
				held++
			}
		}
		sum += held * whole / len(ids)
	}
	return float64(sum) / whole / float64(max(len(s), 1))
}

// holders counts the callers for whom it ever holds.
func (s shares) holders() (n int) {
	for _, ids := range s {
		if slices.Contains(slices.Collect(maps.Values(ids)), true) {
			n++
		}
	}
	return n
}

// expected returns how many callers would have hit an object of some sort, if each of their objects is one by chance.
func (s shares) expected(chance float64) (callers float64) {
	for _, actor := range slices.Sorted(maps.Keys(s)) {
		callers += 1 - math.Pow(1-chance, float64(len(s[actor])))
	}
	return callers
}
