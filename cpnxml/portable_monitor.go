package cpnxml

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/mlname"
)

const codeRefusedMonitor = "refused-monitor"

var structureName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_']*$`)

// monitors holds each monitor's name, nodes and options to the rules of CPN Tools' editor.
func (f *findings) monitors(checked *check.Net) {
	net := checked.Source
	if len(net.Monitors) == 0 {
		return
	}
	nodes := watchableNodes(checked)
	timed := slices.ContainsFunc(checked.Places, func(p *check.Place) bool {
		return p.PlaceDecl != nil && p.ColorSet.Timed
	})
	taken := map[string]bool{}
	for m := range net.AllMonitors() {
		refuse := func(message, fix string) { f.add(cpn.Error, codeRefusedMonitor, m.Locate(), message, fix) }
		name := m.MLName()
		if !structureName.MatchString(name) || mlname.IsReserved(name) {
			refuse(fmt.Sprintf("CPN Tools names a structure after it, and %q is no identifier", name), "rename it")
		} else if taken[name] {
			refuse(fmt.Sprintf("an earlier monitor is also known as %s", name), "rename it")
		}
		taken[name] = true
		if m.Kind == cpn.DataCollector && m.Timed && !timed {
			refuse("CPN Tools allows timed statistics only where a place has a timed colour set", "make it untimed")
		}
		if problem := judgeNodes(m, nodes); problem != "" {
			refuse(problem, "choose other nodes")
		}
	}
}

// watchable is a place or transition on one page instance.
type watchable struct {
	where      cpn.Location
	place      *check.Place
	transition *cpn.Transition
}

func watchableNodes(checked *check.Net) map[string]watchable {
	nodes := map[string]watchable{}
	key := func(id string, instance *check.PageInstance) string {
		var via []string
		for ; instance.Parent != nil; instance = instance.Parent {
			via = append(via, instance.Via.ID)
		}
		slices.Reverse(via)
		return site{id, via}.key()
	}
	for _, place := range checked.Places {
		for _, m := range place.Members {
			nodes[key(m.Node.ID, m.PageInstance)] = watchable{where: m.Page.LocatePlace(m.Node), place: place}
		}
	}
	for _, instance := range checked.Pages {
		for _, t := range instance.Page.Transitions {
			nodes[key(t.ID, instance)] = watchable{where: instance.Page.LocateTransition(t), transition: t}
		}
	}
	return nodes
}

// judgeNodes says what is wrong with the nodes of a monitor, if anything.
func judgeNodes(m *cpn.Monitor, nodes map[string]watchable) string {
	places := map[*check.Place]watchable{}
	transitions := 0
	for _, member := range m.Nodes {
		n, exists := nodes[site{member.ID, member.Via}.key()]
		earlier, repeated := places[n.place]
		switch {
		case !exists:
			return fmt.Sprintf("its node %q does not exist on that page instance", member.ID)
		case n.transition != nil && n.transition.Substitution != nil:
			return n.where.Node + " is a substitution transition, which never fires"
		case n.transition != nil:
			transitions++
		case repeated:
			return fmt.Sprintf("%s and %s are one place, by a port or a fusion set", earlier.where.Node, n.where.Node)
		default:
			places[n.place] = n
		}
	}
	switch m.Kind {
	case cpn.MarkingSize, cpn.ListLength, cpn.PlaceContent:
		if len(places) != 1 {
			return fmt.Sprintf("a %s monitor needs one place, and it has %d", m.Kind, len(places))
		}
	case cpn.CountOccurrences, cpn.TransitionEnabled:
		if transitions != 1 {
			return fmt.Sprintf("a %s monitor needs one transition, and it has %d", m.Kind, transitions)
		}
	}
	return ""
}
