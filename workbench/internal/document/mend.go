package document

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// mend makes what refers to pages and nodes follow the edits: the instance tree, monitors, and kept XML.
func (d *draft) mend(before *cpn.Net, limits cpn.Limits) error {
	old := indexOf(before)
	d.objects = indexOf(d.net)
	if !slices.Equal(hierarchyOf(before), hierarchyOf(d.net)) {
		if err := d.mendInstances(limits); err != nil {
			return err
		}
	}
	if len(d.net.Monitors) > 0 {
		if err := d.mendMonitors(old, limits); err != nil {
			return err
		}
	}
	d.mendKept(before, old)
	return nil
}

// hierarchyOf lists all that the instance tree depends on.
func hierarchyOf(net *cpn.Net) []string {
	var ids []string
	for _, page := range net.Pages {
		ids = append(ids, page.ID)
		for _, t := range page.Transitions {
			if t.Substitution != nil {
				ids = append(ids, t.ID, t.Substitution.Subpage)
			}
		}
	}
	return ids
}

// mendInstances makes a stored tree agree with the hierarchy. What is still right keeps its order and its ids.
func (d *draft) mendInstances(limits cpn.Limits) error {
	if d.net.Instances == nil {
		return nil
	}
	unordered := *d.net
	unordered.Instances = nil
	flat, err := check.Flatten(&unordered, limits)
	if err != nil {
		return err
	}
	below := map[*check.PageInstance][]*check.PageInstance{}
	for _, instance := range flat.Pages {
		below[instance.Parent] = append(below[instance.Parent], instance)
	}
	var build func(parent *check.PageInstance, stored []*cpn.Instance) []*cpn.Instance
	build = func(parent *check.PageInstance, stored []*cpn.Instance) []*cpn.Instance {
		kept := make([]*cpn.Instance, len(stored))
		for _, wanted := range below[parent] {
			instance := &cpn.Instance{Page: wanted.Page.ID}
			if parent != nil {
				instance = &cpn.Instance{Transition: wanted.Via.ID}
			}
			at := slices.IndexFunc(stored, func(s *cpn.Instance) bool {
				return s.Page == instance.Page && s.Transition == instance.Transition
			})
			if at >= 0 {
				instance, kept[at] = stored[at], stored[at]
			} else {
				instance.ID = d.freshID()
				kept = append(kept, instance)
			}
			instance.Children = build(wanted, instance.Children)
		}
		return slices.DeleteFunc(kept, func(instance *cpn.Instance) bool { return instance == nil })
	}
	d.net.Instances = build(nil, d.net.Instances)
	return nil
}

// mendMonitors finds each watched node again, and drops a monitor that has lost them all.
func (d *draft) mendMonitors(old index, limits cpn.Limits) error {
	flat, err := check.Flatten(d.net, limits)
	if err != nil {
		return err
	}
	paths := map[*cpn.Page][][]string{}
	pathOf := map[*check.PageInstance][]string{}
	for _, instance := range flat.Pages {
		if instance.Parent != nil {
			pathOf[instance] = append(slices.Clone(pathOf[instance.Parent]), instance.Via.ID)
		}
		paths[instance.Page] = append(paths[instance.Page], pathOf[instance])
	}
	d.net.Monitors = deleteMonitors(d.net.Monitors, func(m *cpn.Monitor) bool {
		var nodes []cpn.MonitoredNode
		for _, n := range m.Nodes {
			now, was := d.objects[n.ID], old[n.ID]
			if was.isNode() && !now.isNode() || now.transition != nil && now.transition.Substitution != nil {
				continue
			}
			if was.transition != nil && now.transition != nil {
				renameInCode(m, constructor(was), constructor(now))
			}
			n.Via = closestPath(n.Via, paths[now.page])
			same := func(other cpn.MonitoredNode) bool { return other.ID == n.ID && slices.Equal(other.Via, n.Via) }
			if !slices.ContainsFunc(nodes, same) {
				nodes = append(nodes, n)
			}
		}
		lostAll := len(m.Nodes) > 0 && len(nodes) == 0
		m.Nodes = nodes
		return lostAll
	})
	return nil
}

// closestPath returns the first path that shares the most substitution transitions with a former one.
func closestPath(former []string, paths [][]string) []string {
	best, most := former, -1
	for _, path := range paths {
		if slices.Equal(path, former) {
			return former
		}
		shared := 0
		for _, id := range path {
			if slices.Contains(former, id) {
				shared++
			}
		}
		if shared > most {
			best, most = slices.Clone(path), shared
		}
	}
	return best
}

func renameInCode(m *cpn.Monitor, from, to string) {
	if from == to {
		return
	}
	for _, f := range m.Functions() {
		tokens, _ := syntax.Scan(*f.Code)
		for _, token := range slices.Backward(tokens) {
			if token.Text == from {
				*f.Code = (*f.Code)[:token.Start] + to + (*f.Code)[token.End:]
			}
		}
	}
}
