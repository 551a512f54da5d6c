package cpnxml

import "github.com/cpnx/cpnx/cpn"

// finalTokens is [cpn.FinalTokens] as the data block spells it.
type finalTokens struct {
	Place string `json:"place"`
	Count int    `json:"count"`
}

// storeMining notes the net's final markings and silent transitions, and reports whether it has any.
func (p *objectData) storeMining(net *cpn.Net) bool {
	for _, marking := range net.FinalMarkings {
		stored := []finalTokens{}
		for _, tokens := range marking {
			stored = append(stored, finalTokens(tokens))
		}
		p.Final = append(p.Final, stored)
	}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			if t.Silent {
				p.Silent = append(p.Silent, t.ID)
			}
		}
	}
	return len(p.Final)+len(p.Silent) > 0
}

// restoreMining keeps a final marking whole even if the user has deleted one of its places, so that checking finds out.
func (p objectData) restoreMining(net *cpn.Net) {
	for _, stored := range p.Final {
		var marking cpn.FinalMarking
		for _, tokens := range stored {
			marking = append(marking, cpn.FinalTokens(tokens))
		}
		net.FinalMarkings = append(net.FinalMarkings, marking)
	}
	silent := map[string]bool{}
	for _, id := range p.Silent {
		silent[id] = true
	}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			t.Silent = silent[t.ID]
		}
	}
}
