package termgen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// ParameterKey is the name under which a [Symbol] is recorded for a parameter of a function.
func ParameterKey(function, parameter string) string { return function + "." + parameter }

func parameters(p syntax.Pattern) []syntax.Pattern {
	if tuple, ok := p.(*syntax.TuplePattern); ok && len(tuple.Items) > 0 {
		return tuple.Items
	}
	return []syntax.Pattern{p}
}

// typeColors returns the colours that a type annotation names, or nil.
func (g *generator) typeColors(t syntax.Type, number int) *colors {
	named, ok := t.(*syntax.NamedType)
	if !ok {
		return nil
	}
	if d := g.globals[structureKey(named.Name.String())]; d != nil && d.set != nil && d.number < number &&
		len(named.Args) == 0 {
		return g.colors(d.set)
	}
	if named.Name.String() == "ms" && len(named.Args) == 1 {
		if of := g.typeColors(named.Args[0], number); of != nil {
			return g.multisetOf(of)
		}
	}
	return nil
}

// operator declares a function or constant as an operator, if annotations give the colour sets of its parameters
// and result and its body has a term. Others are inlined where they are used.
func (g *generator) operator(
	name *syntax.Ident, params []syntax.Pattern, resultType syntax.Type, body syntax.Expr, number int,
) term.Declarations {
	result := g.typeColors(resultType, number)
	if _, err := g.env.Check(name, nil); err != nil || result == nil || !syntax.IsIdentifier(name.Name) {
		return nil
	}
	decl, inside := g.symbol(term.NamedOperator, name.Name), &scope{declaration: number}
	var sets []*colors
	for i, p := range params {
		typed, ok := p.(*syntax.TypedPattern)
		if !ok || g.typeColors(typed.Type, number) == nil {
			return nil
		}
		set := g.typeColors(typed.Type, number)
		parameter := &term.Decl{Kind: term.VariableDecl, Name: "x" + strconv.Itoa(i+1), Sort: set.sort}
		if id, ok := typed.Pattern.(*syntax.Ident); ok && !g.isConstructor(id.Name) {
			parameter.Name, inside = id.Name, inside.with(id.Name,
				&node{op: ready, term: term.Ref(parameter), set: set, open: true})
		} else if _, ok := typed.Pattern.(*syntax.Wildcard); !ok {
			return nil
		}
		parameter.ID = ParameterKey(name.Name, parameter.Name)
		if recorded, found := g.recorded[parameter.ID]; found {
			parameter.ID, parameter.Name = recorded.ID, recorded.Name
		}
		decl.Parts, sets = append(decl.Parts, parameter), append(sets, set)
	}
	if recorded := g.recorded[name.Name]; recorded.Kind == string(term.ArbitraryOperator) && recorded.Unedited {
		decl.Kind, decl.Sort = term.ArbitraryOperator, result.sort
	} else if def, err := g.translate(func() *term.Term {
		return g.definition(name, body, inside, result)
	}); err == nil {
		decl.Terms = []*term.Term{def}
	} else {
		return nil
	}
	g.parameters[decl] = sets
	g.globals[name.Name].value = func() *node { return g.operatorNode(decl, result) }
	return term.Declarations{decl}
}

func (g *generator) definition(name *syntax.Ident, body syntax.Expr, inside *scope, result *colors) *term.Term {
	n := *g.expand(body, inside)
	if inside.outer == nil {
		n.source = name
	}
	options := g.value(&n, result)
	if len(options) != 1 || !isTrue(options[0].when) {
		g.fail("it has a conditional")
		return nil
	}
	return options[0].term
}

func (g *generator) operatorNode(decl *term.Decl, result *colors) *node {
	applied := func(args ...*node) *node {
		n := operation(term.UserOperator, args...).in(result)
		n.term = term.Ref(decl)
		return n
	}
	if len(decl.Parts) == 0 {
		return applied()
	}
	return callable(func(arg *node) *node {
		args := []*node{arg}
		if len(decl.Parts) > 1 {
			args = make([]*node, len(decl.Parts))
			for i := range args {
				args[i] = g.field(arg, strconv.Itoa(i+1))
			}
		}
		return applied(args...)
	})
}

// restorePartition makes an enumeration the partition that it came from, with the classes that its function gives now.
func (g *generator) restorePartition(c *colors) {
	classifier := g.globals[helper.Classifier(c.name)]
	base, err := g.env.ColorSet(g.recorded[c.name].Divides)
	if g.recorded[c.name].Kind != string(term.Partition) || c.set.Form != syntax.EnumForm || classifier == nil ||
		err != nil {
		return
	}
	divided, members := g.colors(base), make([][]*term.Term, len(c.constants))
	classify, err := syntax.ParseExpr(fmt.Sprintf("List.map %s (%s.all ())", helper.Classifier(c.name), base.Name))
	if err != nil || divided.root == c {
		return
	}
	g.reset()
	defer g.reset()
	if g.domain(divided) == nil {
		return
	}
	for _, r := range g.evaluate(classify, ml.ListOf(c.mlType)) {
		for i, class := range slices.Collect(r.value.All())[:min(int(r.value.Len()), len(divided.values))] {
			members[class.Tag()] = append(members[class.Tag()], divided.constantTerms[i])
		}
	}
	if slices.ContainsFunc(members, func(class []*term.Term) bool { return class == nil }) {
		return
	}
	c.divided = divided
	c.decl.Kind = term.Partition
	c.decl.Sort = divided.sort
	c.decl.Parts = c.constants
	for i, element := range c.constants {
		element.Kind, element.Terms = term.PartitionElement, members[i]
	}
	classifier.value = func() *node {
		return callable(func(x *node) *node {
			n := operation(term.PartitionElementOf, x).in(c)
			n.term = &term.Term{Op: n.op, Decl: c.decl}
			return n
		})
	}
}
