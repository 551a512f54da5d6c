package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
)

// film is a run as the viewer's script reads it. It holds each token's text once, and for each step only what moves,
// so that its size follows the length of the trace.
type film struct {
	Instances [][]instance `json:"instances"`
	Places    []*filmPlace `json:"places"`
	Start     []move       `json:"start"`
	Steps     []frame      `json:"steps"`
	First     int          `json:"first"`

	Lines   int `json:"lines"`
	Columns int `json:"columns"`

	net *engine.Net
}

// filmPlace lists the tokens that are ever on a place.
type filmPlace struct {
	Name string `json:"name"`
	// Tokens is in the order of first appearance, and Ranks says where each stands in the colour set's order.
	Tokens []string `json:"tokens"`
	Ranks  []int    `json:"ranks"`
	Plain  bool     `json:"plain,omitempty"`

	numbers map[string]int
	present []engine.Token
	// size and colors follow the marking, and the most of each decide how much room the place needs.
	size, mostSize     int64
	colors, mostColors int
	widest             string
}

// move adds tokens to a place, or takes them if Count is negative.
type move struct {
	Place int   `json:"p"`
	Token int   `json:"t"`
	Count int64 `json:"n,string"`
}

type frame struct {
	Name       string `json:"name"`
	Page       int    `json:"page"`
	Instance   int    `json:"instance"`
	Transition int    `json:"transition"`
	Time       string `json:"time,omitempty"`
	Binding    string `json:"binding"`
	Moves      []move `json:"moves"`
}

func filmOf(run *Run) (*film, error) {
	net := run.Trace.Start.Net()
	a, err := atlasOf(net)
	if err != nil {
		return nil, err
	}
	f := &film{
		Instances: a.instances, Places: []*filmPlace{}, Start: []move{}, Steps: []frame{}, First: run.Step,
		Lines: tokenLines, Columns: tokenColumns, net: net,
	}
	for _, p := range net.Places() {
		f.Places = append(f.Places, &filmPlace{Name: a.placeName(p), Plain: countSuffices(p), numbers: map[string]int{}})
		f.Start = f.record(f.Start, run.Trace.Start.Tokens(p), +1)
	}
	for _, step := range run.Trace.Steps {
		t := step.Transition
		next := frame{
			Name: a.transitionName(t), Page: a.pages[t.Page], Instance: t.Number - 1, Transition: a.transitions[t.Node],
			Binding: strings.Join(assignments(step.Binding), "\n"),
			Moves:   f.record(f.record([]move{}, step.Consumed, -1), step.Produced, +1),
		}
		if net.Timed() {
			next.Time = net.FormatTime(step.Time)
		}
		f.Steps = append(f.Steps, next)
	}
	for _, p := range f.Places {
		p.rank()
	}
	return f, nil
}

func (f *film) record(moves []move, tokens []engine.Token, sign int64) []move {
	for _, t := range tokens {
		moves = append(moves, move{t.Place.Index, f.Places[t.Place.Index].change(t, tokenText(f.net, t), sign*t.Count), sign * t.Count})
	}
	return moves
}

// change adds to the count of a token, and returns the token's number.
func (p *filmPlace) change(t engine.Token, text string, by int64) int {
	number, known := p.numbers[text]
	if !known {
		number, t.Count = len(p.Tokens), 0
		p.numbers[text], p.Tokens, p.present = number, append(p.Tokens, text), append(p.present, t)
	}
	count := &p.present[number].Count
	if *count == 0 {
		p.colors++
	}
	if *count += by; *count == 0 {
		p.colors--
	}
	p.size += by
	p.mostSize, p.mostColors = max(p.mostSize, p.size), max(p.mostColors, p.colors)
	if line := excerpt([]string{fmt.Sprintf("%d`%s", *count, text)}, 1, tokenColumns); layout.TextSize(line).W > layout.TextSize(p.widest).W {
		p.widest = line
	}
	return number
}

func (p *filmPlace) rank() {
	order := make([]int, len(p.present))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, k int) int {
		return cmp.Or(p.present[i].Value.Compare(p.present[k].Value), cmp.Compare(p.present[i].Stamp, p.present[k].Stamp))
	})
	p.Ranks = make([]int, len(order))
	for rank, i := range order {
		p.Ranks[i] = rank
	}
}

// fullest returns a content that needs as much room as a place of a page ever does, in any instance.
func (f *film) fullest(page, place int) (c content) {
	widest, colors := "", 0
	for _, instance := range f.Instances[page] {
		p := f.Places[instance.Places[place]]
		if c.count = max(c.count, p.mostSize); !p.Plain {
			colors = max(colors, p.mostColors)
		}
		if layout.TextSize(p.widest).W > layout.TextSize(widest).W {
			widest = p.widest
		}
	}
	c.lines = slices.Repeat([]string{widest}, colors)
	return c
}
