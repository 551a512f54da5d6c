package linkexpr

import (
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// maxArrayDepth bounds the arrays in arrays that a pointer passes through unasked.
const maxArrayDepth = 32

// walker follows several pointers into a body at once, so that it knows which values belong together.
// Each of its methods adds what it finds to the rows.
type walker struct {
	rows
	refs []Ref
	// styles are those of the request's parameters, among which are the lists in its form.
	styles []httpmap.Style
	// anyCase is set for a request's body, whose names many servers bind in any case.
	anyCase bool
	arrays  int
	// members is a stack of those that the cursors have yet to enter.
	members []member
}

type member struct {
	next  *fork
	value []byte
}

// column adds a row for each value of one reference.
func (w *walker) column(ref int, values ...string) {
	add := func(value string) {
		if value != "" {
			w.push(ref, httpmap.CanonicalID(value))
		}
	}
	for _, value := range values {
		if pattern := w.refs[ref].Pattern; pattern == nil {
			add(value)
		} else {
			for _, groups := range pattern.FindAllStringSubmatch(value, -1) {
				add(groups[1])
			}
		}
	}
}

// walk reads JSON, or text that is itself the value. It returns the length of a whole object, and otherwise 0.
func (w *walker) walk(value []byte, f *fork) int {
	switch {
	case len(f.cursors) == 0:
	case jsonscan.IsObject(value):
		return w.object(value, f)
	case jsonscan.IsArray(value):
		w.array(value, f)
	default:
		start := len(w.cells)
		for _, c := range f.cursors {
			if middle := len(w.cells); len(c.rest) == 0 {
				w.scalar(c.ref, jsonscan.Text(value))
				w.product(start, middle)
			}
		}
	}
	return 0
}

// scalar reads a value in a body, which is a list if it is a form's field with such a style.
func (w *walker) scalar(ref int, text string) {
	for i := range w.styles {
		if s, r := &w.styles[i], &w.refs[ref]; s.Source == string(Body) && !r.Response && s.Name == r.Field() {
			w.column(ref, s.Values(text, "")...)
			return
		}
	}
	w.column(ref, text)
}

func (w *walker) object(object []byte, f *fork) int {
	f.plan()
	if f.dotted {
		f = f.splitDotted(object)
	}
	first := len(w.members)
	size := jsonscan.ReadObject(object, func(name, value []byte) bool {
		for _, b := range f.members {
			if string(name) == b.name || b.name == "*" || w.anyCase && strings.EqualFold(string(name), b.name) {
				w.members = append(w.members, member{b.next, value})
			}
		}
		return true
	})
	start := len(w.cells)
	for _, b := range f.members {
		middle := len(w.cells)
		for _, m := range w.members[first:] {
			if m.next == b.next {
				w.walk(m.value, m.next)
			}
		}
		w.product(start, middle)
	}
	w.members = w.members[:first]
	return size
}

func (w *walker) array(array []byte, f *fork) {
	if w.arrays == maxArrayDepth {
		return
	}
	f.plan()
	w.arrays++
	start := len(w.cells)
	if len(f.indexed) > 0 {
		for i, element := range jsonscan.Elements(array) {
			middle := len(w.cells)
			w.walk(element, advance(f.indexed, strconv.Itoa(i)))
			w.product(start, middle)
		}
	}
	if middle := len(w.cells); len(f.each.cursors) > 0 {
		jsonscan.ReadArray(array, func(element []byte) int { return w.walk(element, f.each) })
		w.product(start, middle)
	}
	w.arrays--
}
