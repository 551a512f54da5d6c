package jobs

import (
	"context"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/script"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// console is an ML session, which keeps its declarations from one job to the next.
type console struct {
	session *script.Session
	// explored is how the state space was calculated, and nil if it was not.
	explored *search
	last     evaluation
}

type mlText struct {
	search
	Text       string
	StateSpace bool
}

// evaluation has what the ML printed and bound, up to any fault.
type evaluation struct {
	Output   output          `json:"output"`
	Warnings cpn.Diagnostics `json:"warnings,omitempty"`
	Failure  *worker.Failure `json:"failure,omitempty"`
}

// output keeps the start of a text that may have no end.
type output string

func (o *output) Write(data []byte) (int, error) {
	const most = 100_000
	if room := most - len(*o); len(data) <= room {
		*o += output(data)
	} else if room >= 0 {
		*o += output(data[:room]) + "\n(the rest is left out)"
	}
	return len(data), nil
}

func (d *Desk) evaluate(ctx context.Context, ml mlText) (*evaluation, error) {
	if d.console == nil {
		c := &console{}
		options := d.model.options()
		options.Output = &c.last.Output
		var err error
		if c.session, _, err = script.Open(ctx, d.model.Source.Net, options); err != nil {
			return nil, err
		}
		c.session.Warn = func(warning cpn.Diagnostic) { c.last.Warnings = append(c.last.Warnings, warning) }
		d.console = c
	}
	c := d.console
	c.last = evaluation{}
	c.session.Search = d.searchOptions(ml.search)
	err := c.run(ctx, ml)
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	c.last.Failure = worker.FailureOf(err)
	return &c.last, nil
}

func (c *console) run(ctx context.Context, ml mlText) error {
	if ml.StateSpace && (c.explored == nil || *c.explored != ml.search) {
		c.explored = nil
		if err := c.session.Explore(ctx); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.explored = &ml.search
	}
	return c.session.Run(ctx, script.Text{Name: "the query", ML: ml.Text}, func(b script.Binding) {
		fmt.Fprintln(&c.last.Output, b)
	})
}
