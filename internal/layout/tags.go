package layout

import (
	"math"

	"github.com/cpnx/cpnx/cpn"
)

// Tags knows the texts of the small boxes that mark ports, fusion places and substitution transitions.
type Tags struct {
	fusionOf, pageNames map[string]string
}

// TagsOf collects the tags of a net.
func TagsOf(net *cpn.Net) Tags {
	tags := Tags{map[string]string{}, map[string]string{}}
	for _, fusion := range net.Fusions {
		for _, place := range fusion.Places {
			tags.fusionOf[place] = fusion.Name
		}
	}
	for _, page := range net.Pages {
		tags.pageNames[page.ID] = page.Name
	}
	return tags
}

// OfPlace returns the kind of port or the name of the fusion set, and is empty on other places.
func (t Tags) OfPlace(p *cpn.Place) string {
	if p.Port != cpn.NoPort {
		return string(p.Port)
	}
	return t.fusionOf[p.ID]
}

// OfTransition returns the name of the subpage, and is empty on ordinary transitions.
func (t Tags) OfTransition(transition *cpn.Transition) string {
	if transition.Substitution == nil {
		return ""
	}
	return t.pageNames[transition.Substitution.Subpage]
}

// TagBox returns the room that a layout keeps for a node's tag: at its lower left, clear of the arcs that leave
// straight down or sideways.
func TagBox(node Box, tag string) Box { return tagSize(tag).tagOn(node) }

func tagSize(tag string) Size {
	if text := TextSize(tag); text.H > 0 {
		return Size{even(text.W*TagScale + 6), even(text.H*TagScale + 2)}
	}
	return Size{}
}

func (s Size) tagOn(node Box) Box {
	right := math.Round(node.Left + node.Size().W/4)
	return Box{right - s.W, node.Bottom + 3 - s.H, right, node.Bottom + 3}
}
