package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (c *checker) checkPlaces(page *cpn.Page) {
	names := map[string]string{} // by the text of the label, which most places share
	for _, place := range page.Places {
		if c.stopped() {
			return
		}
		text := place.ColorSet.Text
		if names[text] == "" {
			names[text] = colorSetName(text)
		}
		set, err := c.Env.ColorSet(names[text])
		if err != nil {
			c.errorf(*part(page.LocatePlace(place), "colour set", text), "unknown-color-set", "%v", err)
			continue
		}
		c.Decls[place] = c.declarePlace(page, place, set, "initial marking", place.InitialMarking.Text)
	}
}

func colorSetName(text string) string {
	if syntax.IsBlank(text) {
		return unitName
	}
	if name, err := syntax.ParseExpr(text); err == nil { // it may have comments around it
		return syntax.Text(text, name)
	}
	return strings.TrimSpace(text)
}

func (c *checker) declarePlace(
	page *cpn.Page, place *cpn.Place, set *ml.ColorSet, label, marking string,
) *PlaceDecl {
	decl := &PlaceDecl{Node: place, ColorSet: set}
	if absent(marking, "INIT MARK") {
		return decl
	}
	key := literalKey{text: marking, set: set, as: asInitialMarking}
	if decl.Initial = c.literals[key]; decl.Initial != nil {
		return decl
	}
	site, before := part(page.LocatePlace(place), label, spellOut(marking, set)), c.errors
	if ast := c.parse(site, site.Text); ast != nil {
		in := (&scope{checker: c}).inscription(site, ast, set, asInitialMarking)
		if c.errors == before {
			decl.Initial = in
			c.share(key, in)
		}
	}
	return decl
}

// markPlaces settles each place's colour set and initial marking.
func (c *checker) markPlaces(overrides []Override) {
	reported := map[*cpn.Place]bool{}
	for _, place := range c.Places {
		place.PlaceDecl = c.Decls[place.Members[0].Node]
		for _, member := range place.Members[1:] {
			if decl := c.Decls[member.Node]; place.PlaceDecl != nil && decl != nil {
				reported[member.Node] = c.reconcile(place, member, decl, reported[member.Node]) || reported[member.Node]
			}
		}
	}
	unused := c.Env.UnusedOverrides()
	for _, o := range overrides {
		if slices.Contains(unused, o.Name) && !c.stopped() {
			c.overrideMarking(o)
		}
	}
	failed := map[*PlaceDecl]bool{}
	for _, place := range c.Places {
		if place.PlaceDecl != nil && place.Initial != nil && !failed[place.PlaceDecl] && !c.stopped() {
			failed[place.PlaceDecl] = !c.evaluateMarking(place)
		}
	}
}

// reconcile holds a further member against its place, and reports whether there was anything to say.
func (c *checker) reconcile(place *Place, member Member, decl *PlaceDecl, quiet bool) bool {
	first := place.Members[0]
	// A port takes its socket's marking, and the members of a fusion set should agree on theirs.
	marked := member.Node.Port == cpn.NoPort && decl.Initial != nil
	switch a, b := place.ColorSet, decl.ColorSet; {
	case a != b && (a.Timed != b.Timed || !ml.SameType(a.Type, b.Type) || a.Restricted() || b.Restricted()) &&
		!Aliases(a, b):
		if !quiet {
			c.errorf(member.Page.LocatePlace(member.Node), "color-set-mismatch",
				"it has the colour set %s, but is one place with %s, which has %s", b.Name,
				first.Page.LocatePlace(first.Node), a.Name)
		}
		return true
	case marked && place.Initial == nil:
		place.PlaceDecl = decl
	case marked && !quiet && syntax.Print(decl.Initial.AST) != syntax.Print(place.Initial.AST):
		c.warnf(member.Page.LocatePlace(member.Node), "marking-ignored",
			"its initial marking is ignored, as it is one place with %s", first.Page.LocatePlace(first.Node))
		return true
	}
	return false
}

// Aliases reports whether two colour sets are other names for one.
func Aliases(a, b *ml.ColorSet) bool {
	resolve := func(set *ml.ColorSet) *ml.ColorSet {
		for set.Form == syntax.AliasForm {
			set = set.Base
		}
		return set
	}
	return a.Timed == b.Timed && resolve(a) == resolve(b)
}

func (c *checker) overrideMarking(o Override) {
	places := newDirectory("place") // the transitions are not there yet
	c.listPlaces(places)
	found, err := places.Find(o.Name)
	if !places.Knows(o.Name) {
		err = errors.New("the net has no val or globref declaration and no place of that name")
	}
	if err != nil {
		c.stop = fmt.Errorf("cannot set %s: %w", o.Name, err)
	}
	for _, index := range found {
		place := c.Places[index]
		if place.PlaceDecl != nil {
			decl := c.declarePlace(place.Members[0].Page, place.Members[0].Node, place.ColorSet,
				"initial marking given with --set", o.Expr)
			decl.Node = place.Node
			place.PlaceDecl = decl
		}
	}
}

func (c *checker) evaluateMarking(place *Place) bool {
	c.RandomStart = c.RandomStart || place.Initial.Effects&value.Random != 0
	var err error
	if place.Tokens, err = place.Evaluate(c.thread); err != nil {
		c.fail(nil, err)
	}
	return err == nil
}

// Evaluate works out the initial marking of a place that has one.
func (p *Place) Evaluate(thread *ml.Thread) (tokens []Token, err error) {
	thread.Instance = p.Members[0].Number
	for _, term := range p.Initial.Terms {
		first := len(tokens)
		if tokens, err = term.Expand(tokens, thread, nil); err != nil {
			return nil, err
		}
		stamp, err := term.After(thread, nil, 0)
		for i := first; i < len(tokens) && err == nil; i++ {
			tokens[i].Stamp += stamp
			err = term.CheckColor(thread, tokens[i].Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return tokens, nil
}

// Marked returns the member whose initial marking is that of the place.
func (p *Place) Marked() Member {
	for i, m := range p.Members {
		if p.PlaceDecl != nil {
			if m.Node == p.Node {
				return m
			}
		} else if strings.TrimSpace(m.Node.InitialMarking.Text) != "" && (i == 0 || m.Node.Port == cpn.NoPort) {
			return m
		}
	}
	return p.Members[0]
}
