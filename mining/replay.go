// Package mining connects nets with process mining. A [Recorder] writes simulations as event logs, [Replay] says
// which traces of a log fit a net, and [Soundness] judges a workflow net.
package mining

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/mining/internal/language"
	"github.com/cpnx/cpnx/mining/internal/xes"
)

// DefaultMaxStates is the default of [ReplayOptions.MaxStates].
const DefaultMaxStates = 100_000

// examplesKept is how many of its traces a variant names.
const examplesKept = 5

// ReplayOptions control a replay. The zero value gives the defaults.
type ReplayOptions struct {
	Limits cpn.Limits
	// Activity lists the attributes whose values, joined by "+", are an event's activity. Nil means concept:name.
	Activity []string
	// MaxStates bounds the markings that silent steps may go through for one event.
	MaxStates int
	// OnTrace, if set, hears of each trace that is not known to fit. Its error ends the replay.
	OnTrace func(Trace, *Variant) error
}

// Trace identifies a trace of a log.
type Trace struct {
	// Number counts from 1, in the order of the file.
	Number int    `json:"trace"`
	Case   string `json:"case,omitempty"`
	Line   int    `json:"line"`
}

// Variant is a sequence of activities that is not known to fit, with the traces that have it.
type Variant struct {
	Activities []string `json:"activities"`
	Traces     int      `json:"traces"`
	// Examples are its first few traces.
	Examples []Trace `json:"examples"`
	// Event is the position, from 1, of the first event that cannot occur. It is one past the last if all can, but no
	// final marking can be reached after them.
	Event int `json:"event"`
	// Possible lists the activities that could occur there, and CanEnd says whether the trace could have ended.
	Possible []string `json:"possible"`
	CanEnd   bool     `json:"canEnd"`
	// Undecided is set if the search for a way on met [ReplayOptions.MaxStates], so the trace may fit after all.
	Undecided bool `json:"undecided,omitempty"`
}

// Result is what a replay found.
type Result struct {
	Traces int `json:"traces"`
	Events int `json:"events"`
	// Each trace is one of these.
	Fitting   int `json:"fitting"`
	Deviating int `json:"deviating"`
	Undecided int `json:"undecided"`
	// Variants counts the different sequences, and Unfit has those not known to fit, the most frequent first.
	Variants int        `json:"variants"`
	Unfit    []*Variant `json:"unfitVariants"`
	// Warnings say what was assumed, and what looks like a mistake.
	Warnings []string `json:"warnings,omitempty"`
}

// IsXES reports whether the first bytes of a log, plain or gzipped, are XML and so for [Replay].
func IsXES(head []byte) bool { return xes.Starts(head) }

// NetError is a failure of [Replay] that lies in the net, and not in the log.
type NetError struct{ Err error }

func (e *NetError) Error() string { return e.Err.Error() }
func (e *NetError) Unwrap() error { return e.Err }

// Replay reads an XES log, plain or gzipped, and says exactly which traces fit. One does if a firing sequence from the
// initial to a final marking has its activities, in order, as those of its transitions that are not silent. A coloured
// net is unfolded first. Memory grows with the variants, and not with the traces.
func Replay(ctx context.Context, net *engine.Net, log io.Reader, options ReplayOptions) (*Result, error) {
	r, err := newReplayer(ctx, net, options)
	if err != nil {
		return nil, &NetError{err}
	}
	if len(options.Activity) == 0 {
		options.Activity = []string{xes.NameKey}
	}
	reader, err := xes.NewReader(ctx, log, options.Activity, options.Limits)
	if err != nil {
		return nil, err
	}
	for {
		trace, err := reader.Next()
		if err != nil {
			return nil, err
		} else if trace == nil {
			return r.finish(), nil
		}
		if err := r.add(ctx, trace); err != nil {
			return nil, err
		}
	}
}

type replayer struct {
	automaton *language.Automaton
	start     *language.State
	onTrace   func(Trace, *Variant) error
	// activities has the net's, which are the first inNet, and then the others of the log. labels finds them.
	activities []string
	inNet      int
	labels     map[string]int
	// matched is set once an event has had an activity of the net.
	matched bool
	// variants has nil for those that fit, by their labels.
	variants map[string]*Variant
	key      []byte
	result   Result
}

func newReplayer(ctx context.Context, net *engine.Net, options ReplayOptions) (*replayer, error) {
	net, err := asPlain(ctx, net, options.Limits)
	if err != nil {
		return nil, err
	}
	flat, transitions, err := integers(ctx, net)
	if err != nil {
		return nil, err
	}
	r := &replayer{labels: map[string]int{}, variants: map[string]*Variant{}, onTrace: options.OnTrace}
	labels := make([]int, len(transitions))
	for i, t := range transitions {
		labels[i] = language.Silent
		if !t.Node.Silent {
			labels[i] = r.label(t.Node.Activity())
		}
	}
	r.inNet = len(r.activities)
	finals, err := r.finalMarkings(net)
	if err != nil {
		return nil, err
	}
	if net.Timed() {
		r.warn("the net's time and the log's timestamps are ignored")
	}
	if !slices.ContainsFunc(flat.Initial, func(count int64) bool { return count > 0 }) {
		r.warn("the initial marking has no tokens; --set 'PLACE=1`()' gives it one")
	}
	r.automaton, r.start = language.New(flat, labels, finals, cmp.Or(options.MaxStates, DefaultMaxStates))
	return r, nil
}

func (r *replayer) warn(format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
}

func (r *replayer) finalMarkings(net *engine.Net) (finals []ptnet.Marking, err error) {
	declared, err := net.FinalMarkings()
	for _, marking := range declared {
		finals = append(finals, marking)
	}
	if finals != nil || err != nil {
		return finals, err
	}
	guess := make(ptnet.Marking, len(net.Places()))
	ends := placesWithout(net, func(t *engine.Transition) []*engine.Place {
		return slices.Concat(t.Inputs(), t.Inhibitors(), t.Resets())
	})
	for _, p := range ends {
		guess[p.Index] = 1
	}
	r.warn("the net declares no final marking, so it is taken to be a token on each place with no outgoing arc: %s",
		cmp.Or(names(ends), "there is none"))
	return []ptnet.Marking{guess}, nil
}

// label numbers an activity. White space does not tell activities apart, as it does not names.
func (r *replayer) label(activity string) int {
	label, known := r.labels[activity]
	if known {
		return label
	}
	name := phrase.OneLine(activity)
	if label, known = r.labels[name]; !known {
		label = len(r.activities)
		r.activities = append(r.activities, name)
	}
	r.labels[activity], r.labels[name] = label, label
	return label
}

func (r *replayer) add(ctx context.Context, trace *xes.Trace) error {
	r.result.Traces++
	r.result.Events += len(trace.Activities)
	r.key = r.key[:0]
	for _, activity := range trace.Activities {
		label := r.label(activity)
		r.matched = r.matched || label < r.inNet
		r.key = binary.AppendUvarint(r.key, uint64(label))
	}
	variant, known := r.variants[string(r.key)]
	if !known {
		var err error
		if variant, err = r.judge(ctx, trace.Activities); err != nil {
			return err
		}
		r.variants[string(r.key)] = variant
	}
	switch {
	case variant == nil:
		r.result.Fitting++
		return nil
	case variant.Undecided:
		r.result.Undecided++
	default:
		r.result.Deviating++
	}
	id := Trace{Number: r.result.Traces, Case: trace.Name, Line: trace.Line}
	variant.Traces++
	if len(variant.Examples) < examplesKept {
		variant.Examples = append(variant.Examples, id)
	}
	if r.onTrace == nil {
		return nil
	}
	return r.onTrace(id, variant)
}

// judge returns nil for activities that fit.
func (r *replayer) judge(ctx context.Context, activities []string) (*Variant, error) {
	state := r.start
	for i, activity := range activities {
		next, err := r.automaton.Next(ctx, state, r.label(activity))
		if err != nil {
			return nil, err
		} else if next.Empty() {
			return r.describe(ctx, activities, state, &Variant{Event: i + 1, Undecided: next.Partial})
		}
		state = next
	}
	ending, err := r.automaton.End(ctx, state)
	if err != nil || ending == language.CanEnd {
		return nil, err
	}
	return r.describe(ctx, activities, state,
		&Variant{Event: len(activities) + 1, Undecided: ending == language.MayEnd})
}

// describe completes a variant that gets no further than a state.
func (r *replayer) describe(
	ctx context.Context, activities []string, at *language.State, v *Variant,
) (*Variant, error) {
	v.Activities = make([]string, len(activities))
	for i, activity := range activities {
		v.Activities[i] = r.activities[r.label(activity)]
	}
	v.Possible = []string{}
	for label := range r.inNet {
		next, err := r.automaton.Next(ctx, at, label)
		if err != nil {
			return nil, err
		} else if !next.Empty() {
			v.Possible = append(v.Possible, r.activities[label])
		}
	}
	slices.Sort(v.Possible)
	ending, err := r.automaton.End(ctx, at)
	v.CanEnd = ending == language.CanEnd
	return v, err
}

func (r *replayer) finish() *Result {
	result := r.result
	result.Variants = len(r.variants)
	result.Unfit = []*Variant{}
	for variant := range maps.Values(r.variants) {
		if variant != nil {
			result.Unfit = append(result.Unfit, variant)
		}
	}
	slices.SortFunc(result.Unfit, func(a, b *Variant) int {
		return cmp.Or(b.Traces-a.Traces, a.Examples[0].Number-b.Examples[0].Number)
	})
	if !r.matched && result.Events > 0 && r.inNet > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"no activity of the log, such as %q, is one of the net, such as %q; --activity chooses the attributes",
			r.activities[r.inNet], r.activities[0]))
	}
	return &result
}
