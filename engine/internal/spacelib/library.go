// Package spacelib is the query library of CPN Tools' state space tool, with ASK-CTL, on a stored graph.
//
// What must be fast, or depends on the net, is written in Go. The rest is ML, in the folder sml.
package spacelib

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

//go:embed sml
var sources embed.FS

type (
	thread = ml.Thread
	val    = ml.Value
)

// IllegalID is raised for a node, an arc, a component or an instance that does not exist.
var IllegalID = value.NewException("IllegalId", false)

// stop is raised for a formula of the wrong kind.
var stop = value.NewException("CPN'Stop", true)

// PartialCode is that of the warnings about a partial state space.
const PartialCode = "partial-statespace"

// Library is the names that one net's scripts see, and the state space behind them.
type Library struct {
	// Search limits each calculation. The library sets Visit, CountOnly and StopUnbounded itself.
	Search statespace.Options

	// Dropped names the files that the net wrote to in vain during the last calculation.
	Dropped []string

	net     *engine.Net
	checked *check.Net
	public  *ml.Env
	// space is nil until a graph has been calculated.
	space       *space
	calculating bool
	warnings    cpn.Diagnostics

	places, transitions *families
	bindings            ml.Datatype
	// showMark is the ML function behind st_Mark.
	showMark val
}

// Install adds the library to the environment of a net, which the caller must have to itself. Names that the net
// declares still stand.
func Install(net *engine.Net) (*Library, error) {
	l := &Library{net: net, checked: inside.Net(net).Checked}
	env := l.checked.Env
	private := &module{Env: env.Module()}
	public := &module{Env: private.Module()}
	l.public = public.Env
	l.defineNames(private, public)
	l.defineGraph(private, public)
	l.defineComponents(private, public)
	l.defineCalculation(private, public)
	l.defineCTL(private)
	public.DefineException(IllegalID, nil)
	public.DefineException(stop, types.String)
	for _, file := range []string{"options", "search", "properties", "export", "askctl"} {
		text, _ := sources.ReadFile("sml/" + file + ".sml")
		public.declare(string(text))
	}
	opened := &module{Env: public.Module()}
	opened.declare("open ASKCTL")
	if err := cmp.Or(private.err, public.err, opened.err); err != nil {
		return nil, fmt.Errorf("internal error in the query library: %w", err)
	}
	env.Import(public.Env, false)
	env.Import(opened.Env, false)
	env.SupplyFile("ASKCTLloader.sml", "open ASKCTL")
	env.SupplyFile("ASKCTL.sml", "")
	return l, nil
}

// Hide makes the library's names hide those of the net, as entering the state space tool does.
func (l *Library) Hide() { l.checked.Env.Import(l.public, true) }

// TakeWarnings returns those that have arisen since the last call.
func (l *Library) TakeWarnings() cpn.Diagnostics {
	warnings := l.warnings
	l.warnings = nil
	return warnings
}

// warn gives a warning, unless one with its code is waiting.
func (l *Library) warn(code string, message func() string) {
	if !l.calculating && !slices.ContainsFunc(l.warnings, func(d cpn.Diagnostic) bool { return d.Code == code }) {
		l.warnings = append(l.warnings, cpn.Diagnostic{Severity: cpn.Warning, Code: code, Message: message()})
	}
}

// module is some names that are being defined. It keeps the first fault, which is a bug.
type module struct {
	*ml.Env
	err error
}

func (m *module) declare(text string) {
	if faults := m.Declare(text); len(faults) > 0 && m.err == nil {
		m.err = fmt.Errorf("%.60s: %w", text[faults[0].Start:], faults[0])
	}
}

// define binds a name that is given with its type, as in "DestNode : int -> int".
func (m *module) define(spec string, v val) {
	name, text, _ := strings.Cut(spec, " : ")
	t, err := m.ParseType(text)
	if err != nil {
		m.err = cmp.Or(m.err, fmt.Errorf("%s: %w", name, err))
		return
	}
	m.Define(name, ml.Native{Type: t, Value: v})
}

func (m *module) fn1(spec string, fn func(t *thread, a val) val) { m.define(spec, value.Unary(fn)) }

// fn2 defines a function of a pair.
func (m *module) fn2(spec string, fn func(t *thread, a, b val) val) {
	m.define(spec, value.Binary(false, fn))
}

func integer(n int) val { return value.Int(int64(n)) }

// numberList returns the list of the numbers that ML knows some nodes or arcs by, in the opposite order.
func numberList[N statespace.Node | int32 | int](t *thread, indexes []N) val {
	t.Spend(int64(len(indexes)))
	list := value.Nil
	for _, i := range indexes {
		list = value.Cons(integer(int(i)+1), list)
	}
	return list
}

func must(t *thread, err error) {
	if err != nil {
		t.Abort(err)
	}
}
