package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/spelling"
)

// The functions here give texts that are equal if the inscriptions differ only in spelling.

// words is the text without its comments and line breaks.
func words(text string) string {
	tokens, err := syntax.Scan(text)
	if err != nil {
		return phrase.OneLine(text)
	}
	var kept []string
	for _, token := range tokens {
		if token.Kind != syntax.CommentToken && token.Kind != syntax.EndToken {
			kept = append(kept, token.Text)
		}
	}
	return strings.Join(kept, " ")
}

const unit = "UNIT"

func colorSetMeaning(text string) string {
	if name := words(text); name != "" && name != mlname.FusedUnit {
		return name
	}
	return unit
}

func isUnit(place *cpn.Place) bool { return colorSetMeaning(place.ColorSet.Text) == unit }

// tokensMeaning is for an arc or an initial marking. At a place of colour set UNIT, a blank one stands for the
// given text, and a bare number for that many tokens.
func tokensMeaning(text, blank string, atUnit bool) string {
	parsed, err := syntax.ParseExpr(spelling.Tokens(spelling.Output(text)))
	switch {
	case err != nil && atUnit:
		return cmp.Or(words(text), blank)
	case err != nil:
		return words(text)
	}
	if count, ok := parsed.(*syntax.Literal); ok && atUnit && count.Kind == syntax.Int {
		return tokensMeaning(count.Value+"`()", blank, false)
	}
	if term, ok := parsed.(*syntax.Infix); ok && term.Op.Name == "`" {
		switch count := syntax.Print(term.Left); {
		case count == "0":
			return "empty"
		case count == "1":
			parsed = term.Right
		}
	}
	return syntax.Print(parsed)
}

func delayMeaning(text string) string { return words(spelling.Delay(text)) }

func codeMeaning(text string) string {
	segment, err := syntax.Parser{}.CodeSegment(text)
	if err != nil {
		return words(text)
	}
	var parts []string
	for _, input := range segment.Input {
		parts = append(parts, "input "+input.Name)
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	for _, output := range segment.Output {
		parts = append(parts, "output "+output.Name)
	}
	if segment.Action != nil && syntax.Print(segment.Action) != "()" {
		parts = append(parts, "action "+syntax.Print(segment.Action))
	}
	return strings.Join(parts, " ")
}

func guardMeaning(text string) string {
	parsed, err := syntax.ParseExpr(text)
	if err != nil {
		return words(text)
	}
	elements := []syntax.Expr{parsed}
	if list, ok := parsed.(*syntax.List); ok {
		elements = list.Items
	}
	var conditions []string
	for _, element := range elements {
		conditions = append(conditions, syntax.Print(element))
	}
	return strings.Join(conditions, ", ")
}

func priorityMeaning(text string) string {
	text = words(text)
	if text != "P_NORMAL" && text != "1000" {
		return text
	}
	return ""
}
