package mlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// summand is a positive multiple of one token, or of a multiset that is no plain sum.
type summand struct {
	count int64
	term  *term.Term
	token bool
	// hidden keeps CPN Tools from taking the token for a pattern.
	hidden bool
}

// largestExpansion bounds the sum that a Cartesian product is spelt out as.
const largestExpansion = 64

// summands flattens a multiset, or a lone token, into a sum.
func (g *Generator) summands(t *term.Term, of *colors) []summand {
	return g.addSummands(nil, 1, t, of)
}

func (g *Generator) addSummands(sum []summand, count int64, t *term.Term, of *colors) []summand {
	operands := t.Args
	switch {
	case !g.isMultiset(t, of):
		return append(sum, summand{count: count, term: t, token: true})
	case t.Op == term.Empty:
		return sum
	case t.Op == term.UserOperator && t.Decl.Kind == term.PartitionElement:
		operands = t.Decl.Terms
	case t.Op == term.Add, len(t.Args) == 1 && (t.Op == term.Tuple || t.Op == term.Subtract || t.Op == term.NumberOf):
	case (t.Op == term.NumberOf || t.Op == term.ScalarProduct) && isCount(t.Args[0]) &&
		count <= helper.MaxInt/t.Args[0].Int:
		count, operands = count*t.Args[0].Int, t.Args[1:]
	default:
		return append(sum, summand{count: count, term: t})
	}
	for _, operand := range operands {
		sum = g.addSummands(sum, count, operand, of)
	}
	return sum
}

func isCount(t *term.Term) bool { return t.Op == term.NumberConstant && t.Int > 0 }

func (g *Generator) multiset(t *term.Term, of *colors) code { return g.sum(g.summands(t, of), of) }

func (g *Generator) sum(summands []summand, of *colors) code {
	if len(summands) == 0 {
		return g.empty(of)
	}
	codes := make([]code, len(summands))
	for i, s := range summands {
		codes[i] = g.summandCode(s, of)
	}
	return infix("++", additive, codes...)
}

func (g *Generator) summandCode(s summand, of *colors) code {
	if s.token {
		token := g.summandToken(s, of).at(application)
		if strings.HasPrefix(token, "~") {
			token = "(" + token + ")" // or `~ would be one name
		}
		return code{integer(s.count) + "`" + token, coefficient}
	}
	multiset := g.compound(s.term, of)
	if s.count > 1 {
		return scale(atom(integer(s.count)), multiset)
	}
	return multiset
}

func (g *Generator) summandToken(s summand, of *colors) code {
	if s.hidden {
		return apply(g.helper(helper.Identity, ""), g.token(s.term, of))
	}
	return g.token(s.term, of)
}

func scale(factor, multiset code) code {
	return code{factor.at(application) + " ** " + multiset.at(coefficient), multiplicative}
}

// empty has a type at a place of lists, where the bare word would be one token, the empty list.
func (g *Generator) empty(of *colors) code {
	if of.isList() {
		return atom("(empty : " + g.colorSet(of) + " ms)")
	}
	return atom("empty")
}

// compound translates a multiset that is no plain sum.
func (g *Generator) compound(t *term.Term, of *colors) code {
	switch t.Op {
	case term.All:
		return code{g.ColorSet(t.Sort) + ".all()", application}
	case term.Subtract:
		rest := g.multiset(term.New(term.Add, t.Args[1:]...), of)
		return apply(g.helper(helper.Minus, ""), tuple(g.multiset(t.Args[0], of).text, rest.text))
	case term.NumberOf, term.ScalarProduct:
		// CPN Tools would take n`x for a pattern, though it cannot bind x when n is a variable, or zero.
		scaled := g.multiset(term.New(term.Add, t.Args[1:]...), of)
		if condition := t.Args[0].Condition(); condition != nil {
			return ifThenElse(g.condition(condition), scaled, g.empty(of))
		}
		return scale(g.value(t.Args[0], g.basic(term.Integer)), scaled)
	case term.Tuple:
		return g.cartesian(t, of)
	}
	return g.plain(t, g.sortOf(t))
}

// cartesian translates a tuple that has multisets inside.
func (g *Generator) cartesian(t *term.Term, of *colors) code {
	whole, size := true, 1
	for i, arg := range t.Args {
		whole = whole && arg.Op == term.All && g.colors(arg.Sort).shape == of.parts[i].shape
		size = min(size*len(g.summands(arg, of.parts[i])), largestExpansion+1)
	}
	if whole {
		return code{g.colorSet(of) + ".all()", application}
	}
	at := 0
	for !g.isMultiset(t.Args[at], of.parts[at]) {
		at++
	}
	with := func(part *term.Term) *term.Term {
		return t.With(slices.Concat(t.Args[:at], []*term.Term{part}, t.Args[at+1:])...)
	}
	parts := g.summands(t.Args[at], of.parts[at])
	if size <= largestExpansion && (len(parts) != 1 || parts[0].token) {
		var sum []summand
		for _, part := range parts {
			sum = g.addSummands(sum, part.count, with(part.term), of)
		}
		return g.sum(sum, of)
	}
	each := g.local(fmt.Sprintf("each%d", at+1), of.parts[at])
	body, function := with(term.Ref(each)), "ext_col"
	var mapped code
	if g.isMultiset(body, of) {
		mapped, function = g.multiset(body, of), "ext_ms"
	} else {
		mapped = g.token(body, of)
	}
	return apply(fmt.Sprintf("%s (fn %s => %s)", function, g.name(each), mapped.text), g.sum(parts, of.parts[at]))
}

// local makes a variable that needs no declaration. The prime keeps it apart from the net's own names.
func (g *Generator) local(name string, of *colors) *term.Decl {
	d := &term.Decl{Kind: term.VariableDecl, Sort: g.sortFor(of), ML: term.Spelling{Name: name + "'"}}
	g.declared[d] = true
	return d
}

// sortFor returns a sort that stands for the colours.
func (g *Generator) sortFor(c *colors) *term.Sort {
	d := &term.Decl{Kind: term.ArbitrarySort}
	g.sorts[d] = c
	return term.Named(d)
}
