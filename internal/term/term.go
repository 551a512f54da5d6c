// Package term holds what PNML puts inside <structure>: sorts, terms and declarations, named by their tags.
package term

import "math"

// Sort is a set of values.
type Sort struct {
	Kind SortKind
	// Decl is what a [UserSort] refers to.
	Decl *Decl
	// Parts are the components of a product, or the one element sort of a list or multiset.
	Parts []*Sort
	// Constants are the values of an enumeration.
	Constants  []*Decl
	Start, End int64
}

// SortKind is the tag of a sort.
type SortKind string

// The sorts.
const (
	Bool              SortKind = "bool"
	Dot               SortKind = "dot"
	Integer           SortKind = "integer"
	Natural           SortKind = "natural"
	Positive          SortKind = "positive"
	String            SortKind = "string"
	Range             SortKind = "finiteintrange"
	CyclicEnumeration SortKind = "cyclicenumeration"
	FiniteEnumeration SortKind = "finiteenumeration"
	Product           SortKind = "productsort"
	List              SortKind = "list"
	Multiset          SortKind = "multisetsort"
	UserSort          SortKind = "usersort"
)

// Decl declares a sort, a variable or an operator.
type Decl struct {
	Kind     DeclKind
	ID, Name string
	// Sort is the definition of a named sort, the sort of a variable, the sort that a partition divides, or the
	// result of an arbitrary operator.
	Sort *Sort
	// Parts are an operator's parameters, or a partition's elements. Those of an arbitrary operator have only a sort.
	Parts []*Decl
	// Terms are the body of a named operator, or the members of a partition element.
	Terms []*Term
	// Owner is the enumeration of a constant, or the partition of an element as a [UserSort].
	Owner *Sort
	ML    Spelling
}

// DeclKind is the tag of a declaration.
type DeclKind string

// The declarations.
const (
	NamedSort         DeclKind = "namedsort"
	ArbitrarySort     DeclKind = "arbitrarysort"
	Partition         DeclKind = "partition"
	VariableDecl      DeclKind = "variabledecl"
	NamedOperator     DeclKind = "namedoperator"
	ArbitraryOperator DeclKind = "arbitraryoperator"
	Constant          DeclKind = "feconstant"
	PartitionElement  DeclKind = "partitionelement"
)

// Spelling is how CPN ML text that came with a declaration refers to it. It is zero where there is no such text.
type Spelling struct {
	Name string
	// Form is set on a sort that stands for a colour set which PNML lacks.
	Form Form
	// Labels are a record's fields, an index's constructor, or those constructors of a union that take a value.
	Labels []string
	Timed  bool
}

// Form is a kind of colour set that is encoded in a standard sort.
type Form string

// The forms.
const (
	Record Form = "record" // a product
	Index  Form = "index"  // a range
	Union  Form = "union"  // a product of the constructor and one slot for each of Labels
)

// Term is an operator with its operands.
type Term struct {
	Op   Op
	Args []*Term
	// Decl is the variable, the user's operator, or the partition of [PartitionElementOf].
	Decl *Decl
	// Sort is that of a number, or the element sort of [All], [Empty], [EmptyList] and [MakeList].
	Sort *Sort
	// Int is a number, a truth value as 0 or 1, or the index or start of a list or string operator.
	Int, Length int64
	Text        string
}

// Op is the tag of a term.
type Op string

// The operators.
const (
	Variable     Op = "variable"
	UserOperator Op = "useroperator"
	Tuple        Op = "tuple"

	DotConstant    Op = "dotconstant"
	BoolConstant   Op = "booleanconstant"
	NumberConstant Op = "numberconstant"
	RangeConstant  Op = "finiteintrangeconstant"
	StringConstant Op = "stringconstant"

	And        Op = "and"
	Or         Op = "or"
	Not        Op = "not"
	Imply      Op = "imply"
	Equality   Op = "equality"
	Inequality Op = "inequality"

	LessThan           Op = "lessthan"
	LessThanOrEqual    Op = "lessthanorequal"
	GreaterThan        Op = "greaterthan"
	GreaterThanOrEqual Op = "greaterthanorequal"
	Successor          Op = "successor"
	Predecessor        Op = "predecessor"

	PartitionLess      Op = "ltp"
	PartitionGreater   Op = "gtp"
	PartitionElementOf Op = "partitionelementof"

	Lt          Op = "lt"
	Leq         Op = "leq"
	Gt          Op = "gt"
	Geq         Op = "geq"
	Addition    Op = "addition"
	Subtraction Op = "subtraction"
	Mult        Op = "mult"
	Div         Op = "div"
	Mod         Op = "mod"

	StringLt            Op = "lts"
	StringLeq           Op = "leqs"
	StringGt            Op = "gts"
	StringGeq           Op = "geqs"
	StringConcatenation Op = "stringconcatenation"
	StringAppend        Op = "stringappend"
	StringLength        Op = "stringlength"
	Substring           Op = "substring"

	EmptyList         Op = "emptylist"
	MakeList          Op = "makelist"
	ListAppend        Op = "listappend"
	ListConcatenation Op = "listconcatenation"
	ListLength        Op = "listlength"
	MemberAtIndex     Op = "memberatindex"
	Sublist           Op = "sublist"

	All           Op = "all"
	Empty         Op = "empty"
	NumberOf      Op = "numberof"
	Add           Op = "add"
	Subtract      Op = "subtract"
	ScalarProduct Op = "scalarproduct"
	Cardinality   Op = "cardinality"
	CardinalityOf Op = "cardinalityof"
	Contains      Op = "contains"
)

// arities holds the least and greatest number of operands. Tools write many binary operators with one or several.
var arities = func() map[Op][2]int {
	table := map[Op][2]int{}
	for arity, ops := range map[[2]int][]Op{
		{0, 0}: {
			Variable, DotConstant, BoolConstant, NumberConstant, RangeConstant, StringConstant, EmptyList, All, Empty,
		},
		{1, 1}: {Not, Successor, Predecessor, PartitionElementOf, StringLength, Substring, ListLength, MemberAtIndex,
			Sublist, Cardinality},
		{2, 2}: {Imply, Equality, Inequality, LessThan, LessThanOrEqual, GreaterThan, GreaterThanOrEqual, PartitionLess,
			PartitionGreater, Lt, Leq, Gt, Geq, Div, Mod, StringLt, StringLeq, StringGt, StringGeq, ListAppend,
			ScalarProduct, CardinalityOf, Contains},
		{0, math.MaxInt}: {UserOperator, Tuple, MakeList, Add},
		{1, math.MaxInt}: {And, Or, Addition, Subtraction, Mult, StringConcatenation, StringAppend, ListConcatenation,
			NumberOf, Subtract},
	} {
		for _, op := range ops {
			table[op] = arity
		}
	}
	return table
}()

// New applies an operator.
func New(op Op, args ...*Term) *Term { return &Term{Op: op, Args: args} }

// Ref returns the use of a variable, or the application of a declared operator.
func Ref(d *Decl, args ...*Term) *Term {
	if d.Kind == VariableDecl {
		return &Term{Op: Variable, Decl: d}
	}
	return &Term{Op: UserOperator, Decl: d, Args: args}
}

var numberSorts = [...]*Sort{{Kind: Integer}, {Kind: Natural}, {Kind: Positive}}

// Number returns an integer constant of the narrowest built-in sort that has it.
func Number(n int64) *Term {
	return &Term{Op: NumberConstant, Int: n, Sort: numberSorts[min(max(n, -1), 1)+1]}
}

// Truth returns a Boolean constant.
func Truth(holds bool) *Term {
	if holds {
		return &Term{Op: BoolConstant, Int: 1}
	}
	return &Term{Op: BoolConstant}
}

// Named returns the sort that refers to a declaration.
func Named(d *Decl) *Sort { return &Sort{Kind: UserSort, Decl: d} }

// Base follows named sorts to a definition. A partition or an arbitrary sort stays a [UserSort].
func (s *Sort) Base() *Sort {
	for s.Kind == UserSort && s.Decl.Kind == NamedSort {
		s = s.Decl.Sort
	}
	return s
}

// Walk visits t and the terms inside it, outermost first.
func (t *Term) Walk(visit func(*Term)) {
	visit(t)
	for _, arg := range t.Args {
		arg.Walk(visit)
	}
}

// Variables lists each occurrence of a variable.
func (t *Term) Variables() []*Decl {
	var found []*Decl
	t.Walk(func(t *Term) {
		if t.Op == Variable {
			found = append(found, t.Decl)
		}
	})
	return found
}

// With returns a copy of t that has other operands.
func (t *Term) With(args ...*Term) *Term {
	c := *t
	c.Args = args
	return &c
}

// Map returns a copy of t in which each operand has been through f.
func (t *Term) Map(f func(*Term) *Term) *Term {
	if len(t.Args) == 0 {
		return t
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = f(arg)
	}
	return t.With(args...)
}

// Symbols lists d and the constants or partition elements that it declares.
func (d *Decl) Symbols() []*Decl {
	symbols := []*Decl{d}
	if d.Kind == Partition {
		return append(symbols, d.Parts...)
	}
	var collect func(*Sort)
	collect = func(s *Sort) {
		symbols = append(symbols, s.Constants...)
		for _, part := range s.Parts {
			collect(part)
		}
	}
	if d.Sort != nil {
		collect(d.Sort)
	}
	return symbols
}

// WithParameters is [Decl.Symbols] and the parameters of a named operator: all that has an id.
func (d *Decl) WithParameters() []*Decl {
	if d.Kind == NamedOperator {
		return append(d.Symbols(), d.Parts...)
	}
	return d.Symbols()
}

// Indicator returns the number that is 1 where a condition holds, and otherwise 0. PNML has no conditional, but it
// can count how often the condition's value occurs in 1`true.
func Indicator(condition *Term) *Term {
	return New(CardinalityOf, New(NumberOf, Number(1), Truth(true)), condition)
}

// Condition undoes [Indicator], and returns nil for any other term.
func (t *Term) Condition() *Term {
	if t.Op != CardinalityOf {
		return nil
	}
	if one := t.Args[0]; one.Op == NumberOf && len(one.Args) == 2 && one.Args[0].Op == NumberConstant &&
		one.Args[0].Int == 1 && one.Args[1].Op == BoolConstant && one.Args[1].Int == 1 {
		return t.Args[1]
	}
	return nil
}
