// Package cpn holds a coloured Petri net as it is drawn: pages, nodes and arcs, with declarations and
// inscriptions as CPN ML text. Every file format reads into a [Net] and writes from one.
//
// A Net is plain data. It may be ill-typed or refer to nodes that do not exist; the engine package finds out.
package cpn

// Net is a hierarchical coloured Petri net. Objects refer to each other by ID. An ID is any non-empty string;
// a writer replaces those that its format cannot hold.
type Net struct {
	ID, Name     string
	Declarations []*Declaration
	Pages        []*Page
	Fusions      []*Fusion
	// Instances is the stored instance tree, which fixes the order of page instances.
	// When it is nil, the tree follows from the order of pages and substitution transitions.
	Instances []*Instance
	// RealTime makes model time a real number instead of an integer.
	RealTime bool
	Kept     Kept
	// Monitors run in this order.
	Monitors []*Monitor
	Report   Report
	// FinalMarkings are where a run of the net may end, as process mining declares them. They disable nothing.
	FinalMarkings []FinalMarking `json:",omitempty"`
}

// Page is one sheet of a net.
type Page struct {
	ID, Name    string
	Places      []*Place
	Transitions []*Transition
	Arcs        []*Arc
	Notes       []*Note
	Original    Original
	Kept        Kept
}

// Place holds tokens of one colour set.
type Place struct {
	ID, Name string
	// ColorSet names a declared colour set. Empty text means UNIT.
	ColorSet       Label
	InitialMarking Label
	// Port is the direction of a port place, and [NoPort] on any other.
	Port     PortKind
	Shape    Shape
	Original Original
	Kept     Kept
	Origin   *Origin `json:"-"`
}

// PortKind says which way tokens pass through a port place.
type PortKind string

// The kinds of port.
const (
	NoPort    PortKind = ""
	PortIn    PortKind = "In"
	PortOut   PortKind = "Out"
	PortInOut PortKind = "I/O"
)

// Transition is an ordinary transition, or a substitution transition, which stands for a subpage and never fires.
type Transition struct {
	ID, Name string
	// Guard is a Boolean expression or a bracketed list of them.
	Guard Label
	// Delay includes its operator, as in "@+5".
	Delay Label
	// Code is a code segment: "input (..); output (..); action ..;".
	Code         Label
	Priority     Label
	Substitution *Substitution
	Shape        Shape
	Original     Original
	Kept         Kept
	// Silent marks a transition that leaves no event in a log. Any other leaves its name, which need not be unique.
	Silent bool    `json:",omitempty"`
	Origin *Origin `json:"-"`
}

// Substitution ties a substitution transition to its subpage.
type Substitution struct {
	Subpage string
	Ports   []PortAssignment
}

// PortAssignment makes a port place of the subpage one with a socket place of the superpage.
type PortAssignment struct {
	Port, Socket string
}

// Arc joins a place and a transition of one page, given by their IDs.
type Arc struct {
	ID                string
	Kind              ArcKind
	Place, Transition string
	// Inscription is a token or a multiset. At a place of colour set UNIT, empty text means one token and a bare
	// number that many. It has no meaning on inhibitor and reset arcs.
	Inscription Label
	// Bends run from the transition to the place, whatever the kind of arc.
	Bends    []Point
	Style    Style
	Original Original
	Kept     Kept
	Origin   *Origin `json:"-"`
}

// ArcKind says what an arc does to its place.
type ArcKind string

// The kinds of arc.
const (
	Input     ArcKind = "input"     // takes tokens
	Output    ArcKind = "output"    // gives tokens
	Double    ArcKind = "double"    // takes tokens and gives them back
	Inhibitor ArcKind = "inhibitor" // enables only while the place is empty
	Reset     ArcKind = "reset"     // empties the place
)

// Fusion makes the places with the given IDs one place, in all instances of their pages.
type Fusion struct {
	ID, Name string
	Places   []string
	Kept     Kept
}

// Instance is one use of a page: a top page, or the subpage of a substitution transition.
// Exactly one of Page and Transition is set.
type Instance struct {
	ID               string
	Page, Transition string
	Children         []*Instance
}

// Note is auxiliary text, or a box, ellipse or line, which has no effect on behaviour.
type Note struct {
	ID    string
	Kind  NoteKind
	Text  string
	Shape Shape
	Kept  Kept
}

// NoteKind is the outline of a [Note].
type NoteKind string

// The kinds of note.
const (
	TextNote    NoteKind = ""
	BoxNote     NoteKind = "box"
	EllipseNote NoteKind = "ellipse"
	LineNote    NoteKind = "line"
)

// Original is the ID and name that an object had before it was rewritten to meet a format's rules, so that a
// later conversion can restore them. A field is nil where nothing was rewritten.
type Original struct {
	ID, Name *string
}
