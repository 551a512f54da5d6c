package configure

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

func sameName(drawn, wanted string) bool {
	return drawn == wanted || wanted != "" && cpn.MLName(drawn) == wanted
}

// Names reports whether wanted is a node's name, its ML name, or Page'Name.
func Names(wanted string, page *cpn.Page, name string) bool {
	return sameName(name, wanted) || wanted == cpn.MLName(page.Name)+"'"+cpn.MLName(name)
}

func (e *editor) step(name string) (*cpn.Page, *cpn.Transition, error) {
	return findOne(e.net, "step", name, func(page *cpn.Page) []*cpn.Transition {
		return slices.DeleteFunc(slices.Clone(page.Transitions), func(t *cpn.Transition) bool {
			return t.Substitution != nil || !Names(name, page, t.Name)
		})
	})
}

func (e *editor) place(name string) (*cpn.Place, error) {
	_, place, err := findOne(e.net, "place", name, func(page *cpn.Page) []*cpn.Place {
		return slices.DeleteFunc(slices.Clone(page.Places), func(p *cpn.Place) bool {
			return p.Port != cpn.NoPort || !Names(name, page, p.Name)
		})
	})
	return place, err
}

func findOne[N cpn.Place | cpn.Transition](
	net *cpn.Net, kind, name string, matches func(*cpn.Page) []*N,
) (page *cpn.Page, node *N, err error) {
	for _, p := range net.Pages {
		for _, match := range matches(p) {
			if node != nil {
				return nil, nil, fmt.Errorf("more than one %s is called %s: write Page'%s", kind, name, name)
			}
			page, node = p, match
		}
	}
	if node == nil {
		return nil, nil, fmt.Errorf("there is no %s %s", kind, name)
	}
	return page, node, nil
}

func placeName(page *cpn.Page, arc *cpn.Arc) string {
	for _, p := range page.Places {
		if p.ID == arc.Place {
			return p.Name
		}
	}
	return ""
}
