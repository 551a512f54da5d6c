package check

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// partition is a union-find structure in which the smallest member stands for its class.
type partition []int

func (p partition) find(i int) int {
	for p[i] != i {
		p[i] = p[p[i]]
		i = p[i]
	}
	return i
}

func (p partition) join(a, b int) {
	a, b = p.find(a), p.find(b)
	p[max(a, b)] = min(a, b)
}

// drawnPlace is a place with its page.
type drawnPlace struct {
	page *cpn.Page
	node *cpn.Place
}

// mergePlaces makes one [Place] of each class of place instances.
func (c *checker) mergePlaces() {
	drawn := 0
	for _, page := range c.Source.Pages {
		drawn += len(page.Places)
	}
	c.placeIndex = make(map[*cpn.Place]int, drawn)
	onPage, anywhere := map[*cpn.Page]map[string]*cpn.Place{}, make(map[string]drawnPlace, drawn)
	for _, page := range c.Source.Pages {
		onPage[page] = placesByID(page)
		for i, place := range page.Places {
			c.placeIndex[place], anywhere[place.ID] = i, drawnPlace{page, place}
		}
	}
	members := make([]Member, 0, drawn)
	instances := map[*cpn.Page][]*PageInstance{}
	for _, instance := range c.Pages {
		instance.firstPlace, instances[instance.Page] = len(members), append(instances[instance.Page], instance)
		for _, place := range instance.Page.Places {
			members = append(members, Member{instance, place})
		}
	}
	classes := make(partition, len(members))
	for i := range classes {
		classes[i] = i
	}
	c.joinPorts(classes, onPage)
	for _, fusion := range c.Source.Fusions {
		first := -1
		for _, id := range fusion.Places {
			place := anywhere[id] // CPN Tools too ignores a member that does not exist
			for _, instance := range instances[place.page] {
				if first < 0 {
					first = c.number(instance, place.node)
				}
				classes.join(first, c.number(instance, place.node))
			}
		}
	}
	c.placeOf = make([]*Place, len(members))
	for i, member := range members {
		if c.placeOf[i] = c.placeOf[classes.find(i)]; c.placeOf[i] == nil {
			c.placeOf[i] = &Place{Index: len(c.Places)}
			c.Places = append(c.Places, c.placeOf[i])
		}
		c.placeOf[i].Members = append(c.placeOf[i].Members, member)
	}
}

func placesByID(page *cpn.Page) map[string]*cpn.Place {
	places := make(map[string]*cpn.Place, len(page.Places))
	for _, place := range page.Places {
		places[place.ID] = place
	}
	return places
}

// number returns the position of a place instance among all.
func (c *checker) number(instance *PageInstance, place *cpn.Place) int {
	return instance.firstPlace + c.placeIndex[place]
}

func (c *checker) joinPorts(classes partition, onPage map[*cpn.Page]map[string]*cpn.Place) {
	for _, instance := range c.Pages {
		if instance.Parent == nil {
			continue
		}
		assigned := map[*cpn.Place]bool{}
		for _, pair := range slices.Backward(instance.Via.Substitution.Ports) {
			port, socket := onPage[instance.Page][pair.Port], onPage[instance.Parent.Page][pair.Socket]
			where := instance.Parent.Page.LocateTransition
			switch {
			case port != nil && socket != nil && !assigned[port]:
				assigned[port] = true
				classes.join(c.number(instance, port), c.number(instance.Parent, socket))
			case instance.Parent.Number > 1: // it has been said
			case port == nil || socket == nil:
				c.warnf(where(instance.Via), "dangling-reference",
					"the port %q and socket %q are not both there, so their assignment is ignored", pair.Port,
					pair.Socket)
			case classes.find(c.number(instance, port)) != classes.find(c.number(instance.Parent, socket)):
				c.warnf(where(instance.Via), "port-reassigned",
					"the port %q has several sockets; as in CPN Tools the last one counts, and %q is ignored",
					port.Name, socket.Name)
			}
		}
	}
}
