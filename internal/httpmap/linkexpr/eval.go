package linkexpr

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Tuple is expressions that are evaluated together.
type Tuple struct {
	exprs []*Expr
	// refs holds the references of all expressions, in order. bodies has a cursor for each one that reads the
	// request's body, and for each one that reads the response's.
	refs   []Ref
	bodies [2][]cursor
	// bare is set if each expression is just a reference.
	bare bool
}

// maxCombinations bounds the rows that independent lists of values can multiply to.
const maxCombinations = 1 << 16

// ErrTooMany says that an exchange holds more combinations of values than can be checked.
var ErrTooMany = errors.New("its ids make more than 65536 combinations")

// NewTuple parses expressions.
func NewTuple(texts ...string) (*Tuple, error) {
	t := &Tuple{bare: true}
	for _, text := range texts {
		e, err := Parse(text)
		if err != nil {
			return nil, err
		}
		t.exprs, t.refs = append(t.exprs, e), append(t.refs, e.Refs...)
		t.bare = t.bare && slices.Equal(e.texts, []string{"", ""})
	}
	for i, ref := range t.refs {
		if ref.Source == Body && ref.Response {
			t.bodies[1] = append(t.bodies[1], cursor{i, ref.Pointer})
		} else if ref.Source == Body {
			t.bodies[0] = append(t.bodies[0], cursor{i, ref.Pointer})
		}
	}
	return t, nil
}

// Rows returns each way to give the expressions values: a row for each element of an array and each repeat of a key.
// Values from one element stay together. An expression that finds nothing is empty, and no row is all empty.
func (t *Tuple) Rows(x *Exchange) ([][]string, error) {
	w := walker{refs: t.refs, styles: x.Styles}
	var found rows
	for i, ref := range t.refs {
		if ref.Source != Body {
			found = w.product(found, w.column(nil, i, ref.values(x)...))
		}
	}
	for side, cursors := range t.bodies {
		if len(cursors) == 0 {
			continue
		}
		response := side == 1
		w.anyCase = !response
		found = w.product(found, w.body(x.Body(response), cursors))
		if len(cursors[0].rest) > 0 && !x.IsBodyReadable(response) {
			x.UnreadRequest = x.UnreadRequest || !response
			x.UnreadResponse = x.UnreadResponse || response
		}
	}
	if t.bare || w.err != nil {
		return found, w.err
	}
	if len(t.refs) == 0 {
		found = rows{nil}
	}
	for i, row := range found {
		found[i] = t.format(row)
	}
	return slices.DeleteFunc(found, func(row []string) bool { return strings.Join(row, "") == "" }), nil
}

// ReadsRequestBody reports whether any of the expressions does.
func (t *Tuple) ReadsRequestBody() bool { return len(t.bodies[0]) > 0 }

// format turns the values of the references into those of the expressions.
func (t *Tuple) format(values []string) []string {
	row := make([]string, len(t.exprs))
	for i, e := range t.exprs {
		own := values[:len(e.Refs)]
		values = values[len(own):]
		if slices.Contains(own, "") {
			continue
		}
		row[i] = e.texts[0]
		for j, value := range own {
			row[i] += value + e.texts[j+1]
		}
	}
	return row
}

// values evaluates a reference to anything but a body.
func (r Ref) values(x *Exchange) []string {
	switch r.Source {
	case URL:
		return []string{x.URI}
	case Method:
		return []string{x.Method}
	case StatusCode:
		return []string{strconv.Itoa(x.Status)}
	}
	switch {
	case !r.Response:
		return x.Parameter(r.Source, r.Name)
	case r.Source == Cookie:
		return x.Cookie(true, r.Name)
	}
	return x.Header(true, r.Name)
}
