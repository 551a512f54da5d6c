package build

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// defaultConfiguration stands in for the configurations of a design that lists none.
const defaultConfiguration = "all-sessions"

// configure stores the manifest in the net, and returns the net in the first configuration.
func (b *builder) configure(net *cpn.Net) (*cpn.Net, error) {
	m := b.manifest()
	m.Configurations = []manifest.Configuration{{Name: defaultConfiguration}}
	if err := m.Store(net); err != nil {
		return nil, err
	}
	var mistakes design.Mistakes
	var configurations []manifest.Configuration
	for _, c := range b.design.Configurations {
		configurations = append(configurations, b.configuration(net, c, &mistakes))
	}
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	if len(configurations) > 0 {
		m.Configurations = configurations
	}
	if err := m.Store(net); err != nil {
		return nil, err
	}
	return configure.Net(net, m.Configurations[0].Name, manifest.Configuration{})
}

func (b *builder) manifest() *manifest.Manifest {
	m := &manifest.Manifest{Renamed: map[string]string{}}
	for _, p := range b.processes {
		m.Participants = append(m.Participants, manifest.Participant{
			Name: p.graph.Participant, Untrusted: p.participant.Untrusted, ColorSet: p.role.colorSet,
			Sessions: len(p.role.sessions),
			Initial:  p.initial.Name, Terminal: p.terminal.Name, Memory: p.memory.Name,
		})
	}
	for name, p := range b.parameters {
		if p.constructor != name {
			m.Renamed[name] = p.constructor
		}
	}
	return m
}

// configuration converts a configuration. It tries each edit alone on the net, so that a mistake gets its own line.
func (b *builder) configuration(
	net *cpn.Net, c *design.Configuration, mistakes *design.Mistakes,
) manifest.Configuration {
	whole := manifest.Configuration{Name: c.Name.Text, Vulnerability: c.Vulnerability, Exposed: c.Exposed.Texts()}
	try := func(line int, edit manifest.Configuration) {
		if _, err := configure.Net(net, defaultConfiguration, edit); err != nil {
			mistakes.Add(line, "%v", err)
		}
		whole = whole.With(edit)
	}
	target := func(s design.StepParameter) []manifest.Target {
		return []manifest.Target{{Step: s.Step.Text, Parameter: s.Parameter.Text, Place: s.Place.Text}}
	}
	for _, s := range c.Sessions {
		if b.design.Participant(s.Participant.Text) == nil {
			mistakes.Add(s.Participant.Line, "unknown participant %s", s.Participant)
		}
		whole = whole.With(manifest.Configuration{Sessions: map[string]int{s.Participant.Text: s.Count}})
	}
	for _, m := range c.Markings {
		if !slices.ContainsFunc(b.design.Participants, func(p *design.Participant) bool {
			return p.Store(m.Store.Text) != nil
		}) {
			mistakes.Add(m.Store.Line, "unknown store %s", m.Store)
		} else if _, err := syntax.ParseExpr(m.Tokens); err != nil {
			mistakes.Add(m.Store.Line, "the marking of %s is not CPN ML: %v", m.Store, err)
		}
		whole = whole.With(manifest.Configuration{Markings: map[string]string{m.Store.Text: m.Tokens}})
	}
	for _, s := range c.Taint {
		try(s.Parameter.Line, manifest.Configuration{Taint: target(s)})
	}
	for _, s := range c.Without {
		if s.Place.Text != "" {
			mistakes.Add(s.Place.Line, "a validation belongs to a step, not to %s: leave out \"on %s\"",
				s.Place, s.Place)
		}
		try(s.Parameter.Line, manifest.Configuration{Without: target(s)})
	}
	for _, name := range c.Exposed {
		if b.design.Parameter(name.Text) == nil {
			mistakes.Add(name.Line, "unknown parameter %s", name)
		}
	}
	return whole
}
