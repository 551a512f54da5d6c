package linkexpr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// rows are alternatives, each with a value or "" for every reference.
type rows = [][]string

// cursor is a reference on its way into a body, with the part of its pointer that is still to follow.
type cursor struct {
	ref  int
	rest []string
}

// maxArrayDepth bounds the arrays in arrays that a pointer passes through unasked.
const maxArrayDepth = 32

// walker follows several pointers into a body at once, so that it knows which values belong together.
type walker struct {
	refs []Ref
	// styles are those of the request's parameters, among which are the lists in its form.
	styles []httpmap.Style
	// anyCase is set for a request's body, whose names many servers bind in any case.
	anyCase bool
	arrays  int
	err     error
}

// column appends a row for each value of one reference.
func (w *walker) column(found rows, ref int, values ...string) rows {
	add := func(value string) {
		if value != "" {
			row := make([]string, len(w.refs))
			row[ref], found = httpmap.CanonicalID(value), append(found, row)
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
	return found
}

// product combines rows about different references. Where one side found nothing, the other stands alone.
func (w *walker) product(a, b rows) rows {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	case len(a) > 1 && len(b) > 1 && len(a) > maxCombinations/len(b):
		w.err = ErrTooMany
		return nil
	}
	all := make(rows, 0, len(a)*len(b))
	for _, left := range a {
		for _, right := range b {
			row := slices.Clone(left)
			for i, value := range right {
				row[i] = cmp.Or(row[i], value)
			}
			all = append(all, row)
		}
	}
	return all
}

// body reads JSON, or text that is itself the value.
func (w *walker) body(body []byte, cursors []cursor) (found rows) {
	if jsonscan.IsObject(body) || jsonscan.IsArray(body) {
		return w.walk(nil, body, cursors)
	}
	for _, c := range cursors {
		if len(c.rest) == 0 {
			found = w.product(found, w.column(nil, c.ref, jsonscan.Text(body)))
		}
	}
	return found
}

// walk appends the rows that the cursors find in a value.
func (w *walker) walk(found rows, value []byte, cursors []cursor) rows {
	switch {
	case jsonscan.IsObject(value):
		return w.object(found, value, cursors)
	case jsonscan.IsArray(value):
		return append(found, w.array(value, cursors)...)
	case len(cursors) == 1 && len(cursors[0].rest) == 0:
		return w.scalar(found, cursors[0].ref, value)
	}
	var here rows
	for _, c := range cursors {
		if len(c.rest) == 0 {
			here = w.product(here, w.scalar(nil, c.ref, value))
		}
	}
	return append(found, here...)
}

// scalar appends the rows of a value in a body, which is a list if it is a form's field with such a style.
func (w *walker) scalar(found rows, ref int, value []byte) rows {
	for i := range w.styles {
		if s, r := &w.styles[i], &w.refs[ref]; s.Source == string(Body) && !r.Response && s.Name == r.Field() {
			return w.column(found, ref, s.Values(jsonscan.Text(value), "")...)
		}
	}
	return w.column(found, ref, jsonscan.Text(value))
}

// advance returns the cursors whose next segment is the given one, moved past it, and the others.
func advance(cursors []cursor, segment string) (moved, others []cursor) {
	for _, c := range cursors {
		switch {
		case len(c.rest) == 0:
		case c.rest[0] == segment:
			moved = append(moved, cursor{c.ref, c.rest[1:]})
		default:
			others = append(others, c)
		}
	}
	return moved, others
}

func (w *walker) object(found rows, object []byte, cursors []cursor) rows {
	var here rows
	for cursors = splitDotted(object, cursors); len(cursors) > 0; {
		if len(cursors[0].rest) == 0 {
			cursors = cursors[1:]
			continue
		}
		var moved []cursor
		var under rows
		segment := cursors[0].rest[0]
		moved, cursors = advance(cursors, segment)
		for name, value := range jsonscan.Members(object) {
			if string(name) == segment || segment == "*" || w.anyCase && strings.EqualFold(string(name), segment) {
				under = w.walk(under, value, moved)
			}
		}
		here = w.product(here, under)
	}
	if found == nil {
		return here
	}
	return append(found, here...)
}

// splitDotted reads a segment such as "authentication.bid" as two, unless the object has that very key.
func splitDotted(object []byte, cursors []cursor) []cursor {
	for i, c := range cursors {
		if len(c.rest) > 0 && strings.Contains(c.rest[0], ".") && jsonscan.Find(object, c.rest[0]) == nil {
			cursors = slices.Clone(cursors)
			cursors[i].rest = slices.Concat(strings.SplitN(c.rest[0], ".", 2), c.rest[1:])
		}
	}
	return cursors
}

// array gives an index its element. Any other cursor, with or without a *, goes into each element.
func (w *walker) array(array []byte, cursors []cursor) (here rows) {
	if w.arrays == maxArrayDepth {
		return nil
	}
	w.arrays++
	var each, indexed []cursor
	for _, c := range cursors {
		switch {
		case len(c.rest) > 0 && c.rest[0] == "*":
			each = append(each, cursor{c.ref, c.rest[1:]})
		case len(c.rest) > 0 && c.rest[0] != "" && strings.Trim(c.rest[0], "0123456789") == "":
			indexed = append(indexed, c)
		default:
			each = append(each, c)
		}
	}
	var everywhere rows
	for i, element := range jsonscan.Elements(array) {
		if len(each) > 0 {
			everywhere = w.walk(everywhere, element, each)
		}
		if len(indexed) > 0 {
			moved, _ := advance(indexed, strconv.Itoa(i))
			here = w.product(here, w.walk(nil, element, moved))
		}
	}
	w.arrays--
	return w.product(here, everywhere)
}
