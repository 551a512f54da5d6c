package termgen

import (
	"fmt"
	"math"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// colors is a colour set with the sort that stands for it.
type colors struct {
	name   string
	kind   kind
	set    *ml.ColorSet // nil for the built-in integers, strings and truth values
	mlType ml.Type
	sort   *term.Sort
	decl   *term.Decl
	// root is the colour set that an alias or subset takes its sort from, and otherwise the colour set itself.
	root *colors
	// exact says that the sort has no other values. It is false of a union, a subset or a list with bounds.
	exact bool

	// parts are a product's components, a union's arguments (nil for a constant), the element of a list, or the
	// numbers of an index.
	parts []*colors
	// fields says where each component of a product lies in an ML value, and labels names a record's in that order.
	fields    []int
	labels    []string
	constants []*term.Decl
	low, high int64
	// divided is what a partition divides.
	divided *colors

	// The domain, once it was asked for.
	values        []ml.Value
	constantTerms []*term.Term
	positions     valueIndex
}

type kind int

const (
	opaqueKind kind = iota // the standard has no such sort
	dotKind
	booleanKind
	integerKind
	stringKind
	enumerationKind
	indexKind
	productKind
	unionKind
	listKind
	multisetKind
	listedKind // in a symmetric net, an enumeration of the values of any other finite colour set
)

func builtIn(name string, k kind, sort term.SortKind, mlType ml.Type) *colors {
	c := &colors{
		name: name, kind: k, mlType: mlType, sort: &term.Sort{Kind: sort}, exact: true, low: math.MinInt64,
		high: math.MaxInt64,
	}
	c.root = c
	return c
}

func (c *colors) isRange() bool { return c.sort.Base().Kind == term.Range }

func (c *colors) has(n int64) bool { return c.low <= n && n <= c.high }

// isOrdered reports whether the sort is finite, and orders its values as the colour set's ord does.
func (c *colors) isOrdered() bool {
	return c.exact && (c.isRange() || c.kind == enumerationKind || c.kind == listedKind)
}

func (so *sorts) multisetOf(of *colors) *colors {
	return &colors{name: of.name + " ms", kind: multisetKind, mlType: ml.ListOf(of.mlType), parts: []*colors{of},
		sort: &term.Sort{Kind: term.Multiset, Parts: []*term.Sort{of.sort}}, exact: of.exact}
}

// fits reports whether a term of some colours can stand for the same ML value of others.
func (so *sorts) fits(have, want *colors) bool {
	switch {
	case have.root != nil && have.root == want.root:
		return true
	case have.kind != want.kind || len(have.parts) != len(want.parts) || so.symmetric && have.kind != multisetKind:
		return false
	}
	switch have.kind {
	case dotKind, booleanKind, integerKind, stringKind:
		return true
	case productKind, listKind, multisetKind:
		for i, part := range have.parts {
			if !so.fits(part, want.parts[i]) || have.kind == productKind && have.fields[i] != want.fields[i] {
				return false
			}
		}
		return true
	}
	return false
}

// colors returns the colours of a set, declaring its sort at the first use.
func (so *sorts) colors(set *ml.ColorSet) *colors {
	if c := so.colorSets[set]; c != nil {
		return c
	}
	if so.symmetric && set.Form == syntax.AliasForm {
		return so.colors(set.Base)
	}
	c := &colors{name: set.Name, set: set, mlType: set.Type, exact: true}
	c.root, so.colorSets[set] = c, c
	decl := so.symbol(term.NamedSort, set.Name)
	decl.ML.Timed = set.Timed
	if so.symmetric {
		decl.Sort = so.symmetricSort(c)
	} else if so.recorded[set.Name].Kind != string(term.ArbitrarySort) || set.Form != syntax.UnitForm {
		decl.Sort = so.sort(c, &decl.ML)
	}
	c.sort = term.Named(decl)
	if decl.Sort == nil {
		c.kind, decl.Kind = opaqueKind, term.ArbitrarySort
	}
	if !so.symmetric || c.kind != opaqueKind {
		c.decl, so.decls = decl, append(so.decls, decl)
	}
	return c
}

// symbol returns a declaration under the id and name that it had in PNML, if it came from there.
func (so *sorts) symbol(kind term.DeclKind, name string) *term.Decl {
	d := &term.Decl{Kind: kind, ID: name, Name: name, ML: term.Spelling{Name: name}}
	if recorded, found := so.recorded[name]; found {
		d.ID, d.Name = recorded.ID, recorded.Name
	}
	return d
}

// sort returns the sort of a high-level net for a colour set, or nil if the standard has none.
func (so *sorts) sort(c *colors, spelling *term.Spelling) *term.Sort {
	switch set := c.set; set.Form {
	case syntax.UnitForm:
		c.kind = dotKind
		return &term.Sort{Kind: term.Dot}
	case syntax.BoolForm:
		c.kind = booleanKind
		return so.booleans.sort
	case syntax.StringForm:
		c.kind, c.exact = stringKind, !set.Restricted()
		return so.strings.sort
	case syntax.IntForm, syntax.IntInfForm:
		return so.integerSort(c)
	case syntax.IndexForm:
		numbers := builtIn(c.name, integerKind, term.Range, ml.Int)
		numbers.set = set
		numbers.sort = so.integerSort(numbers)
		c.kind, c.parts = indexKind, []*colors{numbers}
		spelling.Form, spelling.Labels = term.Index, []string{set.Constructors[0].Name}
		return numbers.sort
	case syntax.EnumForm:
		c.kind = enumerationKind
		return so.enumeration(c)
	case syntax.ProductForm, syntax.RecordForm:
		if set.Form == syntax.RecordForm {
			spelling.Form = term.Record
			for _, component := range set.Components {
				spelling.Labels = append(spelling.Labels, component.Label)
			}
		}
		return so.product(c)
	case syntax.UnionForm:
		return so.union(c, spelling)
	case syntax.ListForm:
		element, sort := so.colors(set.Base), term.List
		c.kind = listKind
		if so.recorded[c.name].Kind == string(term.Multiset) {
			c.kind, sort = multisetKind, term.Multiset
		}
		c.parts, c.exact = []*colors{element}, element.exact && set.Length == nil
		return &term.Sort{Kind: sort, Parts: []*term.Sort{element.sort}}
	case syntax.AliasForm, syntax.SubsetForm:
		base := so.colors(set.Base)
		*c = *base
		c.name, c.set = set.Name, set
		c.exact = base.exact && set.Form == syntax.AliasForm
		c.values, c.constantTerms = nil, nil
		c.positions = nil
		return base.sort
	}
	return nil
}

func (so *sorts) integerSort(c *colors) *term.Sort {
	c.kind = integerKind
	c.low, c.high = math.MinInt64, math.MaxInt64
	bounds := c.set.Bounds
	if bounds == nil || !bounds.Low.IsSmall() || !bounds.High.IsSmall() {
		c.exact = bounds == nil
		return so.integers.sort
	}
	c.low, c.high = bounds.Low.Int(), bounds.High.Int()
	if c.high == helper.MaxInt && c.set.Form != syntax.IndexForm && (c.low == 0 || c.low == 1) {
		return term.Number(c.low).Sort
	}
	return &term.Sort{Kind: term.Range, Start: c.low, End: c.high}
}

func (so *sorts) enumeration(c *colors) *term.Sort {
	sort := &term.Sort{Kind: term.CyclicEnumeration}
	if !so.symmetric && so.recorded[c.name].Kind == string(term.FiniteEnumeration) {
		sort.Kind = term.FiniteEnumeration
	}
	for _, constructor := range c.set.Constructors {
		c.constants = append(c.constants, so.symbol(term.Constant, constructor.Name))
	}
	sort.Constants = c.constants
	return sort
}

func (so *sorts) product(c *colors) *term.Sort {
	sort := &term.Sort{Kind: term.Product}
	c.kind = productKind
	if c.set.Form == syntax.RecordForm {
		c.labels = make([]string, len(c.set.Components))
	}
	for _, component := range c.set.Components {
		part := so.colors(component.ColorSet)
		c.parts = append(c.parts, part)
		c.fields = append(c.fields, component.Index)
		c.exact = c.exact && part.exact
		if c.labels != nil {
			c.labels[component.Index] = component.Label
		}
		switch {
		case so.symmetric && (part.kind == opaqueKind || len(sort.Parts) > widestProduct):
			return nil
		case so.symmetric && part.kind == productKind:
			sort.Parts = append(sort.Parts, part.sort.Base().Parts...)
		default:
			sort.Parts = append(sort.Parts, part.sort)
		}
	}
	return sort
}

// widestProduct ends the flattening of products that double with each declaration.
const widestProduct = 1000

// union is a product of the constructor and a slot for each argument. The slots not in use hold a fixed value.
func (so *sorts) union(c *colors, spelling *term.Spelling) *term.Sort {
	sort := &term.Sort{Kind: term.Product, Parts: []*term.Sort{so.enumeration(c)}}
	var labels []string
	for _, component := range c.set.Components {
		var part *colors
		if component.ColorSet != nil {
			if part = so.colors(component.ColorSet); so.filler(part) == nil {
				return nil
			}
			sort.Parts, labels = append(sort.Parts, part.sort), append(labels, component.Label)
		}
		c.parts = append(c.parts, part)
	}
	if labels == nil {
		c.kind, c.parts = enumerationKind, nil
		return sort.Parts[0]
	}
	c.kind, c.exact = unionKind, false
	spelling.Form, spelling.Labels = term.Union, labels
	return sort
}

// symmetricSort returns a sort that the contest's tools know, or nil if the colour set is too large for that.
func (so *sorts) symmetricSort(c *colors) *term.Sort {
	switch c.set.Form {
	case syntax.UnitForm:
		c.kind = dotKind
		return &term.Sort{Kind: term.Dot}
	case syntax.EnumForm:
		c.kind = enumerationKind
		return so.enumeration(c)
	case syntax.ProductForm, syntax.RecordForm:
		return so.product(c)
	case syntax.IntForm, syntax.IntInfForm:
		// Some tools cannot read a negative bound.
		if sort := so.integerSort(c); sort.Kind == term.Range && sort.Start >= 0 {
			return sort
		}
	}
	sort := &term.Sort{Kind: term.CyclicEnumeration}
	c.kind, c.exact = listedKind, true
	for i, v := range so.valuesOf(c) {
		c.constants = append(c.constants, &term.Decl{
			Kind: term.Constant, ID: fmt.Sprintf("%s_%d", c.name, i+1), Name: c.set.Format(v),
		})
	}
	sort.Constants = c.constants
	if c.constants == nil {
		return nil
	}
	return sort
}
