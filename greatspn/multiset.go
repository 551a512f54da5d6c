package greatspn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/term"
)

// multisetOf returns the term of a value that must be a multiset of the domain.
func (p *parser) multisetOf(domain *class, v value) *term.Term {
	p.as(multiset, v)
	if !p.failed && !slices.Equal(v.class.parts, domain.parts) {
		p.fail("expected a multiset of %s, found one of %s", domain.name, v.class.name)
	}
	if p.failed {
		return term.New(term.Add)
	}
	return v.term
}

// multisetSum adds all before it subtracts, since a subtraction stops at zero.
func (p *parser) multisetSum(first value) value {
	added, subtracted := []*term.Term{first.term}, []*term.Term(nil)
	for p.token == "+" || p.token == "-" {
		into := &added
		if p.token == "-" {
			into = &subtracted
		}
		p.next()
		*into = append(*into, p.multisetOf(first.class, p.summand(first.class)))
	}
	if len(added) > 1 {
		first.term = term.New(term.Add, added...)
	}
	if subtracted != nil {
		first.term = term.New(term.Subtract, first.term, term.New(term.Add, subtracted...))
	}
	return first
}

// tuples reads [condition]<sets>[filter], after a coefficient that may be nil.
func (p *parser) tuples(domain *class, coefficient *term.Term) value {
	var condition *term.Term
	if p.take("[") {
		condition = p.as(truth, p.expression(nil))
		p.expect("]")
	}
	v := p.tuple(domain)
	if p.failed {
		return nothing()
	}
	if p.take("[") {
		v.term = p.filter(v)
		p.expect("]")
	}
	if coefficient != nil {
		v.term = term.New(term.ScalarProduct, coefficient, v.term)
	}
	if condition != nil {
		v.term = term.New(term.ScalarProduct, term.Indicator(condition), v.term)
	}
	return v
}

// tuple reads the product of the sets in angle brackets. Without a domain, their colours must tell it.
func (p *parser) tuple(domain *class) value {
	p.expect("<")
	found := &class{sort: &term.Sort{Kind: term.Product}, name: "another domain"}
	product := term.New(term.Tuple)
	single := true
	whole := true
	for more := true; more; more = p.take(",") {
		var part *class
		if domain != nil && len(found.parts) < len(domain.parts) {
			part = domain.parts[len(found.parts)]
		}
		v := p.setExpression(part)
		if p.failed {
			return nothing()
		}
		found.parts, found.sort.Parts = append(found.parts, v.class), append(found.sort.Parts, v.class.sort)
		product.Args = append(product.Args, v.term)
		single, whole = single && v.kind == color, whole && v.term.Op == term.All
	}
	p.expect(">")
	if domain != nil && len(found.parts) != len(domain.parts) {
		p.fail("a tuple of %s has %s", domain.name, phrase.Count(len(domain.parts), "part"))
	}
	v := value{kind: multiset, term: product, class: cmp.Or(domain, found)}
	if len(product.Args) == 1 {
		v.term = product.Args[0]
	}
	switch {
	case whole:
		v.term = &term.Term{Op: term.All, Sort: v.class.sort}
	case single:
		v.term = term.New(term.NumberOf, term.Number(1), v.term)
	case len(product.Args) > 1:
		// The generator takes a tuple of sets for a multiset only where the sort of its tokens is known.
		v.term = term.New(term.Add, &term.Term{Op: term.Empty, Sort: v.class.sort}, product)
	}
	return v
}

// filter keeps those tuples of a multiset for which the condition holds.
func (p *parser) filter(v value) *term.Term {
	outer := p.filtered
	defer func() { p.filtered = outer }()
	p.filtered = nil
	var names []string
	for i, part := range v.class.parts {
		names = append(names, fmt.Sprintf("at%d'", i))
		decl := &term.Decl{Kind: term.VariableDecl, Sort: part.sort, ML: term.Spelling{Name: names[i]}}
		p.ML.Given("", []*term.Decl{decl})
		p.filtered = append(p.filtered, value{kind: color, term: term.Ref(decl), class: part})
	}
	condition := p.as(truth, p.expression(nil))
	if p.failed {
		return v.term
	}
	condition.Walk(func(t *term.Term) {
		if t.Op == term.UserOperator && p.settable[t.Decl] {
			p.fold(t)
		}
	})
	function := fmt.Sprintf("List.filter (fn (%s) => %s)", strings.Join(names, ", "), p.ML.Condition(condition))
	bag := &term.Sort{Kind: term.Multiset, Parts: []*term.Sort{v.class.sort}}
	return p.applyML(function, bag, bag, v.term)
}

// asSet makes a multiset of a single colour.
func asSet(v value) *term.Term {
	if v.kind == color {
		return term.New(term.NumberOf, term.Number(1), v.term)
	}
	return v.term
}

// setExpression reads one part of a tuple, in which + and - work on sets. Here and below, c is nil if it is not known.
func (p *parser) setExpression(c *class) value {
	v := p.colorSet(c)
	for length := 0; p.token == "+" || p.token == "-"; length++ {
		union := p.token == "+"
		p.next()
		p.limitChain(length)
		other := asSet(p.colorSet(v.class))
		rest := term.New(term.Subtract, asSet(v), other)
		if union {
			rest = term.New(term.Add, rest, other)
		}
		v = value{kind: multiset, term: rest, class: v.class}
	}
	return v
}

// colorSet reads a colour, a subclass or a whole class.
func (p *parser) colorSet(c *class) value {
	v := value{kind: multiset, class: c}
	named := p.symbols[p.token]
	switch {
	case c != nil && p.take("All"):
		v.term = &term.Term{Op: term.All, Sort: c.sort}
	case named != nil && named.Tag == "color-class" && named.class != nil && len(named.class.parts) == 1:
		p.next()
		v.class, v.term = named.class, &term.Term{Op: term.All, Sort: named.class.sort}
	case p.subclasses[p.token] != nil:
		sub := p.subclasses[p.name()]
		v.class, v.term = sub.class, sub.members
	case p.take("Subclass"):
		p.expect("[")
		member := p.colorOf(c)
		p.expect("]")
		if p.failed {
			return nothing()
		}
		v.class, v.term = member.class, term.New(term.Add)
		for _, sub := range member.class.subclasses {
			has := term.Indicator(term.New(term.Contains, sub.members, asSet(member)))
			v.term.Args = append(v.term.Args, term.New(term.ScalarProduct, has, sub.members))
		}
	default:
		return p.colorOf(c)
	}
	return p.ofClass(c, v)
}

func (p *parser) ofClass(c *class, v value) value {
	if c != nil && v.class != c && !p.failed {
		p.fail("expected a colour of %s, found one of %s", c.name, v.class.name)
	}
	return v
}

// colorOf reads a variable or a colour, with any steps to its neighbours.
func (p *parser) colorOf(c *class) value {
	var v value
	if p.take("@") {
		v = p.filteredPart()
	} else {
		v = p.namedColor(c, p.name())
	}
	for steps := 0; p.token == "++" || p.token == "--"; steps++ {
		op := term.Successor
		if p.token == "--" {
			op = term.Predecessor
		}
		if !v.class.circular {
			p.fail("%s needs a circular class, and %s is none", p.token, v.class.name)
		}
		p.limitChain(steps)
		p.next()
		v.term = term.New(op, v.term)
	}
	return p.ofClass(c, v)
}

func (p *parser) namedColor(c *class, name string) value {
	if c == nil || c.colors[name] == nil {
		c = p.colors[name]
	}
	s := p.symbols[name]
	switch {
	case c != nil:
		return value{kind: color, term: term.Ref(c.colors[name]), class: c}
	case s == nil || s.Tag != "color-var":
		p.fail("%.40q is no variable, colour or constant of the net", name)
	case p.transition == nil:
		p.fail("only a guard or an arc may have a variable, such as %q", name)
	case s.value != nil:
		return *s.value
	default:
		if c = p.domain(s.Element); c == nil || len(c.parts) > 1 {
			p.fail("the variable %q needs a simple class as its domain", name)
			break
		}
		decl := &term.Decl{Kind: term.VariableDecl, ID: name, Name: name, Sort: c.sort}
		s.value = &value{kind: color, term: term.Ref(decl), class: c}
		return *s.value
	}
	return nothing()
}

// filteredPart reads what follows "@": an optional class, and an optional index among the parts of that class.
func (p *parser) filteredPart() value {
	parts := p.filtered
	if p.atName() && p.token != "in" {
		name := p.name()
		parts = slices.DeleteFunc(slices.Clone(parts), func(v value) bool { return v.class.name != name })
	}
	index := int64(0)
	if p.take("[") {
		index = p.integer(p.literal())
		p.expect("]")
	}
	if index >= int64(len(parts)) {
		p.fail(`"@" stands for no part of a filtered tuple`)
		return nothing()
	}
	return parts[index]
}
