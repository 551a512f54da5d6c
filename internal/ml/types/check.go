package types

import (
	"fmt"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Error is a fault that the checker found.
type Error struct {
	syntax.Span
	Message string
	// Undeclared is the name that is not in scope, if that is the fault. Cause is set for a name that is broken.
	Undeclared string
	Cause      error
}

func (e *Error) Error() string { return e.Message }

func fail(at syntax.Node, format string, args ...any) {
	panic(&Error{Span: at.Range(), Message: fmt.Sprintf(format, args...)})
}

// catch turns the panic that unwinds the checker into an error.
func catch(whole syntax.Node, err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	case tooLarge:
		*err = &Error{Span: whole.Range(), Message: fmt.Sprintf("a type here has more than %d parts", maxTypeSize)}
	default:
		panic(r)
	}
}

// Info is what the checker found out about a tree.
type Info struct {
	// Types has every expression, and the literals and flexible records in patterns.
	Types map[syntax.Node]*Type
	// Symbols has every value name, where it is bound and where it is used.
	Symbols map[*syntax.Ident]*Symbol
}

func newInfo() *Info {
	return &Info{Types: map[syntax.Node]*Type{}, Symbols: map[*syntax.Ident]*Symbol{}}
}

// Step is a val or fun declaration outside any expression. Running it gives its symbols their values.
type Step struct {
	Decl syntax.Decl
	Info *Info
	// Symbols are those that it binds.
	Symbols []*Symbol
	// Active are those of them whose values may hold functions, and so have the declaration's effects.
	// Mutable are those of the rest that may hold references or arrays.
	Active, Mutable []*Symbol
	// Expansive is set if running the declaration can make a reference.
	Expansive bool
}

type checker struct {
	solver
	info *Info
	// origin is given to the names that are being bound.
	origin Origin
	// typeVars are the type variables in scope.
	typeVars map[string]*Type
	steps    []Step
	// afterwards holds the tests that must wait until all types are known.
	afterwards []func()
	// modules counts the signatures and functors that have been expanded.
	modules int
}

// CheckExpr infers the types in e, which must have the type want unless that is nil. It changes nothing in scope.
func CheckExpr(scope *Scope, e syntax.Expr, want *Type) (info *Info, err error) {
	defer catch(e, &err)
	c := &checker{info: newInfo()}
	c.scopeTypeVars(e, nil)
	got := c.expr(scope, e)
	if want != nil {
		c.expect(e, "this", got, want)
	}
	c.finish()
	return c.info, nil
}

// CheckDecl checks a declaration of Standard ML. It returns the names that d binds, with the given origin,
// and the steps that compute their values. It changes nothing in scope.
func CheckDecl(scope *Scope, d syntax.Decl, origin Origin) (bound *Scope, steps []Step, err error) {
	defer catch(d, &err)
	c := &checker{info: newInfo(), origin: origin}
	bound = NewScope(scope)
	c.decl(bound, d)
	c.finish()
	for i := range c.steps {
		c.close(&c.steps[i])
	}
	return bound, c.steps, nil
}

// CheckType returns the type that t denotes, generic in its variables.
func CheckType(scope *Scope, t syntax.Type) (result *Type, err error) {
	defer catch(t, &err)
	return scheme(scope, t), nil
}

func (c *checker) finish() {
	c.applyDefaults()
	for _, test := range c.afterwards {
		test()
	}
}

// close fixes what the value restriction has left open, so that later code cannot change a symbol's type.
func (c *checker) close(step *Step) {
	for _, symbol := range step.Symbols {
		c.work = 0
		c.variables(symbol.Type, func(v *Type) {
			if v.level != generic {
				v.link = rigid(v)
			}
		})
		switch c.contentOf(symbol.Type, map[*Con]bool{}) {
		case anything:
			step.Active = append(step.Active, symbol)
		case mutableData:
			step.Mutable = append(step.Mutable, symbol)
		}
	}
}

// expect demands that the node, which the message calls what, has the type want.
func (c *checker) expect(at syntax.Node, what string, got, want *Type) {
	if !c.unify(got, want) {
		c.mismatch(at, what, got, want)
	}
}

func (c *checker) mismatch(at syntax.Node, what string, got, want *Type) {
	var p printer
	found, expected := p.print(got), p.print(want)
	if want = want.Resolved(); want.variable != nil && want.equality && want.choices == nil && !want.flexible {
		expected = "a type with equality"
	}
	fail(at, "type error: %s has type %s, but %s is expected", what, found, expected)
}

// mustSettle demands that the rest of the declaration tells all the fields of a flexible record.
func (c *checker) mustSettle(at syntax.Node, record *Type) {
	c.afterwards = append(c.afterwards, func() {
		if !record.IsRecord() {
			fail(at, "type error: cannot tell which record type %s is; add a type annotation", record)
		}
	})
}
