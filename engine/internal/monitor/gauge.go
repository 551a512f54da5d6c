package monitor

import (
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// gauge reads the size of a place, or the length of its list, into the frame.
type gauge struct {
	bag     *core.Bag
	ofList  bool
	reading *ml.Value
	// list is the last one that was measured. The next is often the same but for its first element.
	list ml.Value
}

// read reports false where ML would raise an exception.
func (g *gauge) read() bool {
	n := g.bag.Size
	if g.ofList {
		if n != 1 {
			return false
		}
		list := g.bag.Items[0].Value
		switch n = g.reading.Int(); {
		case value.Identical(list, g.list):
		case !g.list.IsNil() && value.Identical(list, g.list.Tail()):
			n--
		case !list.IsNil() && value.Identical(list.Tail(), g.list):
			n++
		default:
			n = list.Len()
		}
		g.list = list
	}
	*g.reading = value.Int(n)
	return n <= value.MaxInt
}
