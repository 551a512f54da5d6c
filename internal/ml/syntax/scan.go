package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a fault at a place in ML text.
type Error struct {
	Span
	Message string
	// TooDeep is set if the text is refused only for its nesting.
	TooDeep bool
}

func (e *Error) Error() string { return e.Message }

// LineColumn returns the position, counted in characters from 1, of a byte offset into src.
func LineColumn(src string, offset int) (line, column int) {
	before := src[:min(max(offset, 0), len(src))]
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
}

// TokenKind is the lexical class of a [Token].
type TokenKind uint8

// The kinds of token.
const (
	EndToken     TokenKind = iota
	NameToken              // alphanumeric or symbolic, perhaps with a path
	KeywordToken           // reserved words and punctuation
	TypeVarToken
	LiteralToken
	CommentToken
)

// Token is a word of ML text. Text is as written.
type Token struct {
	Span
	Kind TokenKind
	Text string

	literal LiteralKind
	value   string
}

// Scan returns the tokens of src, with its comments. On an error it returns those before the fault.
func Scan(src string) (tokens []Token, err error) {
	defer catch(&err)
	s := scanner{src: src}
	for t := s.scan(); t.Kind != EndToken; t = s.scan() {
		tokens = append(tokens, t)
	}
	return tokens, nil
}

// IsBlank reports whether src holds only white space and comments.
func IsBlank(src string) bool {
	if src == "" {
		return true
	}
	first, err := parse(Parser{}, src, func(p *parser) Token { return p.tok })
	return err == nil && first.Kind == EndToken
}

// catch turns the panic that unwinds the scanner and the parser into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

func fail(at Span, format string, args ...any) {
	panic(&Error{Span: at, Message: fmt.Sprintf(format, args...)})
}

type scanner struct {
	src         string
	pos         int
	anyAlphabet bool
}

func (s *scanner) at(offset int) byte {
	if s.pos+offset < len(s.src) {
		return s.src[s.pos+offset]
	}
	return 0
}

func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.src[s.pos:], prefix) }

func (s *scanner) scan() Token {
	s.pos = skip(s.src, s.pos, isSpace)
	t := Token{Span: Span{Start: s.pos}, Kind: KeywordToken}
	switch c := s.at(0); {
	case s.pos == len(s.src):
		t.Kind = EndToken
	case s.has("(*"):
		t.Kind = CommentToken
		s.comment()
	case isDigit(c) || c == '~' && isDigit(s.at(1)):
		t.Kind, t.literal = LiteralToken, s.number()
		t.value = s.src[t.Start:s.pos]
	case c == '"':
		t.Kind = LiteralToken
		t.literal = String
		t.value = s.quoted()
	case s.has(`#"`):
		s.pos++
		t.Kind = LiteralToken
		t.literal = Char
		t.value = s.quoted()
		if len(t.value) != 1 {
			fail(Span{t.Start, s.pos}, "a character constant must hold one byte")
		}
	case c == '\'':
		t.Kind, s.pos = TypeVarToken, skip(s.src, s.pos, isNameByte)
	case s.letterAt(0) > 0 || isSymbol(c):
		s.name()
		if !reserved[s.src[t.Start:s.pos]] {
			t.Kind = NameToken
		}
	case s.has("..."):
		s.pos += 3
	case s.has(".."):
		s.pos += 2
	case strings.IndexByte("()[]{},;_", c) >= 0:
		s.pos++
	default:
		r, size := utf8.DecodeRuneInString(s.src[s.pos:])
		fail(Span{s.pos, s.pos + size}, "illegal character %q", r)
	}
	t.End = s.pos
	t.Text = s.src[t.Start:t.End]
	return t
}

// letterAt returns the bytes of the letter at an offset, or 0 if there is none.
func (s *scanner) letterAt(offset int) int {
	if isLetter(s.at(offset)) {
		return 1
	}
	if s.anyAlphabet && s.at(offset) >= utf8.RuneSelf {
		if r, size := utf8.DecodeRuneInString(s.src[s.pos+offset:]); unicode.In(r, unicode.L, unicode.M) {
			return size
		}
	}
	return 0
}

func (s *scanner) name() {
	for s.letterAt(0) > 0 {
		for s.letterAt(0) > 0 {
			s.pos = skip(s.src, s.pos+s.letterAt(0), isNameByte)
		}
		if s.at(0) != '.' || s.letterAt(1) == 0 && !isSymbol(s.at(1)) {
			return
		}
		s.pos++
	}
	s.pos = skip(s.src, s.pos, isSymbol)
}

func (s *scanner) comment() {
	start := s.pos
	s.pos += 2
	for depth := 1; depth > 0; {
		switch {
		case s.pos >= len(s.src):
			fail(Span{start, start + 2}, "unclosed comment")
		case s.has("(*"):
			depth, s.pos = depth+1, s.pos+2
		case s.has("*)"):
			depth, s.pos = depth-1, s.pos+2
		default:
			s.pos++
		}
	}
}

// digits moves past prefix and the digits after it, if there are any.
func (s *scanner) digits(prefix string, digit func(byte) bool) bool {
	if !s.has(prefix) || !digit(s.at(len(prefix))) {
		return false
	}
	s.pos = skip(s.src, s.pos+len(prefix), digit)
	return true
}

func (s *scanner) number() LiteralKind {
	if s.digits("0w", isDigit) || s.digits("0wx", isHexDigit) {
		return Word
	}
	if s.at(0) == '~' {
		s.pos++
	}
	if s.digits("0x", isHexDigit) {
		return Int
	}
	s.digits("", isDigit)
	fraction := s.digits(".", isDigit)
	if s.digits("e", isDigit) || s.digits("E", isDigit) || s.digits("e~", isDigit) ||
		s.digits("E~", isDigit) || fraction {
		return Real
	}
	return Int
}

func (s *scanner) quoted() string {
	start := s.pos
	var b strings.Builder
	for s.pos++; s.at(0) != '"'; {
		switch c := s.at(0); {
		case s.pos >= len(s.src) || c == '\n':
			fail(Span{start, s.pos}, "unclosed string")
		case c == '\\':
			text, size := Unescape(s.src[s.pos:])
			if size == 0 {
				fail(Span{s.pos, s.pos + 1}, `illegal escape in a string; write \\ for a backslash`)
			}
			b.WriteString(text)
			s.pos += size
		default:
			b.WriteByte(c)
			s.pos++
		}
	}
	s.pos++
	return b.String()
}

// Unescape reads the escape sequence at the start of s, which begins with a backslash.
// It returns the sequence's meaning and size, which is 0 if it is illegal.
func Unescape(s string) (text string, size int) {
	if len(s) < 2 {
		return "", 0
	}
	code := func(from, to, base int) (string, int) {
		n, err := strconv.ParseUint(s[from:min(to, len(s))], base, 8)
		if err != nil || len(s) < to {
			return "", 0
		}
		return string([]byte{byte(n)}), to
	}
	switch c := s[1]; {
	case c == '"' || c == '\\':
		return s[1:2], 2
	case strings.IndexByte(escapeLetters, c) >= 0:
		return string(rune('\a' + strings.IndexByte(escapeLetters, c))), 2
	case c == '^' && len(s) > 2 && '@' <= s[2] && s[2] <= '_':
		return string(rune(s[2] - '@')), 3
	case isDigit(c):
		return code(1, 4, 10)
	case c == 'u':
		return code(2, 6, 16)
	case isSpace(c):
		if end := skip(s, 1, isSpace); end < len(s) && s[end] == '\\' {
			return "", end + 1
		}
	}
	return "", 0
}
