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
	switch head := head.(type) {
	case *syntax.Selector:
		return field(f.expr(args[0], false), f.selected(head)), 1
	case *syntax.Ident:
		symbol := f.symbol(head)
		if symbol.Constructor != nil {
			return f.construct(symbol.Constructor, args[0]), 1
		}
		proto = f.protos[symbol]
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
	return f.enter(proto, callee.code, parts, tail && len(args) == len(proto.Params)), len(proto.Params)
}

// part is an operand with the slots of a frame that it fills.
type part struct {
	operand
	first, width int
}

func (p *part) store(fr frame, v value.Value) { value.Spread(fr[p.first:], p.width, v) }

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

func (f *function) enter(proto *value.Proto, callee value.Code, parts []part, tail bool) operand {
	switch {
	case proto.Unary != nil:
		fn, arg := proto.Unary, parts[0].code
		return computed(func(t *thread, fr frame) value.Value { return fn(t, arg(t, fr)) })
	case proto.Binary != nil && len(parts) == 2:
		return computed(binary(proto.Binary, &parts[0].operand, &parts[1].operand))
	}
	weight := f.depth + 2
	return computed(func(t *thread, fr frame) value.Value {
		next := t.Push(proto.Frame)
		next[0] = callee(t, fr)
		for i := range parts {
			if p := &parts[i]; p.width == 1 {
				next[p.first] = p.code(t, fr)
			} else {
				p.store(next, p.code(t, fr))
			}
		}
		if tail {
			return t.TailCall(proto, next)
		}
		return t.Enter(proto, next, weight)
	})
}

// binary calls a library function, with the commonest forms of operand read in place.
func binary(fn func(t *thread, a, b value.Value) value.Value, a, b *operand) value.Code {
	left, right, i, j, k := a.code, b.code, a.slot, b.slot, b.value
	switch {
	case a.form == localForm && b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return fn(t, fr[i], k) }
	case a.form == localForm && b.form == localForm:
		return func(t *thread, fr frame) value.Value { return fn(t, fr[i], fr[j]) }
	case a.form == netVariableForm && b.form == constantForm:
		return func(t *thread, _ frame) value.Value { return fn(t, t.Slots[i], k) }
	case a.form == netVariableForm && b.form == netVariableForm:
		return func(t *thread, _ frame) value.Value { return fn(t, t.Slots[i], t.Slots[j]) }
	case b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return fn(t, left(t, fr), k) }
	}
	return func(t *thread, fr frame) value.Value { return fn(t, left(t, fr), right(t, fr)) }
}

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
	code := record.code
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
		return computed(apply)
	}
	return folded([]operand{inner}, apply)
}
