package colorset

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Context is what the declaration of a colour set can refer to.
type Context struct {
	Time             *types.Type
	Lookup           func(name *syntax.Ident) (*Set, error)
	Evaluate         func(e syntax.Expr, want *types.Type) (value.Value, error)
	PredicateEffects func(e syntax.Expr, of *types.Type) value.Effects
	NewThread        func() *value.Thread
	// MaxDepth bounds how deep colour sets are built on each other.
	MaxDepth int
}

type builder struct {
	Context
	*Set
	decl  *syntax.ColorSetDecl
	bound *types.Scope
}

// Declare makes a colour set, and returns it with the type and the constructors that it binds.
func Declare(d *syntax.ColorSetDecl, context Context) (*Set, *types.Scope, error) {
	s := &Set{Name: d.Name.Name, Form: d.Form, Timed: d.Timed}
	s.root = s
	s.count = sync.OnceValues(s.countColors)
	b := &builder{Context: context, Set: s, decl: d, bound: types.NewScope(nil)}
	if err := b.findParts(); err != nil {
		return nil, nil, err
	}
	if err := b.shape(); err != nil {
		return nil, nil, err
	}
	if err := b.limit(); err != nil {
		return nil, nil, err
	}
	s.Type = types.Named(s.Type, s.Name)
	s.base = s.firstColor()
	s.partCount = s.countParts()
	if s.Form == syntax.ListForm || s.Form == syntax.StringForm {
		s.sequences++
	}
	name := &types.TypeName{Type: s.Type}
	if len(s.Constructors) > 0 {
		name.Constructors = s.Type.Con.Constructors
	}
	b.bound.DefineType(s.Name, name)
	return s, b.bound, nil
}

func fault(at syntax.Node, format string, args ...any) error {
	return &types.Error{Span: at.Range(), Message: fmt.Sprintf(format, args...)}
}

func (b *builder) part(name *syntax.Ident) (*Set, error) {
	if name == nil {
		return nil, nil
	}
	part, err := b.Lookup(name)
	if err != nil {
		return nil, err
	}
	b.restricted = b.restricted || part.restricted
	b.reordered = b.reordered || part.reordered
	b.depth = max(b.depth, part.depth+1)
	b.Effects |= part.Effects
	b.sequences = max(b.sequences, part.sequences)
	if b.depth > b.MaxDepth {
		return nil, &syntax.Error{
			Span: name.Span, Message: fmt.Sprintf("colour sets are nested more than %d deep", b.MaxDepth),
			TooDeep: true,
		}
	}
	return part, nil
}

func (b *builder) findParts() (err error) {
	names := slices.Clone(b.decl.Names)
	for i, c := range b.decl.Components {
		component := Component{Index: i}
		if c.Label != nil {
			component.Label = c.Label.Name
			names = append(names, c.Label)
		}
		if component.ColorSet, err = b.part(c.ColorSet); err != nil {
			return err
		}
		b.Components = append(b.Components, component)
	}
	seen := map[string]bool{}
	for _, id := range names {
		if seen[id.Name] {
			return fault(id, "%s occurs twice in the colour set %s", id, b.Name)
		}
		seen[id.Name] = true
	}
	b.Base, err = b.part(b.decl.Base)
	return err
}

var simpleTypes = map[syntax.Form]*types.Type{
	syntax.UnitForm: types.Unit, syntax.BoolForm: types.Bool, syntax.IntForm: types.Int,
	syntax.IntInfForm: types.IntInf, syntax.RealForm: types.Real, syntax.StringForm: types.String,
}

// shape gives the set its type and constructors.
func (b *builder) shape() error {
	var labels []string
	var parts []*types.Type
	for _, c := range b.Components {
		labels, parts = append(labels, c.Label), append(parts, nil)
		if c.ColorSet != nil {
			parts[c.Index] = c.ColorSet.Type
		}
	}
	for _, id := range b.decl.Names {
		labels = append(labels, id.Name)
	}
	switch b.Form {
	case syntax.TimeForm:
		b.Type = b.Time
	case syntax.EnumForm:
		b.datatype(labels, make([]*types.Type, len(labels)))
	case syntax.IndexForm:
		b.datatype(labels, []*types.Type{types.Int})
	case syntax.UnionForm:
		b.datatype(labels, parts)
	case syntax.ProductForm:
		if len(parts) < 2 {
			return fault(b.decl, "a product needs at least two colour sets")
		}
		b.Type = types.Tuple(parts...)
	case syntax.RecordForm:
		b.Type = types.Record(labels, parts)
		for i, at := range types.FieldOrder(labels) {
			b.Components[i].Index, b.reordered = at, b.reordered || at != i
		}
	case syntax.ListForm:
		b.Type = types.List(b.Base.Type)
	case syntax.SubsetForm, syntax.AliasForm:
		b.Type, b.root = b.Base.Type, b.Base.root
	default:
		b.Type, b.Names = simpleTypes[b.Form], labels
		for i, name := range labels {
			b.bound.Define(name,
				types.ConstructorSymbol(&value.Constructor{Name: name, Tag: i}, nil, b.Type, types.ColorSet))
		}
	}
	return nil
}

func (b *builder) datatype(names []string, args []*types.Type) {
	con := &types.Con{Name: b.Name}
	for i, name := range names {
		b.Constructors = append(b.Constructors,
			con.AddConstructor(name, args[i], len(names), types.ColorSet).Constructor)
	}
	b.Type = types.Apply(con)
}

// limit evaluates the clauses that narrow the set.
func (b *builder) limit() (err error) {
	d, boundType := b.decl, b.Type
	if b.Form == syntax.IndexForm {
		boundType = types.Int
	}
	b.restricted = b.restricted || d.Bounds != nil || d.Length != nil || b.Form == syntax.SubsetForm
	if b.Bounds, err = b.interval(d.Bounds, boundType); err != nil {
		return err
	}
	if b.Length, err = b.interval(d.Length, types.Int); err != nil {
		return err
	}
	switch {
	case b.Length != nil && b.Length.Low.Int() < 0:
		return fault(d.Length.Low, "a length cannot be negative")
	case b.Form == syntax.StringForm && b.Bounds != nil:
		low, high := b.Bounds.Low.Str(), b.Bounds.High.Str()
		if len(low) != 1 || len(high) != 1 {
			return fault(d.Bounds.Low, "the bounds of a string colour set must be single characters")
		}
		b.Bounds = &Range{value.Int(int64(low[0])), value.Int(int64(high[0]))}
	case d.By != nil:
		return b.subsetBy()
	case d.With != nil:
		return b.subsetWith()
	}
	return nil
}

func (b *builder) interval(interval *syntax.Interval, want *types.Type) (*Range, error) {
	if interval == nil {
		return nil, nil
	}
	low, err := b.Evaluate(interval.Low, want)
	if err != nil {
		return nil, err
	}
	high, err := b.Evaluate(interval.High, want)
	if err == nil && value.Compare(low, high) > 0 {
		err = fault(interval.Low, "the range of the colour set %s is empty: its lower bound is above its upper bound",
			b.Name)
	}
	return &Range{low, high}, err
}

func (b *builder) subsetBy() error {
	test := types.Func(b.Type, types.Bool)
	predicate, err := b.Evaluate(b.decl.By, test)
	if err != nil {
		return err
	}
	b.Effects |= b.PredicateEffects(b.decl.By, test)
	s, newThread := b.Set, b.NewThread
	s.predicate = predicate.Func()
	s.members = sync.OnceValues(func() (*members, error) { return s.filterBase(newThread()) })
	return nil
}

func (b *builder) subsetWith() error {
	list, err := b.Evaluate(b.decl.With, types.List(b.Type))
	if err != nil {
		return err
	}
	var colors []value.Value
	thread := b.NewThread()
	for color := range list.Runs() {
		if legal, err := b.Base.Legal(thread, color); err != nil {
			return err
		} else if !legal {
			return fault(b.decl.With, "the value %.200s is not in the colour set %s", b.Base.Format(color), b.Base.Name)
		}
		colors = append(colors, color)
	}
	listed := newMembers(colors)
	b.members = func() (*members, error) { return listed, nil }
	return nil
}

func (s *Set) firstColor() value.Value {
	switch {
	case s.Form == syntax.StringForm:
	case s.Bounds != nil:
		return s.Bounds.Low
	case s.isReal():
		return value.Real(0)
	case s.Form == syntax.UnionForm && s.Constructors[0].HasArg:
		return s.Constructors[0].Apply(s.Components[0].ColorSet.Default())
	case s.Form == syntax.ProductForm || s.Form == syntax.RecordForm:
		return s.assemble(func(c Component) value.Value { return c.ColorSet.Default() })
	}
	return value.Unit
}

// assemble builds a product or record from its components, taken as declared.
func (s *Set) assemble(part func(Component) value.Value) value.Value {
	fields := make([]value.Value, len(s.Components))
	for _, c := range s.Components {
		fields[c.Index] = part(c)
	}
	return value.Tuple(fields...)
}
