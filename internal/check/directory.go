package check

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Instance is a place or transition as drawn, on one instance of its page.
type Instance struct {
	// Index is that of the place or transition in the flattened net, and Number that of the page instance.
	Index, Number int

	id string
	// qualified is Page'Name.
	qualified string
}

// Directory finds the places, or the transitions, of a net by any name that a user may know: as drawn, as shown, as
// CPN Tools has it, with the page, with the page and the instance, or by ID.
type Directory struct {
	// Kind is "place" or "transition".
	Kind         string
	byName, byID map[string][]Instance
}

func newDirectory(kind string) *Directory {
	return &Directory{kind, map[string][]Instance{}, map[string][]Instance{}}
}

// PlaceDirectory returns the directory of the places.
func (n *Net) PlaceDirectory() *Directory {
	n.directories.Do(n.fillDirectories)
	return n.places
}

// TransitionDirectory returns the directory of the transitions.
func (n *Net) TransitionDirectory() *Directory {
	n.directories.Do(n.fillDirectories)
	return n.transitions
}

func (n *Net) fillDirectories() {
	n.places, n.transitions = newDirectory("place"), newDirectory("transition")
	n.listPlaces(n.places)
	for _, t := range n.Transitions {
		node := Instance{Index: t.Index, Number: t.Page.Number, id: t.Node.ID}
		n.transitions.add(node, t.Page, t.Node.Name, t.Page.TransitionName(t.Node), t.Node.Original)
	}
}

func (n *Net) listPlaces(d *Directory) {
	for _, p := range n.Places {
		for _, m := range p.Members {
			node := Instance{Index: p.Index, Number: m.Number, id: m.Node.ID}
			d.add(node, m.PageInstance, m.Node.Name, m.PlaceName(m.Node), m.Node.Original)
		}
	}
}

func (d *Directory) add(node Instance, page *PageInstance, drawn, shown string, original cpn.Original) {
	node.qualified = page.Name + "'" + shown
	inML := cmp.Or(cpn.MLName(drawn), node.id)
	qualifiedInML := cmp.Or(cpn.MLName(page.Page.Name), page.Page.ID) + "'" + inML
	names := []string{phrase.OneLine(drawn), shown, inML}
	for _, qualified := range []string{node.qualified, qualifiedInML} {
		names = append(names, qualified, fmt.Sprint(qualified, " ", node.Number))
	}
	if original.Name != nil {
		names = append(names, phrase.OneLine(*original.Name))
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

// Names yields the names of the nodes, in no fixed order.
func (d *Directory) Names() iter.Seq[string] { return maps.Keys(d.byName) }

// Knows reports whether any node has the name or ID.
func (d *Directory) Knows(name string) bool { return d.fitting(name) != nil }

func (d *Directory) fitting(name string) []Instance {
	if found := d.byName[phrase.OneLine(name)]; found != nil {
		return found
	}
	return d.byID[name]
}

// All returns the sorted indexes of all nodes with the given name, or else with that ID. It fails if there is none.
func (d *Directory) All(name string) ([]int, error) {
	if !d.Knows(name) {
		return nil, fmt.Errorf("the net has no %s %q", d.Kind, name)
	}
	return indexes(d.fitting(name)), nil
}

// Find is like [Directory.All], and also fails if they are not the instances of one node.
func (d *Directory) Find(name string) ([]int, error) {
	found, err := d.Instances(name)
	return indexes(found), err
}

// FindID is [Directory.Find] for files that name nodes by their IDs.
func (d *Directory) FindID(id string) ([]int, error) {
	if found := d.byID[id]; found != nil {
		return indexes(found), nil
	}
	return d.Find(id)
}

// Instances is [Directory.Find] with the numbers of the page instances.
func (d *Directory) Instances(name string) ([]Instance, error) {
	if _, err := d.All(name); err != nil {
		return nil, err
	}
	found := d.fitting(name)
	// Ports, sockets and fusion places of one name are one place. Any others leave a choice.
	first := indexes(slices.DeleteFunc(slices.Clone(found), func(i Instance) bool { return i.id != found[0].id }))
	for _, other := range found {
		if _, same := slices.BinarySearch(first, other.Index); same {
			continue
		}
		advice := fmt.Sprintf("say which, as in %s or %s", found[0].qualified, other.qualified)
		if other.qualified == found[0].qualified {
			advice = fmt.Sprintf("give an id, such as %q or %q", found[0].id, other.id)
		}
		return nil, fmt.Errorf("several %ss are named %q: %s", d.Kind, name, advice)
	}
	return found, nil
}

func indexes(instances []Instance) []int {
	all := make([]int, len(instances))
	for i, found := range instances {
		all[i] = found.Index
	}
	slices.Sort(all)
	return slices.Compact(all)
}
