package greatspn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/internal/term"
)

// class is a class of colours, or a product of classes.
type class struct {
	name string
	sort *term.Sort
	// parts has the classes of a product, and else the class itself.
	parts      []*class
	circular   bool
	colors     map[string]*term.Decl
	subclasses []*subclass
}

// subclass is a static subclass. Its members are a declared multiset.
type subclass struct {
	class   *class
	members *term.Term
}

// maxColors bounds the colours of all classes, since a range of a few bytes names each of them.
const maxColors = 1_000_000

func (r *reader) readClass(e *etree.Element) {
	if e.Tag == "color-class" {
		r.classNamed(e, attribute(e, "name"))
	}
}

// domain returns nil for a node that has no colours.
func (r *reader) domain(e *etree.Element) *class {
	if attribute(e, "domain") == "" {
		return nil
	}
	return r.classNamed(e, attribute(e, "domain"))
}

// classNamed reads a class at its first use. It returns nil only after a fault.
func (r *reader) classNamed(user *etree.Element, name string) *class {
	s := r.symbols[name]
	switch {
	case s == nil || s.Tag != "color-class":
		r.fail(user, "%.40q is no colour class", name)
		return nil
	case s.class != nil:
		return s.class
	case s.reading || r.depth >= r.nesting:
		r.fail(s.Element, "the class %q is defined in terms of itself, or of too many others", name)
		return nil
	}
	s.reading = true
	r.depth++
	defer func() { r.depth-- }()
	c := &class{name: name, colors: map[string]*term.Decl{}}
	decl := &term.Decl{Kind: term.NamedSort, ID: name, Name: name}
	c.sort = term.Named(decl)
	p := r.parser(s.Element, "definition", nil)
	if strings.Contains(p.text, "{") {
		decl.Sort = p.enumeration(c)
	} else {
		decl.Sort = p.product(c)
	}
	p.finish()
	if p.failed {
		return nil
	}
	r.ML.Name([]*term.Decl{decl})
	r.ML.Declare(decl)
	r.CheckML(r.lines[s.Element])
	s.class = c
	return c
}

func (p *parser) product(c *class) *term.Sort {
	sort := &term.Sort{Kind: term.Product}
	for more := true; more; more = p.take("*") {
		part := p.classNamed(p.element, p.name())
		if part == nil || len(part.parts) > 1 {
			p.fail("a product needs simple classes")
			break
		}
		c.parts, sort.Parts = append(c.parts, part), append(sort.Parts, part.sort)
	}
	if len(c.parts) < 2 {
		p.unexpected(`"*"`)
	}
	return sort
}

func (p *parser) enumeration(c *class) *term.Sort {
	c.parts = []*class{c}
	for slices.Contains([]string{"circular", "ordered", "unordered", "enum", "agent"}, p.token) {
		c.circular = c.circular || p.token == "circular" || p.token == "ordered"
		p.next()
	}
	sort := &term.Sort{Kind: term.FiniteEnumeration}
	if c.circular {
		sort.Kind = term.CyclicEnumeration
	}
	for more := true; more; more = p.take("+") {
		members := term.New(term.Add)
		for _, name := range p.colorNames() {
			if c.colors[name] != nil {
				p.fail("the colour %q occurs twice", name)
			}
			c.colors[name] = &term.Decl{Kind: term.Constant, ID: name, Name: name, Owner: sort}
			p.colors[name] = cmp.Or(p.colors[name], c)
			sort.Constants, members.Args = append(sort.Constants, c.colors[name]), append(members.Args,
				term.Ref(c.colors[name]))
		}
		sub := &subclass{c, members}
		c.subclasses = append(c.subclasses, sub)
		if p.take("is") {
			name := p.name()
			sub.members = term.Ref(&term.Decl{Kind: term.NamedOperator, Name: name, Terms: []*term.Term{members}})
			p.subclasses[name] = sub
		}
	}
	return sort
}

// colorNames reads {a, b} or c{1..N}.
func (p *parser) colorNames() (names []string) {
	prefix := ""
	if p.token != "{" {
		prefix = p.name()
	}
	p.expect("{")
	if after := strings.TrimSpace(p.rest); prefix == "" && !strings.HasPrefix(after, "..") {
		for more := true; more; more = p.take(",") {
			names = append(names, p.name())
		}
		p.expect("}")
		return names
	}
	first := p.integer(p.sum(nil))
	p.expect("..")
	last := p.integer(p.sum(nil))
	p.expect("}")
	if last-first >= int64(maxColors-p.declaredColors) {
		p.fail("the classes have more than %d colours", maxColors)
	}
	for i := first; i <= last && !p.failed; i++ {
		names = append(names, prefix+strconv.FormatInt(i, 10))
	}
	p.declaredColors += len(names)
	return names
}
