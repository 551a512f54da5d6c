package linkexpr

import (
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// Item is a part of a response's body whose rows do not depend on the rest of it, such as an element of a list.
type Item struct {
	Text []byte
	// Left counts the segments that the pointers have yet to follow. Items that agree in both have the same rows.
	Left int
	fork *fork
}

// Items appends the items of a response, and returns the values outside its body that are part of their rows.
// If any item has rows, then [Tuple.Rows] has just those of all items. A response that cannot be split has none.
func (t *Tuple) Items(items []Item, x *Exchange) (_ []Item, outer []string) {
	if len(t.response.cursors) == 0 {
		return items, nil
	}
	if t.begin(x); len(t.cells) > t.width || t.err != nil {
		return items, nil
	}
	t.outer = append(t.outer[:0], t.cells...)
	return split(items, x.Body(true), &t.response, 0), t.outer
}

// split goes through arrays, and through objects that only wrap what the cursors look for.
func split(items []Item, value []byte, f *fork, depth int) []Item {
	f.plan()
	switch {
	case jsonscan.IsArray(value) && f.even && depth < maxArrayDepth:
		for _, element := range jsonscan.Elements(value) {
			items = split(items, element, f.each, depth+1)
		}
	case jsonscan.IsObject(value) && f.wraps:
		for name, member := range jsonscan.Members(value) {
			if only := f.members[0]; string(name) == only.name || only.name == "*" {
				items = split(items, member, only.next, depth+1)
			}
		}
	default:
		items = append(items, Item{value, f.left, f})
	}
	return items
}

// RowsOf returns the rows of one of the latest [Tuple.Items]. They are valid until the next call.
func (t *Tuple) RowsOf(item Item) ([][]string, error) {
	t.cells = append(t.cells[:0], t.outer...)
	if !t.join(item.Text, item.fork) {
		return nil, t.err
	}
	return t.finish()
}
