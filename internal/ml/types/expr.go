package types

import (
	"math"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (c *checker) expr(s *Scope, e syntax.Expr) *Type {
	t := c.infer(s, e)
	c.info.Types[e] = t
	return t
}

func (c *checker) exprOf(s *Scope, e syntax.Expr, what string, want *Type) *Type {
	c.expect(e, what, c.expr(s, e), want)
	return want
}

func (c *checker) exprs(s *Scope, all []syntax.Expr) []*Type {
	types := make([]*Type, len(all))
	for i, e := range all {
		types[i] = c.expr(s, e)
	}
	return types
}

// elements returns the one type of the items of a list or a vector.
func (c *checker) elements(s *Scope, items []syntax.Expr) *Type {
	element := c.fresh()
	for _, item := range items {
		c.exprOf(s, item, "this element", element)
	}
	return element
}

func (c *checker) infer(s *Scope, e syntax.Expr) *Type {
	switch e := e.(type) {
	case *syntax.Literal:
		return c.literal(e)
	case *syntax.Ident:
		return c.instance(c.use(s, e).Type)
	case *syntax.Infix:
		return c.infix(s, e)
	case *syntax.Apply:
		return c.apply(s, e)
	case *syntax.Tuple:
		return Tuple(c.exprs(s, e.Items)...)
	case *syntax.AndAlso:
		c.exprOf(s, e.Left, "this operand of andalso", Bool)
		return c.exprOf(s, e.Right, "this operand of andalso", Bool)
	case *syntax.OrElse:
		c.exprOf(s, e.Left, "this operand of orelse", Bool)
		return c.exprOf(s, e.Right, "this operand of orelse", Bool)
	case *syntax.Typed:
		return c.exprOf(s, e.Expr, "this", c.typ(s, e.Type))
	}
	return c.inferNested(s, e)
}

// inferNested has the forms that cannot be chained, which keeps the frames of a long chain small.
func (c *checker) inferNested(s *Scope, e syntax.Expr) *Type {
	switch e := e.(type) {
	case *syntax.Selector:
		field := c.fresh()
		record := c.flexible(Record([]string{e.Label}, []*Type{field}))
		c.mustSettle(e, record)
		return Func(record, field)
	case *syntax.Record:
		return recordOf(e.Fields, func(field syntax.Expr) *Type { return c.expr(s, field) })
	case *syntax.List:
		return List(c.elements(s, e.Items))
	case *syntax.Vector:
		return Apply(VectorCon, c.elements(s, e.Items))
	case *syntax.Sequence:
		return c.exprs(s, e.Items)[len(e.Items)-1]
	case *syntax.If:
		c.exprOf(s, e.Cond, "the condition", Bool)
		return c.exprOf(s, e.Else, "the else branch", c.expr(s, e.Then))
	case *syntax.While:
		c.exprOf(s, e.Cond, "the condition", Bool)
		c.expr(s, e.Body)
		return Unit
	case *syntax.Case:
		return c.rules(s, e.Rules, c.expr(s, e.Expr), c.fresh())
	case *syntax.Fn:
		from := c.fresh()
		return Func(from, c.rules(s, e.Rules, from, c.fresh()))
	case *syntax.Let:
		inner := NewScope(s)
		c.decls(inner, e.Decls)
		return c.expr(inner, e.Body)
	case *syntax.Raise:
		c.exprOf(s, e.Expr, "what is raised", Exn)
		return c.fresh()
	case *syntax.Handle:
		return c.rules(s, e.Rules, Exn, c.expr(s, e.Expr))
	}
	panic("types: unknown expression")
}

func recordOf[T syntax.Node](fields []syntax.Field[T], typeOf func(T) *Type) *Type {
	labels, types := make([]string, len(fields)), make([]*Type, len(fields))
	for i, f := range fields {
		labels[i], types[i] = f.Label, typeOf(f.Value)
	}
	return Record(labels, types)
}

// use resolves a name in an expression or a pattern.
func (c *checker) use(s *Scope, id *syntax.Ident) *Symbol {
	symbol := s.lookupValue(id)
	c.info.Symbols[id] = symbol
	if symbol.original != nil {
		c.info.Symbols[id] = symbol.original
	}
	return symbol
}

func (c *checker) infix(s *Scope, e *syntax.Infix) *Type {
	left, right := c.expr(s, e.Left), c.expr(s, e.Right)
	from, to := c.function(e.Op, c.expr(s, e.Op))
	if from = from.Resolved(); from.IsTuple() && len(from.Args) == 2 {
		c.expectOperand(e.Left, "the left operand of ", e.Op, left, from.Args[0])
		c.expectOperand(e.Right, "the right operand of ", e.Op, right, from.Args[1])
	} else {
		c.expectOperand(e, "the argument of ", e.Op, Tuple(left, right), from)
	}
	return to
}

func (c *checker) apply(s *Scope, e *syntax.Apply) *Type {
	from, to := c.function(e.Func, c.expr(s, e.Func))
	c.expectOperand(e.Arg, "the argument of ", e.Func, c.expr(s, e.Arg), from)
	return to
}

func (c *checker) expectOperand(at syntax.Node, role string, function syntax.Expr, got, want *Type) {
	if c.unify(got, want) {
		return
	}
	name := "the function"
	switch function := function.(type) {
	case *syntax.Ident:
		name = function.String()
	case *syntax.Selector:
		name = "#" + function.Label
	}
	c.mismatch(at, role+name, got, want)
}

func (c *checker) function(e syntax.Expr, t *Type) (from, to *Type) {
	if t = t.Resolved(); t.Con == ArrowCon {
		return t.Args[0], t.Args[1]
	}
	if from, to = c.fresh(), c.fresh(); !c.unify(t, Func(from, to)) {
		fail(e, "type error: this is applied to an argument, but has type %s and is no function", t)
	}
	return from, to
}

func (c *checker) rules(s *Scope, rules []syntax.Rule, from, to *Type) *Type {
	for _, r := range rules {
		c.clause(s, []syntax.Pattern{r.Pattern}, r.Body, []*Type{from}, to)
	}
	return to
}

func (c *checker) clause(s *Scope, patterns []syntax.Pattern, body syntax.Expr, from []*Type, to *Type) {
	b := c.newBinder(s, Local)
	for i, p := range patterns {
		b.patternOf(p, from[i])
	}
	c.exprOf(b.bound, body, "this result", to)
}

var (
	integers = []*Con{Int.Con, IntInf.Con}
	words    = []*Con{Word.Con, Word8.Con, Word32.Con}
)

func (c *checker) literal(l *syntax.Literal) *Type {
	v, ok := LiteralValue(l)
	if !ok || l.Kind == syntax.Word && (!v.IsSmall() || v.Int() > math.MaxUint32) {
		fail(l, "the number %.40s is too large", l.Value)
	}
	if l.Kind == syntax.Word {
		return c.wordLiteral(l, v.Int())
	}
	if l.Kind != syntax.Int {
		return [...]*Type{syntax.Real: Real, syntax.String: String, syntax.Char: Char}[l.Kind]
	}
	t := c.oneOf(integers)
	if !v.FitsInt() {
		c.afterwards = append(c.afterwards, func() {
			if t.Is(Int.Con) {
				fail(l, "the number %.40s is too large for an int, which has 31 bits", l.Value)
			}
		})
	}
	return t
}

func (c *checker) wordLiteral(l *syntax.Literal, n int64) *Type {
	t := c.oneOf(words)
	c.afterwards = append(c.afterwards, func() {
		if bits := WordBits[t.Resolved().Con]; n>>bits != 0 {
			fail(l, "the number %.40s is too large for a word of %d bits", l.Value, bits)
		}
	})
	return t
}

// LiteralValue returns the value of a literal, or false if it is out of all range.
func LiteralValue(l *syntax.Literal) (value.Value, bool) {
	switch l.Kind {
	case syntax.String:
		return value.String(l.Value), true
	case syntax.Char:
		return value.Int(int64(l.Value[0])), true
	case syntax.Real:
		x, ok := value.ParseReal(l.Value)
		return value.Real(x), ok && !math.IsInf(x, 0)
	}
	digits := strings.TrimPrefix(l.Value, "0w")
	if strings.Contains(digits, "x") {
		return value.ParseInt(strings.Replace(digits, "x", "0", 1), 16)
	}
	return value.ParseInt(digits, 10)
}

// isValue reports whether e is sure to make no reference, so that its type can be generalised.
func (c *checker) isValue(e syntax.Expr) bool {
	isConstructor := func(e syntax.Expr) bool {
		id, ok := e.(*syntax.Ident)
		return ok && c.info.Symbols[id].Constructor != nil && c.info.Symbols[id].Constructor.Shape != value.RefShape
	}
	plain := true
	syntax.Walk(e, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Fn, syntax.Type:
			return false
		case *syntax.Apply:
			plain = plain && isConstructor(n.Func)
		case *syntax.Infix:
			plain = plain && isConstructor(n.Op)
		case *syntax.Literal, *syntax.Ident, *syntax.Selector, *syntax.Tuple, *syntax.Record, *syntax.List,
			*syntax.Vector, *syntax.Typed:
		default:
			plain = false
		}
		return plain
	})
	return plain
}
