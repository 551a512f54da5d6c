package eval

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// application compiles a function with all the curried arguments that follow it.
func (f *function) application(e *syntax.Apply, tail bool) operand {
	var args []syntax.Expr
	head := syntax.Expr(e)
	for apply, ok := e, true; ok; apply, ok = head.(*syntax.Apply) {
		head, args = syntax.Bare(apply.Func), append(args, apply.Arg)
	}
	slices.Reverse(args)
	f.depth += len(args) - 1
	result := f.call(head, args, tail)
	f.depth -= len(args) - 1
	return result
}

func (f *function) call(head syntax.Expr, args []syntax.Expr, tail bool) operand {
	result, used := f.knownCall(head, args, tail)
	for i := used; i < len(args); i++ {
		result = f.unknownCall(result.code, f.code(args[i]), tail && i == len(args)-1)
	}
	return result
}

// knownCall compiles head with as many of the arguments as it is known to take at once.
func (f *function) knownCall(head syntax.Expr, args []syntax.Expr, tail bool) (result operand, used int) {
	var proto *value.Proto
	var self bool
	switch head := head.(type) {
	case *syntax.Selector:
		return field(f.expr(args[0], false), f.selected(head)), 1
	case *syntax.Ident:
		symbol := f.symbol(head)
		if symbol.Constructor != nil {
			return f.construct(symbol.Constructor, args[0]), 1
		}
		proto, self = f.protos[symbol], symbol == f.self
	}
	callee := f.expr(head, false)
	if callee.form == constantForm && !callee.value.Func().IsApplied() {
		proto = callee.value.Func().Proto
	}
	if proto == nil || len(args) < len(proto.Params) {
		return callee, 0
	}
	var parts []part
	slot := 1
	for i, width := range proto.Params {
		parts, slot = append(parts, f.argument(args[i], slot, width)...), slot+width
	}
	if tail = tail && len(args) == len(proto.Params); tail && self && len(parts) == proto.Args {
		return f.again(parts), len(proto.Params)
	}
	return f.enter(proto, callee, parts, tail), len(proto.Params)
}

// part is an operand with the slots of a frame that it fills.
type part struct {
	operand
	first, width int
}

// fill evaluates parts in the frame fr, and stores them in the frame to.
func fill(t *thread, fr, to frame, parts []part) {
	for i := range parts {
		switch p := &parts[i]; {
		case p.width > 1:
			value.Spread(to[p.first:], p.width, p.code(t, fr))
		case p.form == localForm:
			to[p.first] = fr[p.slot]
		case p.form == constantForm:
			to[p.first] = p.value
		default:
			to[p.first] = p.code(t, fr)
		}
	}
}

// argument compiles e into width slots. A tuple that is written out is never built.
func (f *function) argument(e syntax.Expr, first, width int) []part {
	written, ok := syntax.Bare(e).(*syntax.Tuple)
	if !ok || width == 1 {
		return []part{{f.expr(e, false), first, width}}
	}
	parts := make([]part, width)
	for i, item := range written.Items {
		parts[i] = part{f.expr(item, false), first + i, 1}
	}
	return parts
}

func (f *function) enter(proto *value.Proto, callee operand, parts []part, tail bool) operand {
	switch {
	case proto.Unary != nil:
		fn, arg := proto.Unary, parts[0].code
		slot := parts[0].slot
		if parts[0].form == localForm {
			return computed(func(t *thread, fr frame) value.Value { return fn(t, fr[slot]) })
		}
		return computed(func(t *thread, fr frame) value.Value { return fn(t, arg(t, fr)) })
	case proto.Binary != nil && len(parts) == 2:
		return computed(binary(proto, &parts[0].operand, &parts[1].operand))
	}
	weight := f.depth + 3
	parts = append([]part{{callee, 0, 1}}, parts...)
	if len(parts) == 2 && proto.Args == 1 && !tail {
		fn, arg := callee.code, parts[1].code
		known := callee.value
		if callee.form == constantForm {
			return computed(func(t *thread, fr frame) value.Value {
				next := t.Push(proto.Frame)
				next[0], next[1] = known, arg(t, fr)
				return t.Enter(proto, next, weight)
			})
		}
		return computed(func(t *thread, fr frame) value.Value {
			next := t.Push(proto.Frame)
			next[0], next[1] = fn(t, fr), arg(t, fr)
			return t.Enter(proto, next, weight)
		})
	}
	return computed(func(t *thread, fr frame) value.Value {
		next := t.Push(proto.Frame)
		fill(t, fr, next, parts)
		if tail {
			return t.TailCall(proto, next)
		}
		return t.Enter(proto, next, weight)
	})
}

// again compiles a tail call of the function itself, whose arguments take one slot each, as a jump.
func (f *function) again(args []part) operand {
	// An argument that is passed on unchanged is already in its place.
	args = slices.DeleteFunc(args, func(p part) bool { return p.form == localForm && p.slot == p.first })
	switch len(args) {
	case 1:
		a, i := args[0].code, args[0].first
		return computed(func(t *thread, fr frame) value.Value {
			fr[i] = a(t, fr)
			return t.Again()
		})
	case 2:
		a := args[0].code
		b := args[1].code
		i := args[0].first
		j := args[1].first
		return computed(func(t *thread, fr frame) value.Value {
			fr[i], fr[j] = a(t, fr), b(t, fr)
			return t.Again()
		})
	}
	// The slots that the arguments' own branches use are free again, so the spare ones must lie beyond them all.
	f.used = f.frameSize
	spare := f.reserve(len(args))
	return computed(func(t *thread, fr frame) value.Value {
		for i := range args {
			fr[spare+i] = args[i].code(t, fr)
		}
		for i := range args {
			fr[args[i].first] = fr[spare+i]
		}
		return t.Again()
	})
}

//go:noinline
func (f *function) unknownCall(callee, arg value.Code, tail bool) operand {
	weight := f.depth + 2
	return computed(func(t *thread, fr frame) value.Value {
		next, partial := t.Prepare(callee(t, fr), arg(t, fr))
		switch {
		case next == nil:
			return partial
		case tail:
			return t.TailCall(next[0].Func().Proto, next)
		}
		return t.Enter(next[0].Func().Proto, next, weight)
	})
}

func field(record operand, index int) operand {
	code, slot := record.code, record.slot
	if record.form == localForm {
		return computed(func(_ *thread, fr frame) value.Value { return fr[slot].Field(index) })
	}
	return folded([]operand{record}, func(t *thread, fr frame) value.Value { return code(t, fr).Field(index) })
}

func (f *function) construct(c *value.Constructor, arg syntax.Expr) operand {
	if pair, ok := syntax.Bare(arg).(*syntax.Tuple); ok && c.Shape == value.ConsShape {
		items := f.operands(pair.Items)
		head, rest := items[0].code, items[1].code
		return folded(items, func(t *thread, fr frame) value.Value { return value.Cons(head(t, fr), rest(t, fr)) })
	}
	inner := f.expr(arg, false)
	code := inner.code
	apply := func(t *thread, fr frame) value.Value { return c.Apply(code(t, fr)) }
	switch c.Shape {
	case value.BareShape:
		return inner
	case value.RefShape:
		return computed(func(t *thread, fr frame) value.Value { return t.Cells(code(t, fr)) })
	}
	return folded([]operand{inner}, apply)
}
