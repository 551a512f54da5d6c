// Package syntax reads and prints CPN ML: Standard ML with the declarations colset, var, globref and use.
//
// Nodes hold byte offsets into the text that they were parsed from. Parentheses leave no node.
package syntax

// Span is the half-open range of bytes that a node covers.
type Span struct{ Start, End int }

// Range returns the span itself, and so makes a [Node] of whatever embeds it.
func (s Span) Range() Span { return s }

// Node is any part of a syntax tree.
type Node interface{ Range() Span }

// Text returns the part of src that n was parsed from.
func Text(src string, n Node) string { return src[n.Range().Start:n.Range().End] }

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// LiteralKind is the type of a [Literal].
type LiteralKind uint8

// The kinds of literal.
const (
	Int LiteralKind = iota
	Word
	Real
	String
	Char
)

// Expressions.
type (
	// Literal is a constant, in an expression or a pattern. Value is a number as written,
	// such as "~3" or "0x1F", or the bytes of a string or character with escapes resolved.
	Literal struct {
		Span
		Kind  LiteralKind
		Value string
	}
	// Ident is a name, such as x or List.map, in an expression or a pattern. Path holds the structures.
	Ident struct {
		Span
		Path []string
		Name string
	}
	// Selector is #label.
	Selector struct {
		Span
		Label string
	}
	// Tuple has no items, and is then (), or at least two.
	Tuple struct {
		Span
		Items []Expr
	}
	// Record is {a=1, b=2}, with the fields as written.
	Record struct {
		Span
		Fields []Field[Expr]
	}
	// List is [a, b].
	List struct {
		Span
		Items []Expr
	}
	// Vector is #[a, b].
	Vector struct {
		Span
		Items []Expr
	}
	// Sequence is (a; b).
	Sequence struct {
		Span
		Items []Expr
	}
	// Apply is a function or constructor with its argument.
	Apply struct {
		Span
		Func, Arg Expr
	}
	// Infix is Op applied to the pair of Left and Right.
	Infix struct {
		Span
		Left  Expr
		Op    *Ident
		Right Expr
	}
	// Typed is Expr : Type.
	Typed struct {
		Span
		Expr Expr
		Type Type
	}
	// AndAlso is Left andalso Right.
	AndAlso struct {
		Span
		Left, Right Expr
	}
	// OrElse is Left orelse Right.
	OrElse struct {
		Span
		Left, Right Expr
	}
	// If is if Cond then Then else Else.
	If struct {
		Span
		Cond, Then, Else Expr
	}
	// While is while Cond do Body.
	While struct {
		Span
		Cond, Body Expr
	}
	// Case is case Expr of Rules.
	Case struct {
		Span
		Expr  Expr
		Rules []Rule
	}
	// Fn is fn Rules.
	Fn struct {
		Span
		Rules []Rule
	}
	// Let is let Decls in Body end.
	Let struct {
		Span
		Decls []Decl
		Body  Expr
	}
	// Raise is raise Expr.
	Raise struct {
		Span
		Expr Expr
	}
	// Handle is Expr handle Rules.
	Handle struct {
		Span
		Expr  Expr
		Rules []Rule
	}
)

// Field is one field of a record expression, pattern or type.
type Field[T Node] struct {
	Label string
	Value T
}

// Rule is Pattern => Body.
type Rule struct {
	Pattern Pattern
	Body    Expr
}

// Pattern is a pattern. [Literal] and [Ident] are patterns too.
type Pattern interface {
	Node
	pattern()
}

// Patterns.
type (
	// Wildcard is _.
	Wildcard struct{ Span }
	// TuplePattern has no items, and is then (), or at least two.
	TuplePattern struct {
		Span
		Items []Pattern
	}
	// RecordPattern is {a=p, b}; it is Flexible if it ends in "...".
	RecordPattern struct {
		Span
		Fields   []Field[Pattern]
		Flexible bool
	}
	// VectorPattern is #[p, q].
	VectorPattern struct {
		Span
		Items []Pattern
	}
	// ListPattern is [p, q].
	ListPattern struct {
		Span
		Items []Pattern
	}
	// ConPattern is a constructor with its argument. That of an infix constructor is a pair.
	ConPattern struct {
		Span
		Con *Ident
		Arg Pattern
	}
	// TypedPattern is Pattern : Type.
	TypedPattern struct {
		Span
		Pattern Pattern
		Type    Type
	}
	// AsPattern is Name as Pattern.
	AsPattern struct {
		Span
		Name    *Ident
		Pattern Pattern
	}
	// OrPattern is SML/NJ's (p | q).
	OrPattern struct {
		Span
		Items []Pattern
	}
)

// Type is a type expression.
type Type interface {
	Node
	typ()
}

// Types.
type (
	// TypeVar is 'a; Name includes the quotes.
	TypeVar struct {
		Span
		Name string
	}
	// NamedType is a type constructor with its arguments, such as int list.
	NamedType struct {
		Span
		Args []Type
		Name *Ident
	}
	// TupleType is a * b.
	TupleType struct {
		Span
		Items []Type
	}
	// RecordType is {a: int}.
	RecordType struct {
		Span
		Fields []Field[Type]
	}
	// FuncType is From -> To.
	FuncType struct {
		Span
		From, To Type
	}
)

// CodeSegment is a transition's "input (x); output (y); action e". Action is nil if there is none.
type CodeSegment struct {
	Input, Output []*Ident
	Action        Expr
}

func (*Literal) expr()  {}
func (*Ident) expr()    {}
func (*Selector) expr() {}
func (*Tuple) expr()    {}
func (*Record) expr()   {}
func (*Vector) expr()   {}
func (*List) expr()     {}
func (*Sequence) expr() {}
func (*Apply) expr()    {}
func (*Infix) expr()    {}
func (*Typed) expr()    {}
func (*AndAlso) expr()  {}
func (*OrElse) expr()   {}
func (*If) expr()       {}
func (*While) expr()    {}
func (*Case) expr()     {}
func (*Fn) expr()       {}
func (*Let) expr()      {}
func (*Raise) expr()    {}
func (*Handle) expr()   {}

func (*Literal) pattern()       {}
func (*Ident) pattern()         {}
func (*Wildcard) pattern()      {}
func (*TuplePattern) pattern()  {}
func (*RecordPattern) pattern() {}
func (*VectorPattern) pattern() {}
func (*ListPattern) pattern()   {}
func (*ConPattern) pattern()    {}
func (*TypedPattern) pattern()  {}
func (*AsPattern) pattern()     {}
func (*OrPattern) pattern()     {}

func (*TypeVar) typ()    {}
func (*NamedType) typ()  {}
func (*TupleType) typ()  {}
func (*RecordType) typ() {}
func (*FuncType) typ()   {}
