package query

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

var (
	prefixOperators = map[string]func(*logic.Formula) *logic.Formula{
		"EX": logic.EX, "EF": logic.EF, "EG": logic.EG, "AX": logic.AX, "AF": logic.AF, "AG": logic.AG,
	}
	untilOperators = map[string]func(p, q *logic.Formula) *logic.Formula{"EU": logic.EU, "AU": logic.AU}
)

// compiler resolves questions against one net.
type compiler struct {
	net     *engine.Net
	checked *check.Net
	// env has the net's declarations, and any that the question uses.
	env                 *ml.Env
	thread              *ml.Thread
	places, transitions *check.Directory
	// lock lets one goroutine at a time evaluate ML.
	lock *sync.Mutex
	// running is the expression that is being evaluated, for the Mark that declarations see. It is nil without any.
	running **expression
	// children are the compilers that also know some declarations.
	children map[Declarations]*compiler
}

func newCompiler(ctx context.Context, net *engine.Net) *compiler {
	c := &compiler{net: net, checked: inside.Net(net).Checked, lock: new(sync.Mutex)}
	c.env = c.checked.Env
	c.children = map[Declarations]*compiler{}
	c.thread = c.env.NewThread(ctx)
	c.places, c.transitions = c.checked.PlaceDirectory(), c.checked.TransitionDirectory()
	return c
}

// source is the text of a question.
type source struct {
	*compiler
	text string
	// node is the name that stands for the marking in CPN Tools' Mark functions.
	node string
	// ofRun is set if it is evaluated in a run, and not in a state space.
	ofRun bool
}

func (c *compiler) read(text string) (*source, syntax.Expr, error) { return c.readWith(text, nil) }

func (c *compiler) readWith(text string, linear *syntax.Linear) (*source, syntax.Expr, error) {
	src := &source{compiler: c, text: text, node: "n"}
	parser := c.env.Parser()
	parser.AnyAlphabet = true
	parser.Formula = &syntax.Formula{Implies: slices.DeleteFunc([]string{"implies", "==>", "->"}, c.hasName)}
	parser.Formula.Linear = linear
	e, err := parser.Expr(text)
	if err != nil {
		return nil, nil, src.fault(err)
	}
	if fn, ok := e.(*syntax.Fn); ok && len(fn.Rules) == 1 {
		if node, ok := fn.Rules[0].Pattern.(*syntax.Ident); ok {
			src.node, e = node.Name, fn.Rules[0].Body
		}
	}
	return src, e, nil
}

// hasName reports whether the net gives a word a meaning of its own.
func (c *compiler) hasName(word string) bool {
	return c.env.Resolve(&syntax.Ident{Name: word}).Kind != ml.Unknown
}

func (src *source) where() cpn.Location {
	if src.ofRun {
		return cpn.Location{Part: "measure", Text: src.text}
	}
	return cpn.Location{Part: "question", Text: src.text}
}

// fault explains an error from ML.
func (src *source) fault(err error) error {
	return (&check.Fault{Where: src.where(), Err: err}).Explain("")
}

func (src *source) faultAt(at syntax.Node, err error) error {
	where := src.where()
	where.Line, where.Column = syntax.LineColumn(src.text, at.Range().Start)
	return cpn.Diagnostics{{Severity: cpn.Error, Code: "bad-question", Message: err.Error(), Where: where}}.Err()
}

// parse compiles a formula, and puts it under an operator.
func (c *compiler) parse(text string, under func(*logic.Formula) *logic.Formula) (*logic.Formula, error) {
	src, e, err := c.read(text)
	if err != nil {
		return nil, err
	}
	f, err := src.formula(e)
	if err != nil {
		return nil, err
	}
	return under(f), nil
}

func (c *compiler) parseMeasure(text string) (*measure, error) {
	if c.places.Knows(text) {
		places, err := c.places.Find(text)
		return tokenCount(places), err
	}
	src, e, err := c.read(text)
	if err != nil {
		return nil, err
	}
	x, err := src.compile(e, ml.Int)
	if err != nil {
		return nil, err
	}
	m := &measure{need: x.need, value: func(s logic.ColoredState) (int64, error) {
		v, err := x.eval(s)
		return v.Int(), err
	}}
	if linear, ok := x.translation(logic.Colorless{}).number(x.root); ok {
		m.linear = &linear
	}
	return m, nil
}

func isTemporal(id *syntax.Ident) bool {
	return len(id.Path) == 0 && (prefixOperators[id.Name] != nil || untilOperators[id.Name] != nil)
}

// temporalIn returns the first temporal operator that e applies to something.
func temporalIn(e syntax.Expr) (found *syntax.Ident) {
	syntax.Walk(e, func(n syntax.Node) bool {
		if apply, ok := n.(*syntax.Apply); ok && found == nil {
			chain := spine(apply)
			for _, item := range chain[:len(chain)-1] {
				if id, ok := item.(*syntax.Ident); ok && isTemporal(id) {
					found = id
					break
				}
			}
			// The inner applications have been looked at.
			for _, item := range chain {
				if found == nil {
					found = temporalIn(item)
				}
			}
			return false
		}
		return found == nil
	})
	return found
}

// spine lists the function and the arguments of a curried application.
func spine(e syntax.Expr) (chain []syntax.Expr) {
	for apply, ok := e.(*syntax.Apply); ok; apply, ok = e.(*syntax.Apply) {
		chain, e = append(chain, apply.Arg), apply.Func
	}
	chain = append(chain, e)
	slices.Reverse(chain)
	return chain
}

// formula leaves each largest part without temporal operators to ML, so that andalso and orelse guard as usual there.
func (src *source) formula(e syntax.Expr) (*logic.Formula, error) {
	operator := temporalIn(e)
	if operator == nil {
		return src.predicate(e)
	}
	switch e := e.(type) {
	case *syntax.AndAlso:
		return src.pair(e.Left, e.Right, func(p, q *logic.Formula) *logic.Formula { return logic.And(p, q) })
	case *syntax.OrElse:
		return src.pair(e.Left, e.Right, func(p, q *logic.Formula) *logic.Formula { return logic.Or(p, q) })
	case *syntax.Apply:
		return src.chain(spine(e))
	}
	return nil, src.misplaced(operator)
}

func (src *source) misplaced(operator *syntax.Ident) error {
	return src.faultAt(operator, errors.New(operator.Name+
		" can stand only under not, andalso, orelse, implies and other temporal operators; "+
		"put its operand in parentheses, as in EF (size P > 1)"))
}

func (src *source) pair(
	left, right syntax.Expr, operator func(p, q *logic.Formula) *logic.Formula,
) (*logic.Formula, error) {
	p, err := src.formula(left)
	if err != nil {
		return nil, err
	}
	q, err := src.formula(right)
	if err != nil {
		return nil, err
	}
	return operator(p, q), nil
}

// chain reads "AG EF enabled T", which ML groups to the left, as prefix operators.
func (src *source) chain(chain []syntax.Expr) (*logic.Formula, error) {
	if len(chain) == 1 {
		return src.formula(chain[0])
	}
	head, _ := chain[0].(*syntax.Ident)
	switch {
	case head == nil || !isTemporal(head) && head.String() != "not":
		e := chain[0]
		for _, arg := range chain[1:] {
			e = &syntax.Apply{Span: syntax.Span{Start: e.Range().Start, End: arg.Range().End}, Func: e, Arg: arg}
		}
		if operator := temporalIn(e); operator != nil {
			return nil, src.misplaced(operator)
		}
		return src.predicate(e)
	case untilOperators[head.Name] != nil:
		operands, ok := chain[1].(*syntax.Tuple)
		if !ok || len(chain) != 2 || len(operands.Items) != 2 {
			return nil, src.faultAt(head, errors.New(head.Name+" takes a pair of formulas"))
		}
		return src.pair(operands.Items[0], operands.Items[1], untilOperators[head.Name])
	}
	p, err := src.chain(chain[1:])
	if err != nil {
		return nil, err
	}
	if head.Name == "not" {
		return logic.Not(p), nil
	}
	return prefixOperators[head.Name](p), nil
}

func (src *source) predicate(e syntax.Expr) (*logic.Formula, error) {
	x, err := src.compile(e, ml.Bool)
	if err != nil {
		return nil, err
	}
	return logic.Test(x.need, x), nil
}
