package ml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// show prints a value as SML/NJ does, but whole and on one line.
func (e *Env) show(t *Thread, v Value, of Type) (string, error) {
	p := &printer{thread: t, fixity: e.fixity}
	_, err := t.Run(func(*Thread, []Value) Value {
		p.print(v, of, alone)
		return value.Unit
	}, nil)
	return p.text.String(), err
}

type printer struct {
	thread *Thread
	fixity syntax.Fixity
	text   strings.Builder
	// cells has the references and arrays that are being printed, which may hold themselves.
	cells []Value
	depth int
}

// The levels of a value's surroundings. Those between are the levels of infix constructors.
const (
	alone    = -1
	argument = 11
)

// maxShownDepth is where the parts of a value are shown as #.
const maxShownDepth = 10_000

func (p *printer) write(text string) {
	p.thread.Spend(1 + int64(len(text)/4))
	p.text.WriteString(text)
}

func (p *printer) print(v Value, t Type, level int) {
	p.depth++
	if p.depth > maxShownDepth {
		p.write("#")
	} else if t = t.Resolved(); t.IsRecord() {
		p.record(v, t)
	} else if text, ok := atom(v, t); ok {
		p.write(text)
	} else {
		p.compound(v, t, level)
	}
	p.depth--
}

func atom(v Value, t Type) (text string, ok bool) {
	switch t.Con {
	case types.Int.Con, types.IntInf.Con:
		return value.FormatInt(v), true
	case types.Word.Con, types.Word8.Con, types.Word32.Con:
		return fmt.Sprintf("0wx%X", v.Int()), true
	case types.Real.Con:
		return value.FormatReal(v.Real()), true
	case types.String.Con:
		return syntax.Quote(v.Str()), true
	case types.Char.Con:
		return "#" + syntax.Quote(string([]byte{byte(v.Int())})), true
	case types.ArrowCon:
		return "fn", true
	case types.Exn.Con:
		return value.ExceptionOf(v).Name + "(-)", true
	case lib.ArrayCon, types.VectorCon:
		return "", false
	}
	return "-", t.Con == nil || len(t.Con.Constructors) == 0
}

func (p *printer) record(v Value, t Type) {
	labelled, brackets := len(t.Args) > 0 && !t.IsTuple(), "()"
	if labelled {
		brackets = "{}"
	}
	p.write(brackets[:1])
	for i, field := range t.Args {
		if i > 0 {
			p.write(",")
		}
		if labelled {
			p.write(t.Labels[i] + "=")
		}
		p.print(v.Field(i), field, alone)
	}
	p.write(brackets[1:])
}

func (p *printer) compound(v Value, t Type, level int) {
	if t.Con.Equality == types.Always {
		if slices.ContainsFunc(p.cells, func(cell Value) bool { return value.Equal(cell, v) }) {
			p.write("#")
			return
		}
		p.cells = append(p.cells, v)
		defer func() { p.cells = p.cells[:len(p.cells)-1] }()
	}
	switch t.Con {
	case types.ListCon:
		p.sequence("[", v, t.Args[0], "]")
	case types.VectorCon:
		p.sequence("#[", value.List(v.Fields()...), t.Args[0], "]")
	case lib.ArrayCon:
		items := make([]Value, len(v.Fields()))
		for i := range items {
			items[i] = p.thread.Cell(v, i)
		}
		p.sequence("[|", value.List(items...), t.Args[0], "|]")
	case types.RefCon:
		p.constructed(t.Con.Constructors[0], p.thread.Cell(v, 0), t, level)
	default:
		for _, symbol := range t.Con.Constructors {
			if arg, ok := symbol.Constructor.Match(v); ok {
				p.constructed(symbol, arg, t, level)
				return
			}
		}
	}
}

func (p *printer) sequence(open string, list Value, element Type, closing string) {
	for p.write(open); !list.IsNil(); {
		p.print(list.Head(), element, alone)
		if !list.Tail().IsNil() {
			p.write(",")
		}
		list = list.Tail()
	}
	p.write(closing)
}

func (p *printer) constructed(constructor *types.Symbol, arg Value, t Type, level int) {
	if !constructor.Constructor.HasArg {
		p.write(constructor.Name)
		return
	}
	argType, op := types.ArgumentOf(constructor, t).Resolved(), p.fixity.Of(constructor.Name)
	infix := op.Infix && argType.IsTuple() && len(argType.Args) == 2
	bracketed := level == argument || infix && level > op.Level
	if bracketed {
		p.write("(")
	}
	if infix {
		left, right := op.Level, op.Level+1
		if op.Right {
			left, right = right, left
		}
		p.print(arg.Field(0), argType.Args[0], left)
		p.write(" " + constructor.Name + " ")
		p.print(arg.Field(1), argType.Args[1], right)
	} else {
		p.write(constructor.Name + " ")
		p.print(arg, argType, argument)
	}
	if bracketed {
		p.write(")")
	}
}
