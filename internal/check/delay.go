package check

import (
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// delayed is "tokens @+ delay", or only tokens.
type delayed struct {
	tokens   syntax.Expr
	operator string
	delay    syntax.Expr
}

// splitDelays reads an inscription as CPN Tools does: a delay applies to all the text before it, back to the last
// +++, whatever the operators' precedence says. It returns nil if there is no delay or the pieces are not expressions.
func (c *checker) splitDelays(text string, as role) []delayed {
	if !strings.Contains(text, "@+") {
		return nil
	}
	words, _ := syntax.Scan(text) // the text has been parsed
	var parts []delayed
	var operator syntax.Token
	start := 0
	depth := 0
	found := false
	for _, word := range append(words, syntax.Token{Span: syntax.Span{Start: len(text)}, Text: "+++"}) {
		switch word.Text {
		case "(", "[", "{", "let":
			depth++
		case ")", "]", "}", "end":
			depth--
		case "@+", "@++":
			if depth == 0 && operator.Text == "" {
				operator, found = word, true
			}
		case "+++":
			if depth > 0 {
				continue
			}
			part, ok := c.parseDelayed(text[:word.Start], start, operator)
			if _, _, sum := c.operands(part.tokens, "++"); !ok || sum && as == asInitialMarking {
				return nil
			}
			parts = append(parts, part)
			start = word.End
			operator = syntax.Token{}
		}
	}
	if !found {
		return nil
	}
	return parts
}

func (c *checker) parseDelayed(text string, start int, operator syntax.Token) (part delayed, ok bool) {
	var err error
	if operator.Text != "" {
		if part.delay, err = c.Env.Parser().ExprFrom(text, operator.End); err != nil {
			return part, false
		}
		part.operator, text = operator.Text, text[:operator.Start]
	}
	part.tokens, err = c.Env.Parser().ExprFrom(text, start)
	return part, err == nil
}

// blankUpTo hides the start of a text, so that the rest parses with its offsets unchanged.
func blankUpTo(text string, end int) string { return strings.Repeat(" ", end) + text[end:] }

// splitOperator takes the operator off a transition's delay. Without one it is @+.
func splitOperator(text string) (operator, operand string) {
	words, _ := syntax.Scan(text)
	for _, word := range words {
		switch {
		case word.Kind == syntax.CommentToken:
			continue
		case strings.HasPrefix(word.Text, "@++"):
			return "@++", blankUpTo(text, word.Start+len("@++"))
		case strings.HasPrefix(word.Text, "@+"):
			return "@+", blankUpTo(text, word.Start+len("@+"))
		}
		break
	}
	return "@+", text
}
