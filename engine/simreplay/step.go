package simreplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// stepAttempt is one try at firing an entry.
type stepAttempt struct {
	*reportSearch
	*reading
	entry   *simreport.Entry
	machine *core.Machine
}

// attempt tries the current entry in the way that its choices say.
func (s *reportSearch) attempt() (fired bool, err error) {
	at := s.current
	a := stepAttempt{reportSearch: s, entry: &s.report.Entries[at.index], machine: s.state.Machine(s.ctx)}
	at.effect = nil
	at.clock = s.state.Clock
	at.contents = s.state.Store.Save()
	s.openDraws = 0
	if a.entry.Step != at.index+1 && s.mismatch == nil {
		s.doubtThat("the report's steps are not numbered 1, 2, 3 and so on, so some may be missing")
	}
	err = a.fire()
	if s.openDraws > 0 {
		s.doubtThat("step %d makes a random draw that the report does not record, from too many outcomes to try",
			a.entry.Step)
	}
	// A fault in the net may be the result of a wrong guess.
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok &&
		(at.forked || len(at.choices.made) > 0 || s.doubt != "" || s.policy == drawFromSeed) {
		d := invalid.Diagnostics[0]
		a.refuse(false, d.Where.String()+": "+d.Message)
		err = nil
	}
	if err != nil || at.effect == nil {
		return false, cmp.Or(err, s.ctx.Err())
	}
	s.state.Apply(at.effect, at.step.Time)
	return true, nil
}

func (a *stepAttempt) fire() error {
	readings := a.readings(a.entry)
	if len(readings) == 0 {
		a.refuse(false, "the net has no such transition instance")
		return nil
	}
	a.reading = &readings[a.current.choices.choose(int64(len(readings)))]
	rivals, err := a.setClock()
	if err != nil {
		return err
	}
	bindings, err := a.bindings()
	if err != nil {
		return err
	}
	if len(bindings) == 0 || len(rivals) > 0 {
		return a.explain(len(bindings) > 0, rivals)
	}
	var failed error
	err = a.machine.Search(a.transition, bindings[a.current.choices.choose(int64(len(bindings)))], func() bool {
		failed = a.run()
		return false
	})
	return cmp.Or(err, failed)
}

// setClock moves to the entry's time, and says why the firing rule does not let the transition fire then.
func (a *stepAttempt) setClock() (reasons []string, err error) {
	m, format := a.machine, a.net.FormatTime
	var first *core.Transition
	if a.policy != ignoreTime {
		if first, err = m.First(a.urgent); err != nil {
			return nil, err
		}
	}
	time := m.Now()
	if !check.Pure(a.transition.Enabling) || !a.isTime(time) {
		time = a.exactTime()
	}
	switch next := m.Now(); {
	case a.isTime(next):
		m.SetNow(max(next, time))
		for _, reason := range core.Outrank(first, a.transition) {
			reasons = append(reasons, reason.Message)
		}
		return reasons, nil
	case time < a.state.Clock:
		return []string{
			fmt.Sprintf("the clock is at %s already, and cannot go back to %s", format(a.state.Clock), format(time)),
		}, nil
	case first != nil && next < time:
		return []string{
			fmt.Sprintf("the clock cannot reach %s, as %s is enabled at time %s", format(time), first, format(next)),
		}, nil
	case !a.net.Timed:
		return []string{"the net has no timed place, so its clock stays at 0"}, nil
	}
	m.SetNow(time)
	return nil, nil
}

// isTime reports whether a time prints as that of the entry.
func (a *stepAttempt) isTime(t core.Time) bool { return a.printsAsTime(t, a.entry.Time) }

// exactTime returns the time that the entry has rounded: the clock or a stamp that the transition may wait for.
func (a *stepAttempt) exactTime() core.Time {
	var times []core.Time
	if a.isTime(a.state.Clock) {
		times = append(times, a.state.Clock)
	}
	for _, place := range a.transition.Needs {
		for _, token := range a.state.Bags[place].Tokens(nil, place) {
			if a.isTime(token.Stamp) {
				times = append(times, token.Stamp)
			}
		}
	}
	if len(times) == 0 {
		return a.entry.Time
	}
	return slices.Max(times)
}

// bindings returns those that agree with the entry, in an order that does not depend on the history of the marking.
func (a *stepAttempt) bindings() (found [][]core.Value, err error) {
	if a.problem != "" {
		return nil, nil
	}
	err = a.machine.Search(a.transition, a.given, func() bool {
		if values := a.machine.Values(); a.agrees(values, false) {
			binding := make([]core.Value, len(values))
			for slot, v := range a.transition.Variables {
				if !v.Output {
					binding[slot] = core.NewValue(values[slot], a.net.Wrap(v.ColorSet))
				}
			}
			found = append(found, binding)
		}
		return true
	})
	slices.SortFunc(found, func(x, y []core.Value) int {
		return slices.CompareFunc(x, y, func(v, w core.Value) int { return value.Compare(v.Raw(), w.Raw()) })
	})
	return found, err
}

// run works out the effect of the binding that the machine is visiting.
func (a *stepAttempt) run() error {
	if ok, err := a.runCode(); !ok {
		return err
	}
	effect, err := a.machine.RunArcs()
	if err == nil {
		a.current.effect, a.current.step = effect.Clone(), inside.Step(a.public, a.machine, effect)
	}
	return err
}

// runCode runs the code segment, and holds its outputs against the entry. Where they come from draws that cannot be
// tried, the entry is believed.
func (a *stepAttempt) runCode() (bool, error) {
	code := a.transition.Code
	values := a.machine.Values()
	before := a.openDraws
	if code == nil {
		return true, nil
	}
	recorded := true
	for _, v := range code.Outputs {
		recorded = recorded && a.given[v.Slot].Set() != nil
	}
	selfContained := recorded && code.Action.Effects&value.WritesRefs == 0
	a.skipDraws = selfContained && (a.policy == ignoreTime || len(code.Outputs) == 0)
	err := a.machine.RunCode()
	a.skipDraws = false
	if err != nil {
		return false, err
	}
	if recorded && a.openDraws > before {
		for _, v := range code.Outputs {
			values[v.Slot] = a.given[v.Slot].Raw()
		}
		if selfContained {
			a.openDraws = before
		}
	} else if !a.agrees(values, true) {
		if code.Action.Effects&value.IO != 0 {
			a.doubtThat("step %d depends on a file, or on the time of day", a.entry.Step)
		}
		a.refuse(true, "the code segment does not give the recorded outputs, but for instance "+a.outputs(values))
		return false, nil
	}
	return true, nil
}

func (a *stepAttempt) outputs(values []ml.Value) string {
	var assignments []string
	for _, v := range a.transition.Code.Outputs {
		assignments = append(assignments, v.Name+" = "+v.ColorSet.Format(values[v.Slot]))
	}
	return strings.Join(assignments, ", ")
}

// wantsReasons reports whether this is the first failure at the furthest entry, or one with a better reading.
func (a *stepAttempt) wantsReasons() bool {
	return a.current.index == a.furthest.length() && (a.mismatch == nil || a.mismatch.Kind != dataFlowStep)
}

func (a *stepAttempt) explain(hasBinding bool, rivals []string) error {
	if !a.wantsReasons() {
		return nil
	}
	if hasBinding {
		a.refuse(false, rivals...)
		return nil
	}
	draw, openDraws := a.machine.Thread.Draw, a.openDraws // explaining makes no choice
	a.machine.Thread.Draw = nil
	defer func() { a.machine.Thread.Draw, a.openDraws = draw, openDraws }()
	other := false
	if err := a.machine.Search(a.transition, nil, func() bool { other = true; return false }); err != nil {
		return err
	}
	if a.problem != "" {
		a.refuse(other, a.problem)
		return nil
	}
	found, err := a.machine.Explain(a.transition, a.given)
	var reasons []string
	for _, reason := range found {
		reasons = append(reasons, reason.Message)
	}
	if len(reasons) == 0 {
		reasons = []string{"no enabled binding has the recorded values"}
	}
	a.refuse(other, reasons...)
	return err
}

const dataFlowStep, controlFlowStep = "data-flow", "control-flow"

// refuse notes why the attempt failed. canFire says whether the transition has some other binding.
func (a *stepAttempt) refuse(canFire bool, reasons ...string) {
	if !a.wantsReasons() || a.mismatch != nil && !canFire {
		return
	}
	e := a.entry
	a.mismatch = &Mismatch{
		e.Step, e.Line, controlFlowStep, fmt.Sprintf("%s @ (%d:%s)", e.Transition, e.Instance, e.Page), reasons,
	}
	if canFire {
		a.mismatch.Kind = dataFlowStep
	}
}
