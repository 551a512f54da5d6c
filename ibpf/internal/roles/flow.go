package roles

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
)

func (m *Model) isSink(p *engine.Place) bool {
	return len(m.consumers[p]) == 0 && len(m.producers[p]) > 0
}

// upstream returns the places of a colour set from which tokens can flow to the ends, avoiding one transition.
func (m *Model) upstream(ends []*engine.Place, colorSet string, avoid *engine.Transition) map[*engine.Place]bool {
	return structure.Reach(ends, func(p *engine.Place) (before []*engine.Place) {
		for _, t := range m.producers[p] {
			for _, input := range t.Inputs() {
				if t != avoid && m.setName(input.ColorSet) == colorSet {
					before = append(before, input)
				}
			}
		}
		return before
	})
}

// addTerminal follows the control flow back from a place to its initial places. A place that has none is no
// terminal place, unless the user named it.
func (m *Model) addTerminal(terminal *engine.Place, named bool) {
	p := &Participant{colorSet: m.setName(terminal.ColorSet), claims: map[*engine.Transition]bool{}}
	control, start := m.upstream([]*engine.Place{terminal}, p.colorSet, nil), m.Net.Initial()
	var marked []*engine.Place
	for _, place := range m.Net.Places() {
		if control[place] && len(m.producers[place]) == 0 {
			p.Initial = append(p.Initial, place)
		} else if control[place] && start.Size(place) > 0 {
			marked = append(marked, place)
		}
	}
	if len(p.Initial) == 0 {
		p.Initial = marked
		if !named {
			return
		}
	}
	sameStart := func(q *Participant) bool { return len(p.Initial) > 0 && slices.Contains(q.Initial, p.Initial[0]) }
	if i := slices.IndexFunc(m.Participants, sameStart); i >= 0 {
		p = m.Participants[i]
	} else {
		m.Participants = append(m.Participants, p)
	}
	p.Terminal = append(p.Terminal, terminal)
	for place := range control {
		for _, t := range m.producers[place] {
			p.claims[t] = true
		}
	}
}

// assignSteps gives each transition to the participant whose control flow it is on. One that handles only data
// goes to whoever supplies that data.
func (m *Model) assignSteps() {
	var assigned []*engine.Transition
	for _, t := range m.Net.Transitions() {
		for _, p := range m.Participants {
			if other := m.owners[t]; p.claims[t] && (other == nil || m.needs(p, t) && !m.needs(other, t)) {
				m.owners[t] = p
			}
		}
		if m.owners[t] != nil {
			assigned = append(assigned, t)
		}
	}
	for ; len(assigned) > 0; assigned = assigned[1:] {
		for _, place := range assigned[0].Outputs() {
			for _, t := range m.consumers[place] {
				if m.owners[t] == nil {
					m.owners[t], assigned = m.owners[assigned[0]], append(assigned, t)
				}
			}
		}
	}
}

// needs reports whether every route of the participant passes the transition. That settles two claims to it,
// which arise where a channel carries a bare session.
func (m *Model) needs(p *Participant, t *engine.Transition) bool {
	without := m.upstream(p.Terminal, p.colorSet, t)
	return !slices.ContainsFunc(p.Initial, func(place *engine.Place) bool { return without[place] })
}

// assignMemory gives the named places, or else all remaining sinks, to the participants that fill them.
func (m *Model) assignMemory(named []*engine.Place) {
	for _, place := range m.Net.Places() {
		endsHere := func(p *Participant) bool { return slices.Contains(p.Terminal, place) }
		terminal := slices.ContainsFunc(m.Participants, endsHere)
		if slices.Contains(named, place) || named == nil && m.isSink(place) && !terminal {
			owner := append(m.ownersOf(m.producers[place]), m.Participants[0])[0]
			owner.Memory = append(owner.Memory, place)
		}
	}
}

// Owner returns the participant that performs a transition, or nil.
func (m *Model) Owner(t *engine.Transition) *Participant { return m.owners[t] }

func (m *Model) ownersOf(transitions []*engine.Transition) []*Participant {
	var owners []*Participant
	for _, t := range transitions {
		if p := m.owners[t]; p != nil && !slices.Contains(owners, p) {
			owners = append(owners, p)
		}
	}
	return owners
}

// Ends returns the participants that put tokens on a place, and those that take them.
func (m *Model) Ends(p *engine.Place) (senders, receivers []*Participant) {
	return m.ownersOf(m.producers[p]), m.ownersOf(m.consumers[p])
}

// IsChannel reports whether one participant can pass tokens to another through the place.
func (m *Model) IsChannel(p *engine.Place) bool {
	senders, receivers := m.Ends(p)
	return len(senders) > 0 && len(receivers) > 0 &&
		(len(senders) > 1 || len(receivers) > 1 || senders[0] != receivers[0])
}

// IsControl reports whether the place holds the participant's sessions as they run.
func (m *Model) IsControl(p *Participant, place *engine.Place) bool {
	return m.setName(place.ColorSet) == p.colorSet && !m.IsChannel(place)
}

// Process is a participant as a graph.
type Process struct {
	structure.LBPC
	// Places maps the graph's places to the net's.
	Places map[structure.Node]*engine.Place
}

// Process cuts a participant out of the net. tokens tells how many tokens a transition can give a place.
func (m *Model) Process(p *Participant, tokens func(*engine.Transition, *engine.Place) []int) *Process {
	process := &Process{Places: map[structure.Node]*engine.Place{}}
	node := func(place *engine.Place) structure.Node {
		n := structure.Place(m.PlaceName(place))
		if process.Places[n] == nil && !m.IsChannel(place) {
			process.Nodes = append(process.Nodes, n)
		}
		process.Places[n] = place
		return n
	}
	nodes := func(places []*engine.Place) (list []structure.Node) {
		for _, place := range places {
			list = append(list, node(place))
		}
		return list
	}
	type channelEnd struct {
		place *engine.Place
		list  *[]structure.Node
	}
	listed := map[channelEnd]bool{}
	add := func(arc structure.Arc, place *engine.Place, channels *[]structure.Node) {
		if !m.IsChannel(place) {
			process.Arcs = append(process.Arcs, arc)
			return
		}
		process.ChannelArcs = append(process.ChannelArcs, arc)
		if end := (channelEnd{place, channels}); !listed[end] {
			listed[end] = true
			*channels = append(*channels, node(place))
		}
	}
	process.Participant = p.Name
	process.Initial = nodes(p.Initial)
	process.Terminal = nodes(p.Terminal)
	process.Memory = nodes(p.Memory)
	for _, t := range m.Net.Transitions() {
		if m.owners[t] != p {
			continue
		}
		step := structure.Transition(m.StepName(t))
		process.Nodes = append(process.Nodes, step)
		for _, place := range t.Inputs() {
			add(structure.Arc{From: node(place), To: step}, place, &process.Inputs)
		}
		for _, place := range t.Outputs() {
			add(structure.Arc{From: step, To: node(place), Tokens: tokens(t, place)}, place, &process.Outputs)
		}
	}
	return process
}

// Faults returns the conditions of Definitions 1 to 4 and Property 1 that the net does not meet.
func (m *Model) Faults() []structure.Fault {
	var processes []*structure.LBPC
	covered := map[*engine.Place]bool{}
	for _, p := range m.Participants {
		process := m.Process(p, func(*engine.Transition, *engine.Place) []int { return nil })
		processes = append(processes, &process.LBPC)
		for _, place := range process.Places {
			covered[place] = true
		}
	}
	_, faults := structure.Compose(processes)
	stray := func(n structure.Node) {
		faults = append(faults, structure.Fault{Rule: "Definition 4", Node: n, Problem: "belongs to no participant"})
	}
	for _, place := range m.Net.Places() {
		if !covered[place] {
			stray(structure.Place(m.PlaceName(place)))
		}
	}
	for _, t := range m.Net.Transitions() {
		if m.owners[t] == nil {
			stray(structure.Transition(m.StepName(t)))
		}
	}
	return faults
}
