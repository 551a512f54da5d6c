package pnml

import (
	"context"
	"io"
	"strconv"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// IsPT reports whether net is a place/transition net as it stands: its places have the colour set UNIT, its markings
// and inscriptions are numbers of tokens, and it has no guards, time, code, priorities, inhibitor arcs or reset arcs.
func IsPT(net *cpn.Net) bool { return unitnet.IsPlain(net) }

// WritePT writes a net for which [IsPT] holds as a place/transition net on one page.
func WritePT(ctx context.Context, w io.Writer, net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	if !IsPT(net) {
		return nil, unitnet.ErrNotUnfolded
	}
	return newDocument(ctx, w).writePT(net, limits)
}

func (d *document) writePT(net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	flattened, err := check.Flatten(net, limits)
	if err != nil {
		return nil, err
	} else if err := flattened.Diagnostics.Err(); err != nil {
		return nil, err
	}
	f := newFlat(d, flattened)
	transitions := f.weighArcs()
	count := func(tag string, n, usual int64, offset *cpn.Point, rest *etree.Element) {
		if n != usual || rest != nil {
			f.Open(tag)
			f.Text("text", strconv.FormatInt(n, 10))
			f.annotation(offset, cpn.Style{}, rest)
			f.Close()
		}
	}
	rest := f.start("ptnet")
	closePage := f.Close
	if d.dialect == "" {
		f.Open("page", "id", f.pageID)
	} else {
		closePage = f.openDialectPage()
	}
	f.places(func(_ *check.Place, node *cpn.Place, rest *etree.Element) {
		tokens, _ := unitnet.Count(node.InitialMarking.Text, 0)
		count("initialMarking", tokens, 0, offset(node.InitialMarking, node.Shape.Center),
			child(rest, "initialMarking"))
	})
	for _, t := range transitions {
		f.closeObject(t.open(f))
	}
	for i := 0; i < len(transitions) && d.ctx.Err() == nil; i++ {
		transitions[i].writeArcs(f, func(weight int64, offset *cpn.Point, rest *etree.Element) {
			count("inscription", weight, 1, offset, rest)
		})
	}
	closePage()
	f.keepOthers(rest)
	return f.closeNet()
}

func (f *flat) weighArcs() []*flatTransition[int64] {
	type address struct {
		page *check.PageInstance
		id   string
	}
	places := make(map[address]*check.Place, len(f.net.Places))
	for _, place := range f.net.Places {
		for _, m := range place.Members {
			places[address{m.PageInstance, m.Node.ID}] = place
		}
	}
	var transitions []*flatTransition[int64]
	for _, instance := range f.net.Pages {
		byID := make(map[string]*flatTransition[int64], len(instance.Page.Transitions))
		for _, node := range instance.Page.Transitions {
			if node.Substitution == nil {
				byID[node.ID] = &flatTransition[int64]{
					id: f.instanceID(node.ID, node.Original, instance.Number), page: instance, node: node,
				}
				transitions = append(transitions, byID[node.ID])
			}
		}
		for _, a := range instance.Page.Arcs {
			weight, _ := unitnet.Count(a.Inscription.Text, 1)
			if isSpecial(a.Kind) {
				weight = 1
			}
			if weight > 0 && byID[a.Transition] != nil {
				byID[a.Transition].connect(a, places[address{instance, a.Place}], weight)
			}
		}
	}
	for _, t := range transitions {
		t.dropRefills()
		t.mergeParallel(func(a, b int64) int64 { return a + b })
	}
	return transitions
}
