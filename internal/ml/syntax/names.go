package syntax

import (
	"fmt"
	"strings"
)

var reserved = wordSet(`abstype and andalso as case datatype do else end eqtype exception fn fun functor handle if in
	include infix infixr let local nonfix of op open orelse raise rec sharing sig signature struct structure then
	type val where while with withtype : :> | = => -> #`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, w := range strings.Fields(words) {
		set[w] = true
	}
	return set
}

// IsIdentifier reports whether word is an alphanumeric name that is not reserved.
func IsIdentifier(word string) bool {
	return word != "" && isLetter(word[0]) && skip(word, 0, isNameByte) == len(word) && !reserved[word]
}

func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '\'' }
func isSymbol(c byte) bool   { return strings.IndexByte("!%&$#+-/:<=>?@\\~`^|*", c) >= 0 }
func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }

// skip returns the first offset from i on whose byte does not match.
func skip(s string, i int, match func(byte) bool) int {
	for i < len(s) && match(s[i]) {
		i++
	}
	return i
}

// String returns the name with its path, such as "List.map".
func (id *Ident) String() string {
	if len(id.Path) == 0 {
		return id.Name
	}
	return strings.Join(id.Path, ".") + "." + id.Name
}

// Quote returns a string literal, in printable ASCII, that denotes the bytes of s.
func Quote(s string) string { return `"` + Escape(s) + `"` }

// Escape returns the text of [Quote] between the quotes, as String.toString does.
func Escape(s string) string {
	var b strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			b.Write([]byte{'\\', c})
		case '\a' <= c && c <= '\r':
			b.Write([]byte{'\\', escapeLetters[c-'\a']})
		case c < ' ':
			b.Write([]byte{'\\', '^', c + '@'})
		case c > '~':
			fmt.Fprintf(&b, `\%d`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// escapeLetters name the control characters from 7 to 13.
const escapeLetters = "abtnvfr"
