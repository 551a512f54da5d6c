// Package cpntext reads, writes and formats nets as text that people write and review:
//
//	cpnx-net 1
//
//	colset JOB = int;
//	var job : JOB;
//
//	place Waiting : JOB = 1`1 ++ 1`2
//	place Done : JOB
//
//	transition Work
//	  guard job > 0
//	  Waiting -> Work -> Done : job
//
// Each object that [Read] makes has a [cpn.Origin], so that later diagnostics point into the text.
package cpntext

import "github.com/cpnx/cpnx/cpn"

const (
	magic   = "cpnx-net"
	version = 1
	// firstPage is the name of the page for the nodes that come before any "page" line.
	firstPage = "Top"
	// rawMark, directly before a quoted text, makes that the ML. It is for ML with an unclosed comment or string.
	rawMark = "raw"
)

// arrows lists the kinds of arc by their spelling. "->" is an output arc if it starts at a transition.
var arrows = []struct {
	text string
	kind cpn.ArcKind
}{{"->", cpn.Input}, {"<->", cpn.Double}, {"-o", cpn.Inhibitor}, {"-x", cpn.Reset}}

// namedLabel is an inscription with the word for it.
type namedLabel struct {
	word  string
	label *cpn.Label
}

func placeLabels(p *cpn.Place) []namedLabel {
	return []namedLabel{{"colset", &p.ColorSet}, {"marking", &p.InitialMarking}}
}

func transitionLabels(t *cpn.Transition) []namedLabel {
	return []namedLabel{{"guard", &t.Guard}, {"delay", &t.Delay}, {"priority", &t.Priority}, {"code", &t.Code}}
}

func arcLabels(a *cpn.Arc) []namedLabel { return []namedLabel{{"inscription", &a.Inscription}} }

// socketArcs gives the arc that a port of each kind implies between its socket and the substitution transition.
var socketArcs = map[cpn.PortKind]cpn.ArcKind{
	cpn.PortIn: cpn.Input, cpn.PortOut: cpn.Output, cpn.PortInOut: cpn.Double, cpn.NoPort: cpn.Double,
}

// usualID is the id of a node for which the text gives none.
func usualID(pageIndex int, page, node string) string {
	if pageIndex == 0 {
		return node
	}
	return page + "." + node
}
