// Package structure holds the graph side of IBPF nets: Definitions 1 to 4, Property 1, and the token counts
// of Definition 5. It sees nodes and arcs only, so it serves designs and hand-drawn nets alike.
package structure

import (
	"fmt"
	"slices"
)

// Node is a place or a transition. Nodes with equal fields are one node.
type Node struct {
	Name       string
	Transition bool
}

// Place returns the place of that name.
func Place(name string) Node { return Node{Name: name} }

// Transition returns the transition of that name.
func Transition(name string) Node { return Node{Name: name, Transition: true} }

func (n Node) String() string {
	if n.Transition {
		return "transition " + n.Name
	}
	return "place " + n.Name
}

// Arc leads from a place to a transition, or the other way.
type Arc struct {
	From, To Node
	// Tokens lists how many tokens the inscription can stand for.
	Tokens []int
}

// Fault is a structural condition that does not hold.
type Fault struct {
	// Rule names the condition, as in "Definition 1".
	Rule string
	// Participant is the name of the process at fault, and Node its node, where there is one.
	Participant string
	Node        Node
	Problem     string
}

func (f Fault) String() string {
	switch {
	case f.Node.Name != "":
		return fmt.Sprintf("%s: %s %s", f.Rule, f.Node, f.Problem)
	case f.Participant != "":
		return fmt.Sprintf("%s: participant %s %s", f.Rule, f.Participant, f.Problem)
	}
	return f.Rule + ": " + f.Problem
}

// LBP is a Logic Business Process (Definition 1): what one participant does, without its channels.
type LBP struct {
	Participant string
	// Initial, Terminal and Memory are α, β and γ. The definition wants one of each.
	Initial, Terminal, Memory []Node
	// Nodes holds all places and transitions, the special places among them.
	Nodes []Node
	Arcs  []Arc
}

// Check returns the conditions of Definition 1 that fail.
func (p *LBP) Check() []Fault {
	faults := slices.Concat(p.exactlyOne("initial", p.Initial), p.exactlyOne("terminal", p.Terminal),
		p.exactlyOne("memory", p.Memory))
	g := newGraph(p.Arcs)
	faults = append(faults, g.checkSpecial(p)...)
	faults = append(faults, g.checkConnected(p)...)
	return blame(faults, "Definition 1", p.Participant)
}

func (p *LBP) exactlyOne(role string, places []Node) []Fault {
	if len(places) == 0 {
		return []Fault{{Problem: "has no " + role + " place"}}
	}
	var faults []Fault
	for _, extra := range places[1:] {
		faults = append(faults, Fault{
			Node: extra, Problem: fmt.Sprintf("is a second %s place of %s, beside %s", role, p.Participant,
				places[0].Name),
		})
	}
	return faults
}

// LBPC is a Logic Business Process with Channels (Definition 2).
type LBPC struct {
	LBP
	Inputs, Outputs []Node
	ChannelArcs     []Arc
}

// Check returns the conditions of Definitions 1 and 2 that fail.
func (p *LBPC) Check() []Fault {
	var faults []Fault
	if len(p.Inputs) == 0 {
		faults = append(faults, Fault{Problem: "has no input channel"})
	}
	if len(p.Outputs) == 0 {
		faults = append(faults, Fault{Problem: "has no output channel"})
	}
	own, g := setOf(p.Nodes), newGraph(p.ChannelArcs)
	for i, channel := range slices.Concat(p.Inputs, p.Outputs) {
		switch input := i < len(p.Inputs); {
		case own[channel]:
			faults = append(faults, Fault{
				Node: channel, Problem: "is both a channel and an internal place of " + p.Participant,
			})
		case input && len(g.before[channel]) > 0:
			faults = append(faults, Fault{
				Node: channel,
				Problem: fmt.Sprintf("is an input channel of %s, whose %s also sends on it", p.Participant,
					g.before[channel][0]),
			})
		case !input && len(g.after[channel]) > 0 && !slices.Contains(p.Inputs, channel):
			faults = append(faults, Fault{
				Node: channel,
				Problem: fmt.Sprintf("is an output channel of %s, whose %s also receives on it", p.Participant,
					g.after[channel][0]),
			})
		}
	}
	return append(p.LBP.Check(), blame(faults, "Definition 2", p.Participant)...)
}

func blame(faults []Fault, rule, participant string) []Fault {
	for i := range faults {
		faults[i].Rule, faults[i].Participant = rule, participant
	}
	return faults
}
