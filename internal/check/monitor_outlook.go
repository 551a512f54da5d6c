package check

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// outlook is what a monitor looks like to the declarations and inscriptions.
type outlook struct {
	data   collector.Kind
	broken bool
}

// outlooks lets the model read its data collectors. It is checked before them, so at first their types are a guess.
// If that proves wrong where it mattered, the net is checked once more.
type outlooks struct {
	// known is what an earlier check has found.
	known, found map[*cpn.Monitor]outlook
	announced    map[string]*announcement
	misjudged    bool
}

// announcement is the structure that has a monitor's name before the declarations are made.
type announcement struct {
	outlook
	scope *types.Scope
	// ours is set unless that is a structure of the library, which a monitor hides only once it is checked.
	ours bool
	// named has the statistics that the model reads.
	named []cpn.ReportColumn
}

const leftOut = "that monitor is broken"

func (c *checker) announceMonitors() {
	c.announced, c.found = map[string]*announcement{}, map[*cpn.Monitor]outlook{}
	for index, node := range slices.Collect(c.Source.AllMonitors()) {
		name := node.MLName()
		if c.announced[name] != nil {
			continue
		}
		a := &announcement{outlook: outlook{data: c.dataOf(node, true)}, ours: c.Env.StructureNamed(name) == nil}
		if known, ok := c.known[node]; ok {
			a.outlook = known
		}
		if a.ours && a.broken {
			c.Env.BreakStructure(name, leftOut)
		} else if a.ours && node.Kind.Collects() {
			c.Env.DefineCollector(name, index, a.data, func(s cpn.ReportColumn) { a.named = append(a.named, s) })
		}
		a.scope = c.Env.StructureNamed(name)
		c.announced[name] = a
	}
}

// withdrawMonitors hides the announced structures from the monitors. It returns the names that declarations took.
func (c *checker) withdrawMonitors() map[string]bool {
	taken := map[string]bool{}
	for name, a := range c.announced {
		taken[name] = c.Env.StructureNamed(name) != a.scope
		if a.ours && !taken[name] {
			c.Env.BreakStructure(name, "a monitor can read only the monitors before it")
		}
		c.Steered = c.Steered || len(a.named) > 0
	}
	return taken
}

func (c *checker) correctOutlook(m *Monitor, broken bool) {
	a := c.announced[m.Name]
	c.found[m.Node] = outlook{m.Data, broken}
	c.misjudged = c.misjudged || slices.ContainsFunc(a.named, func(statistic cpn.ReportColumn) bool {
		return broken || a.data.IsReal(statistic) != m.Data.IsReal(statistic)
	})
}
