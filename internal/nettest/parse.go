// Package nettest supports tests: it builds nets from a few lines of text, generates random ones, and runs them on a
// plain reference interpreter that shares no search, planning or marking code with the engine.
package nettest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

var (
	placeLine = regexp.MustCompile(`^(place|port) (\w+)\s*(?::\s*(\w+))?\s*(?:=\s*(.*))?$`)
	arcLine   = regexp.MustCompile(`^(\w+) (->|<->|-o|-x) (\w+)\s*(?::\s*(.*))?$`)
	arcKinds  = map[string]cpn.ArcKind{"->": cpn.Input, "<->": cpn.Double, "-o": cpn.Inhibitor, "-x": cpn.Reset}
)

// Parse builds a net from text with one item a line. A node's ID is its name, after "Page." on any page but the
// first, which is called Top. Parse panics on an arc between nodes that are not declared yet.
//
//	colset N = int; var x: N;       any line of no other form is a declaration
//	realtime
//	place A: N = 1`1++1`2           or "port A: N"
//	trans T | guard [x>1] | delay @+5 | priority 10 | code action ()
//	A -> T: x                       also T -> A, A <-> T, A -o T (inhibitor), A -x T (reset)
//	subst S Sub In=A                the subpage, then port=socket
//	page Sub
//	fusion F A Sub.B
func Parse(text string) *cpn.Net {
	b := &builder{net: &cpn.Net{}}
	b.addPage("Top")
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			b.addLine(line)
		}
	}
	return b.net
}

type builder struct {
	net    *cpn.Net
	page   *cpn.Page
	prefix string
	places map[string]bool
	serial int
}

func (b *builder) newID() string {
	b.serial++
	return fmt.Sprint("id", b.serial)
}

func (b *builder) addPage(name string) {
	if b.page != nil {
		b.prefix = name + "."
	}
	b.page, b.places = &cpn.Page{ID: "page." + name, Name: name}, map[string]bool{}
	b.net.Pages = append(b.net.Pages, b.page)
}

func (b *builder) addLine(line string) {
	words := strings.Fields(line)
	place, arc := placeLine.FindStringSubmatch(line), arcLine.FindStringSubmatch(line)
	switch {
	case line == "realtime":
		b.net.RealTime = true
	case words[0] == "page":
		b.addPage(words[1])
	case words[0] == "fusion":
		b.net.Fusions = append(b.net.Fusions, &cpn.Fusion{ID: b.newID(), Name: words[1], Places: words[2:]})
	case words[0] == "subst":
		b.addSubstitution(words[1], words[2], words[3:])
	case words[0] == "trans":
		b.addTransition(words[1], strings.Split(line, " | ")[1:])
	case place != nil:
		p := &cpn.Place{
			ID: b.prefix + place[2], Name: place[2], ColorSet: cpn.Label{Text: place[3]},
			InitialMarking: cpn.Label{Text: place[4]},
		}
		if place[1] == "port" {
			p.Port = cpn.PortInOut
		}
		b.page.Places, b.places[p.Name] = append(b.page.Places, p), true
	case arc != nil:
		b.addArc(arc[1], arcKinds[arc[2]], arc[3], arc[4])
	default:
		b.net.Declarations = append(b.net.Declarations, &cpn.Declaration{ID: b.newID(), Kind: cpn.Unparsed, Text: line})
	}
}

func (b *builder) addTransition(name string, parts []string) {
	t := &cpn.Transition{ID: b.prefix + name, Name: name}
	labels := map[string]*cpn.Label{"guard": &t.Guard, "delay": &t.Delay, "priority": &t.Priority, "code": &t.Code}
	for _, part := range parts {
		label, text, _ := strings.Cut(part, " ")
		labels[label].Text = text
	}
	b.page.Transitions = append(b.page.Transitions, t)
}

func (b *builder) addSubstitution(name, subpage string, assignments []string) {
	s := &cpn.Substitution{Subpage: "page." + subpage}
	for _, assignment := range assignments {
		port, socket, _ := strings.Cut(assignment, "=")
		s.Ports = append(s.Ports, cpn.PortAssignment{Port: subpage + "." + port, Socket: b.prefix + socket})
		b.addArc(socket, cpn.Double, name, "")
	}
	b.page.Transitions = append(b.page.Transitions, &cpn.Transition{ID: b.prefix + name, Name: name, Substitution: s})
}

func (b *builder) addArc(from string, kind cpn.ArcKind, to, inscription string) {
	if !b.places[from] {
		from, kind, to = to, cpn.Output, from
		if !b.places[from] {
			panic("nettest: no place " + from)
		}
	}
	b.page.Arcs = append(b.page.Arcs, &cpn.Arc{
		ID: b.newID(), Kind: kind, Place: b.prefix + from, Transition: b.prefix + to,
		Inscription: cpn.Label{Text: inscription},
	})
}
