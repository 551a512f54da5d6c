package sheet

import (
	"fmt"
	"strings"
	"unicode"
)

// TeXPrelude defines \netchar. pdfLaTeX stops at a character that it has no font for, so that gives its code there, and
// the character itself in XeLaTeX and LuaLaTeX.
const TeXPrelude = `\providecommand{\netchar}[2]{\ifdefined\Umathchar#2\else{[}U+#1{]}\fi}%
`

// texSpellings keep to LaTeX's default font encoding, and break up ligatures such as --.
var texSpellings = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\texttt{\char36}`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\^{}`, '~': `\~{}`, '`': "\\`{}", '"': `\texttt{\char34}`, '\'': `'{}`, '-': `-{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '\n': `\\\mbox{}`, '\t': " ", '\r': "",
	'τ': `$\tau$`,
}

// notInOT1 are the Latin letters that pdfLaTeX cannot build in that encoding.
const notInOT1 = "ÐÞðþ×÷ĄąĘęĐđĦħĮįĸĿŀŉŊŋŦŧŲųſ"

// EscapeTeX keeps text from being read as markup. Its line breaks need a node that aligns.
func EscapeTeX(text string) string {
	var b strings.Builder
	for _, r := range text {
		spelling, special := texSpellings[r]
		switch {
		case special:
			b.WriteString(spelling)
		case ' ' <= r && r <= '~', 'À' <= r && r <= 'ž' && !strings.ContainsRune(notInOT1, r):
			b.WriteRune(r)
		case unicode.IsGraphic(r):
			fmt.Fprintf(&b, `\netchar{%04X}{%c}`, r, r)
		default:
			fmt.Fprintf(&b, `{[}U+%04X{]}`, r)
		}
	}
	return b.String()
}
