package check

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
)

// nodeNames holds the names that the nodes of one page are shown by.
type nodeNames struct {
	places      map[*cpn.Place]string
	transitions map[*cpn.Transition]string
}

// PlaceName returns the name that a place of the page is shown by.
func (p *PageInstance) PlaceName(place *cpn.Place) string { return p.names.places[place] }

// TransitionName returns the name that a transition of the page is shown by.
func (p *PageInstance) TransitionName(t *cpn.Transition) string { return p.names.transitions[t] }

// Qualify puts the page before a node's name and the instance after it, as in "Page'Name 1".
func (p *PageInstance) Qualify(name string) string {
	return fmt.Sprintf("%s'%s %d", p.Name, name, p.Number)
}

func (c *checker) nameNodes() {
	pages := shownNames(c.Source.Pages, func(p *cpn.Page) (string, string) { return p.Name, p.ID })
	nodes := map[*cpn.Page]*nodeNames{}
	for _, instance := range c.Pages {
		page := instance.Page
		if nodes[page] == nil {
			nodes[page] = &nodeNames{
				shownNames(page.Places, func(p *cpn.Place) (string, string) { return p.Name, p.ID }),
				shownNames(page.Transitions, func(t *cpn.Transition) (string, string) { return t.Name, t.ID }),
			}
		}
		instance.Name, instance.names = pages[page], nodes[page]
	}
}

// shownNames gives each of some neighbours CPN Tools' name for it, unless that is empty, is also another's, or ends in
// the middle of a word. Then it gets its real name, or if it has none, its ID.
func shownNames[T comparable](all []T, describe func(T) (name, id string)) map[T]string {
	uses := make(map[string]int, len(all))
	for _, one := range all {
		name, _ := describe(one)
		uses[cpn.MLName(name)]++
	}
	shown := make(map[T]string, len(all))
	for _, one := range all {
		name, id := describe(one)
		short, whole := cpn.MLName(name), asOneWord(name)
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(strings.TrimPrefix(whole, short), "_"))
		if short == "" || uses[short] > 1 || next >= utf8.RuneSelf && unicode.In(next, unicode.L, unicode.M) {
			short = cmp.Or(whole, id)
		}
		shown[one] = short
	}
	return shown
}

// asOneWord joins words as CPN Tools does. Quotation marks go too, since a report would read them as a marking.
func asOneWord(name string) string {
	apart := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '"' || r == '`' }
	return strings.Join(strings.FieldsFunc(name, apart), "_")
}
