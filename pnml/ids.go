package pnml

import (
	"strings"
	"unicode/utf8"
)

// xmlName spells an id as a name that every XML validator accepts.
func xmlName(id string) string {
	name := strings.Map(func(r rune) rune {
		if isNameStart(r) || '0' <= r && r <= '9' || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, id)
	if first, _ := utf8.DecodeRuneInString(name); isNameStart(first) {
		return name
	}
	return "id" + name
}

func isNameStart(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' || 'À' <= r && r <= 'ÿ' && r != '×' && r != '÷'
}
