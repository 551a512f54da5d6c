package document

import "github.com/cpnx/cpnx/cpn"

// Form is what an editor needs to know of a net while it shows one page.
type Form struct {
	Revision     int               `json:"revision"`
	RealTime     bool              `json:"realTime"`
	Pages        []FormPage        `json:"pages"`
	Objects      []FormObject      `json:"objects"`
	Fusions      []string          `json:"fusions"`
	Declarations []FormDeclaration `json:"declarations"`
	Monitors     []FormMonitor     `json:"monitors"`
	MonitorKinds []cpn.MonitorKind `json:"monitorKinds"`
}

// FormPage is a page. Above is set if the page that is shown is this one or lies below it.
type FormPage struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Above bool   `json:"above"`
}

// Field is a text that [SetText] changes.
type Field struct {
	Part Part   `json:"part"`
	Text string `json:"text"`
}

// FormObject is a place, transition, arc or note. Each kind uses only some of the fields.
type FormObject struct {
	ID     string  `json:"id"`
	Kind   string  `json:"kind"`
	Fields []Field `json:"fields"`
	At     *point  `json:"at,omitempty"`
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`

	Port   cpn.PortKind `json:"port,omitempty"`
	Fusion string       `json:"fusion,omitempty"`

	Subpage string     `json:"subpage,omitempty"`
	Ports   []FormPort `json:"ports,omitempty"`

	ArcKind    cpn.ArcKind `json:"arcKind,omitempty"`
	Place      string      `json:"place,omitempty"`
	Transition string      `json:"transition,omitempty"`
	Bends      []point     `json:"bends,omitempty"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// FormPort is a port of a transition's subpage, with its socket if it has one.
type FormPort struct {
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Port   cpn.PortKind `json:"port"`
	Socket string       `json:"socket"`
}

// FormDeclaration is a declaration, or the title of a block.
type FormDeclaration struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Block bool   `json:"block"`
	Depth int    `json:"depth"`
}

// FormMonitor is a monitor, with the names of its nodes.
type FormMonitor struct {
	ID      string          `json:"id"`
	Kind    cpn.MonitorKind `json:"kind"`
	Nodes   []string        `json:"nodes"`
	Fields  []Field         `json:"fields"`
	Options map[string]bool `json:"options"`
}

// Form describes the net, with the objects of the page that has the id. No list in it is nil.
func (s *Snapshot) Form(page string) Form {
	net := s.version.net
	objects := indexOf(net)
	f := Form{
		Revision: s.Revision, RealTime: net.RealTime, MonitorKinds: cpn.MonitorKinds(),
		Pages: []FormPage{}, Objects: []FormObject{}, Fusions: []string{}, Monitors: []FormMonitor{},
		Declarations: formDeclarations([]FormDeclaration{}, net.Declarations, 0),
	}
	fusedIn := map[string]string{}
	for _, fusion := range net.Fusions {
		f.Fusions = append(f.Fusions, fusion.Name)
		for _, id := range fusion.Places {
			fusedIn[id] = fusion.Name
		}
	}
	for _, p := range net.Pages {
		below := objects.pagesBelow(p, map[*cpn.Page]bool{})
		f.Pages = append(f.Pages, FormPage{p.ID, p.Name, below[objects[page].page]})
		if p.ID == page {
			for _, o := range objectsOn(p) {
				f.Objects = append(f.Objects, objects.formObject(o, fusedIn[o.id]))
			}
		}
	}
	for m := range net.AllMonitors() {
		f.Monitors = append(f.Monitors, objects.formMonitor(m))
	}
	return f
}

func formDeclarations(list []FormDeclaration, declarations []*cpn.Declaration, depth int) []FormDeclaration {
	for _, d := range declarations {
		list = append(list, FormDeclaration{d.ID, d.Text, d.Kind == cpn.Block, depth})
		list = formDeclarations(list, d.Children, depth+1)
	}
	return list
}

func (all index) formObject(o object, fusion string) FormObject {
	f := FormObject{ID: o.id, Fields: []Field{}}
	if name, _ := o.name(); name != nil {
		f.Fields = append(f.Fields, Field{Name, *name})
	}
	if shape := o.shape(); shape != nil {
		f.At, f.Width, f.Height = (*point)(shape.Center), shape.Width, shape.Height
	}
	showsLabels := true
	switch {
	case o.place != nil:
		f.Kind, f.Port, f.Fusion = "place", o.place.Port, fusion
	case o.transition != nil:
		f.Kind = "transition"
		if subpage := all.subpageOf(o.transition); subpage != nil {
			f.Subpage, f.Ports = subpage.ID, formPorts(subpage, o.transition.Substitution)
			showsLabels = false
		}
	case o.arc != nil:
		f.Kind, f.ArcKind = "arc", o.arc.Kind
		for _, bend := range o.arc.Bends {
			f.Bends = append(f.Bends, point(bend))
		}
		f.Place, f.Transition = o.arc.Place, o.arc.Transition
		t := all[o.arc.Transition].transition
		showsLabels = t == nil || t.Substitution == nil
	default:
		f.Kind = "note"
		f.Fields = append(f.Fields, Field{Text, o.note.Text})
	}
	for _, l := range o.labels() {
		if (showsLabels || l.Text != "") && (o.arc == nil || hasInscription(o.arc.Kind)) {
			f.Fields = append(f.Fields, Field{l.part, l.Text})
		}
	}
	return f
}

func formPorts(subpage *cpn.Page, s *cpn.Substitution) []FormPort {
	var ports []FormPort
	for _, p := range subpage.Places {
		if p.Port != cpn.NoPort {
			ports = append(ports, FormPort{p.ID, p.Name, p.Port, socketOf(s, p.ID)})
		}
	}
	return ports
}

func (all index) formMonitor(m *cpn.Monitor) FormMonitor {
	f := FormMonitor{
		ID: m.ID, Kind: m.Kind, Nodes: []string{}, Fields: []Field{{Name, m.Name}}, Options: map[string]bool{},
	}
	for _, n := range m.Nodes {
		if name, _ := all[n.ID].name(); name != nil {
			f.Nodes = append(f.Nodes, *name)
		}
	}
	if m.Kind == cpn.WriteInFile {
		f.Fields = append(f.Fields, Field{Extension, m.Extension})
	}
	for _, function := range m.Functions() {
		f.Fields = append(f.Fields, Field{Part(function.Name), *function.Code})
	}
	for name, value := range monitorOptions(m) {
		f.Options[name] = *value
	}
	return f
}
