package roles

import (
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Ignored is a tainted parameter that is sent, and that nobody then validates or keeps.
type Ignored struct {
	Parameter string
	// Receivers names the participants that it is sent to.
	Receivers []string
}

// Ignored takes all the tokens that are ever on a place, and returns the parameters in the order of their names.
func (m *Model) Ignored(tokens []engine.Token) []Ignored {
	reached := map[string][]*engine.Place{}
	for _, token := range tokens {
		for _, fact := range m.Facts(token.Value) {
			if fact.Participant == nil && fact.Parameter != "" &&
				!slices.Contains(reached[fact.Parameter], token.Place) {
				reached[fact.Parameter] = append(reached[fact.Parameter], token.Place)
			}
		}
	}
	var all []Ignored
	for _, parameter := range slices.Sorted(maps.Keys(reached)) {
		heeded := func(place *engine.Place) bool { return m.isMemory(place) || m.validatedOn(place, parameter) }
		if slices.ContainsFunc(reached[parameter], heeded) {
			continue
		}
		ignored := Ignored{Parameter: parameter}
		for _, p := range m.Participants {
			receives := func(place *engine.Place) bool {
				return m.IsChannel(place) && slices.Contains(m.ownersOf(m.consumers[place]), p)
			}
			if slices.ContainsFunc(reached[parameter], receives) {
				ignored.Receivers = append(ignored.Receivers, p.Name)
			}
		}
		if ignored.Receivers != nil {
			all = append(all, ignored)
		}
	}
	return all
}

func (m *Model) isMemory(place *engine.Place) bool {
	return slices.ContainsFunc(m.Participants, func(p *Participant) bool { return slices.Contains(p.Memory, place) })
}

// validatedOn reports whether a step that takes a parameter from a place looks at its Boolean, in the pattern or in
// the guard.
func (m *Model) validatedOn(place *engine.Place, parameter string) bool {
	for _, t := range m.consumers[place] {
		tested := map[string]bool{"true": true, "false": true}
		if guard, err := syntax.ParseExpr(t.Node.Guard.Text); err == nil {
			for _, id := range syntax.FreeIdents(guard) {
				tested[id.String()] = true
			}
		}
		for _, arc := range t.Arcs() {
			if arc.Place != place || arc.Node.Kind == cpn.Output {
				continue
			}
			names := flagNames(t, arc.Node.Inscription.Text, m.Manifest.Constructor(parameter))
			if slices.ContainsFunc(names, func(name string) bool { return tested[name] }) {
				return true
			}
		}
	}
	return false
}

// flagNames returns the constants and variables of an inscription that may hold the Boolean of a constructor's token.
func flagNames(t *engine.Transition, inscription, constructor string) (names []string) {
	expr, err := syntax.ParseExpr(inscription)
	if err != nil {
		return nil
	}
	collect := func(in syntax.Expr, holdsFlag func(*engine.ColorSet) bool, constants bool) {
		for _, id := range syntax.FreeIdents(in) {
			if i := t.Variable(id.String()); i >= 0 && holdsFlag(t.Variables[i].ColorSet) || i < 0 && constants {
				names = append(names, id.String())
			}
		}
	}
	collect(expr, func(set *engine.ColorSet) bool { return slices.Contains(Constructors(set), constructor) }, false)
	syntax.Walk(expr, func(n syntax.Node) bool {
		if apply, ok := n.(*syntax.Apply); ok {
			if id, ok := apply.Func.(*syntax.Ident); ok && id.String() == constructor {
				collect(apply.Arg, holdsData, true)
			}
		}
		return true
	})
	return names
}
