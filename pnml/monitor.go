package pnml

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// writeMonitors writes the monitors and report options in an element of the version that brought them, so that an
// older release refuses the file and does not drop them.
func (h *highLevel) writeMonitors() {
	h.Optional("toolspecific", "tool", tool, "version", strconv.Itoa(monitorVersion))
	h.monitors(h.net.Monitors)
	if directory := h.net.Report.Directory; directory != "" {
		h.Empty("outputDirectory", "path", directory)
	}
	for _, table := range cpn.ReportTables() {
		if _, chosen := h.net.Report.Columns[table]; !chosen {
			continue
		}
		var columns []string
		for _, column := range h.net.Report.Shown(table) {
			columns = append(columns, string(column))
		}
		h.Empty("reportColumns", "table", string(table), "show", strings.Join(columns, " "))
	}
	h.Close()
}

func (h *highLevel) monitors(monitors []*cpn.Monitor) {
	for _, m := range monitors {
		h.Open("monitor", nonEmpty("id", m.ID, "name", m.Name, "kind", string(m.Kind),
			"disabled", trueOrEmpty(m.Disabled), "timed", trueOrEmpty(m.Timed), "logging", trueOrEmpty(m.Logging),
			"negated", trueOrEmpty(m.Negated), "extension", m.Extension)...)
		for _, member := range m.Nodes {
			h.Open("watch", "node", member.ID)
			for _, id := range member.Via {
				h.Empty("via", "transition", id)
			}
			h.Close()
		}
		for _, f := range m.Functions() {
			if *f.Code != "" {
				h.Open("function", "name", f.Name)
				h.Text("text", *f.Code)
				h.Close()
			}
		}
		h.monitors(m.Children)
		h.openOurs()
		h.writeKept(m.Kept, m.Kept.Of(format))
		h.Close()
		h.Close()
	}
}

func (r *reader) readMonitors() {
	for _, e := range r.self.extras {
		switch e.Tag {
		case "monitor":
			r.net.Monitors = append(r.net.Monitors, r.monitor(e))
		case "outputDirectory":
			r.net.Report.Directory = attr(e, "path")
		case "reportColumns":
			r.reportColumns(e)
		}
	}
}

func (r *reader) monitor(e *etree.Element) *cpn.Monitor {
	o := r.open(e)
	flag := func(name string) bool { return takeAttr(e, name) == "true" }
	m := &cpn.Monitor{
		ID: o.id, Name: takeAttr(e, "name"), Kind: cpn.MonitorKind(takeAttr(e, "kind")),
		Disabled: flag("disabled"), Timed: flag("timed"), Logging: flag("logging"), Negated: flag("negated"),
		Extension: takeAttr(e, "extension"),
	}
	if m.Kind != cpn.MonitorBlock && !slices.Contains(cpn.MonitorKinds(), m.Kind) {
		r.fail(m.Locate(), "%q is no kind of monitor", m.Kind)
	}
	for watch := take(e, "watch"); watch != nil; watch = take(e, "watch") {
		member := cpn.MonitoredNode{ID: attr(watch, "node")}
		for _, via := range children(watch, "via") {
			member.Via = append(member.Via, attr(via, "transition"))
		}
		m.Nodes = append(m.Nodes, member)
	}
	functions := m.Functions()
	for _, given := range children(e, "function") {
		markTaken(given)
		i := slices.IndexFunc(functions, func(f cpn.MonitorFunction) bool { return f.Name == attr(given, "name") })
		if i < 0 {
			r.fail(m.Locate(), "a %s monitor has no function %q", m.Kind, attr(given, "name"))
			continue
		}
		*functions[i].Code = text(child(given, "text"))
	}
	for _, inner := range children(e, "monitor") {
		m.Children = append(m.Children, r.monitor(inner))
		markTaken(inner)
	}
	m.Kept = o.kept("monitor")
	return m
}

func (r *reader) reportColumns(e *etree.Element) {
	table := cpn.ReportTable(attr(e, "table"))
	if !slices.Contains(cpn.ReportTables(), table) {
		r.fail(cpn.Location{}, "%q is no table of a report", table)
	}
	var columns []cpn.ReportColumn
	for name := range strings.FieldsSeq(attr(e, "show")) {
		if !slices.Contains(table.Columns(), cpn.ReportColumn(name)) {
			r.fail(cpn.Location{}, "%q is no column of the %s table of a report", name, table)
		}
		columns = append(columns, cpn.ReportColumn(name))
	}
	r.net.Report.Show(table, columns)
}
