package simulate

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine"
)

// CSV writes steps as a table with the columns step, time, page, instance and transition, and then one column for
// each variable of the net.
type CSV struct {
	writer  *csv.Writer
	columns map[string]int
	row     []string
}

// NewCSV starts the table of a run of net. Pass its Step method as [Options.OnStep], and call Flush at the end.
func NewCSV(w io.Writer, net *engine.Net) (*CSV, error) {
	c := &CSV{
		writer: csv.NewWriter(w), columns: map[string]int{},
		row: []string{"step", "time", "page", "instance", "transition"},
	}
	for _, t := range net.Transitions() {
		for _, v := range t.Variables {
			if _, seen := c.columns[v.Name]; !seen {
				c.columns[v.Name], c.row = len(c.row), append(c.row, "var "+v.Name)
			}
		}
	}
	return c, c.writer.Write(c.row)
}

// Step writes the row of step number n.
func (c *CSV) Step(n int64, step engine.Step) error {
	t := step.Transition
	clear(c.row)
	copy(c.row, []string{
		strconv.FormatInt(n, 10), strconv.FormatFloat(step.Time, 'f', -1, 64), textCell(t.Page.Name),
		strconv.Itoa(t.Number), textCell(t.Node.Name),
	})
	for i, v := range step.Values {
		c.row[c.columns[t.Variables[i].Name]] = cell(v)
	}
	return c.writer.Write(c.row)
}

// Flush writes what is still buffered.
func (c *CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

// cell gives numbers as other programs read them, and any other colour as CPN Tools prints it.
func cell(v engine.Value) string {
	if kind := v.ColorSet().Kind(); kind == engine.IntKind || kind == engine.RealKind {
		return strings.ReplaceAll(strings.Trim(v.String(), "()"), "~", "-")
	}
	return v.String()
}

// textCell puts a name on one line, and keeps a spreadsheet from taking it for a formula.
func textCell(name string) string {
	if name = strings.Join(strings.Fields(name), " "); strings.IndexAny(name, "=+-@") == 0 {
		return "'" + name
	}
	return name
}
