// Package viewer puts pictures into one HTML file that loads nothing, with a search and a player for traces.
package viewer

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw/internal/canvas"
	"github.com/cpnx/cpnx/draw/internal/sheet"
)

//go:embed assets
var assets embed.FS

// Viewer is what the template shows.
type Viewer struct {
	Title        string
	Tree         []branch
	Declarations []*cpn.Declaration
	// Pictures come from a canvas, which escapes every text.
	Pictures []template.HTML
	// First is the index of the picture that is shown at the start.
	First int
	Run   *Playback
}

// branch is an entry of the page tree.
type branch struct {
	Page     int
	Name     string
	Children []branch
}

// OfNet returns a viewer that awaits the pictures of a net's pages, in their order.
func OfNet(net *cpn.Net, title string) *Viewer {
	return &Viewer{Title: title, Tree: pageTree(net), Declarations: net.Declarations}
}

// Add adds the picture of the next page.
func (v *Viewer) Add(name string, c *canvas.Canvas) {
	var svg strings.Builder
	c.WriteSVG(&svg, name) // a Builder never fails
	v.Pictures = append(v.Pictures, template.HTML(svg.String()))
}

// AddListed adds a picture that is no page of the net.
func (v *Viewer) AddListed(name string, c *canvas.Canvas) {
	v.Tree = append(v.Tree, branch{Page: len(v.Pictures), Name: name})
	v.Add(name, c)
}

// Write writes the HTML file.
func (v *Viewer) Write(w io.Writer) error {
	page, err := template.ParseFS(assets, "assets/viewer.html")
	if err != nil {
		return err
	}
	script := asset("view.js") + asset("search.js") + asset("marking.js") + asset("trace.js")
	return page.Execute(w, struct {
		*Viewer
		Style  template.CSS
		Script template.JS
	}{v, template.CSS(asset("viewer.css")), template.JS(script)})
}

func asset(name string) string {
	data, _ := assets.ReadFile("assets/" + name) // it is part of the binary
	return string(data)
}

// pageTree lists each page under every page that uses it, but its own subpages only once. That keeps the tree small
// where instances are many, and finite where pages are recursive.
func pageTree(net *cpn.Net) (tree []branch) {
	numbers := sheet.PageNumbers(net)
	subpages, used := make([][]int, len(net.Pages)), make([]bool, len(net.Pages))
	for i, page := range net.Pages {
		listed := map[int]bool{}
		for _, t := range page.Transitions {
			if sub, ok := sheet.SubpageOf(t, numbers); ok && !listed[sub] {
				subpages[i] = append(subpages[i], sub)
				listed[sub] = true
				used[sub] = true
			}
		}
	}
	opened := make([]bool, len(net.Pages))
	var grow func(page int) branch
	grow = func(page int) branch {
		b := branch{Page: page, Name: sheet.PageName(net.Pages[page])}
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
