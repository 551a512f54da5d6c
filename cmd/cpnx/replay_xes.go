package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/mining"
	"github.com/cpnx/cpnx/replay"
)

const xesCategory = "XES logs"

func activityFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Category: xesCategory, Name: "activity", DefaultText: "concept:name",
		Usage: "the attributes `KEY,...` whose values, joined by +, are an event's activity",
	}
}

func silentStatesFlag() cli.Flag {
	return &cli.UintFlag{
		Category: xesCategory, Name: "max-states", Value: mining.DefaultMaxStates,
		Action: atLeastOne("max-states"),
		Usage:  "for one event, follow silent steps through at most `N` markings",
	}
}

func startsXES(name string, r *bufio.Reader) bool {
	head, _ := r.Peek(r.Buffered())
	return mining.IsXES(head) && !httplog.IsBurp(head) ||
		namedXES(name)
}

func namedXES(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".xes")
}

// xesViolation is a deviating trace. Its activities are those of its variant.
type xesViolation struct {
	mining.Trace
	Event int `json:"event"`
	// Activity is nil if the trace ends too early.
	Activity *string  `json:"activity,omitempty"`
	Possible []string `json:"possible"`
	CanEnd   bool     `json:"canEnd"`
}

func replayXES(c *cli.Context, net *engine.Net, logs []replay.Log) error {
	log := logs[0]
	if len(logs) > 1 || wantsHTTPFindings(c) {
		return usageError(c, "%s is an event log, which is replayed alone, without the flags for HTTP findings",
			log.Name)
	}
	options := mining.ReplayOptions{
		Limits: limits(c), Activity: commaList(c, "activity"), MaxStates: c.Int("max-states"),
	}
	violations := []xesViolation{}
	if c.Bool("json") {
		options.OnTrace = func(trace mining.Trace, v *mining.Variant) error {
			violation := xesViolation{Trace: trace, Event: v.Event, Possible: v.Possible, CanEnd: v.CanEnd}
			if v.Event <= len(v.Activities) {
				violation.Activity = &v.Activities[v.Event-1]
			}
			if !v.Undecided {
				violations = append(violations, violation)
			}
			return nil
		}
	}
	result, err := mining.Replay(c.Context, net, log.Reader, options)
	if _, ok := errors.AsType[*mining.NetError](err); ok {
		return inFile(c.Args().First(), err)
	} else if err != nil {
		return inFile(log.Name, err)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(plainWriter{c.App.ErrWriter}, "cpnx: warning:", warning)
	}
	if c.Bool("json") {
		err = printJSON(c, struct {
			*mining.Result
			Violations []xesViolation `json:"violations"`
		}{result, violations})
	} else {
		err = writeBuffered(textOut(c), func(w io.Writer) error { return printFitness(w, result) })
	}
	switch {
	case err != nil:
		return err
	case result.Deviating > 0:
		return statusFinding
	case result.Traces == 0:
		fmt.Fprintf(c.App.ErrWriter, "cpnx: %s: undecided: the log has no traces\n", log.Name)
		return statusUndecided
	case result.Undecided > 0:
		return statusUndecided
	}
	return nil
}

func printFitness(w io.Writer, result *mining.Result) error {
	for _, variant := range result.Unfit {
		printVariant(w, variant)
	}
	summary := fmt.Sprintf("Fitting: %d of %s, which have %s and %s.", result.Fitting,
		phrase.Count(result.Traces, "trace"), phrase.Count(result.Events, "event"),
		phrase.Count(result.Variants, "variant"))
	if result.Deviating > 0 {
		summary += fmt.Sprintf(" Deviating: %d.", result.Deviating)
	}
	if result.Undecided > 0 {
		summary += fmt.Sprintf(" Undecided: %d.", result.Undecided)
	}
	_, err := fmt.Fprintln(w, summary)
	return err
}

func printVariant(w io.Writer, v *mining.Variant) {
	var examples []string
	for _, trace := range v.Examples {
		examples = append(examples, fmt.Sprintf("%d (case %q, line %d)", trace.Number, trace.Case, trace.Line))
	}
	if more := v.Traces - len(v.Examples); more > 0 {
		examples = append(examples, fmt.Sprintf("%d more, which --json lists", more))
	}
	fmt.Fprintf(w, "%s: %s\n", phrase.Count(v.Traces, "trace"), cmp.Or(strings.Join(v.Activities, ", "), "no events"))
	switch {
	case v.Undecided:
		fmt.Fprintf(w, "  undecided at event %d: silent steps lead to too many markings (raise --max-states)\n",
			v.Event)
	case v.Event > len(v.Activities):
		fmt.Fprintln(w, "  it ends too early: no final marking can be reached")
	default:
		fmt.Fprintf(w, "  event %d, %q, cannot occur\n", v.Event, v.Activities[v.Event-1])
	}
	var possible []string
	for _, activity := range v.Possible {
		possible = append(possible, strconv.Quote(activity))
	}
	if v.CanEnd {
		possible = append(possible, "the end")
	}
	fmt.Fprintf(w, "  possible there: %s\n", cmp.Or(phrase.Or(possible), "nothing"))
	fmt.Fprintf(w, "  trace %s\n\n", strings.Join(examples, ", "))
}
