package states

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Guide is what explains the picture of a graph. Nodes go by their numbers in the report.
type Guide struct {
	States []node `json:"states"`
	// Ways has the last step of a shortest path to each node that is shown, and to each node on such a path.
	Ways   map[string]way `json:"ways"`
	Legend []key          `json:"legend"`
	// Chosen is the node to lead to at first: the highlighted one, or else the nearest dead one.
	Chosen string `json:"chosen,omitempty"`
}

type node struct {
	ID      string   `json:"id"`
	Heading string   `json:"heading"`
	Marking []string `json:"marking,omitempty"`
	Dead    bool     `json:"dead,omitempty"`
	Open    bool     `json:"open,omitempty"`
	Arcs    []arrow  `json:"arcs,omitempty"`
}

type arrow struct {
	To     string   `json:"to"`
	Labels []string `json:"labels"`
}

type way struct {
	From  string `json:"from"`
	Label string `json:"label"`
}

// Ends are the numbers of the nodes that an arrow joins.
type Ends struct{ From, To string }

// Guide describes the nodes that are shown.
func (g Graph) Guide(ctx context.Context) (*Guide, error) {
	l, err := g.labeller()
	if err != nil {
		return nil, err
	}
	order, parents, err := l.search(ctx)
	if err != nil {
		return nil, err
	}
	guide := &Guide{Ways: map[string]way{}}
	var looks []look
	for _, n := range g.shown {
		arcs, err := l.arcs(ctx, n)
		if err != nil {
			return nil, err
		}
		looks = append(looks, l.look(n))
		state := node{number(n), l.heading(n), l.marking(n, g.Net().Places()), l.dead[n], l.look(n).open, nil}
		targets, labels := byTarget(arcs)
		for _, target := range targets {
			state.Arcs = append(state.Arcs, arrow{number(target), labels[target]})
		}
		guide.States = append(guide.States, state)
		if err := guide.addWay(ctx, l, n, parents); err != nil {
			return nil, err
		}
	}
	if g.Part != nil {
		guide.Chosen = number(g.Part[0])
	} else if at := slices.IndexFunc(order, func(n statespace.Node) bool { return l.dead[n] }); at >= 0 {
		guide.Chosen = number(order[at])
	}
	guide.Legend = legendOf(looks, g.Part != nil)
	return guide, nil
}

// search goes breadth first until it has met all the nodes that are shown. It returns the nodes in that order, and the
// one from which it reached each.
func (l labeller) search(ctx context.Context) (order, parents []statespace.Node, err error) {
	order, parents = []statespace.Node{0}, make([]statespace.Node, l.Nodes())
	met, missing := make([]bool, l.Nodes()), len(l.Part)
	met[0] = true
	for i := 0; i < len(order) && (l.Part == nil || missing > 0) && ctx.Err() == nil; i++ {
		if _, shown := l.inPart[order[i]]; shown {
			missing--
		}
		for arc := range l.Successors(order[i]) {
			if !met[arc.Target] {
				met[arc.Target], parents[arc.Target] = true, order[i]
				order = append(order, arc.Target)
			}
		}
	}
	return order, parents, ctx.Err()
}

func (guide *Guide) addWay(ctx context.Context, l labeller, n statespace.Node, parents []statespace.Node) error {
	for ; n != 0 && guide.Ways[number(n)] == (way{}); n = parents[n] {
		arcs, err := l.allArcs(ctx, parents[n])
		at := slices.IndexFunc(arcs, func(arc labelledArc) bool { return arc.target == n })
		if err != nil || at < 0 { // a search that was stopped may have kept a node without its arc
			return err
		}
		guide.Ways[number(n)] = way{number(parents[n]), arcs[at].label}
	}
	return nil
}

// Path returns the arrows of the path to the chosen node.
func (guide *Guide) Path() map[Ends]bool {
	path := map[Ends]bool{}
	for to := guide.Chosen; guide.Ways[to] != (way{}); to = guide.Ways[to].From {
		path[Ends{guide.Ways[to].From, to}] = true
	}
	return path
}

// Notice says why the picture is not the whole state space, and is empty if it is.
func (g Graph) Notice() (notice string) {
	if g.Part != nil && len(g.Part) < g.Nodes() {
		notice = fmt.Sprintf("This is %d of %s. ", len(g.Part), phrase.Count(g.Nodes(), "marking"))
	}
	if !g.Complete() {
		notice += fmt.Sprintf("The state space is partial, so a dead marking may lie beyond any dashed node. "+
			"The search stopped: %v.", g.Stopped())
	}
	return phrase.OneLine(notice)
}
