package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/cpnx/cpnx/engine"
)

type monitorResult struct {
	Name      string `json:"name"`
	Timed     bool   `json:"timed"`
	Count     int64  `json:"count"`
	Sum       figure `json:"sum"`
	Average   figure `json:"average"`
	Min       figure `json:"min"`
	Max       figure `json:"max"`
	Deviation figure `json:"deviation"`
	// HalfLength95 needs two observations.
	HalfLength95 *figure `json:"halfLength95"`
}

// figure is a statistic. JSON has null for one that is not finite.
type figure float64

func (f figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f - f)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

func (f figure) String() string {
	text := strconv.FormatFloat(float64(f), 'f', 6, 64)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

func monitorResults(all []engine.Statistics) []monitorResult {
	results := []monitorResult{}
	for _, s := range all {
		result := monitorResult{
			Name: s.Name, Timed: s.Timed, Count: s.Count, Sum: figure(s.Sum), Average: figure(s.Average),
			Min: figure(s.Min), Max: figure(s.Max), Deviation: figure(s.Deviation),
		}
		if half, ok := s.TabledHalfLength(0.95); ok {
			result.HalfLength95 = new(figure(half))
		}
		results = append(results, result)
	}
	return results
}

func printStatistics(w io.Writer, results []monitorResult) error {
	if len(results) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nMonitor\tTimed\tCount\tSum\tAverage\tDeviation\tMin\tMax")
	for _, r := range results {
		timed := "no"
		if r.Timed {
			timed = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\t%s\t%s\n", r.Name, timed, r.Count, r.Sum, r.Average, r.Deviation,
			r.Min, r.Max)
	}
	return table.Flush()
}
