// Package spacereport makes, writes, reads and compares state space reports in the layout of CPN Tools.
package spacereport

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
)

// Report is a state space report. It may lack any part but the size of the graph.
type Report struct {
	entries map[string][]entry // by heading
}

// entry is a named value, or the one value under a heading that has no names. A value may have several lines.
type entry struct {
	name, value string
}

func (r *Report) add(heading, name, value string) {
	r.entries[heading] = append(r.entries[heading], entry{name, value})
}

func (r *Report) value(heading, name string) string {
	for _, e := range r.entries[heading] {
		if e.name == name {
			return e.value
		}
	}
	return ""
}

// Full reports whether the report is of a whole state space.
func (r *Report) Full() bool { return r.value(stateSpace, status) == full }

// Nodes returns the number of nodes.
func (r *Report) Nodes() int {
	n, _ := strconv.Atoi(r.value(stateSpace, nodes)) // Read has checked it
	return n
}

// Of makes the report on a graph. It holds only what the graph supports: for a partial one, its size and the dead
// markings so far, and without arcs, its size and dead markings. If the context ends, it returns the parts that are
// finished, with the error.
func Of(ctx context.Context, g *statespace.Graph) (*Report, error) {
	r := &Report{entries: map[string][]entry{}}
	r.add(stateSpace, nodes, strconv.Itoa(g.Nodes()))
	r.add(stateSpace, arcs, strconv.FormatInt(g.Arcs(), 10))
	if !g.Complete() {
		r.add(stateSpace, status, partial)
		if len(g.Dead()) > 0 {
			r.add(deadSoFar, "", markingList(g.Dead(), len(g.Dead()), g.Nodes()+1))
		}
		return r, nil
	}
	r.add(stateSpace, status, full)
	r.add(deadMarkings, "", markingList(g.Dead(), len(g.Dead()), g.Nodes()))
	if final, err := g.Final(); err == nil && len(g.Net().Source().FinalMarkings) > 0 {
		r.add(finalMarkings, "", markingList(final, len(final), g.Nodes()+1))
	}
	if g.CountOnly() {
		return r, nil
	}
	bounds, components, err := g.Analyse(ctx)
	if err != nil {
		return r, err
	}
	r.addBounds(g.Net(), bounds)
	r.add(sccGraph, nodes, strconv.Itoa(components.Len()))
	r.add(sccGraph, arcs, strconv.FormatInt(components.Arcs(), 10))
	r.add(homeMarkings, "", homeText(g, components))
	dead, live, err := components.Liveness(ctx)
	if err != nil {
		return r, err
	}
	r.add(deadTransitions, "", transitionList(dead, len(g.Net().Transitions())))
	r.add(liveTransitions, "", transitionList(live, len(g.Net().Transitions())))
	kinds, err := components.Fairness(ctx)
	if err != nil {
		return r, err
	}
	r.addFairness(g.Net(), kinds)
	return r, nil
}

func (r *Report) addBounds(net *engine.Net, bounds *statespace.Bounds) {
	for _, p := range net.Places() {
		b := bounds.Places[p.Index]
		for i, instance := range p.Instances {
			if i > 0 && instance.Node.Port != cpn.NoPort {
				continue // a port is listed as its socket
			}
			name := instance.String()
			r.add(integerBounds, name, fmt.Sprintf("%-10d %d", b.Upper, b.Lower))
			r.add(upperBounds, name, multiset(b.UpperMultiset))
			r.add(lowerBounds, name, multiset(b.LowerMultiset))
		}
	}
	for _, heading := range []string{integerBounds, upperBounds, lowerBounds} {
		slices.SortStableFunc(r.entries[heading], func(a, b entry) int { return compareRows(a.name, b.name) })
	}
}

// compareRows orders names such as "Top'P 1" as CPN Tools does: as text, with no space before the instance number.
func compareRows(a, b string) int { return strings.Compare(rowKey(a), rowKey(b)) }

func rowKey(name string) string {
	space := strings.LastIndexByte(name, ' ')
	if space < 0 {
		return name
	}
	return name[:space] + name[space+1:]
}

func multiset(tokens []engine.Token) string {
	if len(tokens) == 0 {
		return "empty"
	}
	terms := make([]string, len(tokens))
	for i, token := range tokens {
		terms[i] = fmt.Sprintf("%d`%s", token.Count, token.Value)
	}
	return strings.Join(terms, "++\n")
}

func homeText(g *statespace.Graph, components *statespace.Components) string {
	if g.Net().DeclaresTime() {
		return initialHomeText(components.Len() == 1)
	}
	var first []statespace.Node
	count := 0
	for n := range components.Home() {
		count++
		if count <= listedMarkings {
			first = append(first, n)
		}
	}
	return markingList(first, count, g.Nodes())
}

func initialHomeText(isHome bool) string {
	if isHome {
		return initialIsHome
	}
	return initialIsNotHome
}

const listedMarkings = 5

// markingList describes count markings out of total, given at least the first few. Reports number nodes from 1.
func markingList(first []statespace.Node, count, total int) string {
	var numbers []string
	for _, n := range first[:min(count, listedMarkings)] {
		numbers = append(numbers, strconv.Itoa(int(n)+1))
	}
	switch {
	case count == 0:
		return none
	case count == total:
		return all
	case count > listedMarkings:
		return fmt.Sprintf("%d [%s,...]", count, strings.Join(numbers, ","))
	}
	return "[" + strings.Join(numbers, ",") + "]"
}

func transitionList(transitions []*engine.Transition, total int) string {
	switch len(transitions) {
	case 0:
		return none
	case total:
		return all
	}
	var names []string
	for _, t := range transitions {
		names = append(names, t.String())
	}
	slices.SortStableFunc(names, compareRows)
	return strings.Join(names, "\n")
}

func (r *Report) addFairness(net *engine.Net, kinds []statespace.Fairness) {
	if kinds == nil {
		r.add(fairness, "", noInfiniteSequences)
		return
	}
	for kind, heading := range fairnessHeadings {
		transitions := slices.DeleteFunc(slices.Clone(net.Transitions()), func(t *engine.Transition) bool {
			return kinds[t.Index] != statespace.Fairness(kind)
		})
		r.add(heading, "", transitionList(transitions, len(kinds)+1)) // these lists never say "All"
	}
}
