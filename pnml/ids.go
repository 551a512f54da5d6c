package pnml

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// idSet hands out ids that differ from each other. The zero idSet is ready to use.
type idSet struct {
	// taken holds, for each id, the last number that was tried after it.
	taken map[string]int
}

// add takes an id, and reports whether it was free.
func (s *idSet) add(id string) bool {
	if s.taken == nil {
		s.taken = map[string]int{}
	}
	if _, taken := s.taken[id]; taken {
		return false
	}
	s.taken[id] = 1
	return true
}

// fresh takes the wanted id, or else that with a number after it.
func (s *idSet) fresh(wanted string) string {
	id := wanted
	for !s.add(id) {
		s.taken[wanted]++
		id = wanted + "_" + strconv.Itoa(s.taken[wanted])
	}
	return id
}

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
