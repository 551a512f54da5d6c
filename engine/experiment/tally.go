package experiment

import (
	"fmt"
	"math"

	"github.com/cpnx/cpnx/stats"
)

// largestValue keeps sums of squares finite.
const largestValue = 1e100

// weighing says what an observation stands for.
type weighing int

const (
	// each observation counts once.
	each weighing = iota
	// lasting observations count for as long as they are the latest.
	lasting
	// events are counted, and divided by the time that passes.
	events
)

// windows are the parts of a run that give a sample each. Positions are model time, or in an untimed net steps.
type windows struct {
	warmUp, width float64
	count         int
}

func (w windows) end(index int) float64 {
	if index == w.count-1 {
		return math.Inf(1)
	}
	return w.warmUp + float64(float64(index+1)*w.width)
}

// tally turns the observations of one measure in one run into samples.
type tally struct {
	probe
	windows windows
	// window is the index of the one that position lies in, or -1 during the warm-up. Totals are of that window.
	window           int
	totals           stats.Accumulator
	position, latest float64
	// samples has one for each window, which is nil if nothing was observed.
	samples []*float64
	// shape is nil in the runs that are not drawn.
	shape *shape
}

// shape is how a measure goes over a run, and how its values after the warm-up are spread.
type shape struct {
	Series    grid `json:"series"`
	Histogram grid `json:"histogram"`
	// Fractional is set if a value is not a whole number.
	Fractional bool `json:"fractional,omitzero"`
}

func newTally(p probe, w windows, drawn bool) *tally {
	t := &tally{probe: p, windows: w, window: -1, samples: make([]*float64, w.count)}
	if p.weighing == lasting {
		t.totals = stats.Timed()
	}
	if drawn {
		t.shape = &shape{}
	}
	return t
}

func (t *tally) observe(position, value float64) error {
	if !(math.Abs(value) <= largestValue) {
		return fmt.Errorf("the measure %s has the value %v, which cannot be averaged", t.name, value)
	}
	t.advance(position)
	t.totals.Add(value, position)
	switch {
	case t.shape == nil:
	case t.weighing == lasting:
		t.latest = value
	case t.weighing == events:
		t.shape.Series.add(position, 1, 0, seriesCells)
	case t.weighing == each:
		t.shape.Series.add(position, value, 1, seriesCells)
		t.addToHistogram(value, 1)
	}
	return nil
}

// advance lets time pass.
func (t *tally) advance(to float64) {
	for end := t.windows.end(t.window); end <= to; end = t.windows.end(t.window) {
		t.hold(end)
		t.takeSample()
		t.totals.Clear(end)
		t.window++
	}
	t.hold(to)
}

// hold advances within a window.
func (t *tally) hold(to float64) {
	lasts := t.weighing == lasting && t.totals.Count() > 0
	if t.shape != nil && to > t.position && (lasts || t.weighing == events) {
		t.shape.Series.hold(t.position, to, t.latest, seriesCells)
		if lasts {
			t.addToHistogram(t.latest, to-t.position)
		}
	}
	t.position = to
}

func (t *tally) addToHistogram(value, weight float64) {
	if t.window >= 0 {
		t.shape.Histogram.add(value, 0, weight, histogramCells)
		t.shape.Fractional = t.shape.Fractional || value != math.Trunc(value)
	}
}

// takeSample ends a window at the present position.
func (t *tally) takeSample() {
	if t.window < 0 {
		return
	}
	summary := t.totals.Summary(t.position)
	length := t.position - t.windows.end(t.window-1)
	var sample *float64
	switch {
	case t.weighing == events && length > 0:
		sample = new(float64(summary.Count) / length)
	case t.statistic == "count":
		sample = new(float64(summary.Count))
	case t.statistic == "sum":
		sample = new(summary.Sum)
	case summary.Count == 0 || t.weighing == events:
	case t.statistic == "min":
		sample = new(summary.Min)
	case t.statistic == "max":
		sample = new(summary.Max)
	case !summary.Timed || summary.Interval > 0:
		sample = new(summary.Average)
	}
	t.samples[t.window] = sample
}
