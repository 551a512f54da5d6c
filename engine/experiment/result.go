package experiment

import "github.com/cpnx/cpnx/engine"

// Result is what an experiment has found.
type Result struct {
	// Plan has its defaults filled in, and lists all measures.
	Plan Plan   `json:"plan"`
	Seed uint64 `json:"seed"`
	// Timed says whether the warm-up and the time series count model time, and not steps.
	Timed bool `json:"timed"`
	// Replications counts those that every scenario has finished.
	Replications int `json:"replications"`
	// Complete is set if all runs were made or, where a precision is wanted, if it was reached.
	Complete  bool       `json:"complete"`
	Scenarios []Scenario `json:"scenarios"`
	// Notes say what a reader should know before trusting the numbers.
	Notes []string `json:"notes"`
}

// Scenario is the result for one combination of values.
type Scenario struct {
	// Values is parallel to Plan.Vary.
	Values []string `json:"values"`
	// Steps is the sum over the runs, and Stops counts how they ended.
	Steps int64               `json:"steps"`
	Stops map[engine.Stop]int `json:"stops"`
	// Estimates is parallel to Plan.Measures.
	Estimates []Estimate `json:"estimates"`
}

// Estimate is what is known of one measure in one scenario.
type Estimate struct {
	Measure string `json:"measure"`
	Interval
	// Difference is this scenario less the first, from pairs of samples with the same random numbers.
	Difference *Interval `json:"difference,omitempty"`
	// Series has the mean in each part of a run, the warm-up included. Histogram has the share of the observations,
	// or of the time, in each range of values. Both come from the first 20 replications.
	Series    []Bin `json:"series,omitempty"`
	Histogram []Bin `json:"histogram,omitempty"`
}

// Interval is a mean with its confidence interval, by Student's t distribution.
type Interval struct {
	// Samples counts the runs or batches that gave a value.
	Samples int64 `json:"samples"`
	// Mean is nil without a sample. Deviation and HalfLength are nil without two.
	Mean       *float64 `json:"mean"`
	Deviation  *float64 `json:"deviation"`
	HalfLength *float64 `json:"halfLength"`
}

// Bin is a value that holds from From up to, but not at, To.
type Bin struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Value float64 `json:"value"`
}

// Sample is the value of one measure in one run or batch.
type Sample struct {
	// Values are those of the scenario.
	Values []string
	// Replication and Batch count from 1.
	Replication, Batch int
	// Seed repeats the run, given to [engine.Net.NewRun].
	Seed    uint64
	Measure string
	Value   float64
}
