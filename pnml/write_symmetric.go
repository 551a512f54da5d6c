package pnml

import (
	"context"
	"io"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/pnml/internal/termgen"
)

// WriteSymmetric writes a symmetric net on one page, with only the sorts and operators that the tools of the Model
// Checking Contest read. For a net that has errors or lies outside that class it returns a [cpn.InvalidError], which
// names the inscriptions.
func WriteSymmetric(ctx context.Context, w io.Writer, net *cpn.Net, options Options) (cpn.Diagnostics, error) {
	terms, err := termgen.Symmetric(ctx, net, options.check(), recordedSymbols(net))
	if err != nil {
		return nil, err
	}
	d := newDocument(ctx, w)
	d.diagnostics = terms.Diagnostics
	f := newFlat(d, terms.Flat)
	var transitions []*flatTransition[*term.Term]
	var conditions []*term.Term
	for _, instance := range terms.Flat.Transitions {
		for _, c := range terms.Cases[instance.Rule] {
			t := &flatTransition[*term.Term]{
				id: f.instanceID(instance.Node.ID, instance.Node.Original, instance.Page.Number), page: instance.Page,
				node: instance.Node,
			}
			for i, arc := range instance.Arcs {
				if c.Arcs[i].Op != term.Empty {
					t.connect(arc.Node, instance.Places[i], c.Arcs[i])
				}
			}
			t.mergeParallel(func(a, b *term.Term) *term.Term { return termgen.Sum(a, b) })
			transitions, conditions = append(transitions, t), append(conditions, c.Condition)
		}
	}
	label := func(tag string, s term.Structure, offset *cpn.Point, rest *etree.Element) {
		f.Open(tag)
		f.structure(s)
		f.annotation(offset, cpn.Style{}, rest)
		f.Close()
	}
	rest := f.start("symmetricnet")
	f.nameSymbols(terms.Declarations)
	label("declaration", terms.Declarations, nil, nil)
	f.Open("page", "id", f.pageID)
	f.places(func(place *check.Place, node *cpn.Place, rest *etree.Element) {
		label("type", terms.Places[place.Index].Sort, offset(node.ColorSet, node.Shape.Center), child(rest, "type"))
		if marking := terms.Places[place.Index].Marking; marking != nil {
			label("hlinitialMarking", marking, offset(node.InitialMarking, node.Shape.Center),
				child(rest, "initialMarking"))
		}
	})
	for i, t := range transitions {
		rest := t.open(f)
		if conditions[i] != nil {
			label("condition", conditions[i], offset(t.node.Guard, t.node.Shape.Center), child(rest, "condition"))
		}
		f.closeObject(rest)
	}
	for i := 0; i < len(transitions) && ctx.Err() == nil; i++ {
		transitions[i].writeArcs(f, func(weight *term.Term, offset *cpn.Point, rest *etree.Element) {
			label("hlinscription", weight, offset, rest)
		})
	}
	f.Close()
	f.keepOthers(rest)
	return f.closeNet()
}
