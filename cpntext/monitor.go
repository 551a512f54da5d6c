package cpntext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

const usualExtension = "txt"

// monitorFlag is a word that gives a field of a monitor the value that it does not have by default.
type monitorFlag struct {
	word  string
	field *bool
	value bool
}

func monitorFlags(m *cpn.Monitor) []monitorFlag {
	flags := []monitorFlag{{"disabled", &m.Disabled, true}}
	if m.Kind == cpn.DataCollector {
		flags = append(flags, monitorFlag{"timed", &m.Timed, true})
	}
	if m.Kind.Collects() {
		flags = append(flags, monitorFlag{"unlogged", &m.Logging, false})
	}
	if m.Kind == cpn.PlaceContent || m.Kind == cpn.TransitionEnabled {
		flags = append(flags, monitorFlag{"negated", &m.Negated, true})
	}
	return flags
}

func words[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// choice reads one of the words, and returns "" after an error.
func choice[T ~string](c *cursor, choices []T) T {
	for _, word := range choices {
		if c.accept(string(word)) {
			return word
		}
	}
	c.want(phrase.Or(words(choices)), "")
	return ""
}

func (r *reader) monitorOrBlock(c *cursor) *cpn.Monitor {
	body := c.body(group)
	if choice(c, []string{"monitor", "monitors"}) != "monitors" {
		return r.monitor(c, body)
	}
	block := &cpn.Monitor{Kind: cpn.MonitorBlock, Name: c.name("the title of the block").text}
	c.finish(quoteIt)
	r.each(body, func(c *cursor) { block.Children = append(block.Children, r.monitorOrBlock(c)) })
	return block
}

func (r *reader) monitor(c *cursor, body []*entry) *cpn.Monitor {
	title := c.name("the name of the monitor")
	origin := r.originAt(c.entry, title.at)
	c.expect(":")
	m := &cpn.Monitor{Name: title.text, Kind: choice(c, cpn.MonitorKinds()), Origin: origin.Origin}
	if m.Kind == "" {
		return m
	}
	m.Logging = m.Kind.Collects()
	if m.Kind == cpn.WriteInFile {
		m.Extension = usualExtension
	}
	var paths [][]name
	if !c.done() {
		paths = list(c, "a place or transition", c.path)
	}
	c.finish("put commas between the nodes")
	given := map[string]bool{}
	r.each(body, func(c *cursor) { monitorClause(c, m, given, origin) })
	if c.failed {
		return m
	}
	here := r.pageSoFar()
	r.later(stageRest, func() {
		for _, path := range paths {
			if member, n := r.monitored(here(), path); n != nil {
				m.Nodes = append(m.Nodes, member)
			}
		}
	})
	return m
}

func monitorClause(c *cursor, m *cpn.Monitor, given map[string]bool, origin origin) {
	var expected []string
	for _, f := range m.Functions() {
		expected = append(expected, `"fun `+f.Name+`"`)
		if !given[f.Name] && defines(c.ahead(), f.Name) {
			given[f.Name] = true
			*f.Code = c.ml(origin)
			return
		}
		if c.once(f.Name, given) {
			*f.Code = c.inscription("CPN ML that defines "+f.Name, origin)
			return
		}
	}
	for _, flag := range monitorFlags(m) {
		expected = append(expected, flag.word)
		if c.once(flag.word, given) {
			*flag.field = flag.value
			c.finish("put each option on a line of its own")
			return
		}
	}
	if m.Kind == cpn.WriteInFile {
		expected = append(expected, "extension")
		if c.once("extension", given) {
			m.Extension = c.name("a file extension").text
			c.finish("")
			return
		}
	}
	hint := ""
	if c.peekWord() == "fun" && len(m.Functions()) > 0 {
		hint = "each function comes once; one that has helpers goes with them under a line with its name, such as pred"
	}
	c.want(phrase.Or(expected), hint)
}

// defines reports whether "fun" and the name come next.
func defines(c *cursor, function string) bool { return c.accept("fun") && c.accept(function) }

func (r *reader) reportLine(c *cursor) {
	if c.once("directory", r.given) {
		r.net.Report.Directory = c.name("a folder, in quotes").text
		c.finish(quoteIt)
		return
	}
	for _, table := range cpn.ReportTables() {
		if !c.once(string(table), r.given) {
			continue
		}
		var columns []cpn.ReportColumn
		for !c.done() {
			columns = append(columns, choice(c, table.Columns()))
		}
		r.net.Report.Show(table, slices.DeleteFunc(table.Columns(), func(column cpn.ReportColumn) bool {
			return !slices.Contains(columns, column)
		}))
		return
	}
	c.want("directory, "+phrase.Or(words(cpn.ReportTables())), "")
}

func (w *writer) monitors(monitors []*cpn.Monitor, depth int) {
	for _, m := range monitors {
		if depth == 0 {
			w.gap()
		}
		if m.Kind == cpn.MonitorBlock {
			w.line(depth, "monitors ", spell(m.Name))
			w.monitors(m.Children, depth+1)
		} else {
			w.monitor(m, depth)
		}
	}
}

func (w *writer) monitor(m *cpn.Monitor, depth int) {
	var paths []string
	for _, member := range m.Nodes {
		if path := w.monitoredPath(member); path != "" {
			paths = append(paths, " "+path)
		} else {
			w.dangling(m.Locate(), fmt.Sprintf("its node %q", member.ID))
		}
	}
	w.line(depth, "monitor ", spell(m.Name), " : ", string(m.Kind), strings.Join(paths, ","))
	for _, flag := range monitorFlags(m) {
		if *flag.field == flag.value {
			w.line(depth+1, flag.word)
		}
	}
	if m.Kind == cpn.WriteInFile && m.Extension != usualExtension {
		w.line(depth+1, "extension ", spell(m.Extension))
	}
	for _, f := range m.Functions() {
		code := tidy(*f.Code)
		lines, _ := splitLines(code)
		switch {
		case code == "":
		case isPlain(code) && strings.HasPrefix(code, "fun") && defines(&cursor{src: code, end: len(code)}, f.Name) &&
			extent(lines) == len(lines):
			w.line(depth+1, code)
		default:
			w.ml(depth+1, f.Name, code)
		}
	}
}

// monitoredPath spells a node on a page instance as shortly as it can be, or gives "" if there is no such node.
func (w *writer) monitoredPath(member cpn.MonitoredNode) string {
	var path []string
	var start *sheet
	single := true
	for i, id := range append(slices.Clone(member.Via), member.ID) {
		n := w.anywhere[id]
		if n == nil || i > 0 && w.anywhere[member.Via[i-1]].subpage != n.sheet {
			return ""
		}
		single = single && (i == 0 || n.sheet.uses == 1 && !w.ordered)
		if single {
			start, path = n.sheet, nil
		}
		if i == 0 && n.sheet.uses > 0 && !w.ordered {
			return ""
		}
		path = append(path, spell(n.handle))
	}
	if len(w.sheets) > 1 {
		path = slices.Insert(path, 0, spell(start.handle))
	}
	return strings.Join(path, ".")
}

func (w *writer) report() {
	report := w.net.Report
	if report.Directory == "" && len(report.Columns) == 0 {
		return
	}
	w.gap()
	w.line(0, "report")
	if report.Directory != "" {
		w.line(1, "directory ", spell(report.Directory))
	}
	for _, table := range cpn.ReportTables() {
		if _, chosen := report.Columns[table]; chosen {
			w.line(1, string(table), " ", strings.Join(words(report.Shown(table)), " "))
		}
	}
}
