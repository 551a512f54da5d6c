package invariant

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// cone holds the extreme rays of the invariants that are not negative on the settled nodes. This is the method of
// double description.
type cone struct {
	meter *effort.Meter
	// rays has nil for one that was cut off.
	rays []Vector
	// naming lists the rays by each of their nodes, and starting by one that is settled.
	naming, starting [][]int
	settled          []bool
	whole            bool

	seen  []int
	visit int
}

func positive(meter *effort.Meter, flows []Vector, own []int, nodes int) (rays []Vector, whole bool) {
	c := &cone{
		meter: meter, naming: make([][]int, nodes), starting: make([][]int, nodes), settled: make([]bool, nodes),
		whole: true, seen: make([]int, nodes),
	}
	for _, node := range own {
		c.settled[node] = true
	}
	for _, flow := range flows {
		c.add(flow)
	}
	// The nodes that add the fewest rays go first.
	for growth := 0; slices.Contains(c.settled, false) && !meter.Over(); growth = 2*growth + 1 {
		for node := range nodes {
			if !c.settled[node] && !meter.Over() {
				c.settle(node, growth)
			}
		}
	}
	for _, ray := range c.rays {
		if ray != nil && ray.IsPositive() {
			rays = append(rays, ray)
		}
	}
	return rays, c.whole && !meter.Over()
}

func (c *cone) add(ray Vector) {
	for _, w := range ray {
		c.naming[w.Place] = append(c.naming[w.Place], len(c.rays))
	}
	first := ray[slices.IndexFunc(ray, func(w ptnet.Weight) bool { return c.settled[w.Place] })].Place
	c.starting[first] = append(c.starting[first], len(c.rays))
	c.rays = append(c.rays, ray)
	c.meter.Spend(10 * len(ray))
}

// settle cuts off the rays that are negative on a node, unless that could add more than so many.
func (c *cone) settle(node, growth int) {
	var above, below []int
	c.meter.Spend(1 + 8*len(c.naming[node]))
	for _, ray := range c.naming[node] {
		if weight := c.rays[ray].weight(node); weight > 0 {
			above = append(above, ray)
		} else if weight < 0 {
			below = append(below, ray)
		}
	}
	if (len(above)-1)*len(below) > growth {
		return
	}
	var made []Vector
	for _, b := range below {
		for _, a := range above {
			if c.meter.Over() {
				return
			}
			if !c.adjacent(a, b) {
				continue
			}
			ray := combine(nil, -c.rays[b].weight(node), c.rays[a], c.rays[a].weight(node), c.rays[b])
			c.meter.Spend(10 * len(ray))
			if ray.shrink() {
				made = append(made, ray)
			} else {
				c.whole = false
			}
		}
	}
	for _, b := range below {
		c.rays[b] = nil
	}
	for _, ray := range made {
		c.add(ray)
	}
	c.settled[node] = true
}

// adjacent reports whether no third ray has all its settled nodes among those of two.
func (c *cone) adjacent(a, b int) bool {
	c.visit++
	pair := [2]Vector{c.rays[a], c.rays[b]}
	for _, ray := range pair {
		for _, w := range ray {
			c.seen[w.Place] = c.visit
		}
		c.meter.Spend(2 * len(ray))
	}
	for _, ray := range pair {
		for _, w := range ray {
			for _, third := range c.starting[w.Place] {
				if third != a && third != b && c.isSeen(c.rays[third]) {
					return false
				}
			}
		}
	}
	return true
}

func (c *cone) isSeen(ray Vector) bool {
	outside := slices.IndexFunc(ray, func(w ptnet.Weight) bool {
		return c.settled[w.Place] && c.seen[w.Place] != c.visit
	})
	c.meter.Spend(3 + outside)
	return ray != nil && outside < 0
}
