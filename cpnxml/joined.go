package cpnxml

import (
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
)

// CPN Tools asks more than cpnx of the places that ports and fusion sets join.

// speltMarking is the initial marking as the editor sends it to the simulator.
func speltMarking(place *cpn.Place) string {
	if isUnit(place) {
		return unitTokens(place.InitialMarking.Text)
	}
	return place.InitialMarking.Text
}

// markFusedPlaces gives the chosen fusion places that have no initial marking that of their set, and returns them.
func markFusedPlaces(net *cpn.Net, chosen func(*cpn.Place) bool) map[*cpn.Place]bool {
	marked := map[*cpn.Place]bool{}
	for place, lender := range check.MarkingLenders(net) {
		if chosen(place) {
			place.InitialMarking.Text = speltMarking(lender)
			marked[place] = true
		}
	}
	return marked
}

func (f *findings) fusedMarkings(net *cpn.Net) {
	squeezed := func(place *cpn.Place) string { return strings.Join(strings.Fields(speltMarking(place)), "") }
	unlike := map[*cpn.Place]*cpn.Place{}
	for _, members := range check.FusionSets(net) {
		for _, place := range members {
			if squeezed(place) != squeezed(members[0]) {
				unlike[place] = members[0]
			}
		}
	}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			if first := unlike[place]; first != nil {
				f.add(cpn.Error, codeFusedMarking, page.LocatePlace(place),
					fmt.Sprintf("CPN Tools wants the initial marking of %q on each place of its fusion set", first.Name),
					"write the same on all of them; convert --repair fills in those that have none")
			}
		}
	}
}

func (f *findings) joinedColorSets(checked *check.Net) {
	const code = "color-set-mismatch"
	reported := map[string]bool{}
	for _, d := range f.list {
		if d.Code == code {
			reported[d.Where.ID] = true
		}
	}
	for _, place := range checked.Places {
		first := place.Members[0]
		for _, member := range place.Members[1:] {
			a, b := checked.Decls[first.Node], checked.Decls[member.Node]
			if a == nil || b == nil || reported[member.Node.ID] || check.Aliases(a.ColorSet, b.ColorSet) {
				continue
			}
			reported[member.Node.ID] = true
			f.add(cpn.Error, code, member.Page.LocatePlace(member.Node),
				fmt.Sprintf("CPN Tools does not join its colour set %s with %s of %s",
					b.ColorSet.Name, a.ColorSet.Name, first.Page.LocatePlace(first.Node)),
				"give both the same colour set")
		}
	}
}
