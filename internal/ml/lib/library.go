// Package lib is the library of CPN ML: the Standard ML Basis, and what CPN Tools adds to it.
//
// What must be fast, or cannot be said in ML, is written in Go. The rest is ML, in the folder sml.
// A structure is compiled when it is first named.
package lib

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"strings"
	"sync"
	"unicode"

	"github.com/cpnx/cpnx/internal/ml/eval"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

//go:embed sml
var sources embed.FS

type (
	thread = value.Thread
	val    = value.Value
	unary  = func(t *thread, a val) val
	binary = func(t *thread, a, b val) val
)

// Library holds the names that a model starts with. It never changes, so all models share it.
type Library struct {
	Scope *types.Scope
	// Time is the type of model time, and Timed the constructor of the types of stamped colours.
	Time  *types.Type
	Timed *types.Con

	// clock stands for the reference model_time, whose value is each thread's own.
	clock val
	// structures compiles each on first use.
	structures map[string]func() *types.Scope
}

var (
	withIntegerTime = sync.OnceValue(func() *Library { return newLibrary(false) })
	withRealTime    = sync.OnceValue(func() *Library { return newLibrary(true) })
)

// For returns the library for a model whose time is real or integer.
func For(realTime bool) *Library {
	if realTime {
		return withRealTime()
	}
	return withIntegerTime()
}

func newLibrary(realTime bool) *Library {
	l := &Library{Scope: types.NewScope(nil), Time: types.IntInf, clock: value.Cells(value.Unit)}
	l.listStructures()
	l.Scope.Load = l.load
	timeSource := "inttime"
	if realTime {
		l.Time, l.clock = types.Real, value.Cells(value.Real(0))
		timeSource = "realtime"
	}
	top := module{Library: l, scope: l.Scope}
	for _, define := range []func(module){
		defineCore, defineOperators, defineLists, defineMultisets, defineRandom, defineTime,
	} {
		define(top)
	}
	top.source("basis")
	top.source(timeSource)
	top.source("toplevel")
	return l
}

// natives define the parts of structures that are written in Go. The file sml/NAME.sml has the rest.
func natives(name string) func(module) {
	return map[string]func(module){
		"Array": defineArray, "Char": defineChar, "Date": defineDate, "IO": defineIO, "Int": defineInt,
		"IntInf": defineIntInf,
		"List":   defineList, "Math": defineMath, "OS": defineOS, "Real": defineReal, "String": defineString,
		"TextIO": defineTextIO, "Time": defineClock, "Vector": defineVector,
		"CPNPerfOptions": definePerfOptions, "CPNPerfReport": definePerfReport, "CPNSim": defineSimulator,
		"Output": defineOutput, "Replications": defineReplications,
	}[name]
}

var otherNames = map[string]string{
	"Int31": "Int", "Position": "Int", "LargeInt": "IntInf", "LargeReal": "Real", "Real64": "Real", "Word31": "Word",
	"LargeWord": "Word32",
	"SMLTime":   "Time", "CPN'Time": "ModelTime", "CPN'Replications": "Replications", "CPN'Random": "CPNRandom",
	"CPN'MS": "Multisets", "CPN'Misc": "Misc", "CPN'TMS": "TMS", "ExtExecute": "JavaExecute",
	"CPN'Sim": "CPNSim", "CPN'Options": "CPNOptions", "CPN'PerfOptions": "CPNPerfOptions",
	"CPN'PerfReport": "CPNPerfReport",
	"RedBlackMapFn":  "MapFn", "BinaryMapFn": "MapFn", "SplayMapFn": "MapFn", "ListMapFn": "MapFn",
	"RedBlackSetFn": "SetFn", "BinarySetFn": "SetFn", "SplaySetFn": "SetFn", "ListSetFn": "SetFn",
	"IntRedBlackMap": "IntMap", "IntBinaryMap": "IntMap", "IntListMap": "IntMap",
	"IntRedBlackSet": "IntSet", "IntBinarySet": "IntSet", "IntListSet": "IntSet",
}

// unsupported lists structures of CPN Tools that need what a model does not get here.
var unsupported = map[string]string{
	"sockets are not supported":          "Socket INetSock GenericSock UnixSock NetHostDB",
	"Java extensions are not supported":  "Visualize",
	"system calls are not supported":     "Posix Unix Unsafe Signals SMLofNJ CM CpnML Compiler Control",
	"changing monitors is not supported": "CPN'Monitors",
}

func (l *Library) load(name string) *types.Scope {
	if usual, ok := otherNames[name]; ok {
		name = usual
	}
	if structure := l.structures[name]; structure != nil {
		return structure()
	}
	return nil
}

// Structures yields the names of the structures.
func (l *Library) Structures() iter.Seq[string] { return maps.Keys(l.structures) }

func (l *Library) listStructures() {
	l.structures = map[string]func() *types.Scope{}
	for reason, names := range unsupported {
		broken := &types.Scope{Broken: errors.New(reason)}
		for name := range strings.FieldsSeq(names) {
			l.structures[name] = func() *types.Scope { return broken }
		}
	}
	all := assembled()
	for _, file := range must(sources.ReadDir("sml")) {
		if name := strings.TrimSuffix(file.Name(), ".sml"); unicode.IsUpper(rune(name[0])) {
			all[name] = func(m module) {
				if define := natives(name); define != nil {
					define(m)
				}
				m.source(name)
			}
		}
	}
	for name, define := range all {
		l.structures[name] = sync.OnceValue(func() *types.Scope { return l.build(define) })
	}
}

func (l *Library) build(define func(module)) *types.Scope {
	structure := types.NewScope(nil)
	hidden := types.NewScope(l.Scope)
	m := module{Library: l, scope: types.NewScope(hidden), hidden: hidden}
	m.private().with(value.Unsupported).fn1("unsupported : string -> 'a", func(t *thread, message val) val {
		return t.Raise(cpnError, "%s", message.Str())
	})
	define(m)
	structure.Merge(m.scope)
	return structure
}

// module is a structure that is being defined, or the top level. A fault in its definition is a bug, and panics.
type module struct {
	*Library
	scope *types.Scope
	// hidden has the names that only the structure itself sees.
	hidden  *types.Scope
	effects value.Effects
}

func (m module) private() module {
	m.scope = m.hidden
	return m
}

// with gives effects to the functions that the result defines.
func (m module) with(effects value.Effects) module {
	m.effects = effects
	return m
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("ML library: %#v", err))
	}
	return v
}

// source declares what a file holds.
func (m module) source(name string) {
	m.declare(name, string(must(sources.ReadFile("sml/"+name+".sml"))))
}

func (m module) declare(name, text string) {
	decls, err := syntax.ParseDecls(text)
	if err != nil {
		panic(fmt.Sprintf("%s.sml: %#v", name, err))
	}
	thread := value.NewThread(context.Background(), value.Limits{Steps: math.MaxInt64, Memory: math.MaxInt64})
	for _, d := range decls {
		bound, steps, err := types.CheckDecl(m.scope, d, types.Library)
		if err == nil {
			err = eval.Declare(thread, steps)
		}
		if err != nil {
			panic(fmt.Sprintf("%s.sml: %s: %v", name, syntax.Text(text, d), err))
		}
		m.scope.Merge(bound)
	}
}

func (m module) typeOf(text string) *types.Type {
	return must(types.CheckType(m.scope, must(syntax.Parser{}.Type(text))))
}

func (m module) define(name string, t *types.Type, v val) *types.Symbol {
	symbol := &types.Symbol{Name: name, Type: t, Origin: types.Library, Value: v, Effects: m.effects}
	m.scope.Define(name, symbol)
	return symbol
}

// declared binds a name that is given with its type, as in "length : 'a list -> int".
func (m module) declared(spec string) *types.Symbol {
	name, text, _ := strings.Cut(spec, " : ")
	return m.define(name, m.typeOf(text), value.Unit)
}

func (m module) constant(spec string, v val) { m.declared(spec).Value = v }
func (m module) fn1(spec string, fn unary)   { m.declared(spec).Value = value.Unary(fn) }

// fn2 defines a function of a pair, or of two curried arguments.
func (m module) fn2(spec string, fn binary) {
	symbol := m.declared(spec)
	symbol.Value = value.Binary(!symbol.Type.Args[0].IsTuple(), fn)
}

func (m module) intrinsic(as value.Intrinsic, spec string, fn binary) {
	m.fn2(spec, fn)
	name, _, _ := strings.Cut(spec, " ")
	m.scope.Value(name).Value.Func().Intrinsic = as
}

// fn3 defines a function of a triple, or of three curried arguments.
func (m module) fn3(spec string, fn func(t *thread, a, b, c val) val) {
	symbol, proto := m.declared(spec), value.NewProto(1, 1, 1)
	if symbol.Type.Args[0].IsTuple() {
		proto = value.NewProto(3)
	}
	proto.Body = func(t *thread, f []val) val { return fn(t, f[1], f[2], f[3]) }
	symbol.Value = (&value.Func{Proto: proto}).Value()
}

// reexport makes members of the top-level names.
func (m module) reexport(names string) {
	for _, name := range strings.Fields(names) {
		m.scope.Define(name, m.Scope.Value(name))
	}
}

func (m module) typ(name string, con *types.Con) { m.scope.DefineType(name, types.NameOf(con)) }

func (m module) exceptions(arg *types.Type, all ...*value.Constructor) {
	for _, c := range all {
		m.scope.Define(c.Name, types.ConstructorSymbol(c, arg, types.Exn, types.Library))
	}
}
