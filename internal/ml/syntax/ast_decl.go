package syntax

// Decl is a declaration.
type Decl interface {
	Node
	decl()
}

// Declarations of Standard ML.
type (
	// ValDecl is val p = e and .... An expression at top level is "val it = e".
	ValDecl struct {
		Span
		// TypeVars are those listed after the keyword.
		TypeVars []string
		Rec      bool
		Bindings []Rule
	}
	// FunDecl is fun f p = e | ... and ....
	FunDecl struct {
		Span
		TypeVars []string
		Funcs    []Function
	}
	// TypeDecl is type t = ty and ....
	TypeDecl struct {
		Span
		Bindings []TypeBinding
	}
	// DatatypeDecl is datatype t = A | B of ty and ... withtype ....
	DatatypeDecl struct {
		Span
		Bindings []Datatype
		WithType []TypeBinding
	}
	// ReplicationDecl is datatype Name = datatype Of.
	ReplicationDecl struct {
		Span
		Name, Of *Ident
	}
	// AbstypeDecl is abstype Types with Body end.
	AbstypeDecl struct {
		Span
		Types *DatatypeDecl
		Body  []Decl
	}
	// ExceptionDecl is exception E of ty and ....
	ExceptionDecl struct {
		Span
		Bindings []Constructor
	}
	// LocalDecl is local Hidden in Body end.
	LocalDecl struct {
		Span
		Hidden, Body []Decl
	}
	// OpenDecl is open S T.
	OpenDecl struct {
		Span
		Names []*Ident
	}
	// FixityDecl is infix, infixr or nonfix.
	FixityDecl struct {
		Span
		Operator Operator
		Names    []string
	}
	// StructureDecl is structure S = Body and ....
	StructureDecl struct {
		Span
		Bindings []StructureBinding
	}
	// SignatureDecl is signature Name = Body.
	SignatureDecl struct {
		Span
		Name *Ident
		Body Signature
	}
	// FunctorDecl is functor Name (Param : ParamSignature) = Body. Param is nil if specifications stand for it.
	FunctorDecl struct {
		Span
		Name, Param    *Ident
		ParamSignature Signature
		Body           Structure
	}
	// ValSpec is a signature's val Name : Type.
	ValSpec struct {
		Span
		Name *Ident
		Type Type
	}
	// StructureSpec is a signature's structure Name : Signature, or, without a name, include Signature.
	StructureSpec struct {
		Span
		Name      *Ident
		Signature Signature
	}
)

// Function is one function of a [FunDecl].
type Function struct {
	Name    *Ident
	Clauses []Clause
}

// Clause is one equation of a [Function]. A result type is kept as a [Typed] body.
type Clause struct {
	Params []Pattern
	Body   Expr
}

// TypeBinding is Params Name = Type. In a signature Type may be nil, and Equality marks an eqtype.
type TypeBinding struct {
	Params   []string
	Name     *Ident
	Type     Type
	Equality bool
}

// Datatype is one type of a [DatatypeDecl].
type Datatype struct {
	Params       []string
	Name         *Ident
	Constructors []Constructor
}

// Constructor declares a constructor or an exception. Arg may be nil; Alias is F in "exception E = F".
type Constructor struct {
	Name  *Ident
	Arg   Type
	Alias *Ident
}

// StructureBinding is Name = Body.
type StructureBinding struct {
	Name *Ident
	Body Structure
}

// Structure is a structure expression. [Ident] is one too.
type Structure interface {
	Node
	structure()
}

// Signature is a signature expression. [Ident] is one too.
type Signature interface {
	Node
	signature()
}

// Structure and signature expressions.
type (
	// Struct is struct Decls end.
	Struct struct {
		Span
		Decls []Decl
	}
	// Ascription is Body : Signature, or Body :> Signature if Opaque.
	Ascription struct {
		Span
		Body      Structure
		Signature Signature
		Opaque    bool
	}
	// FunctorApply is Functor (Arg).
	FunctorApply struct {
		Span
		Functor *Ident
		Arg     Structure
	}
	// Sig is sig Specs end.
	Sig struct {
		Span
		Specs []Decl
	}
	// Where is Signature where type Binding.
	Where struct {
		Span
		Signature Signature
		Binding   TypeBinding
	}
)

// Declarations that CPN ML adds.
type (
	// VarDecl is var x, y : ColorSet.
	VarDecl struct {
		Span
		Names    []*Ident
		ColorSet *Ident
	}
	// GlobrefDecl is globref Name = Value.
	GlobrefDecl struct {
		Span
		Name  *Ident
		Value Expr
	}
	// UseDecl is use Path.
	UseDecl struct {
		Span
		Path Expr
	}
	// ColorSetDecl is colset Name = .... Which of the later fields are set depends on Form.
	ColorSetDecl struct {
		Span
		Name    *Ident
		Form    Form
		Timed   bool
		Declare []*Ident

		// Names are the constants of unit, bool (false first) and enum, or the constructor of index.
		Names []*Ident
		// Components are the parts of product, record and union.
		Components []Component
		// Base is the colour set under list, subset and alias.
		Base *Ident
		// Bounds limits the values of int, intinf, real and index, or the characters of string.
		Bounds *Interval
		// Length limits string and list.
		Length *Interval
		// By is the predicate of a subset, or else With is its list.
		By, With Expr
	}
)

// Component is a part of a colour set. A product's has no Label, and a union's constant no ColorSet.
type Component struct{ Label, ColorSet *Ident }

// Interval is Low..High.
type Interval struct{ Low, High Expr }

// Form is the way in which a colour set is built. Its text is the element's name in a .cpn file.
type Form string

// The forms of colour set.
const (
	UnitForm    Form = "unit"
	BoolForm    Form = "bool"
	IntForm     Form = "int"
	IntInfForm  Form = "intinf"
	RealForm    Form = "real"
	TimeForm    Form = "time"
	StringForm  Form = "string"
	EnumForm    Form = "enum"
	IndexForm   Form = "index"
	ProductForm Form = "product"
	RecordForm  Form = "record"
	UnionForm   Form = "union"
	ListForm    Form = "list"
	SubsetForm  Form = "subset"
	AliasForm   Form = "alias"
)

func (*ValDecl) decl()         {}
func (*FunDecl) decl()         {}
func (*TypeDecl) decl()        {}
func (*DatatypeDecl) decl()    {}
func (*ReplicationDecl) decl() {}
func (*AbstypeDecl) decl()     {}
func (*ExceptionDecl) decl()   {}
func (*LocalDecl) decl()       {}
func (*OpenDecl) decl()        {}
func (*FixityDecl) decl()      {}
func (*StructureDecl) decl()   {}
func (*SignatureDecl) decl()   {}
func (*FunctorDecl) decl()     {}
func (*ValSpec) decl()         {}
func (*StructureSpec) decl()   {}
func (*VarDecl) decl()         {}
func (*GlobrefDecl) decl()     {}
func (*UseDecl) decl()         {}
func (*ColorSetDecl) decl()    {}

func (*Ident) structure()        {}
func (*Struct) structure()       {}
func (*Ascription) structure()   {}
func (*FunctorApply) structure() {}

func (*Ident) signature() {}
func (*Sig) signature()   {}
func (*Where) signature() {}
