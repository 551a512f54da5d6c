package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// AddMonitor adds a monitor of the nodes, each on the first instance of its page, with functions to start from.
type AddMonitor struct {
	Kind  cpn.MonitorKind `json:"kind"`
	Name  string          `json:"name"`
	Nodes []string        `json:"nodes"`
}

// soleNodes has the kinds of monitor that watch exactly one node.
var soleNodes = map[cpn.MonitorKind]kind{
	cpn.MarkingSize: aPlace, cpn.ListLength: aPlace, cpn.PlaceContent: aPlace,
	cpn.CountOccurrences: aTransition, cpn.TransitionEnabled: aTransition,
}

// firstResults are what the function that a kind of monitor must have gives at first.
var firstResults = map[cpn.MonitorKind]string{
	cpn.Breakpoint: "false", cpn.UserDefined: "()", cpn.DataCollector: "0", cpn.WriteInFile: `""`,
}

func (e AddMonitor) apply(d *draft) error {
	if !slices.Contains(cpn.MonitorKinds(), e.Kind) {
		return fmt.Errorf("there is no kind of monitor %q", e.Kind)
	}
	var names []string
	for m := range d.net.AllMonitors() {
		names = append(names, m.Name)
	}
	name, err := cleanText(e.Name)
	if err != nil {
		return err
	}
	m := &cpn.Monitor{ID: d.create(), Kind: e.Kind, Name: cmp.Or(name, freeName("Monitor", names))}
	if e.Kind == cpn.WriteInFile {
		m.Extension = "txt"
	}
	for _, f := range m.Functions() {
		*f.Code = cmp.Or(f.Default, "fun "+f.Name+" _ = "+firstResults[e.Kind])
	}
	d.net.Monitors = append(d.net.Monitors, m)
	return d.watch(m, e.Nodes)
}

// watch gives a monitor its nodes. Those that it has already stay on their instances.
func (d *draft) watch(m *cpn.Monitor, ids []string) error {
	var chosen selection
	if len(ids) > 0 {
		var err error
		if chosen, err = d.getAll(aNode, ids); err != nil {
			return err
		}
	}
	if sole, hasOne := soleNodes[m.Kind]; hasOne && (len(chosen.objects) != 1 || !sole.holds(chosen.objects[0])) {
		return fmt.Errorf("a %s monitor watches one %s: select one", m.Kind, sole.name)
	}
	m.Nodes = slices.DeleteFunc(m.Nodes, func(n cpn.MonitoredNode) bool { return !chosen.has[n.ID] })
	for _, o := range chosen.objects {
		if o.transition != nil && o.transition.Substitution != nil {
			return fmt.Errorf("%q stands for a subpage and never fires, so it cannot be watched", o.transition.Name)
		}
		if !slices.ContainsFunc(m.Nodes, func(n cpn.MonitoredNode) bool { return n.ID == o.id }) {
			m.Nodes = append(m.Nodes, cpn.MonitoredNode{ID: o.id})
		}
	}
	return nil
}

// SetMonitor changes those options of a monitor that it names, and its nodes unless they are nil.
type SetMonitor struct {
	ID      string          `json:"id"`
	Options map[string]bool `json:"options"`
	Nodes   []string        `json:"nodes"`
}

// monitorOptions returns the switches that the monitor's kind has.
func monitorOptions(m *cpn.Monitor) map[string]*bool {
	options := map[string]*bool{"disabled": &m.Disabled}
	if m.Kind == cpn.DataCollector {
		options["timed"] = &m.Timed
	}
	if m.Kind.Collects() {
		options["logging"] = &m.Logging
	}
	if m.Kind == cpn.PlaceContent || m.Kind == cpn.TransitionEnabled {
		options["negated"] = &m.Negated
	}
	return options
}

func (e SetMonitor) apply(d *draft) error {
	o, err := d.get(aMonitor, e.ID)
	if err != nil {
		return err
	}
	options := monitorOptions(o.monitor)
	for name, value := range e.Options {
		if options[name] == nil {
			return fmt.Errorf("a %s monitor has no option %q", o.monitor.Kind, name)
		}
		*options[name] = value
	}
	if e.Nodes == nil {
		return nil
	}
	return d.watch(o.monitor, e.Nodes)
}

// monitorText returns a text of the monitor, or nil if it has no such part.
func monitorText(m *cpn.Monitor, part Part) *string {
	if part == Name {
		return &m.Name
	} else if part == Extension && m.Kind == cpn.WriteInFile {
		return &m.Extension
	}
	for _, f := range m.Functions() {
		if f.Name == string(part) {
			return f.Code
		}
	}
	return nil
}

// constructor is what the code of monitors calls a transition.
func constructor(o object) string {
	return cpn.MLName(o.page.Name) + "'" + cpn.MLName(o.transition.Name)
}
