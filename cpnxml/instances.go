package cpnxml

import "github.com/cpnx/cpnx/cpn"

// treeBuilder completes an instance tree. What is right in the stored one keeps its place and its ids.
type treeBuilder struct {
	pages   map[string]*cpn.Page
	ids     *idPool
	limit   int
	count   int
	open    map[*cpn.Page]bool // the pages above the one being built, which end a recursive hierarchy
	reached map[*cpn.Page]bool
	// substitutes holds each page's substitution transitions that have a subpage.
	substitutes map[*cpn.Page][]*cpn.Transition
	changed     bool
}

// completeInstances makes the instance tree agree with the hierarchy, and reports whether it had to change.
func completeInstances(net *cpn.Net, ids *idPool, limits cpn.Limits) (changed bool, err error) {
	b := &treeBuilder{
		pages: pagesByID(net), ids: ids, limit: limits.OrDefaults().Instances,
		open: map[*cpn.Page]bool{}, reached: map[*cpn.Page]bool{}, substitutes: map[*cpn.Page][]*cpn.Transition{},
	}
	isSubpage := map[*cpn.Page]bool{}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			if t.Substitution != nil && b.pages[t.Substitution.Subpage] != nil {
				b.substitutes[page] = append(b.substitutes[page], t)
				isSubpage[b.pages[t.Substitution.Subpage]] = true
			}
		}
	}
	tops := []*cpn.Instance{}
	for _, stored := range net.Instances {
		if page := b.pages[stored.Page]; page != nil {
			tops = append(tops, b.build(stored, page))
		} else {
			b.changed = true
		}
	}
	// The second round is for pages that lie only below themselves, which would be lost on saving.
	for _, subpagesToo := range []bool{false, true} {
		for _, page := range net.Pages {
			if b.pages[page.ID] == page && !b.reached[page] && (subpagesToo || !isSubpage[page]) {
				tops, b.changed = append(tops, b.build(&cpn.Instance{Page: page.ID}, page)), true
			}
		}
	}
	if b.count > b.limit {
		return false, &cpn.LimitError{What: "page instances", Limit: int64(b.limit), Flag: "max-instances"}
	}
	net.Instances = tops
	return b.changed, nil
}

func (b *treeBuilder) build(stored *cpn.Instance, page *cpn.Page) *cpn.Instance {
	built := &cpn.Instance{ID: stored.ID, Page: stored.Page, Transition: stored.Transition}
	if built.ID == "" {
		built.ID = b.ids.fresh()
	}
	b.reached[page] = true
	b.count++
	if b.count > b.limit || b.open[page] {
		return built
	}
	b.open[page] = true
	defer delete(b.open, page)
	missing := map[string]*cpn.Page{}
	for _, t := range b.substitutes[page] {
		missing[t.ID] = b.pages[t.Substitution.Subpage]
	}
	add := func(child *cpn.Instance) bool {
		subpage := missing[child.Transition]
		delete(missing, child.Transition)
		if subpage != nil {
			built.Children = append(built.Children, b.build(child, subpage))
		}
		return subpage != nil
	}
	for _, child := range stored.Children {
		if !add(child) {
			b.changed = true
		}
	}
	for _, t := range b.substitutes[page] {
		if add(&cpn.Instance{Transition: t.ID}) {
			b.changed = true
		}
	}
	return built
}
