package report_test

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/engine/experiment"
	"github.com/cpnx/cpnx/engine/experiment/report"
)

const hostile = "=<script>\x01&"

func interval(mean, half float64) experiment.Interval {
	return experiment.Interval{Samples: 10, Mean: &mean, Deviation: new(2 * half), HalfLength: &half}
}

func result() *experiment.Result {
	r := &experiment.Result{Seed: 1, Timed: true, Replications: 10, Complete: true, Notes: []string{"A <note>."}}
	r.Plan = experiment.Plan{
		Confidence: 95, Until: 4, WarmUp: 1, Measures: []experiment.Measure{{Name: "Wait"}, {Name: hostile}},
		Vary: []experiment.Parameter{
			{Name: "mean", Values: []string{"2", "~1"}}, {Name: "rule", Values: []string{"fifo", hostile}},
		},
	}
	for i := range 4 {
		x := float64(i + 1)
		wait := experiment.Estimate{
			Measure: "Wait", Interval: interval(x*1.23456, x/30),
			Series:    []experiment.Bin{{From: 0, To: 2, Value: x / 2}, {From: 2, To: 4, Value: x}},
			Histogram: []experiment.Bin{{From: 0, To: x, Value: 0.75}, {From: x, To: 2 * x, Value: 0.25}},
		}
		rare := experiment.Estimate{Measure: hostile}
		if i > 0 {
			wait.Difference = new(interval(x-1, 1.5))
			rare.Interval = experiment.Interval{Samples: 1, Mean: new(7.0)}
			rare.Difference = &experiment.Interval{}
		}
		values := []string{r.Plan.Vary[0].Values[i/2], r.Plan.Vary[1].Values[i%2]}
		r.Scenarios = append(r.Scenarios, experiment.Scenario{
			Values: values, Estimates: []experiment.Estimate{wait, rare},
		})
	}
	return r
}

func written(t *testing.T, write func(io.Writer) error) []byte {
	t.Helper()
	var buffer bytes.Buffer
	if err := write(&buffer); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestTables(t *testing.T) {
	goldie.New(t).Assert(t, "table", written(t, func(w io.Writer) error { return report.Table(w, result()) }))
	goldie.New(t).Assert(t, "csv", written(t, func(w io.Writer) error { return report.CSV(w, result()) }))
}

func TestPlotsAreWellFormedAndRepeatable(t *testing.T) {
	var names []string
	for _, plot := range report.Plots(result()) {
		names = append(names, plot.Name)
		var picture struct {
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal(written(t, plot.SVG), &picture); err != nil {
			t.Fatal(err)
		}
		if texts := strings.Join(picture.Texts, "|"); !strings.Contains(texts, "rule = =<script>") {
			t.Errorf("%s has the texts %s", plot.Name, texts)
		}
		if pdf := written(t, plot.PDF); !bytes.Contains(pdf, []byte("D:1970")) ||
			!bytes.Equal(pdf, written(t, plot.PDF)) {
			t.Errorf("%s gives another PDF each time", plot.Name)
		}
	}
	if got := strings.Join(names, " "); got != "Wait-means Wait-series Wait-histogram script-means" {
		t.Errorf("the plots are %s", got)
	}
}

func TestTextStaysTextInHTML(t *testing.T) {
	page := string(written(t, func(w io.Writer) error { return report.HTML(w, hostile, result()) }))
	if strings.Contains(page, "<script") || !strings.Contains(page, "A &lt;note&gt;.") ||
		strings.Count(page, `src="data:`) != 4 {
		t.Errorf("%.2000s", page)
	}
}
