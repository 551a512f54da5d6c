package query

import (
	"context"
	"errors"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Filter picks the nodes of a state space in which a predicate or a CTL formula holds. It serves one goroutine.
type Filter struct {
	compiler *compiler
	formula  *logic.Formula
}

// NewFilter checks a predicate or a formula, as for [CTL], so that a fault shows before any search.
func NewFilter(ctx context.Context, net *engine.Net, text string, using ...Declarations) (*Filter, error) {
	c, err := newCompiler(ctx, net).after(ctx, using)
	if err != nil {
		return nil, err
	}
	f, err := c.parse(text, func(f *logic.Formula) *logic.Formula { return f })
	if err != nil {
		return nil, err
	}
	return &Filter{c, f}, nil
}

// Nodes returns the nodes in which the formula holds, in rising order. In a partial graph it leaves out those for
// which that hangs on the part not explored, and counts them as unknown.
func (f *Filter) Nodes(ctx context.Context, g *statespace.Graph) (nodes []statespace.Node, unknown int, err error) {
	l, err := f.labeller(ctx, g)
	if err != nil {
		return nil, 0, err
	}
	l.labels = map[*logic.Formula]truth{}
	if err := l.label(f.formula); err != nil {
		return nil, 0, err
	}
	holds := l.labels[f.formula]
	for n := range l.nodes {
		switch holds.at(n) {
		case True:
			nodes = append(nodes, n)
		case Unknown:
			unknown++
		}
	}
	if unknown > 0 && l.fault != nil {
		return nil, 0, l.fault
	}
	return nodes, unknown, nil
}

func (f *Filter) labeller(ctx context.Context, g *statespace.Graph) (*labeller, error) {
	f.compiler.thread.SetContext(ctx)
	switch {
	case g.Net() != f.compiler.net:
		return nil, errors.New("the state space is not that of the filter's net")
	case g.CountOnly() && f.formula.Need >= logic.NeedOwnArcs:
		return nil, errors.New("the formula looks at arcs, and the state space was built without them")
	case f.formula.Need < logic.NeedPaths:
		return &labeller{ctx: ctx, graph: g, nodes: statespace.Node(g.Nodes())}, nil
	}
	if err := sysmem.Claim(ctx, labellerBytes(g)); err != nil {
		return nil, err
	}
	return newLabeller(ctx, g)
}
