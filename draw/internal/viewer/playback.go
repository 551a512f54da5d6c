package viewer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// Playback is a trace as the viewer's script reads it. It holds each token's text once, and for each step only what
// moves, so that its size follows the length of the trace.
type Playback struct {
	// Spots has the room of each place that is ever marked, by the IDs of its page and itself.
	Spots    map[string]map[string]sheet.Spot `json:"spots"`
	Findings []Finding                        `json:"findings,omitempty"`
	Places   []*placeHistory                  `json:"places"`
	Start    []move                           `json:"start"`
	Steps    []firing                         `json:"steps"`
	First    int                              `json:"first"`

	Lines   int `json:"lines"`
	Columns int `json:"columns"`

	net   *engine.Net
	index *instances.Index
}

// Finding is something of note at a step.
type Finding struct {
	Step  int    `json:"step"`
	Title string `json:"title"`
	// Brief stands under the title in a list, and Text beside the step.
	Brief string `json:"brief"`
	Text  string `json:"text"`
}

// placeHistory lists the tokens that are ever on a place.
type placeHistory struct {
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

// firing is a step of the trace.
type firing struct {
	Name       string `json:"name"`
	Page       string `json:"page"`
	Instance   int    `json:"instance"`
	Transition string `json:"transition"`
	Time       string `json:"time,omitempty"`
	Binding    string `json:"binding"`
	Moves      []move `json:"moves"`
}

// PlaybackOf prepares a trace, to be shown first after so many steps.
func PlaybackOf(ctx context.Context, trace *engine.Trace, index *instances.Index, first int) (*Playback, error) {
	net := trace.Start.Net()
	b := &Playback{
		Spots: map[string]map[string]sheet.Spot{}, Places: []*placeHistory{}, Start: []move{}, Steps: []firing{},
		First: first, Lines: sheet.TokenLines, Columns: sheet.TokenColumns, net: net, index: index,
	}
	for _, p := range net.Places() {
		b.Places = append(b.Places, &placeHistory{
			Name: index.PlaceName(p), Plain: instances.CountSuffices(p), numbers: map[string]int{},
		})
		b.Start = b.record(b.Start, trace.Start.Tokens(p), +1)
	}
	for _, step := range trace.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := step.Transition
		next := firing{
			Name: cmp.Or(phrase.OneLine(t.Node.Name), t.Node.ID), Page: t.Page.ID, Instance: t.Number - 1,
			Transition: t.Node.ID,
			Binding:    strings.Join(instances.Assignments(step.Binding), ", "),
			Moves:      b.record(b.record([]move{}, step.Consumed, -1), step.Produced, +1),
		}
		if net.Timed() {
			next.Time = net.FormatTime(step.Time)
		}
		b.Steps = append(b.Steps, next)
	}
	for _, p := range b.Places {
		p.rank()
	}
	return b, nil
}

func (b *Playback) record(moves []move, tokens []engine.Token, sign int64) []move {
	for _, t := range tokens {
		token := b.Places[t.Place.Index].change(t, instances.TokenText(b.net, t), sign*t.Count)
		moves = append(moves, move{t.Place.Index, token, sign * t.Count})
	}
	return moves
}

// change adds to the count of a token, and returns the token's number.
func (p *placeHistory) change(t engine.Token, text string, by int64) int {
	number, known := p.numbers[text]
	if !known {
		number, t.Count = len(p.Tokens), 0
		p.numbers[text] = number
		p.Tokens = append(p.Tokens, text)
		p.present = append(p.present, t)
	}
	count := &p.present[number].Count
	if *count == 0 {
		p.colors++
	}
	*count += by
	if *count == 0 {
		p.colors--
	}
	p.size += by
	p.mostSize, p.mostColors = max(p.mostSize, p.size), max(p.mostColors, p.colors)
	line := canvas.Excerpt([]string{fmt.Sprintf("%d`%s", *count, text)}, 1, sheet.TokenColumns)
	if layout.TextSize(line).W > layout.TextSize(p.widest).W {
		p.widest = line
	}
	return number
}

func (p *placeHistory) rank() {
	order := make([]int, len(p.present))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, k int) int {
		return cmp.Or(p.present[i].Value.Compare(p.present[k].Value),
			cmp.Compare(p.present[i].Stamp, p.present[k].Stamp))
	})
	p.Ranks = make([]int, len(order))
	for rank, i := range order {
		p.Ranks[i] = rank
	}
}

// MakeRoom finds the spots for the tokens on the sheet of a page.
func (b *Playback) MakeRoom(ctx context.Context, s *sheet.Sheet, page int) error {
	marked, err := s.Marking(ctx, func(place int) sheet.Content { return b.fullest(page, place) })
	spots := map[string]sheet.Spot{}
	for _, t := range marked {
		spots[t.Place] = t.Spot
	}
	b.Spots[b.net.Source().Pages[page].ID] = spots
	return err
}

// fullest returns a content that needs as much room as a place of a page ever does, in any instance.
func (b *Playback) fullest(page, place int) (c sheet.Content) {
	widest, colors := "", 0
	for _, instance := range b.index.OfPage[page] {
		p := b.Places[instance.Places[place]]
		c.Count = max(c.Count, p.mostSize)
		if !p.Plain {
			colors = max(colors, p.mostColors)
		}
		if layout.TextSize(p.widest).W > layout.TextSize(widest).W {
			widest = p.widest
		}
	}
	c.Lines = slices.Repeat([]string{widest}, colors)
	return c
}
