package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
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
	// places has the index of a compiled place for each page, each of its instances and each of its places.
	places [][][]int
	// pages and transitions give positions in the net as drawn, and on the page.
	pages       map[*cpn.Page]int
	transitions map[*cpn.Transition]int
}

func atlasOf(net *engine.Net) *atlas {
	pages := net.Source().Pages
	a := &atlas{make([][][]int, len(pages)), map[*cpn.Page]int{}, map[*cpn.Transition]int{}}
	positions := map[*cpn.Place]int{}
	for i, page := range pages {
		a.pages[page] = i
		for k, p := range page.Places {
			positions[p] = k
		}
		for k, t := range page.Transitions {
			a.transitions[t] = k
		}
		a.instance(page, 1)
	}
	for _, p := range net.Places() {
		for _, drawn := range p.Instances {
			a.instance(drawn.Page, drawn.Number)[positions[drawn.Node]] = p.Index
		}
	}
	for _, t := range net.Transitions() {
		a.instance(t.Page, t.Number)
	}
	return a
}

// nowhere stands for the places of a page that has no instance.
const nowhere = -1

func (a *atlas) instance(page *cpn.Page, number int) []int {
	instances := &a.places[a.pages[page]]
	for len(*instances) < number {
		*instances = append(*instances, slices.Repeat([]int{nowhere}, len(page.Places)))
	}
	return (*instances)[number-1]
}

// name calls a node as it is drawn, with its page and instance only where the net has several.
func (a *atlas) name(page *cpn.Page, number int, name, id string) string {
	name = cmp.Or(oneLine(name), oneLine(id))
	if len(a.places) > 1 {
		name = oneLine(page.Name) + "'" + name
	}
	if len(a.places[a.pages[page]]) > 1 {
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

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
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
