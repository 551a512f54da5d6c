package pnml

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// tokenClasses is the enumeration of the kinds of token in a net of PIPE or SEPIA. It has no decl
// if there is only one.
type tokenClasses struct {
	decl   *term.Decl
	byName map[string]*term.Decl
}

func (c tokenClasses) sort() *term.Sort {
	if c.decl == nil {
		return dot
	}
	return term.Named(c.decl)
}

func (r *reader) readTokenClasses() {
	var names []string
	for _, token := range slices.Concat(children(r.self.Element, "token"), children(r.self.Element, "tokenclass")) {
		if attr(token, "enabled") != "false" {
			names = append(names, attr(token, "id"))
		}
	}
	for i, color := range children(child(r.self.Element, "tokencolors"), "tokencolor") {
		if i == 0 {
			names = append(names, "black")
		}
		names = append(names, strings.TrimSpace(text(child(color, "color"))))
	}
	classes := tokenClasses{byName: map[string]*term.Decl{}}
	enumeration := &term.Sort{Kind: term.CyclicEnumeration}
	for _, name := range names {
		if classes.byName[name] == nil {
			classes.byName[name] = &term.Decl{Kind: term.Constant, ID: name, Name: name, Owner: enumeration}
			enumeration.Constants = append(enumeration.Constants, classes.byName[name])
		}
	}
	if len(enumeration.Constants) > 1 {
		classes.decl = &term.Decl{Kind: term.NamedSort, ID: "TOKEN", Name: "TOKEN", Sort: enumeration}
		r.ml.Name([]*term.Decl{classes.decl})
	}
	r.classes = classes
}

// count is a marking or weight of a place/transition net.
type count struct {
	total int64
	// byClass is the same as a sum, in a net that has classes of tokens.
	byClass []*term.Term
}

type locator interface{ locate() cpn.Location }

// count reads a number, or PIPE's "class,number,class,number". Failing that it reads the attribute's value, and
// failing that too, it gives the usual number.
func (r *reader) count(l label, attribute string, usual int64, at locator) count {
	if python := cmp.Or(child(l.Element, "multiset"), child(l.Element, "variable"), child(l.Element, "expression"),
		child(l.Element, "tuple"), child(l.Element, "multiarc"), child(l.text, "object")); python != nil {
		r.fail(at.locate(), pythonMessage, python.Tag)
	}
	var c count
	colors := children(take(l.Element, "colors"), "color")
	for _, color := range colors {
		r.addTokens(&c, strings.TrimSpace(text(color)), 1, at)
	}
	written := strings.TrimSpace(text(l.text))
	if written == "" && l.text == nil && l.Element != nil && term.First(l.Element) == nil {
		written = strings.TrimSpace(l.Text())
		l.SetText("")
	}
	if written = cmp.Or(written, strings.TrimSpace(attribute)); written == "" {
		if len(colors) == 0 {
			r.refuseHiddenCount(l, at)
			r.addTokens(&c, "", usual, at)
		}
		return c
	}
	if !strings.Contains(written, ",") {
		r.addTokens(&c, "", r.natural(written, at), at)
		return c
	}
	r.addClasses(&c, written, at)
	return c
}

// addClasses adds the tokens of PIPE's "class,number,class,number".
func (r *reader) addClasses(c *count, written string, at locator) {
	classesUsed := 0
	for pair := range slices.Chunk(strings.Split(written, ","), 2) {
		class := strings.TrimSpace(pair[0])
		if len(pair) < 2 || !strings.ContainsFunc(class, unicode.IsLetter) && r.classes.byName[class] == nil {
			r.fail(at.locate(), "%q is not a number of tokens: write digits alone, or PIPE's class,number", written)
			return
		}
		n := r.natural(pair[1], at)
		if n > 0 {
			classesUsed++
		}
		r.addTokens(c, class, n, at)
	}
	if classesUsed > 1 && r.classes.decl == nil {
		r.ignore(at.locate(), "token classes that the net does not declare are counted as one")
	}
}

func (r *reader) natural(written string, at locator) int64 {
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(written), ".0"), 10, 48)
	if err != nil || n < 0 {
		r.fail(at.locate(), "%q is not a number of tokens", written)
		return 0
	}
	return n
}

// addTokens adds tokens of a class, or of the first if none is named.
func (r *reader) addTokens(c *count, class string, n int64, at locator) {
	c.total += n
	if r.classes.decl == nil || n == 0 {
		return
	}
	constant := r.classes.byName[class]
	if class == "" {
		constant = r.classes.decl.Sort.Constants[0]
	} else if constant == nil {
		r.fail(at.locate(), "the token class %q is not declared", class)
		return
	}
	c.byClass = append(c.byClass, term.New(term.NumberOf, term.Number(n), term.Ref(constant)))
}

// fitsCount reports whether a bare number can say which tokens of the place are meant.
func (r *reader) fitsCount(place *node) bool {
	return place.sort != nil &&
		(place.sort.Base().Kind == term.Dot || place.sort.Decl != nil && place.sort.Decl == r.classes.decl)
}

func (r *reader) countText(c count, place *node) string {
	switch {
	case !r.fitsCount(place):
		r.fail(place.locate(), "a marking or inscription is a bare number, but the place has coloured tokens")
	case place.sort.Base().Kind != term.Dot:
		return r.ml.Marking(term.New(term.Add, c.byClass...), place.sort)
	}
	return unitnet.Tokens(c.total)
}

// refuseHiddenCount looks at a marking or weight in which no number was found.
func (r *reader) refuseHiddenCount(l label, at locator) {
	if l.Element == nil {
		return
	}
	hidden := l.structure != nil || l.text != nil && len(l.text.ChildElements()) > 0
	for part := range l.ChildElementsSeq() {
		hidden = hidden || part.Tag != "" && part.Tag != "graphics" && part.Tag != "toolspecific"
	}
	if hidden || strings.TrimSpace(l.Text()) != "" {
		r.fail(at.locate(), "<%s> is in a form that is unknown: it needs a number in a <text>", l.Tag)
	}
}
