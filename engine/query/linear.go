package query

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// heaviestWeight keeps weighted sums far from overflow.
const heaviestWeight = 1 << 16

// Over says the predicate with counts of tokens, which proofs and reductions need. It knows the forms that
// docs/queries.md lists.
func (x *expression) Over(view logic.View) *logic.Formula {
	x.lock.Lock()
	defer x.lock.Unlock()
	return x.translation(view).predicate(x.root)
}

func (x *expression) translation(view logic.View) translation {
	if x.running != nil {
		*x.running = nil // a function that calls Mark then fails, and so is no constant
	}
	return translation{x, view}
}

// translation reads an expression whose names are resolved.
type translation struct {
	*expression
	view logic.View
}

// libraryName returns the name that e is, unless the user has given it another meaning.
func (t translation) libraryName(e syntax.Expr) string {
	id, ok := e.(*syntax.Ident)
	if !ok || t.env.Resolve(id).Kind != ml.Library {
		return ""
	}
	return id.String()
}

func (t translation) predicate(e syntax.Expr) *logic.Formula {
	if v, ok := t.constant(e, ml.Bool); ok {
		return logic.Constant(v.Bool())
	}
	if meaning := t.meanings[e]; meaning.atom != nil {
		return meaning.atom.Over(t.view)
	}
	switch e := e.(type) {
	case *syntax.AndAlso:
		return logic.And(t.predicate(e.Left), t.predicate(e.Right))
	case *syntax.OrElse:
		return logic.Or(t.predicate(e.Left), t.predicate(e.Right))
	case *syntax.If:
		condition := t.predicate(e.Cond)
		return logic.Or(logic.And(condition, t.predicate(e.Then)), logic.And(logic.Not(condition), t.predicate(e.Else)))
	case *syntax.Infix:
		return t.comparison(e)
	case *syntax.Apply:
		return t.test(e)
	}
	return logic.Opaque
}

// test translates "not p", and what asks whether a place has some colour.
func (t translation) test(e *syntax.Apply) *logic.Formula {
	chain := spine(e)
	name := t.libraryName(chain[0])
	if name == "not" && len(chain) == 2 {
		return logic.Not(t.predicate(e.Arg))
	}
	allOf, known := map[string]bool{"List.all": true, "List.null": true, "null": true, "List.exists": false}[name]
	if !known {
		return logic.Opaque
	}
	telling, ok := t.weighted(e, e.Arg, func(v ml.Value) int64 { return countOf(v.Bool() != allOf) })
	switch {
	case !ok:
		return logic.Opaque
	case allOf:
		return logic.AtMost(telling, 0)
	}
	return logic.AtLeast(telling, 1)
}

func countOf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (t translation) comparison(e *syntax.Infix) *logic.Formula {
	operator := t.libraryName(e.Op)
	if t.meanings[e.Left].colorsOn != nil {
		return t.contents(operator, e.Left, e.Right)
	}
	left, leftOK := t.number(e.Left)
	right, rightOK := t.number(e.Right)
	if !leftOK || !rightOK {
		return logic.Opaque
	}
	difference, limit := left.sum.Plus(right.sum.Times(-1)), right.constant-left.constant
	atMost, atLeast := logic.AtMost(difference, limit), logic.AtLeast(difference, limit)
	switch operator {
	case "<=":
		return atMost
	case ">=":
		return atLeast
	case "<":
		return logic.Not(atLeast)
	case ">":
		return logic.Not(atMost)
	case "=":
		return logic.And(atMost, atLeast)
	case "<>":
		return logic.Not(logic.And(atMost, atLeast))
	}
	return logic.Opaque
}

// contents compares a place with a constant multiset. As a list that must be short, or its order would matter.
func (t translation) contents(operator string, place, other syntax.Expr) *logic.Formula {
	list, ok := t.constant(other, nil)
	asLists := operator == "=" || operator == "<>"
	if !ok || !asLists && operator != "==" && operator != "<><>" || asLists && list.Len() > 1 {
		return logic.Opaque
	}
	all, ok := logic.Tokens(t.meanings[place].colorsOn).Over(t.view)
	if !ok {
		return logic.Opaque
	}
	same := logic.AtMost(all, list.Len())
	for color := range list.Runs() {
		var wanted int64
		for another, n := range list.Runs() {
			wanted += n * countOf(value.Equal(color, another))
		}
		sum, ok := t.byColor(place, func(c engine.Value) (int64, bool) {
			return countOf(value.Equal(inside.Value(c).Raw(), color)), true
		})
		if !ok {
			return logic.Opaque
		}
		same = logic.And(same, logic.AtLeast(sum, wanted))
	}
	if operator == "<>" || operator == "<><>" {
		return logic.Not(same)
	}
	return same
}

// number translates an integer expression.
func (t translation) number(e syntax.Expr) (linearSum, bool) {
	if v, ok := t.constant(e, ml.Int); ok {
		return linearSum{constant: v.Int()}, true
	}
	if places := t.meanings[e].countOn; places != nil {
		sum, ok := logic.Tokens(places).Over(t.view)
		return linearSum{sum: sum}, ok
	}
	switch e := e.(type) {
	case *syntax.Infix:
		return t.arithmetic(e)
	case *syntax.Apply:
		sum, ok := t.weighted(e, t.countedIn(e), ml.Value.Int)
		return linearSum{sum: sum}, ok
	}
	return linearSum{}, false
}

func (t translation) arithmetic(e *syntax.Infix) (linearSum, bool) {
	left, leftOK := t.number(e.Left)
	right, rightOK := t.number(e.Right)
	if !leftOK || !rightOK {
		return linearSum{}, false
	}
	switch t.libraryName(e.Op) {
	case "+":
		return linearSum{left.constant + right.constant, left.sum.Plus(right.sum)}, true
	case "-":
		return linearSum{left.constant - right.constant, left.sum.Plus(right.sum.Times(-1))}, true
	case "*":
		if len(left.sum) > 0 {
			left, right = right, left
		}
		product := linearSum{left.constant * right.constant, right.sum.Times(left.constant)}
		heavy := func(w ptnet.Weight) bool { return max(w.Count, -w.Count) > heaviestWeight }
		return product, len(left.sum) == 0 && !slices.ContainsFunc(product.sum, heavy) &&
			max(product.constant, -product.constant) <= heaviestWeight*heaviestWeight
	}
	return linearSum{}, false
}

// countedIn returns the multiset of which e counts some tokens, each by itself, or nil.
func (t translation) countedIn(e *syntax.Apply) syntax.Expr {
	pair, isPair := e.Arg.(*syntax.Tuple)
	switch t.libraryName(e.Func) {
	case "cf":
		if isPair {
			return pair.Items[1]
		}
	case "size", "length", "List.length":
		chain := spine(e.Arg)
		if name := t.libraryName(chain[0]); len(chain) == 3 && (name == "filter" || name == "List.filter") {
			return chain[2]
		}
		return e.Arg
	}
	return nil
}

// weighted gives each colour of a place the weight that follows from e, were it the only token there.
func (t translation) weighted(e, place syntax.Expr, weight func(ml.Value) int64) (logic.Sum, bool) {
	local := t.meanings[place].local
	if local == nil {
		return nil, false
	}
	code, ok := t.alone(e, nil, local)
	if !ok {
		return nil, false
	}
	return t.byColor(place, func(color engine.Value) (int64, bool) {
		v, err := code.Eval(t.thread, []ml.Value{value.List(inside.Value(color).Raw())})
		if err != nil {
			return 0, false
		}
		return weight(v), true
	})
}

func (t translation) byColor(place syntax.Expr, weight func(engine.Value) (int64, bool)) (sum logic.Sum, ok bool) {
	for _, instance := range t.meanings[place].colorsOn {
		colors, first, ok := t.view.Colors(instance)
		if !ok {
			return nil, false
		}
		for i, color := range colors {
			count, ok := weight(color)
			if !ok {
				return nil, false
			}
			sum = append(sum, ptnet.Weight{Place: first + i, Count: count})
		}
	}
	return ptnet.Sum(sum), true
}

// constant returns the value of an expression that does not look at the marking.
func (t translation) constant(e syntax.Expr, want ml.Type) (v ml.Value, ok bool) {
	code, ok := t.alone(e, want)
	if !ok {
		return v, false
	}
	v, err := code.Eval(t.thread, nil)
	return v, err == nil
}

// alone compiles a part of the expression, if it has no effects and reads nothing of the marking but the given local.
func (t translation) alone(e syntax.Expr, want ml.Type, locals ...*ml.Variable) (*ml.Code, bool) {
	checked, err := t.env.CheckWith(e, want, locals)
	if err != nil || checked.Effects() != 0 {
		return nil, false
	}
	return checked.Compile(func(v *ml.Variable) int { return slices.Index(locals, v) }), true
}
