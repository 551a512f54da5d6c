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
type Program struct{ root operand }

// Compile compiles an expression. Slot says where a CPN variable will be among the slots given to [Program.Eval].
func Compile(info *types.Info, e syntax.Expr, slot func(*types.Symbol) int) *Program {
	// Code without variables of its own can use those slots as its frame.
	f := newRoot(info, slot)
	root := f.expr(e, false)
	if f.frameSize == 0 {
		return &Program{root}
	}
	// Other code gets copies, at the start of a new frame.
	var sources []int
	copies := map[*types.Symbol]int{}
	for _, symbol := range f.captures {
		copies[symbol], sources = len(sources), append(sources, slot(symbol))
	}
	f = newRoot(info, func(symbol *types.Symbol) int { return copies[symbol] })
	f.reserve(len(sources))
	code := f.code(e)
	size := f.frameSize
	return &Program{computed(func(t *thread, slots frame) value.Value {
		fr := t.Push(size)
		for i, source := range sources {
			fr[i] = slots[source]
		}
		return code(t, fr)
	})}
}

// Eval evaluates the program. It leaves the slots as they are.
func (p *Program) Eval(t *thread, slots []value.Value) (value.Value, error) {
	if p.root.form == constantForm {
		return p.root.value, nil
	}
	return t.Run(p.root.code, slots)
}

// Code is Eval for code that [value.Thread.Run] is running, which then gets the error.
func (p *Program) Code() value.Code { return p.root.code }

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
		}, make(frame, f.frameSize))
		if err != nil {
			return err
		}
		effects := step.Info.Effects(step.Decl)
		if step.Expansive && effects&value.MakesRefs != 0 && len(step.Symbols) > 0 {
			effects |= value.Home(step.Symbols[0].Name)
		}
		for _, symbol := range step.Mutable {
			// It may be model_time under another name.
			const kept = value.ReadsClock | value.StoredCode | value.Homes
			symbol.Effects = effects.OfResult()&value.SharesRefs | effects&kept
		}
		if step.Expansive {
			effects = effects.OfResult()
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
	parent *function
	// self is the function's own name, if it has one.
	self  *types.Symbol
	slots map[*types.Symbol]int
	// used counts the slots that are taken where the code being compiled runs, and frameSize the most that ever are.
	used, frameSize int
	// captures are the variables from outside that the function uses, and captured gives their places.
	captures []*types.Symbol
	captured map[*types.Symbol]int
	// depth is the number of Go calls that will lie between the function's entry and the code being compiled.
	depth int
}

func newRoot(info *types.Info, netSlot func(*types.Symbol) int) *function {
	return &function{
		unit: &unit{info, netSlot, map[*types.Symbol]*value.Proto{}}, slots: map[*types.Symbol]int{},
		captured: map[*types.Symbol]int{},
	}
}

// reserve returns the first of n new slots.
func (f *function) reserve(n int) int {
	f.used += n
	f.frameSize = max(f.frameSize, f.used)
	return f.used - n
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
	if symbol.Origin >= types.User && f.protos[symbol] == nil {
		return constant(symbol.Value)
	}
	index, ok := f.captured[symbol]
	if !ok {
		index = len(f.captures)
		f.captured[symbol], f.captures = index, append(f.captures, symbol)
	}
	if f.parent == nil {
		return local(f.netSlot(symbol))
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
