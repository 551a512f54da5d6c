// Package roles works out the participants of a compiled IBPF net, and which places are their initial, terminal
// and memory places. It goes by structure and declarations, so that any names will do.
package roles

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
)

// ErrNone says that a net has no participants that exchange messages.
var ErrNone = errors.New("not an IBPF net")

// Overrides replace what would be inferred, where they are not empty.
type Overrides struct {
	Terminal, Memory []string
	Untrusted        []string
}

// Participant is a party to the transaction.
type Participant struct {
	Name                      string
	Untrusted                 bool
	Initial, Terminal, Memory []*engine.Place
	// colorSet holds the participant's sessions. Its places carry the control flow.
	colorSet string
	// claims holds the transitions from which its control flow leads to a terminal place.
	claims map[*engine.Transition]bool
}

// Model is a net with its participants.
type Model struct {
	Net          *engine.Net
	Participants []*Participant
	// Manifest is empty for a hand-drawn net.
	Manifest *manifest.Manifest

	producers, consumers map[*engine.Place][]*engine.Transition
	owners               map[*engine.Transition]*Participant
	aliases              map[string]string
	// uses counts the nodes of each name.
	uses map[structure.Node]int
}

// Infer finds the participants of a net.
func Infer(net *engine.Net, overrides Overrides) (*Model, error) {
	carried, err := manifest.Of(net.Source())
	if err != nil {
		return nil, err
	}
	m := newModel(net)
	if carried != nil {
		m.Manifest, overrides = carried, withDefaults(overrides, carried)
	}
	terminal, err := m.places(overrides.Terminal)
	if err != nil {
		return nil, err
	}
	memory, err := m.places(overrides.Memory)
	if err != nil {
		return nil, err
	}
	for _, p := range net.Places() {
		named := slices.Contains(terminal, p)
		if named || m.isSink(p) && !holdsData(p.ColorSet) && !slices.Contains(memory, p) {
			m.addTerminal(p, named)
		}
	}
	if len(m.Participants) == 0 {
		return nil, fmt.Errorf("%w: no session runs from a place without incoming arcs to one without outgoing arcs",
			ErrNone)
	}
	m.assignSteps()
	if terminal == nil && !slices.ContainsFunc(net.Places(), m.IsChannel) {
		return nil, fmt.Errorf("%w: no place is a channel from one participant to another", ErrNone)
	}
	m.assignMemory(memory)
	for _, p := range m.Participants {
		unnamed := func(place *engine.Place) bool { return terminal != nil && !slices.Contains(terminal, place) }
		p.Terminal = slices.DeleteFunc(p.Terminal, unnamed)
	}
	m.nameParticipants()
	return m, m.distrust(overrides.Untrusted, carried == nil)
}

func newModel(net *engine.Net) *Model {
	m := &Model{
		Net: net, Manifest: &manifest.Manifest{}, aliases: aliases(net.Source()), uses: map[structure.Node]int{},
		producers: map[*engine.Place][]*engine.Transition{}, consumers: map[*engine.Place][]*engine.Transition{},
		owners: map[*engine.Transition]*Participant{},
	}
	for _, p := range net.Places() {
		m.uses[structure.Place(p.Instances[0].Node.Name)]++
	}
	for _, t := range net.Transitions() {
		m.uses[structure.Transition(t.Node.Name)]++
		for _, p := range t.Inputs() {
			m.consumers[p] = append(m.consumers[p], t)
		}
		for _, p := range t.Outputs() {
			m.producers[p] = append(m.producers[p], t)
		}
	}
	return m
}

func withDefaults(given Overrides, carried *manifest.Manifest) Overrides {
	o := given
	for _, p := range carried.Participants {
		if len(given.Terminal) == 0 {
			o.Terminal = append(o.Terminal, p.Terminal)
		}
		if len(given.Memory) == 0 {
			o.Memory = append(o.Memory, p.Memory)
		}
		if len(given.Untrusted) == 0 && p.Untrusted {
			o.Untrusted = append(o.Untrusted, p.Name)
		}
	}
	return o
}

func (m *Model) places(names []string) ([]*engine.Place, error) {
	var places []*engine.Place
	for _, name := range names {
		before := len(places)
		for _, p := range m.Net.Places() {
			named := func(i engine.PlaceInstance) bool { return configure.Names(name, i.Page, i.Node.Name) }
			if slices.ContainsFunc(p.Instances, named) {
				places = append(places, p)
			}
		}
		if len(places) == before {
			return nil, fmt.Errorf("there is no place %s to take as a terminal or memory place", name)
		}
	}
	return places, nil
}

// PlaceName returns a place's name as drawn, or its full name if that is not unique.
func (m *Model) PlaceName(p *engine.Place) string {
	return m.shortName(structure.Place(p.Instances[0].Node.Name), p)
}

// StepName is [Model.PlaceName] for transitions.
func (m *Model) StepName(t *engine.Transition) string {
	return m.shortName(structure.Transition(t.Node.Name), t)
}

func (m *Model) shortName(drawn structure.Node, full fmt.Stringer) string {
	if name := strings.Join(strings.Fields(drawn.Name), " "); name != "" && m.uses[drawn] == 1 {
		return name
	}
	return full.String()
}

func (m *Model) nameParticipants() {
	for _, p := range m.Participants {
		i := slices.IndexFunc(m.Manifest.Participants, func(q manifest.Participant) bool {
			return q.ColorSet == p.colorSet
		})
		switch {
		case i >= 0:
			p.Name = m.Manifest.Participants[i].Name
		case len(p.Initial) > 0:
			p.Name = m.PlaceName(p.Initial[0])
		default:
			p.Name = m.PlaceName(p.Terminal[0])
		}
	}
}

// distrust marks the named participants. Where a net does not say, the untrusted one is the client: the
// participant that starts without waiting for a message.
func (m *Model) distrust(names []string, guess bool) error {
	var known []string
	for _, p := range m.Participants {
		known = append(known, p.Name)
		p.Untrusted = slices.Contains(names, p.Name) || guess && len(names) == 0 && m.startsAlone(p)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no participant %s; there are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func (m *Model) startsAlone(p *Participant) bool {
	for _, initial := range p.Initial {
		for _, t := range m.consumers[initial] {
			if !slices.ContainsFunc(t.Inputs(), m.IsChannel) {
				return true
			}
		}
	}
	return false
}
