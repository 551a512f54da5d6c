package draw

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw/internal/viewer"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/outline"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// Options say how to draw a net. The zero value gives an SVG of every page.
type Options struct {
	// Format is SVG or HTML, or for [Net] also TikZ, LaTeX or DOT.
	Format Format
	// Title names the document.
	Title string
	// Page is the name or ID of the one page to show, or in HTML to show first.
	Page string
	// Rearrange ignores stored positions.
	Rearrange bool
}

// Net draws the pages of a net, which need not be well typed, and leaves the net as it is. In SVG, several pages
// stand in rows, each under its name.
func Net(ctx context.Context, w io.Writer, net *cpn.Net, options Options) error {
	format := options.Format
	switch format {
	case DOT:
		return writeDOT(ctx, w, net, options)
	case TikZ, LaTeX:
		options.Format = SVG // they have its layout
	}
	d, err := newDrawing(ctx, net, options)
	if err != nil {
		return err
	}
	if format == TikZ || format == LaTeX {
		return d.writeTikZ(ctx, w, format == LaTeX)
	}
	if options.Format == HTML {
		v, err := d.viewer(ctx, nil, nil)
		if err != nil {
			return err
		}
		return v.Write(w)
	}
	var panels []canvas.Panel
	for _, page := range d.pages {
		s, err := d.arranged.Sheet(ctx, page)
		if err != nil {
			return err
		}
		panels = append(panels, canvas.Panel{Heading: sheet.PageName(net.Pages[page]), Canvas: s.Canvas})
	}
	return canvas.Tile(panels).WriteSVG(w, options.Title)
}

// drawing is a net that is ready to be drawn.
type drawing struct {
	net      *cpn.Net
	options  Options
	arranged *sheet.Arrangement
	// pages holds the indices of the chosen pages.
	pages []int
}

func newDrawing(ctx context.Context, net *cpn.Net, options Options) (*drawing, error) {
	if err := options.Format.checkPicture(); err != nil {
		return nil, err
	}
	pages, err := choosePages(net, options.Page)
	if err != nil {
		return nil, err
	}
	arranged, err := sheet.Arrange(ctx, net, options.Rearrange)
	return &drawing{net, options, arranged, pages}, err
}

// viewer holds every page. With a playback, index is that of its net, and the pages have room for its tokens.
func (d *drawing) viewer(
	ctx context.Context, playback *viewer.Playback, index *instances.Index,
) (*viewer.Viewer, error) {
	v := &viewer.Viewer{Title: d.options.Title, Outline: outline.Of(d.net, index), Run: playback}
	for i := range d.net.Pages {
		s, err := d.arranged.Sheet(ctx, i)
		if err == nil && playback != nil {
			err = playback.MakeRoom(ctx, s, i)
		}
		if err != nil {
			return nil, err
		}
		v.Add(s.Canvas)
	}
	if len(d.pages) == 0 {
		v.Outline.Top = v.AddPage("No pages", canvas.New())
	} else if d.options.Page != "" {
		v.Outline.Top, v.Asked = d.net.Pages[d.pages[0]].ID, true
	}
	return v, nil
}

// choosePages returns the indices of the pages that have a name or an ID, and of all pages for none.
func choosePages(net *cpn.Net, name string) ([]int, error) {
	var pages []int
	var names []string
	for i, page := range net.Pages {
		names = append(names, fmt.Sprintf("%q", page.Name))
		if name == "" || slices.Contains([]string{page.Name, cpn.MLName(page.Name), page.ID}, name) {
			pages = append(pages, i)
		}
	}
	if len(pages) == 0 && name != "" {
		return nil, fmt.Errorf("no page is named %q; the pages are %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return pages, nil
}
