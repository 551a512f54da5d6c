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
	"github.com/cpnx/cpnx/internal/toolbind"
)

// Rewriter gives patterns new variables where they repeat, share or compute with one, and states the equalities in
// the guard. A new variable is determined by the old ones, so the state space stays the same.
type Rewriter struct {
	Judge
	// Declarations declare the new variables, which the rules share.
	Declarations []*cpn.Declaration
	colorSets    map[string]*ml.ColorSet // of the new variables
}

type binder = toolbind.Binder[*check.Variable, typedPattern]

func newBinder() *binder { return toolbind.NewBinder[*check.Variable, typedPattern]() }

type edit struct {
	syntax.Span
	text string
}

// rewrite is the work on one rule.
type rewrite struct {
	*Rewriter
	rule   *check.Rule
	used   map[string]bool // the new variables in this rule
	binder *binder
	// Equalities between variables go before the old guard, and those that compute after it, since either may
	// protect what follows from an exception.
	before, after []string
}

// Rewrite changes the inscriptions of a rule's transition and arcs, and reports whether it changed any.
func (w *Rewriter) Rewrite(rule *check.Rule) bool {
	r := &rewrite{Rewriter: w, rule: rule, used: map[string]bool{}, binder: newBinder()}
	changed := false
	for i, arc := range rule.Arcs {
		if arc.Takes() {
			if edits := r.arc(i, arc); edits != nil {
				changed = true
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
		return changed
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
	rule.Node.Guard.Text = rule.ListedGuard()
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

func (r *rewrite) arc(number int, arc *check.Arc) (edits []edit) {
	for _, term := range arc.Inscription.Terms {
		if !mayBind(term) {
			continue
		}
		replace, hide := r.binder.Token(number, r.describe(r.rule, term.Pattern, arc.Place.ColorSet))
		edits = append(edits, r.replace(replace)...)
		whole := term.Pattern.Expr
		if hide {
			edits = append(edits, edit{whole.AST.Range(), "(List.hd [" + whole.Text() + "])"})
		}
	}
	return edits
}

// replace puts a new variable for each of the parts whose colour set is known.
func (r *rewrite) replace(parts []*pattern) (edits []edit) {
	for _, part := range parts {
		expr := part.Source.Expr
		if part.Kind == toolbind.Variable {
			v := part.Uses[0]
			name := r.variable(v.Name, v.ColorSet)
			r.before = append(r.before, v.Name+" = "+name)
			edits = append(edits, edit{expr.AST.Range(), name})
		} else if part.Source.set != nil {
			name := r.variable("part", part.Source.set)
			r.after = append(r.after, name+" = ("+expr.Text()+")")
			edits = append(edits, edit{expr.AST.Range(), name})
		}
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
	if r.isCircular(c) || repeats && binding == [2]bool{} {
		return []edit{negateTwice(c)}
	}
	for i, side := range c.Sides {
		if binding[i] {
			// Alone, a pattern has only its repeats replaced.
			replace, _ := newBinder().Token(0, r.describe(r.rule, side, nil))
			edits = append(edits, r.replace(replace)...)
		}
	}
	return edits
}

// negateTwice writes an equation so that CPN Tools only tests it.
func negateTwice(c *check.Conjunct) edit {
	text, whole := c.Text(), c.AST.Range()
	operator := c.AST.(*syntax.Infix).Op.Span
	return edit{whole, "not (" + text[:operator.Start-whole.Start] + "<>" + text[operator.End-whole.Start:] + ")"}
}

// HideTests rewrites the equations of the guard that no variable needs, and reports whether there were any.
func (j Judge) HideTests(rule *check.Rule) bool {
	a, b := j.analyze(rule, cpn.Location{}), newBinder()
	for slot, known := range a.start() {
		if known == 1 {
			b.Bind(rule.Variables[slot])
		}
	}
	for _, m := range a.moves {
		if m.term != nil {
			b.Bind(j.describe(rule, m.term.Pattern, nil).Matched()...)
		}
	}
	tests := slices.DeleteFunc(slices.Clone(rule.Guard), func(c *check.Conjunct) bool {
		return !isEquation(c) || j.bindingSides(c) == [2]bool{}
	})
	binds := func(c *check.Conjunct) bool {
		left, right := j.describe(rule, c.Sides[0], nil), j.describe(rule, c.Sides[1], nil)
		if !b.CanBind(left, right) && !b.CanBind(right, left) {
			return false
		}
		b.Bind(occurrences(rule, c.Expr)...)
		return true
	}
	for before := -1; before != len(tests); {
		before = len(tests)
		tests = slices.DeleteFunc(tests, binds)
	}
	var edits []edit
	for _, c := range tests {
		if !slices.ContainsFunc(occurrences(rule, c.Expr), b.Unbound) {
			edits = append(edits, negateTwice(c))
		}
	}
	rule.Node.Guard.Text = applyEdits(rule.Node.Guard.Text, edits)
	return edits != nil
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
			r.Declarations = append(r.Declarations,
				&cpn.Declaration{Kind: cpn.Variables, Text: "var " + name + " : " + set.Name + ";"})
		}
		if r.colorSets[name] == set && !r.used[name] {
			r.used[name] = true
			return name
		}
	}
}
