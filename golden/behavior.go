package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Verdict says whether a copy behaves as the original does.
type Verdict string

// The verdicts.
const (
	Same        Verdict = "same"
	Different   Verdict = "different"
	NotCompared Verdict = "not-compared" // neither net runs
)

// Behavior is the result of exploring a net and its copy.
type Behavior struct {
	Verdict Verdict `json:"verdict"`
	// Nodes and Arcs count what was explored of the original.
	Nodes int   `json:"nodes"`
	Arcs  int64 `json:"arcs"`
	// Depth is set if the state space is too large, so that only the markings that many steps from the start count.
	Depth *int `json:"depth,omitempty"`
	// Detail says what differs, or why nothing was compared.
	Detail string `json:"detail,omitempty"`
}

// String gives the verdict with its grounds.
func (b Behavior) String() string {
	switch {
	case b.Verdict == NotCompared:
		return "behaviour not compared: " + b.Detail
	case b.Verdict == Different:
		return "different behaviour: " + b.Detail
	}
	reach := ""
	if b.Depth != nil {
		reach = " for " + phrase.Count(*b.Depth, "step")
	}
	return fmt.Sprintf("same behaviour%s (%s, %s)", reach, phrase.Count(b.Nodes, "marking"),
		phrase.Count(int(b.Arcs), "arc"))
}

// outline sums up a state space in a way that does not depend on names, ids or order.
type outline struct {
	nodes  int
	arcs   int64
	digest uint64
	depth  *int
	// fault says why the net does not run.
	fault string
}

func (o *outline) String() string {
	if o.fault != "" {
		return "does not run (" + o.fault + ")"
	}
	return "has " + phrase.Count(o.nodes, "marking") + " and " + phrase.Count(int(o.arcs), "arc")
}

// survey explores the original as far as the limit allows whole levels of its state space.
func survey(ctx context.Context, net *cpn.Net, options Options) (*outline, error) {
	graph, err := explore(ctx, net, nil, options)
	if err != nil || graph.Stopped() == nil {
		return outlineOf(ctx, graph, nil, err)
	}
	depth := max(depthOf(graph)-1, 0)
	graph, err = explore(ctx, net, &depth, options)
	return outlineOf(ctx, graph, &depth, err)
}

func explore(ctx context.Context, net *cpn.Net, depth *int, options Options) (*statespace.Graph, error) {
	compiling := cmp.Or(options.Engine, &engine.Options{Limits: options.Limits, Dir: options.Dir})
	compiled, _, err := engine.Compile(ctx, net, *compiling)
	if err != nil {
		return nil, err
	}
	defer compiled.Close()
	graph, err := statespace.Explore(ctx, compiled, statespace.Options{
		MaxDepth: depth, MaxStates: cmp.Or(options.MaxStates, DefaultMaxStates),
	})
	return graph, cmp.Or(ctx.Err(), err)
}

// depthOf is the distance of the last node from the first. Nodes are numbered breadth first.
func depthOf(graph *statespace.Graph) int {
	depths := make([]int, graph.Nodes())
	for n := range depths {
		for arc := range graph.Successors(statespace.Node(n)) {
			if arc.Target != 0 && depths[arc.Target] == 0 {
				depths[arc.Target] = depths[n] + 1
			}
		}
	}
	return slices.Max(depths)
}

func outlineOf(ctx context.Context, graph *statespace.Graph, depth *int, err error) (*outline, error) {
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		fault, _, _ := strings.Cut(invalid.Diagnostics[0].Message, "\n")
		return &outline{fault: fault}, nil
	} else if err != nil {
		return nil, err
	}
	digest, err := digestOf(ctx, graph)
	return &outline{nodes: graph.Nodes(), arcs: graph.Arcs(), digest: digest, depth: depth}, err
}

func (o *outline) compare(ctx context.Context, copied *cpn.Net, options Options) (Behavior, error) {
	graph, err := explore(ctx, copied, o.depth, options)
	other, err := outlineOf(ctx, graph, o.depth, err)
	if err != nil {
		return Behavior{}, err
	}
	b := Behavior{Verdict: Different, Nodes: o.nodes, Arcs: o.arcs, Depth: o.depth}
	switch {
	case o.fault != "" && other.fault != "":
		b.Verdict, b.Detail = NotCompared, "the net "+o.String()
	case o.String() != other.String():
		b.Detail = fmt.Sprintf("the original %s, but the copy %s", o, other)
	case o.digest != other.digest:
		b.Detail = "the copy has as many markings and arcs as the original, but other tokens"
	default:
		b.Verdict = Same
	}
	return b, nil
}
