package syntax

// Walk calls visit for n and, if that returns true, walks n's children in the order of the text.
func Walk(n Node, visit func(Node) bool) {
	if visit(n) {
		children(func(child Node) { Walk(child, visit) }).of(n)
	}
}

// children is a function that is called for each child of a node.
type children func(Node)

func each[T Node](f children, nodes ...T) {
	for _, n := range nodes {
		if id, isName := Node(n).(*Ident); Node(n) != nil && (!isName || id != nil) {
			f(n)
		}
	}
}

func eachField[T Node](f children, fields []Field[T]) {
	for _, field := range fields {
		f(field.Value)
	}
}

func (f children) rules(rules []Rule) {
	for _, r := range rules {
		each[Node](f, r.Pattern, r.Body)
	}
}

func (f children) of(n Node) {
	switch n := n.(type) {
	case Expr:
		f.ofExpr(n)
	case Decl:
		f.ofDecl(n)
	case *TuplePattern:
		each(f, n.Items...)
	case *VectorPattern:
		each(f, n.Items...)
	case *ListPattern:
		each(f, n.Items...)
	case *OrPattern:
		each(f, n.Items...)
	case *RecordPattern:
		eachField(f, n.Fields)
	case *ConPattern:
		each[Node](f, n.Con, n.Arg)
	case *TypedPattern:
		each[Node](f, n.Pattern, n.Type)
	case *AsPattern:
		each[Node](f, n.Name, n.Pattern)
	case *NamedType:
		each(f, n.Args...)
		f(n.Name)
	case *TupleType:
		each(f, n.Items...)
	case *RecordType:
		eachField(f, n.Fields)
	case *FuncType:
		each(f, n.From, n.To)
	case *Struct:
		each(f, n.Decls...)
	case *Ascription:
		each[Node](f, n.Body, n.Signature)
	case *FunctorApply:
		each[Node](f, n.Functor, n.Arg)
	case *Sig:
		each(f, n.Specs...)
	case *Where:
		f(n.Signature)
		f.typeBindings(n.Binding)
	}
}

func (f children) ofExpr(e Expr) {
	switch e := e.(type) {
	case *Tuple:
		each(f, e.Items...)
	case *Vector:
		each(f, e.Items...)
	case *List:
		each(f, e.Items...)
	case *Sequence:
		each(f, e.Items...)
	case *Record:
		eachField(f, e.Fields)
	case *Apply:
		each(f, e.Func, e.Arg)
	case *Infix:
		each[Expr](f, e.Left, e.Op, e.Right)
	case *Typed:
		each[Node](f, e.Expr, e.Type)
	case *AndAlso:
		each(f, e.Left, e.Right)
	case *OrElse:
		each(f, e.Left, e.Right)
	case *If:
		each(f, e.Cond, e.Then, e.Else)
	case *While:
		each(f, e.Cond, e.Body)
	case *Case:
		f(e.Expr)
		f.rules(e.Rules)
	case *Fn:
		f.rules(e.Rules)
	case *Let:
		each(f, e.Decls...)
		f(e.Body)
	case *Raise:
		f(e.Expr)
	case *Handle:
		f(e.Expr)
		f.rules(e.Rules)
	}
}

func (f children) ofDecl(d Decl) {
	switch d := d.(type) {
	case *ValDecl:
		f.rules(d.Bindings)
	case *FunDecl:
		for _, function := range d.Funcs {
			f(function.Name)
			for _, c := range function.Clauses {
				each(f, c.Params...)
				f(c.Body)
			}
		}
	case *TypeDecl:
		f.typeBindings(d.Bindings...)
	case *DatatypeDecl:
		for _, b := range d.Bindings {
			f(b.Name)
			f.constructors(b.Constructors)
		}
		f.typeBindings(d.WithType...)
	case *ReplicationDecl:
		each(f, d.Name, d.Of)
	case *AbstypeDecl:
		f(d.Types)
		each(f, d.Body...)
	case *ExceptionDecl:
		f.constructors(d.Bindings)
	case *LocalDecl:
		each(f, d.Hidden...)
		each(f, d.Body...)
	case *OpenDecl:
		each(f, d.Names...)
	case *StructureDecl:
		for _, b := range d.Bindings {
			each[Node](f, b.Name, b.Body)
		}
	case *SignatureDecl:
		each[Node](f, d.Name, d.Body)
	case *FunctorDecl:
		each[Node](f, d.Name, d.Param, d.ParamSignature, d.Body)
	case *ValSpec:
		each[Node](f, d.Name, d.Type)
	case *StructureSpec:
		each[Node](f, d.Name, d.Signature)
	case *VarDecl:
		each(f, d.Names...)
		f(d.ColorSet)
	case *GlobrefDecl:
		each[Node](f, d.Name, d.Value)
	case *UseDecl:
		f(d.Path)
	case *ColorSetDecl:
		f.ofColorSet(d)
	}
}

func (f children) typeBindings(bindings ...TypeBinding) {
	for _, b := range bindings {
		each[Node](f, b.Name, b.Type)
	}
}

func (f children) constructors(constructors []Constructor) {
	for _, c := range constructors {
		each[Node](f, c.Name, c.Arg, c.Alias)
	}
}

func (f children) ofColorSet(d *ColorSetDecl) {
	each(f, d.Name, d.Base)
	each(f, d.Names...)
	for _, c := range d.Components {
		each(f, c.Label, c.ColorSet)
	}
	for _, interval := range []*Interval{d.Bounds, d.Length} {
		if interval != nil {
			each(f, interval.Low, interval.High)
		}
	}
	each(f, d.By, d.With)
	each(f, d.Declare...)
}

// Bare returns e without the type annotations around it.
func Bare(e Expr) Expr {
	for typed, ok := e.(*Typed); ok; typed, ok = e.(*Typed) {
		e = typed.Expr
	}
	return e
}

// BarePattern returns p without the type annotations around it.
func BarePattern(p Pattern) Pattern {
	for typed, ok := p.(*TypedPattern); ok; typed, ok = p.(*TypedPattern) {
		p = typed.Pattern
	}
	return p
}
