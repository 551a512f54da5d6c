package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// monitorCode checks the functions of one monitor, each of which sees the declarations of those before it.
type monitorCode struct {
	*Monitor
	checker *checker
	env     *ml.Env
	// elements has the constructor of each listed transition's binding elements.
	elements map[*Rule]*ml.Constructor
	// markings and subnet are the parts of the two kinds of argument.
	markings, subnet []ml.Type
	// observation is the type that obs gives, once that is known.
	observation ml.Type
}

// compileMonitor takes one instance of each listed transition.
func (c *checker) compileMonitor(m *Monitor, transitions []*Transition) error {
	code := &monitorCode{Monitor: m, checker: c, env: c.Env.Nested()}
	for _, place := range m.Places {
		token := place.ColorSet.Type
		if place.ColorSet.Timed {
			token = c.Env.TimedOf(token)
		}
		code.markings = append(code.markings, ml.ListOf(token))
	}
	element := code.bindingElements(transitions)
	code.subnet = code.markings
	if len(transitions) > 0 {
		code.subnet = slices.Concat([]ml.Type{element}, code.markings)
	}
	code.env.DefineType("BindElem", element)
	code.env.DefineType("markings", tupleOf(code.markings))
	code.env.DefineType("subnet", tupleOf(code.subnet))
	c.callAfter(m, func(t *Transition) bool { return code.elements[t.Rule] != nil })
	for _, call := range m.Calls {
		call.Element = code.elements[call.After.Rule]
	}
	if len(transitions) == 0 {
		m.Calls = []*MonitorCall{{Monitor: m}}
	}
	for _, f := range m.Node.Functions() {
		if err := code.compile(f); err != nil {
			return err
		}
	}
	return nil
}

func tupleOf(parts []ml.Type) ml.Type {
	if len(parts) == 1 {
		return parts[0]
	}
	return ml.TupleOf(parts...)
}

func (m *monitorCode) bindingElements(transitions []*Transition) ml.Type {
	if len(transitions) == 0 {
		return types.Unit
	}
	var alternatives []ml.Alternative
	for _, t := range transitions {
		var labels []string
		var fields []ml.Type
		for _, v := range t.Variables {
			labels, fields = append(labels, v.Name), append(fields, v.ColorSet.Type)
		}
		alternatives = append(alternatives, ml.Alternative{
			Name:     t.Page.Name + "'" + t.Page.TransitionName(t.Node),
			Argument: ml.TupleOf(ml.Int, types.Record(labels, fields)),
		})
	}
	datatype := ml.NewDatatype("BindElem", alternatives)
	m.elements = map[*Rule]*ml.Constructor{}
	for i, t := range transitions {
		m.elements[t.Rule] = datatype.Constructors[i]
	}
	return datatype.Type
}

// signature returns the parts of a function's argument, and the types that it may give. Nil stands for any type.
func (m *monitorCode) signature(name string) (parts, results []ml.Type) {
	switch kind := m.Node.Kind; {
	case name == "pred":
		return m.subnet, []ml.Type{ml.Bool}
	case name == "action":
		return []ml.Type{m.observation}, []ml.Type{types.Unit}
	case name == "obs" && kind == cpn.DataCollector:
		return m.subnet, []ml.Type{ml.Int, types.Real, types.IntInf}
	case name == "obs" && kind == cpn.UserDefined:
		return m.subnet, []ml.Type{nil}
	case name == "obs":
		return m.subnet, []ml.Type{types.String}
	case kind == cpn.DataCollector:
		return m.markings, []ml.Type{ml.OptionOf(m.observation)}
	case kind == cpn.UserDefined:
		return m.markings, []ml.Type{types.Unit}
	}
	return m.markings, []ml.Type{types.String}
}

// function is one of a monitor's, as declared.
type function struct {
	name *syntax.Ident
	site *cpn.Location
	// clauses are known if the text ends in a plain fun declaration of it.
	clauses []syntax.Clause
	// parts are those of its argument, which stand in the frame from the slot first.
	parts  []ml.Type
	first  int
	result ml.Type
}

func (m *monitorCode) compile(source cpn.MonitorFunction) error {
	f, err := m.declare(source)
	if err != nil {
		return err
	}
	applied, err := m.apply(f)
	if err != nil {
		return &Fault{pointAt(*f.site, f.name.Span), err}
	}
	m.effects |= applied.Effects
	if applied.Effects&value.WritesRefs != 0 {
		m.homesAssigned |= applied.Checked.Homes()
	}
	switch source.Name {
	case "init":
		m.Init = applied
	case "action":
		m.Action = applied
	case "stop":
		m.Stop = applied
	case "pred":
		m.Pred = applied
		m.useGauges(f)
		for _, call := range m.Calls {
			call.Pred = cmp.Or(m.specialise(f, call), applied)
			if call.Pred.code == nil && call.Pred.constant.Bool() {
				call.Pred = nil
			}
		}
		m.Calls = slices.DeleteFunc(m.Calls, func(call *MonitorCall) bool {
			return call.Pred != nil && call.Pred.code == nil && call.Gauges == nil
		})
	case "obs":
		m.observation, m.Data.Real = f.result, f.result.Is(types.Real.Con)
		m.Obs = applied
		m.useGauges(f)
		for _, call := range m.Calls {
			call.Obs = cmp.Or(m.specialise(f, call), applied)
		}
	}
	return nil
}

func (m *monitorCode) declare(source cpn.MonitorFunction) (*function, error) {
	text := *source.Code
	if syntax.IsBlank(text) {
		text = source.Default
	}
	f := &function{name: &syntax.Ident{Name: source.Name}, site: part(m.Node.Locate(), "function "+source.Name, text)}
	decls, _ := m.env.Parser().Decls(text)
	if faults := m.env.Declare(text); len(faults) > 0 {
		return nil, &Fault{*f.site, faults[0]}
	}
	for _, d := range decls {
		f.clauses = nil
		for _, id := range syntax.Defined(d) {
			if id.Name == source.Name {
				f.name, f.clauses = &syntax.Ident{Span: id.Span, Name: id.Name}, plainClauses(d)
			}
		}
	}
	return f, nil
}

// apply checks and compiles a call of a function, and settles its types.
func (m *monitorCode) apply(f *function) (*Expr, error) {
	declared, err := m.env.Check(f.name, nil)
	if err != nil {
		return nil, err
	}
	if m.Node.Kind == cpn.UserDefined && declared.NeedsUnsupported() {
		return nil, errors.New("it uses sockets or Java extensions, which are not supported")
	}
	var results []ml.Type
	f.parts, results = m.signature(f.name.Name)
	if f.name.Name != "action" && len(f.parts) == len(m.markings) {
		f.first = 1
	}
	var frame locals
	var items []syntax.Expr
	for i, t := range f.parts {
		name := fmt.Sprint("part", i)
		frame = append(frame, local{&ml.Variable{Name: name, Type: t}, f.first + i})
		items = append(items, &syntax.Ident{Name: name})
	}
	call := &syntax.Apply{Span: f.name.Span, Func: f.name, Arg: &syntax.Tuple{Items: items}}
	if len(items) == 1 {
		call.Arg = items[0]
	}
	var wanted []string
	for _, result := range results {
		if e := m.expr(f, call, result, frame); e != nil {
			f.result = cmp.Or(result, e.Checked.Type())
			e.Vars = slices.DeleteFunc(e.Vars, func(slot int) bool { return m.ignores(f, slot-f.first) })
			return e, nil
		}
		wanted = append(wanted, ml.TypeString(cmp.Or(result, types.Overloaded())))
	}
	return nil, fmt.Errorf("type error: %s must take %s and give %s, but has the type %s", f.name.Name,
		ml.TypeString(tupleOf(f.parts)), strings.Join(wanted, " or "), ml.TypeString(declared.Type()))
}

// local is a name for a slot of the frame.
type local struct {
	*ml.Variable
	slot int
}

// locals hide those before them.
type locals []local

// expr compiles an expression of a function, or returns nil if it does not have the type.
func (m *monitorCode) expr(f *function, ast syntax.Expr, want ml.Type, frame locals) *Expr {
	var variables []*ml.Variable
	slots := map[*ml.Variable]int{}
	for _, l := range frame {
		variables, slots[l.Variable] = append(variables, l.Variable), l.slot
	}
	checked, err := m.env.CheckWith(ast, want, variables)
	if err != nil {
		return nil
	}
	e := &Expr{AST: ast, Checked: checked, Effects: checked.Effects(), site: f.site, slot: noSlot}
	e.code = checked.Compile(func(v *ml.Variable) int { return slots[v] })
	for _, v := range checked.Variables() {
		if slots[v] < m.checker.MonitorSlots {
			e.Vars = append(e.Vars, slots[v])
		} else if isName(ast, v.Name) {
			e.slot = slots[v]
		}
	}
	if len(checked.Variables()) == 0 && e.Effects == 0 {
		if v, err := e.code.Eval(m.checker.thread, nil); err == nil {
			e.code, e.constant = nil, v
		}
	}
	return e
}
