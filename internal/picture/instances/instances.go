// Package instances ties a compiled net to the pages that it is drawn on, and words its nodes, tokens and bindings.
package instances

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Index says where the places and transitions of a compiled net are drawn.
type Index struct {
	// OfPage lists those of each page, by number.
	OfPage [][]Instance
	// Pages and Transitions give positions in the net as drawn, and on the page.
	Pages       map[*cpn.Page]int
	Transitions map[*cpn.Transition]int
}

// Instance is one use of a page.
type Instance struct {
	// Name is its number, and the name of its substitution transition.
	Name string `json:"name"`
	// Places has the index of the compiled place for each place on the page.
	Places []int `json:"places"`
	// Below has, for the ID of each substitution transition, the index of its subpage's instance.
	Below map[string]int `json:"below"`
}

// Of makes the index of a net.
func Of(net *engine.Net) (*Index, error) {
	// Compiling has held the net against the limits already.
	flat, err := check.Flatten(net.Source(), cpn.Limits{Instances: math.MaxInt, Nesting: math.MaxInt})
	if err != nil {
		return nil, err
	}
	pages := net.Source().Pages
	x := &Index{make([][]Instance, len(pages)), map[*cpn.Page]int{}, map[*cpn.Transition]int{}}
	positions := map[*cpn.Place]int{}
	for i, page := range pages {
		x.Pages[page] = i
		for k, p := range page.Places {
			positions[p] = k
		}
		for k, t := range page.Transitions {
			x.Transitions[t] = k
		}
	}
	for _, use := range flat.Pages {
		page := x.Pages[use.Page]
		x.OfPage[page] = append(x.OfPage[page], Instance{
			Name: fmt.Sprint(use.Number), Places: make([]int, len(use.Page.Places)), Below: map[string]int{},
		})
	}
	for _, use := range flat.Pages {
		if use.Parent != nil {
			via := cmp.Or(Printable(use.Via.Name), Printable(use.Via.ID))
			if len(x.OfPage[x.Pages[use.Parent.Page]]) > 1 {
				via += fmt.Sprintf(" in %s %d", Printable(use.Parent.Page.Name), use.Parent.Number)
			}
			x.instance(use.Page, use.Number).Name = fmt.Sprintf("%d: %s", use.Number, via)
			x.instance(use.Parent.Page, use.Parent.Number).Below[use.Via.ID] = use.Number - 1
		}
	}
	for _, p := range net.Places() {
		for _, drawn := range p.Instances {
			x.instance(drawn.Page, drawn.Number).Places[positions[drawn.Node]] = p.Index
		}
	}
	return x, nil
}

func (x *Index) instance(page *cpn.Page, number int) *Instance {
	return &x.OfPage[x.Pages[page]][number-1]
}

// name calls a node as it is drawn, with its page and instance only where the net has several.
func (x *Index) name(page *cpn.Page, number int, name, id string) string {
	name = cmp.Or(Printable(name), Printable(id))
	if len(x.OfPage) > 1 {
		name = Printable(page.Name) + "'" + name
	}
	if len(x.OfPage[x.Pages[page]]) > 1 {
		name += fmt.Sprint(" ", number)
	}
	return name
}

func (x *Index) TransitionName(t *engine.Transition) string {
	return x.name(t.Page, t.Number, t.Node.Name, t.Node.ID)
}

func (x *Index) PlaceName(p *engine.Place) string {
	first := p.Instances[0]
	return x.name(first.Page, first.Number, first.Node.Name, first.Node.ID)
}

// Printable is for DOT and Aldebaran, which have no escape for a control character.
func Printable(text string) string {
	return phrase.OneLine(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

// Assignments lists the variables of a binding with their values.
func Assignments(b engine.Binding) (list []string) {
	for i, v := range b.Transition.Variables {
		if b.Values[i].IsValid() {
			list = append(list, v.Name+"="+b.Values[i].String())
		}
	}
	return list
}

// CountSuffices reports whether all the tokens of a place are alike.
func CountSuffices(p *engine.Place) bool {
	return p.ColorSet.Kind() == engine.UnitKind && !p.ColorSet.Timed()
}

// TokenText prints a token without its count.
func TokenText(net *engine.Net, t engine.Token) string {
	if t.Place.ColorSet.Timed() {
		return t.Value.String() + "@" + net.FormatTime(t.Stamp)
	}
	return t.Value.String()
}
