// Package spelling rewrites inscriptions that cpnx understands into those of the same meaning that CPN Tools does.
// Its simulator pastes an inscription into ML of its own, so parentheses and comments matter there. Text that needs no
// change, or that does not parse, is returned as it is.
package spelling

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

const (
	plusInt  = "@+"
	plusTime = "@++"
)

func isDelayOperator(word string) bool { return word == plusInt || word == plusTime }

// Delay spells a transition's delay. It must start with its operator, and be valid ML after a token.
func Delay(text string) string {
	words, _ := syntax.Scan(text)
	first := slices.IndexFunc(words, func(word syntax.Token) bool { return word.Kind != syntax.CommentToken })
	if first < 0 {
		return text
	}
	operator := plusInt
	if strings.HasPrefix(words[first].Text, plusTime) {
		operator = plusTime
	}
	comments := strings.TrimLeft(text[:words[first].Start], " \t\r\n")
	operand := strings.TrimPrefix(text[words[first].Start:], operator)
	if _, err := syntax.ParseExpr(operand); err != nil {
		return text
	}
	if bindsLoosely(operand) {
		operand = parenthesised(operand)
	}
	if !startsWithWord(operator+operand, operator) {
		operand = " " + operand // or @+~1 would start with the name @+~
	}
	spelt := operator + operand
	if comments != "" {
		spelt += " " + strings.TrimSpace(comments)
	}
	if strings.TrimSpace(spelt) == strings.TrimSpace(text) {
		return text
	}
	return spelt
}

func startsWithWord(text, word string) bool {
	words, _ := syntax.Scan(text)
	return len(words) > 0 && words[0].Text == word
}

// bindsLoosely reports whether @+ would take less than the whole of an operand.
func bindsLoosely(operand string) bool {
	delayed := topInfix("token @+ " + operand)
	if delayed == nil {
		return true
	}
	_, whole := delayed.Left.(*syntax.Ident)
	return !whole || delayed.Op.Name != plusInt
}

func topInfix(text string) *syntax.Infix {
	parsed, _ := syntax.ParseExpr(text)
	infix, _ := parsed.(*syntax.Infix)
	return infix
}

func isArithmetic(text string) bool {
	infix := topInfix(text)
	return infix != nil && slices.Contains([]string{"+", "-", "*", "/", "div", "mod", "^"}, infix.Op.Name)
}

// parenthesised keeps the white space at both ends outside the parentheses.
func parenthesised(text string) string {
	inner := strings.TrimSpace(text)
	return strings.Replace(text, inner, "("+inner+")", 1)
}

// Tokens spells an initial marking, or the inscription of an input arc: arithmetic beside @+ needs parentheses.
func Tokens(text string) string { return spellSum(text, false) }

// Output spells the inscription of an output arc. CPN Tools puts all before its first "@+" in parentheses, even if
// that stands in a comment or a string.
func Output(text string) string { return spellSum(hideFalseDelays(text), true) }

func spellSum(text string, firstIsEnclosed bool) string {
	if !strings.Contains(text, plusInt) {
		return text
	}
	if _, err := syntax.ParseExpr(text); err != nil {
		return text
	}
	var spelt strings.Builder
	start := 0
	sum := outermost(text, func(word string) bool { return word == "+++" })
	for _, plus := range append(sum, syntax.Token{Span: syntax.Span{Start: len(text), End: len(text)}}) {
		spelt.WriteString(spellSummand(text[start:plus.Start], firstIsEnclosed && start == 0))
		spelt.WriteString(plus.Text)
		start = plus.End
	}
	return spelt.String()
}

func spellSummand(text string, enclosed bool) string {
	operators := outermost(text, isDelayOperator)
	if len(operators) != 1 {
		return text
	}
	operator := operators[0]
	tokens, delay := text[:operator.Start], text[operator.End:]
	if !enclosed && isArithmetic(tokens+" @+ 0") { // @+ would take only the last operand
		tokens = parenthesised(tokens)
	}
	if isArithmetic(delay) && bindsLoosely(delay) {
		delay = parenthesised(delay)
	}
	return tokens + operator.Text + delay
}

// outermost returns the wanted words that stand in no brackets.
func outermost(text string, wanted func(word string) bool) (found []syntax.Token) {
	words, _ := syntax.Scan(text)
	depth := 0
	for _, word := range words {
		switch word.Text {
		case "(", "[", "{", "let":
			depth++
		case ")", "]", "}", "end":
			depth--
		}
		if depth == 0 && wanted(word.Text) {
			found = append(found, word)
		}
	}
	return found
}

// hideFalseDelays breaks up each "@+" in a comment or a string.
func hideFalseDelays(text string) string {
	if !strings.Contains(text, plusInt) {
		return text
	}
	words, _ := syntax.Scan(text)
	delay := slices.IndexFunc(words, func(word syntax.Token) bool { return isDelayOperator(word.Text) })
	if delay >= 0 {
		words = words[:delay]
	}
	for _, word := range slices.Backward(words) {
		written := text[word.Start:word.End]
		switch word.Kind {
		case syntax.CommentToken:
			written = strings.ReplaceAll(written, plusInt, "@ +")
		case syntax.LiteralToken:
			written = strings.ReplaceAll(written, plusInt, `@\043`)
		}
		text = text[:word.Start] + written + text[word.End:]
	}
	return text
}

// BreaksAtDelay reports whether CPN Tools makes a syntax error of an output arc's inscription, when it puts all before
// the first "@+" in parentheses. No spelling mends that.
func BreaksAtDelay(text string) bool {
	before, after, delayed := strings.Cut(Output(text), plusInt)
	if !delayed {
		return false
	}
	_, asWritten := syntax.ParseExpr(text)
	_, asRead := syntax.ParseExpr("(" + before + ")" + plusInt + after)
	return asWritten == nil && asRead != nil
}
