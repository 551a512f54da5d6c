package layout

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/cpn"
)

// Clutter knows where a page has ink that nothing should cover: names, inscriptions, notes and arrowheads. Unlike a
// [Space] it keeps no distance, since it judges positions that a person chose.
type Clutter struct {
	ink, nodes *Space
	// round is the number of places, which come first among the nodes.
	round int
	// inscriptions has for each the range of its lines in ink.
	inscriptions []inked
	budget       *budget
}

type inked struct {
	label      *cpn.Label
	first, end int
}

// ClutterOf takes a page on which all has a position, and the courses of its arcs.
func ClutterOf(ctx context.Context, page *cpn.Page, lines [][]cpn.Point) *Clutter {
	c := &Clutter{
		ink: newSpace(unlimited(ctx)), nodes: newSpace(unlimited(ctx)), round: len(page.Places),
		budget: newBudget(ctx, len(page.Places)+len(page.Transitions), fillSteps),
	}
	node := func(name string, shape cpn.Shape) {
		c.nodes.add(BoxOf(shape))
		if size := LabelSize(cpn.Label{Text: name, Style: shape.Style}); size.H > 0 {
			c.ink.add(size.At(*shape.Center).Grow(-1))
		}
	}
	for _, p := range page.Places {
		node(p.Name, p.Shape)
	}
	for _, t := range page.Transitions {
		node(t.Name, t.Shape)
	}
	for i, a := range page.Arcs {
		if last := len(lines[i]) - 1; last > 0 {
			if a.Kind != cpn.Output {
				c.addHead(lines[i][0], lines[i][1])
			}
			if a.Kind == cpn.Output || a.Kind == cpn.Double {
				c.addHead(lines[i][last], lines[i][last-1])
			}
		}
	}
	for _, note := range page.Notes {
		c.addText(cpn.Label{Text: note.Text, Center: note.Shape.Center, Style: note.Shape.Style})
	}
	for _, l := range labelsOf(page) {
		if first := len(c.ink.boxes); c.addText(*l) {
			c.inscriptions = append(c.inscriptions, inked{l, first, len(c.ink.boxes)})
		}
	}
	return c
}

func (c *Clutter) addHead(tip, from cpn.Point) {
	c.ink.add(Size{8, 8}.At(Toward(tip, from, 5)))
}

// addText adds a box for the letters of each line, and reports whether there are any.
func (c *Clutter) addText(l cpn.Label) bool {
	box, drawn := LabelBox(l)
	if !drawn {
		return false
	}
	for i, line := range strings.Split(strings.TrimSpace(l.Text), "\n") {
		// The dots keep the line's indent from being trimmed away.
		width := func(text string) float64 { return LabelSize(cpn.Label{Text: "." + text + ".", Style: l.Style}).W }
		end := width(strings.TrimRight(line, " \t\r")) - width("")
		start := end - (width(strings.TrimSpace(line)) - width(""))
		if top := box.Top - float64(i)*LineHeight; start < end {
			c.ink.add(Box{box.Left + start, top - LineHeight + 2, box.Left + end, top - 2})
		}
	}
	return true
}

// Nudge moves each inscription that covers other ink, or lies across the outline of a node, to the nearest spot at
// which it does not. Short ones go first, since they fit best. One that finds no room nearby stays.
func (c *Clutter) Nudge() {
	slices.SortStableFunc(c.inscriptions, func(a, b inked) int {
		return cmp.Compare(len(a.label.Text), len(b.label.Text))
	})
	for _, in := range c.inscriptions {
		boxes := c.ink.boxes[in.first:in.end]
		coversInk := func(b Box) bool { return c.covers(b, in) }
		by, found := c.nearest(boxes, func(b Box) bool { return coversInk(b) || c.crossesOutline(b) })
		if !found {
			by, _ = c.nearest(boxes, coversInk)
		}
		if by == (cpn.Point{}) {
			continue
		}
		in.label.Center = new(plus(*in.label.Center, by))
		for i, b := range boxes {
			c.ink.move(in.first+i, b.Size().At(plus(b.Center(), by)))
		}
	}
}

// Settle returns the nearest spot to a tag's box at which it covers no ink, and takes that.
func (c *Clutter) Settle(tag Box) Box {
	by, _ := c.nearest([]Box{tag}, func(b Box) bool { return c.covers(b, inked{}) })
	tag = tag.Size().At(plus(tag.Center(), by))
	c.ink.add(tag)
	return tag
}

// nudges are the moves to try, shortest first.
var nudges = sync.OnceValue(func() (moves []cpn.Point) {
	const step, reach = 3, 42
	for x := -reach; x <= reach; x += step {
		for y := reach; y >= -reach; y -= step {
			if x*x+y*y <= reach*reach {
				moves = append(moves, cpn.Point{X: float64(x), Y: float64(y)})
			}
		}
	}
	slices.SortStableFunc(moves, func(p, q cpn.Point) int { return cmp.Compare(p.X*p.X+p.Y*p.Y, q.X*q.X+q.Y*q.Y) })
	return moves
})

// nearest finds the shortest move after which none of the boxes is bad.
func (c *Clutter) nearest(boxes []Box, bad func(Box) bool) (by cpn.Point, found bool) {
	for _, by := range nudges() {
		if c.budget.exhausted() {
			break
		}
		// What has to move keeps a little distance, lest two texts read as one.
		margin := math.Min(2, math.Abs(by.X)+math.Abs(by.Y))
		badThere := func(b Box) bool { return bad(b.Size().At(plus(b.Center(), by)).Grow(margin)) }
		if !slices.ContainsFunc(boxes, badThere) {
			return by, true
		}
	}
	return cpn.Point{}, false
}

func (c *Clutter) covers(b Box, own inked) bool {
	return c.meets(c.ink, b, func(id int) bool { return id < own.first || id >= own.end })
}

func (c *Clutter) crossesOutline(b Box) bool {
	b = b.Grow(-1)
	return c.meets(c.nodes, b, func(id int) bool {
		node := c.nodes.boxes[id]
		if id >= c.round {
			return node.Union(b) != node
		}
		middle := node.Center()
		farthest := cpn.Point{
			X: middle.X + max(b.Right-middle.X, middle.X-b.Left), Y: middle.Y + max(b.Top-middle.Y, middle.Y-b.Bottom),
		}
		return inEllipse(node, b.Nearest(middle)) && !inEllipse(node, farthest)
	})
}

// meets reports whether a box overlaps one in a space that counts. Huge boxes are beyond help, and never do.
func (c *Clutter) meets(s *Space, b Box, counts func(id int) bool) bool {
	if isHuge(b) {
		return false
	}
	for cell := range cells(b) {
		c.budget.spend(cellSteps + len(s.grid[cell]))
		if slices.ContainsFunc(s.grid[cell], func(id int) bool { return s.boxes[id].Overlaps(b) && counts(id) }) {
			return true
		}
	}
	return false
}
