package transform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/unfold"
)

// Unfold returns a net over UNIT, with ordinary arcs only, that has the same state space: a place for each colour on
// a place, and a transition for each binding. Their names show the node and the colour, as in "Eating(phil(1))".
//
// A net over finite colour sets is unfolded without exploring it. One with infinite colour sets, inhibitor arcs or
// reset arcs is explored first. Time, priorities and impure ML give a [cpn.InvalidError].
func Unfold(ctx context.Context, net *engine.Net, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	if err := unfold.Obstacles(net).Err(); err != nil {
		return nil, nil, err
	}
	limit := limits.OrDefaults().UnfoldedNodes
	ordinary := !slices.ContainsFunc(net.Transitions(), func(t *engine.Transition) bool { return len(t.Inhibitors())+len(t.Resets()) > 0 })
	finite := unfold.Finite(net)
	if ordinary && finite {
		// If this fails, the bindings at fault may still be unreachable.
		if flat, err := unfold.Static(ctx, net, limit); err == nil {
			return drawUnfolded(net, flat), nil, nil
		}
	}
	flat, err := unfoldReachable(ctx, net, limit)
	if proof, unbounded := errors.AsType[*statespace.UnboundedError](err); unbounded {
		if ordinary && !finite { // the tokens grow, but their colours may be few
			if flat, err := unfold.Static(ctx, net, min(limit, fewColors)); err == nil {
				return drawUnfolded(net, flat), nil, nil
			}
		}
		drawn := proof.Places[0].Instances[0]
		return nil, nil, cpn.Diagnostics{{
			Severity: cpn.Error, Code: "unfold-unbounded", Where: drawn.Page.LocatePlace(drawn.Node),
			Message: "unfolding this net needs a finite state space, but " + proof.Error(),
		}}.Err()
	}
	if _, limited := errors.AsType[*cpn.LimitError](err); limited && !ordinary {
		return nil, nil, fmt.Errorf("P/T nets have no inhibitor or reset arcs, and replacing them needs the whole state space: %w", err)
	} else if limited && !finite {
		return nil, nil, fmt.Errorf("unfolding infinite colour sets needs the whole state space: %w", err)
	} else if err != nil {
		return nil, nil, err
	}
	return drawUnfolded(net, flat), cpn.Diagnostics{{
		Severity: cpn.Info, Code: "unfolded-reachable",
		Message: "the P/T net has only the colours and bindings that this initial marking reaches",
	}}, nil
}

// fewColors bounds the attempt to unfold infinite colour sets statically, which mostly finds new colours for ever.
const fewColors = 100_000

func unfoldReachable(ctx context.Context, net *engine.Net, limit int) (*unfold.Net, error) {
	g, err := statespace.Explore(ctx, net, statespace.Options{CountOnly: true, StopUnbounded: true, MaxStates: limit})
	switch {
	case err != nil:
		return nil, err
	case !g.Complete() && g.Nodes() >= limit:
		return nil, &cpn.LimitError{What: "markings to unfold", Limit: int64(limit), Flag: "max-unfolded"}
	case !g.Complete():
		return nil, g.Stopped()
	}
	return unfold.Reachable(ctx, net, func(yield func(*engine.Marking) bool) {
		for n := 0; n < g.Nodes() && yield(g.Marking(statespace.Node(n))); n++ {
		}
	}, limit)
}

func drawUnfolded(net *engine.Net, flat *unfold.Net) *cpn.Net {
	source := net.Source()
	page := &cpn.Page{ID: "page", Name: cmp.Or(source.Name, "Unfolded")}
	// nameOf shows the page and the instance only where they tell nodes apart.
	nameOf := func(on *cpn.Page, name, id string, instance int) string {
		name = cmp.Or(strings.Join(strings.Fields(name), " "), id)
		if len(source.Pages) > 1 {
			name = strings.Join(strings.Fields(on.Name), " ") + "'" + name
		}
		if instance > 1 {
			name += " " + strconv.Itoa(instance)
		}
		return name
	}
	for i, p := range flat.Places {
		drawn := p.Place.Instances[0]
		name := nameOf(drawn.Page, drawn.Node.Name, drawn.Node.ID, drawn.Number)
		switch color := p.Color.String(); {
		case !p.Color.IsValid():
			name = "room in " + name
		case p.Place.ColorSet.Kind() == engine.UnitKind:
		case p.Place.ColorSet.Kind() == engine.ProductKind:
			name += color
		default:
			name += "(" + color + ")"
		}
		place := &cpn.Place{ID: fmt.Sprint("p", i+1), Name: name}
		if p.Initial > 0 {
			place.InitialMarking.Text = strconv.FormatInt(p.Initial, 10) + "`()"
		}
		page.Places = append(page.Places, place)
	}
	for i, t := range flat.Transitions {
		var values []string
		for v, value := range t.Values {
			if value.IsValid() {
				values = append(values, t.Transition.Variables[v].Name+"="+value.String())
			}
		}
		node := &cpn.Transition{ID: fmt.Sprint("t", i+1), Name: nameOf(t.Transition.Page, t.Transition.Node.Name, t.Transition.Node.ID, t.Transition.Number)}
		if values != nil {
			node.Name += "(" + strings.Join(values, ",") + ")"
		}
		page.Transitions = append(page.Transitions, node)
		connect := func(kind cpn.ArcKind, weights []unfold.Weight) {
			for _, w := range weights {
				page.Arcs = append(page.Arcs, &cpn.Arc{
					ID: fmt.Sprint("a", len(page.Arcs)+1), Kind: kind, Place: page.Places[w.Place].ID, Transition: node.ID,
					Inscription: cpn.Label{Text: strconv.FormatInt(w.Count, 10) + "`()"},
				})
			}
		}
		connect(cpn.Input, t.Take)
		connect(cpn.Output, t.Give)
	}
	return &cpn.Net{ID: source.ID, Name: source.Name, Pages: []*cpn.Page{page}}
}
