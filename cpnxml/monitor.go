package cpnxml

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// monitorTypes describe the kinds, in the order of [cpn.MonitorKinds].
var monitorTypes = []string{
	"Marking size", "Breakpoint", "User defined", "Data collection", "Write in file", "List length data collection",
	"Count transition occurrence data collection", "Place content break point", "Transition enabled break point",
}

var functionLabels = map[string]string{
	"init": "Init", "pred": "Predicate", "obs": "Observer", "action": "Action", "stop": "Stop",
}

const (
	keyMonitor      = "monitor" // also of a block within the outermost one
	optionExtension = "File extension"
	codeIgnored     = "ignored-monitor"
)

// monitorFlag is a Boolean option of a monitor.
type monitorFlag struct {
	name  string
	field *bool
	usual bool
	// opposite says that the field holds the option's negation.
	opposite bool
}

func monitorFlags(m *cpn.Monitor) []monitorFlag {
	logging := monitorFlag{"Logging", &m.Logging, true, false}
	switch {
	case m.Kind == cpn.DataCollector:
		return []monitorFlag{{"Timed", &m.Timed, false, false}, logging}
	case m.Kind.Collects():
		return []monitorFlag{logging}
	case m.Kind == cpn.PlaceContent:
		return []monitorFlag{{"If is empty", &m.Negated, true, true}}
	case m.Kind == cpn.TransitionEnabled:
		return []monitorFlag{{"If is enabled", &m.Negated, true, true}}
	}
	return nil
}

// optionKey pairs an option that the model holds with its rendering.
func optionKey(name string) string { return "option-" + strings.ReplaceAll(name, " ", "-") }

// sites tells on which page each node lies, and how each stored page instance is reached.
type sites struct {
	pageOf    map[string]string // by node
	subpageOf map[string]string // by substitution transition
	byID      map[string]site
	ids       map[string]string // by the key of a site
}

// site is an instance of a page, at the end of a path of substitution transitions.
type site struct {
	page string
	via  []string
}

func (s site) key() string { return s.page + "\x00" + strings.Join(s.via, "\x00") }

func sitesOf(net *cpn.Net) *sites {
	s := &sites{map[string]string{}, map[string]string{}, map[string]site{}, map[string]string{}}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			s.pageOf[place.ID] = page.ID
		}
		for _, t := range page.Transitions {
			s.pageOf[t.ID] = page.ID
			if t.Substitution != nil {
				s.subpageOf[t.ID] = t.Substitution.Subpage
			}
		}
	}
	s.add(net.Instances, nil)
	return s
}

func (s *sites) add(instances []*cpn.Instance, above []string) {
	for _, instance := range instances {
		here := site{page: instance.Page}
		if instance.Transition != "" {
			here = site{s.subpageOf[instance.Transition], append(slices.Clip(above), instance.Transition)}
		}
		s.byID[instance.ID] = here
		s.ids[here.key()] = cmp.Or(s.ids[here.key()], instance.ID)
		s.add(instance.Children, here.via)
	}
}

// instanceOf returns the id of the page instance that a node lies on, or "" if there is none.
func (s *sites) instanceOf(node cpn.MonitoredNode) string {
	return s.ids[site{s.pageOf[node.ID], node.Via}.key()]
}

func (r *reader) topMonitors(body *node, net *cpn.Net) []*cpn.Monitor {
	top := body.child("monitorblock")
	for n := range body.all("monitorblock") {
		if n != top && len(n.children) > 0 {
			r.warn(codeRepeated, cpn.Location{}, "the net has more than one <%s>, and only the first counts", n.tag)
		}
	}
	if top == nil || len(top.children) == 0 {
		return nil
	}
	return r.monitors(top, sitesOf(net))
}

func (r *reader) monitors(block *node, sites *sites) []*cpn.Monitor {
	var monitors []*cpn.Monitor
	for _, n := range block.children {
		switch n.key {
		case "monitorblock":
			n.key = keyMonitor
			monitors = append(monitors,
				&cpn.Monitor{Kind: cpn.MonitorBlock, Name: n.get("name"), Children: r.monitors(n, sites)})
		case keyMonitor:
			if m := r.monitor(n, sites); m != nil {
				monitors = append(monitors, m)
			} else {
				n.key = keyIgnored
			}
		}
	}
	return monitors
}

func monitorKind(spelling string) cpn.MonitorKind {
	for i, kind := range cpn.MonitorKinds() {
		if spelling == strconv.Itoa(i) || strings.EqualFold(spelling, monitorTypes[i]) {
			return kind
		}
	}
	return ""
}

// monitor returns nil for a monitor of no known type.
func (r *reader) monitor(n *node, sites *sites) *cpn.Monitor {
	m := &cpn.Monitor{ID: r.id(n), Name: n.get("name"), Kind: monitorKind(trim(n.get("type")))}
	if m.Kind == "" {
		r.warn(codeIgnored, m.Locate(), "the type %q is unknown, so the monitor is kept without meaning", n.get("type"))
		return nil
	}
	m.Disabled = isTrue(n.get("disabled"))
	for member := range n.all("node") {
		id := member.get("idref")
		instance := member.get("pageinstanceidref")
		if on := sites.byID[instance]; on.page != "" && on.page == sites.pageOf[id] {
			m.Nodes = append(m.Nodes, cpn.MonitoredNode{ID: id, Via: slices.Clone(on.via)})
			continue
		}
		member.key = keyIgnored
		r.warn(codeIgnored, m.Locate(), "the page instance %q has no node %q, so CPN Tools ignores this node",
			instance, id)
	}
	declarations := slices.Collect(n.all("declaration"))
	functions := m.Functions()
	for i, f := range functions[:min(len(functions), len(declarations))] {
		if code := declarations[i].child("ml").content(); code != f.Default {
			*f.Code = code
		}
	}
	for _, flag := range monitorFlags(m) {
		value := takeMonitorOption(n, flag.name, strconv.FormatBool(flag.usual))
		*flag.field = r.boolean(value, m.Locate()) != flag.opposite
	}
	if m.Kind == cpn.WriteInFile {
		m.Extension = takeMonitorOption(n, optionExtension, "txt")
	}
	return m
}

func takeMonitorOption(monitor *node, name, usual string) string {
	for option := range monitor.all("option") {
		if option.get("name") == name {
			option.key = optionKey(name)
			return option.get("value")
		}
	}
	return usual
}

func (r *reader) boolean(text string, where cpn.Location) bool {
	if !isTrue(text) && !strings.EqualFold(trim(text), "false") {
		r.warn(codeUnreadable, where, "%q is neither true nor false, and is taken for false", text)
	}
	return isTrue(text)
}

func (r *renderer) topMonitors() *node {
	top := element("monitorblock", "name", "Monitors")
	if len(r.net.Monitors) == 0 {
		return top
	}
	return top.add(monitorStandIns(r.net.Monitors, sitesOf(r.net))...)
}

func monitorStandIns(monitors []*cpn.Monitor, sites *sites) []*node {
	nodes := make([]*node, len(monitors))
	for i, m := range monitors {
		nodes[i] = standIn(keyMonitor, &m.Kept, func() *node { return renderMonitor(m, sites) })
	}
	return nodes
}

func renderMonitor(m *cpn.Monitor, sites *sites) *node {
	if m.Kind == cpn.MonitorBlock {
		return element("monitorblock").hold("name", m.Name, "").add(monitorStandIns(m.Children, sites)...)
	}
	n := identified("monitor", m.ID).hold("name", m.Name, "")
	n.basis = checksum(string(m.Kind))
	if i := slices.Index(cpn.MonitorKinds(), m.Kind); i >= 0 {
		n.hold("type", strconv.Itoa(i), "").custom("typedescription", monitorTypes[i])
	}
	n.hold("disabled", truth(m.Disabled), "false")
	for _, member := range m.Nodes {
		n.add(element("node").hold("idref", member.ID, "").hold("pageinstanceidref", sites.instanceOf(member), ""))
	}
	for _, f := range m.Functions() {
		label := functionLabels[f.Name]
		if m.Kind == cpn.DataCollector && f.Name == "init" {
			label = "Init function"
		}
		code := element("ml", "id", freshID).holdText(*f.Code, f.Default)
		code.basis = checksum(*f.Code)
		n.add(element("declaration", "name", label).add(code.add(leaf("layout", code.text))))
	}
	for _, flag := range monitorFlags(m) {
		value := *flag.field != flag.opposite
		n.add(renderMonitorOption(flag.name, strconv.FormatBool(value), value == flag.usual))
	}
	if m.Kind == cpn.WriteInFile {
		n.add(renderMonitorOption(optionExtension, m.Extension, m.Extension == "txt"))
	}
	return n
}

func renderMonitorOption(name, value string, isUsual bool) *node {
	n := element("option", "name", name)
	n.key = optionKey(name)
	origin := modelled
	if isUsual {
		origin = defaulted
	}
	n.attrs = append(n.attrs, attr{"value", value, origin})
	return n
}
