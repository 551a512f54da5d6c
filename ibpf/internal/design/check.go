package design

import (
	"slices"
	"strings"
)

// checker finds references to things that do not exist, and data that comes from nowhere.
type checker struct {
	*Design
	Mistakes
	// nodes holds the channels, stores and steps, which share one name space.
	nodes map[string]Name
	// filled and drained hold the channels and stores that some step puts to, and gets from.
	filled, drained map[string]bool
	created         map[string]bool
}

func check(d *Design) error {
	c := &checker{
		Design: d, nodes: map[string]Name{}, filled: map[string]bool{}, drained: map[string]bool{},
		created: map[string]bool{},
	}
	c.declarations()
	if len(c.Mistakes) > 0 {
		return c.Err()
	}
	for _, p := range d.Participants {
		for s := range p.Flow.Steps() {
			c.sources(p, s)
		}
	}
	if len(c.Mistakes) > 0 {
		return c.Err()
	}
	for _, p := range d.Participants {
		for s := range p.Flow.Steps() {
			c.dataFlow(p, s)
		}
	}
	c.unused()
	return c.Err()
}

func (c *checker) declare(in map[string]Name, name Name) {
	if first, taken := in[name.Text]; taken {
		c.Add(max(name.Line, first.Line), "the name %s is already used on line %d", name, min(name.Line, first.Line))
	}
	in[name.Text] = name
}

func (c *checker) needParticipants(names ...Name) {
	for _, name := range names {
		if c.Participant(name.Text) == nil {
			c.Add(name.Line, "unknown participant %s", name)
		}
	}
}

func (c *checker) needParameters(holder Name, names Names) {
	if len(names) == 0 {
		c.Add(holder.Line, "%s holds no parameter", holder)
	}
	for _, name := range names {
		if c.Parameter(name.Text) == nil {
			c.Add(name.Line, "unknown parameter %s: declare it under parameters", name)
		}
	}
}

func (c *checker) declarations() {
	constructors := map[string]Name{}
	for _, p := range c.Parameters {
		c.declare(constructors, p.Name)
		c.needParticipants(p.Owners...)
		if len(p.Owners) == 0 {
			c.Add(p.Name.Line, "parameter %s must list the participants whose sessions it belongs to", p.Name)
		}
	}
	for _, channel := range c.Channels {
		c.declare(c.nodes, channel.Name)
		c.needParticipants(channel.From, channel.To)
		c.needParameters(channel.Name, channel.Carries)
		if channel.From.Text == channel.To.Text {
			c.Add(channel.Name.Line, "Definition 2: channel %s is both input and output of %s; use a store",
				channel.Name,
				channel.To)
		}
	}
	for _, p := range c.Participants {
		for _, session := range p.Sessions {
			c.declare(constructors, session)
		}
		for _, s := range p.Stores {
			c.declare(c.nodes, s.Name)
			c.needParameters(s.Name, s.Holds)
		}
		for s := range p.Flow.Steps() {
			c.declare(c.nodes, s.Name)
		}
		for _, place := range []Name{p.Naming.Initial, p.Naming.Terminal, p.Naming.Memory} {
			if place.Text != "" {
				c.declare(c.nodes, place)
			}
		}
	}
}

// sources checks that the step uses only its participant's own channels and stores.
func (c *checker) sources(p *Participant, s *Step) {
	for i, name := range slices.Concat(s.Receive, s.Send) {
		switch channel, receives := c.Channel(name.Text), i < len(s.Receive); {
		case channel == nil:
			c.Add(name.Line, "unknown channel %s", name)
		case receives && channel.To.Text != p.Name.Text:
			c.Add(name.Line, "%s cannot receive on %s, which goes to %s", p.Name, name, channel.To)
		case !receives && channel.From.Text != p.Name.Text:
			c.Add(name.Line, "%s cannot send on %s, which comes from %s", p.Name, name, channel.From)
		}
	}
	for _, name := range slices.Concat(s.Take, s.Read, s.Write) {
		if p.Store(name.Text) == nil {
			c.Add(name.Line, "%s has no store %s", p.Name, name)
		}
	}
	for _, name := range s.Read {
		if s.Take.Has(name.Text) {
			c.Add(name.Line, "step %s both takes from and reads %s", s.Name, name)
		}
	}
	for _, name := range slices.Concat(s.Receive, s.Take, s.Read) {
		c.drained[name.Text] = true
	}
	for _, name := range slices.Concat(s.Send, s.Write) {
		c.filled[name.Text] = true
	}
}

// dataFlow checks that the step has each parameter that it tests or passes on.
func (c *checker) dataFlow(p *Participant, s *Step) {
	inputs := c.Inputs(p, s)
	before := len(c.Mistakes)
	tested := slices.Concat(s.Validate, s.Invalid, s.Own, s.Match)
	for _, creation := range s.Create {
		if creation.For.Text != "" {
			tested = append(tested, creation.For)
		}
	}
	for _, name := range tested {
		if !inputs.Has(name.Text) {
			c.Add(name.Line,
				"step %s uses %s, but nobody sends it to that step, and it is in no store that the step takes or "+
					"reads", s.Name, name)
		}
	}
	if len(c.Mistakes) == before {
		c.validations(p, s)
	}
	held := slices.Clone(inputs)
	for _, creation := range s.Create {
		if held.Has(creation.Parameter.Text) {
			c.Add(creation.Parameter.Line, "step %s creates %s, which it already has", s.Name, creation.Parameter)
		}
		c.creation(p, s, creation, inputs)
		held = append(held, creation.Parameter)
	}
	for _, name := range slices.Concat(c.contents(p, s.Send, s.Write), s.Keep) {
		if !held.Has(name.Text) {
			c.Add(name.Line, "step %s passes on %s, which it does not receive, take, read or create", s.Name, name)
		}
	}
}

func (c *checker) validations(p *Participant, s *Step) {
	for _, name := range s.Invalid {
		if s.Validate.Has(name.Text) {
			c.Add(name.Line, "step %s wants %s both valid and invalid", s.Name, name)
		}
	}
	for _, name := range s.Own {
		if owners := c.Parameter(name.Text).Owners; !owners.Has(p.Name.Text) {
			c.Add(name.Line, "%s cannot own %s, which belongs to %s", p.Name, name,
				strings.Join(owners.Texts(), " and "))
		}
	}
	for i, name := range s.Match {
		others := slices.Delete(slices.Clone(s.Match), i, i+1)
		if !slices.ContainsFunc(c.Parameter(name.Text).Owners, func(owner Name) bool {
			return c.anyOwnedBy(others, owner)
		}) {
			c.Add(name.Line,
				"%s shares no participant with the other parameters under match, so there is nothing to compare",
				name)
		}
	}
}

func (c *checker) anyOwnedBy(parameters Names, owner Name) bool {
	return slices.ContainsFunc(parameters, func(name Name) bool {
		return c.Parameter(name.Text).Owners.Has(owner.Text)
	})
}

func (c *checker) creation(p *Participant, s *Step, creation Creation, inputs Names) {
	parameter := c.Parameter(creation.Parameter.Text)
	if parameter == nil {
		c.needParameters(s.Name, Names{creation.Parameter})
		return
	}
	c.created[parameter.Name.Text] = true
	source := creation.For
	ownsSource := func(owner Name) bool { return c.anyOwnedBy(Names{source}, owner) }
	if inputs.Has(source.Text) && !slices.ContainsFunc(parameter.Owners, ownsSource) {
		c.Add(source.Line, "%s cannot be for %s: they share no participant", parameter.Name, source)
	}
	for _, owner := range parameter.Owners {
		if owner.Text != p.Name.Text && !c.anyOwnedBy(inputs, owner) {
			c.Add(creation.Parameter.Line,
				"step %s creates %s, which belongs to a session of %s, but nothing that the step "+
					"gets names one", s.Name, parameter.Name, owner)
		}
	}
}

func (c *checker) unused() {
	for _, p := range c.Parameters {
		if !c.created[p.Name.Text] {
			c.Add(p.Name.Line, "no step creates parameter %s, so nobody can send it", p.Name)
		}
	}
	for _, channel := range c.Channels {
		if !c.filled[channel.Name.Text] {
			c.Add(channel.Name.Line, "Definition 4: no step of %s sends on channel %s, so nobody sends its %s",
				channel.From,
				channel.Name, strings.Join(channel.Carries.Texts(), ", "))
		}
		if !c.drained[channel.Name.Text] {
			c.Add(channel.Name.Line, "Definition 4: no step of %s receives on channel %s", channel.To, channel.Name)
		}
	}
}
