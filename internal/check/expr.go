package check

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Expr is a typed and compiled part of an inscription.
type Expr struct {
	AST     syntax.Expr
	Checked *ml.Checked
	// Vars are the slots of the variables that it reads.
	Vars    []int
	Effects ml.Effects

	site *cpn.Location
	// Code is run only if the expression is neither a constant nor a lone variable, whose slot is then set.
	code     *ml.Code
	slot     int
	constant ml.Value
	realTime bool // as a delay, it is a real number
}

const noSlot = -1

// Where returns the place of the expression in its inscription.
func (e *Expr) Where() cpn.Location { return pointAt(*e.site, e.AST.Range()) }

// Text returns the expression as written.
func (e *Expr) Text() string { return syntax.Text(e.site.Text, e.AST) }

// Eval evaluates the expression. Its error is a [Fault].
func (e *Expr) Eval(thread *ml.Thread, frame []ml.Value) (ml.Value, error) {
	if v, known := e.Known(frame); known {
		return v, nil
	}
	v, err := thread.Run(e.code.Code(), frame)
	if err != nil {
		return v, e.fault(err)
	}
	return v, nil
}

// Prepare is for code that a thread runs often on one frame, and whose errors go to the evaluation under way.
// It returns where the value lies if it is [Expr.Known], and otherwise its code.
func (e *Expr) Prepare(frame []ml.Value) (known *ml.Value, code value.Code) {
	switch {
	case e.slot != noSlot:
		return &frame[e.slot], nil
	case e.code == nil:
		return &e.constant, nil
	}
	return nil, e.code.Code()
}

// Known returns the value of a constant or a lone variable. It is small enough to be inlined.
func (e *Expr) Known(frame []ml.Value) (v ml.Value, known bool) {
	if e.slot != noSlot {
		return frame[e.slot], true
	}
	return e.constant, e.code == nil
}

// maxTime is the largest integer up to which a float64 holds every integer.
const maxTime = 1 << 53

// EvalDelay evaluates a delay, and adds it to a time.
func (e *Expr) EvalDelay(thread *ml.Thread, frame []ml.Value, to float64) (float64, error) {
	v, err := e.Eval(thread, frame)
	if err != nil {
		return 0, err
	}
	return e.addTime(v, to)
}

func (e *Expr) addTime(v ml.Value, to float64) (float64, error) {
	switch {
	case e.realTime && math.IsNaN(v.Real()-v.Real()):
		return 0, e.faultf("time-range", "the time %s is not a finite number", ml.FormatReal(v.Real()))
	case e.realTime:
		return to + v.Real(), nil
	case !v.IsSmall() || math.Abs(to+float64(v.Int())) >= maxTime:
		return 0, e.faultf("time-range", "model time goes beyond 2^53")
	}
	return to + float64(v.Int()), nil
}

// TimeValue returns a model time as the ML value that time() gives.
func (n *Net) TimeValue(t float64) ml.Value {
	if n.Source.RealTime {
		return value.Real(t)
	}
	return value.Int(int64(t))
}

// scope is what the inscriptions of one node can see.
type scope struct {
	*checker
	variables map[string]*Variable
}

// compile prepares a checked expression of the inscription at site, or fails if it uses a variable out of scope.
func (s *scope) compile(site *cpn.Location, ast syntax.Expr, checked *ml.Checked) *Expr {
	e := &Expr{AST: ast, Checked: checked, Effects: checked.Effects(), site: site, slot: noSlot}
	s.track(&e.Effects)
	if e.Effects&value.ReadsRefs != 0 {
		s.homesRead |= checked.Homes()
	}
	for _, used := range checked.Variables() {
		v := s.variables[used.Name]
		if v == nil {
			s.errorf(e.Where(), "variable-out-of-scope", "the variable %s has no value here", used.Name)
			return e
		}
		e.Vars = append(e.Vars, v.Slot)
	}
	if _, lone := ast.(*syntax.Ident); lone && len(e.Vars) == 1 {
		e.slot = e.Vars[0]
		return e
	}
	e.code = checked.Compile(func(v *ml.Variable) int { return s.variables[v.Name].Slot })
	if len(e.Vars) == 0 && e.Effects == 0 && !s.stopped() {
		// A constant that fails is an error only if it is ever evaluated.
		if v, err := e.code.Eval(s.thread, nil); err == nil {
			e.code, e.constant = nil, v
		}
	}
	return e
}

// sub compiles a part of an expression, with the types that it got in the whole.
func (s *scope) sub(whole *Expr, ast syntax.Expr) *Expr {
	return s.compile(whole.site, ast, whole.Checked.Sub(ast))
}

// expr checks and compiles an expression, or reports why it cannot and returns nil.
func (s *scope) expr(site *cpn.Location, ast syntax.Expr, want ml.Type) *Expr {
	checked, err := s.Env.Check(ast, want)
	if err != nil {
		s.fail(site, err)
		return nil
	}
	return s.compile(site, ast, checked)
}

// delay checks the operand of @+, an int, or that of @++, a time.
func (s *scope) delay(site *cpn.Location, operator string, ast syntax.Expr) (*Expr, error) {
	want := ml.Int
	if operator == "@++" {
		want = s.Env.TimeType()
	}
	checked, err := s.Env.Check(ast, want)
	if err != nil {
		return nil, err
	}
	e := s.compile(site, ast, checked)
	e.realTime = operator == "@++" && s.Source.RealTime
	return e, nil
}

// parse parses an inscription, or reports why it cannot and returns nil.
func (c *checker) parse(site *cpn.Location, text string) syntax.Expr {
	ast, err := c.Env.Parser().Expr(text)
	if err != nil {
		c.fail(site, err)
		return nil
	}
	return ast
}

// operands returns the sides of x if it applies one of the library's operators of the given names.
func (c *checker) operands(x syntax.Expr, names ...string) (left, right syntax.Expr, ok bool) {
	infix, ok := x.(*syntax.Infix)
	if !ok || !slices.Contains(names, infix.Op.Name) || !c.builtIn(infix.Op) {
		return nil, nil, false
	}
	return infix.Left, infix.Right, true
}

func (c *checker) builtIn(id *syntax.Ident) bool {
	return len(id.Path) == 0 && c.Env.Resolve(id).Kind == ml.Library
}
