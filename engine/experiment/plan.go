package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

const (
	defaultReplications = 10
	// defaultMostReplications bounds an experiment that runs until it is precise.
	defaultMostReplications = 10_000
	defaultConfidence       = 95

	mostReplications = 100_000_000
	mostScenarios    = 10_000
	mostBatches      = 10_000
)

// Plan says which runs to make, and what to measure in them.
type Plan struct {
	// Replications is the number of runs of each scenario. Zero stands for 10, or with Batches for 1.
	// With a Precision it is the most runs, and zero stands for 10,000.
	Replications int `json:"replications"`
	// Precision, if set, ends the experiment as soon as every interval is that narrow.
	Precision Precision `json:"precision,omitzero"`
	// Confidence is the level of the intervals, in per cent. Zero stands for 95.
	Confidence float64 `json:"confidence"`
	// Vary makes a scenario of each combination of values. The last parameter changes fastest.
	Vary []Parameter `json:"vary,omitempty"`
	// Until ends a run at that model time, and Steps after so many steps. Zero is no limit.
	// A dead marking or a breakpoint ends it too.
	Until engine.Time `json:"until,omitzero"`
	Steps int64       `json:"steps,omitzero"`
	// WarmUp is the model time, or in an untimed net the number of steps, that is left out of the measures.
	WarmUp float64 `json:"warmUp,omitzero"`
	// Batches, if set, cuts the rest of each run into so many equal parts, each of which gives a sample.
	Batches int `json:"batches,omitzero"`
	// Measures are joined by all the model's data collectors, unless they name one.
	Measures []Measure `json:"measures"`
}

// Precision bounds the half length of an interval. With both fields set, either is enough.
type Precision struct {
	// Relative is a share of the mean, as in 0.05.
	Relative float64 `json:"relative,omitzero"`
	Absolute float64 `json:"absolute,omitzero"`
}

func (p Precision) wanted() bool { return p != Precision{} }

func (p Plan) withDefaults() Plan {
	switch {
	case p.Replications != 0:
	case p.Precision.wanted():
		p.Replications = defaultMostReplications
	case p.Batches > 0:
		p.Replications = 1
	default:
		p.Replications = defaultReplications
	}
	p.Confidence = cmp.Or(p.Confidence, defaultConfidence)
	return p
}

// check finds the faults that show without the net.
func (p Plan) check() error {
	isAmount := func(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }
	switch {
	case p.Replications < 1 || p.Replications > mostReplications:
		return fmt.Errorf("the number of replications must be from 1 to %d", mostReplications)
	case !isAmount(p.Precision.Relative) || !isAmount(p.Precision.Absolute):
		return errors.New("the precision must be a positive number")
	case !(p.Confidence >= 50 && p.Confidence < 100):
		return errors.New("the confidence must be at least 50 and below 100 per cent")
	case !isAmount(p.Until) || !isAmount(p.WarmUp) || p.Steps < 0:
		return errors.New("the length of a run and of its warm-up must be finite, and not negative")
	case p.Batches < 0 || p.Batches == 1 || p.Batches > mostBatches:
		return fmt.Errorf("the number of batches must be from 2 to %d", mostBatches)
	}
	return nil
}

// checkLength holds the end, the warm-up and the batches against the kind of net.
func (p Plan) checkLength(timed bool) error {
	length := p.length(timed)
	switch {
	case !timed && p.Until > 0:
		return errors.New("the net is untimed, so a run cannot end at a time; give a number of steps")
	case p.Batches > 0 && length == 0 && timed:
		return errors.New("batches need the time at which a run ends")
	case p.Batches > 0 && length == 0:
		return errors.New("batches need the number of steps of a run")
	case length > 0 && p.WarmUp >= length:
		return fmt.Errorf("a warm-up of %v leaves nothing of a run of %v", p.WarmUp, length)
	}
	return nil
}

// length is that of a run in the unit of the warm-up, or 0 if it is not known.
func (p Plan) length(timed bool) float64 {
	if timed {
		return p.Until
	}
	return float64(p.Steps)
}

// combinations returns the settings of each scenario.
func (p Plan) combinations(fixed []engine.Override) ([][]engine.Override, error) {
	all := [][]engine.Override{nil}
	for _, parameter := range p.Vary {
		named := func(o engine.Override) bool { return o.Name == parameter.Name }
		switch {
		case len(parameter.Values) == 0:
			return nil, fmt.Errorf("cannot vary %s: it has no values", parameter.Name)
		case slices.ContainsFunc(all[0], named):
			return nil, fmt.Errorf("cannot vary %s twice", parameter.Name)
		case slices.ContainsFunc(fixed, named):
			return nil, fmt.Errorf("cannot both set and vary %s", parameter.Name)
		case len(all)*len(parameter.Values) > mostScenarios:
			return nil, fmt.Errorf("cannot vary %s: there would be over %d scenarios", parameter.Name, mostScenarios)
		}
		var longer [][]engine.Override
		for _, settings := range all {
			for _, value := range parameter.Values {
				setting := engine.Override{Name: parameter.Name, Expr: value}
				longer = append(longer, append(slices.Clone(settings), setting))
			}
		}
		all = longer
	}
	return all, nil
}
