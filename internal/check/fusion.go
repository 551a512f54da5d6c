package check

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// FusionSets returns the members of each fusion set that exist.
func FusionSets(net *cpn.Net) (sets [][]*cpn.Place) {
	if len(net.Fusions) == 0 {
		return nil
	}
	places := map[string]*cpn.Place{}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			places[place.ID] = place
		}
	}
	for _, fusion := range net.Fusions {
		var members []*cpn.Place
		for _, id := range fusion.Places {
			if places[id] != nil {
				members = append(members, places[id])
			}
		}
		sets = append(sets, members)
	}
	return sets
}

// MarkingLenders gives, for a fusion place without an initial marking, the member whose marking it has. A set whose
// markings are written in several ways is left out.
func MarkingLenders(net *cpn.Net) map[*cpn.Place]*cpn.Place {
	lenders := map[*cpn.Place]*cpn.Place{}
	unmarked := func(place *cpn.Place) bool { return absent(place.InitialMarking.Text, "INIT MARK") }
	for _, members := range FusionSets(net) {
		marked := slices.DeleteFunc(slices.Clone(members), func(place *cpn.Place) bool {
			return unmarked(place) || place.Port != cpn.NoPort
		})
		marked = slices.CompactFunc(marked, func(a, b *cpn.Place) bool {
			return strings.TrimSpace(a.InitialMarking.Text) == strings.TrimSpace(b.InitialMarking.Text)
		})
		for _, place := range members {
			if len(marked) == 1 && unmarked(place) {
				lenders[place] = marked[0]
			}
		}
	}
	return lenders
}
