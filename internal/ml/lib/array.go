package lib

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

const valueBytes = 16

// elements returns those of a list, or raises Size if they are too many for an array.
func elements(t *thread, list val) []val {
	n := count(t, list)
	sized(t, n, valueBytes)
	return slices.AppendSeq(make([]val, 0, n), list.All())
}

// sequence defines what arrays and vectors have in common.
func (m module) sequence(con *types.Con, build func(*thread, ...val) val, making, reading value.Effects) {
	m.typ(con.Name, con)
	m.private().typ("sequence", con)
	m.constant("maxLen : int", value.Int(maxLength))
	m.fn1("length : 'a sequence -> int", func(_ *thread, s val) val { return integer(len(s.Fields())) })
	m.with(reading).fn2("sub : 'a sequence * int -> 'a", func(t *thread, s, i val) val {
		at := index(t, i, len(s.Fields()))
		if con == ArrayCon {
			return t.Cell(s, at)
		}
		return s.Field(at)
	})
	m.with(making).fn1("fromList : 'a list -> 'a sequence", func(t *thread, list val) val {
		return build(t, elements(t, list)...)
	})
	m.with(making).fn2("tabulate : int * (int -> 'a) -> 'a sequence", func(t *thread, n, f val) val {
		sized(t, n.Int(), valueBytes)
		items := make([]val, n.Int())
		for i := range items {
			items[i] = t.Call(f, integer(i))
		}
		return build(t, items...)
	})
	m.source("sequence")
}

func defineVector(m module) {
	m.sequence(types.VectorCon, func(_ *thread, items ...val) val { return value.Tuple(items...) }, 0, 0)
}

func defineArray(m module) {
	m.typ("vector", types.VectorCon)
	m.sequence(ArrayCon, (*thread).Cells, value.MakesRefs, value.ReadsRefs)
	m.with(value.MakesRefs).fn2("array : int * 'a -> 'a array", func(t *thread, n, v val) val {
		sized(t, n.Int(), valueBytes)
		return t.Cells(slices.Repeat([]val{v}, int(n.Int()))...)
	})
	m.with(value.WritesRefs).fn3("update : 'a array * int * 'a -> unit", func(t *thread, array, i, v val) val {
		t.Assign(array, index(t, i, len(array.Fields())), v)
		return value.Unit
	})
}
