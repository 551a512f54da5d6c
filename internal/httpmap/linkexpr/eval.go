package linkexpr

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Tuple is expressions that are evaluated together. It is not safe for concurrent use.
type Tuple struct {
	exprs []*Expr
	// The walker has the references of all expressions, in order. request and response have a cursor for each one
	// that reads their body.
	walker
	request, response fork
	found             [][]string
	// outer is the row that all items of the present response share, or is empty.
	outer []string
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
			t.response.cursors = append(t.response.cursors, cursor{i, ref.Pointer})
		} else if ref.Source == Body {
			t.request.cursors = append(t.request.cursors, cursor{i, ref.Pointer})
		}
	}
	t.width = len(t.refs)
	return t, nil
}

// Rows returns each way to give the expressions values: a row for each element of an array and each repeat of a key.
// Values from one element stay together. An expression that finds nothing is empty, and no row is all empty.
// The rows are valid until the next call.
func (t *Tuple) Rows(x *Exchange) ([][]string, error) {
	t.begin(x)
	if len(t.response.cursors) > 0 {
		t.join(x.Body(true), &t.response)
	}
	return t.finish()
}

// begin leaves the rows of all but the response's body, and notes which bodies cannot be read.
func (t *Tuple) begin(x *Exchange) {
	t.cells = t.cells[:0]
	t.styles = x.Styles
	t.err = nil
	for i := range t.refs {
		if middle := len(t.cells); t.refs[i].Source != Body {
			t.column(i, t.refs[i].values(x)...)
			t.product(0, middle)
		}
	}
	if f := &t.request; len(f.cursors) > 0 {
		t.anyCase = true
		t.join(x.Body(false), f)
		t.anyCase = false
		x.UnreadRequest = x.UnreadRequest || len(f.cursors[0].rest) > 0 && !x.IsBodyReadable(false)
	}
	if f := &t.response; len(f.cursors) > 0 {
		x.UnreadResponse = x.UnreadResponse || len(f.cursors[0].rest) > 0 && !x.IsBodyReadable(true)
	}
}

// join combines the rows so far with those in a value, and reports whether it has any.
func (t *Tuple) join(value []byte, f *fork) bool {
	middle := len(t.cells)
	t.walk(value, f)
	found := len(t.cells) > middle
	t.product(0, middle)
	return found
}

func (t *Tuple) finish() ([][]string, error) {
	found := t.found[:0]
	for at := 0; at < len(t.cells); at += t.width {
		found = append(found, t.cells[at:at+t.width])
	}
	t.found = found
	if t.bare || t.err != nil {
		return found, t.err
	}
	if len(t.refs) == 0 {
		found = [][]string{nil}
	}
	for i, row := range found {
		found[i] = t.format(row)
	}
	return slices.DeleteFunc(found, func(row []string) bool { return strings.Join(row, "") == "" }), nil
}

// ReadsRequestBody reports whether any of the expressions does.
func (t *Tuple) ReadsRequestBody() bool { return len(t.request.cursors) > 0 }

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
func (r *Ref) values(x *Exchange) []string {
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
