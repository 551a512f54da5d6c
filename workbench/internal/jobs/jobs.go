// Package jobs is all that the workbench does with a net's ML. It runs in the process of a worker, and speaks JSON.
package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// Desk holds what earlier jobs on the same model have left. The zero value waits for a model.
type Desk struct {
	model    Model
	progress func(json.RawMessage)

	net      *engine.Net
	warnings cpn.Diagnostics
	index    *instances.Index

	game    *game
	graph   *statespace.Graph
	console *console
}

type method func(d *Desk, ctx context.Context, args json.RawMessage) (json.RawMessage, error)

var methods = map[string]method{
	"check": typed((*Desk).check),

	"play.show":    move((*game).show),
	"play.fire":    move((*game).fire),
	"play.go":      move((*game).goTo),
	"play.next":    move((*game).next),
	"play.run":     move((*game).runOn),
	"play.restart": move((*game).restart),
	"play.mark":    move((*game).mark),
	"play.load":    move((*game).load),
	"play.choices": look((*game).choices),
	"play.steps":   look((*game).listSteps),
	"play.tokens":  look((*game).listTokens),
	"play.find":    look((*game).find),
	"play.save":    look((*game).save),

	"space":       typed((*Desk).explore),
	"space.graph": typed((*Desk).drawPart),
	"space.path":  typed((*Desk).pathTo),
	"ask":         typed((*Desk).ask),
	"ml":          typed((*Desk).evaluate),
	"experiment":  typed((*Desk).experiment),
	"export":      typed((*Desk).export),
}

// Do is a [worker.Handler].
func (d *Desk) Do(ctx context.Context, job worker.Job, progress func(json.RawMessage)) (json.RawMessage, error) {
	if job.Model != nil {
		d.clear()
		var err error
		if d.model, err = unpack(job.Model); err != nil {
			return nil, err
		}
	}
	d.progress = progress
	do, ok := methods[job.Method]
	if !ok {
		return nil, fmt.Errorf("there is no job %q", job.Method)
	}
	return do(d, ctx, job.Args)
}

// clear closes the files that the old model has read. It has written none, so nothing can be lost.
func (d *Desk) clear() {
	if d.game != nil {
		d.game.close()
	}
	if d.console != nil {
		d.console.session.Close()
	}
	if d.net != nil {
		d.net.Close()
	}
	*d = Desk{}
}

func typed[Args, Result any](do func(*Desk, context.Context, Args) (Result, error)) method {
	return func(d *Desk, ctx context.Context, data json.RawMessage) (json.RawMessage, error) {
		var args Args
		if len(data) > 0 {
			if err := json.Unmarshal(data, &args); err != nil {
				return nil, fmt.Errorf("the request cannot be read: %w", err)
			}
		}
		result, err := do(d, ctx, args)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// tell reports progress. Its types hold only text and whole numbers, which always have a form in JSON.
func tell[Progress any](d *Desk, progress Progress) {
	if data, err := json.Marshal(progress); err == nil {
		d.progress(data)
	}
}

func (d *Desk) compile(ctx context.Context) error {
	if d.net != nil {
		return nil
	}
	net, warnings, err := d.model.Source.Compile(ctx, d.model.options())
	d.warnings = warnings
	if err != nil {
		return err
	}
	if d.index, err = instances.Of(net); err != nil {
		return err
	}
	d.net = net
	return nil
}

// findings is what compiling a net has found.
type findings struct {
	Diagnostics cpn.Diagnostics `json:"diagnostics"`
	Runs        bool            `json:"runs"`
	// Instances has those of each page, by its ID, if the net runs.
	Instances map[string][]instances.Instance `json:"instances"`
}

func (d *Desk) check(ctx context.Context, _ none) (findings, error) {
	err := d.compile(ctx)
	checked := findings{Diagnostics: slices.Concat(d.model.Source.Diagnostics, d.warnings)}
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		checked.Diagnostics = slices.Concat(invalid.Diagnostics, checked.Diagnostics)
		return checked, nil
	} else if err != nil {
		return checked, err
	}
	checked.Runs, checked.Instances = true, map[string][]instances.Instance{}
	for i, page := range d.net.Source().Pages {
		checked.Instances[page.ID] = d.index.OfPage[i]
	}
	return checked, nil
}
