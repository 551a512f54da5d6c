package mlgen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/term"
)

// colors is a sort, with the name by which it was reached if it has one.
type colors struct {
	*shape
	name string
}

// shape is a sort without its name. Equal sorts have one shape.
type shape struct {
	// kind is never a user sort. All enumerations and partitions are cyclic enumerations, and all numbers integers.
	kind      term.SortKind
	parts     []*colors
	constants []*term.Decl
	byID      map[string]*term.Decl
	low, high int64
	spelling  term.Spelling // of a record, index or union
	// size counts the values. It is infinite where CPN ML cannot enumerate them.
	size      float64
	firstName string
	// classify names a partition's function from a value of base to its class.
	classify string
	base     *colors
}

const (
	enumeration = term.CyclicEnumeration
	infinite    = math.MaxFloat64
)

func (g *Generator) intern(s shape) *colors {
	key := fmt.Sprintf("%s %d %d", s.kind, s.low, s.high)
	for _, part := range s.parts {
		key += fmt.Sprintf(" %p", part.shape)
	}
	if g.shapes[key] == nil {
		g.shapes[key] = &s
	}
	return &colors{shape: g.shapes[key]}
}

func (g *Generator) basic(kind term.SortKind) *colors {
	if s := g.shapes[string(kind)]; s != nil {
		return &colors{shape: s}
	}
	s := shape{kind: kind, size: infinite}
	switch kind {
	case term.Dot:
		s.size = 1
	case term.Bool:
		s.size = 2
	case term.Integer:
		s.low, s.high = math.MinInt64, math.MaxInt64
	case term.Natural:
		s.kind, s.high = term.Integer, helper.MaxInt
	case term.Positive:
		s.kind = term.Integer
		s.low = 1
		s.high = helper.MaxInt
	}
	g.shapes[string(kind)] = &s
	return &colors{shape: &s}
}

func (g *Generator) collection(kind term.SortKind, of *colors) *colors {
	return g.intern(shape{kind: kind, parts: []*colors{of}, size: infinite})
}

func (g *Generator) product(parts []*colors) *colors {
	switch len(parts) {
	case 0:
		return g.basic(term.Dot)
	case 1:
		return parts[0]
	}
	size := 1.0
	for _, part := range parts {
		size = min(size*part.size, infinite)
	}
	return g.intern(shape{kind: term.Product, parts: parts, size: size})
}

func (g *Generator) enumeration(constants []*term.Decl) *shape {
	if len(constants) == 0 {
		g.fail("an enumeration has no constants, and a colour set cannot be empty")
		return g.basic(term.Dot).shape
	}
	s := &shape{kind: enumeration, constants: constants, size: float64(len(constants)), byID: map[string]*term.Decl{}}
	for _, constant := range constants {
		s.byID[constant.ID] = constant
	}
	return s
}

func (g *Generator) colors(s *term.Sort) *colors {
	switch s.Kind {
	case term.UserSort:
		return g.namedSort(s.Decl)
	case term.Range:
		if s.Start > s.End {
			g.fail("the range from %d to %d has no values, and a colour set cannot be empty", s.Start, s.End)
		}
		return g.intern(shape{
			kind: term.Integer, low: s.Start, high: s.End, size: float64(s.End) - float64(s.Start) + 1,
		})
	case term.CyclicEnumeration, term.FiniteEnumeration:
		if g.owners[s] == nil {
			g.owners[s] = g.enumeration(s.Constants)
		}
		return &colors{shape: g.owners[s]}
	case term.List, term.Multiset:
		return g.collection(s.Kind, g.colors(s.Parts[0]))
	case term.Product:
		parts := make([]*colors, len(s.Parts))
		for i, part := range s.Parts {
			parts[i] = g.colors(part)
		}
		return g.product(parts)
	}
	return g.basic(s.Kind)
}

func (g *Generator) namedSort(d *term.Decl) *colors {
	if c := g.sorts[d]; c != nil {
		return c
	}
	var c colors
	switch d.Kind {
	case term.NamedSort:
		c = g.respell(*g.colors(d.Sort), d)
	case term.Partition:
		c.shape = g.enumeration(d.Parts)
	default:
		c.shape = &shape{kind: term.Dot, size: 1}
	}
	if !g.declared[d] {
		definition := c.name
		if definition == "" && c.kind == enumeration {
			definition = c.firstName // constants can be declared only once
		}
		if definition == "" {
			definition = g.definition(c.shape)
		}
		if d.ML.Timed {
			definition += " timed"
		}
		g.emit(cpn.ColorSet, d, "colset %s = %s;", g.name(d), definition)
	}
	c.name = g.name(d)
	if c.firstName == "" {
		c.firstName = c.name
	}
	g.sorts[d] = &c
	if d.Kind == term.Partition && c.kind == enumeration {
		g.declareClassifier(d, &c)
	}
	return &c
}

// respell makes a product or range the record, union or index that it stands for, if it still has that shape.
func (g *Generator) respell(c colors, d *term.Decl) colors {
	labels := len(d.ML.Labels)
	s := *c.shape
	switch form := d.ML.Form; {
	case form == term.Record && labels == 1 && d.Sort.Kind == term.Product && len(d.Sort.Parts) == 1:
		s = shape{kind: term.Product, parts: []*colors{new(c)}, size: c.size}
	case form == term.Record && s.kind == term.Product && labels == len(s.parts):
	case form == term.Union && s.kind == term.Product && labels == len(s.parts)-1 && s.parts[0].kind == enumeration:
		for _, constructor := range s.parts[0].constants {
			g.declared[constructor] = true
		}
	case form == term.Index && s.kind == term.Integer && labels == 1:
	default:
		return c
	}
	s.spelling, s.firstName = d.ML, ""
	return colors{shape: &s}
}

func (g *Generator) declareClassifier(d *term.Decl, partition *colors) {
	partition.base = g.colors(d.Sort)
	if partition.classify = helper.Classifier(partition.name); g.declared[d] && g.inText[partition.classify] {
		return
	}
	partition.classify = g.scope.Name(partition.classify, mlname.Value)
	var body strings.Builder
	for i, element := range d.Parts {
		if i < len(d.Parts)-1 {
			fmt.Fprintf(&body, "if mem [%s] x' then %s\n  else ", g.values(element.Terms, partition.base),
				g.name(element))
		} else {
			body.WriteString(g.name(element))
		}
	}
	g.emit(cpn.ML, nil, "fun %s (x' : %s) =\n  %s;", partition.classify, g.colorSet(partition.base), &body)
}

// definition is what follows the equals sign in a colour set's declaration.
func (g *Generator) definition(s *shape) string {
	var parts []string
	for i, part := range s.parts {
		if i > 0 || s.spelling.Form != term.Union {
			parts = append(parts, g.colorSet(part))
		}
	}
	labels := s.spelling.Labels
	switch {
	case s.spelling.Form == term.Index:
		return fmt.Sprintf("index %s with %s..%s", labels[0], integer(s.low), integer(s.high))
	case s.spelling.Form == term.Record:
		for i := range parts {
			parts[i] = labels[i] + " : " + parts[i]
		}
		return "record " + strings.Join(parts, " * ")
	case s.spelling.Form == term.Union:
		constructors := g.names(s.parts[0].constants)
		for i, name := range constructors {
			if slot := slices.Index(labels, name); slot >= 0 {
				constructors[i] += " : " + parts[slot]
			}
		}
		return "union " + strings.Join(constructors, " + ")
	case s.kind == enumeration:
		return "with " + strings.Join(g.names(s.constants), " | ")
	case s.kind == term.Product:
		return "product " + strings.Join(parts, " * ")
	case len(parts) == 1:
		return "list " + parts[0]
	case s.kind == term.Integer && s.low != math.MinInt64:
		return fmt.Sprintf("int with %s..%s", integer(s.low), integer(s.high))
	}
	return map[term.SortKind]string{
		term.Dot: "unit", term.Bool: "bool", term.Integer: "int", term.String: "string",
	}[s.kind]
}

func (g *Generator) names(decls []*term.Decl) []string {
	names := make([]string, len(decls))
	for i, d := range decls {
		names[i] = g.name(d)
	}
	return names
}

// colorSet returns the name of a colour set, declaring one for a sort that has none.
func (g *Generator) colorSet(c *colors) string {
	switch {
	case c.name != "":
		return c.name
	case c.kind == term.Dot:
		if !g.inText[Unit] {
			g.inText[Unit] = true
			g.emit(cpn.ColorSet, nil, "colset %s = unit;", Unit)
		}
		return Unit
	case c.firstName == "":
		definition := g.definition(c.shape)
		c.firstName = g.scope.Name(g.suggestName(c.shape), mlname.ColorSet)
		var source *term.Decl
		if c.kind == term.Multiset { // which its ML does not tell from a list
			source = &term.Decl{
				Kind: term.NamedSort, ID: c.firstName, Name: c.firstName, Sort: &term.Sort{Kind: c.kind},
				ML: term.Spelling{Name: c.firstName},
			}
		}
		g.emit(cpn.ColorSet, source, "colset %s = %s;", c.firstName, definition)
	}
	return c.firstName
}

func (g *Generator) suggestName(s *shape) string {
	const longest = 60
	var parts []string
	for _, part := range s.parts {
		parts = append(parts, g.colorSet(part))
	}
	name := strings.Join(parts, "x")
	name = name[:min(len(name), longest)]
	switch {
	case s.kind == term.Product:
		return name
	case s.kind == term.List:
		return name + "List"
	case s.kind == term.Multiset:
		return name + "Bag"
	case s.kind == enumeration:
		return "ENUM"
	case s.kind != term.Integer:
		return strings.ToUpper(string(s.kind))
	case s.size != infinite:
		return strings.ReplaceAll(fmt.Sprintf("Range%d_%d", s.low, s.high), "-", "m")
	case s.low == 0:
		return "NAT"
	case s.low == 1:
		return "POS"
	}
	return "INT"
}

func (g *Generator) typeName(c *colors) string {
	if c.kind == term.Multiset && c.name == "" {
		return g.typeName(c.parts[0]) + " ms"
	}
	return g.colorSet(c)
}

// anyValue stands in for the result of an operator that has no definition.
func (g *Generator) anyValue(c *colors) string {
	switch {
	case c.size != infinite:
		return g.colorSet(c) + ".col 0"
	case c.kind == term.Integer:
		return integer(max(c.low, 0))
	case c.kind == term.String:
		return `""`
	case c.kind == term.Product:
		// A constant for each product keeps nested ones from doubling the text.
		wanted := "any_" + g.colorSet(c)
		if g.helpers[wanted] == "" {
			parts := make([]string, len(c.parts))
			for i, part := range c.parts {
				parts[i] = g.anyValue(part)
			}
			g.helpers[wanted] = g.scope.Name(wanted, mlname.Value)
			g.emit(cpn.ML, nil, "val %s = %s;", g.helpers[wanted], tuple(parts...).text)
		}
		return g.helpers[wanted]
	}
	return "[]"
}
