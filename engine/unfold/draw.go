package unfold

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// draw writes an unfolding down as a net of one page.
func draw(
	ctx context.Context, source *cpn.Net, flat *unfolding.Net, name func(engine.Binding) string,
) (*cpn.Net, error) {
	page := &cpn.Page{ID: "page", Name: cmp.Or(source.Name, "Unfolded")}
	for i, p := range flat.Places {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		place := &cpn.Place{ID: fmt.Sprint("p", i+1), Name: placeName(source, p)}
		if flat.Initial[i] > 0 {
			place.InitialMarking.Text = units(flat.Initial[i])
		}
		page.Places = append(page.Places, place)
	}
	for i, t := range flat.Transitions {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		binding := flat.Bindings[i]
		node := &cpn.Transition{ID: fmt.Sprint("t", i+1), Name: name(binding), Silent: binding.Transition.Node.Silent}
		page.Transitions = append(page.Transitions, node)
		connect(page, node, cpn.Input, t.Take)
		connect(page, node, cpn.Output, t.Give)
	}
	return &cpn.Net{ID: source.ID, Name: source.Name, Pages: []*cpn.Page{page}}, nil
}

func connect(page *cpn.Page, t *cpn.Transition, kind cpn.ArcKind, weights []ptnet.Weight) {
	for _, w := range weights {
		page.Arcs = append(page.Arcs, &cpn.Arc{
			ID: fmt.Sprint("a", len(page.Arcs)+1), Kind: kind, Place: page.Places[w.Place].ID, Transition: t.ID,
			Inscription: cpn.Label{Text: units(w.Count)},
		})
	}
}

func units(count int64) string { return strconv.FormatInt(count, 10) + "`()" }

func placeName(source *cpn.Net, p unfolding.Place) string {
	drawn := p.Place.Instances[0]
	name := nodeName(source, drawn.Page, drawn.Node.Name, drawn.Node.ID, drawn.Number)
	switch {
	case !p.Color.IsValid():
		return "room in " + name
	case p.Place.ColorSet.Kind() == engine.UnitKind:
		return name
	case p.Place.ColorSet.Kind() == engine.ProductKind:
		return name + p.Color.String()
	}
	return name + "(" + p.Color.String() + ")"
}

func transitionName(source *cpn.Net, binding engine.Binding) string {
	t := binding.Transition
	var values []string
	for v, value := range binding.Values {
		if value.IsValid() {
			values = append(values, t.Variables[v].Name+"="+value.String())
		}
	}
	name := nodeName(source, t.Page, t.Node.Name, t.Node.ID, t.Number)
	if values == nil {
		return name
	}
	return name + "(" + strings.Join(values, ",") + ")"
}

// nodeName shows the page and the instance only where they tell nodes apart.
func nodeName(source *cpn.Net, on *cpn.Page, name, id string, instance int) string {
	name = cmp.Or(strings.Join(strings.Fields(name), " "), id)
	if len(source.Pages) > 1 {
		name = strings.Join(strings.Fields(on.Name), " ") + "'" + name
	}
	if instance > 1 {
		name += " " + strconv.Itoa(instance)
	}
	return name
}
