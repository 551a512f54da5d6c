package statespace

import "slices"

// Final returns those of [Graph.Dead] that the net declares as final markings: proper ends, and no deadlocks.
func (g *Graph) Final() ([]Node, error) {
	declared, err := g.net.FinalMarkings()
	if declared == nil {
		return nil, err
	}
	var final []Node
	counts := make([]int64, len(g.net.Places()))
	for _, n := range g.Dead() {
		for p := range counts {
			counts[p] = int64(g.Tokens(n, p))
		}
		if slices.ContainsFunc(declared, func(marking []int64) bool { return slices.Equal(marking, counts) }) {
			final = append(final, n)
		}
	}
	return final, nil
}
