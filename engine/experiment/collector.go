package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/phrase"
)

// statistics have the names that ML gives them.
var statistics = []string{"avrg", "count", "sum", "min", "max"}

// collectorsOf returns a measure for each data collector that observes.
func collectorsOf(net *engine.Net) (measures []Measure) {
	for _, c := range net.Collectors() {
		if !c.Disabled {
			measures = append(measures, Measure{Name: c.Name, Kind: Collector, Of: c.Name})
		}
	}
	return measures
}

func (m Measure) collectorProbe(net *engine.Net) (probe, error) {
	name, statistic, chosen := strings.Cut(strings.ReplaceAll(m.Of, " ", "_"), ".")
	collectors := net.Collectors()
	at := slices.IndexFunc(collectors, func(c engine.Collector) bool { return c.Name == name && !c.Disabled })
	switch {
	case at < 0:
		return probe{}, fmt.Errorf("the net has no working data collector named %s", name)
	case chosen && !slices.Contains(statistics, statistic):
		return probe{}, fmt.Errorf("the statistic must be %s", phrase.Or(statistics))
	}
	p := probe{name: m.Name, collector: name, statistic: statistic}
	if collectors[at].Timed {
		p.weighing = lasting
	}
	for monitor := range net.Source().AllMonitors() {
		if monitor.Kind == cpn.CountOccurrences && monitor.MLName() == name && !chosen {
			p.statistic = "count"
		}
	}
	return p, nil
}

// hear takes an observation of a data collector.
func (r *replication) hear(o engine.Observation) error {
	for _, t := range r.tallies {
		if t.collector != o.Name {
			continue
		}
		if err := t.observe(r.position(o.Step, o.Time), o.Value); err != nil {
			return err
		}
	}
	return nil
}
