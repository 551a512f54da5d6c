package jobs

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// listSteps describes the steps from a number on.
func (g *game) listSteps(_ context.Context, args struct{ From, Count int }) ([]listedStep, error) {
	list := []listedStep{}
	for number := max(args.From, 1); number <= len(g.steps) && len(list) < min(args.Count, mostListed); number++ {
		list = append(list, g.listed(number))
	}
	return list, nil
}

type tokenList struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines"`
	// Total counts the lines that pass the filter, of which only the first are given.
	Total int `json:"total"`
}

// listTokens gives the tokens on one place in full.
func (g *game) listTokens(_ context.Context, args pick) (*tokenList, error) {
	places := g.net.Places()
	i := slices.IndexFunc(places, func(p *engine.Place) bool { return slices.Contains(wheresOf(p), args.drawn) })
	if i < 0 {
		return nil, fmt.Errorf("the net has no place with the ID %q on that page", args.ID)
	}
	list := &tokenList{Name: g.desk.index.PlaceName(places[i]), Lines: []string{}}
	for _, t := range g.run.Marking().Tokens(places[i]) {
		if line := tokenLine(g.net, t); contains(line, args.Filter) {
			if list.Total++; list.Total <= mostListed {
				list.Lines = append(list.Lines, line)
			}
		}
	}
	return list, nil
}

// match is a token, an enabled binding or a step that holds a text.
type match struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Text string `json:"text"`
	At   drawn  `json:"at"`
	Step int    `json:"step,omitempty"`
}

type matches struct {
	Matches []match `json:"matches"`
	// More is set if some kind has more matches than are listed.
	More bool `json:"more"`

	ofKind map[string]int
}

// add reports whether there is room for further matches of the kind.
func (m *matches) add(found match) bool {
	const mostOfKind = 50
	if m.ofKind[found.Kind]++; m.ofKind[found.Kind] > mostOfKind {
		m.More = true
		return false
	}
	m.Matches = append(m.Matches, found)
	return true
}

func (g *game) find(ctx context.Context, args struct{ Text string }) (*matches, error) {
	m, index := &matches{Matches: []match{}, ofKind: map[string]int{}}, g.desk.index
	for _, p := range g.net.Places() {
		for _, t := range g.run.Marking().Tokens(p) {
			line := tokenLine(g.net, t)
			if contains(line, args.Text) && !m.add(match{"token", index.PlaceName(p), line, wheresOf(p)[0], 0}) {
				break
			}
		}
	}
	// A fault in the search for bindings is in the frame already.
	enabled, _ := g.bindings(ctx)
	for _, b := range enabled {
		found := match{"binding", index.TransitionName(b.Transition), bindingText(b), whereIs(b.Transition), 0}
		if contains(found.Text, args.Text) && !m.add(found) {
			break
		}
	}
	for number := 1; number <= len(g.steps) && ctx.Err() == nil; number++ {
		s := g.listed(number)
		if contains(s.Name+" "+s.Binding, args.Text) && !m.add(match{"step", s.Name, s.Binding, s.At, number}) {
			break
		}
	}
	return m, ctx.Err()
}
