// Package report writes the result of an experiment as a table, as CSV, as plots and as an HTML page.
package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/cpnx/cpnx/engine/experiment"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Table writes the estimates for a terminal.
func Table(w io.Writer, result *experiment.Result) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s\n\n", describe(result))
	fmt.Fprintln(out, strings.Join(append([]string{"measure"}, headings(result)...), "\t"))
	for i, measure := range result.Plan.Measures {
		for _, row := range rows(result, i) {
			fmt.Fprintln(out, strings.Join(append([]string{label(measure.Name)}, row...), "\t"))
		}
	}
	if notes := footnotes(result); len(notes) > 0 {
		fmt.Fprintf(out, "\n%s\n", strings.Join(notes, "\n"))
	}
	return out.Flush()
}

// describe says what was run.
func describe(result *experiment.Result) string {
	plan := result.Plan
	text := phrase.Count(result.Replications, "replication")
	if len(result.Scenarios) > 1 {
		text += fmt.Sprintf(" of %d scenarios", len(result.Scenarios))
	}
	if plan.Until > 0 {
		text += ", until time " + exact(plan.Until)
	}
	if plan.Steps > 0 {
		text += ", up to " + phrase.Count(plan.Steps, "step")
	}
	if plan.WarmUp > 0 {
		text += ", warm-up " + exact(plan.WarmUp)
	}
	if plan.Batches > 0 {
		text += fmt.Sprintf(", %d batches", plan.Batches)
	}
	return fmt.Sprintf("%s, seed %d. Intervals are at %v%%.", text, result.Seed, plan.Confidence)
}

func headings(result *experiment.Result) (names []string) {
	for _, parameter := range result.Plan.Vary {
		names = append(names, label(parameter.Name))
	}
	names = append(names, "samples", "mean")
	if len(result.Scenarios) > 1 {
		names = append(names, "difference")
	}
	return names
}

// rows has one for each scenario.
func rows(result *experiment.Result, measure int) (rows [][]string) {
	for _, scenario := range result.Scenarios {
		var row []string
		for _, value := range scenario.Values {
			row = append(row, label(value))
		}
		estimate := scenario.Estimates[measure]
		row = append(row, fmt.Sprint(estimate.Samples), rounded(estimate.Interval))
		switch difference := estimate.Difference; {
		case difference != nil && excludesZero(*difference):
			row = append(row, rounded(*difference)+" *")
		case difference != nil:
			row = append(row, rounded(*difference))
		case len(result.Scenarios) > 1:
			row = append(row, "base")
		}
		rows = append(rows, row)
	}
	return rows
}

func excludesZero(interval experiment.Interval) bool {
	return interval.HalfLength != nil && math.Abs(*interval.Mean) > *interval.HalfLength
}

func footnotes(result *experiment.Result) []string {
	var notes []string
	if len(result.Scenarios) > 1 {
		notes = append(notes,
			"A difference is from the base, with the same random numbers. * marks an interval without 0.")
	}
	if !result.Complete {
		notes = append(notes, "The experiment is not complete.")
	}
	return slices.Concat(notes, result.Notes)
}

// rounded keeps two digits of the half length, and the mean to the same place.
func rounded(interval experiment.Interval) string {
	switch {
	case interval.Mean == nil:
		return "none"
	case interval.HalfLength == nil:
		return fmt.Sprintf("%.8g", *interval.Mean)
	case *interval.HalfLength < 1e-9 || math.Abs(*interval.Mean) > 1e15:
		return fmt.Sprintf("%.8g ± %.2g", *interval.Mean, *interval.HalfLength)
	}
	decimals := max(1-int(math.Floor(math.Log10(*interval.HalfLength))), 0)
	return fmt.Sprintf("%.*f ± %.*f", decimals, *interval.Mean, decimals, *interval.HalfLength)
}

func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// label puts a user's text on one line, without the characters that XML forbids.
func label(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, phrase.OneLine(text))
}

// number reads a parameter's value, if it is one.
func number(value string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(value, "~", "-"), 64)
	return x, err == nil && math.Abs(x) < 1e100 && !strings.ContainsAny(value, "xX_")
}
