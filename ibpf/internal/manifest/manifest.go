// Package manifest holds what a net generated from a design says about itself: its participants and its
// configurations. It travels as JSON in an ML comment, which the CPN Tools editor keeps, and refers to nodes by name.
package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlname"
)

const version = 1

// OneSession names the configuration that every design has: one session of each participant, and no taint.
const OneSession = "one-session"

// Manifest describes a generated net.
type Manifest struct {
	Participants []Participant `json:"participants"`
	// Renamed maps a parameter to its constructor, where CPN Tools cannot take the designer's name.
	Renamed        map[string]string `json:"renamed,omitempty"`
	Configurations []Configuration   `json:"configurations"`
	// Amendment is added to every configuration.
	Amendment Configuration `json:"amendment,omitzero"`
	// Applied names the configuration that the net is in, and Changes says how to take it out again.
	Applied string   `json:"applied"`
	Changes []Change `json:"changes,omitempty"`
}

// Participant gives a participant's colour set and special places.
type Participant struct {
	Name      string `json:"name"`
	Untrusted bool   `json:"untrusted,omitempty"`
	ColorSet  string `json:"colset"`
	// Sessions is how many sessions start where a configuration does not say.
	Sessions int    `json:"sessions"`
	Initial  string `json:"initial"`
	Terminal string `json:"terminal"`
	Memory   string `json:"memory"`
}

// Configuration is an initial configuration (Definition 9).
type Configuration struct {
	Name          string            `json:"name,omitempty"`
	Vulnerability string            `json:"vulnerability,omitempty"`
	Sessions      map[string]int    `json:"sessions,omitempty"`
	Markings      map[string]string `json:"markings,omitempty"`
	Taint         []Target          `json:"taint,omitempty"`
	Without       []Target          `json:"without,omitempty"`
	Exposed       []string          `json:"exposed,omitempty"`
}

// Target is a parameter at a step. Place narrows it to one arc.
type Target struct {
	Step      string `json:"step"`
	Parameter string `json:"parameter"`
	Place     string `json:"place,omitempty"`
}

// Change records an inscription before and after a configuration: a step's guard, a place's initial marking,
// or, with both names set, the arc from the step to the place.
type Change struct {
	Step  string `json:"step,omitempty"`
	Place string `json:"place,omitempty"`
	Was   string `json:"was"`
	Is    string `json:"is"`
}

// With returns c with the changes of extra added.
func (c Configuration) With(extra Configuration) Configuration {
	c.Sessions, c.Markings = merge(c.Sessions, extra.Sessions), merge(c.Markings, extra.Markings)
	c.Taint = union(c.Taint, extra.Taint)
	c.Without = union(c.Without, extra.Without)
	c.Exposed = union(c.Exposed, extra.Exposed)
	return c
}

// ChangesNothing reports whether c sets no marking and no inscription.
func (c Configuration) ChangesNothing() bool {
	return len(c.Sessions)+len(c.Markings)+len(c.Taint)+len(c.Without)+len(c.Exposed) == 0
}

func merge[V int | string](a, b map[string]V) map[string]V {
	if len(b) == 0 {
		return a
	}
	both := map[string]V{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

func union[T comparable](a, b []T) []T {
	both := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(both, item) {
			both = append(both, item)
		}
	}
	return both
}

// Configuration returns the configuration of that name, with the amendment.
func (m *Manifest) Configuration(name string) (Configuration, error) {
	var names []string
	for _, c := range m.Configurations {
		if c.Name == name {
			return c.With(m.Amendment), nil
		}
		names = append(names, c.Name)
	}
	if name != OneSession {
		return Configuration{}, fmt.Errorf("no configuration %q; there are %s", name,
			strings.Join(union(names, []string{OneSession}), ", "))
	}
	c := Configuration{Name: OneSession, Sessions: map[string]int{}}
	for _, p := range m.Participants {
		c.Sessions[p.Name] = 1
	}
	return c.With(m.Amendment), nil
}

// Constructor returns the name that a parameter has in the net.
func (m *Manifest) Constructor(parameter string) string {
	if constructor, ok := m.Renamed[parameter]; ok {
		return constructor
	}
	return parameter
}

// Parameter returns the designer's name for a constructor.
func (m *Manifest) Parameter(constructor string) string {
	for _, parameter := range slices.Sorted(maps.Keys(m.Renamed)) {
		if m.Renamed[parameter] == constructor {
			return parameter
		}
	}
	return constructor
}

var comment = regexp.MustCompile(`(?s)\(\*\s*cpnx-ibpf\s+(\d+)\s(.*?)\*\)`)

// Of returns the manifest of a net, or nil if it has none.
func Of(net *cpn.Net) (*Manifest, error) {
	for d := range net.AllDeclarations() {
		match := comment.FindStringSubmatch(d.Text)
		if match == nil {
			continue
		}
		if match[1] != strconv.Itoa(version) {
			return nil, fmt.Errorf("the net's IBPF data has version %s, but this cpnx reads version %d: update cpnx",
				match[1], version)
		}
		var m Manifest
		if err := json.Unmarshal([]byte(match[2]), &m); err != nil {
			return nil, fmt.Errorf("the cpnx-ibpf comment among the declarations is damaged: %w", err)
		}
		if len(m.Participants) == 0 || len(m.Configurations) == 0 {
			return nil, fmt.Errorf(
				"the cpnx-ibpf comment among the declarations is damaged: it lacks participants or configurations")
		}
		return &m, nil
	}
	return nil, nil
}

// Store puts the manifest into the net, in place of the one that is there.
func (m *Manifest) Store(net *cpn.Net) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("(* cpnx-ibpf %d\n%s\n*)", version, escape(string(data)))
	for d := range net.AllDeclarations() {
		if at := comment.FindStringIndex(d.Text); at != nil {
			d.Text = d.Text[:at[0]] + text + d.Text[at[1]:]
			return nil
		}
	}
	net.Declarations = append(net.Declarations, &cpn.Declaration{
		Kind: cpn.Block, Text: "For cpnx verify",
		Children: []*cpn.Declaration{{Kind: cpn.ML, Text: text + "\n" + mlname.Nothing}},
	})
	return nil
}

// escape keeps JSON from ending the comment, and within the ASCII that CPN Tools is safe with.
// The characters concerned occur only inside JSON strings.
func escape(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit == '*' || unit > '~' {
			fmt.Fprintf(&b, `\u%04x`, unit)
		} else {
			b.WriteByte(byte(unit))
		}
	}
	return b.String()
}
