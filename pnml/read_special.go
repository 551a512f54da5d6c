package pnml

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// Tools that extend PNML have many ways to say that an arc is no plain one. Those that are known are read here, and
// what looks like another is refused.

// takeSpecial reads the test and inhibitor arcs of SNAKES and PetriObjModel. It returns "" for any other arc.
func (r *reader) takeSpecial(a *arc) (spelling string) {
	if flag := child(specificTo(a.Element, "PetriObjModel"), "informational"); strings.TrimSpace(text(flag)) == "true" {
		markTaken(flag)
		return "test"
	}
	label := child(a.Element, "inscription")
	special := cmp.Or(child(label, "test"), child(label, "inhibitor"), child(label, "flush"))
	if special == nil {
		return ""
	}
	spelling = special.Tag
	annotation := term.First(cmp.Or(child(special, "annotation"), special))
	weight := blackTokens(annotation)
	if spelling == "inhibitor" && annotation != nil && annotation.Tag == "variable" {
		weight = 1 // Any token matches it.
	}
	condition := child(special, "condition")
	unconditional := condition == nil || strings.TrimSpace(text(child(condition, "expression"))) == "True"
	if weight == 0 || !unconditional {
		r.fail(a.locateByID(), pythonMessage, spelling)
	}
	markTaken(special)
	label.CreateElement("text").SetText(strconv.Itoa(weight))
	return spelling
}

const pythonMessage = "<%s> holds Python values or expressions of SNAKES, which cannot be translated"

// blackTokens counts the tokens of an annotation of SNAKES. It gives 0 unless all are plain.
func blackTokens(annotation *etree.Element) int {
	switch {
	case annotation == nil:
		return 0
	case annotation.Tag == "value" && child(annotation, "token") != nil:
		return 1
	case annotation.Tag != "multiarc":
		return 0
	}
	parts := annotation.ChildElements()
	if slices.ContainsFunc(parts, func(part *etree.Element) bool { return blackTokens(part) != 1 }) {
		return 0
	}
	return len(parts)
}

// separateTests leaves each test arc of a transition only the tokens that its input arcs do not need anyway, since
// in CPN Tools all arcs add up.
func separateTests(arcs []*arc) {
	if !slices.ContainsFunc(arcs, func(a *arc) bool { return a.tests }) {
		return
	}
	needed := map[*node]int64{}
	for _, a := range arcs {
		if a.Kind == cpn.Input && a.weight > 0 {
			needed[a.place.real] += a.weight
		}
	}
	for _, a := range arcs {
		if !a.tests || a.weight <= 0 || a.place.sort == nil || a.place.sort.Base().Kind != term.Dot {
			continue
		}
		if others := needed[a.place.real]; others > 0 {
			a.weight = max(a.weight-others, 0)
			a.Inscription.Text = unitnet.Tokens(a.weight)
		}
		needed[a.place.real] += a.weight
	}
}

var (
	kindWord   = regexp.MustCompile(`(?i)^(is)?[-_]?(inhib\w*|reset|flush|read|test|informational)([-_ ]?(arc|edge))?$`)
	weightWord = regexp.MustCompile(`(?i)^(weight|multiplicity|cardinality|(multiplicity|informational)Parameter)$`)
	tokensWord = regexp.MustCompile(`(?i)^(tokens?|(initial|init)?[-_]?(marking|tokens)(Parameter)?)$`)
	arcParts   = []string{"", "name", "graphics", "arcpath", "inscription", "hlinscription", "toolspecific"}
	placeParts = []string{"", "name", "graphics", "initialMarking", "hlinitialMarking", "type", "toolspecific"}
)

// doubtKind looks at what is left of an arc that has no kind of a known form.
func (r *reader) doubtKind(a *arc) {
	inInscription := findWord(child(a.Element, "inscription"), kindWord, nil, true)
	if found := cmp.Or(findWord(a.Element, kindWord, arcParts, true), inInscription); found != "" {
		r.fail(a.locateByID(),
			`%s marks a special arc in a form that is unknown; known are <type value="inhibitor"/>, `+
				`"reset" and "test"`, found)
	}
	for _, specific := range children(a.Element, "toolspecific") {
		r.warnIfFound(findWord(specific, kindWord, nil, true), a.locateByID, "the kind of the arc")
	}
}

// doubtWeight looks for a weight in a form that is unknown.
func (r *reader) doubtWeight(a *arc) {
	r.warnOfWord(a.Element, weightWord, arcParts, a.locate, "the weight of the arc")
}

// doubtPlace looks for tokens in a place that has no marking of a known form.
func (r *reader) doubtPlace(n *node) {
	r.warnOfWord(n.Element, tokensWord, placeParts, n.locate, "the marking of the place")
}

func (r *reader) warnOfWord(
	e *etree.Element, word *regexp.Regexp, known []string, locate func() cpn.Location, what string,
) {
	r.warnIfFound(findWord(e, word, known, false), locate, what)
	for _, specific := range children(e, "toolspecific") {
		r.warnIfFound(findWord(specific, word, nil, false), locate, what)
	}
}

func (r *reader) warnIfFound(found string, locate func() cpn.Location, what string) {
	if found != "" {
		r.warnings.Add("unreadable-value", locate(), fmt.Sprintf("%s is ignored, though it may give %s", found, what))
	}
}

// findWord describes the first attribute or child of e, apart from the known ones, that is named by the word and not
// switched off. With inValues, the word may also be its value.
func findWord(e *etree.Element, word *regexp.Regexp, known []string, inValues bool) string {
	if e == nil {
		return ""
	}
	says := func(name, value string) bool {
		value = strings.TrimSpace(value)
		return word.MatchString(name) && !strings.EqualFold(value, "false") && value != "0" ||
			inValues && word.MatchString(value)
	}
	for _, a := range e.Attr {
		if a.Key != "name" && a.Key != "tool" && says(a.Key, a.Value) {
			return fmt.Sprintf("%s=%.40q", a.Key, a.Value)
		}
	}
	for c := range e.ChildElementsSeq() {
		skipped := c.Tag == "" || c.Tag == "text" || slices.ContainsFunc(known, func(tag string) bool {
			return strings.EqualFold(tag, c.Tag)
		})
		if !skipped && says(c.Tag, cmp.Or(attr(c, "value"), labelText(c), c.Text())) {
			return "<" + c.Tag + ">"
		}
	}
	return ""
}
