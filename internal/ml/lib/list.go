package lib

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/value"
)

func count(t *thread, list val) (length int64) {
	for _, n := range t.Runs(list) {
		length += n
	}
	return length
}

func length(t *thread, list val) val { return t.Checked(count(t, list)) }

func nonEmpty(t *thread, list val) val {
	if list.IsNil() {
		t.Raise(emptyError, "the list is empty")
	}
	return list
}

func reverseOnto(t *thread, list, tail val) val {
	for v, n := range t.Runs(list) {
		tail = value.Repeat(n, v, tail)
	}
	return tail
}

func mapList(t *thread, f, list val) val {
	var out value.ListBuilder
	for v := range list.All() {
		out.Add(t.Call(f, v))
	}
	return out.List()
}

func filter(t *thread, keep, list val) val {
	var out value.ListBuilder
	for v := range list.All() {
		if t.Call(keep, v).Bool() {
			out.Add(v)
		}
	}
	return out.List()
}

func foldLeft(t *thread, f, result, list val) val {
	for v := range list.All() {
		result = t.Call2(f, v, result)
	}
	return result
}

func flatten(t *thread, lists val) val {
	var out value.ListBuilder
	for list := range t.Each(lists) {
		t.AddAll(&out, list)
	}
	return out.List()
}

// seek reports whether test gives want for some element.
func seek(t *thread, test, list val, want bool) bool {
	for v := range list.All() {
		if t.Call(test, v).Bool() == want {
			return true
		}
	}
	return false
}

// split hands the first n elements to front, if it is set, and returns the rest.
func split(t *thread, list val, n int64, front *value.ListBuilder) val {
	for n > 0 && !list.IsNil() {
		t.Spend(1)
		v, run, _ := list.Run()
		run = min(run, n)
		if front != nil {
			front.AddRun(v, run)
		}
		list, n = list.Skip(run), n-run
	}
	if n != 0 {
		t.Raise(subscriptError, "the list has no such position")
	}
	return list
}

func defineLists(m module) {
	m.fn1("hd : 'a list -> 'a", func(t *thread, list val) val { return nonEmpty(t, list).Head() })
	m.fn1("tl : 'a list -> 'a list", func(t *thread, list val) val { return nonEmpty(t, list).Tail() })
	m.fn1("length : 'a list -> int", length)
	m.fn1("rev : 'a list -> 'a list", func(t *thread, list val) val { return reverseOnto(t, list, value.Nil) })
	m.fn2("revAppend : 'a list * 'a list -> 'a list", reverseOnto)
	m.fn2("^^ : 'a list * 'a list -> 'a list", (*thread).Append)
	m.fn1("flatten : 'a list list -> 'a list", flatten)
	m.fn2("map : ('a -> 'b) -> 'a list -> 'b list", mapList)
	m.fn2("filter : ('a -> bool) -> 'a list -> 'a list", filter)
	m.fn2("predlist : ('a -> bool) -> 'a list -> bool", func(t *thread, test, list val) val {
		return value.Bool(seek(t, test, list, true))
	})
	m.fn3("foldl : ('a * 'b -> 'b) -> 'b -> 'a list -> 'b", foldLeft)
	m.fn3("foldr : ('a * 'b -> 'b) -> 'b -> 'a list -> 'b", func(t *thread, f, result, list val) val {
		return foldLeft(t, f, result, reverseOnto(t, list, value.Nil))
	})
	m.fn2("sort : ('a * 'a -> bool) -> 'a list -> 'a list", func(t *thread, less, list val) val {
		return sorter{t, less, false}.sort(list)
	})
	m.fn2("unique_sort : ('a * 'a -> bool) -> 'a list -> 'a list", func(t *thread, less, list val) val {
		return sorter{t, less, true}.sort(list)
	})
}

func defineList(m module) {
	m.reexport("Empty hd tl length rev revAppend map filter foldl foldr app")
	m.fn2("@ : 'a list * 'a list -> 'a list", (*thread).Append)
	m.fn1("null : 'a list -> bool", func(_ *thread, list val) val { return value.Bool(list.IsNil()) })
	m.fn2("all : ('a -> bool) -> 'a list -> bool", func(t *thread, test, list val) val {
		return value.Bool(!seek(t, test, list, false))
	})
	m.fn2("drop : 'a list * int -> 'a list", func(t *thread, list, n val) val { return split(t, list, n.Int(), nil) })
	m.fn2("take : 'a list * int -> 'a list", func(t *thread, list, n val) val {
		var front value.ListBuilder
		split(t, list, n.Int(), &front)
		return front.List()
	})
	m.fn2("nth : 'a list * int -> 'a", func(t *thread, list, n val) val {
		rest := split(t, list, n.Int(), nil)
		split(t, rest, 1, nil)
		return rest.Head()
	})
	m.fn2("tabulate : int * (int -> 'a) -> 'a list", func(t *thread, n, f val) val {
		if n.Int() < 0 {
			t.Raise(sizeError, "a list cannot have %d elements", n.Int())
		}
		var out value.ListBuilder
		for i := range n.Int() {
			out.Add(t.Call(f, value.Int(i)))
		}
		return out.List()
	})
}

// sorter merges a list's rising runs like the digits of a binary counter. CPN Tools does the same,
// so ties come out as they do there even if less is not strict.
type sorter struct {
	*thread
	less   val
	unique bool
}

func (s sorter) before(a, b val) bool { return s.Call2(s.less, a, b).Bool() }

func (s sorter) sort(list val) val {
	var runs [][]val
	collapse := func(made int) {
		for ; len(runs) > 1 && made%2 == 0; made /= 2 {
			last := len(runs) - 1
			runs = append(runs[:last-1], s.merge(runs[last-1], runs[last]))
		}
	}
	for made := 1; !list.IsNil(); made++ {
		run := []val{list.Head()}
		for list = list.Tail(); !list.IsNil() && s.before(run[len(run)-1], list.Head()); list = list.Tail() {
			run = append(run, list.Head())
		}
		runs = append(runs, run)
		collapse(made)
	}
	collapse(0)
	return value.List(slices.Concat(runs...)...)
}

func (s sorter) merge(earlier, later []val) []val {
	out := make([]val, 0, len(earlier)+len(later))
	for len(earlier) > 0 && len(later) > 0 {
		switch {
		case s.before(later[0], earlier[0]):
			out, later = append(out, later[0]), later[1:]
		case s.unique && !s.before(earlier[0], later[0]):
			out = append(out, later[0])
			earlier = earlier[1:]
			later = later[1:]
		default:
			out, earlier = append(out, earlier[0]), earlier[1:]
		}
	}
	return append(append(out, earlier...), later...)
}
