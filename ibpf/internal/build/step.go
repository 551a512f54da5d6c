package build

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/design"
)

// binder gives the parameters of one step their variables, and collects the guard.
//
// CPN Tools cannot bind two constructor patterns that share a variable (the paper's Fig. 8), so each parameter
// gets variables of its own, and the guard says which of them must be equal.
type binder struct {
	*process
	step   *design.Step
	inputs design.Names
	// sessions holds, for each parameter, the variable for each of its owners.
	sessions map[string]map[string]string
	guard    []string
}

func (p *process) step(s *design.Step, from, to *cpn.Place) {
	b := &binder{
		process: p, step: s, inputs: p.design.Inputs(p.participant, s), sessions: map[string]map[string]string{},
	}
	b.validate()
	b.bindInputs()
	b.match()
	for _, creation := range s.Create {
		b.create(creation)
	}
	t := p.addTransition(s.Name)
	if len(b.guard) > 0 {
		t.Guard.Text = "[" + strings.Join(b.guard, ", ") + "]"
	}
	p.connect(from, cpn.Input, t, b.self())
	b.channels(t, cpn.Input, s.Receive)
	b.stores(t, cpn.Input, s.Take)
	b.stores(t, cpn.Double, s.Read)
	p.connect(to, cpn.Output, t, b.self())
	b.channels(t, cpn.Output, s.Send)
	b.stores(t, cpn.Output, s.Write)
	if len(s.Keep) > 0 {
		p.connect(p.memory, cpn.Output, t, b.tokens(s.Keep)...)
	}
}

func (b *binder) self() string { return b.role.variables[0] }

func (b *binder) validate() {
	for _, name := range b.step.Validate {
		b.guard = append(b.guard, b.parameters[name.Text].flag)
	}
	for _, name := range b.step.Invalid {
		b.guard = append(b.guard, "not "+b.parameters[name.Text].flag)
	}
}

func (b *binder) bindInputs() {
	me := b.participant.Name.Text
	used, selfInPattern := map[string]int{me: 1}, false
	for _, name := range b.inputs {
		sessions := map[string]string{}
		for _, owner := range b.parameters[name.Text].owners {
			owned := owner == me && b.step.Own.Has(name.Text)
			if owned && !selfInPattern && !b.fromSessionStore(name.Text) {
				sessions[owner], selfInPattern = b.self(), true
				continue
			}
			sessions[owner] = b.variable(b.roles[owner], used[owner])
			used[owner]++
			if owned {
				b.guard = append(b.guard, sameSession(sessions[owner], b.self()))
			}
		}
		b.sessions[name.Text] = sessions
	}
}

// sameSession avoids an equation, which CPN Tools may take for a way to bind a variable, and then fail to compile.
func sameSession(a, b string) string { return "not (" + a + " <> " + b + ")" }

// fromSessionStore reports whether a pattern for the parameter already holds the session's variable.
// CPN Tools does not test a variable that stands twice in one pattern.
func (b *binder) fromSessionStore(parameter string) bool {
	return slices.ContainsFunc(slices.Concat(b.step.Take, b.step.Read), func(name design.Name) bool {
		store := b.participant.Store(name.Text)
		return store.Private && store.Holds.Has(parameter)
	})
}

func (b *binder) match() {
	first := map[string]string{}
	for _, name := range b.step.Match {
		for _, owner := range b.parameters[name.Text].owners {
			variable := b.sessions[name.Text][owner]
			if first[owner] == "" {
				first[owner] = variable
			} else if test := sameSession(variable, first[owner]); !slices.Contains(b.guard, test) {
				b.guard = append(b.guard, test)
			}
		}
	}
}

// create takes each session of a new parameter from the parameter that it is for; failing that it is the session
// that runs the step, or the one that the first input with such an owner names.
func (b *binder) create(c design.Creation) {
	sessions := map[string]string{}
	for _, owner := range b.parameters[c.Parameter.Text].owners {
		variable := b.sessions[c.For.Text][owner]
		if variable == "" && owner == b.participant.Name.Text {
			variable = b.self()
		}
		for i := 0; variable == ""; i++ {
			variable = b.sessions[b.inputs[i].Text][owner]
		}
		sessions[owner] = variable
	}
	b.sessions[c.Parameter.Text] = sessions
}

func (b *binder) channels(t *cpn.Transition, kind cpn.ArcKind, names design.Names) {
	for _, name := range names {
		b.connect(b.channel(name.Text), kind, t, b.tokens(b.design.Channel(name.Text).Carries)...)
	}
}

func (b *binder) stores(t *cpn.Transition, kind cpn.ArcKind, names design.Names) {
	for _, name := range names {
		store := b.participant.Store(name.Text)
		tokens := b.tokens(store.Holds)
		if store.Private {
			for i, token := range tokens {
				tokens[i] = "(" + b.self() + "," + token + ")"
			}
		}
		b.connect(b.places[name.Text], kind, t, tokens...)
	}
}

func (b *binder) tokens(names design.Names) []string {
	var tokens []string
	for _, name := range names {
		p, flag := b.parameters[name.Text], "true"
		if b.inputs.Has(name.Text) {
			flag = p.flag
		}
		var parts []string
		for _, owner := range p.owners {
			parts = append(parts, b.sessions[name.Text][owner])
		}
		tokens = append(tokens, p.constructor+"(("+strings.Join(append(parts, flag), ",")+"))")
	}
	return tokens
}

func multiset(tokens []string) string {
	if len(tokens) == 1 {
		return tokens[0]
	}
	return "1`" + strings.Join(tokens, "++\n1`")
}
