package build

import (
	"cmp"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
)

var (
	specialStyle = cpn.Style{Thickness: 2}
	channelStyle = cpn.Style{LineColor: "Blue", TextColor: "Blue"}
	dataStyle    = cpn.Style{LineColor: "Green", TextColor: "Green"}
)

// process is one participant's LBPC, both as a page, whose ports are the channels, and as a graph.
type process struct {
	*builder
	participant *design.Participant
	role        *role
	page        *cpn.Page
	graph       structure.LBPC

	initial, terminal, memory *cpn.Place
	places                    map[string]*cpn.Place
	control                   map[structure.Node]bool
	states, forks             int
}

func (b *builder) process(participant *design.Participant) *process {
	name, naming := participant.Name.Text, participant.Naming
	p := &process{
		builder: b, participant: participant, role: b.roles[name], page: &cpn.Page{ID: b.newID(), Name: name},
		places: map[string]*cpn.Place{}, control: map[structure.Node]bool{},
	}
	special := func(given design.Name, otherwise, colorSet string) (*cpn.Place, []structure.Node) {
		if given.Text == "" {
			given = design.Name{Text: b.nodes.Node(otherwise, "P"), Line: participant.Name.Line}
		}
		return p.addPlace(given, colorSet, specialStyle), []structure.Node{structure.Place(given.Text)}
	}
	p.graph.Participant = name
	p.initial, p.graph.Initial = special(naming.Initial, name, p.role.colorSet)
	p.terminal, p.graph.Terminal = special(naming.Terminal, name+"End", p.role.colorSet)
	p.memory, p.graph.Memory = special(naming.Memory, name+"Store", b.union)
	for _, s := range participant.Stores {
		colorSet := b.union
		if s.Private {
			colorSet = b.entrySet(p.role)
		}
		p.addPlace(s.Name, colorSet, dataStyle)
	}
	p.flow(participant.Flow, p.initial, p.terminal)
	return p
}

func (p *process) newPlace(name design.Name, colorSet string, style cpn.Style) *cpn.Place {
	place := &cpn.Place{
		ID: p.newID(), Name: name.Text, ColorSet: cpn.Label{Text: colorSet}, Shape: cpn.Shape{Style: style},
	}
	p.page.Places = append(p.page.Places, place)
	p.places[name.Text] = place
	p.lines[structure.Place(name.Text)] = name.Line
	return place
}

func (p *process) addPlace(name design.Name, colorSet string, style cpn.Style) *cpn.Place {
	node := structure.Place(name.Text)
	p.graph.Nodes, p.control[node] = append(p.graph.Nodes, node), colorSet == p.role.colorSet
	return p.newPlace(name, colorSet, style)
}

// state adds a control place, where a session waits between two steps.
func (p *process) state() *cpn.Place {
	p.states++
	name := p.nodes.Node(p.role.prefix+strconv.Itoa(p.states), "P")
	return p.addPlace(design.Name{Text: name, Line: p.participant.Name.Line}, p.role.colorSet, cpn.Style{})
}

// channel returns the port for a channel, which is added at its first use.
func (p *process) channel(name string) *cpn.Place {
	if place := p.places[name]; place != nil {
		return place
	}
	c := p.design.Channel(name)
	place := p.newPlace(c.Name, p.union, channelStyle)
	if c.To.Text == p.participant.Name.Text {
		place.Port, p.graph.Inputs = cpn.PortIn, append(p.graph.Inputs, structure.Place(name))
	} else {
		place.Port, p.graph.Outputs = cpn.PortOut, append(p.graph.Outputs, structure.Place(name))
	}
	return place
}

func (p *process) addTransition(name design.Name) *cpn.Transition {
	t, node := &cpn.Transition{ID: p.newID(), Name: name.Text}, structure.Transition(name.Text)
	p.page.Transitions, p.graph.Nodes = append(p.page.Transitions, t), append(p.graph.Nodes, node)
	p.lines[node] = cmp.Or(name.Line, p.participant.Name.Line)
	return t
}

// connect adds an arc that moves the given tokens.
func (p *process) connect(place *cpn.Place, kind cpn.ArcKind, t *cpn.Transition, tokens ...string) {
	arc := &cpn.Arc{
		ID: p.newID(), Kind: kind, Place: place.ID, Transition: t.ID, Inscription: cpn.Label{Text: multiset(tokens)},
	}
	arc.Style.LineColor, arc.Inscription.Style.TextColor = place.Shape.Style.LineColor, place.Shape.Style.TextColor
	p.page.Arcs = append(p.page.Arcs, arc)
	arcs := &p.graph.Arcs
	if place.Port != cpn.NoPort {
		arcs = &p.graph.ChannelArcs
	}
	from := structure.Place(place.Name)
	to := structure.Transition(t.Name)
	count := []int{len(tokens)}
	if kind != cpn.Output {
		*arcs = append(*arcs, structure.Arc{From: from, To: to, Tokens: count})
	}
	if kind != cpn.Input {
		*arcs = append(*arcs, structure.Arc{From: to, To: from, Tokens: count})
	}
}

// flow builds the routing structures of the paper's Fig. 7 between two control places.
func (p *process) flow(flow design.Flow, from, end *cpn.Place) {
	for i, element := range flow {
		to := end
		if i < len(flow)-1 {
			to = p.state()
		}
		if element.Step != nil {
			p.step(element.Step, from, to)
		}
		if element.Parallel != nil {
			p.parallel(element.Parallel, from, to)
		}
		for _, branch := range element.Choice {
			p.flow(branch, from, to)
		}
		from = to
	}
}

func (p *process) parallel(branches []design.Flow, from, to *cpn.Place) {
	p.forks++
	routing := func(kind string) *cpn.Transition {
		return p.addTransition(design.Name{Text: p.nodes.Node(p.role.prefix+kind+strconv.Itoa(p.forks), "T")})
	}
	session := p.role.variables[0]
	split := routing("Split")
	join := routing("Join")
	p.connect(from, cpn.Input, split, session)
	for _, branch := range branches {
		start, end := p.state(), p.state()
		p.connect(start, cpn.Output, split, session)
		p.flow(branch, start, end)
		p.connect(end, cpn.Input, join, session)
	}
	p.connect(to, cpn.Output, join, session)
}
