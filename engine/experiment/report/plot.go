package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/cpnx/cpnx/engine/experiment"
)

// Plot is a picture of one measure.
type Plot struct {
	// Name is unique within a result and fit for a file, as in "Wait-means".
	Name string
	// Caption says what it shows.
	Caption string

	measure        int
	xLabel, yLabel string
	curves         []curve
	// ticks, if set, name the positions 0, 1, 2 of the x axis.
	ticks []string
	// whole keeps the ticks of the x axis at whole numbers.
	whole bool
	// warmUp is marked on the x axis, unless it is 0.
	warmUp float64
}

type curve struct {
	name   string
	points plotter.XYs
	// halfLengths, if set, are drawn round the points.
	halfLengths plotter.YErrors
	// filled shades the area below.
	filled bool
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN_]+`)

// Plots returns, for each measure, its means against a parameter, its time series and its histogram.
// It leaves out those that would be empty.
func Plots(result *experiment.Result) (plots []Plot) {
	taken := map[string]bool{"": true}
	for i, measure := range result.Plan.Measures {
		stem := strings.Trim(notInFileNames.ReplaceAllString(fmt.Sprintf("%.50s", measure.Name), "_"), "_")
		for taken[strings.ToLower(stem)] {
			stem += fmt.Sprint("_", i+1)
		}
		taken[strings.ToLower(stem)] = true
		for _, p := range []Plot{means(result, i), series(result, i), histogram(result, i)} {
			p.Name = stem + "-" + p.Name
			p.measure = i
			p.curves = slices.DeleteFunc(p.curves, func(c curve) bool { return len(c.points) == 0 })
			if len(p.curves) > 0 {
				plots = append(plots, p.thinned())
			}
		}
	}
	return plots
}

// thinned keeps as many curves as there are colours, evenly from the first to the last.
func (p Plot) thinned() Plot {
	all := p.curves
	if len(all) <= len(palette) {
		return p
	}
	p.curves = nil
	for i := range palette {
		p.curves = append(p.curves, all[i*(len(all)-1)/(len(palette)-1)])
	}
	p.Caption += fmt.Sprintf(" It shows %d of %d curves.", len(palette), len(all))
	return p
}

// curveName gives a scenario's settings, but for the one with the index leftOut.
func curveName(result *experiment.Result, scenario experiment.Scenario, leftOut int) string {
	var parts []string
	for i, value := range scenario.Values {
		if i != leftOut && len(result.Plan.Vary[i].Values) > 1 {
			parts = append(parts, result.Plan.Vary[i].Name+" = "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// means has the parameter with the most values on the x axis, and a curve for each combination of the others.
func means(result *experiment.Result, measure int) Plot {
	parameters := result.Plan.Vary
	if len(result.Scenarios) < 2 {
		return Plot{}
	}
	axis := 0
	for i, parameter := range parameters {
		if len(parameter.Values) > len(parameters[axis].Values) {
			axis = i
		}
	}
	p := Plot{Name: "means", xLabel: parameters[axis].Name, yLabel: result.Plan.Measures[measure].Name}
	p.Caption = fmt.Sprintf("Means, with %v%% confidence intervals.", result.Plan.Confidence)
	p.whole = true
	for _, value := range parameters[axis].Values {
		x, isNumber := number(value)
		p.whole = p.whole && x == math.Trunc(x)
		if !isNumber {
			p.ticks = parameters[axis].Values
		}
	}
	indexes := map[string]int{}
	for _, scenario := range result.Scenarios {
		name := curveName(result, scenario, axis)
		if _, known := indexes[name]; !known {
			indexes[name] = len(p.curves)
			p.curves = append(p.curves, curve{name: name})
		}
		x, _ := number(scenario.Values[axis])
		if p.ticks != nil {
			x = float64(slices.Index(p.ticks, scenario.Values[axis]))
		}
		p.curves[indexes[name]].insert(x, scenario.Estimates[measure].Interval)
	}
	return p
}

// insert keeps the points in the order of x.
func (c *curve) insert(x float64, interval experiment.Interval) {
	if interval.Mean == nil {
		return
	}
	var half float64
	if interval.HalfLength != nil {
		half = *interval.HalfLength
	}
	at := slices.IndexFunc(c.points, func(p plotter.XY) bool { return p.X > x })
	if at < 0 {
		at = len(c.points)
	}
	c.points = slices.Insert(c.points, at, plotter.XY{X: x, Y: *interval.Mean})
	c.halfLengths = slices.Insert(c.halfLengths, at, plotter.YErrors{{Low: half, High: half}}...)
}

func series(result *experiment.Result, measure int) Plot {
	p := Plot{Name: "series", xLabel: "step", yLabel: result.Plan.Measures[measure].Name, warmUp: result.Plan.WarmUp}
	p.Caption = "The course of a run, averaged over replications."
	if result.Timed {
		p.xLabel = "model time"
	}
	if p.warmUp > 0 {
		p.Caption += " The dashed line ends the warm-up."
	}
	for _, scenario := range result.Scenarios {
		c := curve{name: curveName(result, scenario, -1)}
		for _, bin := range scenario.Estimates[measure].Series {
			c.points = append(c.points, plotter.XY{X: (bin.From + bin.To) / 2, Y: bin.Value})
		}
		p.curves = append(p.curves, c)
	}
	return p
}

func histogram(result *experiment.Result, measure int) Plot {
	p := Plot{Name: "histogram", xLabel: result.Plan.Measures[measure].Name, yLabel: "share"}
	// A long, thin tail would squeeze all else into a corner.
	const shown = 0.995
	var width float64
	end := math.Inf(-1)
	for _, scenario := range result.Scenarios {
		var below float64
		for _, bin := range scenario.Estimates[measure].Histogram {
			width = max(width, bin.To-bin.From)
			if below < shown {
				end = max(end, bin.To)
			}
			below += bin.Value
		}
	}
	p.Caption = fmt.Sprintf("The values within runs, in bins of %.4g. The highest 0.5%% may be cut off.", width)
	for _, scenario := range result.Scenarios {
		bins := widened(scenario.Estimates[measure].Histogram, width)
		bins = slices.DeleteFunc(bins, func(bin experiment.Bin) bool { return bin.From >= end })
		p.curves = append(p.curves, curve{name: curveName(result, scenario, -1), points: outline(bins), filled: true})
	}
	return p
}

// widened joins bins, so that scenarios can be compared. Each fits into a wider one, since widths are powers of two.
func widened(bins []experiment.Bin, width float64) (wide []experiment.Bin) {
	for _, bin := range bins {
		if len(wide) == 0 || bin.From >= wide[len(wide)-1].To {
			from := math.Floor(bin.From/width) * width
			wide = append(wide, experiment.Bin{From: from, To: from + width})
		}
		wide[len(wide)-1].Value += bin.Value
	}
	return wide
}

func outline(bins []experiment.Bin) plotter.XYs {
	if len(bins) == 0 {
		return nil
	}
	points := plotter.XYs{{X: bins[0].From}}
	for _, bin := range bins {
		points = append(points, plotter.XY{X: bin.From, Y: bin.Value}, plotter.XY{X: bin.To, Y: bin.Value})
	}
	return append(points, plotter.XY{X: bins[len(bins)-1].To})
}
