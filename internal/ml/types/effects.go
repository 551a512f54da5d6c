package types

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Effects returns the effects that running n can have, in itself and in the functions that it names.
func (info *Info) Effects(n syntax.Node) (effects value.Effects) {
	syntax.Walk(n, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok && info.Symbols[id] != nil {
			effects |= info.Symbols[id].Effects
		}
		return true
	})
	return effects
}

// StoredEffects returns those of the functions that running n can leave in references.
// A call of the library that returns (), such as that of :=, leaves no function of its own.
func (info *Info) StoredEffects(n syntax.Node) (effects value.Effects) {
	finished := map[syntax.Node]bool{}
	syntax.Walk(n, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Fn, *syntax.FunDecl:
			effects |= info.Effects(n)
			return false
		case *syntax.Infix:
			finished[n.Op] = Same(info.Types[n], Unit)
		case *syntax.Apply:
			finished[n.Func] = Same(info.Types[n], Unit)
		case *syntax.Ident:
			if symbol := info.Symbols[n]; symbol != nil && !(finished[n] && symbol.Origin == Library) {
				effects |= symbol.Effects
			}
		}
		return true
	})
	return effects
}

// content is the most that the values of a type can hold.
type content uint8

const (
	plainData   content = iota
	mutableData         // references and arrays of plain data
	anything            // functions too
)

// contentOf looks into the datatypes that are not yet in seen.
func (s *solver) contentOf(t *Type, seen map[*Con]bool) (most content) {
	t = s.visit(t)
	parts := t.Args
	switch {
	case t.alias != "":
		return plainData
	case t.Con == nil:
	case t.Con.abstract || t.Con.Equality == Never:
		return anything
	case t.Con.Equality == Always:
		if slices.ContainsFunc(parts, func(part *Type) bool { return !s.isPlain(part, map[*Con]bool{}) }) {
			return anything
		}
		return mutableData
	case !seen[t.Con]:
		seen[t.Con] = true
		parts = slices.Concat(parts, t.Con.arguments())
	}
	for _, part := range parts {
		most = max(most, s.contentOf(part, seen))
	}
	return most
}

// isPlain reports whether the content of t is plain data, without looking into references.
func (s *solver) isPlain(t *Type, seen map[*Con]bool) bool {
	t = s.visit(t)
	parts := t.Args
	switch {
	case t.alias != "":
		return true
	case t.Con == nil || seen[t.Con]:
	case t.Con.abstract || t.Con.Equality != IfArguments:
		return false
	default:
		seen[t.Con] = true
		parts = slices.Concat(parts, t.Con.arguments())
	}
	return !slices.ContainsFunc(parts, func(part *Type) bool { return !s.isPlain(part, seen) })
}

// arguments returns the types that the constructors of a datatype take.
func (con *Con) arguments() (args []*Type) {
	for _, symbol := range con.Constructors {
		if symbol.Constructor.HasArg {
			args = append(args, symbol.Type.Args[0])
		}
	}
	return args
}
