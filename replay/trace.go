package replay

import (
	"context"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/transform"
)

// Trace returns the one run of the net that [transform.WithLog] makes from the replayed net and the result's plays.
// It has two steps for each play: one reads the entry, and one deals with it.
func (r *Result) Trace(ctx context.Context, replayed *engine.Net, limits cpn.Limits) (*engine.Trace, error) {
	source, err := transform.WithLog(replayed.Source(), r.Plays)
	if err != nil {
		return nil, err
	}
	net, _, err := engine.Compile(ctx, source, engine.Options{Limits: limits})
	if err != nil {
		return nil, err
	}
	trace := &engine.Trace{Start: net.Initial()}
	for marking := net.Initial(); ; {
		enabled, err := marking.Enabled(ctx)
		if err != nil || len(enabled) == 0 {
			return trace, err
		}
		step, err := marking.Fire(ctx, enabled[0])
		if err != nil {
			return nil, err
		}
		trace.Steps = append(trace.Steps, step)
	}
}
