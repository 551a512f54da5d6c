package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// MonitorFunction is one of the ML functions of a monitor.
type MonitorFunction struct {
	Value ml.Value
	Where cpn.Location
	// Reads says which parts of its argument it may look at: any binding element, and then the markings.
	Reads []bool
	// Fixed is set if its result depends only on which transition instance has fired.
	Fixed bool

	effects ml.Effects
}

// monitorCode checks the functions of one monitor, each of which sees the declarations of those before it.
type monitorCode struct {
	*Monitor
	env *ml.Env
	// markings and subnet are the parts of the two kinds of argument.
	markings, subnet []ml.Type
	// observation is the type that obs gives, once that is known.
	observation ml.Type
}

// compileMonitor takes one instance of each listed transition.
func (c *checker) compileMonitor(m *Monitor, transitions []*Transition) error {
	code := &monitorCode{Monitor: m, env: c.Env.Nested()}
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
	m.Elements = map[*Rule]*ml.Constructor{}
	for i, t := range transitions {
		m.Elements[t.Rule] = datatype.Constructors[i]
	}
	return datatype.Type
}

// signature returns where a function goes, the parts of its argument, and the types that it may give.
// Nil stands for any type.
func (m *monitorCode) signature(name string) (slot **MonitorFunction, parts, results []ml.Type) {
	var result ml.Type
	switch m.Node.Kind {
	case cpn.WriteInFile:
		result = types.String
	case cpn.UserDefined:
		result = types.Unit
	default:
		result = ml.OptionOf(cmp.Or(m.observation, ml.Int))
	}
	switch name {
	case "pred":
		return &m.Pred, m.subnet, []ml.Type{ml.Bool}
	case "init":
		return &m.Init, m.markings, []ml.Type{result}
	case "stop":
		return &m.Stop, m.markings, []ml.Type{result}
	case "action":
		return &m.Action, []ml.Type{m.observation}, []ml.Type{result}
	}
	switch m.Node.Kind {
	case cpn.DataCollector:
		return &m.Obs, m.subnet, []ml.Type{ml.Int, types.Real, types.IntInf}
	case cpn.UserDefined:
		return &m.Obs, m.subnet, []ml.Type{nil}
	}
	return &m.Obs, m.subnet, []ml.Type{result}
}

func (m *monitorCode) compile(f cpn.MonitorFunction) error {
	text := *f.Code
	if syntax.IsBlank(text) {
		text = f.Default
	}
	where := *part(m.Node.Locate(), "function "+f.Name, text)
	decls, _ := m.env.Parser().Decls(text)
	if faults := m.env.Declare(text); len(faults) > 0 {
		return &Fault{where, faults[0]}
	}
	name := &syntax.Ident{Name: f.Name}
	for _, d := range decls {
		for _, id := range syntax.Defined(d) {
			if id.Name == f.Name {
				name = id
			}
		}
	}
	where = pointAt(where, name.Span)
	slot, parts, results := m.signature(f.Name)
	checked, result, err := m.typeFunction(name, tupleOf(parts), results)
	if err != nil {
		return &Fault{where, err}
	}
	if m.Node.Kind == cpn.UserDefined && checked.NeedsUnsupported() {
		return &Fault{where, errors.New("it uses sockets or Java extensions, which are not supported")}
	}
	if f.Name == "obs" {
		m.observation = result
		m.Data.Real = result.Is(types.Real.Con)
	}
	function := &MonitorFunction{Where: where, effects: checked.Effects()}
	if function.Value, err = checked.Compile(nil).Eval(m.env.NewThread(context.Background()), nil); err != nil {
		return &Fault{where, err}
	}
	m.study(function, f.Name, decls, len(parts))
	*slot = function
	return nil
}

// typeFunction checks that a name is a function from an argument to one of the results, and says which.
func (m *monitorCode) typeFunction(name *syntax.Ident, from ml.Type, results []ml.Type) (*ml.Checked, ml.Type, error) {
	function, err := m.env.Check(name, nil)
	if err != nil {
		return nil, nil, err
	}
	argument := &ml.Variable{Name: "argument", Type: from}
	call := &syntax.Apply{Func: name, Arg: &syntax.Ident{Name: argument.Name}}
	var wanted []string
	for _, result := range results {
		if applied, err := m.env.CheckWith(call, result, []*ml.Variable{argument}); err == nil {
			return function, cmp.Or(result, applied.Type()), nil
		}
		wanted = append(wanted, ml.TypeString(cmp.Or(result, types.Overloaded())))
	}
	return nil, nil, fmt.Errorf("type error: %s must take %s and give %s, but has the type %s", name.Name,
		ml.TypeString(from), strings.Join(wanted, " or "), ml.TypeString(function.Type()))
}
