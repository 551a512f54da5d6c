// Package eval compiles checked CPN ML to Go closures.
//
// Top-level names are constants by the time that code is compiled, and all others are slots in a frame,
// so nothing is looked up at run time. A closure holds copies of the variables that it uses.
package eval

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

type (
	thread = value.Thread
	frame  = []value.Value
)

// Program is a compiled expression. Any number of threads can run it at once.
type Program struct {
	root      operand
	frameSize int
}

// Compile compiles an expression. Slot says where a CPN variable will be among the slots given to [Program.Eval].
func Compile(info *types.Info, e syntax.Expr, slot func(*types.Symbol) int) *Program {
	f := newRoot(info, slot)
	root := f.expr(e, false)
	return &Program{root, f.frameSize}
}

// Eval evaluates the program.
func (p *Program) Eval(t *thread, slots []value.Value) (value.Value, error) {
	switch p.root.form {
	case constantForm:
		return p.root.value, nil
	case netVariableForm:
		return slots[p.root.slot], nil
	}
	t.Slots = slots
	return t.Run(p.root.code, p.frameSize)
}

// Declare runs the steps of a top-level declaration, which gives its symbols their values and effects.
func Declare(t *thread, steps []types.Step) error {
	for _, step := range steps {
		f := newRoot(step.Info, nil)
		action := f.valueDecl(step.Decl)
		_, err := t.Run(func(t *thread, fr frame) value.Value {
			action(t, fr)
			for _, symbol := range step.Symbols {
				symbol.Value = fr[f.slots[symbol]]
			}
			return value.Unit
		}, f.frameSize)
		if err != nil {
			return err
		}
		effects := step.Info.Effects(step.Decl)
		if step.Expansive && effects&value.MakesRefs != 0 {
			effects |= value.SharesRefs
		}
		for _, symbol := range step.Active {
			symbol.Effects = effects
		}
	}
	return nil
}

// form marks the operands that their users can read without a call.
type form uint8

const (
	computedForm form = iota
	constantForm
	localForm
	netVariableForm
)

// operand is a compiled expression.
type operand struct {
	code  value.Code
	form  form
	value value.Value
	slot  int
}

func computed(code value.Code) operand { return operand{code: code} }

func constant(v value.Value) operand {
	return operand{code: func(*thread, frame) value.Value { return v }, form: constantForm, value: v}
}

func local(slot int) operand {
	return operand{code: func(_ *thread, fr frame) value.Value { return fr[slot] }, form: localForm, slot: slot}
}

func netVariable(slot int) operand {
	return operand{code: func(t *thread, _ frame) value.Value { return t.Slots[slot] }, form: netVariableForm, slot: slot}
}

// unit is what the functions of one program share while it is compiled.
type unit struct {
	*types.Info
	netSlot func(*types.Symbol) int
	// protos has the functions that are being declared, which calls can enter directly.
	protos map[*types.Symbol]*value.Proto
}

// function is a function that is being compiled, or the code outside all functions.
type function struct {
	*unit
	parent    *function
	slots     map[*types.Symbol]int
	frameSize int
	// captures are the variables of enclosing functions that this one uses, and captured gives their places.
	captures []*types.Symbol
	captured map[*types.Symbol]int
	// depth is the number of Go calls that will lie between the function's entry and the code being compiled.
	depth int
}

func newRoot(info *types.Info, netSlot func(*types.Symbol) int) *function {
	return &function{unit: &unit{info, netSlot, map[*types.Symbol]*value.Proto{}}, slots: map[*types.Symbol]int{}}
}

// reserve returns the first of n new slots.
func (f *function) reserve(n int) int {
	f.frameSize += n
	return f.frameSize - n
}

// slotOf returns the slot of a variable that is being bound.
func (f *function) slotOf(symbol *types.Symbol) int {
	if _, ok := f.slots[symbol]; !ok {
		f.slots[symbol] = f.reserve(1)
	}
	return f.slots[symbol]
}

func (f *function) variable(symbol *types.Symbol) operand {
	if slot, ok := f.slots[symbol]; ok {
		return local(slot)
	}
	switch {
	case symbol.Origin >= types.User && f.protos[symbol] == nil:
		return constant(symbol.Value)
	case f.parent == nil:
		return netVariable(f.netSlot(symbol))
	}
	index, ok := f.captured[symbol]
	if !ok {
		index = len(f.captures)
		f.captured[symbol], f.captures = index, append(f.captures, symbol)
	}
	return computed(func(_ *thread, fr frame) value.Value { return fr[0].Func().Captured[index] })
}

// symbol returns what a name stands for, which for an overloaded name depends on its first operand.
func (f *function) symbol(id *syntax.Ident) *types.Symbol {
	symbol := f.Symbols[id]
	if symbol.Overloads == nil {
		return symbol
	}
	operand := f.Types[id].Resolved().Args[0].Resolved()
	if operand.IsTuple() {
		operand = operand.Args[0].Resolved()
	}
	return symbol.Overloads[operand.Con]
}
