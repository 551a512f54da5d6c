package check

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

const unitName = "UNIT"

var bareNumber = regexp.MustCompile(`^\s*\d+\s*$`)

// spellOut expands the editor's shorthand for a number of UNIT tokens.
func spellOut(text string, set *ml.ColorSet) string {
	if set.Name == unitName && bareNumber.MatchString(text) {
		return strings.TrimSpace(text) + "`()"
	}
	return text
}

// role says where an inscription stands.
type role int

const (
	onArc role = iota
	asInitialMarking
)

// inscription types the parsed inscription at site, or reports why it cannot and returns nil.
func (s *scope) inscription(site *cpn.Location, ast syntax.Expr, set *ml.ColorSet, as role) *Inscription {
	in := &Inscription{Text: site.Text, AST: ast}
	parts := s.splitDelays(site.Text, as)
	var splitErr error
	for _, p := range parts {
		if splitErr = s.addTerms(in, site, p, set, as); splitErr != nil {
			break
		}
	}
	if parts == nil || splitErr != nil {
		*in = Inscription{Text: site.Text, AST: ast}
		if err := s.addTerms(in, site, delayed{tokens: ast}, set, as); err != nil {
			if splitErr != nil {
				err = splitErr
			}
			s.fail(site, err)
			return nil
		}
	}
	if len(parts) > 1 {
		in.Form = MultisetForm
	}
	for _, term := range in.Terms {
		term.mayBeHuge = set.MayBeHuge(term.Multiset != nil)
		if set.Restricted() && !s.staysIn(term, set) {
			term.restricted = set
			term.colors().Effects |= s.Env.MembershipEffects(set)
			s.track(&term.colors().Effects)
		}
		for _, e := range term.Exprs() {
			in.Effects |= e.Effects
		}
	}
	s.track(&in.Effects)
	return in
}

// staysIn reports whether the term's token is a variable of the colour set itself.
func (s *scope) staysIn(term *Term, set *ml.ColorSet) bool {
	return term.Token != nil && term.Token.slot != noSlot &&
		s.variables[term.Token.AST.(*syntax.Ident).Name].ColorSet == set
}

// addTerms types an expression as one token and, failing that, as a multiset; with bare colours and, failing that,
// with timed ones.
func (s *scope) addTerms(in *Inscription, site *cpn.Location, p delayed, set *ml.ColorSet, as role) (err error) {
	var delay *Expr
	if p.delay != nil {
		if delay, err = s.delay(site, p.operator, p.delay); err != nil {
			return err
		}
	}
	wanted := []ml.Type{set.Type, ml.ListOf(set.Type)}
	if delay == nil && (set.Timed || as == onArc) {
		wanted = append(wanted, s.Env.TimedOf(set.Type), ml.ListOf(s.Env.TimedOf(set.Type)))
	}
	_, _, multiset := s.operands(p.tokens, "++", "`")
	for i, want := range wanted {
		if i == 0 && multiset && set.Root().Form != syntax.ListForm {
			continue // it would fail, but only at the end of what may be a long sum
		}
		checked, err := s.Env.Check(p.tokens, want)
		if err != nil {
			continue
		}
		whole, model := &Expr{Checked: checked, site: site}, Term{Delay: delay, Stamped: i >= 2}
		in.Form, in.Timed = Form(i%2), in.Timed || delay != nil || model.Stamped
		switch {
		case in.Form == TokenForm:
			model.Token = s.compile(site, p.tokens, checked)
		case delay != nil && !Pure(delay.Effects): // one draw must serve the whole sum
			if _, _, sum := s.operands(p.tokens, "++"); sum {
				model.Multiset = s.compile(site, p.tokens, checked)
				break
			}
			fallthrough
		default:
			in.Terms = s.splitSum(in.Terms, whole, p.tokens, model)
			return nil
		}
		in.Terms = append(in.Terms, &model)
		s.noteStamps(&model)
		return nil
	}
	return s.wrongType(site, p.tokens, set)
}

func (s *scope) wrongType(site *cpn.Location, ast syntax.Expr, set *ml.ColorSet) error {
	checked, err := s.Env.Check(ast, nil)
	if err != nil {
		return err
	}
	message := fmt.Sprintf(
		"this has type %s, but the place needs a token or a multiset of the colour set %s, of type %s",
		ml.TypeString(checked.Type()), set.Name, ml.TypeString(set.Type))
	return &Fault{pointAt(*site, ast.Range()), &ruleError{"type-error", message}}
}

// splitSum appends the summands of a multiset expression, so that patterns show and no list is built for them.
func (s *scope) splitSum(terms []*Term, whole *Expr, ast syntax.Expr, term Term) []*Term {
	if left, right, ok := s.operands(ast, "++", "+++"); ok {
		return s.splitSum(s.splitSum(terms, whole, left, term), whole, right, term)
	}
	if id, ok := ast.(*syntax.Ident); ok && id.Name == "empty" && s.builtIn(id) && term.Delay == nil {
		return terms
	}
	if tokens, delay, ok := s.operands(ast, "@+", "@++"); ok && term.Stamped {
		term.Stamped, term.Delay = false, s.sub(whole, delay)
		term.Delay.realTime = s.Source.RealTime && ast.(*syntax.Infix).Op.Name == "@++"
		ast = tokens
	}
	if count, token, ok := s.operands(ast, "`"); ok {
		term.Token = s.sub(whole, token)
		if one, ok := count.(*syntax.Literal); !ok || one.Value != "1" {
			term.Count = s.sub(whole, count)
		}
	} else {
		term.Multiset = s.sub(whole, ast)
	}
	s.noteStamps(&term)
	return append(terms, &term)
}

func (s *scope) noteStamps(term *Term) {
	for _, e := range []*Expr{term.Token, term.Multiset} {
		if e != nil {
			e.realTime = s.Source.RealTime
		}
	}
}
