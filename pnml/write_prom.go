package pnml

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// FitsProM is [IsPT], but allows inhibitor and reset arcs.
func FitsProM(net *cpn.Net) bool {
	ordinary := &cpn.Net{Declarations: net.Declarations}
	for _, page := range net.Pages {
		arcs := slices.Clone(page.Arcs)
		for i, a := range arcs {
			if isSpecial(a.Kind) {
				arcs[i] = &cpn.Arc{Kind: cpn.Input, Place: a.Place, Transition: a.Transition}
			}
		}
		ordinary.Pages = append(ordinary.Pages, &cpn.Page{
			Places: page.Places, Transitions: page.Transitions, Arcs: arcs,
		})
	}
	return IsPT(ordinary)
}

// PrefersProM reports whether [WriteProM] is the way to give a net back to the tools it came from: it was read as a
// place/transition net, or has final markings or silent transitions, and needs nothing that only [Write] holds.
func PrefersProM(net *cpn.Net) bool {
	return (cameAsPT(net) || len(net.FinalMarkings) > 0 || net.HasSilent()) && len(net.Monitors) == 0 && FitsProM(net)
}

func cameAsPT(net *cpn.Net) bool { return attr(net.Kept.Of(format), grammarAttribute) != "" }

// WriteProM writes a net for which [FitsProM] holds as a place/transition net on one page, in the dialect of ProM and
// pm4py. Ids, final markings, silent marks and other tools' data stand as those tools have them, even where the ISO
// grammar forbids that. A net that was read as a place/transition net has its type again.
func WriteProM(ctx context.Context, w io.Writer, net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	if !FitsProM(net) {
		return nil, unitnet.ErrNotUnfolded
	}
	d := newDocument(ctx, w)
	d.dialect = cmp.Or(attr(net.Kept.Of(format), grammarAttribute), grammars+"pnmlcoremodel")
	if n := len(net.FinalMarkings); n > 1 {
		d.tell(cpn.Warning, "several-final-markings",
			fmt.Sprintf("ProM reads the %d final markings as alternatives, but pm4py merges them into one", n))
	}
	return d.writePT(net, limits)
}

// openDialectNet leaves out the namespace where the tools of the dialect do.
func (d *document) openDialectNet(id string, rest *etree.Element) {
	if d.dialect == grammars+"ptnet" {
		d.Open("pnml", "xmlns", namespace)
	} else {
		d.Open("pnml")
	}
	d.openObject("net", rest, "id", id, "type", d.dialect)
}

// openObject starts an element, which in a dialect also has the attributes of its kept XML.
func (d *document) openObject(tag string, rest *etree.Element, attrs ...string) {
	if d.dialect != "" && rest != nil {
		for _, a := range rest.Attr {
			if !slices.Contains([]string{"id", "source", "target", "type", parentAttribute}, a.FullKey()) {
				attrs = append(attrs, a.FullKey(), a.Value)
			}
		}
		rest.Attr = nil
	}
	d.Open(tag, attrs...)
}

// dialectData writes kept elements where they stood. The remains of standard labels would repeat those, and further
// nets would be taken for this one, so both stay behind.
func (d *document) dialectData(rest *etree.Element) {
	for e := range rest.ChildElementsSeq() {
		if e.Tag != "" && e.Tag != "pnml" && !isFrame(e.Tag) {
			d.Tree(e)
			markTaken(e)
		}
	}
}

// openDialectPage starts the page, if the dialect has pages, and returns what ends it.
func (f *flat) openDialectPage() (end func()) {
	pages := f.net.Source.Pages
	notes := func() {
		f.openOurs()
		for _, page := range pages {
			for _, note := range page.Notes {
				f.note(note)
			}
		}
		f.Close()
	}
	if !strings.HasPrefix(f.dialect, grammars) {
		return notes
	}
	page := &cpn.Page{}
	if len(pages) == 1 {
		page = pages[0]
	}
	rest := copyOfKept(page.Kept)
	f.openObject("page", rest, "id", f.pageID)
	f.name(restored(page.Original.Name, page.Name), rest)
	return func() {
		notes()
		f.closeObject(rest)
	}
}

// dialectLabel returns the name to write, which is the activity, and gives ProM's element the one that pm4py needs.
func (f *flat) dialectLabel(t *cpn.Transition, rest *etree.Element) string {
	name := restored(t.Original.Name, t.Name)
	if !cameAsPT(f.net.Source) {
		name = phrase.OneLine(name)
	}
	if prom := specificTo(rest, "ProM"); prom != nil && prom.SelectAttr("activity") == nil {
		prom.CreateAttr("activity", t.Activity())
	}
	return name
}

func isSpecial(kind cpn.ArcKind) bool { return kind == cpn.Inhibitor || kind == cpn.Reset }

// dialectKind marks an inhibitor or reset arc for ProM, and outside its grammar for Tina and PIPE too.
func (f *flat) dialectKind(kind cpn.ArcKind) {
	if !isSpecial(kind) {
		return
	}
	if f.dialect != grammars+"pnmlcoremodel" {
		f.Empty("type", "value", string(kind))
	}
	f.Open("arctype")
	f.Text("text", string(kind))
	f.Close()
}

// dropRefills removes the arcs to places that the transition resets. Our reset comes last, and ProM's first.
func (t *flatTransition[W]) dropRefills() {
	var reset []int
	for _, a := range t.arcs {
		if a.node.Kind == cpn.Reset {
			reset = append(reset, a.place.Index)
		}
	}
	t.arcs = slices.DeleteFunc(t.arcs, func(a flatArc[W]) bool {
		return !a.fromPlace && slices.Contains(reset, a.place.Index)
	})
}
