package transform

import (
	"cmp"
	"slices"
)

// pageBudget is about as many arcs as can be read on one page.
const pageBudget = 40

// weight says how much of a page's budget some operations take. A transition counts as half an arc.
func weight(operations []*operation) int {
	halves := 0
	for _, op := range operations {
		for _, o := range op.outcomes {
			if o.name != "" {
				halves += 1 + 2*(len(op.holdings)+len(o.outputs)+min(len(o.gives), 1))
			}
		}
	}
	return (halves + 1) / 2
}

// paginate spreads the operations that have transitions over pages. What does not fit on one is split by connected
// part, then by tag, then by operation; small parts of one tag share a page.
func (p *plan) paginate() [][]*operation {
	drawn := slices.DeleteFunc(slices.Clone(p.operations), func(op *operation) bool {
		return weight([]*operation{op}) == 0
	})
	tag := func(op *operation) string { return op.Tag }
	parts := [][]*operation{drawn}
	parts = splitHeavy(parts, connectedPart(drawn))
	parts = splitHeavy(parts, tag)
	parts = splitHeavy(parts, func(op *operation) *operation { return op })
	var pages [][]*operation
	for _, alike := range groupBy(parts, func(part []*operation) string { return tag(part[0]) }) {
		pages = append(pages, pack(alike)...)
	}
	return pages
}

// pack puts each part on the first page that has room for it. One above the budget gets a page to itself.
func pack(parts [][]*operation) (pages [][]*operation) {
	var weights []int
	for _, part := range parts {
		needed := weight(part)
		at := slices.IndexFunc(weights, func(taken int) bool { return taken+needed <= pageBudget })
		if at < 0 {
			at = len(pages)
			pages = append(pages, nil)
			weights = append(weights, 0)
		}
		pages[at], weights[at] = append(pages[at], part...), weights[at]+needed
	}
	return pages
}

// pageTitle names one of several pages: after its only operation, or the tag that they all have, or its first.
func pageTitle(operations []*operation) string {
	first := operations[0]
	if len(operations) == 1 || slices.ContainsFunc(operations, func(op *operation) bool {
		return op.Tag != first.Tag
	}) {
		return first.stem
	}
	return cmp.Or(first.Tag, first.stem)
}

func splitHeavy[K comparable](parts [][]*operation, key func(*operation) K) (split [][]*operation) {
	for _, part := range parts {
		if weight(part) > pageBudget {
			split = append(split, groupBy(part, key)...)
		} else {
			split = append(split, part)
		}
	}
	return split
}

// groupBy keeps the order of the items, and orders the groups by their first.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		at, ok := index[key(item)]
		if !ok {
			at = len(groups)
			index[key(item)] = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// connectedPart returns a function that gives the same operation for all those that links join.
func connectedPart(operations []*operation) func(*operation) *operation {
	parent := map[*operation]*operation{}
	var root func(op *operation) *operation
	root = func(op *operation) *operation {
		if up := cmp.Or(parent[op], op); up != op {
			parent[op] = root(up)
			return parent[op]
		}
		return op
	}
	for _, op := range operations {
		for _, o := range op.outcomes {
			for _, out := range o.outputs {
				parent[root(out.place.owner)] = root(op)
			}
		}
	}
	return root
}
