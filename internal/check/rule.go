package check

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// drawnArc is an arc with its place.
type drawnArc struct {
	node  *cpn.Arc
	place *cpn.Place
}

func (c *checker) checkTransitions(page *cpn.Page, instance *PageInstance) {
	arcs := c.arcsByTransition(page)
	b := &ruleBuilder{scope: scope{c, map[string]*Variable{}}, page: page, instance: instance}
	for i, t := range page.Transitions {
		if t.Substitution != nil || c.stopped() {
			continue
		}
		if b.build(t, arcs[i]) {
			c.Rules[t] = b.Rule
		} else {
			c.BrokenRules[t] = b.Rule
		}
	}
}

// arcsByTransition returns a list for each of the page's transitions.
func (c *checker) arcsByTransition(page *cpn.Page) [][]drawnArc {
	places, transitions := placesByID(page), make(map[string]int, len(page.Transitions))
	for i, t := range page.Transitions {
		transitions[t.ID] = i
	}
	arcs := make([][]drawnArc, len(page.Transitions))
	for _, arc := range page.Arcs {
		place := places[arc.Place]
		var t *cpn.Transition
		i, found := transitions[arc.Transition]
		if found {
			t = page.Transitions[i]
		}
		if place == nil || t == nil {
			c.errorf(page.LocateArc(arc, place, t), "dangling-reference", "one end of the arc is not on its page")
		} else {
			arcs[i] = append(arcs[i], drawnArc{arc, place})
		}
	}
	return arcs
}

func (c *checker) instantiateTransitions() {
	for _, instance := range c.Pages {
		for _, node := range instance.Page.Transitions {
			if rule := c.Rules[node]; rule != nil {
				t := &Transition{Index: len(c.Transitions), Page: instance, Rule: rule}
				t.Places = make([]*Place, 0, len(rule.Arcs))
				for _, arc := range rule.Arcs {
					t.Places = append(t.Places, c.placeOf[c.number(instance, arc.Place.Node)])
				}
				c.Transitions = append(c.Transitions, t)
			}
		}
	}
}

// ruleBuilder checks one transition at a time. It parses every inscription first, which tells the variables and
// their slots, and leaves the typing of each for later.
type ruleBuilder struct {
	scope
	*Rule
	page     *cpn.Page
	instance *PageInstance // any one, if the page has any
	later    []func()
	complete bool
}

func (b *ruleBuilder) build(t *cpn.Transition, arcs []drawnArc) bool {
	before := b.errors
	b.complete = true
	b.Rule = &Rule{Node: t, Arcs: make([]*Arc, 0, len(arcs))}
	b.later = b.later[:0]
	clear(b.variables)
	b.readGuard()
	for _, arc := range arcs {
		b.readArc(arc)
	}
	b.readDelay()
	b.readCode()
	for slot, name := range slices.Sorted(maps.Keys(b.variables)) {
		b.variables[name].Slot, b.Variables = slot, append(b.Variables, b.variables[name])
	}
	for _, typeIt := range b.later {
		typeIt()
	}
	b.readPriority()
	if b.errors > before || !b.complete {
		return false
	}
	for _, v := range b.Variables {
		b.Enabling |= b.Env.MembershipEffects(v.ColorSet)
	}
	b.track(&b.Enabling)
	b.Effects |= b.Enabling
	b.track(&b.Effects)
	b.checkBindable()
	return b.errors == before
}

func (b *ruleBuilder) where() cpn.Location { return b.page.LocateTransition(b.Node) }

// read parses an inscription, notes its variables, and arranges for typeIt to get its tree.
func (b *ruleBuilder) read(site *cpn.Location, text string, typeIt func(syntax.Expr)) {
	if ast := b.parse(site, text); ast != nil {
		for _, id := range syntax.FreeIdents(ast) {
			b.variable(id)
		}
		b.later = append(b.later, func() { typeIt(ast) })
	}
}

// variable returns the variable that id names, or nil if it names something else.
func (b *ruleBuilder) variable(id *syntax.Ident) *Variable {
	declared := b.Env.Variable(id.Name)
	if declared == nil || len(id.Path) > 0 {
		return nil
	}
	set := declared.ColorSet
	if b.variables[id.Name] == nil {
		if b.domains[set] == nil {
			b.domains[set] = &domain{}
		}
		v := &Variable{Name: id.Name, ColorSet: set, size: math.Inf(1), domain: b.domains[set]}
		if n, finite := set.Size(); finite {
			v.size = float64(n)
		}
		b.variables[id.Name] = v
	}
	return b.variables[id.Name]
}

func (b *ruleBuilder) readArc(drawn drawnArc) {
	arc := &Arc{Node: drawn.node, Place: b.Decls[drawn.place]}
	if arc.Place == nil {
		b.complete = false // the place has its own error
		return
	}
	if b.instance != nil {
		arc.colors = len(b.placeOf[b.number(b.instance, drawn.place)].Tokens)
	}
	if arc.Takes() || arc.Gives() {
		key := literalKey{drawn.node.Inscription.Text, arc.Place.ColorSet, onArc, arc.Takes()}
		if arc.Inscription = b.literals[key]; arc.Inscription == nil {
			b.readInscription(arc, key)
			return
		}
	}
	if len(b.later) == 0 {
		b.Arcs = append(b.Arcs, arc)
	} else { // the arcs keep their order
		b.later = append(b.later, func() { b.Arcs = append(b.Arcs, arc) })
	}
}

func (b *ruleBuilder) readInscription(arc *Arc, key literalKey) {
	where := b.page.LocateArc(arc.Node, arc.Place.Node, b.Node)
	set, text := key.set, key.text
	if syntax.IsBlank(text) || absent(text, "expr") && b.Env.Variable("expr") == nil {
		text = "1`()"
		if set.Name != unitName {
			b.errorf(where, "missing-inscription",
				"the arc has no inscription, and its place's colour set is %s, not UNIT", set.Name)
			return
		}
	}
	site := part(where, "inscription", spellOut(text, set))
	b.read(site, site.Text, func(ast syntax.Expr) {
		if arc.Inscription = b.inscription(site, ast, set, onArc); arc.Inscription == nil {
			return
		}
		b.Arcs, b.Effects = append(b.Arcs, arc), b.Effects|arc.Inscription.Effects
		b.share(key, arc.Inscription)
		if !arc.Takes() {
			return
		}
		b.Enabling |= arc.Inscription.Effects
		for _, term := range arc.Inscription.Terms {
			if term.Token != nil && !term.Stamped {
				term.Pattern = b.pattern(term.Token, set)
			}
		}
	})
}

func (b *ruleBuilder) readDelay() {
	if b.Node.Delay.Text == "" {
		return
	}
	operator, operand := splitOperator(b.Node.Delay.Text)
	if syntax.IsBlank(operand) {
		return
	}
	site := part(b.where(), "delay", b.Node.Delay.Text)
	b.read(site, operand, func(ast syntax.Expr) {
		var err error
		if b.Delay, err = b.delay(site, operator, ast); err != nil {
			b.fail(site, err)
		} else {
			b.Effects |= b.Delay.Effects
		}
	})
}

func (b *ruleBuilder) readPriority() {
	text := b.Node.Priority.Text
	b.Priority = DefaultPriority
	if absent(text, "P_NORMAL") {
		return
	}
	site := part(b.where(), "priority", text)
	ast := b.parse(site, text)
	if ast == nil {
		return
	}
	if e := (&scope{checker: b.checker}).expr(site, ast, ml.Int); e != nil {
		if v, err := e.Eval(b.thread, nil); err != nil {
			b.fail(site, err)
		} else {
			b.Priority = int(v.Int())
		}
	}
}

func (b *ruleBuilder) checkBindable() {
	if len(b.Variables) == 0 {
		return
	}
	for _, v := range b.Plan(nil, Eager).Unbound {
		size := "is infinite"
		if !math.IsInf(v.size, 1) {
			size = fmt.Sprintf("has more than %d values", MaxEnumerated)
		}
		b.report(cpn.Diagnostic{
			Severity: cpn.Error, Code: "unbindable-variable", Where: b.where(),
			Message: fmt.Sprintf(
				"cannot bind the variable %s: no input pattern or guard equation gives it a value, and its "+
					"colour set %s %s", v.Name, v.ColorSet.Name, size),
			Fix: fmt.Sprintf(
				"use %s in a pattern on an input arc, add %[1]s = ... to the guard, or give it a small colour set",
				v.Name),
		})
	}
}
