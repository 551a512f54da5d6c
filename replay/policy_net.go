package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
)

// policyNet plays the log's part in the net of a policy: it puts a token on the place Entry, fires the transition
// that the token names, and lets the net run until it rests. All judging is the net's.
type policyNet struct {
	marking *engine.Marking
	entry   *engine.Place
	// parts are the colour sets of an entry's token.
	parts []*engine.ColorSet
	// inner has the transitions that neither the log nor the server fires, best priority first.
	inner []innerTransition
	// findings has the place of each verdict.
	findings [attack + 1]*engine.Place
	// ground is what the latest step rested on, if it was a request and was allowed.
	ground ground
}

type innerTransition struct {
	*engine.Transition
	// takes has the places of its input arcs that are sure to need a token.
	takes []*engine.Place
	// ground is that of a request for which it fires.
	ground ground
}

// verdict is what the net makes of a request.
type verdict int

const (
	allowed verdict = iota
	unknown
	doubtful
	attack
)

// finding is a verdict, with the right that showed the object to be another's.
type finding struct {
	verdict
	kind, id, naming, name string
	member                 bool
	entry                  int
}

// entryTransition takes tokens from the place Entry. label is its name as the first part of those.
type entryTransition struct {
	*engine.Transition
	label engine.Value
}

func newPolicyNet(net *engine.Net) (_ *policyNet, err error) {
	n := &policyNet{marking: net.Initial()}
	if n.entry, err = placeOfParts(net, httpmap.EntryPlace, 5); err != nil {
		return nil, err
	}
	n.parts = n.entry.ColorSet.Parts()
	places := [...]string{unknown: httpmap.UnknownPlace, doubtful: httpmap.DoubtsPlace, attack: httpmap.AttacksPlace}
	for v := unknown; v <= attack; v++ {
		if n.findings[v], err = placeOfParts(net, places[v], 3); err != nil {
			return nil, err
		}
	}
	for _, t := range net.Transitions() {
		if slices.ContainsFunc(t.Inputs(), func(p *engine.Place) bool {
			return p == n.entry || strings.HasPrefix(p.ColorSet.Name(), httpmap.Issued)
		}) {
			continue
		}
		inner := innerTransition{Transition: t, ground: grounds[cpn.MLName(t.Node.Name)]}
		for _, arc := range t.Arcs() {
			if arc.Node.Kind == cpn.Input && len(arc.Tuples) > 0 {
				inner.takes = append(inner.takes, arc.Place)
			}
		}
		n.inner = append(n.inner, inner)
	}
	slices.SortStableFunc(n.inner, func(a, b innerTransition) int { return cmp.Compare(a.Priority, b.Priority) })
	return n, nil
}

func placeOfParts(net *engine.Net, name string, parts int) (*engine.Place, error) {
	for _, p := range net.Places() {
		if placeName(p) == name && len(p.ColorSet.Parts()) == parts {
			return p, nil
		}
	}
	return nil, fmt.Errorf("the net of a policy needs the place %s, with tokens of %d parts", name, parts)
}

func (n *policyNet) transition(name string) (t entryTransition, err error) {
	all := n.marking.Net().Transitions()
	at := slices.IndexFunc(all, func(t *engine.Transition) bool { return cpn.MLName(t.Node.Name) == name })
	if at >= 0 {
		t.Transition = all[at]
		t.label, err = n.parts[0].Text(name)
	}
	return t, err
}

// play gives the net one step of an entry. A transition that an edit keeps from firing makes a request an attack.
func (n *policyNet) play(ctx context.Context, t entryTransition, entry int, caller, id, value string) (finding, error) {
	parts := [5]engine.Value{t.label}
	var err error
	parts[1], err = n.parts[1].Int(int64(entry))
	for i, text := range [...]string{caller, id, value} {
		if err == nil {
			parts[2+i], err = n.parts[2+i].Text(text)
		}
	}
	token := engine.Token{Place: n.entry, Count: 1}
	if err == nil {
		token.Value, err = n.entry.ColorSet.Of(parts[:]...)
	}
	if err == nil {
		err = n.marking.Add(token)
	}
	if err != nil {
		return finding{}, fmt.Errorf("%s cannot take a token from the log: %w", n.entry, err)
	}
	fired, err := n.marking.TryFire(ctx, t.Transition)
	if err == nil && n.marking.Size(n.entry) > 0 {
		err = n.marking.Remove(token)
	}
	if err != nil || !fired {
		return finding{verdict: attack}, err
	}
	if err := n.settle(ctx); err != nil {
		return finding{}, err
	}
	return n.collect()
}

// settle fires the inner transitions, by priority, until none is enabled.
func (n *policyNet) settle(ctx context.Context) error {
	const maxFirings = 10_000
	isEmpty := func(p *engine.Place) bool { return n.marking.Size(p) == 0 }
	n.ground = ownRight
	for at, firings := 0, 0; at < len(n.inner); at++ {
		t := &n.inner[at]
		if slices.ContainsFunc(t.takes, isEmpty) {
			continue
		}
		fired, err := n.marking.TryFire(ctx, t.Transition)
		if err != nil {
			return err
		}
		if fired {
			n.ground = max(n.ground, t.ground)
			at = -1
			firings++
		}
		if firings == maxFirings {
			return fmt.Errorf("%s: the net is still firing after %d steps for one log entry", t, maxFirings)
		}
	}
	return nil
}

// collect takes the findings off their places, and returns the worst.
func (n *policyNet) collect() (found finding, _ error) {
	for v := unknown; v <= attack; v++ {
		if n.marking.Size(n.findings[v]) == 0 {
			continue
		}
		for _, token := range n.marking.Tokens(n.findings[v]) {
			if err := n.marking.Remove(token); err != nil {
				return found, err
			}
			found = finding{verdict: v}
			if right := token.Value.Parts()[2].Parts(); len(right) == 6 {
				role, _ := right[2].Constructor()
				found = finding{
					verdict: v, kind: right[0].Text(), id: right[1].Text(), member: role != "owner",
					naming: right[3].Text(), name: right[4].Text(), entry: int(right[5].Int()),
				}
			}
		}
	}
	return found, nil
}
