package engine

import "github.com/cpnx/cpnx/internal/check"

// FindPlaces returns the places that a name fits, or an error if there is none. The name may be as drawn, as in
// reports, Page'Name, Page'Name with an instance number, or an ID.
func (n *Net) FindPlaces(name string) ([]*Place, error) {
	return find(n.compiled.Checked.PlaceDirectory(), n.places, name)
}

// FindTransitions is like [Net.FindPlaces].
func (n *Net) FindTransitions(name string) ([]*Transition, error) {
	return find(n.compiled.Checked.TransitionDirectory(), n.transitions, name)
}

func find[Node any](directory *check.Directory, all []*Node, name string) (found []*Node, err error) {
	indexes, err := directory.All(name)
	for _, i := range indexes {
		found = append(found, all[i])
	}
	return found, err
}

// Place returns the first instance of the place with the given ID, or else the one place of that name, or else nil.
// [Net.FindPlaces] gives an error in place of nil.
func (n *Net) Place(id string) *Place {
	if p := n.placeByID[id]; p != nil {
		return p
	}
	return only(n.FindPlaces(id))
}

// Transition is like [Net.Place].
func (n *Net) Transition(id string) *Transition {
	if t := n.byID[id]; t != nil {
		return t
	}
	return only(n.FindTransitions(id))
}

func only[Node any](found []*Node, _ error) *Node {
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// has reports whether p is a place of this net, or of another compilation of its source.
func (n *Net) has(p *Place) bool {
	return p != nil && p.Index >= 0 && p.Index < len(n.places) && len(p.Instances) > 0 &&
		n.places[p.Index].Instances[0].Node == p.Instances[0].Node
}
