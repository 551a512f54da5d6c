// Package outline describes a net for the browser: its pages, how they nest, and the words on them.
package outline

import (
	"cmp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// Outline is what the page tree and the search stand on.
type Outline struct {
	Pages []Page `json:"pages"`
	// Top is the ID of the page to show first.
	Top          string        `json:"top"`
	Declarations []Declaration `json:"declarations"`
}

// Page lists its places first, in their order.
type Page struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Items []Item `json:"items"`
	// Instances is empty unless the net is compiled.
	Instances []instances.Instance `json:"instances,omitempty"`
}

// Item is a place, a transition, an arc or a note.
type Item struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Text has the inscriptions.
	Text    string `json:"text,omitempty"`
	Subpage string `json:"subpage,omitempty"`
}

// Declaration is a block, whose text is its title, or a declaration.
type Declaration struct {
	ID       string        `json:"id,omitempty"`
	Text     string        `json:"text"`
	Block    bool          `json:"block,omitempty"`
	Children []Declaration `json:"children,omitempty"`
}

// Of describes a net, with its instances unless index is nil.
func Of(net *cpn.Net, index *instances.Index) Outline {
	o := Outline{Pages: []Page{}, Top: top(net), Declarations: declarations(net.Declarations)}
	for i, page := range net.Pages {
		p := Page{ID: page.ID, Name: sheet.PageName(page), Items: items(page)}
		if index != nil {
			p.Instances = index.OfPage[i]
		}
		o.Pages = append(o.Pages, p)
	}
	return o
}

func items(page *cpn.Page) []Item {
	list, names := []Item{}, map[string]string{}
	node := func(id, kind, name string, labels ...cpn.Label) Item {
		names[id] = cmp.Or(phrase.OneLine(name), id)
		var texts []string
		for _, l := range labels {
			texts = append(texts, l.Text)
		}
		return Item{ID: id, Kind: kind, Name: names[id], Text: phrase.OneLine(strings.Join(texts, " "))}
	}
	for _, p := range page.Places {
		list = append(list, node(p.ID, "place", p.Name, p.ColorSet, p.InitialMarking))
	}
	for _, t := range page.Transitions {
		item := node(t.ID, "transition", t.Name, t.Guard, t.Delay, t.Priority, t.Code)
		if t.Substitution != nil {
			item.Subpage = t.Substitution.Subpage
		}
		list = append(list, item)
	}
	for i, a := range page.Arcs {
		name := names[a.Place] + " " + arrows[a.Kind] + " " + names[a.Transition]
		if a.Kind == cpn.Output {
			name = names[a.Transition] + " → " + names[a.Place]
		}
		text := phrase.OneLine(a.Inscription.Text)
		list = append(list, Item{ID: sheet.ArcID(page, i), Kind: "arc", Name: name, Text: text})
	}
	for i, note := range page.Notes {
		list = append(list, Item{ID: sheet.NoteID(page, i), Kind: "note", Name: phrase.OneLine(note.Text)})
	}
	return list
}

var arrows = map[cpn.ArcKind]string{cpn.Input: "→", cpn.Double: "↔", cpn.Inhibitor: "⊸", cpn.Reset: "↠"}

func declarations(given []*cpn.Declaration) []Declaration {
	list := []Declaration{}
	for _, d := range given {
		list = append(list, Declaration{d.ID, d.Text, d.Kind == cpn.Block, declarations(d.Children)})
	}
	return list
}

// top finds the page that stands for the whole net. A file's first page may be a subpage, or left empty, so it is
// the first of those pages that no other uses with the most pages below it, and with something on it.
func top(net *cpn.Net) (id string) {
	subpages, used := map[string][]string{}, map[string]bool{}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			if t.Substitution != nil {
				subpages[page.ID] = append(subpages[page.ID], t.Substitution.Subpage)
				used[t.Substitution.Subpage] = true
			}
		}
	}
	best := -1
	for _, page := range net.Pages {
		below := map[string]bool{}
		if !used[page.ID] && len(page.Places)+len(page.Transitions) > 0 {
			visit(page.ID, subpages, below)
		}
		if len(below) > best {
			id, best = page.ID, len(below)
		}
	}
	return id
}

func visit(page string, subpages map[string][]string, seen map[string]bool) {
	if !seen[page] {
		seen[page] = true
		for _, subpage := range subpages[page] {
			visit(subpage, subpages, seen)
		}
	}
}
