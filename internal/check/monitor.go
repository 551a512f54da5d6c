package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Monitor is a monitor that can run. Each of its functions is an expression over a frame. Slot 0 has the binding
// element, or for an action the observation. The markings follow, from [Net.MonitorSlots] the variables of the
// transition that has fired, and last the gauges. [Expr.Vars] lists only the parts of the argument that it needs.
type Monitor struct {
	Node *cpn.Monitor
	// Index is its position among all monitors of the net, the broken ones too.
	Index int
	// Name is that of its structure and its files.
	Name string
	// Places are in the order of its functions' arguments.
	Places []*Place
	Calls  []*MonitorCall
	// Watched is the transition of a transition enabled monitor.
	Watched *Transition
	// Data matters if it is a data collector.
	Data collector.Kind
	// A function is nil if its kind has none. Those of its calls are faster than Pred and Obs.
	Init, Pred, Obs, Action, Stop *Expr

	effects, homesAssigned ml.Effects
}

// MonitorCall is a monitor after one transition instance.
type MonitorCall struct {
	*Monitor
	// After is nil if it follows every step.
	After *Transition
	// Element makes the binding element, if the monitor takes one.
	Element *ml.Constructor
	// Pred is nil if it always holds. A collector has an Obs even if it has no ML.
	Pred, Obs *Expr
	// Gauges must all have a reading, or else only the functions of the monitor itself will do.
	Gauges []Gauge
}

// BrokenMonitor is the code of a warning about a monitor that CPN Tools refuses too.
const BrokenMonitor = "broken-monitor"

// checkMonitors checks the monitors in order, each of which can read the earlier ones.
func (c *checker) checkMonitors() {
	nodes := slices.Collect(c.Source.AllMonitors())
	for _, node := range nodes {
		c.MonitorSlots = max(c.MonitorSlots, 1+len(node.Nodes))
	}
	c.MonitorFrame = c.MonitorSlots
	for _, t := range c.Transitions {
		c.MonitorFrame = max(c.MonitorFrame, c.MonitorSlots+len(t.Variables))
	}
	taken := c.withdrawMonitors()
	for index, node := range nodes {
		if c.stopped() {
			return
		}
		m := &Monitor{Node: node, Index: index, Name: node.MLName()}
		if taken[m.Name] {
			c.leaveOut(m, m.refuse("a colour set, a structure or an earlier monitor is also called %s", m.Name))
			continue
		}
		taken[m.Name] = true
		err := c.buildMonitor(m)
		c.correctOutlook(m, err != nil)
		switch {
		case err != nil:
			c.Env.BreakStructure(m.Name, leftOut)
			c.leaveOut(m, err)
			continue
		case node.Kind.Collects():
			c.Env.DefineCollector(m.Name, index, m.Data, nil)
		default:
			c.Env.DefineStructure(m.Name, ml.Structure{})
		}
		c.Monitors = append(c.Monitors, m)
	}
	c.trackMonitors()
}

func (m *Monitor) refuse(format string, args ...any) error {
	return &Fault{m.Node.Locate(), fmt.Errorf(format, args...)}
}

// errBrokenNode is the fault of a monitor whose place has been reported as broken.
var errBrokenNode = errors.New("a node of the monitor has errors")

func (c *checker) leaveOut(m *Monitor, err error) {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return
	}
	invalid, ok := errors.AsType[*cpn.InvalidError](fault.Explain("; the monitor is left out"))
	if !ok {
		c.stop = err
		return
	}
	d := invalid.Diagnostics[0]
	d.Severity, d.Code = cpn.Warning, BrokenMonitor
	if strings.Contains(d.Message, "not supported") || strings.Contains(d.Message, "could not be read") {
		d.Code = "unsupported-monitor" // CPN Tools may have what it lacks here
	}
	c.report(d)
}

func (c *checker) buildMonitor(m *Monitor) error {
	node := m.Node
	switch {
	case !slices.Contains(cpn.MonitorKinds(), node.Kind):
		return m.refuse("there is no kind of monitor called %q", node.Kind)
	case !syntax.IsIdentifier(m.Name):
		return m.refuse("its name must be an ML identifier, once its blanks are underscores")
	case strings.ContainsAny(node.Extension, `/\`):
		return m.refuse("its file extension %q has a slash", node.Extension)
	}
	places, transitions, err := c.monitoredNodes(m)
	if err != nil {
		return err
	}
	m.Places = places
	m.Data = c.dataOf(node, slices.ContainsFunc(c.Places, func(p *Place) bool {
		return p.PlaceDecl != nil && p.ColorSet.Timed
	}))
	switch node.Kind {
	case cpn.MarkingSize, cpn.ListLength, cpn.PlaceContent:
		return c.watchPlace(m)
	case cpn.CountOccurrences, cpn.TransitionEnabled:
		if len(transitions) != 1 {
			return m.refuse("it needs one transition, and has %d", len(transitions))
		}
		return c.watchTransition(m, transitions[0])
	}
	var rules []*Transition
	for _, t := range transitions {
		if !slices.ContainsFunc(rules, func(other *Transition) bool { return other.Rule == t.Rule }) {
			rules = append(rules, t)
		}
	}
	return c.compileMonitor(m, rules)
}

// callAfter has a monitor called after the transitions for which a condition holds.
func (c *checker) callAfter(m *Monitor, holds func(*Transition) bool) {
	for _, t := range c.Transitions {
		if holds(t) {
			m.Calls = append(m.Calls, &MonitorCall{Monitor: m, After: t})
		}
	}
}

func (c *checker) dataOf(node *cpn.Monitor, timedNet bool) collector.Kind {
	measuresPlace := node.Kind == cpn.MarkingSize || node.Kind == cpn.ListLength
	return collector.Kind{
		Timed: node.Kind == cpn.DataCollector && node.Timed || measuresPlace && timedNet, RealTime: c.Source.RealTime,
	}
}

func (c *checker) watchPlace(m *Monitor) error {
	if len(m.Places) != 1 {
		return m.refuse("it needs one place, and has %d", len(m.Places))
	}
	place := m.Places[0]
	if m.Node.Kind == cpn.ListLength && !place.ColorSet.Type.Is(types.ListCon) {
		return m.refuse("the colour set %s of its place is not a list", place.ColorSet.Name)
	}
	if m.Data.Timed {
		c.callAfter(m, func(t *Transition) bool { return slices.Contains(t.Places, place) })
	} else {
		m.Calls = []*MonitorCall{{Monitor: m}}
	}
	for _, call := range m.Calls {
		if m.Node.Kind.Collects() {
			g := c.gauge(place, m.Node.Kind == cpn.ListLength)
			call.Obs, call.Gauges = &Expr{slot: g.Slot}, []Gauge{g}
		}
	}
	return nil
}

func (c *checker) watchTransition(m *Monitor, listed *Transition) error {
	same := func(t *Transition) bool { return t.Rule == listed.Rule && t.Page == listed.Page }
	switch at := slices.IndexFunc(c.Transitions, same); {
	case m.Node.Kind == cpn.CountOccurrences:
		c.callAfter(m, same)
		for _, call := range m.Calls {
			call.Obs = &Expr{slot: noSlot, constant: value.Int(1)}
		}
	case at < 0:
		return errBrokenNode
	default:
		m.Watched = c.Transitions[at]
	}
	return nil
}

// monitoredNodes returns a monitor's places, in the order of their names, and the page and rule of its transitions.
func (c *checker) monitoredNodes(m *Monitor) (places []*Place, transitions []*Transition, err error) {
	byName := map[string]*Place{}
	for _, node := range m.Node.Nodes {
		instance, place, t := c.findNode(node)
		switch {
		case place != nil:
			merged := c.placeOf[c.number(instance, place)]
			if merged.PlaceDecl == nil {
				return nil, nil, errBrokenNode
			}
			byName[instance.Qualify(instance.PlaceName(place))] = merged
		case t == nil:
			return nil, nil, m.refuse("its node %q does not exist on that page instance", node.ID)
		case t.Substitution != nil:
			return nil, nil, m.refuse("%q is a substitution transition, which never fires", t.Name)
		default:
			rule := cmp.Or(c.Rules[t], c.BrokenRules[t])
			transitions = append(transitions, &Transition{Page: instance, Rule: rule})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		places = append(places, byName[name])
	}
	return places, transitions, nil
}

func (c *checker) findNode(node cpn.MonitoredNode) (*PageInstance, *cpn.Place, *cpn.Transition) {
	for _, instance := range c.Pages {
		if !instance.liesAt(node.Via) {
			continue
		}
		page := instance.Page
		if at := slices.IndexFunc(page.Places, func(p *cpn.Place) bool { return p.ID == node.ID }); at >= 0 {
			return instance, page.Places[at], nil
		}
		if at := slices.IndexFunc(page.Transitions, func(t *cpn.Transition) bool { return t.ID == node.ID }); at >= 0 {
			return instance, nil, page.Transitions[at]
		}
	}
	return nil, nil, nil
}

// liesAt reports whether these substitution transitions lead from a top page to the instance.
func (p *PageInstance) liesAt(via []string) bool {
	if p.Parent == nil || len(via) == 0 {
		return p.Parent == nil && len(via) == 0
	}
	last := len(via) - 1
	return p.Via.ID == via[last] && p.Parent.liesAt(via[:last])
}

// trackMonitors tells the analysis of effects what the monitors do.
func (c *checker) trackMonitors() {
	for _, m := range c.Monitors {
		if !m.Node.Disabled {
			c.track(&m.effects)
			c.Steered = c.Steered || m.homesAssigned&c.homesRead != 0
		}
	}
}
