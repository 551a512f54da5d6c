package tina

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var keywords = []string{"net", "tr", "pl", "pr", "nt", "lb"}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\''
}

// skipBlanks moves to the next token. A comment is a line that starts with #.
func (r *reader) skipBlanks(fresh bool) {
	r.fresh = fresh
	for {
		r.rest = strings.TrimLeft(r.rest, " \t\f")
		switch {
		case strings.HasPrefix(r.rest, "\n"):
			r.rest, r.fresh = r.rest[1:], true
			r.line++
		case r.fresh && strings.HasPrefix(r.rest, "#"):
			_, r.rest, _ = strings.Cut(r.rest, "\n")
			r.line++
		default:
			return
		}
	}
}

// advance passes a token of the given length, and returns it.
func (r *reader) advance(length int) string {
	token := r.rest[:length]
	r.rest = r.rest[length:]
	r.line += strings.Count(token, "\n")
	r.last = r.line
	r.skipBlanks(false)
	return token
}

func (r *reader) take(token string) bool {
	found := strings.HasPrefix(r.rest, token)
	if found {
		r.advance(len(token))
	}
	return found
}

func (r *reader) expect(token string) {
	if !r.take(token) {
		r.unexpected(strconv.Quote(token))
	}
}

// run returns the start of the text that has only wanted characters.
func (r *reader) run(wanted func(rune) bool) string {
	return r.rest[:len(r.rest)-len(strings.TrimLeftFunc(r.rest, wanted))]
}

func (r *reader) word() string { return r.run(isNameRune) }

func (r *reader) field() string {
	return r.run(func(c rune) bool { return c != ' ' && c != '\t' && c != '\n' })
}

// unexpected ends the reading.
func (r *reader) unexpected(wanted string) {
	if r.rest == "" {
		r.Fail(r.last, "expected %s, but the file ends", wanted)
	} else if r.fresh && r.last > 0 && slices.Contains(keywords, r.word()) {
		r.Fail(r.last, "expected %s, but the declaration ends", wanted)
	} else {
		r.Fail(r.line, "expected %s, found %.40q", wanted, r.field())
	}
	r.rest = ""
}

// atName reports whether a name comes next, and not the keyword of another declaration.
func (r *reader) atName() bool {
	word := r.word()
	return strings.HasPrefix(r.rest, "{") || word != "" && !slices.Contains(keywords, word)
}

// name reads a word, or any text in braces.
func (r *reader) name(what string) string {
	if !strings.HasPrefix(r.rest, "{") {
		if r.word() == "" || r.fresh && !r.atName() {
			r.unexpected(what)
		}
		return r.advance(len(r.word()))
	}
	var name strings.Builder
	for i := 1; i < len(r.rest) && r.rest[i] != '{'; i++ {
		if r.rest[i] == '}' {
			r.advance(i + 1)
			return name.String()
		}
		if r.rest[i] == '\\' && i+1 < len(r.rest) && strings.IndexByte(`{}\`, r.rest[i+1]) >= 0 {
			i++
		}
		name.WriteByte(r.rest[i])
	}
	r.Fail(r.line, `a "{" is not closed; inside braces, write \{ and \}`)
	r.rest = ""
	return ""
}

// number reads digits, which K, M, G, T, P or E may follow for a power of 1000.
func (r *reader) number(what string) int64 {
	word := r.word()
	digits := word
	if last := len(word) - 1; last > 0 {
		if power := strings.IndexByte("KMGTPE", word[last]) + 1; power > 0 {
			digits = word[:last] + strings.Repeat("000", power)
		}
	}
	n, err := strconv.ParseUint(digits, 10, 47)
	if errors.Is(err, strconv.ErrRange) {
		r.Fail(r.line, "the number %.40s is too large", word)
	} else if err != nil {
		r.unexpected(what)
		return 0
	}
	r.advance(len(word))
	return int64(n)
}
