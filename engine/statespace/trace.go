package statespace

import (
	"context"
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// stepsPerPoll is how many steps of a trace are worked out between looks at the context.
const stepsPerPoll = 1 << 12

var errNotRepeated = errors.New("a step of the state space did not occur when it was tried again")

// Steps returns the bindings on the arcs from a node, in the order of [Graph.Successors].
func (g *Graph) Steps(n Node) ([]engine.Step, error) {
	if g.arcs == nil {
		return nil, errNoArcs
	}
	if err := g.check(n); err != nil {
		return nil, err
	}
	targets := g.arcs.Targets(int(n))
	if len(targets) == 0 {
		return nil, nil
	}
	var next successor.List
	steps, err := g.model.Steps(context.Background(), g.states.State(int(n)), &next)
	if err != nil {
		return nil, err
	}
	// A net that reads a file may do otherwise now.
	for i, target := range targets {
		if i >= len(steps) || !slices.Equal(next.State(i), g.states.State(int(target))) {
			return nil, errNotRepeated
		}
	}
	return steps[:len(targets)], nil
}

// Trace returns a shortest way from the initial marking to a node.
func (g *Graph) Trace(n Node) (*engine.Trace, error) { return g.TraceContext(context.Background(), n) }

// TraceContext is like [Graph.Trace], but gives up on a trace of thousands of steps once the context has ended.
func (g *Graph) TraceContext(ctx context.Context, n Node) (*engine.Trace, error) {
	if err := g.check(n); err != nil {
		return nil, err
	}
	most := math.MaxInt
	if ctx.Err() != nil {
		most = stepsPerPoll
	}
	path := g.path(int(n), most)
	if path[0] != 0 {
		return nil, context.Cause(ctx)
	}
	steps, err := g.stepsAlong(ctx, path)
	if err != nil {
		return nil, err
	}
	return &engine.Trace{Start: g.Marking(0), Steps: steps}, nil
}

// path returns the nodes on the way to n, or as many of the last ones as asked for.
func (g *Graph) path(n, most int) []int {
	path := []int{n}
	for n != 0 && len(path) < most {
		n = g.parents.Parent(n)
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

func (g *Graph) stepsAlong(ctx context.Context, path []int) ([]engine.Step, error) {
	if err := sysmem.Claim(ctx, int64(len(path))*int64(unsafe.Sizeof(engine.Step{}))); err != nil {
		return nil, err
	}
	along := slices.Grow([]engine.Step(nil), len(path)-1)
	for i := 1; i < len(path); i++ {
		if i%stepsPerPoll == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		step, err := g.stepBetween(path[i-1], path[i])
		if err != nil {
			return nil, err
		}
		along = append(along, step)
	}
	return along, nil
}

// stepBetween returns the first step that leads from one node to another.
func (g *Graph) stepBetween(from, to int) (engine.Step, error) {
	var next successor.List
	steps, err := g.model.Steps(context.Background(), g.states.State(from), &next)
	if err != nil {
		return engine.Step{}, err
	}
	for i, step := range steps {
		if slices.Equal(next.State(i), g.states.State(to)) {
			return step, nil
		}
	}
	return engine.Step{}, errNotRepeated
}
