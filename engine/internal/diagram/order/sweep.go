package order

import "math/bits"

// sweeper finds the distances from a vertex.
type sweeper struct {
	*graph
	distance []int
	// visited and crossed hold the number of the last search that came to a vertex or an edge.
	visited, crossed []int
	searches         int
}

func (g *graph) sweeper() *sweeper {
	vertices := len(g.at)
	return &sweeper{g, make([]int, vertices), make([]int, vertices), make([]int, len(g.edges)), 0}
}

// farthest sets the distances in the component of a vertex, and returns a vertex with few edges at the greatest.
func (s *sweeper) farthest(from int) int {
	s.searches++
	s.visited[from], s.distance[from] = s.searches, 0
	found, far := []int{from}, from
	for i := 0; i < len(found); i++ {
		v := found[i]
		if s.distance[v] > s.distance[far] || len(s.at[v]) < len(s.at[far]) {
			far = v
		}
		for _, e := range s.at[v] {
			if s.crossed[e] == s.searches {
				continue
			}
			s.crossed[e] = s.searches
			s.Spend(len(s.edges[e]))
			for _, w := range s.edges[e] {
				if s.visited[w] != s.searches {
					s.visited[w], s.distance[w] = s.searches, s.distance[v]+1
					found = append(found, w)
				}
			}
		}
	}
	return far
}

// sweep orders each component from one end, taking always the vertex with the best score. The distances are then
// those from the other end, and placed raises the neighbours of a vertex.
func (s *sweeper) sweep(q *queue, done []bool, placed func(v int)) Order {
	order := make(Order, 0, len(s.at))
	for v := range s.at {
		if done[v] {
			continue
		}
		first := s.farthest(v)
		s.farthest(s.farthest(first))
		for q.raise(first, 0); len(q.heap) > 0; {
			next := q.pop()
			done[next] = true
			order = append(order, next)
			placed(next)
		}
	}
	return order
}

// sloan prefers a vertex that is far from the other end, and brings few new ones into the front (Sloan, 1986).
func (g *graph) sloan(distanceWeight, frontWeight int) Order {
	s, q := g.sweeper(), newQueue(len(g.at))
	neighbours := g.neighbours()
	done, inFront, scored := make([]bool, len(g.at)), make([]bool, len(g.at)), make([]bool, len(g.at))
	raise := func(v, by int) {
		if !scored[v] {
			scored[v] = true
			q.score[v] = distanceWeight*s.distance[v] - frontWeight*(len(neighbours[v])+1)
		}
		if !done[v] {
			q.raise(v, by)
		}
	}
	enter := func(v int) {
		if inFront[v] {
			return
		}
		inFront[v] = true
		g.Spend(8 * len(neighbours[v]))
		raise(v, frontWeight)
		for _, w := range neighbours[v] {
			raise(w, frontWeight)
		}
	}
	return s.sweep(q, done, func(v int) {
		enter(v)
		for _, w := range neighbours[v] {
			enter(w)
		}
	})
}

// smallEdge is the most vertices that an edge may have for every pair of them to be looked at.
const smallEdge = 24

// neighbours lists the vertices that share an edge with each. A large edge counts as a star.
func (g *graph) neighbours() [][]int {
	neighbours := make([][]int, len(g.at))
	listedFor := make([]int, len(g.at))
	for v, edges := range g.at {
		listedFor[v] = v + 1
		for _, e := range edges {
			edge := g.edges[e]
			if len(edge) > smallEdge && edge[0] != v {
				edge = edge[:1]
			}
			g.Spend(len(edge))
			for _, w := range edge {
				if listedFor[w] != v+1 {
					listedFor[w] = v + 1
					neighbours[v] = append(neighbours[v], w)
				}
			}
		}
	}
	return neighbours
}

// greedy prefers a vertex whose edges are, on average, nearest to being complete (after Noack and Tovchigrechko).
func (g *graph) greedy() Order {
	q, done := newQueue(len(g.at)), make([]bool, len(g.at))
	placed, paid := make([]int, len(g.edges)), make([]int, len(g.edges))
	const whole = 1 << 30
	return g.sweeper().sweep(q, done, func(v int) {
		for _, e := range g.at[v] {
			edge := g.edges[e]
			if placed[e]++; len(edge) > smallEdge && bits.OnesCount(uint(placed[e])) > 1 {
				continue
			}
			gain := whole*placed[e]/(len(edge)-1) - paid[e]
			paid[e] += gain
			g.Spend(8 * len(edge))
			for _, w := range edge {
				if !done[w] {
					q.raise(w, gain/len(g.at[w]))
				}
			}
		}
	})
}
