package tapaal

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// component is one <net> while it is read. Ids are its own.
type component struct {
	*reader
	page  *cpn.Page
	nodes map[string]node
	// own has the transitions that stand on its page.
	own map[*netbuild.Transition]bool
}

func (r *reader) readComponent(ctx context.Context, net *etree.Element) {
	c := &component{
		reader: r, page: r.Page(cmp.Or(value(net, "name"), value(net, "id"))),
		nodes: map[string]node{}, own: map[*netbuild.Transition]bool{},
	}
	var arcs []*etree.Element
	for e := range net.ChildElementsSeq() {
		if !r.Going(ctx) {
			return
		}
		switch e.Tag {
		case "place", "transition":
			c.readNode(e)
		case "arc", "inputArc", "outputArc", "inhibitorArc", "transportArc":
			arcs = append(arcs, e)
		case "labels":
			width, _ := strconv.ParseUint(value(e, "width"), 10, 16)
			height, _ := strconv.ParseUint(value(e, "height"), 10, 16)
			text := cmp.Or(value(e, "text"), e.Text())
			r.Note(c.page, r.lines[e], text, center(e, float64(width), float64(height)))
		case "constant", "declaration", "name":
		default:
			r.skip(e)
		}
	}
	for i := 0; i < len(arcs) && r.Going(ctx); i++ {
		c.readArc(arcs[i])
	}
}

// nodeSize is the width and height of a node in the editor.
const nodeSize = 30

// center takes the position of an object's top left corner.
func center(e *etree.Element, width, height float64) *cpn.Point {
	corner := netbuild.Point(value(e, "positionX"), value(e, "positionY"))
	if corner == nil {
		position := cmp.Or(e.FindElement("graphics/position"), e)
		corner = netbuild.Point(value(position, "x"), value(position, "y"))
	}
	if corner == nil {
		return nil
	}
	return &cpn.Point{X: corner.X + width/2, Y: corner.Y - height/2}
}

func (c *component) readNode(e *etree.Element) {
	name := cmp.Or(value(e, "name"), value(e, "id"))
	id := cmp.Or(value(e, "id"), name)
	if _, taken := c.nodes[id]; taken {
		c.fail(e, "another node of the component has the id %q too", id)
	} else if id == "" {
		c.fail(e, "<%s> has neither an id nor a name", e.Tag)
	}
	n := cmp.Or(c.shared[name], &sharedNode{declaration: e})
	if strings.TrimPrefix(n.declaration.Tag, "shared-") != e.Tag {
		c.fail(e, "the %s %q has the name of a <%s>", e.Tag, name, n.declaration.Tag)
		return
	}
	if e.Tag == "place" {
		if n.place == nil {
			n.place = c.readPlace(n.declaration, name)
		}
		c.Show(n.place, c.page).Shape.Center = center(e, nodeSize, nodeSize)
	} else {
		if n.transition == nil {
			n.transition = c.Transition(c.page, c.lines[e], name)
			n.transition.Shape.Center, c.own[n.transition] = center(e, nodeSize, nodeSize), true
			c.warnOfTransition(n.declaration)
		}
		c.addCondition(n.transition, c.term(e, "condition"))
	}
	c.nodes[id] = n.node
}

func (c *component) readPlace(e *etree.Element, name string) *netbuild.Place {
	p := c.Place(c.page, c.lines[e], name)
	if content := c.structure(e, "type"); content != nil {
		sort, err := c.terms.Sort(content)
		if err != nil {
			c.fail(content, "%w", err)
		} else if sort.Base().Kind != term.Dot {
			p.Sort = sort
		}
	}
	p.Marking = c.inscription(e, p, "hlinitialMarking", "initialMarking", 0)
	invariant := strings.ReplaceAll(value(e, "invariant"), " ", "")
	if invariant != "" && invariant != "<inf" || e.SelectElement("colorinvariant") != nil {
		c.Ignore(c.lines[e], "age invariants are ignored: a token may stay on its place for ever")
	}
	return p
}

// inscription reads a term, or else a count. Plain tokens are counted, so that a net without colours is a P/T net.
func (c *component) inscription(e *etree.Element, p *netbuild.Place, tag, count string, usual int64) netbuild.Tokens {
	t := c.term(e, tag)
	if t == nil {
		return c.tokens(e, count, usual)
	}
	sum := t
	if sum.Op == term.Add && len(sum.Args) == 1 {
		sum = sum.Args[0]
	}
	counted := sum.Op == term.NumberOf && len(sum.Args) == 2 && sum.Args[0].Op == term.NumberConstant
	if counted && p.Sort == netbuild.Dot && sum.Args[1].Op == term.DotConstant {
		return netbuild.Tokens{Count: sum.Args[0].Int}
	}
	return netbuild.Tokens{Colors: t}
}

// addCondition makes a shared transition need the conditions of all its occurrences.
func (c *component) addCondition(t *netbuild.Transition, condition *term.Term) {
	if t.Condition == nil {
		t.Condition = condition
	} else if condition != nil && term.Digest(condition) != term.Digest(t.Condition) {
		t.Condition = term.New(term.And, t.Condition, condition)
	}
}

func (c *component) warnOfTransition(e *etree.Element) {
	if value(e, "urgent") == "true" {
		c.Ignore(c.lines[e], "urgency is ignored: it stops time, and there is none here")
	}
	if value(e, "player") == "1" {
		c.Ignore(c.lines[e], "the players of a game are ignored: any enabled transition may fire, whoever controls it")
	}
	if value(e, "distribution") != "" {
		c.Ignore(c.lines[e], "delay distributions and weights are ignored: any enabled transition may fire next")
	}
}

func (c *component) end(e *etree.Element, attribute string) node {
	n, found := c.nodes[value(e, attribute)]
	if !found {
		c.fail(e, "the %s %q of the arc is no place or transition of its component", attribute, value(e, attribute))
	}
	return n
}

func (c *component) readArc(e *etree.Element) {
	source, target := c.end(e, "source"), c.end(e, "target")
	interval, _, _ := strings.Cut(strings.ReplaceAll(value(e, "inscription"), " ", ""), ":")
	if count, err := strconv.Atoi(interval); err == nil {
		if count != 1 && value(e, "weight") == "" {
			c.Warn(c.lines[e], "unreadable-value",
				`the number in an arc's inscription is ignored: TAPAAL counts by "weight"`)
		}
	} else if interval != "" && interval != "[0,inf)" || e.SelectElement("colorinterval") != nil {
		c.Ignore(c.lines[e], "the age intervals on arcs are ignored: a token of any age will do, so the net may reach "+
			"more markings than in TAPAAL, and may even be unbounded")
	}
	switch kind := cmp.Or(value(e, "type"), e.Tag); kind {
	case "tapnInhibitor", "inhibitor", "inhibitorArc":
		c.connect(e, source, target, cpn.Inhibitor)
	case "transport", "transportArc":
		if value(e, "transition") != "" {
			c.connect(e, source, c.end(e, "transition"), cpn.Input)
			source = c.end(e, "transition")
		}
		c.connect(e, source, target, cpn.Input)
	case "timed", "normal", "arc", "inputArc", "outputArc":
		c.connect(e, source, target, cpn.Input)
	default:
		c.fail(e, "the arc type %.40q is unknown; known are timed, normal, transport and tapnInhibitor", kind)
	}
}

// connect adds an arc, which has the given kind if it comes from a place.
func (c *component) connect(e *etree.Element, source, target node, kind cpn.ArcKind) {
	a, t := netbuild.Arc{Kind: kind, Place: source.place}, target.transition
	if source.transition != nil && kind == cpn.Input {
		a, t = netbuild.Arc{Kind: cpn.Output, Place: target.place}, source.transition
	}
	if a.Place == nil || t == nil {
		c.fail(e, "an arc must join a place and a transition, and an inhibitor arc must start at the place")
		return
	}
	if kind == cpn.Inhibitor {
		a.Tokens = c.tokens(e, "weight", 1) // It counts the tokens of all colours, whatever its term says.
	} else {
		a.Tokens = c.inscription(e, a.Place, "hlinscription", "weight", 1)
	}
	// A path includes both ends.
	if path := e.SelectElements("arcpath"); len(path) > 2 && c.own[t] {
		for _, step := range path[1 : len(path)-1] {
			if bend := cmp.Or(netbuild.Point(value(step, "xCoord"), value(step, "yCoord")),
				center(step, 0, 0)); bend != nil {
				a.Bends = append(a.Bends, *bend)
			}
		}
	}
	t.Arcs = append(t.Arcs, a)
}
