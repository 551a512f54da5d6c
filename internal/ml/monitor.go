package ml

import (
	"errors"
	"maps"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Nested returns an environment for local declarations, which run on the references of e and see no CPN variable.
func (e *Env) Nested() *Env {
	nested := *e
	nested.top = types.NewScope(e.top)
	nested.inscriptions = types.NewScope(nested.top)
	nested.variables = maps.Clone(e.variables)
	nested.colorSets = maps.Clone(e.colorSets)
	nested.brokenSets = maps.Clone(e.brokenSets)
	nested.options.Overrides = nil
	return &nested
}

// DefineType names a type at the top level, with its constructors if it is a [Datatype].
func (e *Env) DefineType(name string, t Type) {
	if t.Con != nil && t.Con.Name == name {
		e.top.DefineType(name, types.NameOf(t.Con))
	} else {
		e.top.DefineType(name, &types.TypeName{Type: t})
	}
}

// StructureNamed returns what identifies the structure of a name, or nil if there is none.
func (e *Env) StructureNamed(name string) *types.Scope { return e.top.Structure(name) }

// BreakStructure makes each use of a structure an error that gives the reason.
func (e *Env) BreakStructure(name, reason string) {
	e.top.DefineStructure(name, &types.Scope{Broken: errors.New(reason)})
}

// SetHost gives a host to the declarations and to all new threads.
func (e *Env) SetHost(host value.Host) { e.thread.Host = host }

// Settings returns those that the declarations see.
func (e *Env) Settings() lib.Settings { return lib.Settings{Thread: e.thread} }

// DefineCollector adds the structure by which ML reads the statistics of a monitor. Named, unless it is nil, is told
// of each one that a text names.
func (e *Env) DefineCollector(name string, monitor int, kind collector.Kind, named func(cpn.ReportColumn)) {
	table, effects := cpn.UntimedTable, value.ReadsStep
	if kind.Timed {
		table, effects = cpn.TimedTable, value.ReadsStep|value.ReadsClock
	}
	statistics := map[string]cpn.ReportColumn{}
	for _, column := range table.Columns() {
		statistics[lib.StatisticNames[column]] = column
	}
	e.DefineStructure(name, Structure{Names: maps.Keys(statistics), Member: func(member string) (Native, error) {
		statistic, ok := statistics[member]
		if !ok {
			return Native{}, errors.New("the monitor has no such statistic")
		}
		if named != nil {
			named(statistic)
		}
		t, read := e.library.Statistic(monitor, kind, statistic)
		return Native{Type: t, Value: read, Effects: effects}, nil
	}})
}

// OptionOf returns the type of options.
func OptionOf(content Type) Type { return lib.OptionOf(content) }
