// Package mlname turns arbitrary text into unique names that CPN Tools is safe with: ML identifiers for
// declarations, and names for pages, places and transitions.
package mlname

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cpnx/cpnx/cpn"
)

// Role is what a name is for. It decides which names are off limits.
type Role int

// The roles.
const (
	Value       Role = iota // a variable, constant or function
	Constructor             // of an enumeration, union or index
	ColorSet
	Field // of a record
)

// Scope hands out names that differ from each other. The zero Scope is ready to use.
type Scope struct {
	taken map[string]bool
	// tried is the last number added to each stem, which keeps many equal names linear in time.
	tried map[string]int
}

// Reserve keeps the scope from handing out the given names.
func (s *Scope) Reserve(names ...string) {
	if s.taken == nil {
		s.taken, s.tried = map[string]bool{}, map[string]int{}
	}
	for _, name := range names {
		s.taken[name] = true
	}
}

// Name returns a new identifier that is safe in the role. It is text itself where that will do.
func (s *Scope) Name(text string, role Role) string {
	stem := Identifier(text, [...]string{Value: "v", Constructor: "c", ColorSet: "C", Field: "f"}[role])
	if strings.HasPrefix(stem, toolPrefix) {
		stem = strings.Replace(stem, "'", "_", 1)
	}
	if !Safe(stem, role) {
		stem += "_"
	}
	return s.unique(stem, func(name string) bool { return Safe(name, role) })
}

// Node returns a name for a page, place or transition whose [cpn.MLName] is new and not empty. It is text itself
// where that will do. Otherwise it is an identifier, which starts with prefix if text starts with no letter.
func (s *Scope) Node(text, prefix string) string {
	if name := cpn.MLName(text); name != "" && !s.taken[name] {
		s.Reserve(name)
		return text
	}
	return s.unique(Identifier(text, prefix), func(string) bool { return true })
}

func (s *Scope) unique(stem string, allowed func(string) bool) string {
	s.Reserve()
	name := stem
	for s.taken[name] || !allowed(name) {
		s.tried[stem]++
		name = strings.TrimSuffix(stem, "_") + "_" + strconv.Itoa(s.tried[stem]+1)
	}
	s.taken[name] = true
	return name
}

// Identifier spells text with ASCII letters, digits, underscores and primes. Accents are dropped, and each run of
// other characters becomes one underscore, or nothing at either end. If that starts with no letter, prefix is put
// before it. The result may be a reserved word.
func Identifier(text, prefix string) string {
	var b strings.Builder
	gap := false
	for _, r := range norm.NFD.String(text) {
		switch {
		case unicode.Is(unicode.Mn, r):
		case !isIdentifierRune(r):
			gap = b.Len() > 0
		case gap:
			b.WriteString("_" + string(r))
			gap = false
		default:
			b.WriteRune(r)
		}
	}
	if name := b.String(); name == "" || !unicode.IsLetter(rune(name[0])) {
		return prefix + name
	}
	return b.String()
}

func isIdentifierRune(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\'')
}
