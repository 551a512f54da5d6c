package eval

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// decls compiles the declarations of a let. Only those of values leave anything to run.
func (f *function) decls(decls []syntax.Decl) (actions []action) {
	for _, d := range decls {
		switch d := d.(type) {
		case *syntax.ValDecl, *syntax.FunDecl:
			actions = append(actions, f.valueDecl(d))
		case *syntax.LocalDecl:
			actions = append(actions, f.decls(d.Hidden)...)
			actions = append(actions, f.decls(d.Body)...)
		case *syntax.AbstypeDecl:
			actions = append(actions, f.decls(d.Body)...)
		}
	}
	return actions
}

func (f *function) valueDecl(d syntax.Decl) action {
	val, ok := d.(*syntax.ValDecl)
	if !ok {
		return f.recursive(d.(*syntax.FunDecl).Funcs)
	}
	if val.Rec {
		var funcs []syntax.Function
		for _, b := range val.Bindings {
			name, fn := types.Recursive(b)
			funcs = append(funcs, syntax.Function{Name: name, Clauses: clausesOf(fn.Rules)})
		}
		return f.recursive(funcs)
	}
	f.depth += 2
	defer func() { f.depth -= 2 }()
	if len(val.Bindings) == 1 {
		return f.binding(val.Bindings[0])
	}
	var actions []action
	for _, b := range val.Bindings {
		actions = append(actions, f.binding(b))
	}
	return func(t *thread, fr frame) {
		for _, a := range actions {
			a(t, fr)
		}
	}
}

func (f *function) binding(b syntax.Rule) action {
	code := f.code(b.Body)
	slot := f.reserve(1)
	m := matcher{function: f}
	m.pattern(b.Pattern, slot)
	tests := m.tests
	if len(tests) == 0 {
		return func(t *thread, fr frame) { fr[slot] = code(t, fr) }
	}
	return func(t *thread, fr frame) {
		fr[slot] = code(t, fr)
		if !allPass(t, tests, fr) {
			t.Raise(value.Bind, "the pattern of a val does not match")
		}
	}
}

// closure is how to make the closures of a function.
type closure struct {
	proto    *value.Proto
	captures []value.Code
	// shared is the only closure of a function that captures nothing.
	shared *value.Func
}

func (c *closure) allocate(t *thread) *value.Func {
	if c.shared != nil {
		return c.shared
	}
	t.Spend(int64(1 + len(c.captures)/4))
	return &value.Func{Proto: c.proto, Captured: make([]value.Value, len(c.captures))}
}

func (c *closure) capture(t *thread, fr frame, fn *value.Func) {
	for i, load := range c.captures {
		fn.Captured[i] = load(t, fr)
	}
}

func protoOf(clauses []syntax.Clause) *value.Proto {
	widths := make([]int, len(clauses[0].Params))
	for i := range widths {
		widths[i] = widthOf(clauses, i)
	}
	return value.NewProto(widths...)
}

// closure compiles the body of proto. Self is the function's own name, or nil.
func (f *function) closure(proto *value.Proto, clauses []syntax.Clause, self *types.Symbol) *closure {
	inner := &function{
		unit: f.unit, parent: f, self: self, used: proto.Frame, frameSize: proto.Frame, slots: map[*types.Symbol]int{},
		captured: map[*types.Symbol]int{},
	}
	what := "no rule of an fn"
	if self != nil {
		inner.slots[self], what = 0, "no clause of "+self.Name
	}
	proto.Body = inner.match(clauses, 1, proto.Params, true, raiseMatch(what))
	proto.Frame = inner.frameSize
	c := &closure{proto: proto}
	for _, symbol := range inner.captures {
		c.captures = append(c.captures, f.variable(symbol).code)
	}
	if len(c.captures) == 0 {
		c.shared = &value.Func{Proto: proto}
	}
	return c
}

func (f *function) lambda(e *syntax.Fn) operand {
	clauses := clausesOf(e.Rules)
	c := f.closure(protoOf(clauses), clauses, nil)
	if c.shared != nil {
		return constant(c.shared.Value())
	}
	return computed(func(t *thread, fr frame) value.Value {
		fn := c.allocate(t)
		c.capture(t, fr, fn)
		return fn.Value()
	})
}

// recursive makes all the closures of a group before any captures the others.
func (f *function) recursive(funcs []syntax.Function) action {
	slots, closures := make([]int, len(funcs)), make([]*closure, len(funcs))
	for i, fn := range funcs {
		symbol := f.Symbols[fn.Name]
		slots[i], f.protos[symbol] = f.slotOf(symbol), protoOf(fn.Clauses)
	}
	for i, fn := range funcs {
		symbol := f.Symbols[fn.Name]
		closures[i] = f.closure(f.protos[symbol], fn.Clauses, symbol)
	}
	return func(t *thread, fr frame) {
		for i, c := range closures {
			fr[slots[i]] = c.allocate(t).Value()
		}
		for i, c := range closures {
			c.capture(t, fr, fr[slots[i]].Func())
		}
	}
}
