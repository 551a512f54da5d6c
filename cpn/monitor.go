package cpn

import (
	"iter"
	"slices"
	"strings"
)

// Monitor watches a simulation, or is a block that groups monitors. Each kind uses only some of the fields.
type Monitor struct {
	ID, Name string
	Kind     MonitorKind
	Disabled bool
	Nodes    []MonitoredNode

	// Each of these is CPN ML declarations that define one function, and any helpers. See [Monitor.Functions].
	Init, Predicate, Observer, Action, Stop string

	// Timed makes a data collector weigh each value by how long it lasts.
	Timed bool
	// Logging writes each value to a log file, in the kinds that [MonitorKind.Collects] names.
	Logging bool
	// Extension is that of the file of a write-in-file monitor, without the dot.
	Extension string
	// Negated makes a place content monitor stop when its place is not empty, and a transition enabled monitor when
	// its transition is not enabled.
	Negated bool

	// Children are what a block holds.
	Children []*Monitor
	Kept     Kept
	Origin   *Origin `json:"-"`
}

// MonitorKind says what a [Monitor] does.
type MonitorKind string

// The kinds of monitor.
const (
	MonitorBlock      MonitorKind = "block"
	MarkingSize       MonitorKind = "marking-size"       // collects the number of tokens on one place
	Breakpoint        MonitorKind = "breakpoint"         // stops when its predicate holds
	UserDefined       MonitorKind = "user-defined"       // gives each observation to its action
	DataCollector     MonitorKind = "data-collector"     // collects the numbers that it observes
	WriteInFile       MonitorKind = "write-in-file"      // writes the strings that it observes
	ListLength        MonitorKind = "list-length"        // collects the length of the one list on one place
	CountOccurrences  MonitorKind = "count-occurrences"  // counts the firings of one transition
	PlaceContent      MonitorKind = "place-content"      // stops when one place is empty
	TransitionEnabled MonitorKind = "transition-enabled" // stops when one transition is enabled
)

// MonitorKinds lists the kinds but for the block, in the order of CPN Tools' numbers for them.
func MonitorKinds() []MonitorKind {
	return []MonitorKind{
		MarkingSize, Breakpoint, UserDefined, DataCollector, WriteInFile, ListLength, CountOccurrences, PlaceContent,
		TransitionEnabled,
	}
}

// Collects reports whether monitors of this kind keep statistics.
func (k MonitorKind) Collects() bool {
	return k == MarkingSize || k == DataCollector || k == ListLength || k == CountOccurrences
}

// MonitoredNode is a place or transition on one instance of its page.
type MonitoredNode struct {
	ID string
	// Via has the IDs of the substitution transitions that lead from a top page down to that instance.
	Via []string
}

// MonitorFunction is one of the functions that a monitor has.
type MonitorFunction struct {
	// Name is what the code must define: "init", "pred", "obs", "action" or "stop".
	Name string
	// Code points to the monitor's field.
	Code *string
	// Default stands for empty code. A function without a default must be given.
	Default string
}

// Functions lists the functions of the monitor's kind, in the order in which CPN Tools stores them.
func (m *Monitor) Functions() []MonitorFunction {
	giving := func(name string, code *string, value string) MonitorFunction {
		return MonitorFunction{name, code, "fun " + name + " _ = " + value}
	}
	pred := giving("pred", &m.Predicate, "true")
	obs := MonitorFunction{"obs", &m.Observer, ""}
	switch m.Kind {
	case Breakpoint:
		return []MonitorFunction{{"pred", &m.Predicate, ""}}
	case UserDefined:
		return []MonitorFunction{
			giving("init", &m.Init, "()"), pred, obs, giving("action", &m.Action, "()"), giving("stop", &m.Stop, "()"),
		}
	case DataCollector:
		return []MonitorFunction{pred, obs, giving("init", &m.Init, "NONE"), giving("stop", &m.Stop, "NONE")}
	case WriteInFile:
		return []MonitorFunction{giving("init", &m.Init, `""`), pred, obs, giving("stop", &m.Stop, `""`)}
	}
	return nil
}

// MLName returns the name of the monitor's structure and files: its name, with an underscore for each blank.
func (m *Monitor) MLName() string { return strings.ReplaceAll(strings.TrimSpace(m.Name), " ", "_") }

// Locate returns the location of the monitor.
func (m *Monitor) Locate() Location {
	return Location{Node: describe("monitor", m.Name, m.ID), ID: m.ID, Origin: m.Origin}
}

// AllMonitors yields the monitors in order, opening blocks and leaving out the blocks themselves.
func (n *Net) AllMonitors() iter.Seq[*Monitor] {
	return func(yield func(*Monitor) bool) { yieldMonitors(n.Monitors, yield) }
}

func yieldMonitors(monitors []*Monitor, yield func(*Monitor) bool) bool {
	for _, m := range monitors {
		if m.Kind == MonitorBlock {
			if !yieldMonitors(m.Children, yield) {
				return false
			}
		} else if !yield(m) {
			return false
		}
	}
	return true
}

func (m *Monitor) detach() {
	m.Nodes = slices.Clone(m.Nodes)
	for i := range m.Nodes {
		m.Nodes[i].Via = slices.Clone(m.Nodes[i].Via)
	}
	m.Children = cloneEach(m.Children, (*Monitor).detach)
	m.Kept = slices.Clone(m.Kept)
}
