// Package engine runs coloured Petri nets with the semantics of CPN Tools.
//
// [Compile] checks a [cpn.Net] and makes a [Net] of it. A [Marking] of that net lists its enabled bindings, fires
// them, and explains why others are not enabled. A [Run] adds the model's references and random numbers, and can be
// simulated, observed, saved and restored. The sub-packages simulate, statespace and query build on this.
//
// A fault that shows only when the net runs, such as an ML exception or a token outside its place's colour set, is a
// [cpn.InvalidError] that names the inscription and the binding. An evaluation that exceeds its budget is a
// [cpn.LimitError].
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
)

// Options control how a net is compiled. The zero value gives the default limits and no access to files.
type Options struct {
	Limits cpn.Limits
	// Dir is the folder whose files the model may use. AllowFiles lets it use any file.
	Dir        string
	AllowFiles bool
	// WriteFiles lets the model's writes reach the disk. Otherwise they succeed and are dropped.
	WriteFiles bool
	// OutputDir, if set, takes the place of the folder "output" beside the model. Monitors write their files there,
	// and so may the model.
	OutputDir string
	// Name is what performance reports call the net, such as the path of its file.
	Name string
	// Set changes the net before it is compiled.
	Set []Override
	// Seed starts the model's random draws.
	Seed uint64
	// Output gets what the model prints. Nil drops it.
	Output io.Writer
}

// Override gives a val declaration, or a place's initial marking, another CPN ML expression.
type Override struct {
	// Name is that of a val or, if there is none, of a place, as Place or Page'Place.
	Name, Expr string
}

// Time is model time. Integer time is exact up to 2^53.
type Time = float64

type handle = core.Handle[Step, *Marking]

// Net is a compiled net, with its hierarchy and fusion sets flattened. It never changes, and any number of
// goroutines may each have a [Run] of it. Markings that belong to no run share one set of references and files.
type Net struct {
	handle
	compiled    *core.Net
	places      []*Place
	transitions []*Transition
	placeByID   map[string]*Place
	byID        map[string]*Transition
}

// Place is a place of the flattened net: the place instances that ports, sockets and fusion sets make one.
type Place struct {
	// Index is its position in [Net.Places].
	Index    int
	ColorSet *ColorSet
	// Instances has superpages before their subpages.
	Instances []PlaceInstance
}

// PlaceInstance is a place as drawn, on one instance of its page. Number counts those from 1.
type PlaceInstance struct {
	Page   *cpn.Page
	Node   *cpn.Place
	Number int

	name string // unless it is CPN Tools'
}

// Transition is an ordinary transition as drawn, on one instance of its page. Number counts those from 1.
type Transition struct {
	// Index is its position in [Net.Transitions].
	Index  int
	Page   *cpn.Page
	Node   *cpn.Transition
	Number int
	// Priority decides among transitions that are enabled at one time. The smaller number wins.
	Priority int
	// Variables are sorted by name.
	Variables []Variable

	net      *Net
	compiled *core.Transition
}

// Variable is a variable of a transition.
type Variable struct {
	Name     string
	ColorSet *ColorSet
	// Output is set if the code segment gives the variable its value, which it then has only in a [Step].
	Output bool
}

// Compile checks and compiles a net, and returns its warnings. Errors in the net come as a [cpn.InvalidError].
func Compile(ctx context.Context, net *cpn.Net, options Options) (*Net, cpn.Diagnostics, error) {
	checking := check.Options{
		Limits: options.Limits, Seed: options.Seed, Output: options.Output,
		Dir: options.Dir, AllowFiles: options.AllowFiles, WriteFiles: options.WriteFiles, OutputDir: options.OutputDir,
	}
	for _, o := range options.Set {
		checking.Set = append(checking.Set, check.Override(o))
	}
	checked, err := check.Check(ctx, net, checking)
	if err != nil {
		return nil, nil, err
	}
	warnings := slices.DeleteFunc(slices.Clone(checked.Diagnostics), func(d cpn.Diagnostic) bool {
		return d.Severity == cpn.Error
	})
	if err := checked.Diagnostics.Err(); err != nil {
		return nil, warnings, errors.Join(err, checked.Env.Close())
	}
	n := &Net{
		compiled:  core.Compile(checked, options.Seed),
		placeByID: make(map[string]*Place, len(checked.Decls)),
		byID:      make(map[string]*Transition, len(checked.Rules)),
	}
	n.compiled.Name = cmp.Or(options.Name, net.Name)
	n.handle = core.NewHandle(core.Bridge[Step, *Marking]{
		Net: n.compiled, Step: n.step, Marking: n.marking, State: func(m *Marking) *core.State { return m.state },
	})
	for _, p := range checked.Places {
		n.addPlace(p)
	}
	for _, t := range checked.Transitions {
		n.addTransition(t)
	}
	return n, warnings, nil
}

func (n *Net) addPlace(checked *check.Place) {
	p := &Place{Index: checked.Index, ColorSet: n.colorSetOf(checked.ColorSet)}
	for _, m := range checked.Members {
		instance := PlaceInstance{Page: m.Page, Node: m.Node, Number: m.Number}
		if name := m.PlaceName(m.Node); name != cpn.MLName(m.Node.Name) || m.Name != cpn.MLName(m.Page.Name) {
			instance.name = m.Qualify(name)
		}
		p.Instances = append(p.Instances, instance)
		if m.Number == 1 {
			n.placeByID[m.Node.ID] = p
		}
	}
	n.places = append(n.places, p)
}

func (n *Net) addTransition(checked *check.Transition) {
	t := &Transition{
		Index: checked.Index, Page: checked.Page.Page, Node: checked.Node, Number: checked.Page.Number,
		Priority: checked.Priority, net: n,
	}
	t.compiled = n.compiled.Transitions[t.Index]
	for _, v := range checked.Variables {
		t.Variables = append(t.Variables, Variable{v.Name, n.colorSetOf(v.ColorSet), v.Output})
	}
	n.transitions = append(n.transitions, t)
	if t.Number == 1 {
		n.byID[t.Node.ID] = t
	}
}

// Close flushes and closes the files that the model has opened outside a [Run] and left open. Only a net compiled with
// a Dir or with AllowFiles can have any.
func (n *Net) Close() error { return n.compiled.Checked.Env.Close() }

// Source returns the net as drawn.
func (n *Net) Source() *cpn.Net { return n.compiled.Checked.Source }

// Places returns the places. The caller must not change them.
func (n *Net) Places() []*Place { return n.places }

// Transitions returns the transitions. The caller must not change them.
func (n *Net) Transitions() []*Transition { return n.transitions }

// ColorSet returns the colour set of the given name, or nil.
func (n *Net) ColorSet(name string) *ColorSet {
	set, _ := n.compiled.Checked.Env.ColorSet(name)
	return n.colorSetOf(set)
}

// Timed reports whether any place has a timed colour set.
func (n *Net) Timed() bool { return n.compiled.Timed }

// DeclaresTime reports whether any timed colour set is declared, used or not.
func (n *Net) DeclaresTime() bool {
	return slices.ContainsFunc(n.compiled.Checked.Env.ColorSets(), func(set *ml.ColorSet) bool { return set.Timed })
}

// FormatTime prints a time as CPN Tools does.
func (n *Net) FormatTime(t Time) string { return n.compiled.FormatTime(t) }

// Initial returns a new marking with the initial tokens.
func (n *Net) Initial() *Marking { return n.marking(n.compiled.Initial()) }

// Empty returns a new marking with no tokens.
func (n *Net) Empty() *Marking { return n.marking(n.compiled.Empty()) }

// String returns the name of the first instance.
func (p *Place) String() string { return p.Instances[0].String() }

// String returns the name as in CPN Tools' reports, "Page'Name 1". See [Transition.Names] for the exceptions.
func (p PlaceInstance) String() string {
	if p.name != "" {
		return p.name
	}
	return fmt.Sprintf("%s'%s %d", cpn.MLName(p.Page.Name), cpn.MLName(p.Node.Name), p.Number)
}

// String returns the name as in CPN Tools' reports, "Page'Name 1".
func (t *Transition) String() string { return t.compiled.String() }

// Names returns the names that reports give the page and the transition. Each is the [cpn.MLName], unless that is
// empty, is also a neighbour's, or ends in the middle of a word. Then it is the real name, with underscores for
// blanks, or if there is none, the ID.
func (t *Transition) Names() (page, name string) {
	return t.compiled.Page.Name, t.compiled.Page.TransitionName(t.Node)
}

// Variable returns the position of a variable in Variables, or -1.
func (t *Transition) Variable(name string) int {
	return slices.IndexFunc(t.Variables, func(v Variable) bool { return v.Name == name })
}

// Pure reports whether what the transition does depends on the tokens alone: it uses no random draw, reference or
// file, and neither time() nor step().
func (t *Transition) Pure() bool { return check.Pure(t.compiled.Effects) }
