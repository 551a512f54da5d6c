package eval

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (f *function) code(e syntax.Expr) value.Code { return f.expr(e, false).code }

// expr compiles e. With tail, its value is that of the whole function, so a call there may reuse the frame.
func (f *function) expr(e syntax.Expr, tail bool) (result operand) {
	f.depth++
	switch e := syntax.Bare(e).(type) {
	case *syntax.Ident:
		result = f.variable(f.symbol(e))
	case *syntax.Infix:
		if f.applies(e, value.Append) != nil {
			result = f.multisetSum(e)
		} else {
			result = f.call(e.Op, []syntax.Expr{&syntax.Tuple{Items: []syntax.Expr{e.Left, e.Right}}}, tail)
		}
	case *syntax.Apply:
		result = f.application(e, tail)
	case *syntax.AndAlso:
		result = shortCircuit(f.code(e.Left), false, f.expr(e.Right, tail).code)
	case *syntax.OrElse:
		result = shortCircuit(f.code(e.Left), true, f.expr(e.Right, tail).code)
	default:
		result = f.nested(e, tail)
	}
	f.depth--
	return result
}

// nested has the forms that cannot be chained, which keeps the frames of a long chain small.
func (f *function) nested(e syntax.Expr, tail bool) operand {
	switch e := e.(type) {
	case *syntax.Literal:
		v, _ := types.LiteralValue(e)
		return constant(v)
	case *syntax.Selector:
		index := f.selected(e)
		return constant(value.Unary(func(_ *thread, record value.Value) value.Value { return record.Field(index) }))
	case *syntax.Tuple:
		return tuple(f.operands(e.Items))
	case *syntax.Record:
		return f.record(e)
	case *syntax.Vector:
		return tuple(f.operands(e.Items))
	case *syntax.List:
		return list(f.operands(e.Items))
	case *syntax.Sequence:
		var actions []action
		for _, item := range e.Items[:len(e.Items)-1] {
			code := f.code(item)
			actions = append(actions, func(t *thread, fr frame) { code(t, fr) })
		}
		return after(actions, f.expr(e.Items[len(e.Items)-1], tail))
	case *syntax.If:
		return conditional(f.code(e.Cond), f.expr(e.Then, tail).code, f.expr(e.Else, tail).code)
	case *syntax.While:
		return loop(f.code(e.Cond), f.code(e.Body))
	case *syntax.Case:
		return f.caseExpr(e, tail)
	case *syntax.Fn:
		return f.lambda(e)
	case *syntax.Let:
		actions := f.decls(e.Decls)
		return after(actions, f.expr(e.Body, tail))
	case *syntax.Raise:
		exception := f.code(e.Expr)
		return computed(func(t *thread, fr frame) value.Value {
			return t.Throw(&value.Raised{Exception: exception(t, fr)})
		})
	case *syntax.Handle:
		return f.handle(e, tail)
	}
	panic("eval: unknown expression")
}

func (f *function) operands(all []syntax.Expr) []operand {
	operands := make([]operand, len(all))
	for i, e := range all {
		operands[i] = f.expr(e, false)
	}
	return operands
}

func (f *function) selected(s *syntax.Selector) int {
	index, _ := f.Types[s].Resolved().Args[0].Field(s.Label)
	return index
}

// folded runs code now if it only builds data from constants.
func folded(operands []operand, code value.Code) operand {
	if slices.ContainsFunc(operands, func(o operand) bool { return o.form != constantForm }) {
		return computed(code)
	}
	return constant(code(nil, nil))
}

// charged makes building a large tuple or list cost steps, so that the memory guard sees it.
func charged(size int, o operand) operand {
	if size < 8 || o.form == constantForm {
		return o
	}
	return computed(func(t *thread, fr frame) value.Value {
		t.Spend(int64(size / 4))
		return o.code(t, fr)
	})
}

func tuple(items []operand) operand {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	return arranged(items, order)
}

func (f *function) record(e *syntax.Record) operand {
	labels, items := make([]string, len(e.Fields)), make([]operand, len(e.Fields))
	for i, field := range e.Fields {
		labels[i], items[i] = field.Label, f.expr(field.Value, false)
	}
	return arranged(items, types.FieldOrder(labels))
}

// arranged evaluates the items from left to right into the fields that order gives.
func arranged(items []operand, order []int) operand {
	if len(items) == 2 {
		return pair(items, order[0] == 1)
	}
	return charged(len(items), folded(items, func(t *thread, fr frame) value.Value {
		fields := make([]value.Value, len(items))
		for i, at := range order {
			fields[at] = items[i].code(t, fr)
		}
		return value.Tuple(fields...)
	}))
}

//go:noinline
func pair(items []operand, swapped bool) operand {
	first, second := items[0].code, items[1].code
	return folded(items, func(t *thread, fr frame) value.Value {
		a, b := first(t, fr), second(t, fr)
		if swapped {
			a, b = b, a
		}
		return value.Tuple(a, b)
	})
}

func list(items []operand) operand {
	if len(items) == 1 {
		only := items[0].code
		return folded(items, func(t *thread, fr frame) value.Value { return value.Cons(only(t, fr), value.Nil) })
	}
	return charged(len(items), folded(items, func(t *thread, fr frame) value.Value {
		var out value.ListBuilder
		for i := range items {
			out.Add(items[i].code(t, fr))
		}
		return out.List()
	}))
}

// Go inlines nothing into the closure of a function that has itself been inlined, so the hot ones forbid that.
//
//go:noinline
func conditional(cond, then, otherwise value.Code) operand {
	return computed(func(t *thread, fr frame) value.Value {
		if cond(t, fr).Bool() {
			return then(t, fr)
		}
		return otherwise(t, fr)
	})
}

//go:noinline
func shortCircuit(left value.Code, decisive bool, right value.Code) operand {
	return computed(func(t *thread, fr frame) value.Value {
		if v := left(t, fr); v.Bool() == decisive {
			return v
		}
		return right(t, fr)
	})
}

func loop(cond, body value.Code) operand {
	return computed(func(t *thread, fr frame) value.Value {
		for cond(t, fr).Bool() {
			t.Spend(1)
			body(t, fr)
		}
		return value.Unit
	})
}

// action is code that is run for its effect, such as filling slots.
type action func(t *thread, fr frame)

//go:noinline
func after(actions []action, result operand) operand {
	if len(actions) == 0 {
		return result
	}
	code := result.code
	return computed(func(t *thread, fr frame) value.Value {
		for _, a := range actions {
			a(t, fr)
		}
		return code(t, fr)
	})
}

func (f *function) caseExpr(e *syntax.Case, tail bool) operand {
	f.depth++
	defer func() { f.depth-- }()
	clauses := clausesOf(e.Rules)
	width := widthOf(clauses, 0)
	first, none := f.reserve(width), raiseMatch("no rule of a case")
	parts := f.argument(e.Expr, first, width)
	if width == 1 && parts[0].form == localForm {
		return computed(f.match(clauses, parts[0].slot, []int{1}, tail, none))
	}
	rules := f.match(clauses, first, []int{width}, tail, none)
	return computed(func(t *thread, fr frame) value.Value {
		fill(t, fr, fr, parts)
		return rules(t, fr)
	})
}

func (f *function) handle(e *syntax.Handle, tail bool) operand {
	const tryWeight = 3
	f.depth += tryWeight
	defer func() { f.depth -= tryWeight }()
	body, slot := f.code(e.Expr), f.reserve(2)
	handler := f.match(clausesOf(e.Rules), slot, []int{1}, tail, func(t *thread, fr frame) value.Value {
		return t.Throw(value.ObjectOf[value.Raised](fr[slot+1]))
	})
	return computed(func(t *thread, fr frame) value.Value {
		result, raised := t.Try(body, fr)
		if raised == nil {
			return result
		}
		fr[slot], fr[slot+1] = raised.Exception, value.Object(raised)
		return handler(t, fr)
	})
}
