// Package check works out what a net means, once for all its users: it flattens page instances and fusion sets,
// types the inscriptions, and plans how each transition's variables get their values.
package check

import (
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Net is a checked net. If its diagnostics hold errors, it has only the parts that did check.
type Net struct {
	Source      *cpn.Net
	Env         *ml.Env
	Limits      cpn.Limits
	Diagnostics cpn.Diagnostics

	Pages       []*PageInstance
	Places      []*Place
	Transitions []*Transition

	// Decls and Rules hold the places and ordinary transitions as drawn, typed once for all their instances.
	Decls map[*cpn.Place]*PlaceDecl
	Rules map[*cpn.Transition]*Rule
	// BrokenRules holds the transitions that have errors, with the inscriptions that have none.
	BrokenRules map[*cpn.Transition]*Rule

	// Monitors has those that are not broken, in order.
	Monitors []*Monitor
	// MonitorSlots is the part of a monitor's frame that comes before the variables, and MonitorFrame all of it.
	MonitorSlots, MonitorFrame int
	// Steered is set if monitors may change what the net does: it reads their statistics, or references that they
	// may assign.
	Steered bool

	// RandomStart is set if a declaration or an initial marking made a random draw.
	RandomStart bool

	directories         sync.Once
	places, transitions *Directory
}

// PageInstance is one use of a page. Number counts the page's instances from 1.
type PageInstance struct {
	Page   *cpn.Page
	Number int
	// Name is the one that the page is shown by.
	Name string
	// Parent holds the substitution transition Via. Both are nil on a top page.
	Parent *PageInstance
	Via    *cpn.Transition
	// Tied is set if CPN Tools may give it another number, as substitution transitions of one name lead to its page.
	Tied bool

	names      *nodeNames
	firstPlace int // the number of place instances on the page instances before this one
}

// Place is the place instances that ports, sockets and fusion sets make one.
type Place struct {
	Index int
	// PlaceDecl is that of the member whose initial marking counts, and nil if it has errors.
	*PlaceDecl
	// Members has superpages before their subpages.
	Members []Member
	// Tokens is the initial marking. Equal tokens are not merged.
	Tokens []Token
}

// Member is a place instance.
type Member struct {
	*PageInstance
	Node *cpn.Place
}

// PlaceDecl is a place as drawn.
type PlaceDecl struct {
	Node     *cpn.Place
	ColorSet *ml.ColorSet
	// Initial is nil if the place has no initial marking.
	Initial *Inscription
}

// Token is some equal tokens.
type Token struct {
	Value ml.Value
	Count int64
	Stamp float64
}

// Transition is a transition instance.
type Transition struct {
	Index int
	Page  *PageInstance
	*Rule
	// Places is parallel to Rule.Arcs.
	Places []*Place
}

// DefaultPriority is that of a transition that states none. The smaller number wins.
const DefaultPriority = 1000

// Rule is an ordinary transition as drawn, with its arcs.
type Rule struct {
	Node *cpn.Transition
	// Variables are sorted by name, and the index of each is its slot.
	Variables []*Variable
	Arcs      []*Arc
	Guard     []*Conjunct
	// ComputedGuard is set if the guard is, or ends in, a list of conditions that is not written out.
	ComputedGuard bool
	// Delay and Code are nil if there is none.
	Delay    *Expr
	Code     *Code
	Priority int
	// Enabling sums up the effects of the guard and the input arcs, and Effects those of all inscriptions.
	Enabling, Effects ml.Effects
}

// Variable is a variable of a transition.
type Variable struct {
	Name     string
	Slot     int
	ColorSet *ml.ColorSet
	// Output is set if the code segment gives the variable its value.
	Output bool

	size   float64 // infinite if the colour set is
	domain *domain
}

// domain lists a finite colour set on first use, once for all its variables.
type domain struct {
	once   sync.Once
	values []ml.Value
}

// Domain returns the values of a variable that a plan enumerates.
func (v *Variable) Domain() []ml.Value {
	v.domain.once.Do(func() {
		for color := range v.ColorSet.All() {
			v.domain.values = append(v.domain.values, color)
		}
	})
	return v.domain.values
}

// Arc is an arc of an ordinary transition.
type Arc struct {
	Node  *cpn.Arc
	Place *PlaceDecl
	// Inscription is nil on inhibitor and reset arcs.
	Inscription *Inscription

	colors int // how many the place starts with, as a hint for planning
}

// Takes reports whether the arc is an input or double arc.
func (a *Arc) Takes() bool { return a.Node.Kind == cpn.Input || a.Node.Kind == cpn.Double }

// Gives reports whether the arc is an output or double arc.
func (a *Arc) Gives() bool { return a.Node.Kind == cpn.Output || a.Node.Kind == cpn.Double }

// Form says whether an inscription is one token or a multiset.
type Form int

// The forms.
const (
	TokenForm Form = iota
	MultisetForm
)

// Inscription is an arc inscription or an initial marking.
type Inscription struct {
	// Text has the editor's shorthands for UNIT spelt out.
	Text string
	// AST is the whole text. Where a delay applies to all that precedes it, only Terms has the meaning.
	AST  syntax.Expr
	Form Form
	// Timed is set if it has a delay or a time stamp.
	Timed bool
	// Terms are the summands of ++ and +++.
	Terms   []*Term
	Effects ml.Effects
}

// Conjunct is one condition of a guard.
type Conjunct struct {
	*Expr
	// Nested is set if andalso joins it to others.
	Nested bool
	// Sides are set if it is an equation.
	Sides [2]*Pattern
}

// Code is a code segment. With several outputs, Action gives a tuple of them.
type Code struct {
	Inputs, Outputs []*Variable
	Action          *Expr
}

// Pure reports whether code with these effects always gives the same result in one transition instance.
func Pure(effects ml.Effects) bool { return effects&^value.ReadsInstance == 0 }

// DelayEffects sums up the effects of the transition's delay and of its arcs' delays.
func (r *Rule) DelayEffects() (effects ml.Effects) {
	if r.Delay != nil {
		effects = r.Delay.Effects
	}
	for _, arc := range r.Arcs {
		for i := 0; arc.Inscription != nil && i < len(arc.Inscription.Terms); i++ {
			if delay := arc.Inscription.Terms[i].Delay; delay != nil {
				effects |= delay.Effects
			}
		}
	}
	return effects
}
