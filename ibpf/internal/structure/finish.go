package structure

import (
	"slices"
)

// Finish says what one finished session leaves on a participant's terminal and memory places (Definition 5).
type Finish struct {
	// Places lists the terminal places, then the memory places.
	Places []Node
	// Sizes holds, for each route through the process, the number of tokens on each of Places.
	Sizes [][]int
	// Ambiguous is set if a short route and part of another leave as many tokens as a long route, or if there
	// are too many routes to tell.
	Ambiguous bool
}

// Finish works out the token counts by running one session over the control places, with all data left out.
// With one route this is the sum of the arcs into each place, as Definition 5 has it; with conditional routing
// that sum would count every branch. It falls back on the sum if no route can be followed to its end.
func (p *LBP) Finish(control func(Node) bool) Finish {
	f := Finish{Places: slices.Concat(p.Terminal, p.Memory)}
	finished, partial, complete := newSkeleton(p, f.Places, control).run(p.Initial, len(p.Terminal))
	f.Ambiguous = !complete
	if len(finished) == 0 {
		sum := make([]int, len(f.Places))
		for _, a := range p.Arcs {
			if i := slices.Index(f.Places, a.To); i >= 0 {
				sum[i] += slices.Max(a.Tokens)
			}
		}
		finished = [][]int{sum}
	}
	f.Sizes = finished
	for _, short := range finished {
		for _, part := range partial {
			both := slices.Clone(short)
			for i := range both {
				both[i] += part[i]
			}
			_, found := slices.BinarySearchFunc(finished, both, slices.Compare)
			f.Ambiguous = f.Ambiguous || found
		}
	}
	return f
}
