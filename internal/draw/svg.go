// Package draw makes pictures of nets, runs and state spaces: SVG, a self-contained HTML viewer, DOT and Aldebaran.
// A net needs to be well typed only for a marking or a state space to be shown.
package draw

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// Options say what to draw of a net. The zero value draws every page, with no marking.
type Options struct {
	// Title names the document.
	Title string
	// Page is the name or ID of the one page to show, or in HTML to show first.
	Page string
	// Rearrange ignores stored positions.
	Rearrange bool
	// Run, unless nil, puts a marking on the net, which must be the source of the run's net.
	Run *Run
	// Instance, unless zero, is the one instance of each page that SVG shows a marking on.
	Instance int
}

// SVG draws the pages of a net, or with a marking their instances. Several stand in rows, each under its name.
func SVG(w io.Writer, net *cpn.Net, options Options) error {
	pages, err := choosePages(net, options.Page)
	if err = cmp.Or(err, options.Run.check()); err != nil {
		return err
	}
	arranged := arrange(net, options.Rearrange)
	var panels []panel
	if options.Run == nil {
		for _, i := range pages {
			panels = append(panels, panel{pageName(net.Pages[i]), arranged.sheet(i).canvas})
		}
	} else if panels, err = arranged.markedPanels(pages, options); err != nil {
		return err
	}
	return tile(panels).writeSVG(w, options.Title)
}

func (arranged *arrangement) markedPanels(pages []int, options Options) (panels []panel, err error) {
	run, marking := options.Run, options.Run.marking()
	a, err := atlasOf(marking.Net())
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		for i, instance := range a.instances[page] {
			if options.Instance != 0 && options.Instance != i+1 {
				continue
			}
			s := arranged.sheet(page)
			if run.Step > 0 {
				if t := run.Trace.Steps[run.Step-1].Transition; a.pages[t.Page] == page && t.Number == i+1 {
					s.markFired(a.transitions[t.Node])
				}
			}
			s.mark(func(place int) content { return contentOf(marking, marking.Net().Places()[instance.Places[place]]) })
			heading := pageName(s.page)
			if len(a.instances[page]) > 1 {
				heading += " (" + instance.Name + ")"
			}
			panels = append(panels, panel{heading, s.canvas})
		}
	}
	if panels == nil && options.Instance != 0 {
		return nil, fmt.Errorf("there is no page instance %d", options.Instance)
	}
	return panels, nil
}

// choosePages returns the indices of the pages that have a name or an ID, and of all pages for none.
func choosePages(net *cpn.Net, name string) ([]int, error) {
	var pages []int
	var names []string
	for i, page := range net.Pages {
		if names = append(names, fmt.Sprintf("%q", page.Name)); name == "" || slices.Contains([]string{page.Name, cpn.MLName(page.Name), page.ID}, name) {
			pages = append(pages, i)
		}
	}
	if len(pages) == 0 && name != "" {
		return nil, fmt.Errorf("no page is named %q; the pages are %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return pages, nil
}

// panel is one of several pictures in a document.
type panel struct {
	heading string
	*canvas
}

// tile sets panels in rows, in their order.
func tile(panels []panel) *canvas {
	if len(panels) == 1 {
		return panels[0].canvas
	}
	const gap = 24
	framed := make([]*canvas, len(panels))
	var area, width float64
	for i, p := range panels {
		framed[i] = p.framed()
		size := framed[i].bounds.Size()
		area, width = area+(size.W+gap)*(size.H+gap), max(width, size.W)
	}
	width = max(width, 1.3*math.Sqrt(area))
	all := newCanvas()
	var corner cpn.Point
	for _, c := range framed {
		if corner.X > 0 && corner.X+c.bounds.Size().W > width {
			corner = cpn.Point{Y: all.bounds.Bottom - gap}
		}
		all.include(c, corner)
		corner.X += c.bounds.Size().W + gap
	}
	return all
}

func (p panel) framed() *canvas {
	c, heading := newCanvas(), lettering{Style: cpn.Style{Bold: true}}
	size := heading.size(p.heading)
	c.text(p.heading, cpn.Point{X: size.W / 2, Y: -size.H / 2}, heading)
	c.include(p.canvas, cpn.Point{Y: -size.H - margin})
	c.rect(c.bounds.Grow(margin), ` rx="4" fill="none" stroke="#c0c0c0"`)
	return c
}
