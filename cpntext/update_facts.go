package cpntext

import (
	"bufio"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

type factKind int

const (
	// somethingElse is what an update leaves alone.
	somethingElse factKind = iota + 1
	theTime
	aDeclaration
	aPage
	aNote
	aPlace
	aTransition
	aClause
	anArc
	aLook
	aForeignLine
	aFusion
	aFinalMarking
	theInstances
	aMonitor
	aMonitorBody
)

// topic is what a fact is about. It is the same before and after a change.
type topic struct {
	kind           factKind
	page, id, part string
}

func finalTopic(index int) topic { return topic{kind: aFinalMarking, part: strconv.Itoa(index)} }

// bundleTopic is shared by the arcs that have the same ends and kind, since their lines take them in turn.
func bundleTopic(kind factKind, page string, arc *cpn.Arc) topic {
	return topic{kind, page, arc.Transition, string(arc.Kind) + " " + arc.Place}
}

// fact is a part of a net that is written on its own, as the writer spells it.
type fact struct {
	topic
	// text is empty if other facts imply this one.
	text string
	// basis is what else another spelling of it may depend on.
	basis string
	// parent is the fact that it stands under.
	parent topic
	// number counts the facts of a net.
	number             int
	isBlock, displaced bool
}

// speller lists the facts of a net, with the handles that the text has.
type speller struct {
	*writer
	r      *reader
	buffer strings.Builder
	facts  []*fact
}

// spellFacts tidies the inscriptions of the net as it goes.
func spellFacts(r *reader, net *cpn.Net) ([]*fact, error) {
	s := &speller{r: r, writer: &writer{net: net, options: Options{Limits: r.limits, Positions: true}}}
	s.out = bufio.NewWriter(&s.buffer)
	s.parser.MaxDepth = r.limits.Nesting
	s.listSheets()
	s.keepHandles()
	order, err := s.instanceOrder()
	if err != nil {
		return nil, err
	}
	s.ordered = order != nil
	if net.RealTime {
		s.add(topic{kind: theTime}, "realtime")
	}
	s.spellDeclarations(net.Declarations, topic{})
	for _, sheet := range s.sheets {
		s.spellPage(sheet)
	}
	for _, fusion := range net.Fusions {
		s.fusion(fusion)
		s.add(topic{kind: aFusion, id: fusion.ID}, s.taken())
	}
	for i, marking := range net.FinalMarkings {
		s.finalMarking(marking)
		s.add(finalTopic(i), s.taken())
	}
	if s.ordered {
		s.add(topic{kind: theInstances}, "instances\n  "+strings.Join(order, ",\n  "))
	} else if net.Instances != nil {
		s.add(topic{kind: theInstances}, "").basis = s.hierarchy()
	}
	for m := range net.AllMonitors() {
		s.spellMonitor(m)
	}
	return s.facts, r.ctx.Err()
}

// taken returns what the writer has written since the last call.
func (s *speller) taken() string {
	s.out.Flush()
	defer s.buffer.Reset()
	return strings.Trim(s.buffer.String(), "\n")
}

func (s *speller) add(t topic, text string) *fact {
	f := &fact{topic: t, text: text, number: len(s.facts)}
	s.facts = append(s.facts, f)
	return f
}

// keepHandles gives pages and nodes the handles that the text has for them, unless those were their former names.
func (s *speller) keepHandles() {
	former := map[string]naming{}
	for _, p := range s.r.pages {
		former[p.ID] = naming{p.handle, p.Name}
		for _, n := range p.nodes {
			if n.place != nil {
				former[n.place.ID] = naming{n.handle.text, n.place.Name}
			} else {
				former[n.transition.ID] = naming{n.handle.text, n.transition.Name}
			}
		}
	}
	var kept, others []*naming
	choose := func(n *naming, id string) {
		was, existed := former[id]
		if existed && (was.name == n.name || was.handle != phrase.OneLine(was.name)) {
			n.handle = was.handle
			kept = append(kept, n)
		} else {
			n.handle = phrase.OneLine(n.name)
			others = append(others, n)
		}
	}
	settle := func() {
		giveHandles(slices.Concat(kept, others))
		kept, others = nil, nil
	}
	for _, sheet := range s.sheets {
		choose(&sheet.naming, sheet.ID)
	}
	settle()
	for _, sheet := range s.sheets {
		for _, n := range sheet.nodes {
			choose(&n.naming, n.id)
		}
		settle()
	}
}

func (s *speller) spellDeclarations(declarations []*cpn.Declaration, parent topic) {
	for _, d := range declarations {
		if d.Kind == cpn.Block {
			s.line(0, "block ", spell(d.Text))
		} else {
			s.pieces(s.split(d), 0)
		}
		f := s.add(topic{kind: aDeclaration, id: d.ID}, s.taken())
		f.parent = parent
		f.isBlock = d.Kind == cpn.Block
		s.spellDeclarations(d.Children, f.topic)
	}
}

func (s *speller) spellPage(sheet *sheet) {
	page := s.add(topic{kind: aPage, page: sheet.ID, id: sheet.ID}, "page "+sheet.naming.String())
	page.basis = strconv.FormatBool(s.needsPageLine(sheet))
	for _, note := range sheet.Notes {
		s.add(topic{kind: aNote, page: sheet.ID, id: note.ID}, spellNote(note))
	}
	for _, n := range sheet.nodes {
		if n.place != nil {
			s.place(n)
			s.add(topic{kind: aPlace, page: sheet.ID, id: n.id}, s.taken())
		} else {
			s.spellTransition(n)
		}
	}
	for _, n := range sheet.nodes {
		if looks := n.looks(); looks != "" {
			s.add(topic{kind: aLook, page: sheet.ID, id: n.id}, spell(n.handle)+looks)
		}
	}
	s.spellBundles(sheet, aLook, "", arcLooks)
	if data := s.keptXML(sheet.Kept); data != "" {
		s.add(topic{kind: aForeignLine, page: sheet.ID, id: sheet.ID}, "page"+data)
	}
	for _, n := range sheet.nodes {
		data := s.keptXML(n.kept)
		if s.r.foreignIDs[n.id] {
			data = " id " + spell(n.id) + data
		}
		if data != "" {
			s.add(topic{kind: aForeignLine, page: sheet.ID, id: n.id}, "node "+spell(n.handle)+data)
		}
	}
	s.spellBundles(sheet, aForeignLine, "arc ", func(arc *cpn.Arc) string { return s.keptXML(arc.Kept) })
}

func (s *speller) spellTransition(n *spot) {
	page := n.sheet.ID
	head := s.add(topic{kind: aTransition, page: page, id: n.id}, "transition "+n.naming.String())
	clause := func(word string) *fact {
		f := s.add(topic{aClause, page, n.id, word}, s.taken())
		f.parent = head.topic
		return f
	}
	for _, l := range transitionLabels(n.transition) {
		if l.label.Text != "" {
			s.ml(0, l.word, l.label.Text)
			clause(l.word)
		}
	}
	if n.transition.Silent {
		s.line(0, "silent")
		clause("silent")
	}
	arcs := slices.Clone(n.arcs)
	var subpage *fact
	var implied []*cpn.Arc
	if n.subpage != nil {
		implied = s.substitution(n, 0)
		subpage = clause("subpage")
	}
	first := len(s.facts)
	basis := ""
	for _, arc := range arcs {
		s.labelled(0, n.sheet.ends(arc), " :", arc.Inscription.Text)
		f := s.add(topic{kind: anArc, page: page, id: arc.ID}, s.taken())
		f.parent = head.topic
		if subpage != nil {
			basis += f.text + strconv.FormatBool(slices.Contains(implied, arc))
		}
		if slices.Contains(implied, arc) {
			f.text = ""
		}
	}
	n.arcs = arcs
	// Ports imply the arcs that are not written, so these and the ports are written anew together.
	if subpage != nil {
		subpage.basis = basis
		for _, f := range s.facts[first:] {
			f.basis = subpage.text + basis
		}
	}
}

func (s *speller) spellBundles(sheet *sheet, kind factKind, prefix string, say func(*cpn.Arc) string) {
	bundles := map[topic]*fact{}
	passed := map[topic]int{}
	for _, n := range sheet.nodes {
		for _, arc := range n.arcs {
			t := bundleTopic(kind, sheet.ID, arc)
			text := say(arc)
			if text == "" {
				passed[t]++
				continue
			}
			ends := prefix + sheet.ends(arc)
			text = strings.Repeat(ends+"\n", passed[t]) + ends + text
			delete(passed, t)
			if bundles[t] == nil {
				bundles[t] = s.add(t, text)
			} else {
				bundles[t].text += "\n" + text
			}
		}
	}
}

// hierarchy spells all that a path down to a page instance can depend on.
func (s *speller) hierarchy() string {
	var b strings.Builder
	for _, sheet := range s.sheets {
		b.WriteString("\n" + sheet.handle)
		for _, n := range sheet.nodes {
			if n.subpage != nil {
				b.WriteString("\x00" + n.handle + "\x00" + n.subpage.handle)
			}
		}
	}
	return b.String()
}

func (s *speller) spellMonitor(m *cpn.Monitor) {
	s.monitor(m, 0)
	line, body, _ := strings.Cut(s.taken(), "\n")
	head := s.add(topic{kind: aMonitor, id: m.ID}, line)
	if slices.ContainsFunc(m.Nodes, func(n cpn.MonitoredNode) bool { return len(n.Via) > 0 }) {
		head.basis = s.hierarchy()
	}
	s.add(topic{kind: aMonitorBody, id: m.ID}, strings.TrimLeft(shift(body, -step), blanks)).parent = head.topic
}
