package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
)

// firing is a transition, with the values that a log entry gives its variables.
type firing struct {
	transition *engine.Transition
	values     []engine.Value
	// client, asks and gives hold indexes into values, and -1 for a variable that no inscription uses.
	client int
	asks   []int
	gives  [][]int
	// owned are the input arcs that test for ownership, and issued those from a place that stands for the server.
	owned, issued []input
	// guarded is set if anything but the server can keep the transition from firing.
	guarded bool
	// plain is set if the transition is as cpnx makes it: it reads one token from each of its places, takes none,
	// and gives the client, and nobody else, the ids of the response.
	plain bool
	lent  []loan
}

// input is an input arc inscribed with a tuple of variables, all of which the log gives values.
// The engine alone deals with any other.
type input struct {
	place     *engine.Place
	variables []int
	// read is set on a double arc, which leaves its token.
	read bool
}

// loan is a token that is on its place for one firing only.
type loan struct {
	token engine.Token
	read  bool
}

func newFiring(net *engine.Net, t *engine.Transition, asks []httpmap.Value, gives [][]httpmap.Value) *firing {
	f := &firing{transition: t, values: make([]engine.Value, len(t.Variables)), guarded: t.Node.Guard.Text != ""}
	logged := map[string]bool{httpmap.Client: true}
	indexes := func(values []httpmap.Value) (all []int) {
		for _, v := range values {
			logged[v.Variable], all = true, append(all, t.Variable(v.Variable))
		}
		return all
	}
	f.client, f.asks = t.Variable(httpmap.Client), indexes(asks)
	for _, tuple := range gives {
		f.gives = append(f.gives, indexes(tuple))
	}
	f.plain = !f.guarded && t.Pure() && len(t.Resets()) == 0 && !net.Timed()
	notLogged := func(variable int) bool { return !logged[t.Variables[variable].Name] }
	for _, arc := range t.Arcs() {
		switch {
		case arc.Node.Kind == cpn.Reset:
			continue
		case arc.Node.Kind == cpn.Output:
			f.plain = f.plain && f.givesToClient(arc.Tuples)
			continue
		case len(arc.Tuples) != 1 || slices.ContainsFunc(arc.Tuples[0], notLogged):
			f.guarded, f.plain = true, false
			continue
		}
		in := input{place: arc.Place, variables: arc.Tuples[0], read: arc.Node.Kind == cpn.Double}
		if strings.HasPrefix(in.place.ColorSet.Name(), httpmap.Issued) {
			f.issued = append(f.issued, in)
		} else {
			f.plain = f.plain && in.read && !slices.ContainsFunc(f.owned, func(other input) bool {
				return other.place == in.place
			})
			f.owned, f.guarded = append(f.owned, in), true
		}
	}
	return f
}

// givesToClient reports whether an arc gives only tokens of the client, which repeat no id of the request.
func (f *firing) givesToClient(tuples [][]int) bool {
	asked := func(variable int) bool { return slices.Contains(f.asks, variable) }
	return len(tuples) > 0 && !slices.ContainsFunc(tuples, func(tuple []int) bool {
		return len(tuple) == 0 || tuple[0] != f.client || slices.ContainsFunc(tuple, asked)
	})
}

// bind gives variables the values in a row. A nil row gives them all no id.
func (f *firing) bind(variables []int, row []string) (err error) {
	for i, v := range variables {
		text := httpmap.NoID
		if row != nil {
			text = row[i]
		}
		if v >= 0 {
			if f.values[v], err = f.text(v, text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *firing) bindClient(c *client) (err error) {
	if f.client >= 0 {
		if !c.value.IsValid() {
			c.value, err = f.text(f.client, c.Client)
		}
		f.values[f.client] = c.value
	}
	return err
}

func (f *firing) text(variable int, text string) (engine.Value, error) {
	v := f.transition.Variables[variable]
	value, err := v.ColorSet.Text(text)
	if err != nil {
		return value, fmt.Errorf("%s: variable %s cannot take a value from the log: %w", f.transition, v.Name, err)
	}
	return value, nil
}

// token returns what an input arc takes under the present values.
func (f *firing) token(in input) (engine.Token, error) {
	parts := make([]engine.Value, 0, 4)
	for _, v := range in.variables {
		parts = append(parts, f.values[v])
	}
	value, err := in.place.ColorSet.Of(parts...)
	return engine.Token{Place: in.place, Value: value, Count: 1}, err
}

// lend puts the tokens of input arcs on their places until the next firing.
func (f *firing) lend(m *engine.Marking, inputs ...input) error {
	for _, in := range inputs {
		token, err := f.token(in)
		if err == nil {
			err = m.Add(token)
		}
		if err != nil {
			return err
		}
		f.lent = append(f.lent, loan{token, in.read})
	}
	return nil
}

// fire plays the server's part, fires the transition if it is enabled, and takes back what was lent.
// If produced is not nil, it is given the tokens that the firing added.
func (f *firing) fire(ctx context.Context, m *engine.Marking, produced func(engine.Token)) (fired bool, err error) {
	if err := f.lend(m, f.issued...); err != nil {
		return false, err
	}
	if produced == nil {
		fired, err = m.TryFire(ctx, f.transition, f.values...)
	} else {
		fired, err = f.fireAndTell(ctx, m, produced)
	}
	for _, l := range f.lent {
		if err == nil && (l.read || !fired) && m.Count(l.token.Place, l.token.Value) > 0 {
			err = m.Remove(l.token)
		}
	}
	f.lent = f.lent[:0]
	return fired, err
}

func (f *firing) fireAndTell(ctx context.Context, m *engine.Marking, produced func(engine.Token)) (bool, error) {
	bindings, err := m.Bindings(ctx, f.transition, f.values...)
	if err != nil || len(bindings) == 0 {
		return false, err
	}
	step, err := m.Fire(ctx, bindings[0])
	for _, token := range step.Produced {
		if !slices.ContainsFunc(step.Consumed, func(c engine.Token) bool {
			return c.Place == token.Place && c.Value.Equal(token.Value)
		}) {
			produced(token)
		}
	}
	return err == nil, err
}
