package pnml

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/unitnet"
	"github.com/cpnx/cpnx/pnml/internal/termgen"
)

// Options control writing. The zero value gives the defaults.
type Options struct {
	Limits cpn.Limits
	// Dir is the folder whose files the net's declarations may load.
	Dir string
}

// Write writes a high-level net from which [Read] gets all of net back, even if that has errors. Each inscription
// has its CPN ML as text and, where the standard can express it, as a structure. Diagnostics of severity [cpn.Info]
// name those that only the text or our tool-specific data describe.
func Write(ctx context.Context, w io.Writer, net *cpn.Net, options Options) (cpn.Diagnostics, error) {
	translate := termgen.HighLevel
	if IsPT(net) {
		translate = countTerms
	}
	terms, err := translate(ctx, net, options.check(), recordedSymbols(net))
	if err != nil {
		return nil, err
	}
	h := &highLevel{document: newDocument(ctx, w), net: net, terms: terms}
	h.diagnostics = terms.Diagnostics
	h.write()
	return h.closeNet()
}

// countTerms is [termgen.HighLevel] for a place/transition net, whose inscriptions need no checking one by one.
func countTerms(
	ctx context.Context, net *cpn.Net, options check.Options, recorded map[string]termgen.Symbol,
) (*termgen.Net, error) {
	sample := &cpn.Place{}
	terms, err := termgen.HighLevel(ctx, &cpn.Net{
		Declarations: net.Declarations, Pages: []*cpn.Page{{Places: []*cpn.Place{sample}}},
	}, options, recorded)
	if err != nil {
		return nil, err
	}
	if terms.Flat, err = check.Flatten(net, options.Limits); err != nil || terms.Places[sample].Sort == nil {
		return terms, err
	}
	sort := terms.Places[sample].Sort
	known := map[int64]*term.Term{0: {Op: term.Empty, Sort: sort}}
	tokens := func(text string, usual int64) *term.Term {
		n, _ := unitnet.Count(text, usual)
		if known[n] == nil {
			known[n] = term.New(term.NumberOf, term.Number(n), term.New(term.DotConstant))
		}
		return known[n]
	}
	for _, page := range net.Pages {
		for _, p := range page.Places {
			terms.Places[p] = (termgen.Place{Sort: sort})
			if p.InitialMarking.Text != "" {
				terms.Places[p] = termgen.Place{Sort: sort, Marking: tokens(p.InitialMarking.Text, 0)}
			}
		}
		for _, a := range page.Arcs {
			terms.Arcs[a] = tokens(a.Inscription.Text, 1)
		}
	}
	return terms, nil
}

func (o Options) check() check.Options { return check.Options{Limits: o.Limits, Dir: o.Dir} }

// highLevel writes the lossless form.
type highLevel struct {
	*document
	net   *cpn.Net
	terms *termgen.Net
	// sheets has the pages as drawn, and then their further instances.
	sheets []*sheet
	// shared has, for a place that is one with others, the one that is written as a place and not as a reference.
	shared   map[sheetPlace]sheetPlace
	placeIDs map[string]bool
}

func (h *highLevel) write() {
	h.listSheets()
	id := h.newID(cmp.Or(h.net.ID, "net"))
	rest := withFinalMarkings(h.net, copyOfKept(h.net.Kept), h.originalPlaceIDs())
	for d := range h.net.AllDeclarations() {
		for _, piece := range h.terms.Pieces[d] {
			h.nameSymbols(piece.Decls)
		}
	}
	h.nameSymbols(h.terms.Auxiliary)

	h.openNet(id, "highlevelnet")
	h.name(h.net.Name, rest)
	h.declarations(h.net.Declarations, 0)
	if len(h.terms.Auxiliary) > 0 {
		h.Open("declaration")
		h.structure(h.terms.Auxiliary)
		h.openOurs()
		h.Empty("auxiliary")
		h.Close()
		h.Close()
	}
	h.pages()
	h.otherTools(rest)
	h.openOurs()
	h.identity(id, h.net.ID, h.net.Name, cpn.Original{})
	if h.net.RealTime {
		h.Empty("realTime")
	}
	for _, fusion := range h.net.Fusions {
		h.fusion(fusion)
	}
	if h.net.Instances != nil {
		h.Open("instances")
		h.instances(h.net.Instances)
		h.Close()
	}
	h.writeKept(h.net.Kept, rest)
	h.Close()
	h.writeMonitors()
}

// originalPlaceIDs gives the ids by which a final marking names the places. Reading restores them.
func (h *highLevel) originalPlaceIDs() map[string][]string {
	ids := map[string][]string{}
	for _, page := range h.net.Pages {
		for _, p := range page.Places {
			if p.Original.ID != nil {
				ids[p.ID] = []string{*p.Original.ID}
			}
		}
	}
	return ids
}

func (h *highLevel) fusion(fusion *cpn.Fusion) {
	h.Open("fusion", "id", fusion.ID, "name", fusion.Name)
	for _, place := range fusion.Places {
		h.Empty("member", append([]string{"place", place}, nonEmpty("dangling", trueOrEmpty(!h.placeIDs[place]))...)...)
	}
	h.openOurs()
	h.writeKept(fusion.Kept, fusion.Kept.Of(format))
	h.Close()
	h.Close()
}

func (h *highLevel) instances(instances []*cpn.Instance) {
	for _, instance := range instances {
		h.Open("instance", nonEmpty("id", instance.ID, "page", instance.Page, "transition", instance.Transition)...)
		h.instances(instance.Children)
		h.Close()
	}
}

func (h *highLevel) declarations(declarations []*cpn.Declaration, depth int) {
	for _, d := range declarations {
		if d.Kind == cpn.Block {
			h.openOurs()
			h.declaration("declarationBlock", d, termgen.Piece{Text: d.Text}, depth)
			h.Close()
			h.declarations(d.Children, depth+1)
			continue
		}
		pieces := h.terms.Pieces[d]
		if pieces == nil {
			pieces = []termgen.Piece{{Text: d.Text}}
		}
		h.declaration("declaration", d, pieces[0], depth)
		for _, piece := range pieces[1:] {
			h.declaration("declaration", nil, piece, depth)
		}
	}
}

// declaration writes the first piece of d or, if d is nil, a further piece of the declaration before.
func (h *highLevel) declaration(tag string, d *cpn.Declaration, piece termgen.Piece, depth int) {
	attrs := []string{"continued", "true"}
	var kept cpn.Kept
	if d != nil {
		attrs, kept = nonEmpty("id", d.ID, "kind", string(d.Kind)), d.Kept
	}
	if depth > 0 {
		attrs = append(attrs, "depth", strconv.Itoa(depth))
	}
	rest := copyOfKept(kept)
	h.Open(tag)
	h.Text("text", piece.Text)
	if len(piece.Decls) > 0 {
		h.structure(piece.Decls)
		attrs = append(attrs, "structure", term.Digest(piece.Decls))
	}
	h.annotation(nil, cpn.Style{}, rest)
	h.openOurs()
	h.Empty("ml", attrs...)
	for _, decl := range piece.Decls {
		for _, symbol := range decl.Symbols() {
			h.spelling(symbol)
		}
	}
	h.writeKept(kept, rest)
	h.Close()
	h.Close()
}
