package spelling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

const (
	action = "action"
	// padding is what CPN Tools skips between the parts of a code segment, and at both ends of the action.
	padding = " \t\r\n;"
	// variables matches a list, with no blank before a comma or after a bare line break, or one name and a semicolon.
	variables = `\s*(\(\s*([\w']+([ \t,]\s*|\r?\n))*[\w']*\)|[\w']+;)[\s;]*`
)

// readableHead matches what CPN Tools can read of a code segment, up to the word "action".
var readableHead = regexp.MustCompile(`^[\s;]*(input` + variables + `)?(output` + variables + `)?action$`)

// Code spells a code segment. It needs an action, may have comments only there, and lists each input once.
func Code(text string) string {
	segment, err := syntax.Parser{}.CodeSegment(text)
	if strings.Trim(text, padding) == "" || err == nil && segment.Action == nil && len(segment.Output) > 0 {
		return text
	}
	words, _ := syntax.Scan(text)
	at := slices.IndexFunc(words, func(word syntax.Token) bool { return word.Text == action })
	switch {
	case at < 0 && err == nil:
		return Code(text + " " + action)
	case at < 0:
		return text
	}
	head, body := text[:words[at].End], text[words[at].End:]
	for _, word := range slices.Backward(words[:at]) {
		if word.Kind == syntax.CommentToken {
			body = " " + head[word.Start:word.End] + body
			head = head[:word.Start] + strings.TrimLeft(head[word.End:], " \t\r\n")
		}
	}
	return spellHead(head) + spellAction(body)
}

func spellHead(head string) string {
	segment, err := syntax.Parser{}.CodeSegment(head)
	if err != nil {
		return head
	}
	var inputs, outputs []string
	for _, id := range segment.Input {
		if !slices.Contains(inputs, id.Name) {
			inputs = append(inputs, id.Name)
		}
	}
	if len(inputs) == len(segment.Input) && readableHead.MatchString(head) {
		return head
	}
	for _, id := range segment.Output {
		outputs = append(outputs, id.Name)
	}
	return listed("input", inputs) + listed("output", outputs) + action
}

func listed(keyword string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return keyword + " (" + strings.Join(names, ", ") + "); "
}

// spellAction drops the semicolons that would be wrong within the parentheses that CPN Tools puts round an action.
func spellAction(body string) string {
	inner := strings.Trim(body, padding)
	if inner == "" {
		return " ()"
	}
	semicolons := outermost(inner, func(word string) bool { return word == ";" })
	spelt := inner
	for i, semicolon := range slices.Backward(semicolons) {
		start := 0
		if i > 0 {
			start = semicolons[i-1].End
		}
		if syntax.IsBlank(spelt[start:semicolon.Start]) || syntax.IsBlank(spelt[semicolon.End:]) {
			spelt = spelt[:semicolon.Start] + spelt[semicolon.End:]
		}
	}
	return strings.Replace(body, inner, spelt, 1)
}
