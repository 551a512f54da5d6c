package lib

import (
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

var (
	optionCon = &types.Con{Name: "option", Arity: 1}
	orderCon  = &types.Con{Name: "order"}

	// ArrayCon makes the types whose values are [value.Cells].
	ArrayCon = &types.Con{Name: "array", Arity: 1, Equality: types.Always}

	chrError       = value.NewException("Chr", false)
	divError       = value.NewException("Div", false)
	domainError    = value.NewException("Domain", false)
	emptyError     = value.NewException("Empty", false)
	sizeError      = value.NewException("Size", false)
	subscriptError = value.NewException("Subscript", false)
	subtractError  = value.NewException("Subtract", false)
	cpnError       = value.NewException("CPN'Error", true)
)

// The checker knows some of these types, but only the library gives them constructors.
func init() {
	a := types.Overloaded()
	for _, con := range []*types.Con{types.ListCon, types.RefCon, optionCon} {
		con.Params = []*types.Type{a}
	}
	add := func(con *types.Con, name string, arg *types.Type) *types.Symbol {
		return con.AddConstructor(name, arg, 2, types.Library)
	}
	add(types.Bool.Con, "false", nil)
	add(types.Bool.Con, "true", nil)
	add(types.ListCon, "nil", nil)
	add(types.ListCon, "::", types.Tuple(a, types.List(a))).Constructor.Shape = value.ConsShape
	add(optionCon, "NONE", nil)
	add(optionCon, "SOME", a)
	add(orderCon, "LESS", nil)
	add(orderCon, "EQUAL", nil)
	add(orderCon, "GREATER", nil)
	ref := add(types.RefCon, "ref", a)
	ref.Constructor.Shape, ref.Effects = value.RefShape, value.MakesRefs|value.ReadsRefs
}

var none val

func some(v val) val { return optionCon.Constructors[1].Constructor.Apply(v) }

// order turns the result of a comparison into LESS, EQUAL or GREATER.
func order(sign int) val { return integer(sign + 1) }

func integer(n int) val { return value.Int(int64(n)) }

func identity(_ *thread, v val) val { return v }

func defineCore(m module) {
	for _, t := range []*types.Type{
		types.Int, types.Word, types.Real, types.Char, types.String, types.Bool, types.Exn,
	} {
		m.typ(t.Con.Name, t.Con)
	}
	for _, con := range []*types.Con{types.ListCon, types.RefCon, optionCon, orderCon, ArrayCon, types.VectorCon} {
		m.typ(con.Name, con)
	}
	m.scope.DefineType("unit", &types.TypeName{Type: types.Unit})
	m.exceptions(nil, value.Match, value.Bind, value.Overflow, chrError, divError, domainError, emptyError, sizeError,
		subscriptError, subtractError)
	m.exceptions(types.String, value.Fail, cpnError)

	m.fn1("not : bool -> bool", func(_ *thread, b val) val { return value.Bool(!b.Bool()) })
	m.with(value.ReadsRefs).fn1("! : 'a ref -> 'a", func(t *thread, r val) val {
		if value.Identical(r, m.clock) {
			return t.Clock
		}
		return t.Cell(r, 0)
	})
	m.with(value.WritesRefs).fn2(":= : 'a ref * 'a -> unit", func(t *thread, r, v val) val {
		t.Assign(r, 0, v)
		return value.Unit
	})
	m.fn1("exnName : exn -> string", func(_ *thread, e val) val { return value.String(value.ExceptionOf(e).Name) })
	m.fn1("exnMessage : exn -> string", exceptionMessage)
	m.with(value.IO).fn1("print : string -> unit", func(t *thread, s val) val {
		return write(t, files.Stdout, s.Str())
	})
	defineConversions(m)
	defineStrings(m)
	m.fn1("vector : 'a list -> 'a vector", func(t *thread, list val) val { return value.Tuple(elements(t, list)...) })
}

var basisMessages = map[*value.Constructor]string{
	value.Match: "nonexhaustive match failure", value.Bind: "nonexhaustive binding failure", value.Overflow: "overflow",
	divError: "divide by zero", domainError: "domain error", sizeError: "size",
	subscriptError: "subscript out of bounds",
}

func exceptionMessage(_ *thread, e val) val {
	switch c := value.ExceptionOf(e); {
	case c == value.Fail:
		return value.String("Fail: " + value.Message(e))
	case basisMessages[c] != "":
		return value.String(basisMessages[c])
	default:
		return value.String(c.Name)
	}
}

func defineTime(m module) {
	m.scope.DefineType("time", &types.TypeName{Type: m.Time})
	a := types.Overloaded()
	m.Timed = &types.Con{Name: "timed", Arity: 1, Params: []*types.Type{a}}
	m.Timed.AddConstructor("@", types.Tuple(a, m.Time), 1, types.Library)
	m.typ("timed", m.Timed)
	m.with(value.ReadsClock).fn1("time : unit -> time", func(t *thread, _ val) val { return t.Clock })
	m.with(value.ReadsClock).constant("model_time : time ref", m.clock)
	m.with(value.ReadsInstance).fn1("inst : unit -> int", func(t *thread, _ val) val { return integer(t.Instance) })
	m.with(value.ReadsStep).define("step", types.Func(types.Unit, types.IntInf),
		value.Unary(func(t *thread, _ val) val { return value.Int(t.Step) }))

	plus := m.Scope.Value("+").Overloads[m.Time.Con].Value.Func().Binary
	stamp := func(t *thread, colors, delay val) val {
		var tokens value.ListBuilder
		at := plus(t, t.Clock, delay)
		for color, n := range t.Runs(colors) {
			tokens.AddRun(value.Tuple(color, at), n)
		}
		return tokens.List()
	}
	m.with(value.ReadsClock).fn2("@++ : 'a list * time -> 'a timed list", stamp)
	m.intrinsic(value.Append, "+++ : 'a timed list * 'a timed list -> 'a timed list", (*thread).Append)
	m.fn1("ms : 'a timed list -> 'a list", func(t *thread, tokens val) val {
		var colors value.ListBuilder
		for token, n := range t.Runs(tokens) {
			colors.AddRun(token.Field(0), n)
		}
		return colors.List()
	})
}
