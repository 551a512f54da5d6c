package monitor

import (
	"bytes"
	"fmt"
	"html"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/value"
)

var headings = map[cpn.ReportColumn]string{
	cpn.ColumnCount: "Count", cpn.ColumnSum: "Sum", cpn.ColumnAverage: "Avrg", cpn.ColumnSquares: "SS",
	cpn.ColumnSquaredDeviations: "SSD", cpn.ColumnVariance: "Variance", cpn.ColumnDeviation: "StD",
	cpn.ColumnMin: "Min", cpn.ColumnMax: "Max", cpn.ColumnFirst: "First", cpn.ColumnLast: "Last",
	cpn.ColumnFirstTime: "First Time", cpn.ColumnLastTime: "Last Time", cpn.ColumnInterval: "Time Interval",
}

const insufficient = "Insufficient"

// page is a performance report in HTML.
type page struct {
	bytes.Buffer
	net      *core.Net
	settings lib.Settings
	// columns and width are those of the open table.
	columns []cpn.ReportColumn
	width   int
}

func newPage(title string, net *core.Net, settings lib.Settings) *page {
	p := &page{net: net, settings: settings}
	p.WriteString(`<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<style>
body { font-family: sans-serif }
table { border-collapse: collapse; margin: 1em 0 }
th, td { border: 1px solid #aaa; padding: 0.2em 0.6em }
td + td { text-align: right }
</style>
`)
	p.line("title", title)
	p.line("h1", title)
	p.line("p", "Net: "+net.Name)
	return p
}

func (p *page) line(tag, text string) {
	fmt.Fprintf(p, "<%s>%s</%[1]s>\n", tag, html.EscapeString(text))
}

func (p *page) cells(tag string, texts []string) {
	p.WriteString("<tr>")
	for _, text := range texts {
		fmt.Fprintf(p, "<%s>%s</%[1]s>", tag, html.EscapeString(text))
	}
	p.WriteString("</tr>\n")
}

func (p *page) heading(text string) {
	fmt.Fprintf(p, "<tr><th colspan=\"%d\">%s</th></tr>\n", p.width, html.EscapeString(text))
}

func (p *page) beginTable(title string, table cpn.ReportTable) {
	p.columns = p.settings.Columns(table)
	header := []string{"Name"}
	for _, column := range p.columns {
		if column != cpn.ColumnHalfLength {
			header = append(header, headings[column])
			continue
		}
		for _, level := range p.settings.Levels() {
			header = append(header, fmt.Sprintf("%d%% Half Length", level))
		}
	}
	p.width = len(header)
	p.WriteString("<table>\n")
	p.heading(title)
	p.cells("th", header)
}

func (p *page) endTable() { p.WriteString("</table>\n") }

func (p *page) row(name string, c *collector.Collector, now core.Time) {
	texts := []string{name}
	decimals := p.settings.Decimals()
	for _, column := range p.columns {
		switch column {
		case cpn.ColumnHalfLength:
			for _, level := range p.settings.Levels() {
				text := insufficient
				if half, ok := c.Summary(now).TabledHalfLength(float64(level) / 100); ok {
					text = value.FormatFixed(half, decimals)
				}
				texts = append(texts, text)
			}
		case cpn.ColumnFirstTime, cpn.ColumnLastTime, cpn.ColumnInterval:
			texts = append(texts, p.net.FormatTime(collector.Kind{Real: c.RealTime}.Float(c.Get(column, now))))
		default:
			texts = append(texts, formatNumber(c.Get(column, now), c.IsReal(column), decimals))
		}
	}
	p.cells("td", texts)
}

// collectorsByName returns the data collectors of a net, in the order of its reports.
func collectorsByName(net *core.Net) []*check.Monitor {
	found := slices.DeleteFunc(slices.Clone(net.Checked.Monitors), func(m *check.Monitor) bool {
		return !m.Node.Kind.Collects()
	})
	slices.SortFunc(found, func(a, b *check.Monitor) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func (s *Set) writeReport() error {
	net, name := s.state.Net, path.Join(s.settings().Folder(), "PerfReport.html")
	all := collectorsByName(net)
	if len(all) == 0 || !s.settings().SavesRunReport() || s.files().Discards(name) {
		return nil
	}
	p := newPage("Simulation Performance Report", net, s.settings())
	table := func(title string, table cpn.ReportTable) {
		belongs := func(m *check.Monitor) bool { return m.Data.Timed == (table == cpn.TimedTable) }
		if !slices.ContainsFunc(all, belongs) {
			return
		}
		p.beginTable(title, table)
		for _, m := range all {
			if belongs(m) {
				p.row(m.Name, &s.now.collectors[m.Index], s.state.Clock)
			}
		}
		p.endTable()
	}
	table("Timed statistics", cpn.TimedTable)
	table("Untimed statistics", cpn.UntimedTable)
	p.line("p", fmt.Sprint("Simulation steps executed: ", s.state.Steps))
	p.line("p", "Model time: "+net.FormatTime(s.state.Clock))
	return s.files().Put(name, os.O_TRUNC, p.Bytes())
}
