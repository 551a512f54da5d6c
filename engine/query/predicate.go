package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/spacelib"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// expression is ML over a marking. What it reads of the marking comes in as local variables.
type expression struct {
	*source
	root    syntax.Expr
	need    logic.Need
	locals  []*ml.Variable
	readers []func(logic.ColoredState) ml.Value

	// meanings has the parts that read the marking.
	meanings map[syntax.Expr]meaning

	// usesMark is set if it names CPN Tools' Mark functions, which look at the state current.
	usesMark bool
	current  logic.ColoredState

	code       *ml.Code
	readsClock bool
	slots      []ml.Value
}

// meaning is what a part of an expression stands for: an atom, or the number or colours of some places' tokens.
type meaning struct {
	atom              *logic.Formula
	countOn, colorsOn []int
	// local is the variable that holds the colours, if the part is no more than that.
	local *ml.Variable
}

func (src *source) compile(e syntax.Expr, want ml.Type) (*expression, error) {
	x := &expression{source: src, root: e, meanings: map[syntax.Expr]meaning{}}
	env := src.env
	x.usesMark = x.namesMark(e)
	if x.usesMark {
		env = env.Child(context.Background()) // it runs no declaration
		env.DefineStructure("Mark", spacelib.Mark(src.checked, x.marked))
	}
	if err := x.resolve(e); err != nil {
		return nil, err
	}
	checked, err := env.CheckWith(e, want, x.locals)
	if err != nil {
		return nil, src.fault(err)
	}
	for _, v := range checked.Variables() {
		if !slices.Contains(x.locals, v) {
			return nil, src.faultAt(e, fmt.Errorf("the CPN variable %s has no value in a question", v.Name))
		}
	}
	if checked.Effects()&^(value.ReadsClock|value.ReadsRefs|value.StoredCode) != 0 {
		return nil, src.faultAt(e,
			errors.New("a question must depend on the marking alone, not on random draws, files or assignments"))
	}
	x.code = checked.Compile(func(v *ml.Variable) int { return slices.Index(x.locals, v) })
	x.readsClock, x.slots = checked.Effects()&value.ReadsClock != 0, make([]ml.Value, len(x.locals))
	return x, nil
}

func (x *expression) eval(s logic.ColoredState) (ml.Value, error) {
	// To see what is enabled, a search may give up its turn. It must not hold the lock then.
	read := make([]ml.Value, 0, 8)
	for _, reader := range x.readers {
		read = append(read, reader(s))
	}
	x.lock.Lock()
	defer x.lock.Unlock()
	x.current = s
	if x.running != nil {
		*x.running = x
	}
	copy(x.slots, read)
	if x.readsClock {
		x.thread.Clock = x.checked.TimeValue(s.Marking().Time())
	}
	v, err := x.code.Eval(x.thread, x.slots)
	if err != nil {
		circumstances := ", in the initial marking"
		if x.ofRun {
			circumstances = ""
		} else if numberOf(s) > 1 {
			circumstances = ", in a reachable marking"
		}
		return v, (&check.Fault{Where: x.where(), Err: err}).Explain(circumstances)
	}
	return v, nil
}

// Holds makes an expression of type bool a [logic.Predicate].
func (x *expression) Holds(s logic.ColoredState) (bool, error) {
	v, err := x.eval(s)
	return v.Bool(), err
}

// bind makes id stand for something read from the marking. The blank keeps its new name from any that ML can spell.
func (x *expression) bind(id *syntax.Ident, t ml.Type, read func(logic.ColoredState) ml.Value) {
	id.Path, id.Name = nil, id.Name+" "+strconv.Itoa(len(x.locals))
	x.locals, x.readers = append(x.locals, &ml.Variable{Name: id.Name, Type: t}), append(x.readers, read)
}

// bindApplication makes a whole application stand for something read from the marking.
func (x *expression) bindApplication(apply *syntax.Apply, t ml.Type, read func(logic.ColoredState) ml.Value) {
	f, arg := &syntax.Ident{Span: apply.Span, Name: "f"}, &syntax.Ident{Span: apply.Span, Name: "x"}
	pass := value.Unary(func(_ *ml.Thread, v ml.Value) ml.Value { return v })
	// A count may be too large for an int, which only matters if ML goes on to compute with it.
	if t == ml.Int && x.root != apply {
		pass = value.Unary(func(thread *ml.Thread, n ml.Value) ml.Value { return thread.Checked(n.Int()) })
	}
	x.bind(f, ml.FuncOf(t, t), func(logic.ColoredState) ml.Value { return pass })
	x.bind(arg, t, read)
	apply.Func, apply.Arg = f, arg
}

// resolve binds the names in e that speak of the marking.
func (x *expression) resolve(e syntax.Expr) (err error) {
	free := map[*syntax.Ident]bool{}
	for _, id := range syntax.FreeIdents(e) {
		free[id] = x.yields(id)
	}
	syntax.Walk(e, func(n syntax.Node) bool {
		if err != nil {
			return false
		}
		switch n := n.(type) {
		case *syntax.Apply:
			var done bool
			done, err = x.resolveApplication(n, free)
			return !done
		case *syntax.Ident:
			if free[n] {
				err = x.resolveName(n)
			}
		}
		return true
	})
	return err
}

// yields reports whether the net leaves a name free for questions to use.
func (x *expression) yields(id *syntax.Ident) bool {
	name := x.env.Resolve(id)
	return name.Kind != ml.Declared && (name.Constructor == nil || name.Constructor.Shape == value.ExceptionShape)
}

func (x *expression) resolveName(id *syntax.Ident) error {
	switch name := id.String(); {
	case slices.Equal(id.Path, []string{"Mark"}):
		if _, err := x.places.Instances(id.Name); err != nil {
			return x.faultAt(id, err)
		}
	case len(id.Path) > 0:
	case name == "dead":
		x.need = max(x.need, logic.NeedExpansion)
		x.meanings[id] = meaning{atom: logic.Dead}
		x.bind(id, ml.Bool, func(s logic.ColoredState) ml.Value { return value.Bool(s.Dead()) })
	case name == x.node && (x.usesMark || x.running != nil && !x.places.Knows(name)):
		x.bind(id, ml.Int, func(s logic.ColoredState) ml.Value { return value.Int(int64(numberOf(s))) })
	case x.places.Knows(name):
		places, err := x.places.Find(name)
		if err != nil {
			return x.faultAt(id, err)
		}
		x.bind(id, x.multisetType(places), colorsOn(places))
		x.meanings[id] = meaning{colorsOn: places, local: x.locals[len(x.locals)-1]}
	}
	return nil
}

// resolveApplication binds "size P", "enabled T" and `place "name"`. Counting needs no multiset to be built.
func (x *expression) resolveApplication(apply *syntax.Apply, free map[*syntax.Ident]bool) (done bool, err error) {
	head, _ := apply.Func.(*syntax.Ident)
	if head == nil || !free[head] || len(head.Path) > 0 {
		return false, nil
	}
	free[head] = false // a function is no place
	id, _ := apply.Arg.(*syntax.Ident)
	literal, _ := apply.Arg.(*syntax.Literal)
	var name string
	if id != nil && len(id.Path) == 0 {
		name = id.Name
	} else if literal != nil && literal.Kind == syntax.String {
		name = literal.Value
	}
	var found []int
	switch {
	case head.Name == "enabled" && name != "":
		if found, err = x.transitions.Find(name); err == nil {
			x.need = logic.NeedOwnArcs
			x.meanings[apply] = meaning{atom: logic.Enabled(found)}
			enabled := func(s logic.ColoredState) ml.Value { return value.Bool(s.Enabled(found)) }
			x.bindApplication(apply, ml.Bool, enabled)
		}
	case head.Name == "place" && literal != nil:
		if found, err = x.places.Find(name); err == nil {
			x.bindApplication(apply, x.multisetType(found), colorsOn(found))
			x.meanings[apply] = meaning{colorsOn: found}
		}
	case head.Name == "size" && free[id] && x.places.Knows(name):
		if found, err = x.places.Find(name); err == nil {
			sum := logic.Tokens(found)
			x.meanings[apply] = meaning{countOn: found}
			x.bindApplication(apply, ml.Int, func(s logic.ColoredState) ml.Value { return value.Int(sum.In(s)) })
		}
	default:
		return false, nil
	}
	if err != nil {
		return true, x.faultAt(apply.Arg, err)
	}
	return true, nil
}

func (x *expression) multisetType(places []int) ml.Type {
	return ml.ListOf(x.checked.Places[places[0]].ColorSet.Type)
}

func colorsOn(places []int) func(logic.ColoredState) ml.Value {
	return func(s logic.ColoredState) ml.Value {
		var list value.ListBuilder
		for _, p := range places {
			for _, token := range s.Tokens(p) {
				list.AddRun(inside.Value(token.Value).Raw(), token.Count)
			}
		}
		return list.List()
	}
}

// namesMark reports whether e opens the structure Mark, or names a member that the net has not declared.
func (x *expression) namesMark(e syntax.Expr) (found bool) {
	isMark := func(id *syntax.Ident) bool { return id.String() == "Mark" }
	syntax.Walk(e, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Ident:
			found = found || slices.Equal(n.Path, []string{"Mark"}) && x.yields(n)
		case *syntax.OpenDecl:
			found = found || slices.ContainsFunc(n.Names, isMark)
		}
		return !found
	})
	return found
}

// marked gives Mark the tokens of the current node, or of the first.
func (x *expression) marked(t *ml.Thread, node ml.Value, place int) []engine.Token {
	s := x.current
	switch inGraph, _ := s.(*state); {
	case node.Is(1) && inGraph == nil:
		return x.net.Initial().Tokens(x.net.Places()[place])
	case node.Is(1):
		s = &state{graph: inGraph.graph}
	case !node.Is(numberOf(s)):
		t.Raise(spacelib.IllegalID, "Mark takes the node %s, or 1 for the initial marking", x.node)
	}
	return s.Tokens(place)
}
