package spacereport

import (
	"context"

	"github.com/cpnx/cpnx/engine/statespace"
)

// Summary is the figures of a state space. They cost less than a [Report], which also judges each transition.
type Summary struct {
	// Status is "full" or "partial".
	Status string `json:"status"`
	// Stopped says why a graph is partial.
	Stopped string `json:"stopped,omitempty"`
	Nodes   int    `json:"nodes"`
	Arcs    int64  `json:"arcs"`
	// DeadMarkings counts those found so far if the graph is partial.
	DeadMarkings int `json:"deadMarkings"`
	// FinalMarkings counts the dead markings that the net declares final. It is nil if the net declares none.
	FinalMarkings *int `json:"finalMarkings,omitempty"`
	// Properties is nil unless the graph is complete and has its arcs.
	*Properties
}

// Properties is the part of a [Summary] that needs the whole graph.
type Properties struct {
	SCCNodes     int   `json:"sccNodes"`
	SCCArcs      int64 `json:"sccArcs"`
	HomeMarkings int   `json:"homeMarkings"`
	// MaxTokensInPlace counts the tokens of one colour.
	MaxTokensInPlace   int64 `json:"maxTokensInPlace"`
	MaxTokensInMarking int64 `json:"maxTokensInMarking"`
}

// Summarize returns the figures of a graph. If the context ends, it returns the counts alone, with the error.
func Summarize(ctx context.Context, g *statespace.Graph) (*Summary, error) {
	s := &Summary{Status: "full", Nodes: g.Nodes(), Arcs: g.Arcs(), DeadMarkings: len(g.Dead())}
	if !g.Complete() {
		s.Status = "partial"
	}
	if g.Stopped() != nil {
		s.Stopped = g.Stopped().Error()
	}
	if final, err := g.Final(); err == nil && len(g.Net().Source().FinalMarkings) > 0 {
		s.FinalMarkings = new(len(final))
	}
	if !g.Complete() || g.CountOnly() {
		return s, nil
	}
	bounds, components, err := g.Analyse(ctx)
	if err != nil {
		return s, err
	}
	s.Properties = &Properties{
		SCCNodes: components.Len(), SCCArcs: components.Arcs(),
		MaxTokensInPlace: bounds.MaxOfColor, MaxTokensInMarking: bounds.MaxInMarking,
	}
	for range components.Home() {
		s.HomeMarkings++
	}
	return s, nil
}
