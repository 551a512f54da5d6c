package unitnet

import (
	"cmp"
	"context"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Flat is a net without pages. Its lists run parallel to those of the [ptnet.Net].
type Flat struct {
	ptnet.Net
	// The names are on one line each, and may repeat.
	PlaceNames, TransitionNames []string
	// Priorities are as in CPN Tools: the smaller wins.
	Priorities []int
	// Losses say what the net had beyond this, apart from its picture.
	Losses cpn.Diagnostics
}

// Flatten takes a net for which [IsExtended] holds.
func Flatten(ctx context.Context, net *cpn.Net, limits cpn.Limits) (*Flat, error) {
	instances, err := check.Flatten(net, limits)
	if err != nil {
		return nil, err
	}
	if err := instances.Diagnostics.Err(); err != nil {
		return nil, err
	}
	f := &Flat{}
	places := make(map[address]int, len(instances.Places))
	for i, place := range instances.Places {
		for _, m := range place.Members {
			places[address{m.PageInstance, m.Node.ID}] = i
		}
		marked := place.Marked()
		tokens, _ := Count(marked.Node.InitialMarking.Text, 0)
		f.Initial = append(f.Initial, tokens)
		f.PlaceNames = append(f.PlaceNames, nodeName(net, marked.PageInstance, marked.Node.Name, marked.Node.ID))
	}
	for _, instance := range instances.Pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.addTransitions(net, instance, places)
	}
	if len(net.Monitors) > 0 {
		f.Losses = cpn.Diagnostics{{Severity: cpn.Warning, Code: "monitors-dropped", Message: "monitors are left out"}}
	}
	return f, nil
}

type address struct {
	page *check.PageInstance
	id   string
}

func nodeName(net *cpn.Net, on *check.PageInstance, name, id string) string {
	name = cmp.Or(phrase.OneLine(name), phrase.OneLine(id))
	if len(net.Pages) > 1 {
		name = phrase.OneLine(on.Page.Name) + "'" + name
	}
	if on.Number > 1 {
		name += " " + strconv.Itoa(on.Number)
	}
	return name
}

func (f *Flat) addTransitions(net *cpn.Net, instance *check.PageInstance, places map[address]int) {
	arcs := make(map[string][]*cpn.Arc, len(instance.Page.Transitions))
	for _, a := range instance.Page.Arcs {
		arcs[a.Transition] = append(arcs[a.Transition], a)
	}
	for _, node := range instance.Page.Transitions {
		if node.Substitution != nil {
			continue
		}
		var t ptnet.Transition
		for _, a := range arcs[node.ID] {
			weight := ptnet.Weight{Place: places[address{instance, a.Place}]}
			weight.Count, _ = Count(a.Inscription.Text, 1)
			if a.Kind == cpn.Input || a.Kind == cpn.Double {
				t.Take = append(t.Take, weight)
			}
			if a.Kind == cpn.Output || a.Kind == cpn.Double {
				t.Give = append(t.Give, weight)
			}
			if a.Kind == cpn.Inhibitor {
				t.Inhibitors = append(t.Inhibitors, weight.Place)
			}
		}
		t.Take, t.Give = ptnet.Sum(t.Take), ptnet.Sum(t.Give)
		level, _ := priority(node)
		f.Transitions, f.Priorities = append(f.Transitions, t), append(f.Priorities, level)
		f.TransitionNames = append(f.TransitionNames, nodeName(net, instance, node.Name, node.ID))
	}
}
