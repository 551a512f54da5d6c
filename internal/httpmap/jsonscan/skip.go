package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// These have a bit or bits in each of the eight bytes of a word.
const each, low, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// skipGap skips white space and separators.
func skipGap(text []byte, at int) int {
	for at < len(text) && (text[at] <= ' ' || text[at] == ',' || text[at] == ':') {
		at++
	}
	return at
}

// endOfValue returns the offset after the value that starts at the given offset, or -1 if there is none.
// An object or array that was cut short ends with the text. A scalar that was cut short would be another id.
func endOfValue(text []byte, at int) int {
	switch {
	case at >= len(text), text[at] == '}', text[at] == ']':
		return -1
	case isQuote(text[at]):
		return endOfString(text, at)
	case text[at] == '{', text[at] == '[':
		return endOfContainer(text, at)
	}
	for ; at < len(text); at++ {
		if c := text[at]; c <= ' ' || c == ',' || c == '}' || c == ']' {
			return at
		}
	}
	return -1
}

// endOfShortString is endOfString for the usual name, which is short, has no escape, and stands in double quotes.
// For any other it returns -1.
func endOfShortString(text []byte, at int) int {
	const longest = 16
	for next := at + 1; next <= at+longest && next+8 <= len(text); next += 8 {
		word := binary.LittleEndian.Uint64(text[next:])
		// Only the lowest of these bits is sure to be right.
		if stops := (((word ^ '"'*each) - each) | ((word ^ '\\'*each) - each)) &^ word & high; stops != 0 {
			if end := next + bits.TrailingZeros64(stops)/8; text[end] == '"' && text[at] == '"' {
				return end + 1
			}
			break
		}
	}
	return -1
}

// endOfString returns the offset after the string that starts at the given offset, or -1 if it is not closed.
func endOfString(text []byte, at int) int {
	for quote := text[at]; ; {
		length := bytes.IndexByte(text[at+1:], quote)
		if length < 0 {
			return -1
		}
		at += 1 + length
		escapes := 0
		for text[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at + 1
		}
	}
}

// skipText moves sixteen bytes at a time over text that has no bracket, backslash or apostrophe at all, and so needs
// only its quotes counted. inString is 1 between double quotes. Most of a log's bytes pass through this loop alone.
func skipText(text []byte, at int, inString uint64) (int, uint64) {
	// Each test leaves its answer in the high bit of every byte.
	mayStop := func(word uint64) uint64 {
		late := (word | 0x20*each) + (0x80-'{')*each // from [ to _ and from { on; the shift takes out _
		return late&^(late<<5) | ((word ^ '\''*each) - each)
	}
	noQuote := func(word uint64) uint64 { return ((word^'"'*each)&low + low) | word }
	var odd uint64
	for ; at+16 <= len(text); at += 16 {
		pair := text[at : at+16]
		a, b := binary.LittleEndian.Uint64(pair), binary.LittleEndian.Uint64(pair[8:])
		if (mayStop(a)|mayStop(b))&high != 0 {
			break
		}
		odd ^= noQuote(a) ^ noQuote(b)
	}
	return at, inString ^ uint64(bits.OnesCount64(odd&high)&1)
}

// skipPlain moves eight bytes at a time, and stops at or before the next backslash, or the next bracket or apostrophe
// outside a string.
func skipPlain(text []byte, at int, inString uint64) (int, uint64) {
	for at, inString = skipText(text, at, inString); at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		others := word ^ '"'*each
		quotes := ^((others&low + low) | others) & high
		// The product holds a running count of the quotes, which is odd inside a string.
		inside := (quotes>>7 + inString) * each << 7
		brackets := (word | 0x20*each) + (0x80-'{')*each
		apostrophes, backslashes := (word^'\''*each)-each, ((word^'\\'*each)-each)&^word
		if stops := ((brackets|apostrophes)&^inside | backslashes) & high; stops != 0 {
			bit := bits.TrailingZeros64(stops)
			return at + bit/8, (inside ^ quotes) >> bit & 1
		}
		inString = inside >> 63
	}
	return at, inString
}

func endOfContainer(text []byte, at int) int {
	for depth, inString := 0, uint64(0); ; at++ {
		if at, inString = skipPlain(text, at, inString); at >= len(text) {
			return len(text)
		}
		switch c := text[at]; {
		case c == '"':
			inString ^= 1
		case inString == 1:
			if c == '\\' {
				at++
			}
		case c == '\'':
			if at = endOfString(text, at) - 1; at < 0 {
				return len(text)
			}
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
}
