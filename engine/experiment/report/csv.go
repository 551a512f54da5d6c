package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine/experiment"
)

// CSV writes a row for each scenario and measure. A number that is not known is left empty.
func CSV(w io.Writer, result *experiment.Result) error {
	table := [][]string{columns(result.Plan.Vary, "measure", "samples", "mean", "deviation", "half_length", "lower",
		"upper", "difference", "difference_half_length", "difference_lower", "difference_upper")}
	for _, scenario := range result.Scenarios {
		for _, estimate := range scenario.Estimates {
			row := append(valueCells(scenario.Values), textCell(estimate.Measure), fmt.Sprint(estimate.Samples),
				numberCell(estimate.Mean), numberCell(estimate.Deviation))
			row = append(row, boundCells(estimate.Interval)...)
			var difference experiment.Interval
			if estimate.Difference != nil {
				difference = *estimate.Difference
			}
			row = append(row, numberCell(difference.Mean))
			table = append(table, append(row, boundCells(difference)...))
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

// SampleCSV writes a row for each sample.
type SampleCSV struct{ writer *csv.Writer }

// NewSampleCSV starts the table. Pass its Add method as [experiment.Options.OnSample], and call Flush at the end.
func NewSampleCSV(w io.Writer, parameters []experiment.Parameter) (*SampleCSV, error) {
	c := &SampleCSV{csv.NewWriter(w)}
	return c, c.writer.Write(columns(parameters, "replication", "seed", "batch", "measure", "value"))
}

// Add writes the row of a sample.
func (c *SampleCSV) Add(s experiment.Sample) error {
	return c.writer.Write(append(valueCells(s.Values), strconv.Itoa(s.Replication), strconv.FormatUint(s.Seed, 10),
		strconv.Itoa(s.Batch), textCell(s.Measure), numberCell(&s.Value)))
}

// Flush writes what is still buffered.
func (c *SampleCSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

func columns(parameters []experiment.Parameter, fixed ...string) (names []string) {
	for _, parameter := range parameters {
		if slices.Contains(fixed, parameter.Name) {
			names = append(names, "vary "+parameter.Name)
		} else {
			names = append(names, textCell(parameter.Name))
		}
	}
	return append(names, fixed...)
}

func valueCells(values []string) (cells []string) {
	for _, value := range values {
		if _, isNumber := number(value); isNumber {
			cells = append(cells, strings.ReplaceAll(value, "~", "-"))
		} else {
			cells = append(cells, textCell(value))
		}
	}
	return cells
}

func boundCells(interval experiment.Interval) []string {
	half := interval.HalfLength
	if half == nil {
		return make([]string, 3)
	}
	return []string{numberCell(half), numberCell(new(*interval.Mean - *half)), numberCell(new(*interval.Mean + *half))}
}

func numberCell(x *float64) string {
	if x == nil {
		return ""
	}
	return exact(*x)
}

// textCell keeps a spreadsheet from taking a text for a formula.
func textCell(text string) string {
	text = label(text)
	if strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}
