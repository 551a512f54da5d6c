package diagram

import (
	"context"
	"math/big"

	"github.com/cpnx/cpnx/engine/internal/diagram/shrink"
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// census explores the independent parts of nets, and those that are alike only once.
type census struct {
	ctx    context.Context
	spaces map[string]*space
}

func newCensus(ctx context.Context) *census { return &census{ctx, map[string]*space{}} }

// stopped returns why a context has ended, or nil.
func stopped(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return nil
}

func (c *census) explore(net *ptnet.Net) (*space, error) {
	key := shrink.Fingerprint(net)
	if s, known := c.spaces[key]; known {
		return s, stopped(c.ctx)
	}
	s, err := explore(c.ctx, net)
	if err != nil {
		return nil, err
	}
	c.spaces[key] = s
	return s, nil
}

// markings counts the reachable markings of a net by way of a reduced one.
func (c *census) markings(net *ptnet.Net) (*big.Int, error) {
	meter := effort.New(c.ctx)
	reduced := shrink.Reduce(meter, net)
	parts, constant := shrink.Split(&reduced.Net)
	product := big.NewInt(1)
	for _, place := range constant {
		product.Mul(product, reduced.Tallies[place].Values(meter, reduced.Initial[place], 1)[0])
	}
	plain := map[*space]*big.Int{}
	for _, part := range parts[1:] {
		s, err := c.explore(&part.Net)
		if err != nil {
			return nil, err
		}
		weight := s.weights(meter, func(place int) *shrink.Tally { return reduced.Tallies[part.Places[place]] })
		size := plain[s]
		if size == nil || weight != nil {
			size = s.Counter(weight).Size(s.reachable)
		}
		if weight == nil {
			plain[s] = size
		}
		if s.Err() != nil {
			return nil, s.Err()
		}
		product.Mul(product, size)
	}
	return product, stopped(c.ctx)
}

// weights returns for how many markings each value of each level stands, or nil if that is always one.
func (s *space) weights(meter *effort.Meter, tally func(place int) *shrink.Tally) func(level, value int32) *big.Int {
	tables := make([][]*big.Int, len(s.variables))
	weighted := false
	for level, greatest := range s.Greatest(s.layers) {
		places := s.variables[level]
		for i, place := range places {
			if tally(place) == nil {
				continue
			}
			weighted = true
			if len(places) == 1 {
				tables[level] = tally(place).Values(meter, 0, int(greatest)+1)
				continue
			}
			if tables[level] == nil {
				tables[level] = (*shrink.Tally)(nil).Values(meter, 0, len(places)+1)
			}
			byTokens := tally(place).Values(meter, 0, 2)
			for value, weight := range tables[level] {
				if value == i+1 {
					weight.Mul(weight, byTokens[1])
				} else {
					weight.Mul(weight, byTokens[0])
				}
			}
		}
	}
	if !weighted {
		return nil
	}
	return func(level, value int32) *big.Int {
		if tables[level] == nil {
			return nil
		}
		return tables[level][value]
	}
}
