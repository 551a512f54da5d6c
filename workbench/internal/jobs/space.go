package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/spacereport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/phrase"
)

// progress is how far a task has come. Total is zero if there is no telling.
type progress struct {
	Text  string `json:"text"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// search is how far a state space may be explored. Zero is no limit.
type search struct{ MaxStates int }

func (d *Desk) searchOptions(s search) statespace.Options {
	return statespace.Options{MaxStates: max(s.MaxStates, 0), Progress: func(p statespace.Progress) {
		tell(d, progress{Text: fmt.Sprintf("%s, %s, depth %d, %d MiB",
			phrase.Count(p.Nodes, "marking"), phrase.Count(p.Arcs, "arc"), p.Depth, p.Memory>>20)})
	}}
}

// whyStopped words the reason for a partial result.
func whyStopped(ctx context.Context, err error) string {
	if err == nil {
		return ""
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = context.Cause(ctx)
	}
	if limit, ok := errors.AsType[*cpn.LimitError](err); ok && limit.Flag == "max-states" {
		return fmt.Sprintf("there are more than %s, the limit that was set", phrase.Count(limit.Limit, "marking"))
	}
	return err.Error()
}

type space struct {
	Nodes int   `json:"nodes"`
	Arcs  int64 `json:"arcs"`
	// Stopped says why the graph is partial, and Unfinished why the report on a full one is.
	Stopped    string `json:"stopped"`
	Unfinished string `json:"unfinished"`
	DeadCount  int    `json:"deadCount"`
	// Dead has the first few dead markings.
	Dead     []node          `json:"dead"`
	Report   string          `json:"report"`
	Warnings cpn.Diagnostics `json:"warnings,omitempty"`
}

func (d *Desk) explore(ctx context.Context, s search) (*space, error) {
	const mostDead = 12
	if err := d.compile(ctx); err != nil {
		return nil, err
	}
	options := d.searchOptions(s)
	// Whoever limits the size of the graph wants that much of it, even if it is infinite.
	options.StopUnbounded = options.MaxStates == 0
	graph, err := statespace.Explore(ctx, d.net, options)
	if err != nil {
		return nil, err
	}
	d.graph = graph
	out := &space{
		Nodes: graph.Nodes(), Arcs: graph.Arcs(), Stopped: whyStopped(ctx, graph.Stopped()),
		DeadCount: len(graph.Dead()), Dead: numbered(graph.Dead()[:min(len(graph.Dead()), mostDead)]),
		Warnings: statespace.Warnings(d.net),
	}
	tell(d, progress{Text: "Analysing " + phrase.Count(out.Nodes, "marking")})
	report, err := spacereport.Of(ctx, graph)
	out.Unfinished = whyStopped(ctx, err)
	var text strings.Builder
	err = report.Write(&text, d.model.Name)
	out.Report = text.String()
	return out, err
}
