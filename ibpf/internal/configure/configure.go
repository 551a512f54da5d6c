// Package configure puts a net into an initial configuration (Definition 9), by rewriting its initial markings,
// arc inscriptions and guards.
package configure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// NotePrefix starts the auxiliary text that tells a reader which configuration the net is in.
const NotePrefix = "Initial configuration: "

// Net returns a copy of the net in the named configuration, or in its present one if name is empty. The amendment
// is added to all its configurations. A hand-drawn net has none, and takes just the amendment's taints and
// removed validations. If there is nothing to change, the result is net itself.
func Net(net *cpn.Net, name string, amendment manifest.Configuration) (*cpn.Net, error) {
	if name == "" && amendment.ChangesNothing() {
		return net, nil
	}
	m, err := manifest.Of(net)
	switch {
	case err != nil:
		return nil, err
	case m == nil && name != "":
		return nil, errors.New("this net was not made from an IBPF design, so it has no configurations")
	case m == nil && len(amendment.Sessions) > 0:
		return nil, errors.New("this net was not made from an IBPF design: give its sessions with --set PLACE=MARKING")
	case m == nil:
		e := newEditor(net, &manifest.Manifest{})
		return e.net, e.apply(amendment)
	case name == m.Applied && amendment.ChangesNothing():
		return net, nil
	}
	m.Amendment = m.Amendment.With(amendment)
	return newEditor(net, m).enter(cmp.Or(name, m.Applied))
}

// Untainted returns the net without the taints of its present configuration. An arc that was edited since stays as it
// is.
func Untainted(net *cpn.Net) (*cpn.Net, error) {
	m, err := manifest.Of(net)
	if m == nil {
		return net, err
	}
	e := newEditor(net, m)
	for _, change := range slices.Backward(m.Changes) {
		if change.Step != "" && change.Place != "" {
			e.restore(change)
		}
	}
	return e.net, nil
}

// editor changes a copy of a net, and records the changes in the manifest.
type editor struct {
	*manifest.Manifest
	net *cpn.Net
	// flags holds the names that can stand for "not tainted": the Boolean variables and constants.
	flags map[string]bool
}

func newEditor(net *cpn.Net, m *manifest.Manifest) *editor {
	return &editor{Manifest: m, net: net.Clone(), flags: flagNames(net)}
}

// enter takes the net out of its present configuration, and puts it into the named one.
func (e *editor) enter(name string) (*cpn.Net, error) {
	if err := e.undo(); err != nil {
		return nil, err
	}
	c, err := e.Configuration(name)
	if err != nil {
		return nil, err
	}
	if err := e.apply(c); err != nil {
		return nil, err
	}
	e.Applied = name
	e.annotate()
	return e.net, e.Store(e.net)
}

func (e *editor) apply(c manifest.Configuration) error {
	if err := e.sessions(c.Sessions); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Markings)) {
		place, err := e.place(name)
		if err != nil {
			return err
		}
		e.set(manifest.Change{Place: name}, &place.InitialMarking, c.Markings[name])
	}
	for _, target := range c.Taint {
		if err := e.taint(target); err != nil {
			return err
		}
	}
	for _, target := range c.Without {
		page, t, err := e.step(target.Step)
		if err != nil {
			return err
		}
		if !e.dropValidation(page, t, target.Parameter) {
			return fmt.Errorf("step %s does not validate %s", target.Step, target.Parameter)
		}
	}
	for _, parameter := range c.Exposed {
		for _, page := range e.net.Pages {
			for _, t := range page.Transitions {
				e.dropValidation(page, t, parameter)
			}
		}
	}
	return nil
}

func (e *editor) set(change manifest.Change, label *cpn.Label, text string) {
	change.Was = label.Text
	change.Is = text
	label.Text = text
	e.Changes = append(e.Changes, change)
}

func (e *editor) taint(target manifest.Target) error {
	page, t, err := e.step(target.Step)
	if err != nil {
		return err
	}
	var arcs []*cpn.Arc
	var places []string
	for _, arc := range page.Arcs {
		if arc.Transition != t.ID || arc.Kind != cpn.Output || len(e.flagsOf(arc, target.Parameter)) == 0 {
			continue
		}
		if name := placeName(page, arc); target.Place == "" || sameName(name, target.Place) {
			arcs, places = append(arcs, arc), append(places, name)
		}
	}
	switch distinct := slices.Compact(slices.Sorted(slices.Values(places))); {
	case len(arcs) == 0 && target.Place != "":
		return fmt.Errorf("step %s does not pass %s to %s, so it cannot taint it there", target.Step, target.Parameter,
			target.Place)
	case len(arcs) == 0:
		return fmt.Errorf("step %s does not pass %s on, so it cannot taint it", target.Step, target.Parameter)
	case len(distinct) > 1:
		return fmt.Errorf("step %s passes %s to %s: name the one to taint it on", target.Step, target.Parameter,
			strings.Join(distinct, " and "))
	}
	for i, arc := range arcs {
		text := arc.Inscription.Text
		for _, flag := range slices.Backward(e.flagsOf(arc, target.Parameter)) {
			text = text[:flag.Start] + "false" + text[flag.End:]
		}
		e.set(manifest.Change{Step: target.Step, Place: places[i]}, &arc.Inscription, text)
	}
	return nil
}

// dropValidation removes the tests of a parameter's flag from a guard, and reports whether there were any.
func (e *editor) dropValidation(page *cpn.Page, t *cpn.Transition, parameter string) bool {
	var variables []string
	for _, arc := range page.Arcs {
		if arc.Transition == t.ID && arc.Kind != cpn.Output {
			for _, flag := range e.flagsOf(arc, parameter) {
				variables = append(variables, flag.Name)
			}
		}
	}
	guard, dropped := withoutTests(t.Guard.Text, variables)
	if dropped {
		e.set(manifest.Change{Step: t.Name}, &t.Guard, guard)
	}
	return dropped
}

func (e *editor) flagsOf(arc *cpn.Arc, parameter string) []*syntax.Ident {
	return flagsIn(arc.Inscription.Text, e.Constructor(parameter), e.flags)
}

// undo restores the inscriptions that the present configuration changed.
func (e *editor) undo() error {
	for _, change := range slices.Backward(e.Changes) {
		if !e.restore(change) {
			return fmt.Errorf(
				"an inscription of %s was edited after the export, so the net cannot leave configuration %q; choose "+
					"that one, or export the design again",
				cmp.Or(change.Step, change.Place), e.Applied)
		}
	}
	e.Changes = nil
	return nil
}

// restore takes back a change, unless its inscription is gone or was edited since.
func (e *editor) restore(change manifest.Change) bool {
	label := e.label(change)
	if label == nil || !slices.Equal(strings.Fields(label.Text), strings.Fields(change.Is)) {
		return false
	}
	label.Text = change.Was
	return true
}

// label returns the inscription that a change concerns, or nil if its node or arc is gone.
func (e *editor) label(change manifest.Change) *cpn.Label {
	if change.Step == "" {
		if place, err := e.place(change.Place); err == nil {
			return &place.InitialMarking
		}
		return nil
	}
	page, t, err := e.step(change.Step)
	if err != nil {
		return nil
	}
	if change.Place == "" {
		return &t.Guard
	}
	for _, arc := range page.Arcs {
		if arc.Transition == t.ID && arc.Kind == cpn.Output && placeName(page, arc) == change.Place {
			return &arc.Inscription
		}
	}
	return nil
}

func (e *editor) annotate() {
	text := NotePrefix + e.Applied
	if !e.Amendment.ChangesNothing() {
		text += ", amended"
	}
	for _, page := range e.net.Pages {
		for _, note := range page.Notes {
			if strings.HasPrefix(note.Text, NotePrefix) {
				note.Text = text
			}
		}
	}
}
