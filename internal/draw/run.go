package draw

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Run is a trace to show on its net.
type Run struct {
	Trace *engine.Trace
	// Step is the number of steps after which the marking is shown, or in HTML shown first.
	Step int
	// Sequence, unless nil, adds a sequence diagram to HTML.
	Sequence *ibpf.Diagram
}

func (r *Run) check() error {
	if r != nil && (r.Step < 0 || r.Step > len(r.Trace.Steps)) {
		return fmt.Errorf("there is no step %d: the trace has %d", r.Step, len(r.Trace.Steps))
	}
	return nil
}

func (r *Run) marking() (marking *engine.Marking) {
	for i, m := range r.Trace.Markings() {
		if marking = m; i == r.Step {
			break
		}
	}
	return marking
}

// atlas ties a compiled net to its pages.
type atlas struct {
	// instances lists those of each page, by number.
	instances [][]instance
	// pages and transitions give positions in the net as drawn, and on the page.
	pages       map[*cpn.Page]int
	transitions map[*cpn.Transition]int
}

// instance is one use of a page.
type instance struct {
	Name string `json:"name"`
	// Places has the index of the compiled place for each place on the page.
	Places []int `json:"places"`
	// Below has, for the index of each substitution transition, that of its subpage's instance.
	Below map[int]int `json:"below"`
}

func atlasOf(net *engine.Net) (*atlas, error) {
	// Compiling has held the net against the limits already.
	flat, err := check.Flatten(net.Source(), cpn.Limits{Instances: math.MaxInt, Nesting: math.MaxInt})
	if err != nil {
		return nil, err
	}
	pages := net.Source().Pages
	a := &atlas{make([][]instance, len(pages)), map[*cpn.Page]int{}, map[*cpn.Transition]int{}}
	positions := map[*cpn.Place]int{}
	for i, page := range pages {
		a.pages[page] = i
		for k, p := range page.Places {
			positions[p] = k
		}
		for k, t := range page.Transitions {
			a.transitions[t] = k
		}
	}
	for _, use := range flat.Pages {
		page := a.pages[use.Page]
		a.instances[page] = append(a.instances[page], instance{Places: make([]int, len(use.Page.Places)), Below: map[int]int{}})
	}
	for _, use := range flat.Pages {
		if use.Parent != nil {
			a.instance(use.Page, use.Number).Name = fmt.Sprintf("%d: %s", use.Number, a.name(use.Parent.Page, use.Parent.Number, use.Via.Name, use.Via.ID))
			a.instance(use.Parent.Page, use.Parent.Number).Below[a.transitions[use.Via]] = use.Number - 1
		}
	}
	for _, p := range net.Places() {
		for _, drawn := range p.Instances {
			a.instance(drawn.Page, drawn.Number).Places[positions[drawn.Node]] = p.Index
		}
	}
	return a, nil
}

func (a *atlas) instance(page *cpn.Page, number int) *instance {
	return &a.instances[a.pages[page]][number-1]
}

// name calls a node as it is drawn, with its page and instance only where the net has several.
func (a *atlas) name(page *cpn.Page, number int, name, id string) string {
	name = cmp.Or(printable(name), printable(id))
	if len(a.instances) > 1 {
		name = printable(page.Name) + "'" + name
	}
	if len(a.instances[a.pages[page]]) > 1 {
		name += fmt.Sprint(" ", number)
	}
	return name
}

func (a *atlas) transitionName(t *engine.Transition) string {
	return a.name(t.Page, t.Number, t.Node.Name, t.Node.ID)
}

func (a *atlas) placeName(p *engine.Place) string {
	first := p.Instances[0]
	return a.name(first.Page, first.Number, first.Node.Name, first.Node.ID)
}

// printable is for DOT and Aldebaran, which have no escape for a control character.
func printable(text string) string {
	return phrase.OneLine(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

// assignments lists the variables of a binding with their values.
func assignments(b engine.Binding) (list []string) {
	for i, v := range b.Transition.Variables {
		if b.Values[i].IsValid() {
			list = append(list, v.Name+"="+b.Values[i].String())
		}
	}
	return list
}
