package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
)

// Measure is a number that each run gives.
type Measure struct {
	// Name labels the results. It has a default, such as "size Queue".
	Name string      `json:"name"`
	Kind MeasureKind `json:"kind"`
	Of   string      `json:"of"`
}

// MeasureKind says what [Measure.Of] is.
type MeasureKind string

// The kinds of measure. In an untimed net, steps take the place of time.
const (
	// Collector is a data collector of the model: its average, or the count of one that counts occurrences.
	// Name.avrg, Name.count, Name.sum, Name.min and Name.max choose the statistic.
	Collector MeasureKind = "collector"
	// Size is the number of tokens on a place, averaged over time.
	Size MeasureKind = "size"
	// Throughput is the firings of a transition per unit of time.
	Throughput MeasureKind = "throughput"
	// Expression is CPN ML as [query.Number] takes it, averaged over time.
	Expression MeasureKind = "expression"
)

// probe is a measure that has been found in a net. It serves one run.
type probe struct {
	name      string
	weighing  weighing
	statistic string
	// Observations come from one of these three.
	collector   string
	read        func(*engine.Marking) (float64, error)
	transitions []*engine.Transition
}

// completeMeasures adds the model's data collectors and the default names.
func completeMeasures(net *engine.Net, given []Measure) ([]Measure, error) {
	var measures []Measure
	if !slices.ContainsFunc(given, func(m Measure) bool { return m.Kind == Collector }) {
		measures = collectorsOf(net)
	}
	for _, m := range given {
		if m.Kind == Size || m.Kind == Throughput {
			m.Name = cmp.Or(m.Name, string(m.Kind)+" "+m.Of)
		}
		m.Name = cmp.Or(m.Name, m.Of)
		if slices.ContainsFunc(measures, func(other Measure) bool { return other.Name == m.Name }) {
			return nil, fmt.Errorf("there are two measures named %s", m.Name)
		}
		measures = append(measures, m)
	}
	if len(measures) == 0 {
		return nil, errors.New("there is nothing to measure: the net has no data collector, " +
			"and no size, throughput or expression is asked for")
	}
	return measures, nil
}

func (m Measure) probe(ctx context.Context, net *engine.Net) (p probe, err error) {
	p.name = m.Name
	if net.Timed() {
		p.weighing = lasting
	}
	switch m.Kind {
	case Collector:
		return m.collectorProbe(net)
	case Size:
		p.read, err = sizeOf(net, m.Of)
	case Expression:
		p.read, err = query.Number(ctx, net, m.Of)
	case Throughput:
		p.weighing = events
		p.transitions, err = net.FindTransitions(m.Of)
	default:
		err = fmt.Errorf("there is no kind of measure %q", m.Kind)
	}
	return p, err
}

func sizeOf(net *engine.Net, name string) (func(*engine.Marking) (float64, error), error) {
	places, err := net.FindPlaces(name)
	return func(marking *engine.Marking) (size float64, _ error) {
		for _, place := range places {
			size += float64(marking.Size(place))
		}
		return size, nil
	}, err
}
