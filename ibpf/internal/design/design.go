// Package design reads an IBPF design file, and reports each mistake in it with its line.
package design

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Version is the newest version of the format.
const Version = 1

// Name is a word of the design and the line it stands on. The zero Name is a word that was left out.
type Name struct {
	Text string
	Line int
}

func (n Name) String() string { return n.Text }

// Names is a list of words.
type Names []Name

// Has reports whether the list holds the word.
func (ns Names) Has(text string) bool { return ns.Index(text) >= 0 }

// Index returns the position of the word, or -1.
func (ns Names) Index(text string) int {
	return slices.IndexFunc(ns, func(n Name) bool { return n.Text == text })
}

// Texts returns the words without their lines.
func (ns Names) Texts() []string {
	var texts []string
	for _, n := range ns {
		texts = append(texts, n.Text)
	}
	return texts
}

// Design is a design in which every reference is sound.
type Design struct {
	Title, Description string
	Parameters         []*Parameter
	Channels           []*Channel
	Participants       []*Participant
	Configurations     []*Configuration

	parameters   map[string]*Parameter
	channels     map[string]*Channel
	participants map[string]*Participant
}

// Parameter returns the parameter of that name, or nil.
func (d *Design) Parameter(name string) *Parameter { return d.parameters[name] }

// Channel returns the channel of that name, or nil.
func (d *Design) Channel(name string) *Channel { return d.channels[name] }

// Participant returns the participant of that name, or nil.
func (d *Design) Participant(name string) *Participant { return d.participants[name] }

// Parameter is a trading parameter. Each copy of it names one session of each owner.
type Parameter struct {
	Name   Name
	Owners Names
}

// Channel carries one kind of message from one participant to another.
type Channel struct {
	Name, From, To Name
	Carries        Names
}

// Participant is a party to the transaction, and the process that each of its sessions runs.
type Participant struct {
	Name      Name
	Sessions  Names
	Untrusted bool
	Naming    Naming
	Stores    []*Store
	Flow      Flow

	stores map[string]*Store
}

// Store returns the participant's store of that name, or nil.
func (p *Participant) Store(name string) *Store { return p.stores[name] }

// Naming overrides the names that a participant gets in the net.
type Naming struct {
	ColorSet, Variable, Prefix Name
	Initial, Terminal, Memory  Name
}

// Store holds parameters between the steps of one participant.
type Store struct {
	Name  Name
	Holds Names
	// Private entries are seen only by the session that wrote them.
	Private bool
}

// Flow is a sequence.
type Flow []Element

// Element is one step, concurrent branches or alternative branches. Exactly one field is set.
type Element struct {
	Step             *Step
	Parallel, Choice []Flow
}

// Steps yields the steps of a flow and of its branches, as written.
func (f Flow) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { f.yieldSteps(yield) }
}

func (f Flow) yieldSteps(yield func(*Step) bool) bool {
	for _, e := range f {
		if e.Step != nil && !yield(e.Step) {
			return false
		}
		for _, branch := range slices.Concat(e.Parallel, e.Choice) {
			if !branch.yieldSteps(yield) {
				return false
			}
		}
	}
	return true
}

// Step is one API call or event.
type Step struct {
	Name Name
	// Channels and stores that parameters come from, and go to.
	Receive, Take, Read Names
	Send, Write         Names
	// Parameters that must be untainted, tainted, of this session, and of the same sessions as each other.
	Validate, Invalid, Own, Match Names
	Create                        []Creation
	// Keep lists the parameters that go to the memory place.
	Keep Names
}

// Creation makes a parameter. For, if set, is the parameter whose sessions it names.
type Creation struct {
	Parameter, For Name
}

// Inputs lists the parameters that the step gets, once each: from channels first, then from stores.
func (d *Design) Inputs(p *Participant, s *Step) Names {
	var inputs Names
	for _, name := range d.contents(p, s.Receive, slices.Concat(s.Take, s.Read)) {
		if !inputs.Has(name.Text) {
			inputs = append(inputs, name)
		}
	}
	return inputs
}

// contents lists what the channels and stores hold, each parameter at the line that names its source.
func (d *Design) contents(p *Participant, channels, stores Names) Names {
	var all Names
	add := func(source Name, parameters Names) {
		for _, parameter := range parameters {
			all = append(all, Name{parameter.Text, source.Line})
		}
	}
	for _, name := range channels {
		if c := d.Channel(name.Text); c != nil {
			add(name, c.Carries)
		}
	}
	for _, name := range stores {
		if s := p.Store(name.Text); s != nil {
			add(name, s.Holds)
		}
	}
	return all
}

// Configuration is an initial configuration (Definition 9).
type Configuration struct {
	Name          Name
	Vulnerability string
	Sessions      []SessionCount
	Markings      []Marking
	// Taint lists parameters that a step tampers with, and Without those that it no longer validates.
	Taint, Without []StepParameter
	// Exposed parameters can be forged, so they pass every validation.
	Exposed Names
}

// SessionCount says how many sessions of a participant start.
type SessionCount struct {
	Participant Name
	Count       int
}

// Marking is what a store holds at the start, in CPN ML.
type Marking struct {
	Store  Name
	Tokens string
}

// StepParameter is a parameter at a step. Place, if set, narrows it to one channel or store.
type StepParameter struct {
	Step, Parameter, Place Name
}

// Mistake is a fault in a design.
type Mistake struct {
	Line    int
	Message string
}

// Mistakes is the error of a design that cannot be built.
type Mistakes []Mistake

// Add records a mistake.
func (ms *Mistakes) Add(line int, format string, args ...any) {
	*ms = append(*ms, Mistake{line, fmt.Sprintf(format, args...)})
}

// Err returns the mistakes in the order of the file, or nil if there are none.
func (ms Mistakes) Err() error {
	if len(ms) == 0 {
		return nil
	}
	slices.SortStableFunc(ms, func(a, b Mistake) int { return a.Line - b.Line })
	return slices.Compact(ms)
}

func (ms Mistakes) Error() string {
	const shown = 20
	var lines []string
	if len(ms) > 1 {
		lines = append(lines, fmt.Sprintf("%d mistakes in the design:", len(ms)))
	}
	for _, m := range ms[:min(len(ms), shown)] {
		lines = append(lines, fmt.Sprintf("line %d: %s", m.Line, m.Message))
	}
	if len(ms) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(ms)-shown))
	}
	return strings.Join(lines, "\n  ")
}
