package check

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// PatternKind is the form of a [Pattern].
type PatternKind int

// The kinds of pattern.
const (
	Computed    PatternKind = iota // a constant, or any expression that cannot be taken apart
	Var                            // the variable in Slot
	Tuple                          // a tuple, or a record with Parts in the order of its value's fields
	Constructor                    // Con applied to Parts[0]
	Cons                           // Parts[0] :: Parts[1]; [x, y] is a chain of these
)

// Pattern is an expression seen as something that a value can be matched against.
type Pattern struct {
	Kind  PatternKind
	Slot  int
	Con   *ml.Constructor
	Parts []*Pattern
	Expr  *Expr
	// ColorSet is one that every value matched here is known to be in, or nil.
	ColorSet *ml.ColorSet
}

// Binds returns the slots of the variables that a match gives a value, each once.
func (p *Pattern) Binds() []int {
	slots := p.appendBinds(nil)
	slices.Sort(slots)
	return slices.Compact(slots)
}

func (p *Pattern) appendBinds(slots []int) []int {
	if p.Kind == Var {
		return append(slots, p.Slot)
	}
	for _, part := range p.Parts {
		slots = part.appendBinds(slots)
	}
	return slots
}

// plain reports whether the pattern computes nothing from a variable.
func (p *Pattern) plain() bool {
	if p.Kind == Computed {
		return len(p.Expr.Vars) == 0
	}
	return !slices.ContainsFunc(p.Parts, func(part *Pattern) bool { return !part.plain() })
}

func (s *scope) pattern(e *Expr, set *ml.ColorSet) *Pattern {
	p := &Pattern{Expr: e, ColorSet: set}
	if len(e.Vars) == 0 {
		return p
	}
	part := func(ast syntax.Expr, set *ml.ColorSet) *Pattern { return s.pattern(s.sub(e, ast), set) }
	switch x := e.AST.(type) {
	case *syntax.Ident:
		p.Kind, p.Slot = Var, e.slot
	case *syntax.Typed:
		return part(x.Expr, set)
	case *syntax.Tuple:
		p.Kind = Tuple
		for i, item := range x.Items {
			p.Parts = append(p.Parts, part(item, fieldSet(set, i)))
		}
	case *syntax.Record:
		labels := make([]string, len(x.Fields))
		for i, field := range x.Fields {
			labels[i] = field.Label
		}
		p.Kind, p.Parts = Tuple, make([]*Pattern, len(labels))
		for i, at := range ml.FieldOrder(labels) {
			p.Parts[at] = part(x.Fields[i].Value, fieldSet(set, at))
		}
	case *syntax.Apply:
		if p.Con = s.constructor(x.Func); p.Con != nil {
			p.Kind, p.Parts = Constructor, []*Pattern{part(x.Arg, nil)}
		}
	case *syntax.Infix:
		if s.isCons(x) {
			p.Kind, p.Parts = Cons, []*Pattern{part(x.Left, elementSet(set)), part(x.Right, nil)}
		}
	case *syntax.List:
		rest := &syntax.List{Span: x.Span, Items: x.Items[1:]}
		if checked, err := s.Env.Check(rest, e.Checked.Type()); err == nil && len(x.Items) <= longestListPattern {
			p.Kind, p.Parts = Cons, []*Pattern{
				part(x.Items[0], elementSet(set)), s.pattern(s.compile(e.site, rest, checked), nil),
			}
		}
	}
	return p
}

// constructor returns the constructor that x names, unless that is ref, whose values are never equal to a new one.
func (c *checker) constructor(x syntax.Expr) *ml.Constructor {
	id, ok := x.(*syntax.Ident)
	if !ok {
		return nil
	}
	if con := c.Env.Resolve(id).Constructor; con != nil && con.Shape != value.RefShape {
		return con
	}
	return nil
}

// isCons reports whether x builds a list. A model can give :: another meaning.
func (c *checker) isCons(x *syntax.Infix) bool {
	con := c.constructor(x.Op)
	return con != nil && con.Shape == value.ConsShape
}

// longestListPattern keeps the cost of a list pattern, which is quadratic, small.
const longestListPattern = 100

func fieldSet(set *ml.ColorSet, index int) *ml.ColorSet {
	if set != nil {
		for _, component := range set.Root().Components {
			if component.Index == index {
				return component.ColorSet
			}
		}
	}
	return nil
}

func elementSet(set *ml.ColorSet) *ml.ColorSet {
	if set == nil {
		return nil
	}
	return set.Root().Base
}
