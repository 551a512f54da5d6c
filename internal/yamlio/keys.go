package yamlio

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	// preamble is what may stand before a document's first node, down to the start of that node's line.
	// Some people put // comments in JSON, and should hear from its reader that they cannot.
	preamble = regexp.MustCompile(`^(?:[ \t]*(?:(?:#|//)[^\r\n]*)?[\r\n]|%[^\r\n]*|--- *)*`)
	key      = regexp.MustCompile(`^["']?([\w-]+)["']?\s*:`)
)

// HasTopKey reports whether the outermost mapping of a YAML or JSON document has the key. It does not parse, so that
// a document with a syntax error still reaches its own reader, which can say what is wrong.
func HasTopKey(text []byte, name string) bool {
	if !bytes.Contains(text, []byte(name)) {
		return false
	}
	text = text[len(preamble.Find(text)):]
	if flow := bytes.TrimSpace(text); bytes.HasPrefix(flow, []byte("{")) {
		return flowHasKey(flow, name)
	}
	outermost := len(text) - len(bytes.TrimLeft(text, " "))
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if entry := bytes.TrimLeft(line, " "); len(line)-len(entry) <= outermost && startsWithKey(entry, name) {
			return true
		}
	}
	return false
}

func startsWithKey(text []byte, name string) bool {
	found := key.FindSubmatch(text)
	return found != nil && string(found[1]) == name
}

// flowHasKey looks through a mapping in braces.
func flowHasKey(text []byte, name string) bool {
	depth := 0
	var last byte // the last one that is neither blank nor in a comment
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c <= ' ':
			continue
		case c == '#' && text[i-1] <= ' ':
			i = endOf(text, i, '\n')
			continue
		case depth == 1 && (last == '{' || last == ',') && startsWithKey(text[i:], name):
			return true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case (c == '"' || c == '\'') && strings.IndexByte("{[,:'", last) >= 0:
			i = endOf(text, i, c)
		}
		last = c
	}
	return false
}

// endOf returns where the string or comment that opens at i closes, or else where its line ends.
func endOf(text []byte, i int, closing byte) int {
	for i++; i < len(text) && text[i] != closing && text[i] != '\n' && text[i] != '\r'; i++ {
		if text[i] == '\\' && closing == '"' {
			i++
		}
	}
	return i
}
