package cpntext

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/phrase"
)

// naming is what the text calls an object, and its name in the net.
type naming struct{ handle, name string }

func (n naming) String() string {
	if n.handle == n.name {
		return spell(n.handle)
	}
	return spell(n.handle) + " named " + spell(n.name)
}

// sheet is a page while it is written.
type sheet struct {
	*cpn.Page
	naming
	nodes       []*spot
	places      map[string]*spot // by id
	transitions map[string]*spot
	uses        int
}

// spot is a place or transition while it is written.
type spot struct {
	naming
	id         string
	kept       cpn.Kept
	sheet      *sheet
	place      *cpn.Place
	transition *cpn.Transition
	subpage    *sheet
	// arcs are those of a transition. Once it is written, those that its ports imply come last.
	arcs []*cpn.Arc
}

func (w *writer) listSheets() {
	w.anywhere = map[string]*spot{}
	byID := map[string]*sheet{}
	var namings []*naming
	for _, page := range w.net.Pages {
		s := &sheet{Page: page, naming: w.naming(page.Name, page.Original)}
		w.sheets = append(w.sheets, s)
		namings = append(namings, &s.naming)
		byID[page.ID] = cmp.Or(byID[page.ID], s)
		w.listNodes(s)
	}
	giveHandles(namings)
	for _, s := range w.sheets {
		for _, n := range s.nodes {
			if n.transition == nil || n.transition.Substitution == nil {
				continue
			}
			id := n.transition.Substitution.Subpage
			if n.subpage = byID[id]; n.subpage == nil {
				w.dangling(s.LocateTransition(n.transition), fmt.Sprintf("its subpage %q", id))
			} else {
				n.subpage.uses++
			}
		}
	}
}

// naming undoes a renaming for CPN Tools, unless monitors may go by the new name. Line breaks are part of the drawing.
func (w *writer) naming(name string, original cpn.Original) naming {
	if original.Name != nil && len(w.net.Monitors) == 0 {
		name = *original.Name
	}
	if w.options.Positions {
		return naming{phrase.OneLine(name), name}
	}
	return naming{phrase.OneLine(name), phrase.OneLine(name)}
}

// giveHandles makes the handles differ. The first object of each name keeps it.
func giveHandles(namings []*naming) {
	taken := map[string]bool{"": true}
	var others []*naming
	for _, n := range namings {
		if taken[n.handle] {
			others = append(others, n)
		}
		taken[n.handle] = true
	}
	counts := map[string]int{"": -1}
	for _, n := range others {
		for stem := n.handle; taken[n.handle]; {
			counts[stem]++
			n.handle = stem + "_" + strconv.Itoa(counts[stem]+1)
		}
		taken[n.handle] = true
	}
}

func (w *writer) listNodes(s *sheet) {
	s.places = map[string]*spot{}
	s.transitions = map[string]*spot{}
	var namings []*naming
	add := func(n *spot, id, name string, original cpn.Original, byID map[string]*spot) {
		n.sheet = s
		n.naming = w.naming(name, original)
		n.id = *cmp.Or(original.ID, &id)
		s.nodes = append(s.nodes, n)
		namings = append(namings, &n.naming)
		byID[id] = n
		w.anywhere[id] = n
	}
	for _, p := range s.Places {
		add(&spot{place: p, kept: p.Kept}, p.ID, p.Name, p.Original, s.places)
		p.InitialMarking.Text = tokens(p, p.InitialMarking.Text, "0")
	}
	for _, t := range s.Transitions {
		add(&spot{transition: t, kept: t.Kept}, t.ID, t.Name, t.Original, s.transitions)
		for _, l := range transitionLabels(t) {
			l.label.Text = tidy(l.label.Text)
		}
	}
	giveHandles(namings)
	for _, arc := range s.Arcs {
		place := s.places[arc.Place]
		t := s.transitions[arc.Transition]
		if place == nil || t == nil {
			w.dangling(s.LocateArc(arc, cmp.Or(place, &spot{}).place, cmp.Or(t, &spot{}).transition), "one of its ends")
			continue
		}
		arc.Inscription.Text = tokens(place.place, arc.Inscription.Text, "1")
		if arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset {
			arc.Inscription.Text = ""
		}
		t.arcs = append(t.arcs, arc)
	}
}

// tokens tidies an inscription. Plain tokens become a number, and nothing if that is the usual one.
func tokens(place *cpn.Place, ml, usual string) string {
	ml = tidy(ml)
	count := strings.TrimSuffix(ml, "`()")
	if set := strings.TrimSpace(place.ColorSet.Text); !isCount(count) || set != "" && set != "UNIT" {
		return ml
	}
	if count == usual {
		return ""
	}
	return count
}

var portWords = map[cpn.PortKind]string{
	cpn.NoPort: "place ", cpn.PortIn: "port in ", cpn.PortOut: "port out ", cpn.PortInOut: "port ",
}

func (w *writer) needsPageLine(s *sheet) bool {
	return len(w.sheets) > 1 || s.name != firstPage || len(s.nodes) == 0
}

func (w *writer) page(index int, s *sheet) {
	w.gap()
	if w.needsPageLine(s) {
		w.line(0, "page ", s.naming.String())
	}
	w.notes(s)
	w.gap()
	for _, n := range s.nodes {
		if n.place != nil {
			w.place(n)
		} else {
			w.transition(n)
		}
	}
	if w.options.Positions {
		w.layout(s)
	}
	w.foreign(index, s)
}

func (w *writer) place(n *spot) {
	head := cmp.Or(portWords[n.place.Port], "port ") + n.naming.String()
	if n.place.Port == cpn.PortInOut && (n.handle == "in" || n.handle == "out") {
		head = "port " + strconv.Quote(n.handle) + strings.TrimPrefix(n.naming.String(), n.handle)
	}
	if set := strings.TrimSpace(n.place.ColorSet.Text); set != "" {
		head += " : " + spell(set)
	}
	w.labelled(0, head, " =", n.place.InitialMarking.Text)
}

// labelled writes a head, and a mark and ML if there is any.
func (w *writer) labelled(depth int, head, mark, ml string) {
	if ml == "" {
		w.line(depth, head)
	} else {
		w.ml(depth, head+mark, ml)
	}
}

func (w *writer) transition(n *spot) {
	w.gap()
	w.line(0, "transition ", n.naming.String())
	for _, l := range transitionLabels(n.transition) {
		if l.label.Text != "" {
			w.ml(1, l.word, l.label.Text)
		}
	}
	if n.transition.Silent {
		w.line(1, "silent")
	}
	var implied []*cpn.Arc
	if n.subpage != nil {
		implied = w.substitution(n, 1)
	}
	for _, arc := range n.arcs {
		w.labelled(1, n.sheet.ends(arc), " :", arc.Inscription.Text)
	}
	n.arcs = append(n.arcs, implied...)
}

// substitution writes the subpage and ports, and takes from the transition's arcs those that they imply.
func (w *writer) substitution(n *spot, depth int) (implied []*cpn.Arc) {
	const widest = 80
	var pairs, sockets []string
	kinds := map[string][]cpn.ArcKind{}
	for _, pair := range n.transition.Substitution.Ports {
		port := n.subpage.places[pair.Port]
		socket := n.sheet.places[pair.Socket]
		if port == nil || socket == nil {
			w.dangling(n.sheet.LocateTransition(n.transition),
				fmt.Sprintf("the port %q or its socket %q", pair.Port, pair.Socket))
			continue
		}
		pairs = append(pairs, spell(port.handle)+" = "+spell(socket.handle))
		if kinds[pair.Socket] == nil {
			sockets = append(sockets, pair.Socket)
		}
		if kind := socketArcs[port.place.Port]; !slices.Contains(kinds[pair.Socket], kind) {
			kinds[pair.Socket] = append(kinds[pair.Socket], kind)
		}
	}
	bySocket := map[string][]*cpn.Arc{}
	for _, arc := range n.arcs {
		bySocket[arc.Place] = append(bySocket[arc.Place], arc)
	}
	head := "subpage " + spell(n.subpage.handle)
	unconnected := slices.ContainsFunc(sockets, func(socket string) bool { return bySocket[socket] == nil })
	if unconnected {
		head += " unconnected"
	}
	switch joined := strings.Join(pairs, ", "); {
	case pairs == nil:
		w.line(depth, head)
	case len(joined) <= widest:
		w.line(depth, head, " : ", joined)
	default:
		w.line(depth, head, " :\n  ", strings.Join(pairs, ",\n  "))
	}
	if unconnected {
		return nil
	}
	isImplied := func(arc *cpn.Arc, kind cpn.ArcKind) bool { return arc.Kind == kind && arc.Inscription.Text == "" }
	for _, socket := range sockets {
		if slices.EqualFunc(bySocket[socket], kinds[socket], isImplied) {
			implied = append(implied, bySocket[socket]...)
			delete(bySocket, socket)
		}
	}
	n.arcs = slices.DeleteFunc(n.arcs, func(arc *cpn.Arc) bool { return bySocket[arc.Place] == nil })
	return implied
}

func (s *sheet) ends(arc *cpn.Arc) string {
	place := spell(s.places[arc.Place].handle)
	transition := spell(s.transitions[arc.Transition].handle)
	for _, arrow := range arrows {
		if arrow.kind == arc.Kind {
			return place + " " + arrow.text + " " + transition
		}
	}
	return transition + " -> " + place
}

// arcLines has a line for each arc that there is something to say about, and for the parallel arcs before it.
func (s *sheet) arcLines(say func(*cpn.Arc) string) []string {
	var lines []string
	passed := map[string]int{}
	for _, n := range s.nodes {
		for _, arc := range n.arcs {
			ends := s.ends(arc)
			text := say(arc)
			if text == "" {
				passed[ends]++
				continue
			}
			lines = append(lines, slices.Repeat([]string{ends}, passed[ends])...)
			lines = append(lines, ends+text)
			delete(passed, ends)
		}
	}
	return lines
}

func (w *writer) fusions() {
	w.gap()
	for _, fusion := range w.net.Fusions {
		w.fusion(fusion)
	}
}

func (w *writer) fusion(fusion *cpn.Fusion) {
	var members []string
	for _, id := range fusion.Places {
		if path := w.placePath(id, fmt.Sprintf("fusion set %q", fusion.Name)); path != "" {
			members = append(members, path)
		}
	}
	w.line(0, "fusion ", spell(fusion.Name), " : ", strings.Join(members, ", "))
}

func (w *writer) finalMarkings() {
	w.gap()
	for _, marking := range w.net.FinalMarkings {
		w.finalMarking(marking)
	}
}

func (w *writer) finalMarking(marking cpn.FinalMarking) {
	var parts []string
	for _, tokens := range marking {
		path := w.placePath(tokens.Place, "final marking")
		if path != "" && tokens.Count == 1 {
			parts = append(parts, path)
		} else if path != "" {
			parts = append(parts, path+" = "+strconv.Itoa(tokens.Count))
		}
	}
	w.line(0, "final ", strings.Join(parts, ", "))
}

// placePath spells a place for use on any page. If there is none, it warns at the user of the id, and gives "".
func (w *writer) placePath(id, user string) string {
	n := w.anywhere[id]
	if n == nil || n.place == nil {
		w.dangling(cpn.Location{Node: user}, fmt.Sprintf("its place %q", id))
		return ""
	}
	if len(w.sheets) == 1 {
		return spell(n.handle)
	}
	return spell(n.sheet.handle) + "." + spell(n.handle)
}

// instanceOrder lists the page instances, if the order of pages and transitions alone would number them otherwise.
func (w *writer) instanceOrder() ([]string, error) {
	if w.net.Instances == nil {
		return nil, nil
	}
	unordered := *w.net
	unordered.Instances = nil
	_, usual, err := w.instances(&unordered)
	if err != nil {
		return nil, err
	}
	paths, numbers, err := w.instances(w.net)
	if err != nil || maps.Equal(numbers, usual) {
		return nil, err
	}
	return paths, nil
}

func (w *writer) instances(net *cpn.Net) (paths []string, numbers map[string]int, err error) {
	flat, err := check.Flatten(net, w.options.Limits)
	if err != nil {
		return nil, nil, err
	}
	sheets := map[*cpn.Page]*sheet{}
	for _, s := range w.sheets {
		sheets[s.Page] = s
	}
	numbers = map[string]int{}
	pathOf := map[*check.PageInstance]string{}
	for _, instance := range flat.Pages {
		path := spell(sheets[instance.Page].handle)
		if parent := instance.Parent; parent != nil {
			path = pathOf[parent] + "." + spell(sheets[parent.Page].transitions[instance.Via.ID].handle)
		}
		pathOf[instance] = path
		numbers[path] = instance.Number
		paths = append(paths, path)
	}
	return paths, numbers, nil
}
