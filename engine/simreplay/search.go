package simreplay

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// drawPolicy says what a search does about the random draws that a report does not record.
type drawPolicy int

const (
	drawFromSeed drawPolicy = iota // repeat those of the seed that the report names
	tryEveryDraw                   // try each outcome of a finite draw
	sampleDraws                    // try some outcomes of the other draws too
	ignoreTime                     // as tryEveryDraw, but skip the delays and take every token as ready
)

const (
	// widestDraw is the most outcomes of one draw that are tried.
	widestDraw = 10_000
	// samples is how many outcomes of a wider draw are tried.
	samples = 200
	// spareAttempts bounds the attempts at steps, beyond a few for each.
	spareAttempts, attemptsPerEntry = 100_000, 20
	// fileAttempt is what an attempt counts for in a net that uses files, which is slow, once the verdict is in doubt.
	fileAttempt = 10
)

// choiceSeries runs through the outcomes of a series of choices, each of which may depend on those before.
type choiceSeries struct {
	made []choice
	read int
}

type choice struct{ value, size int64 }

func (o *choiceSeries) choose(size int64) int64 {
	if size < 2 {
		return 0
	}
	if o.read == len(o.made) {
		o.made = append(o.made, choice{0, size})
	}
	o.read++
	return min(o.made[o.read-1].value, size-1)
}

// advance moves on to the next series, and reports whether there is one.
func (o *choiceSeries) advance() bool {
	for o.made, o.read = o.made[:o.read], 0; len(o.made) > 0; o.made = o.made[:len(o.made)-1] {
		if last := &o.made[len(o.made)-1]; last.value+1 < last.size {
			last.value++
			return true
		}
	}
	return false
}

// replayedStep is an entry that was fired, with what it takes to try it another way.
type replayedStep struct {
	previous *replayedStep
	index    int
	step     engine.Step
	effect   *core.Effect
	clock    core.Time
	contents value.Contents // of the references before it
	choices  choiceSeries
	// forked is set if this step or an earlier one involved a choice.
	forked bool
}

func (r *replayedStep) length() int {
	if r == nil {
		return 0
	}
	return r.index + 1
}

// reportSearch looks, depth first, for a run of the net that agrees with a report.
type reportSearch struct {
	*reportScript
	ctx    context.Context
	policy drawPolicy
	state  *core.State
	thread *value.Thread

	current  *replayedStep
	furthest *replayedStep
	// mismatch explains the entry after furthest, unless there is a doubt that the search covered everything.
	mismatch *Mismatch
	doubt    string
	seen     map[seenState]bool
	// openDraws counts the draws whose outcomes were not all tried.
	openDraws int
	// In a code segment whose outputs are recorded, skipDraws leaves every draw open.
	skipDraws bool
}

type seenState struct {
	index  int
	tokens uint64
	clock  core.Time
}

func (script *reportScript) search(ctx context.Context, policy drawPolicy) (*reportSearch, error) {
	s := &reportSearch{
		reportScript: script, ctx: ctx, policy: policy, state: script.net.Initial(), seen: map[seenState]bool{},
	}
	s.state.Store = s.net.NewStore()
	defer s.state.Store.Files.Close()
	machine := s.state.Machine(ctx)
	s.thread = machine.Thread
	machine.Timeless = policy == ignoreTime
	if policy == drawFromSeed {
		machine.Thread.Seed(*s.report.Seed)
	} else {
		machine.Thread.Draw = s.draw
	}
	s.doubtStart()
	s.current = &replayedStep{}
	for budget := spareAttempts + attemptsPerEntry*len(s.report.Entries); !s.complete(); budget -= s.attemptCost() {
		if budget <= 0 {
			s.doubtThat("the report leaves too many bindings or random draws open to try them all")
			break
		}
		fired, err := s.attempt()
		if err != nil {
			return s, err
		}
		if !(fired && s.descend()) && (policy == drawFromSeed || !s.backtrack(fired)) {
			break
		}
	}
	return s, nil
}

func (s *reportSearch) attemptCost() int {
	if s.doubt != "" && s.effects&value.IO != 0 {
		return fileAttempt
	}
	return 1
}

func (s *reportSearch) doubtThat(format string, args ...any) {
	if s.doubt == "" {
		s.doubt = fmt.Sprintf(format, args...)
	}
}

func (s *reportSearch) doubtStart() {
	if seed := s.report.Seed; s.net.Checked.RandomStart && (seed == nil || *seed != s.net.Seed) {
		s.doubtThat("the initial marking or a declaration depends on a random draw that the report does not record")
	}
	if s.policy != ignoreTime {
		return
	}
	timed := func(place int) bool { return s.net.TimedPlaces[place] }
	for _, t := range s.net.Transitions {
		roundedClock := s.net.Checked.Source.RealTime && t.Effects&value.ReadsClock != 0
		if roundedClock || t.DelayEffects()&value.WritesRefs != 0 ||
			slices.ContainsFunc(core.Union(t.Inhibitors, t.Resets), timed) {
			s.doubtThat("what %s does depends on exact times", t)
		}
	}
}

func (s *reportSearch) draw(size int64) (int64, bool) {
	if size == 0 || size > widestDraw || s.skipDraws {
		if s.policy == sampleDraws && s.openDraws == 0 && !s.skipDraws {
			s.thread.Seed(core.Mix(uint64(s.current.choices.choose(samples))))
		}
		s.openDraws++
		return 0, false
	}
	return s.current.choices.choose(size), true
}

// descend goes on to the next entry, unless the search has been there before.
func (s *reportSearch) descend() bool {
	done := s.current
	done.forked = done.forked || len(done.choices.made) > 0
	if done.forked && s.effects&value.WritesRefs == 0 {
		key := seenState{done.index, s.state.Hash(), s.state.Clock}
		if s.seen[key] {
			return false
		}
		s.seen[key] = true
	}
	if done.length() > s.furthest.length() {
		s.furthest, s.mismatch = done, nil
	}
	s.current = &replayedStep{previous: done, index: done.index + 1, forked: done.forked}
	return true
}

// backtrack finds the latest entry that can be tried another way, and undoes all from there on.
func (s *reportSearch) backtrack(fired bool) bool {
	for at := s.current; at != nil; at, fired = at.previous, true {
		if fired {
			s.state.Undo(at.effect, at.clock)
		}
		s.state.Store.Restore(at.contents)
		if at.choices.advance() {
			s.current = new(*at) // the old one may be part of the furthest run
			return true
		}
	}
	return false
}
