package binding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Rewriter gives patterns new variables where they repeat, share or compute with one, and states the equalities in
// the guard. A new variable is determined by the old ones, so the state space stays the same.
type Rewriter struct {
	Judge
	// Declarations declare the new variables, which the rules share.
	Declarations []*cpn.Declaration
	colorSets    map[string]*ml.ColorSet // of the new variables
}

type edit struct {
	syntax.Span
	text string
}

// rewrite is the work on one rule.
type rewrite struct {
	*Rewriter
	rule  *check.Rule
	used  map[string]bool // the new variables in this rule
	bound map[int]*check.Arc
	// Equalities between variables go before the old guard, and those that compute after it, since either may
	// protect what follows from an exception.
	before, after []string
}

// Rewrite changes the inscriptions of a rule's transition and arcs, and reports whether it changed any.
func (w *Rewriter) Rewrite(rule *check.Rule) bool {
	r := &rewrite{Rewriter: w, rule: rule, used: map[string]bool{}, bound: map[int]*check.Arc{}}
	for _, arc := range rule.Arcs {
		if arc.Takes() {
			if edits := r.arc(arc); edits != nil {
				arc.Node.Inscription.Text = applyEdits(arc.Inscription.Text, edits)
			}
		}
	}
	var edits []edit
	for _, conjunct := range rule.Guard {
		if isEquation(conjunct) {
			edits = append(edits, r.equation(conjunct)...)
		}
	}
	if edits == nil && len(r.used) == 0 {
		return false
	}
	guard := &rule.Node.Guard.Text
	*guard = "[" + strings.Join(slices.Concat(r.before, r.elements(applyEdits(*guard, edits)), r.after), ", ") + "]"
	return true
}

// Unnest makes an element of the guard's list of each condition that andalso joins to others, if an equation among
// them could then bind a variable. It reports whether it did.
func (j Judge) Unnest(rule *check.Rule) bool {
	a := j.analyze(rule, cpn.Location{})
	reachable := a.reach(a.start())
	hidesPattern := func(c *check.Conjunct) bool {
		return c.Nested && c.Sides[0] != nil && slices.ContainsFunc(c.Sides[:], func(side *check.Pattern) bool {
			return j.isPattern(side) && reachable.count(side.Expr.Vars) < len(side.Expr.Vars)
		})
	}
	if !slices.ContainsFunc(rule.Guard, hidesPattern) {
		return false
	}
	var conditions []string
	for _, conjunct := range rule.Guard {
		conditions = append(conditions, conjunct.Text())
	}
	rule.Node.Guard.Text = "[" + strings.Join(conditions, ", ") + "]"
	return true
}

// elements returns a guard without its brackets, unless that is nothing.
func (r *rewrite) elements(guard string) []string {
	if parsed, err := r.Env.Parser().Expr(guard); err == nil {
		if list, ok := parsed.(*syntax.List); ok {
			guard = guard[list.Start+1 : list.End-1]
		}
	}
	if syntax.IsBlank(guard) {
		return nil
	}
	return []string{strings.TrimSpace(guard)}
}

func applyEdits(text string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var b strings.Builder
	at := 0
	for _, e := range edits {
		b.WriteString(text[at:e.Start] + e.text)
		at = e.End
	}
	return b.String() + text[at:]
}

func (r *rewrite) arc(arc *check.Arc) (edits []edit) {
	for _, term := range arc.Inscription.Terms {
		if !mayBind(term) {
			continue
		}
		p, set := term.Pattern, arc.Place.ColorSet
		if !slices.ContainsFunc(p.Binds(), func(slot int) bool { return r.bound[slot] == nil }) {
			if r.isPattern(p) { // it only tests for a token, so it may share
				edits = append(edits, r.separate(p, set, arc, map[int]*check.Arc{})...)
			}
			continue
		}
		if p.Kind != check.Tuple {
			edits = append(edits, r.separate(p, set, arc, r.bound)...)
			continue
		}
		for i, part := range p.Parts {
			if by := r.bound[part.Slot]; part.Kind == check.Var && by != nil && by != arc && repeated(r.rule, p.Expr) == nil {
				continue // CPN Tools looks such a component up
			}
			if len(part.Expr.Vars) > 0 {
				edits = append(edits, r.separate(part, partSet(p, i, set), arc, r.bound)...)
			}
		}
	}
	return edits
}

// separate replaces each part of p that is computed or in bound, and adds the other variables to bound.
// The colour set is that of the values which p meets, or nil if it is not known.
func (r *rewrite) separate(p *check.Pattern, set *ml.ColorSet, arc *check.Arc, bound map[int]*check.Arc) (edits []edit) {
	switch _, again := bound[p.Slot]; {
	case p.Kind == check.Var && again:
		v := r.rule.Variables[p.Slot]
		name := r.variable(v.Name, v.ColorSet)
		r.before = append(r.before, v.Name+" = "+name)
		return []edit{{p.Expr.AST.Range(), name}}
	case p.Kind == check.Var:
		bound[p.Slot] = arc
	case p.Kind == check.Computed && !r.isPattern(p) && set != nil:
		name := r.variable("part", set)
		r.after = append(r.after, name+" = ("+p.Expr.Text()+")")
		return []edit{{p.Expr.AST.Range(), name}}
	}
	for i, part := range p.Parts {
		edits = append(edits, r.separate(part, partSet(p, i, set), arc, bound)...)
	}
	return edits
}

// partSet returns the colour set of the values that part i of p meets, or nil.
func partSet(p *check.Pattern, i int, set *ml.ColorSet) *ml.ColorSet {
	switch {
	case set == nil:
		return nil
	case p.Kind == check.Cons && i == 0:
		return set.Root().Base
	case p.Kind == check.Cons:
		return set
	}
	for _, c := range set.Root().Components {
		if p.Kind == check.Tuple && c.Index == i || p.Kind == check.Constructor && c.Label == p.Con.Name {
			return c.ColorSet
		}
	}
	return nil
}

func (r *rewrite) equation(c *check.Conjunct) (edits []edit) {
	binding := r.bindingSides(c)
	repeats := cmp.Or(repeated(r.rule, c.Sides[0].Expr), repeated(r.rule, c.Sides[1].Expr)) != nil
	if _, circular := r.onBothSides(r.rule, c); circular || repeats && binding == [2]bool{} {
		text, whole := c.Text(), c.AST.Range()
		operator := c.AST.(*syntax.Infix).Op.Span
		return []edit{{whole, "not (" + text[:operator.Start-whole.Start] + "<>" + text[operator.End-whole.Start:] + ")"}}
	}
	for i, side := range c.Sides {
		if binding[i] {
			edits = append(edits, r.separate(side, nil, nil, map[int]*check.Arc{})...)
		}
	}
	return edits
}

// variable returns a new variable that this rule has not used.
func (r *rewrite) variable(stem string, set *ml.ColorSet) string {
	if r.colorSets == nil {
		r.colorSets = map[string]*ml.ColorSet{}
	}
	for n := 2; ; n++ {
		name := stem + "_" + strconv.Itoa(n)
		if r.colorSets[name] == nil && r.Env.Resolve(&syntax.Ident{Name: name}).Kind == ml.Unknown {
			r.colorSets[name] = set
			r.Declarations = append(r.Declarations, &cpn.Declaration{Kind: cpn.Variables, Text: "var " + name + " : " + set.Name + ";"})
		}
		if r.colorSets[name] == set && !r.used[name] {
			r.used[name] = true
			return name
		}
	}
}
