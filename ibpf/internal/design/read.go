package design

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
)

// Read reads a design and checks its references. Faults in the design come back as [Mistakes].
func Read(r io.Reader, limits cpn.Limits) (*Design, error) {
	root, err := loadYAML(r, limits)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	var d decoder
	design := d.design(root)
	if err := d.Err(); err != nil {
		return nil, err
	}
	if err := check(design); err != nil {
		return nil, err
	}
	return design, nil
}

// checkVersion comes first, since a newer file would otherwise be refused for its unknown keys.
func checkVersion(root *yaml.Node) error {
	for _, e := range new(decoder).entries(root, "a design") {
		if e.key.Value != "ibpf" {
			continue
		}
		switch version, err := strconv.ParseFloat(e.value.Value, 64); {
		case err == nil && version == Version:
			return nil
		case err == nil && version > Version:
			const tooNew = "the design has version %s, but this cpnx reads up to version %d: update cpnx"
			return Mistakes{{e.key.Line, fmt.Sprintf(tooNew, e.value.Value, Version)}}
		default:
			return Mistakes{{e.key.Line, fmt.Sprintf("unknown version %q: write ibpf: %d", e.value.Value, Version)}}
		}
	}
	return Mistakes{{root.Line, fmt.Sprintf("a design needs the top-level key ibpf: %d", Version)}}
}

func (d *decoder) design(root *yaml.Node) *Design {
	f := d.fields(root, "the design", "ibpf!", "title", "description", "parameters!", "channels!", "participants!",
		"configurations")
	design := &Design{
		Title: d.text(f["title"]), Description: d.text(f["description"]),
		parameters: map[string]*Parameter{}, channels: map[string]*Channel{}, participants: map[string]*Participant{},
	}
	for _, e := range d.entries(f["parameters"], "parameters") {
		p := &Parameter{d.name(e.key), d.names(e.value)}
		design.Parameters, design.parameters[p.Name.Text] = append(design.Parameters, p), p
	}
	for _, e := range d.entries(f["channels"], "channels") {
		f := d.fields(e.value, "channel "+e.key.Value, "from!", "to!", "carries!")
		c := &Channel{d.name(e.key), d.name(f["from"]), d.name(f["to"]), d.names(f["carries"])}
		design.Channels, design.channels[c.Name.Text] = append(design.Channels, c), c
	}
	for _, e := range d.entries(f["participants"], "participants") {
		p := d.participant(e)
		design.Participants, design.participants[p.Name.Text] = append(design.Participants, p), p
	}
	for _, e := range d.entries(f["configurations"], "configurations") {
		design.Configurations = append(design.Configurations, d.configuration(e))
	}
	return design
}

func (d *decoder) participant(e entry) *Participant {
	f := d.fields(e.value, "participant "+e.key.Value, "sessions!", "untrusted", "names", "stores", "sessionStores",
		"steps!")
	names := d.fields(f["names"], "names", "colset", "variable", "prefix", "initial", "terminal", "memory")
	p := &Participant{
		Name: d.name(e.key), Untrusted: d.boolean(f["untrusted"]), Flow: d.flow(f["steps"]),
		stores: map[string]*Store{},
		Naming: Naming{
			ColorSet: d.name(names["colset"]), Variable: d.name(names["variable"]), Prefix: d.name(names["prefix"]),
			Initial: d.name(names["initial"]), Terminal: d.name(names["terminal"]), Memory: d.name(names["memory"]),
		},
	}
	if sessions := f["sessions"]; !isNull(sessions) && sessions.Kind == yaml.ScalarNode {
		for i := range d.sessionCount(sessions) {
			p.Sessions = append(p.Sessions, Name{strings.ToLower(p.Name.Text) + strconv.Itoa(i+1), sessions.Line})
		}
	} else {
		p.Sessions = d.names(sessions)
		if len(p.Sessions) > MaxSessions {
			d.Add(sessions.Line, "a participant can have at most %d sessions", MaxSessions)
		}
	}
	for _, key := range []string{"stores", "sessionStores"} {
		for _, e := range d.entries(f[key], key) {
			s := &Store{d.name(e.key), d.names(e.value), key == "sessionStores"}
			p.Stores, p.stores[s.Name.Text] = append(p.Stores, s), s
		}
	}
	return p
}

func (d *decoder) flow(n *yaml.Node) Flow {
	var flow Flow
	for _, item := range items(n) {
		keys := new(decoder).entries(item, "")
		has := func(key string) bool {
			return slices.ContainsFunc(keys, func(e entry) bool { return e.key.Value == key })
		}
		switch {
		case has("parallel"):
			flow = append(flow, Element{Parallel: d.branches(item, "parallel")})
		case has("choice"):
			flow = append(flow, Element{Choice: d.branches(item, "choice")})
		default:
			flow = append(flow, Element{Step: d.step(item)})
		}
	}
	return flow
}

func (d *decoder) branches(n *yaml.Node, key string) []Flow {
	var branches []Flow
	for _, item := range items(d.fields(n, "a "+key+" block", key)[key]) {
		branch := d.flow(item)
		if len(branch) == 0 {
			d.Add(item.Line, "a branch needs at least one step")
		}
		branches = append(branches, branch)
	}
	if len(branches) < 2 {
		d.Add(n.Line, "%s needs at least two branches, each a step or a list of steps", key)
	}
	return branches
}

func (d *decoder) step(n *yaml.Node) *Step {
	f := d.fields(n, "a step", "step!", "receive", "take", "read", "validate", "invalid", "own", "match", "create",
		"send", "write", "keep")
	s := &Step{
		Name:    d.name(f["step"]),
		Receive: d.names(f["receive"]), Take: d.names(f["take"]), Read: d.names(f["read"]),
		Validate: d.names(f["validate"]), Invalid: d.names(f["invalid"]), Own: d.names(f["own"]),
		Match: d.names(f["match"]),
		Send:  d.names(f["send"]), Write: d.names(f["write"]), Keep: d.names(f["keep"]),
	}
	for _, item := range items(f["create"]) {
		parameter, source := d.phrase(item, "for")
		s.Create = append(s.Create, Creation{parameter, source})
	}
	return s
}

func (d *decoder) configuration(e entry) *Configuration {
	f := d.fields(e.value, "configuration "+e.key.Value, "vulnerability", "sessions", "marking", "taint", "without",
		"exposed")
	c := &Configuration{
		Name: Name{d.text(e.key), e.key.Line}, Vulnerability: d.text(f["vulnerability"]),
		Taint: d.stepParameters(f["taint"], "taint"), Without: d.stepParameters(f["without"], "without"),
		Exposed: d.names(f["exposed"]),
	}
	if c.Name.Text == "" {
		d.Add(e.key.Line, "a configuration needs a name")
	}
	for _, e := range d.entries(f["sessions"], "sessions") {
		c.Sessions = append(c.Sessions, SessionCount{d.name(e.key), d.sessionCount(e.value)})
	}
	for _, e := range d.entries(f["marking"], "marking") {
		c.Markings = append(c.Markings, Marking{d.name(e.key), d.text(e.value)})
	}
	return c
}

func (d *decoder) stepParameters(n *yaml.Node, what string) []StepParameter {
	var list []StepParameter
	for _, e := range d.entries(n, what) {
		step, parameters := d.name(e.key), items(e.value)
		if len(parameters) == 0 {
			d.Add(step.Line, "%s names no parameter of step %s", what, step)
		}
		for _, item := range parameters {
			parameter, place := d.phrase(item, "on")
			list = append(list, StepParameter{step, parameter, place})
		}
	}
	return list
}
