// Package toolbind holds CPN Tools' rules for binding the variables of a transition, which allow less than the engine
// does. The PNML reader follows them as it generates ML, and cpnxml as it checks and repairs a net. Each describes
// its own terms to them as patterns, with variables of the type V and sources of the type S.
package toolbind

import "slices"

// MostEnumerated is the size of the largest colour set whose values are tried for a variable that no pattern binds.
const MostEnumerated = 100

// Kind is the form of a [Pattern].
type Kind int

// The kinds.
const (
	Computed    Kind = iota // what Standard ML does not take for a pattern
	Constant                // a literal, or the name of a value
	Variable                // written alone
	Converted               // a variable that is written inside a constructor
	Tuple                   // or a record, of several components
	Constructed             // a list, or a constructor with its argument
)

// Pattern is an expression, as far as matching can take it apart.
type Pattern[V comparable, S any] struct {
	Kind  Kind
	Parts []*Pattern[V, S]
	// Uses lists each occurrence of a variable, in a pattern that has no parts.
	Uses   []V
	Source S
}

func (p *Pattern[V, S]) isVariable() bool { return p.Kind == Variable || p.Kind == Converted }

func (p *Pattern[V, S]) collect(chosen func(*Pattern[V, S]) bool) []V {
	var variables []V
	if chosen(p) {
		variables = slices.Clone(p.Uses)
	}
	for _, part := range p.Parts {
		variables = append(variables, part.collect(chosen)...)
	}
	return variables
}

// Variables lists each occurrence of a variable.
func (p *Pattern[V, S]) Variables() []V { return p.collect(func(*Pattern[V, S]) bool { return true }) }

// Matched lists the occurrences of variables that matching can bind.
func (p *Pattern[V, S]) Matched() []V { return p.collect((*Pattern[V, S]).isVariable) }

// Computes reports whether some part is no pattern.
func (p *Pattern[V, S]) Computes() bool {
	return p.Kind == Computed || slices.ContainsFunc(p.Parts, (*Pattern[V, S]).Computes)
}

// Binds reports whether CPN Tools takes p for a pattern with variables.
func (p *Pattern[V, S]) Binds() bool { return !p.Computes() && len(p.Matched()) > 0 }

// Repeated returns the first variable that occurs again. CPN Tools never tests that the two are equal.
func Repeated[V comparable](variables []V) (again V, found bool) {
	seen := make(map[V]bool, len(variables))
	for _, v := range variables {
		if seen[v] {
			return v, true
		}
		seen[v] = true
	}
	return again, false
}

// Repeats reports whether a variable occurs twice.
func Repeats[V comparable](variables []V) bool {
	_, found := Repeated(variables)
	return found
}

// Binder goes through the input tokens of one transition, arc by arc, and then through its guard. It says how to
// write each so that CPN Tools finds an order in which no pattern binds a variable a second time.
type Binder[V comparable, S any] struct {
	// lastArc has the bound variables, each with the last arc that matches it, or noArc.
	lastArc map[V]int
}

const noArc = -1

// NewBinder returns a binder that knows no variable.
func NewBinder[V comparable, S any]() *Binder[V, S] { return &Binder[V, S]{lastArc: map[V]int{}} }

// Unbound reports whether nothing has given v a value so far.
func (b *Binder[V, S]) Unbound(v V) bool {
	_, bound := b.lastArc[v]
	return !bound
}

// Bind records variables that get their values otherwise than from a token.
func (b *Binder[V, S]) Bind(variables ...V) {
	for _, v := range variables {
		b.lastArc[v] = noArc
	}
}

// Token takes a token of the input arc with the given number. Each part in replace must give way to a new variable,
// which the guard compares with it. A token to hide only tests, and must be the argument of an identity function:
// CPN Tools would take it for a pattern, and get it wrong.
func (b *Binder[V, S]) Token(arc int, token *Pattern[V, S]) (replace []*Pattern[V, S], hide bool) {
	matched := token.Matched()
	if !slices.ContainsFunc(matched, b.Unbound) {
		variables := token.Variables()
		hide = len(matched) > 0 && Repeats(variables) || token.Kind == Tuple && len(variables) > 0 && token.Computes()
		for _, v := range matched {
			b.lastArc[v] = arc
		}
		return nil, hide
	}
	var visit func(p *Pattern[V, S], isComponent bool)
	visit = func(p *Pattern[V, S], isComponent bool) {
		switch {
		case p.Kind == Computed:
			replace = append(replace, p)
		case p.isVariable():
			v := p.Uses[0]
			// A whole component of the outermost tuple is looked up, if another arc has bound it.
			isKey := isComponent && p.Kind == Variable && b.lastArc[v] != arc
			if b.Unbound(v) || isKey {
				b.lastArc[v] = arc
			} else {
				replace = append(replace, p)
			}
		}
		for _, part := range p.Parts {
			visit(part, p == token && p.Kind == Tuple)
		}
	}
	visit(token, false)
	return replace, false
}

// CanBind reports whether the equation side = other, as an element of the guard, gives side its first values.
func (b *Binder[V, S]) CanBind(side, other *Pattern[V, S]) bool {
	variables := side.Matched()
	return side.Binds() && !Repeats(variables) && !slices.ContainsFunc(other.Variables(), b.Unbound) &&
		!slices.ContainsFunc(variables, func(v V) bool { return !b.Unbound(v) })
}

// RebindingFails reports whether an equation of the guard may fail to compile if the variables of its pattern have
// values already. It takes the variables of each input arc and each element of the guard. CPN Tools numbers the
// variables in each group that these connect, and then picks the variable to compare by its number from all groups.
func RebindingFails[V comparable](inscriptions [][]V) bool {
	rest := slices.DeleteFunc(slices.Clone(inscriptions), func(variables []V) bool { return len(variables) == 0 })
	group := map[V]bool{}
	joins := func(variables []V) bool {
		if len(group) > 0 && !slices.ContainsFunc(variables, func(v V) bool { return group[v] }) {
			return false
		}
		for _, v := range variables {
			group[v] = true
		}
		return true
	}
	for before := -1; before != len(rest); {
		before = len(rest)
		rest = slices.DeleteFunc(rest, joins)
	}
	return len(rest) > 0
}
