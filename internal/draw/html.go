package draw

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

//go:embed assets
var assets embed.FS

// viewer is what the template shows.
type viewer struct {
	Title        string
	Tree         []branch
	Declarations []*cpn.Declaration
	// Pictures come from a canvas, which escapes every text.
	Pictures []template.HTML
	First    int
	Run      *film
}

// branch is an entry of the page tree.
type branch struct {
	Page     int
	Name     string
	Children []branch
}

// HTML writes a viewer for a net: one file that loads nothing.
func HTML(w io.Writer, net *cpn.Net, options Options) error {
	pages, err := choosePages(net, options.Page)
	if err = cmp.Or(err, options.Run.check()); err != nil {
		return err
	}
	v := viewer{Title: options.Title, Tree: pageTree(net), Declarations: net.Declarations}
	if options.Run != nil {
		if v.Run, err = filmOf(options.Run); err != nil {
			return err
		}
	}
	arranged := arrange(net, options.Rearrange)
	for i, page := range net.Pages {
		s := arranged.sheet(i)
		if v.Run != nil {
			s.mark(func(place int) content { return v.Run.fullest(i, place) })
		}
		v.add(pageName(page), s.canvas)
	}
	if len(pages) > 0 {
		v.First = pages[0]
	}
	if options.Run != nil && options.Run.Sequence != nil {
		if options.Page == "" {
			v.First = len(v.Pictures)
		}
		v.addListed("Sequence diagram", sequence(options.Run.Sequence))
	}
	if len(v.Pictures) == 0 {
		v.addListed("No pages", newCanvas())
	}
	return v.write(w)
}

func (v *viewer) add(name string, c *canvas) {
	var svg strings.Builder
	c.writeSVG(&svg, name) // a Builder never fails
	v.Pictures = append(v.Pictures, template.HTML(svg.String()))
}

// addListed adds a picture that is no page of the net.
func (v *viewer) addListed(name string, c *canvas) {
	v.Tree = append(v.Tree, branch{Page: len(v.Pictures), Name: name})
	v.add(name, c)
}

func (v *viewer) write(w io.Writer) error {
	page, err := template.ParseFS(assets, "assets/viewer.html")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*viewer
		Style  template.CSS
		Script template.JS
	}{v, template.CSS(asset("viewer.css")), template.JS(asset("view.js") + asset("search.js") + asset("marking.js") + asset("trace.js"))})
}

func asset(name string) string {
	data, _ := assets.ReadFile("assets/" + name) // it is part of the binary
	return string(data)
}

func pageName(page *cpn.Page) string {
	return cmp.Or(phrase.OneLine(page.Name), phrase.OneLine(page.ID))
}

func pageNumbers(net *cpn.Net) map[string]int {
	numbers := map[string]int{}
	for i, page := range net.Pages {
		numbers[page.ID] = i
	}
	return numbers
}

// pageTree lists each page under every page that uses it, but its own subpages only once. That keeps the tree small
// where instances are many, and finite where pages are recursive.
func pageTree(net *cpn.Net) (tree []branch) {
	numbers := pageNumbers(net)
	subpages, used := make([][]int, len(net.Pages)), make([]bool, len(net.Pages))
	for i, page := range net.Pages {
		listed := map[int]bool{}
		for _, t := range page.Transitions {
			if sub, ok := subpageOf(t, numbers); ok && !listed[sub] {
				subpages[i], listed[sub], used[sub] = append(subpages[i], sub), true, true
			}
		}
	}
	opened := make([]bool, len(net.Pages))
	var grow func(page int) branch
	grow = func(page int) branch {
		b := branch{Page: page, Name: pageName(net.Pages[page])}
		if !opened[page] {
			opened[page] = true
			for _, sub := range subpages[page] {
				b.Children = append(b.Children, grow(sub))
			}
		}
		return b
	}
	for _, topOnly := range []bool{true, false} {
		for i := range net.Pages {
			if !opened[i] && !(topOnly && used[i]) {
				tree = append(tree, grow(i))
			}
		}
	}
	return tree
}

func subpageOf(t *cpn.Transition, numbers map[string]int) (page int, ok bool) {
	if t.Substitution != nil {
		page, ok = numbers[t.Substitution.Subpage]
	}
	return page, ok
}
