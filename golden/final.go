package golden

import (
	"fmt"

	"github.com/cpnx/cpnx/cpn"
)

// finalMarkings compares them as sets.
func (d *differ) finalMarkings(first, second *cpn.Net, names [2]map[string]string) {
	var keys, shown [2][]string
	for side, net := range [2]*cpn.Net{first, second} {
		for _, marking := range net.FinalMarkings {
			var ids, words []string
			for _, tokens := range marking {
				if tokens.Count != 0 {
					ids = append(ids,
						fmt.Sprint(tokens.Count, " ", inFirst(side, tokens.Place, d.placeIDs, names[side])))
					words = append(words, fmt.Sprintf("%d on %s", tokens.Count, names[side][tokens.Place]))
				}
			}
			keys[side] = append(keys[side], fmt.Sprintf("%q", sortedLines(ids)))
			shown[side] = append(shown[side], fmt.Sprint(words))
		}
	}
	if sortedLines(keys[0]) != sortedLines(keys[1]) {
		d.changed(cpn.Location{Node: "net"}, "final markings", sortedLines(shown[0]), sortedLines(shown[1]))
	}
}
