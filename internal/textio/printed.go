package textio

import (
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var spelledCharacter = regexp.MustCompile(`\\[01]\d\d`)

// FromReport returns a value as it was before a report printed it. CPN Tools writes Latin-1. cpnx writes UTF-8, and
// spells a control character as \027.
func FromReport(printed string) string {
	if !utf8.ValidString(printed) {
		printed, _ = charmap.ISO8859_1.NewDecoder().String(printed) // every byte is a character
	}
	return spelledCharacter.ReplaceAllStringFunc(printed, func(spelled string) string {
		if code, _ := strconv.Atoi(spelled[1:]); unicode.IsControl(rune(code)) {
			return string(rune(code))
		}
		return spelled
	})
}
