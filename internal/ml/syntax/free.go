package syntax

// FreeIdents returns each use in e of a value name that e does not bind, operators included, in the order of the text.
// Without types a constant constructor in a pattern cannot be told from a variable, and counts as one.
func FreeIdents(e Expr) []*Ident {
	s := &scope{bound: map[string]int{}}
	s.expr(e)
	return s.free
}

// Defined returns the value names that d binds, constructors included.
func Defined(d Decl) (names []*Ident) {
	var inner []Decl
	constructors := func(all []Constructor) {
		for _, c := range all {
			names = append(names, c.Name)
		}
	}
	switch d := d.(type) {
	case *ValDecl:
		for _, b := range d.Bindings {
			names = append(names, patternNames(b.Pattern)...)
		}
	case *FunDecl:
		for _, f := range d.Funcs {
			names = append(names, f.Name)
		}
	case *DatatypeDecl:
		for _, b := range d.Bindings {
			constructors(b.Constructors)
		}
	case *ExceptionDecl:
		constructors(d.Bindings)
	case *LocalDecl:
		inner = d.Body
	case *AbstypeDecl:
		inner = d.Body
	case *VarDecl:
		names = append(names, d.Names...)
	case *GlobrefDecl:
		names = append(names, d.Name)
	case *ColorSetDecl:
		names = append(names, d.Names...)
		for _, c := range d.Components {
			if d.Form == UnionForm {
				names = append(names, c.Label)
			}
		}
	}
	for _, d := range inner {
		names = append(names, Defined(d)...)
	}
	return names
}

func patternNames(p Pattern) (names []*Ident) {
	Walk(p, func(n Node) bool {
		switch n := n.(type) {
		case *Ident:
			if len(n.Path) == 0 {
				names = append(names, n)
			}
		case *ConPattern:
			names = append(names, patternNames(n.Arg)...)
			return false
		case Type:
			return false
		}
		return true
	})
	return names
}

type scope struct {
	bound map[string]int
	free  []*Ident
}

// count enters the names' scope, or with a step of -1 leaves it.
func (s *scope) count(names []*Ident, step int) {
	for _, id := range names {
		s.bound[id.Name] += step
	}
}

func (s *scope) expr(e Expr) {
	switch e := e.(type) {
	case *Ident:
		if len(e.Path) > 0 || s.bound[e.Name] == 0 {
			s.free = append(s.free, e)
		}
	case *Case:
		s.expr(e.Expr)
		s.rules(e.Rules)
	case *Handle:
		s.expr(e.Expr)
		s.rules(e.Rules)
	case *Fn:
		s.rules(e.Rules)
	case *Let:
		names := s.decls(e.Decls)
		s.expr(e.Body)
		s.count(names, -1)
	default:
		children(func(n Node) {
			if child, ok := n.(Expr); ok {
				s.expr(child)
			}
		}).of(e)
	}
}

func (s *scope) rules(rules []Rule) {
	for _, r := range rules {
		s.clause(Clause{[]Pattern{r.Pattern}, r.Body})
	}
}

func (s *scope) clause(c Clause) {
	names := patternNames(&TuplePattern{Items: c.Params})
	s.count(names, 1)
	s.expr(c.Body)
	s.count(names, -1)
}

// decls enters the scope of the declarations and returns the names that they bind.
func (s *scope) decls(decls []Decl) (all []*Ident) {
	for _, d := range decls {
		names := Defined(d)
		s.decl(d, names)
		s.count(names, 1)
		all = append(all, names...)
	}
	return all
}

func (s *scope) decl(d Decl, names []*Ident) {
	switch d := d.(type) {
	case *ValDecl:
		if !d.Rec {
			names = nil
		}
		s.count(names, 1)
		for _, b := range d.Bindings {
			s.expr(b.Body)
		}
		s.count(names, -1)
	case *FunDecl:
		s.count(names, 1)
		for _, f := range d.Funcs {
			for _, c := range f.Clauses {
				s.clause(c)
			}
		}
		s.count(names, -1)
	case *LocalDecl:
		s.count(append(s.decls(d.Hidden), s.decls(d.Body)...), -1)
	case *AbstypeDecl:
		s.count(append(s.decls([]Decl{d.Types}), s.decls(d.Body)...), -1)
	}
}
