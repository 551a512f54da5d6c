package mlgen

import "github.com/cpnx/cpnx/internal/term"

// sortOf infers the sort of a term that has no context to say it.
func (g *Generator) sortOf(t *term.Term) *colors {
	switch t.Op {
	case term.Variable:
		return g.colors(t.Decl.Sort)
	case term.UserOperator:
		return g.result(t.Decl)
	case term.PartitionElementOf:
		return g.namedSort(t.Decl)
	case term.Tuple:
		parts := make([]*colors, len(t.Args))
		for i, arg := range t.Args {
			parts[i] = g.sortOf(arg)
		}
		return g.product(parts)
	case term.DotConstant:
		return g.basic(term.Dot)
	case term.RangeConstant:
		return g.colors(t.Sort)
	case term.NumberConstant, term.Addition, term.Subtraction, term.Mult, term.Div, term.Mod, term.StringLength,
		term.ListLength, term.Cardinality, term.CardinalityOf:
		return g.basic(term.Integer)
	case term.StringConstant, term.StringConcatenation, term.StringAppend, term.Substring:
		return g.basic(term.String)
	case term.Successor, term.Predecessor, term.ListAppend, term.ListConcatenation, term.Sublist:
		return g.sortOf(t.Args[0])
	case term.EmptyList, term.MakeList:
		return g.collection(term.List, g.colors(t.Sort))
	case term.MemberAtIndex:
		return g.element(g.sortOf(t.Args[0]))
	case term.All, term.Empty:
		return g.collection(term.Multiset, g.colors(t.Sort))
	case term.NumberOf:
		return g.collection(term.Multiset, g.tokensOf(t.Args[len(t.Args)-1]))
	case term.ScalarProduct:
		return g.collection(term.Multiset, g.tokensOf(t.Args[1]))
	case term.Add, term.Subtract:
		if len(t.Args) == 0 {
			return g.collection(term.Multiset, g.basic(term.Dot))
		}
		return g.collection(term.Multiset, g.tokensOf(t.Args[0]))
	}
	return g.basic(term.Bool)
}

// tokensOf infers the sort of the tokens in a term that stands where a multiset is due.
func (g *Generator) tokensOf(t *term.Term) *colors {
	c := g.sortOf(t)
	if c.kind == term.Multiset {
		return c.parts[0]
	}
	return c
}

func (g *Generator) result(d *term.Decl) *colors {
	if d.Owner != nil {
		return g.colors(d.Owner)
	}
	if g.results[d] == nil {
		if d.Kind == term.NamedOperator {
			g.results[d] = g.sortOf(d.Terms[0])
		} else {
			g.results[d] = g.colors(d.Sort)
		}
	}
	return g.results[d]
}

func (g *Generator) element(list *colors) *colors {
	if list.kind != term.List && list.kind != term.Multiset {
		g.fail("a list or multiset is due where a term has the sort %s", g.colorSet(list))
		return list
	}
	return list.parts[0]
}

// common returns the sort in which two terms are compared: that of a variable rather than of a constant.
func (g *Generator) common(a, b *term.Term) *colors {
	if b.Op == term.Variable && a.Op != term.Variable || a.Op == term.UserOperator && a.Decl.Owner != nil {
		a, b = b, a
	}
	first, second := g.sortOf(a), g.sortOf(b)
	if first.spelling.Form == term.Index && second.shape != first.shape && b.Op != term.RangeConstant {
		return g.basic(term.Integer) // the number may lie outside the index
	}
	if second.kind == term.Multiset && first.kind != term.Multiset {
		return second
	}
	return first
}

// isMultiset reports whether t denotes a multiset of the tokens, and not one of them. A tuple with a multiset inside
// is the Cartesian product, and a partition element stands for its members.
func (g *Generator) isMultiset(t *term.Term, tokens *colors) bool {
	switch {
	case t.Op == term.Tuple && len(t.Args) == 1 && tokens.spelling.Form != term.Record:
		return g.isMultiset(t.Args[0], tokens)
	case t.Op == term.Tuple:
		for i, arg := range t.Args {
			if len(tokens.parts) == len(t.Args) && g.isMultiset(arg, tokens.parts[i]) {
				return true
			}
		}
		return false
	case t.Op == term.UserOperator && t.Decl.Kind == term.PartitionElement:
		return g.colors(t.Decl.Owner).shape != tokens.shape
	}
	return g.depth(t) > tokens.depth()
}

// depth counts how many multisets deep the values of a term lie.
func (g *Generator) depth(t *term.Term) int {
	switch t.Op {
	case term.NumberOf:
		return g.depth(t.Args[len(t.Args)-1]) + 1
	case term.ScalarProduct:
		return max(g.depth(t.Args[1]), 1)
	case term.Add, term.Subtract:
		if len(t.Args) == 0 {
			return 1
		}
		return max(g.depth(t.Args[0]), 1)
	case term.Tuple, term.NumberConstant, term.RangeConstant:
		return 0
	}
	return g.sortOf(t).depth()
}

func (c *colors) depth() int {
	if c.kind == term.Multiset {
		return c.parts[0].depth() + 1
	}
	return 0
}
