package check

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// hierarchy is the substitution relation between pages, without the edges that dangle or close a cycle.
type hierarchy struct {
	pages    map[string]*cpn.Page
	subpages map[*cpn.Transition]*cpn.Page
	used     map[*cpn.Page]bool
	numbers  map[*cpn.Page]int
	nodes    int
}

// instantiate lists the page instances, parents first. A stored instance tree fixes the order as far as it goes;
// what it leaves out follows in the order of the file.
func (c *checker) instantiate() error {
	h := c.linkPages()
	var roots []*cpn.Instance
	listed := map[*cpn.Page]bool{}
	for _, stored := range c.Source.Instances {
		if page := h.pages[stored.Page]; page != nil && !listed[page] {
			listed[page], roots = true, append(roots, stored)
		}
	}
	for _, root := range roots {
		if err := c.expand(h, &PageInstance{Page: h.pages[root.Page]}, root); err != nil {
			return err
		}
	}
	for _, page := range c.Source.Pages {
		if !listed[page] && !h.used[page] {
			if err := c.expand(h, &PageInstance{Page: page}, &cpn.Instance{}); err != nil {
				return err
			}
		}
	}
	c.numberInstances(h)
	c.nameNodes()
	return nil
}

// numberInstances numbers each page's instances as CPN Tools does: by the name of the substitution transition, then
// by the number of its own page instance. A page that is a top page as well has that instance last.
func (c *checker) numberInstances(h *hierarchy) {
	var uses []*PageInstance
	for _, instance := range c.Pages {
		if instance.Parent != nil && instance.Parent.Number == 1 {
			uses = append(uses, instance)
		}
	}
	name := func(use *PageInstance) string { return cpn.MLName(use.Via.Name) }
	slices.SortStableFunc(uses, func(a, b *PageInstance) int { return strings.Compare(name(a), name(b)) })
	offsets, taken := map[*cpn.Transition]int{}, map[*cpn.Page]int{}
	lastName, tied := map[*cpn.Page]string{}, map[*cpn.Page]bool{}
	for _, use := range uses {
		page := use.Page
		tied[page] = tied[page] || taken[page] > 0 && lastName[page] == name(use)
		offsets[use.Via], lastName[page] = taken[page], name(use)
		taken[page] += h.numbers[use.Parent.Page]
	}
	for _, instance := range c.Pages {
		instance.Number = h.numbers[instance.Page]
		if instance.Parent != nil {
			instance.Number = offsets[instance.Via] + instance.Parent.Number
			instance.Tied = tied[instance.Page] || instance.Parent.Tied
		}
	}
}

func (c *checker) linkPages() *hierarchy {
	h := &hierarchy{
		pages:    map[string]*cpn.Page{},
		subpages: map[*cpn.Transition]*cpn.Page{},
		used:     map[*cpn.Page]bool{},
		numbers:  map[*cpn.Page]int{},
	}
	for _, page := range slices.Backward(c.Source.Pages) {
		h.pages[page.ID] = page
	}
	var path []*cpn.Page
	open, done := map[*cpn.Page]bool{}, map[*cpn.Page]bool{}
	var visit func(page *cpn.Page)
	visit = func(page *cpn.Page) {
		if done[page] {
			return
		}
		open[page], path = true, append(path, page)
		for _, t := range page.Transitions {
			if t.Substitution == nil {
				continue
			}
			switch subpage := h.pages[t.Substitution.Subpage]; {
			case subpage == nil:
				c.errorf(page.LocateTransition(t), "dangling-reference", "its subpage %q does not exist",
					t.Substitution.Subpage)
			case open[subpage]:
				c.errorf(page.LocateTransition(t), "recursive-page", "the substitution pages form a cycle: %s",
					describeCycle(path, subpage))
			default:
				h.subpages[t], h.used[subpage] = subpage, true
				visit(subpage)
			}
		}
		open[page] = false
		done[page] = true
		path = path[:len(path)-1]
	}
	for _, page := range c.Source.Pages {
		visit(page)
	}
	return h
}

func describeCycle(path []*cpn.Page, start *cpn.Page) string {
	var names []string
	for _, page := range path[slices.Index(path, start):] {
		names = append(names, page.Name)
	}
	return strings.Join(append(names, start.Name), " > ")
}

func (c *checker) expand(h *hierarchy, instance *PageInstance, stored *cpn.Instance) error {
	page := instance.Page
	if len(c.Pages) == c.Limits.Instances {
		return &cpn.LimitError{What: "page instances", Limit: int64(c.Limits.Instances), Flag: "max-instances"}
	}
	h.numbers[page]++
	if h.numbers[page] > 1 {
		h.nodes += len(page.Places) + len(page.Transitions) + len(page.Arcs)
	}
	if h.nodes > c.Limits.UnfoldedNodes {
		return &cpn.LimitError{
			What: "nodes and arcs in repeated page instances", Limit: int64(c.Limits.UnfoldedNodes),
			Flag: "max-unfolded",
		}
	}
	instance.Number = h.numbers[page] // until numberInstances
	c.Pages = append(c.Pages, instance)

	substitutions := slices.DeleteFunc(slices.Clone(page.Transitions), func(t *cpn.Transition) bool {
		return h.subpages[t] == nil
	})
	fromEnd := map[string]int{} // negative, so that the transitions that are not stored sort last
	for i, child := range stored.Children {
		fromEnd[child.Transition] = i - len(stored.Children)
	}
	slices.SortStableFunc(substitutions, func(a, b *cpn.Transition) int { return fromEnd[a.ID] - fromEnd[b.ID] })
	for _, t := range substitutions {
		child := &cpn.Instance{}
		if at := fromEnd[t.ID]; at < 0 {
			child = stored.Children[len(stored.Children)+at]
		}
		if err := c.expand(h, &PageInstance{Page: h.subpages[t], Parent: instance, Via: t}, child); err != nil {
			return err
		}
	}
	return nil
}
