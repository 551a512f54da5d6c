package unfold

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

// mostFinalMarkings bounds the ways to give colours to the tokens of a final marking.
const mostFinalMarkings = 1000

// carryFinalMarkings gives the drawn net a final marking for each way to colour the tokens of a declared one.
func carryFinalMarkings(net *engine.Net, flat *unfolding.Net, drawn *cpn.Net) (cpn.Diagnostics, error) {
	declared, err := net.FinalMarkings()
	if declared == nil {
		return nil, err
	}
	places := drawn.Pages[0].Places
	colors := make([][]string, len(net.Places()))
	initial := make([]int64, len(net.Places()))
	for i, p := range flat.Places {
		initial[p.Place.Index] += flat.Initial[i]
		if p.Color.IsValid() {
			colors[p.Place.Index] = append(colors[p.Place.Index], places[i].ID)
		}
	}
	for _, counts := range declared {
		ways := []cpn.FinalMarking{nil}
		for p, count := range counts {
			ways = spread(ways, colors[p], int(count))
		}
		for i, p := range flat.Places {
			if !p.Color.IsValid() { // it counts the room that is left
				ways = spread(ways, []string{places[i].ID}, int(initial[p.Place.Index]-counts[p.Place.Index]))
			}
		}
		if len(ways) > mostFinalMarkings {
			drawn.FinalMarkings = nil
			return finalDropped(fmt.Sprintf("their tokens can be coloured in more than %d ways",
				mostFinalMarkings)), nil
		}
		drawn.FinalMarkings = append(drawn.FinalMarkings, ways...)
	}
	if drawn.FinalMarkings == nil {
		return finalDropped("none can be reached"), nil
	}
	return nil, nil
}

func finalDropped(why string) cpn.Diagnostics {
	return cpn.Diagnostics{{
		Severity: cpn.Warning, Code: "final-dropped",
		Message: "the final markings are left out of the unfolded net, since " + why,
	}}
}

// spread extends each marking in every way by count tokens on the places. It stops once there are too many.
func spread(markings []cpn.FinalMarking, places []string, count int) []cpn.FinalMarking {
	if count == 0 {
		return markings
	}
	var all []cpn.FinalMarking
	for i, place := range places {
		for here := count; here > 0 && len(all) <= mostFinalMarkings; here-- {
			var extended []cpn.FinalMarking
			for _, marking := range markings {
				extended = append(extended, append(slices.Clip(marking), cpn.FinalTokens{Place: place, Count: here}))
			}
			all = append(all, spread(extended, places[i+1:], count-here)...)
			if i == len(places)-1 || len(markings) == 0 {
				break
			}
		}
	}
	return all
}
