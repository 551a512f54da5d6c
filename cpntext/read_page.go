package cpntext

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// page is a page while it is read.
type page struct {
	*cpn.Page
	handle string
	nodes  []*node
	byName map[string]*node
	// uses are the substitution transitions that it is the subpage of.
	uses []*node
	// between has the arcs by their ends, in order.
	between map[ends][]*cpn.Arc
}

type ends struct{ place, transition *node }

// node is a place or a transition. Its handle is what the text calls it, which is its name unless another is given.
type node struct {
	handle     name
	page       *page
	place      *cpn.Place
	transition *cpn.Transition
	subpage    *page
}

func (n *node) id() *string {
	if n.place != nil {
		return &n.place.ID
	}
	return &n.transition.ID
}

func (r *reader) addPage(handle, name string) {
	p := &page{Page: &cpn.Page{Name: name}, handle: handle, byName: map[string]*node{}, between: map[ends][]*cpn.Arc{}}
	r.pages = append(r.pages, p)
	r.byName[handle] = cmp.Or(r.byName[handle], p)
	r.net.Pages = append(r.net.Pages, p.Page)
}

// page returns the page that is being read, and starts the first if need be.
func (r *reader) page() *page {
	if len(r.pages) == 0 {
		r.addPage(firstPage, firstPage)
	}
	return r.pages[len(r.pages)-1]
}

// pageSoFar is [reader.page] for items that only refer to nodes. The function is for use in linking.
func (r *reader) pageSoFar() func() *page {
	index := max(len(r.pages)-1, 0)
	return func() *page {
		r.page()
		return r.pages[index]
	}
}

// declaredName reads a handle, and the name that the net has for it.
func (c *cursor) declaredName(kind string) (handle name, shown string) {
	handle = c.name("the name of the " + kind)
	if c.accept("named") {
		return handle, c.name("a name").text
	}
	return handle, handle.text
}

func (r *reader) pageLine(c *cursor) {
	body := c.body(groupItems)
	c.entry.flat = true
	handle, shown := c.declaredName("page")
	c.finish(quoteIt)
	if r.byName[handle.text] != nil {
		r.report(handle, "duplicate-name", fmt.Sprintf("there is a page %q already", handle.text), "")
	}
	r.addPage(handle.text, shown)
	r.readItems(body, &r.net.Declarations, r.item)
}

func (r *reader) addNode(n *node) {
	n.page = r.page()
	n.page.nodes = append(n.page.nodes, n)
	earlier := n.page.byName[n.handle.text]
	if earlier == nil {
		n.page.byName[n.handle.text] = n
		return
	}
	r.report(n.handle, "duplicate-name",
		fmt.Sprintf("line %d has given the name %q already", earlier.handle.entry.first().number, n.handle.text),
		fmt.Sprintf("to show one name twice, write %s named %s", spell(n.handle.text+"_2"), spell(n.handle.text)))
}

func (c *cursor) portKind() cpn.PortKind {
	for word, kind := range map[string]cpn.PortKind{"in": cpn.PortIn, "out": cpn.PortOut} {
		if ahead := c.ahead(); ahead.accept(word) && ahead.startsName() {
			c.accept(word)
			return kind
		}
	}
	return cpn.PortInOut
}

func (r *reader) place(c *cursor, port cpn.PortKind) {
	handle, shown := c.declaredName("place")
	origin := r.originAt(c.entry, handle.at)
	place := &cpn.Place{Name: shown, Port: port, Origin: origin.Origin}
	hint := quoteIt
	if c.accept(":") {
		set := c.name("a colour set")
		place.ColorSet.Text = set.text
		origin.Parts = append(origin.Parts, cpn.OriginPart{Text: set.text, Offset: set.at - origin.start})
		hint = `a place has the name of one colour set, and its tokens follow "="`
	}
	if c.accept("=") {
		place.InitialMarking.Text = c.inscription("the initial marking", origin)
	}
	if !c.done() && c.at > c.entry.first().end {
		hint = ""
	}
	c.finish(hint)
	r.addNode(&node{handle: handle, place: place})
	r.page().Places = append(r.page().Places, place)
}

func (r *reader) transition(c *cursor) {
	body := c.body(group)
	handle, shown := c.declaredName("transition")
	origin := r.originAt(c.entry, handle.at)
	n := &node{handle: handle, transition: &cpn.Transition{Name: shown, Origin: origin.Origin}}
	r.addNode(n)
	n.page.Transitions = append(n.page.Transitions, n.transition)
	given := map[string]bool{}
	clause := func(c *cursor) bool {
		for _, l := range transitionLabels(n.transition) {
			if c.once(l.word, given) {
				l.label.Text = c.inscription("the "+l.word, origin)
				return true
			}
		}
		if c.once("silent", given) {
			n.transition.Silent = true
			c.finish("put each clause on a line of its own")
			return true
		}
		if !c.once("subpage", given) {
			return false
		}
		r.subpage(c, n)
		return true
	}
	if !c.done() && !clause(c) {
		hint := quoteIt
		if strings.HasPrefix(c.rest(), "[") {
			hint = `write "guard" before a guard`
		}
		c.want("guard, delay, priority, code, silent or subpage", hint)
	}
	r.each(body, func(c *cursor) {
		if c.startsArc() {
			r.arcLine(c)
		} else if !clause(c) {
			c.want("guard, delay, priority, code, silent, subpage or an arc",
				"these stand under a transition; indent a line more to go on with the one above it")
		}
	})
}

// arcLine reads a chain such as "A, B -> T -> C : x".
func (r *reader) arcLine(c *cursor) {
	const end = "a place or transition"
	p := r.page()
	groups := [][]name{list(c, end, c.name)}
	var kinds []cpn.ArcKind
	for kind := c.arrow(); kind != ""; kind = c.arrow() {
		kinds = append(kinds, kind)
		groups = append(groups, list(c, end, c.name))
	}
	if kinds == nil {
		c.want("->, <->, -o or -x", "")
	}
	origin := r.originAt(c.entry, groups[0][0].at)
	inscription := ""
	colon := c.end - len(c.rest())
	if c.accept(":") {
		inscription = c.inscription("the inscription", origin)
	}
	c.finish(`an inscription follows ":"`)
	if inscription != "" && (slices.Contains(kinds, cpn.Inhibitor) || slices.Contains(kinds, cpn.Reset)) {
		c.fail(colon, "", "an inhibitor or reset arc has no inscription, since it concerns all tokens of its place")
	}
	if c.failed {
		return
	}
	r.later(stageArcs, func() {
		for i, kind := range kinds {
			for _, from := range groups[i] {
				for _, to := range groups[i+1] {
					if !r.countArc() {
						return
					}
					if ends, kind, ok := r.arcEnds(p, from, kind, to); ok {
						p.connect(ends, kind, inscription, origin.Origin)
					}
				}
			}
		}
	})
}

// countArc holds the arcs to a limit, since a line with lists gives as many as the product of their lengths.
func (r *reader) countArc() bool {
	r.arcs++
	if r.arcs > max(r.limits.UnfoldedNodes, len(r.src)) {
		r.stop = &cpn.LimitError{What: "arcs", Limit: int64(r.limits.UnfoldedNodes), Flag: "max-unfolded"}
	}
	return r.stop == nil
}

func (r *reader) arcEnds(p *page, from name, kind cpn.ArcKind, to name) (ends, cpn.ArcKind, bool) {
	const code = "bad-arc"
	first := r.node(p, from)
	second := r.node(p, to)
	switch {
	case first == nil || second == nil:
	case (first.place == nil) == (second.place == nil):
		both := "places"
		if first.place == nil {
			both = "transitions"
		}
		r.report(to, code, fmt.Sprintf("%q and %q are both %s", from.text, to.text, both),
			"an arc joins a place and a transition")
	case first.place != nil:
		return ends{first, second}, kind, true
	case kind == cpn.Input:
		return ends{second, first}, cpn.Output, true
	case kind == cpn.Double:
		return ends{second, first}, kind, true
	default:
		r.report(from, code, "an inhibitor or reset arc starts at its place", "swap its ends")
	}
	return ends{}, "", false
}

func (p *page) connect(ends ends, kind cpn.ArcKind, inscription string, origin *cpn.Origin) {
	arc := &cpn.Arc{
		Kind: kind, Place: *ends.place.id(), Transition: *ends.transition.id(),
		Inscription: cpn.Label{Text: inscription}, Origin: origin,
	}
	p.Arcs = append(p.Arcs, arc)
	p.between[ends] = append(p.between[ends], arc)
}

func (r *reader) subpage(c *cursor, super *node) {
	subpage := c.name("the name of a page")
	connected := !c.accept("unconnected")
	var pairs [][2]name
	if c.accept(":") {
		pairs = list(c, "a port", func(what string) [2]name {
			port := c.name(what)
			c.expect("=")
			return [2]name{port, c.name("a socket")}
		})
	}
	c.finish(`write it as "subpage Page : Port = Socket, Port = Socket"`)
	if !c.failed {
		r.later(stageSubpages, func() { r.substitute(super, subpage, pairs, connected) })
	}
}

// substitute ties a transition to its subpage. If connected, it gives each socket that has no arc the ones of its
// ports.
func (r *reader) substitute(super *node, subpage name, pairs [][2]name, connected bool) {
	super.subpage = r.pageNamed(subpage)
	if super.subpage == nil {
		return
	}
	super.subpage.uses = append(super.subpage.uses, super)
	s := &cpn.Substitution{Subpage: super.subpage.ID}
	super.transition.Substitution = s
	implied := map[*node][]cpn.ArcKind{}
	for _, pair := range pairs {
		port := r.placeNamed(super.subpage, pair[0])
		socket := r.placeNamed(super.page, pair[1])
		if port == nil || socket == nil {
			continue
		}
		s.Ports = append(s.Ports, cpn.PortAssignment{Port: port.place.ID, Socket: socket.place.ID})
		kind := socketArcs[port.place.Port]
		written := len(super.page.between[ends{socket, super}]) > len(implied[socket])
		if connected && !written && !slices.Contains(implied[socket], kind) {
			implied[socket] = append(implied[socket], kind)
			super.page.connect(ends{socket, super}, kind, "", super.transition.Origin)
		}
	}
}

func (r *reader) fusion(c *cursor) {
	fusion := &cpn.Fusion{Name: c.name("the name of the fusion set").text}
	r.net.Fusions = append(r.net.Fusions, fusion)
	c.expect(":")
	var members [][]name
	if !c.done() {
		members = list(c, "a place", c.path)
	}
	c.finish("put commas between the places")
	if c.failed {
		return
	}
	here := r.pageSoFar()
	r.later(stageRest, func() {
		for _, path := range members {
			if n := r.placeAt(here(), path); n != nil {
				fusion.Places = append(fusion.Places, n.place.ID)
			}
		}
	})
}

// finalMarking reads places, each with the number of its tokens if that is not one.
func (r *reader) finalMarking(c *cursor) {
	var paths [][]name
	var marking cpn.FinalMarking
	for more := !c.done(); more; more = c.accept(",") {
		paths = append(paths, c.path("a place"))
		count := 1
		if c.accept("=") {
			count = c.count()
		}
		marking = append(marking, cpn.FinalTokens{Count: count})
	}
	c.finish("put commas between the places")
	if c.failed {
		return
	}
	r.net.FinalMarkings = append(r.net.FinalMarkings, marking)
	here := r.pageSoFar()
	r.later(stageRest, func() {
		for i, path := range paths {
			if n := r.placeAt(here(), path); n != nil {
				marking[i].Place = n.place.ID
			}
		}
	})
}

// spell gives a name as the text has it.
func spell(name string) string {
	if name != "" && wordLength(name) == len(name) && name != "named" {
		return name
	}
	return strconv.Quote(name)
}
