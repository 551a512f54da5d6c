package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// instance is a place or transition as drawn, on one instance of its page.
type instance struct {
	index  int // in the flattened net
	number int
	id     string
	// qualified is Page'Name.
	qualified string
}

// directory finds the places, or the transitions, of a net.
type directory struct {
	kind         string
	byName, byID map[string][]instance
}

func newDirectories(net *engine.Net) (places, transitions directory) {
	places = directory{"place", map[string][]instance{}, map[string][]instance{}}
	transitions = directory{"transition", map[string][]instance{}, map[string][]instance{}}
	for _, p := range net.Places() {
		for _, drawn := range p.Instances {
			places.add(instance{index: p.Index, number: drawn.Number, id: drawn.Node.ID}, drawn.Page, drawn.Node.Name, drawn.Node.Original)
		}
	}
	for _, t := range net.Transitions() {
		transitions.add(instance{index: t.Index, number: t.Number, id: t.Node.ID}, t.Page, t.Node.Name, t.Node.Original)
	}
	return places, transitions
}

func (d directory) add(node instance, page *cpn.Page, name string, original cpn.Original) {
	short := cmp.Or(cpn.MLName(name), node.id)
	node.qualified = cmp.Or(cpn.MLName(page.Name), page.ID) + "'" + short
	names := []string{strings.Join(strings.Fields(name), " "), short, node.qualified, fmt.Sprint(node.qualified, " ", node.number)}
	if original.Name != nil {
		names = append(names, *original.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.byName[name] = append(d.byName[name], node)
	}
	if original.ID != nil {
		d.byID[*original.ID] = append(d.byID[*original.ID], node)
	}
	d.byID[node.id] = append(d.byID[node.id], node)
}

func (d directory) knows(name string) bool { return d.byName[name] != nil || d.byID[name] != nil }

// find returns the sorted indexes of all instances of the node with the given name, or else with that ID.
func (d directory) find(name string) ([]int, error) {
	found, err := d.instances(name)
	return indexes(found), err
}

// findID is find for files that name nodes by their IDs.
func (d directory) findID(id string) ([]int, error) {
	if found := d.byID[id]; found != nil {
		return indexes(found), nil
	}
	return d.find(id)
}

func (d directory) instances(name string) ([]instance, error) {
	found := d.byName[name]
	if found == nil {
		found = d.byID[name]
	}
	if found == nil {
		return nil, fmt.Errorf("the net has no %s %q", d.kind, name)
	}
	// Ports, sockets and fusion places of one name are one place. Any others leave a choice.
	first := indexes(slices.DeleteFunc(slices.Clone(found), func(i instance) bool { return i.id != found[0].id }))
	for _, other := range found {
		if _, same := slices.BinarySearch(first, other.index); same {
			continue
		}
		if other.qualified == found[0].qualified {
			return nil, fmt.Errorf("several %ss are named %q: give an id, such as %q or %q", d.kind, name, found[0].id, other.id)
		}
		return nil, fmt.Errorf("several %ss are named %q: say which, as in %s or %s", d.kind, name, found[0].qualified, other.qualified)
	}
	return found, nil
}

func indexes(instances []instance) []int {
	all := make([]int, len(instances))
	for i, found := range instances {
		all[i] = found.index
	}
	slices.Sort(all)
	return slices.Compact(all)
}
