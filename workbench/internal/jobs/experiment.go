package jobs

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cpnx/cpnx/engine/experiment"
	"github.com/cpnx/cpnx/engine/experiment/report"
	"github.com/cpnx/cpnx/internal/phrase"
)

type study struct {
	Plan experiment.Plan
	// Vary has texts such as "servers=2..4".
	Vary []string
}

type estimates struct {
	*experiment.Result
	// Stopped says why not all runs were made.
	Stopped string `json:"stopped,omitempty"`
	CSV     string `json:"csv"`
	Plots   []plot `json:"plots"`
}

type plot struct {
	Name    string `json:"name"`
	Caption string `json:"caption"`
	SVG     string `json:"svg"`
}

func (d *Desk) experiment(ctx context.Context, s study) (*estimates, error) {
	for _, text := range s.Vary {
		parameter, err := experiment.ParseParameter(text)
		if err != nil {
			return nil, err
		}
		s.Plan.Vary = append(s.Plan.Vary, parameter)
	}
	e, _, err := experiment.New(ctx, d.model.Source.Net, d.model.options(), s.Plan)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	result, err := e.Run(ctx, experiment.Options{OnProgress: d.tellRuns})
	if err != nil && (ctx.Err() == nil || result == nil || result.Replications == 0) {
		return nil, err
	}
	out := &estimates{Result: result, Stopped: whyStopped(ctx, err), Plots: []plot{}}
	var table strings.Builder
	if err := report.CSV(&table, result); err != nil {
		return nil, err
	}
	out.CSV = table.String()
	for _, p := range report.Plots(result) {
		var picture strings.Builder
		if err := p.SVG(&picture); err != nil {
			return nil, err
		}
		out.Plots = append(out.Plots, plot{p.Name, p.Caption, picture.String()})
	}
	return out, nil
}

func (d *Desk) tellRuns(p experiment.Progress) {
	text := fmt.Sprintf("%d of %s", p.Finished, phrase.Count(p.Total, "run"))
	if p.Left > 0 {
		text += fmt.Sprintf(", about %v left", max(p.Left.Round(time.Second), time.Second))
	}
	tell(d, progress{Text: text, Done: p.Finished, Total: p.Total})
}
