package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/phrase"
)

// leastSamples keeps a few samples that happen to agree from passing for precise.
const leastSamples = 10

// summary adds up the runs. It takes them in the order of their numbers, since sums of reals depend on the order.
type summary struct {
	*Experiment
	onSample func(Sample) error

	added   int64
	sums    []scenarioSum
	dropped []string
	// baseline has the samples of the first scenario, in the present replication.
	baseline [][]*float64
	// needed estimates the replications in all. It is exact once they have been made.
	needed  int
	precise bool
}

type scenarioSum struct {
	values   []string
	steps    int64
	stops    map[engine.Stop]int
	measures []measureSum
}

type measureSum struct {
	samples, differences samples
	shape                shape
}

func (e *Experiment) newSummary(onSample func(Sample) error) *summary {
	s := &summary{Experiment: e, onSample: onSample, needed: e.plan.Replications}
	if e.plan.Precision.wanted() {
		s.needed = min(s.needed, leastSamples)
	}
	for _, scenario := range e.scenarios {
		sum := scenarioSum{
			values: []string{}, stops: map[engine.Stop]int{}, measures: make([]measureSum, len(e.plan.Measures)),
		}
		for _, setting := range scenario.settings {
			sum.values = append(sum.values, setting.Expr)
		}
		s.sums = append(s.sums, sum)
	}
	return s
}

func (s *summary) add(r *record) error {
	replication, at := s.locate(r.Run)
	sum := &s.sums[at]
	sum.steps += r.Steps
	sum.stops[r.Stop]++
	for i, drawn := range r.Shapes {
		all := &sum.measures[i].shape
		all.Series.merge(drawn.Series, seriesCells)
		all.Histogram.merge(drawn.Histogram, histogramCells)
		all.Fractional = all.Fractional || drawn.Fractional
	}
	if s.dropped == nil {
		s.dropped = r.Dropped
	}
	if at == 0 {
		s.baseline = r.Samples
	}
	if err := s.addSamples(sum, replication, r.Samples); err != nil {
		return err
	}
	s.added++
	if at == len(s.sums)-1 && s.plan.Precision.wanted() {
		s.judgePrecision(replication + 1)
	}
	return nil
}

func (s *summary) addSamples(sum *scenarioSum, replication int, batches [][]*float64) error {
	sample := Sample{Values: sum.values, Replication: replication + 1, Seed: s.seedOf(replication)}
	for batch, values := range batches {
		for i, value := range values {
			if value == nil {
				continue
			}
			sum.measures[i].samples.add(*value)
			if base := s.baseline[batch][i]; base != nil {
				sum.measures[i].differences.add(*value - *base)
			}
			if s.onSample == nil {
				continue
			}
			sample.Batch = batch + 1
			sample.Measure = s.plan.Measures[i].Name
			sample.Value = *value
			if err := s.onSample(sample); err != nil {
				return err
			}
		}
	}
	return nil
}

// excess is how many times wider than wanted an interval is. Without enough samples it is infinite.
func (s *summary) excess(of samples) float64 {
	if of.Count() < leastSamples {
		return math.Inf(1)
	}
	interval := of.interval(s.plan.Confidence)
	if *interval.HalfLength == 0 {
		return 0
	}
	return *interval.HalfLength / max(s.plan.Precision.Absolute, s.plan.Precision.Relative*math.Abs(*interval.Mean))
}

func (s *summary) judgePrecision(replications int) {
	var worst float64
	for _, sum := range s.sums {
		for _, measure := range sum.measures {
			worst = max(worst, s.excess(measure.samples))
		}
	}
	s.precise = worst <= 1
	if replications >= leastSamples || s.precise {
		// A half length shrinks with the root of the samples.
		needed := math.Ceil(float64(replications) * max(worst*worst, 1))
		s.needed = int(min(needed, float64(s.plan.Replications)))
	}
}

func (s *summary) result() *Result {
	replications, _ := s.locate(s.added)
	result := &Result{
		Plan: s.plan, Seed: s.seed, Timed: s.timed, Replications: replications, Notes: s.notes(),
		Complete: s.precise || s.added == s.runs() && !s.plan.Precision.wanted(),
	}
	for at, sum := range s.sums {
		scenario := Scenario{Values: sum.values, Steps: sum.steps, Stops: sum.stops}
		for i, measure := range sum.measures {
			estimate := Estimate{
				Measure: s.plan.Measures[i].Name, Interval: measure.samples.interval(s.plan.Confidence),
				Series: measure.shape.series(), Histogram: measure.shape.histogram(),
			}
			if at > 0 {
				estimate.Difference = new(measure.differences.interval(s.plan.Confidence))
			}
			scenario.Estimates = append(scenario.Estimates, estimate)
		}
		result.Scenarios = append(result.Scenarios, scenario)
	}
	return result
}

func (s *summary) notes() []string {
	notes := []string{}
	var early int
	for _, sum := range s.sums {
		for stop, count := range sum.stops {
			if stop != engine.TimeLimit && (stop != engine.StepLimit || s.plan.Until > 0) {
				early += count
			}
		}
	}
	if early > 0 && (s.plan.Until > 0 || s.plan.Steps > 0) {
		notes = append(notes, fmt.Sprintf("%d of %s ended early, and were measured up to their end.",
			early, phrase.Count(s.added, "run")))
	}
	for i, measure := range s.plan.Measures {
		note := func(format string, holds func(sum scenarioSum, of samples) bool) {
			if slices.ContainsFunc(s.sums, func(sum scenarioSum) bool { return holds(sum, sum.measures[i].samples) }) {
				notes = append(notes, fmt.Sprintf(format, measure.Name))
			}
		}
		note("%s was not observed in every run or batch; its estimate covers those in which it was.",
			func(sum scenarioSum, of samples) bool { return int(of.Count()) < sum.runs()*s.windows().count })
		note("Neighbouring batches of %s are alike, so its interval is too narrow. Make the batches longer.",
			func(_ scenarioSum, of samples) bool { return s.plan.Batches > 0 && of.correlated() })
		note("%s has not reached the precision.",
			func(_ scenarioSum, of samples) bool { return s.plan.Precision.wanted() && s.excess(of) > 1 })
	}
	for _, file := range s.dropped {
		notes = append(notes, fmt.Sprintf("What the model wrote to %q was dropped.", file))
	}
	return notes
}

func (sum scenarioSum) runs() (runs int) {
	for _, count := range sum.stops {
		runs += count
	}
	return runs
}

func (s shape) series() (bins []Bin) {
	for i, c := range s.Series.Cells {
		if c.weight() > 0 {
			bins = append(bins, Bin{s.Series.edge(i), s.Series.edge(i + 1), c.mean()})
		}
	}
	return bins
}

func (s shape) histogram() (bins []Bin) {
	g := s.Histogram
	for !s.Fractional && g.Exponent < 0 && len(g.Cells) > 0 {
		g.widen()
	}
	var all float64
	for _, c := range g.Cells {
		all += c.weight()
	}
	for i, c := range g.Cells {
		bins = append(bins, Bin{g.edge(i), g.edge(i + 1), c.weight() / all})
	}
	return bins
}
