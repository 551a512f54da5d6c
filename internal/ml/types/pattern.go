package types

import "github.com/cpnx/cpnx/internal/ml/syntax"

// binder checks patterns and collects the variables that they bind.
type binder struct {
	*checker
	bound   *Scope
	symbols []*Symbol
	origin  Origin
	// first is set in the later alternatives of an or-pattern, which must bind the variables of the first.
	first *Scope
}

func (c *checker) newBinder(s *Scope, origin Origin) *binder {
	return &binder{checker: c, bound: NewScope(s), origin: origin}
}

func (b *binder) bind(id *syntax.Ident) *Symbol {
	if b.bound.values[id.Name] != nil {
		fail(id, "%s is bound twice here", id)
	}
	symbol := &Symbol{Name: id.Name, Type: b.fresh(), Origin: b.origin}
	if b.first != nil {
		if symbol = b.first.values[id.Name]; symbol == nil {
			fail(id, "%s is not bound by every alternative", id)
		}
	}
	b.bound.Define(id.Name, symbol)
	b.info.Symbols[id], b.symbols = symbol, append(b.symbols, symbol)
	return symbol
}

func (b *binder) patternOf(p syntax.Pattern, want *Type) *Type {
	b.expect(p, "this pattern", b.pattern(p), want)
	return want
}

func (b *binder) pattern(p syntax.Pattern) *Type {
	switch p := p.(type) {
	case *syntax.Literal:
		return b.literal(p)
	case *syntax.Ident:
		if known := b.bound.Value(p.Name); len(p.Path) == 0 && (known == nil || known.Constructor == nil) {
			return b.bind(p).Type
		}
		return b.constructor(p, false)
	case *syntax.ConPattern:
		t := b.constructor(p.Con, true).Resolved()
		b.patternOf(p.Arg, t.Args[0])
		return t.Args[1]
	case *syntax.TuplePattern:
		items := make([]*Type, len(p.Items))
		for i, item := range p.Items {
			items[i] = b.pattern(item)
		}
		return Tuple(items...)
	case *syntax.RecordPattern:
		t := recordOf(p.Fields, b.pattern)
		if p.Flexible {
			t = b.flexible(t)
			b.mustSettle(p, t)
		}
		b.info.Types[p] = t
		return t
	case *syntax.ListPattern:
		return List(b.elementPatterns(p.Items))
	case *syntax.VectorPattern:
		return Apply(VectorCon, b.elementPatterns(p.Items))
	case *syntax.TypedPattern:
		return b.patternOf(p.Pattern, b.typ(b.bound, p.Type))
	case *syntax.AsPattern:
		return b.patternOf(p.Pattern, b.bind(p.Name).Type)
	case *syntax.OrPattern:
		return b.alternatives(p.Items)
	}
	return b.fresh()
}

func (b *binder) elementPatterns(items []syntax.Pattern) *Type {
	element := b.fresh()
	for _, item := range items {
		b.patternOf(item, element)
	}
	return element
}

func (b *binder) constructor(id *syntax.Ident, hasArg bool) *Type {
	symbol := b.use(b.bound.parent, id)
	switch {
	case symbol.Constructor == nil:
		fail(id, "%s is no constructor", id)
	case symbol.Constructor.HasArg && !hasArg:
		fail(id, "the constructor %s needs an argument", id)
	case !symbol.Constructor.HasArg && hasArg:
		fail(id, "the constructor %s takes no argument", id)
	}
	return b.instance(symbol.Type)
}

func (b *binder) alternatives(items []syntax.Pattern) *Type {
	before := len(b.symbols)
	t := b.pattern(items[0])
	first := NewScope(nil)
	for _, symbol := range b.symbols[before:] {
		first.Define(symbol.Name, symbol)
	}
	for _, item := range items[1:] {
		other := b.newBinder(b.bound.parent, b.origin)
		other.first = first
		other.patternOf(item, t)
		if len(other.symbols) != len(first.values) {
			fail(item, "the alternatives do not bind the same variables")
		}
	}
	return t
}
