package cpntext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// The functions that find an object report why they cannot, and then return nil. They take nil for a page that was
// not found.

const codeUnknown = "unknown-name"

func (r *reader) pageNamed(n name) *page {
	p := r.byName[n.text]
	if p == nil {
		r.report(n, codeUnknown, fmt.Sprintf("there is no page %q", n.text), "")
	}
	return p
}

func (r *reader) node(p *page, n name) *node {
	if p == nil {
		return nil
	}
	found := p.byName[n.text]
	if found == nil {
		r.report(n, codeUnknown, fmt.Sprintf("the page %q has no place or transition %q", p.handle, n.text),
			r.hintForNode(p, n.text))
	}
	return found
}

func (r *reader) hintForNode(p *page, text string) string {
	if len(r.faults) > mostShown {
		return ""
	}
	for _, n := range p.nodes {
		if isNear(n.handle.text, text) {
			return "did you mean " + spell(n.handle.text) + "?"
		}
	}
	return fmt.Sprintf("declare it with place %s, or transition %[1]s", spell(text))
}

// isNear reports whether two long names differ only in case and in one slip of the hand.
func isNear(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	long := min(len(a), len(b)) > 3
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return a == b || long && (max(len(a), len(b)) == 1 || swapped)
}

func (r *reader) placeNamed(p *page, n name) *node {
	found := r.node(p, n)
	if found != nil && found.place == nil {
		r.report(n, codeUnknown, fmt.Sprintf("%q is a transition, and a place is needed here", n.text), "")
		return nil
	}
	return found
}

// placeAt finds a place on the given page, or on the one that its path names.
func (r *reader) placeAt(p *page, path []name) *node {
	switch len(path) {
	case 1:
		return r.placeNamed(p, path[0])
	case 2:
		return r.placeNamed(r.pageNamed(path[0]), path[1])
	}
	r.report(path[2], "syntax-error", "a place is written as Page.Place here, which stands for all its instances", "")
	return nil
}

// descend follows substitution transitions down from a page, and returns their ids and the page that they lead to.
func (r *reader) descend(p *page, steps []name) ([]string, *page) {
	var via []string
	for _, step := range steps {
		n := r.node(p, step)
		if n == nil {
			return nil, nil
		}
		if n.subpage == nil {
			r.report(step, codeUnknown, fmt.Sprintf("%q has no subpage", step.text), "")
			return nil, nil
		}
		via = append(via, n.transition.ID)
		p = n.subpage
	}
	return via, p
}

// monitored finds a node on a page instance. Its path starts at a top page, or at a page that has one instance.
func (r *reader) monitored(here *page, path []name) (cpn.MonitoredNode, *node) {
	start := here
	steps := path[:len(path)-1]
	if len(steps) > 0 {
		start, steps = r.pageNamed(path[0]), steps[1:]
	}
	via, on := r.descend(start, steps)
	n := r.node(on, path[len(path)-1])
	if n == nil {
		return cpn.MonitoredNode{}, nil
	}
	var above []string
	for p := start; len(p.uses) > 0 && !r.listedTops[p]; p = p.uses[0].page {
		if len(p.uses) > 1 || len(above) > len(r.pages) {
			r.report(path[0], "ambiguous-name", fmt.Sprintf("the page %q has several instances", start.handle),
				"name the top page and each substitution transition on the way down, as in Top.Left.Queue")
			return cpn.MonitoredNode{}, nil
		}
		above = append(above, p.uses[0].transition.ID)
	}
	slices.Reverse(above)
	return cpn.MonitoredNode{ID: *n.id(), Via: append(above, via...)}, n
}

// instances reads the order of page instances.
func (r *reader) instances(c *cursor) {
	paths := list(c, "a page", c.path)
	c.finish("put commas between the instances")
	if c.failed {
		return
	}
	r.later(stageInstances, func() {
		type child struct {
			parent *cpn.Instance
			id     string
		}
		root := &cpn.Instance{}
		made := map[child]*cpn.Instance{}
		under := func(parent *cpn.Instance, instance cpn.Instance) *cpn.Instance {
			key := child{parent, instance.Page + instance.Transition}
			if made[key] == nil {
				made[key] = &instance
				parent.Children = append(parent.Children, &instance)
			}
			return made[key]
		}
		for _, path := range paths {
			top := r.pageNamed(path[0])
			via, end := r.descend(top, path[1:])
			if end == nil {
				continue
			}
			r.listedTops[top] = true
			at := under(root, cpn.Instance{Page: top.ID})
			for _, id := range via {
				at = under(at, cpn.Instance{Transition: id})
			}
		}
		r.net.Instances = root.Children
	})
}

// freeID returns the wanted id, with a number after it if it is taken.
func (r *reader) freeID(wanted string) string {
	id := wanted
	for n := 2; r.ids[id] || id == ""; n++ {
		id = wanted + "_" + strconv.Itoa(n)
	}
	r.ids[id] = true
	return id
}

// giveIDs makes the ids of pages and nodes from their names, so that other tools show something readable.
func (r *reader) giveIDs() {
	for i, p := range r.pages {
		for _, n := range p.nodes {
			if *n.id() == "" && p.byName[n.handle.text] == n {
				*n.id() = r.freeID(usualID(i, p.handle, n.handle.text))
			}
		}
	}
	for _, p := range r.pages {
		if r.byName[p.handle] == p {
			p.ID = r.freeID("page." + p.handle)
		}
	}
}

// numberTheRest gives ids to the objects that nothing refers to.
func (r *reader) numberTheRest() {
	counts := map[string]int{}
	next := func(kind string) string {
		counts[kind]++
		return r.freeID(kind + strconv.Itoa(counts[kind]))
	}
	var declarations func([]*cpn.Declaration)
	declarations = func(list []*cpn.Declaration) {
		for _, d := range list {
			d.ID = next("declaration")
			declarations(d.Children)
		}
	}
	declarations(r.net.Declarations)
	for _, p := range r.pages {
		for _, arc := range p.Arcs {
			arc.ID = next("arc")
		}
		for _, note := range p.Notes {
			note.ID = next("note")
		}
	}
	for _, fusion := range r.net.Fusions {
		fusion.ID = next("fusion")
	}
	for m := range r.net.AllMonitors() {
		m.ID = next("monitor")
	}
}
