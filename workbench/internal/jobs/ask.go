package jobs

import (
	"context"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/mining"
)

var questions = map[string]func(text string) query.Question{
	"deadlock":  func(string) query.Question { return query.Deadlock() },
	"reachable": query.Reachable,
	"invariant": query.Invariant,
	"bound":     query.Bound,
	"fireable":  query.Fireable,
	"ctl":       query.CTL,
	"ltl":       query.LTL,
	"fair":      func(text string) query.Question { return query.LTL(text).Fair() },
	"live":      func(string) query.Question { return query.Live() },
}

type question struct {
	search
	Kind, Text string
	// AnyTrace lets all techniques race, for a trace that need not be the shortest.
	AnyTrace bool
}

type answer struct {
	Verdict   query.Verdict   `json:"verdict"`
	Reason    string          `json:"reason,omitempty"`
	Bound     string          `json:"bound,omitempty"`
	Technique string          `json:"technique,omitempty"`
	Nodes     int             `json:"nodes"`
	Trace     *trace          `json:"trace,omitempty"`
	Warnings  cpn.Diagnostics `json:"warnings,omitempty"`
}

// trace goes from one process to another as a simulation report.
type trace struct {
	Report string `json:"report"`
	Steps  int    `json:"steps"`
	// Loop is the number of steps at the end that can repeat for ever.
	Loop int `json:"loop"`
}

func (d *Desk) ask(ctx context.Context, q question) (*answer, error) {
	if err := d.compile(ctx); err != nil {
		return nil, err
	}
	out := &answer{Warnings: statespace.Warnings(d.net)}
	found, err := d.decide(ctx, q, out)
	if err != nil {
		return nil, err
	}
	out.Verdict, out.Reason = found.Verdict, whyStopped(ctx, found.Reason)
	out.Technique = strings.ReplaceAll(found.Technique, " ", ", ")
	if found.Bound != nil {
		out.Bound = fmt.Sprintf("%d to %d", found.Bound.Min, found.Bound.Max)
	}
	if found.Trace != nil {
		out.Trace, err = d.traceOf(found.Trace, found.Loop)
	}
	return out, err
}

func (d *Desk) decide(ctx context.Context, q question, out *answer) (query.Answer, error) {
	options := d.searchOptions(q.search)
	if q.Kind == "sound" {
		result, err := mining.Soundness(ctx, d.net, options)
		if err != nil {
			return query.Answer{}, err
		}
		out.Nodes = result.Nodes
		if result.Restarted {
			result.Trace = nil // it does not start where the net does
			out.Warnings = append(out.Warnings, cpn.Diagnostic{
				Severity: cpn.Warning, Code: "restarted",
				Message: "soundness is judged from one token on the source, which is not the initial marking",
			})
		}
		return result.Answer, nil
	}
	ask, ok := questions[q.Kind]
	if !ok {
		return query.Answer{}, fmt.Errorf("there is no question %q", q.Kind)
	}
	result, err := query.AskWith(ctx, d.net, query.Options{Search: options, AnyTrace: q.AnyTrace}, ask(q.Text))
	if err != nil {
		return query.Answer{}, err
	}
	out.Nodes = result.Nodes
	return result.Answers[0], nil
}

func (d *Desk) traceOf(found *engine.Trace, loop int) (*trace, error) {
	var report strings.Builder
	err := simreport.Write(&report, d.model.Name, found)
	return &trace{report.String(), len(found.Steps), loop}, err
}
