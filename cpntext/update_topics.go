package cpntext

import (
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// outliner finds out what each entry of a text that was read is about.
type outliner struct {
	*outline
	r *reader
	// byLine has the topics of the objects that know their origin.
	byLine map[int][]topic
	// These are the objects that do not, and which the text has yet to come to.
	blocks  []*cpn.Declaration
	fusions []*cpn.Fusion
	finals  int
	notes   map[*page]int
	// page is the index of the current page, which is -1 before the first.
	page int
	done int
}

func outlineOf(r *reader) *outline {
	o := &outliner{
		outline: &outline{
			top: &statement{indent: -step}, homes: map[topic]*statement{}, sections: map[topic]*statement{},
		},
		r: r, byLine: map[int][]topic{}, fusions: r.net.Fusions, notes: map[*page]int{}, page: -1,
	}
	o.locateDeclarations(r.net.Declarations)
	for _, p := range r.pages {
		o.locateNodes(p)
	}
	for m := range r.net.AllMonitors() {
		o.locate(m.Origin, topic{kind: aMonitor, id: m.ID})
	}
	o.entries(o.top, r.items)
	o.tail = r.src[min(o.done, len(r.src)):]
	return o.outline
}

func (o *outliner) locate(origin *cpn.Origin, t topic) {
	o.byLine[origin.Line] = append(o.byLine[origin.Line], t)
}

func (o *outliner) locateDeclarations(declarations []*cpn.Declaration) {
	for _, d := range declarations {
		if d.Kind == cpn.Block {
			o.blocks = append(o.blocks, d)
			o.locateDeclarations(d.Children)
			continue
		}
		// Each comment above it is an entry of its own.
		for line := range strings.Count(d.Origin.Lines, "\n") + 1 {
			o.byLine[d.Origin.Line+line] = []topic{{kind: aDeclaration, id: d.ID}}
		}
	}
}

func (o *outliner) locateNodes(p *page) {
	for _, place := range p.Places {
		o.locate(place.Origin, topic{kind: aPlace, page: p.ID, id: place.ID})
	}
	implies := map[*cpn.Origin]bool{}
	for _, t := range p.Transitions {
		o.locate(t.Origin, topic{kind: aTransition, page: p.ID, id: t.ID})
		implies[t.Origin] = true
	}
	for _, arc := range p.Arcs {
		if !implies[arc.Origin] {
			o.locate(arc.Origin, topic{kind: anArc, page: p.ID, id: arc.ID})
		}
	}
}

func (o *outliner) entries(parent *statement, entries []*entry) {
	for _, e := range entries {
		first := e.first()
		end := e.last().end
		if e.parent {
			end = first.end
		}
		s := parent.addAt(len(parent.children), first.indent)
		s.gap = o.r.src[o.done:first.start]
		s.text = o.r.src[first.start:end]
		o.done = end + 1
		s.topics = o.byLine[first.number]
		if !e.isComment() {
			o.classify(s, &cursor{src: o.r.src, at: first.text, end: end})
		}
		o.entries(s, e.children)
	}
}

// onPage returns the current page, which the first statement that needs one starts.
func (o *outliner) onPage(s *statement) *page {
	o.page = max(o.page, 0)
	s.page = o.r.pages[o.page].ID
	return o.r.pages[o.page]
}

func (o *outliner) classify(s *statement, c *cursor) {
	var above topic
	if len(s.parent.topics) > 0 {
		above = s.parent.topics[0]
	}
	switch {
	case s.topics != nil && s.topics[0].page != "":
		o.onPage(s)
		if own := s.topics[0]; own.kind == aTransition {
			c.accept("transition")
			c.declaredName("")
			if !c.done() {
				s.topics = append(s.topics, topic{aClause, own.page, own.id, c.peekWord()})
			}
		}
	case s.topics != nil:
	case above.kind == aTransition:
		s.topics = []topic{{aClause, above.page, above.id, c.peekWord()}}
	case above.kind == aMonitor:
		s.topics = []topic{{kind: aMonitorBody, id: above.id}}
	case s.parent.isSection:
		s.topics = []topic{o.sectionLine(s, c, above.kind)}
	case s.parent == o.top || above.kind == aPage || above.kind == aDeclaration:
		o.classifyItem(s, c)
	}
}

func (o *outliner) classifyItem(s *statement, c *cursor) {
	about := topic{kind: somethingElse}
	switch word := c.peekWord(); word {
	case magic, "net", "realtime":
		if o.heading == nil || o.heading == o.top.children[max(len(o.top.children)-2, 0)] {
			o.heading = s
		}
		if word == "realtime" {
			about.kind = theTime
		}
	case "block":
		about = topic{kind: aDeclaration, id: o.blocks[0].ID}
		o.blocks = o.blocks[1:]
	case "page":
		o.page++
		p := o.onPage(s)
		about = topic{kind: aPage, page: p.ID, id: p.ID}
	case "note":
		p := o.onPage(s)
		about = topic{kind: aNote, page: p.ID, id: p.Notes[o.notes[p]].ID}
		o.notes[p]++
	case "fusion":
		about = topic{kind: aFusion, id: o.fusions[0].ID}
		o.fusions = o.fusions[1:]
	case "final":
		about = finalTopic(o.finals)
		o.finals++
	case "instances":
		about.kind = theInstances
	case "layout", "foreign":
		about.kind = aLook
		if word == "foreign" {
			about.kind = aForeignLine
		}
		s.isSection = true
	}
	s.topics = []topic{about}
}

// sectionLine returns the topic of a line of a layout or foreign section.
func (o *outliner) sectionLine(s *statement, c *cursor, kind factKind) topic {
	if kind == aForeignLine && c.accept("net") {
		return topic{kind: somethingElse}
	}
	p := o.onPage(s.parent)
	o.sections[topic{kind: kind, page: p.ID}] = s.parent
	isArc := c.startsArc() && !c.startsLabels()
	if kind == aForeignLine {
		word := choice(c, []string{"page", "node", "arc"})
		if word == "page" {
			return topic{kind: kind, page: p.ID, id: p.ID}
		}
		isArc = word == "arc"
	}
	from := c.name("")
	if !isArc {
		return topic{kind: kind, page: p.ID, id: *p.byName[from.text].id()}
	}
	arrow := c.arrow()
	ends, arcKind, _ := o.r.arcEnds(p, from, arrow, c.name(""))
	return bundleTopic(kind, p.ID, &cpn.Arc{Kind: arcKind, Place: *ends.place.id(), Transition: *ends.transition.id()})
}
