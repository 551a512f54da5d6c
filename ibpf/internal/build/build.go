// Package build turns a design into a net by the paper's modelling procedure: it declares the data, builds each
// participant's LBP and LBPC, and fuses them.
package build

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
	"github.com/cpnx/cpnx/internal/mlname"
)

type builder struct {
	*vocabulary
	design    *design.Design
	processes []*process
	nodes     mlname.Scope
	pages     mlname.Scope
	// lines holds the line of the design that each node comes from.
	lines  map[structure.Node]int
	lastID int
}

// Net builds the IBPF net of a design, in its first configuration. It has an overview page and a page for each
// participant, or one page for them all if flat is set, and then a page of queries.
// A failed structural condition is one of [design.Mistakes].
func Net(d *design.Design, flat bool) (*cpn.Net, error) {
	b := &builder{vocabulary: newVocabulary(d), design: d, lines: map[structure.Node]int{}}
	b.reserveNames()
	var graphs []*structure.LBPC
	for _, participant := range d.Participants {
		p := b.process(participant)
		b.processes, graphs = append(b.processes, p), append(graphs, &p.graph)
	}
	if _, faults := structure.Compose(graphs); len(faults) > 0 {
		return nil, b.mistakes(faults)
	}
	net := &cpn.Net{Name: d.Title, Declarations: b.declarations(d)}
	if flat {
		net.Pages = []*cpn.Page{b.flatPage()}
	} else {
		net.Pages = b.hierarchy()
	}
	net.Pages[0].Notes = []*cpn.Note{{ID: b.newID(), Text: configure.NotePrefix}}
	if about := strings.TrimSpace(d.Title + "\n" + wrap(d.Description)); about != "" {
		net.Pages[0].Notes = append(net.Pages[0].Notes, &cpn.Note{ID: b.newID(), Text: about})
	}
	queries := b.newPage("Queries")
	queries.Notes = []*cpn.Note{{ID: b.newID(), Text: b.query(net.Pages[0], flat)}}
	net.Pages = append(net.Pages, queries)
	return b.configure(net)
}

// wrap breaks a text into lines, since auxiliary text is shown as it is written.
func wrap(text string) string {
	const width = 90
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

func (b *builder) newID() string {
	b.lastID++
	return "ID" + strconv.Itoa(b.lastID)
}

func (b *builder) newPage(name string) *cpn.Page {
	return &cpn.Page{ID: b.newID(), Name: b.pages.Node(name, "Page")}
}

// reserveNames keeps generated nodes and pages from taking a name that the designer chose.
func (b *builder) reserveNames() {
	for _, c := range b.design.Channels {
		b.nodes.Reserve(c.Name.Text)
	}
	for _, p := range b.design.Participants {
		b.pages.Reserve(p.Name.Text)
		b.nodes.Reserve(p.Naming.Initial.Text, p.Naming.Terminal.Text, p.Naming.Memory.Text)
		for _, s := range p.Stores {
			b.nodes.Reserve(s.Name.Text)
		}
		for s := range p.Flow.Steps() {
			b.nodes.Reserve(s.Name.Text)
		}
	}
}

func (b *builder) mistakes(faults []structure.Fault) error {
	var mistakes design.Mistakes
	for _, fault := range faults {
		i := max(0, slices.IndexFunc(b.processes, func(p *process) bool {
			return p.graph.Participant == fault.Participant
		}))
		p, hint := b.processes[i], ""
		if fault.Node == p.graph.Memory[0] {
			hint = "; some step of " + fault.Participant + " must keep a parameter"
		} else if p.participant.Store(fault.Node.Name) != nil {
			hint = "; some step must write to the store, and some step take from it or read it"
		}
		mistakes.Add(cmp.Or(b.lines[fault.Node], p.participant.Name.Line), "%s%s", fault, hint)
	}
	return mistakes.Err()
}

// flatPage puts all processes on one page, where the two ports of a channel become one place.
func (b *builder) flatPage() *cpn.Page {
	page := b.newPage("IBPF")
	byName, fused := map[string]string{}, map[string]string{}
	for _, p := range b.processes {
		for _, place := range p.page.Places {
			if byName[place.Name] == "" {
				byName[place.Name], place.Port = place.ID, cpn.NoPort
				page.Places = append(page.Places, place)
			}
			fused[place.ID] = byName[place.Name]
		}
		for _, arc := range p.page.Arcs {
			arc.Place = fused[arc.Place]
		}
		page.Transitions, page.Arcs = append(page.Transitions, p.page.Transitions...), append(page.Arcs, p.page.Arcs...)
	}
	return page
}

// hierarchy returns an overview page, where the channels are sockets, and then the participants' pages.
func (b *builder) hierarchy() []*cpn.Page {
	overview := b.newPage("Overview")
	sockets := map[string]string{}
	for _, c := range b.design.Channels {
		socket := &cpn.Place{
			ID: b.newID(), Name: c.Name.Text, ColorSet: cpn.Label{Text: b.union}, Shape: cpn.Shape{Style: channelStyle},
		}
		overview.Places, sockets[socket.Name] = append(overview.Places, socket), socket.ID
	}
	pages := []*cpn.Page{overview}
	for _, p := range b.processes {
		t := &cpn.Transition{ID: b.newID(), Name: p.page.Name, Substitution: &cpn.Substitution{Subpage: p.page.ID}}
		for _, port := range p.page.Places {
			if port.Port == cpn.NoPort {
				continue
			}
			arc := &cpn.Arc{
				ID: b.newID(), Kind: cpn.Input, Place: sockets[port.Name], Transition: t.ID,
				Style: cpn.Style{LineColor: channelStyle.LineColor},
			}
			if port.Port == cpn.PortOut {
				arc.Kind = cpn.Output
			}
			t.Substitution.Ports = append(t.Substitution.Ports, cpn.PortAssignment{Port: port.ID, Socket: arc.Place})
			overview.Arcs = append(overview.Arcs, arc)
		}
		overview.Transitions, pages = append(overview.Transitions, t), append(pages, p.page)
	}
	arrangeOverview(overview)
	return pages
}
