package types

import "github.com/cpnx/cpnx/internal/ml/syntax"

// maxModules bounds the expansion of signatures and functors, which can multiply each other.
const maxModules = 10_000

func (c *checker) moduleDecl(s *Scope, d syntax.Decl) {
	if c.origin == Local {
		fail(d, "this declaration is not allowed inside an expression")
	}
	switch d := d.(type) {
	case *syntax.StructureDecl:
		bound := NewScope(nil)
		for _, b := range d.Bindings {
			bound.DefineStructure(b.Name.Name, c.structure(s, b.Body))
		}
		s.Merge(bound)
	case *syntax.SignatureDecl:
		s.signatures.set(d.Name.Name, &closure[syntax.Signature]{d.Body, s.snapshot()})
	case *syntax.FunctorDecl:
		s.functors.set(d.Name.Name, &closure[*syntax.FunctorDecl]{d, s.snapshot()})
	default:
		fail(d, "this declaration is only allowed at top level")
	}
}

func (c *checker) structure(s *Scope, e syntax.Structure) *Scope {
	switch e := e.(type) {
	case *syntax.Struct:
		body := NewScope(s)
		c.decls(body, e.Decls)
		return body.detached()
	case *syntax.Ascription:
		return c.view(s, e.Signature, c.structure(s, e.Body))
	case *syntax.FunctorApply:
		functor := s.functor(e.Functor.Name)
		mustExist(e.Functor, "the functor ", functor)
		arg := c.structure(s, e.Arg)
		return c.expand(e.Functor, func() *Scope {
			inner, param := NewScope(functor.scope), c.view(functor.scope, functor.node.ParamSignature, arg)
			if functor.node.Param == nil {
				inner.Merge(param)
			} else {
				inner.DefineStructure(functor.node.Param.Name, param)
			}
			return c.structure(inner, functor.node.Body)
		})
	}
	return s.lookupStructure(e.(*syntax.Ident))
}

// expand checks a signature or functor, whose text may be another's, and moves its errors to where it is named.
func (c *checker) expand(name *syntax.Ident, check func() *Scope) *Scope {
	if c.modules++; c.modules > maxModules {
		fail(name, "more than %d signatures and functors are expanded", maxModules)
	}
	result, err := func() (result *Scope, err error) {
		defer catch(name, &err)
		return check(), nil
	}()
	if err != nil {
		fail(name, "in %s: %.500v", name, err)
	}
	return result
}

// view returns the part of a structure that a signature lists, at the types that it lists.
// Types keep their definitions, even under an opaque signature.
func (c *checker) view(s *Scope, signature syntax.Signature, actual *Scope) *Scope {
	switch signature := signature.(type) {
	case *syntax.Where:
		return c.view(s, signature.Signature, actual)
	case *syntax.Sig:
		shown := NewScope(s)
		for _, spec := range signature.Specs {
			c.spec(shown, spec, actual)
		}
		return shown.detached()
	}
	name := signature.(*syntax.Ident)
	named := find(s, func(s *Scope) *closure[syntax.Signature] { return s.signatures[name.Name] })
	mustExist(name, "the signature ", named)
	return c.expand(name, func() *Scope { return c.view(named.scope, named.node, actual) })
}

func (c *checker) spec(shown *Scope, spec syntax.Decl, actual *Scope) {
	switch spec := spec.(type) {
	case *syntax.ValSpec:
		symbol, want := actual.lookupValue(spec.Name), scheme(shown, spec.Type)
		if !c.unify(c.instance(symbol.Type), c.instantiate(want, rigid)) {
			c.mismatch(spec, "the structure's "+spec.Name.Name, symbol.Type, want)
		}
		view := &Symbol{Name: symbol.Name, Type: want, Origin: symbol.Origin, original: symbol}
		if symbol.original != nil {
			view.original = symbol.original
		}
		shown.Define(spec.Name.Name, view)
	case *syntax.TypeDecl:
		for _, b := range spec.Bindings {
			t := actual.lookupType(b.Name)
			shown.DefineType(b.Name.Name, &TypeName{Params: t.Params, Type: t.Type})
		}
	case *syntax.DatatypeDecl:
		for _, b := range spec.Bindings {
			shown.DefineType(b.Name.Name, actual.lookupType(b.Name))
		}
	case *syntax.ReplicationDecl:
		shown.DefineType(spec.Name.Name, actual.lookupType(spec.Name))
	case *syntax.ExceptionDecl:
		for _, b := range spec.Bindings {
			shown.Define(b.Name.Name, actual.lookupValue(b.Name))
		}
	case *syntax.StructureSpec:
		if spec.Name == nil {
			shown.Merge(c.view(shown, spec.Signature, actual))
		} else {
			shown.DefineStructure(spec.Name.Name, c.view(shown, spec.Signature, actual.lookupStructure(spec.Name)))
		}
	}
}
