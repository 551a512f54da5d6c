package sheet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// Arrangement is a copy of a net with all positions filled in, and inscriptions as they are shown.
type Arrangement struct {
	pages []*cpn.Page
	tags  layout.Tags
	// unfolded has the whole text of each inscription that is shown in part.
	unfolded map[*cpn.Label]string
}

// Arrange leaves the net as it is. With afresh, it ignores stored positions. Without, it still moves inscriptions that
// could not be read where they are.
func Arrange(ctx context.Context, net *cpn.Net, afresh bool) (*Arrangement, error) {
	net = net.Clone()
	if afresh {
		layout.Forget(net)
	}
	a, err := arrange(ctx, net, true)
	if err != nil {
		return nil, err
	}
	for _, page := range a.pages {
		nudge(ctx, page)
	}
	return a, ctx.Err()
}

func nudge(ctx context.Context, page *cpn.Page) {
	layout.ClutterOf(ctx, page, layout.Lines(page)).Nudge()
}

// Purpose says whether inscriptions may be drawn beside their stored positions.
type Purpose string

const (
	// ToEdit moves nothing.
	ToEdit Purpose = "edit"
	// ToRead moves those that could not be read where they are.
	ToRead Purpose = "read"
)

// Of draws one page of a net with the positions that it has. It lays out only what lacks a position, and leaves the
// net as it is.
func Of(ctx context.Context, net *cpn.Net, page int, purpose Purpose) (*Sheet, error) {
	alone := &cpn.Net{Fusions: net.Fusions, Pages: slices.Clone(net.Pages)}
	for i, other := range net.Pages {
		if i != page {
			alone.Pages[i] = &cpn.Page{ID: other.ID, Name: other.Name} // for the tags
		}
	}
	a, err := arrange(ctx, alone.Clone(), false)
	if err != nil {
		return nil, err
	}
	if purpose == ToRead {
		nudge(ctx, a.pages[page])
	}
	return a.Sheet(ctx, page)
}

func arrange(ctx context.Context, net *cpn.Net, loosen bool) (*Arrangement, error) {
	a := &Arrangement{net.Pages, layout.TagsOf(net), map[*cpn.Label]string{}}
	for _, page := range net.Pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		layout.ForgetAbsurd(page)
		layout.Abbreviate(page)
		for i, note := range page.Notes {
			note.ID = NoteID(page, i)
		}
		for i, arc := range page.Arcs {
			arc.ID = ArcID(page, i)
			if arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset {
				arc.Inscription.Text = ""
			}
		}
		if loosen && page.Kept.Of("cpn") == nil {
			layout.Loosen(ctx, page, a.tags)
		}
		maps.Copy(a.unfolded, layout.Fold(page))
	}
	return a, layout.Arrange(ctx, net)
}

// ArcID is what a picture calls an arc, which may have no ID since nothing refers to it.
func ArcID(page *cpn.Page, arc int) string { return cmp.Or(page.Arcs[arc].ID, fmt.Sprint("arc ", arc)) }

// NoteID is the same for a note.
func NoteID(page *cpn.Page, note int) string {
	return cmp.Or(page.Notes[note].ID, fmt.Sprint("note ", note))
}
