package unfold

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

const (
	// plenty is more tokens than any arc asks for.
	plenty = 1 << 40
	// effortPerNode bounds how often bindings are enumerated again while colours still appear.
	effortPerNode = 8
	// bytesPerEffort makes long colours count, so that one that doubles in each round reaches the limit.
	bytesPerEffort = 256
)

// closure grows a marking that covers every reachable one.
type closure struct {
	net     *engine.Net
	cover   *engine.Marking
	places  []coveredPlace
	colors  [][]int // for each coloured place, its unfolded places
	byKey   map[colorKey][]int
	readers [][]*engine.Transition // for each coloured place
	// bindings holds what each transition gave when it was last enumerated.
	bindings [][]Transition
	stale    []*engine.Transition
	isStale  []bool

	nodes, effort, limit int
}

type coveredPlace struct {
	Place
	// plentiful is false while no binding adds to the place, so that its initial count is its bound.
	plentiful bool
	effort    int // of handling the colour once
}

// colorKey narrows the search for a colour.
type colorKey struct {
	place int
	hash  uint64
}

func newClosure(net *engine.Net, limit int) *closure {
	c := &closure{
		net: net, cover: net.Initial(), limit: limit, byKey: map[colorKey][]int{},
		colors:   make([][]int, len(net.Places())),
		readers:  make([][]*engine.Transition, len(net.Places())),
		bindings: make([][]Transition, len(net.Transitions())),
		stale:    slices.Clone(net.Transitions()),
		isStale:  slices.Repeat([]bool{true}, len(net.Transitions())),
	}
	for _, p := range net.Places() {
		for _, token := range c.cover.Tokens(p) {
			at := c.place(token)
			c.places[at].Initial += token.Count
		}
	}
	for _, t := range net.Transitions() {
		for _, p := range t.Inputs() {
			c.readers[p.Index] = append(c.readers[p.Index], t)
		}
	}
	return c
}

func (c *closure) run(ctx context.Context) error {
	for len(c.stale) > 0 {
		t := c.stale[0]
		c.stale, c.isStale[t.Index] = c.stale[1:], false
		if err := c.enumerate(ctx, t); err != nil {
			return err
		}
		for _, binding := range c.bindings[t.Index] {
			for _, change := range binding.Effect() {
				if change.Count < 0 {
					continue
				}
				if err := c.fill(change.Place); err != nil {
					return err
				}
			}
		}
	}
	return c.checkLimit()
}

// enumerate replaces the bindings of t by those in the cover, with the places that inhibit t emptied.
func (c *closure) enumerate(ctx context.Context, t *engine.Transition) error {
	resets := t.Resets()
	for _, p := range resets {
		for _, at := range c.colors[p.Index] {
			if err := c.fill(at); err != nil { // so that what the reset arc takes is told by its size
				return err
			}
		}
	}
	var setAside []engine.Token
	for _, p := range t.Inhibitors() {
		for _, token := range c.cover.Tokens(p) {
			if err := c.cover.Remove(token); err != nil {
				return err
			}
			setAside = append(setAside, token)
		}
	}
	c.nodes -= len(c.bindings[t.Index])
	bindings := c.bindings[t.Index][:0]
	for step, err := range c.cover.Steps(ctx, t) {
		if err != nil {
			return err
		}
		// What a reset arc takes is no condition, and what is given to its place is lost.
		taken := slices.DeleteFunc(step.Consumed, func(token engine.Token) bool { return token.Count > plenty/2 })
		given := slices.DeleteFunc(step.Produced, func(token engine.Token) bool { return slices.Contains(resets, token.Place) })
		bindings = append(bindings, Transition{Binding: step.Binding, Take: c.weights(taken), Give: c.weights(given)})
		c.nodes++
		c.effort++
		if err := c.checkLimit(); err != nil {
			return err
		}
	}
	c.bindings[t.Index] = bindings
	for _, token := range setAside {
		if err := c.cover.Add(token); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *closure) checkLimit() error {
	if c.nodes > c.limit || c.effort/effortPerNode > c.limit {
		return &cpn.LimitError{What: "unfolded nodes", Limit: int64(c.limit), Flag: "max-unfolded"}
	}
	return nil
}

func (c *closure) weights(tokens []engine.Token) []Weight {
	weights := make([]Weight, len(tokens))
	for i, token := range tokens {
		weights[i] = Weight{c.place(token), token.Count}
	}
	return sum(weights)
}

// place returns the unfolded place of a token, which it adds if need be.
func (c *closure) place(token engine.Token) int {
	key := colorKey{token.Place.Index, token.Value.Hash()}
	for _, at := range c.byKey[key] {
		if c.places[at].Color.Equal(token.Value) {
			c.effort += c.places[at].effort
			return at
		}
	}
	at := len(c.places)
	c.places = append(c.places, coveredPlace{Place: Place{Place: token.Place, Color: token.Value}, effort: len(token.Value.String()) / bytesPerEffort})
	c.effort += c.places[at].effort
	c.byKey[key], c.colors[key.place] = append(c.byKey[key], at), append(c.colors[key.place], at)
	c.nodes++
	return at
}

// fill puts plenty of a colour in the cover, which may give the transitions that read its place new bindings.
func (c *closure) fill(at int) error {
	p := &c.places[at]
	if p.plentiful {
		return nil
	}
	p.plentiful = true
	for _, t := range c.readers[p.Place.Place.Index] {
		if !c.isStale[t.Index] {
			c.stale, c.isStale[t.Index] = append(c.stale, t), true
		}
	}
	return c.cover.Add(engine.Token{Place: p.Place.Place, Value: p.Color, Count: plenty})
}
