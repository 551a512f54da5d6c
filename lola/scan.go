package lola

import (
	"slices"
	"strings"
)

const (
	blanks      = " \t\r\n\f"
	punctuation = ",;:(){}"
)

var keywords = []string{"CONSUME", "FAIR", "MARKING", "PLACE", "PRODUCE", "SAFE", "STRONG", "TRANSITION", "WEAK"}

// scanner holds the current token, which is empty at the end of the text.
type scanner struct {
	token string
	line  int
	rest  string
	// open is set if the text ends inside a comment, which starts on line.
	open bool
}

func scan(text string) *scanner {
	s := &scanner{line: 1, rest: text}
	s.next()
	return s
}

func (s *scanner) skip(length int) {
	s.line += strings.Count(s.rest[:length], "\n")
	s.rest = s.rest[length:]
}

func (s *scanner) next() {
	s.token = ""
	for {
		text := strings.TrimLeft(s.rest, blanks)
		if text == "" {
			return
		}
		s.skip(len(s.rest) - len(text))
		length := commentLength(text)
		if length < 0 {
			s.open = true
			return
		}
		if length == 0 {
			break
		}
		s.skip(length)
	}
	end := strings.IndexAny(s.rest, blanks+punctuation)
	if end < 0 {
		end = len(s.rest)
	}
	end = max(end, 1)
	s.token, s.rest = s.rest[:end], s.rest[end:]
}

// commentLength is 0 if the text starts with no comment, and -1 if that has no end. In LoLA 2, a comment in braces
// runs to the last brace of its line. In LoLA 1, it may span lines.
func commentLength(text string) int {
	end := -1
	switch {
	case strings.HasPrefix(text, "/*"):
		if end = strings.Index(text[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
	case text[0] == '{':
		line := text
		if length := strings.IndexAny(text, "\r\n"); length >= 0 {
			line = text[:length]
		}
		if end = max(strings.LastIndexByte(line, '}'), strings.IndexByte(text, '}')); end >= 0 {
			return end + 1
		}
	default:
		return 0
	}
	return end
}

func (s *scanner) atName() bool {
	return s.token != "" && !strings.Contains(punctuation, s.token[:1]) && !slices.Contains(keywords, s.token)
}

// take passes the token if it is the given one.
func (s *scanner) take(token string) bool {
	found := s.token == token
	if found {
		s.next()
	}
	return found
}
