package structure

import (
	"fmt"
	"slices"
)

// Net is the fusion of some processes. Once every channel has both its ends, it is an IBPF net (Definition 4).
// The zero Net is the fusion of none.
type Net struct {
	Processes []*LBPC
	// Channels are in the order of their first use. Sender and Receiver give the participants at their ends.
	Channels         []Node
	Sender, Receiver map[Node]string

	owner map[Node]string
}

// Compose checks each process, fuses them all, and checks the result. It stops at the first stage that fails,
// since the later ones would only repeat its faults.
func Compose(processes []*LBPC) (*Net, []Fault) {
	var net Net
	var own, fusion []Fault
	for _, p := range processes {
		own, fusion = append(own, p.Check()...), append(fusion, net.Fuse(p)...)
	}
	if faults := append(own, fusion...); len(faults) > 0 {
		return &net, faults
	}
	if faults := net.CheckClosed(); len(faults) > 0 {
		return &net, faults
	}
	return &net, net.CheckProperty()
}

// Fuse is the fusion operation Φ (Definition 3): it adds a process, and makes channels of one name one place.
// It returns the ways in which the two are not disjoint.
func (n *Net) Fuse(p *LBPC) []Fault {
	if n.owner == nil {
		n.owner = map[Node]string{}
		n.Sender = map[Node]string{}
		n.Receiver = map[Node]string{}
	}
	n.Processes = append(n.Processes, p)
	var faults []Fault
	claim := func(holders map[Node]string, node Node, as string) {
		if other := holders[node]; other != "" {
			faults = append(faults, Fault{
				Node: node, Problem: fmt.Sprintf("is %s of both %s and %s", as, other, p.Participant),
			})
		} else {
			holders[node] = p.Participant
		}
	}
	for _, node := range p.Nodes {
		claim(n.owner, node, "part")
	}
	for i, channel := range slices.Concat(p.Inputs, p.Outputs) {
		if n.Sender[channel] == "" && n.Receiver[channel] == "" {
			n.Channels = append(n.Channels, channel)
		}
		if i < len(p.Inputs) {
			claim(n.Receiver, channel, "an input channel")
		} else {
			claim(n.Sender, channel, "an output channel")
		}
	}
	return blame(faults, "Definition 3", p.Participant)
}

// CheckClosed checks Definition 4: there are at least two processes, all of them are joined by channels,
// and the input channels are the output channels.
func (n *Net) CheckClosed() []Fault {
	const rule = "Definition 4"
	if len(n.Processes) < 2 {
		return []Fault{{Rule: rule, Problem: "an IBPF net needs at least two participants"}}
	}
	var faults []Fault
	partners := map[string][]string{}
	for _, channel := range n.Channels {
		switch from, to := n.Sender[channel], n.Receiver[channel]; {
		case from == "":
			faults = append(faults, Fault{
				rule, to, channel, "is an input channel of " + to + ", but nobody sends on it",
			})
		case to == "":
			faults = append(faults, Fault{
				rule, from, channel, "is an output channel of " + from + ", but nobody receives on it",
			})
		default:
			partners[from], partners[to] = append(partners[from], to), append(partners[to], from)
		}
	}
	first := n.Processes[0].Participant
	joined := Reach([]string{first}, func(name string) []string { return partners[name] })
	for _, p := range n.Processes {
		if !joined[p.Participant] {
			faults = append(faults, Fault{
				Rule: rule, Participant: p.Participant,
				Problem: "is joined to " + first + " by no chain of channels, so they cannot be fused",
			})
		}
	}
	return faults
}

// CheckProperty checks Property 1 on the whole net.
func (n *Net) CheckProperty() []Fault {
	whole := LBP{Nodes: slices.Clone(n.Channels)}
	for _, p := range n.Processes {
		whole.Initial = append(whole.Initial, p.Initial...)
		whole.Terminal = append(whole.Terminal, p.Terminal...)
		whole.Memory = append(whole.Memory, p.Memory...)
		whole.Nodes = append(whole.Nodes, p.Nodes...)
		whole.Arcs = append(append(whole.Arcs, p.Arcs...), p.ChannelArcs...)
	}
	g, special := newGraph(whole.Arcs), setOf(slices.Concat(whole.Initial, whole.Terminal, whole.Memory))
	faults := g.checkSpecial(&whole)
	for _, node := range whole.Nodes {
		if !node.Transition && !special[node] && (len(g.before[node]) == 0 || len(g.after[node]) == 0) {
			faults = append(faults, Fault{
				Node: node, Problem: "is no initial, terminal or memory place, so it needs an arc in and an arc out",
			})
		}
	}
	return blame(append(faults, g.checkConnected(&whole)...), "Property 1", "")
}
