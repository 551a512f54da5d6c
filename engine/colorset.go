package engine

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// ColorSet is a colour set of a net. Its methods that make a [Value] fail if the value would not be in the set.
type ColorSet core.ColorSet

// Kind is the shape of a colour set's values. An alias or a subset has the kind of its base.
type Kind string

// The kinds of colour set.
const (
	UnitKind    Kind = "unit"
	BoolKind    Kind = "bool"
	IntKind     Kind = "int" // also intinf, and integer time
	RealKind    Kind = "real"
	StringKind  Kind = "string"
	EnumKind    Kind = "enum"
	IndexKind   Kind = "index"
	ProductKind Kind = "product"
	RecordKind  Kind = "record"
	UnionKind   Kind = "union"
	ListKind    Kind = "list"
)

func (n *Net) colorSetOf(set *ml.ColorSet) *ColorSet { return (*ColorSet)(n.compiled.Wrap(set)) }

func (c *ColorSet) inner() *core.ColorSet { return (*core.ColorSet)(c) }
func (c *ColorSet) raw() *ml.ColorSet     { return c.inner().Raw() }

func (c *ColorSet) related(set *ml.ColorSet) *ColorSet { return (*ColorSet)(c.inner().Net().Wrap(set)) }

// known wraps a colour that is sure to be in the set.
func (c *ColorSet) known(raw ml.Value) Value { return Value(core.NewValue(raw, c.inner())) }

func (c *ColorSet) make(raw ml.Value) (Value, error) {
	v, err := c.inner().Make(raw)
	return Value(v), err
}

func (c *ColorSet) admit(v Value) (ml.Value, error) {
	member, err := c.inner().Admit(core.Value(v))
	return member.Raw(), err
}

// Name returns the declared name.
func (c *ColorSet) Name() string { return c.raw().Name }

// Timed reports whether tokens of the colour set carry time stamps.
func (c *ColorSet) Timed() bool { return c.raw().Timed }

// Finite reports whether the colour set's values can be counted.
func (c *ColorSet) Finite() bool {
	_, finite := c.raw().Size()
	return finite
}

// Kind returns the shape of the values.
func (c *ColorSet) Kind() Kind {
	switch form := c.raw().Root().Form; {
	case form == syntax.TimeForm && c.inner().Net().Checked.Source.RealTime:
		return RealKind
	case form == syntax.TimeForm || form == syntax.IntInfForm:
		return IntKind
	default:
		return Kind(form)
	}
}

// Parts returns the colour sets of a product's parts, a record's fields, a list's elements, or the arguments of a
// union's constructors, with nil where one takes none.
func (c *ColorSet) Parts() (parts []*ColorSet) {
	root := c.raw().Root()
	if c.Kind() == ListKind {
		return []*ColorSet{c.related(root.Base)}
	}
	for _, component := range root.Components {
		parts = append(parts, c.related(component.ColorSet))
	}
	return parts
}

// Labels returns the names of a record's fields, or of the constructors of an enumeration, index or union.
func (c *ColorSet) Labels() (labels []string) {
	root := c.raw().Root()
	for _, constructor := range root.Constructors {
		labels = append(labels, constructor.Name)
	}
	if c.Kind() == RecordKind {
		for _, field := range root.Components {
			labels = append(labels, field.Label)
		}
	}
	return labels
}

func (c *ColorSet) misuse(what string) (Value, error) {
	return Value{}, fmt.Errorf("the %s colour set %s has no %s", c.Kind(), c.Name(), what)
}

// Int returns an integer, or the index colour of that number.
func (c *ColorSet) Int(n int64) (Value, error) {
	const limit = 1 << 30 // CPN ML's int has 31 bits
	switch root := c.raw().Root(); {
	case c.Kind() == IndexKind:
		return c.make(root.Constructors[0].Apply(value.Int(n)))
	case c.Kind() != IntKind || root.Form == syntax.IntForm && (n < -limit || n >= limit):
		return c.misuse(fmt.Sprint("value ", n))
	}
	return c.make(value.Int(n))
}

// Text returns a string.
func (c *ColorSet) Text(s string) (Value, error) {
	if c.Kind() != StringKind {
		return c.misuse("strings")
	}
	return c.make(value.String(s))
}

// Of returns the product, record or list of the given parts, or the unit value for none.
// A record's fields are in the order of their declaration.
func (c *ColorSet) Of(parts ...Value) (v Value, err error) {
	kind, root := c.Kind(), c.raw().Root()
	if kind == UnitKind && len(parts) == 0 {
		return c.make(value.Unit)
	}
	if kind != ListKind && (kind != ProductKind && kind != RecordKind || len(parts) != len(root.Components)) {
		return c.misuse(fmt.Sprintf("values of %d parts", len(parts)))
	}
	raws := make([]ml.Value, len(parts))
	for i, part := range parts {
		set, at := root.Base, i
		if kind != ListKind {
			set, at = root.Components[i].ColorSet, root.Components[i].Index
		}
		if part.IsValid() && part.ColorSet().raw() == set {
			raws[at] = part.raw()
		} else if raws[at], err = c.related(set).admit(part); err != nil {
			return Value{}, err
		}
	}
	if kind == ListKind {
		return c.make(value.List(raws...))
	}
	return c.make(value.Tuple(raws...))
}

// Construct returns an enumeration's constant, or a union's constructor with its argument if it takes one.
func (c *ColorSet) Construct(name string, arg ...Value) (Value, error) {
	root := c.raw().Root()
	i := slices.IndexFunc(root.Constructors, func(constructor *ml.Constructor) bool { return constructor.Name == name })
	if i < 0 || c.Kind() == IndexKind || len(arg) > 1 || root.Constructors[i].HasArg != (len(arg) == 1) {
		return c.misuse(fmt.Sprintf("constructor %s of %d arguments", name, len(arg)))
	}
	if len(arg) == 0 {
		return c.make(root.Constructors[i].Apply(value.Unit))
	}
	raw, err := c.related(root.Components[i].ColorSet).admit(arg[0])
	if err != nil {
		return Value{}, err
	}
	return c.make(root.Constructors[i].Apply(raw))
}

// Parse reads a value as [Value.String] prints it.
func (c *ColorSet) Parse(text string) (Value, error) {
	raw, err := c.raw().Parse(text)
	if err != nil {
		return Value{}, err
	}
	return c.make(raw)
}
