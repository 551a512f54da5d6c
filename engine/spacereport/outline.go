package spacereport

import "github.com/cpnx/cpnx/engine/statespace"

// The words of a report.
const (
	title = "CPN Tools state space report for:"

	stateSpace      = "State Space"
	sccGraph        = "Scc Graph"
	integerBounds   = "Best Integer Bounds"
	upperBounds     = "Best Upper Multi-set Bounds"
	lowerBounds     = "Best Lower Multi-set Bounds"
	homeMarkings    = "Home Markings"
	deadMarkings    = "Dead Markings"
	deadSoFar       = "Dead Markings Found So Far"   // ours alone, for a partial graph
	finalMarkings   = "Dead Markings That Are Final" // ours alone, for a net that declares final markings
	deadTransitions = "Dead Transition Instances"
	liveTransitions = "Live Transition Instances"
	fairness        = "Fairness Properties" // a section, which may hold an entry without a heading
	impartial       = "Impartial Transition Instances"
	fair            = "Fair Transition Instances"
	just            = "Just Transition Instances"
	noFairness      = "Transition Instances with No Fairness"

	nodes, arcs, seconds, status = "Nodes", "Arcs", "Secs", "Status"
	full, partial                = "Full", "Partial"
	none, all                    = "None", "All"
	initialIsHome                = "Initial Marking is a home marking"
	initialIsNotHome             = "Initial Marking is not a home marking"
	noInfiniteSequences          = "No infinite occurrence sequences."
)

var fairnessHeadings = []string{
	statespace.Impartial: impartial, statespace.Fair: fair, statespace.Just: just, statespace.NoFairness: noFairness,
}

// form is the shape of what stands under a heading.
type form int

const (
	figures     form = iota // "Nodes: 5" and the like
	integers                // a place and two numbers
	multisets               // a place and a multiset
	markings                // one list of nodes
	transitions             // one list of transitions, or a sentence
)

type heading struct {
	section, name string
	form          form
}

var outline = []heading{
	{"Statistics", stateSpace, figures},
	{"Statistics", sccGraph, figures},
	{"Boundedness Properties", integerBounds, integers},
	{"Boundedness Properties", upperBounds, multisets},
	{"Boundedness Properties", lowerBounds, multisets},
	{"Home Properties", homeMarkings, markings},
	{"Liveness Properties", deadMarkings, markings},
	{"Liveness Properties", deadSoFar, markings},
	{"Liveness Properties", finalMarkings, markings},
	{"Liveness Properties", deadTransitions, transitions},
	{"Liveness Properties", liveTransitions, transitions},
	{fairness, fairness, transitions},
	{fairness, impartial, transitions},
	{fairness, fair, transitions},
	{fairness, just, transitions},
	{fairness, noFairness, transitions},
}
