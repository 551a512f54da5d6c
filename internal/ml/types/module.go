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
		c.abstract(s, d.Body, nil)
		s.signatures.set(d.Name.Name, &closure[syntax.Signature]{d.Body, s.snapshot()})
	case *syntax.FunctorDecl:
		// The body is checked for any argument here, and gets steps of its own wherever it is applied.
		steps := len(c.steps)
		c.functorBody(s, d, c.abstract(s, d.ParamSignature, nil))
		c.steps = c.steps[:steps]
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
		described := c.abstract(s, e.Signature, nil)
		view := c.view(s, e.Signature, c.structure(s, e.Body))
		if !e.Opaque {
			return view
		}
		described.takeValues(view)
		return described
	case *syntax.FunctorApply:
		functor := s.functor(e.Functor.Name)
		mustExist(e.Functor, "the functor ", functor)
		arg := c.structure(s, e.Arg)
		return c.expand(e.Functor, func() *Scope {
			return c.functorBody(functor.scope, functor.node, c.view(functor.scope, functor.node.ParamSignature, arg))
		})
	}
	return s.lookupStructure(e.(*syntax.Ident))
}

func (c *checker) functorBody(s *Scope, functor *syntax.FunctorDecl, param *Scope) *Scope {
	inner := NewScope(s)
	if functor.Param == nil {
		inner.Merge(param)
	} else {
		inner.DefineStructure(functor.Param.Name, param)
	}
	return c.structure(inner, functor.Body)
}

// expand checks a signature or functor, whose text may be another's, and moves its errors to where it is named.
func (c *checker) expand(name *syntax.Ident, check func() *Scope) *Scope {
	c.modules++
	if c.modules > maxModules {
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
