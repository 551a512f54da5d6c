package linkexpr

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// Exchange is a log entry with the path parameters of the operation that it matched.
type Exchange struct {
	*httplog.Entry
	PathNames, PathValues []string
}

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
	w := walker{refs: t.refs}
	var found rows
	for i, ref := range t.refs {
		if ref.Source != Body {
			found = w.product(found, w.column(nil, i, ref.values(x)...))
		}
	}
	for side, cursors := range t.bodies {
		if len(cursors) > 0 {
			found = w.product(found, w.body(x.Body(side == 1), cursors))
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
	case Header:
		return x.Header(r.Response, r.Name)
	case Cookie:
		return x.Cookie(r.Response, r.Name)
	case Query:
		uri, _, _ := strings.Cut(x.URI, "#")
		_, query, _ := strings.Cut(uri, "?")
		return formValues(query, r.Name)
	}
	if at := slices.Index(x.PathNames, r.Name); at >= 0 && at < len(x.PathValues) {
		return x.PathValues[at : at+1]
	}
	return nil
}

// formValues returns the values of a name in a query or form, also when written as a list: name[]=1 or name[0]=1.
// Unlike url.ParseQuery it keeps a pair with a bad escape or a semicolon, since a server may well accept it.
func formValues(form, name string) (values []string) {
	decode := func(text string) string {
		if decoded, err := url.QueryUnescape(text); err == nil {
			return decoded
		}
		return text
	}
	for pair := range strings.SplitSeq(form, "&") {
		key, value, _ := strings.Cut(pair, "=")
		index, named := strings.CutPrefix(decode(key), name)
		if named && (index == "" || index[0] == '[' && strings.TrimLeft(index[1:], "0123456789") == "]") {
			values = append(values, decode(value))
		}
	}
	return values
}
