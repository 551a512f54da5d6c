// Package jsonscan finds values in logged bodies without decoding them.
//
// A logged body is often not quite JSON: cut short by the logger, or printed with single quotes. The functions here
// read as far as the text makes sense and then stop, keep repeated keys, and never round a number.
package jsonscan

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Members yields the name and value of each member of an object, and nothing for any other value.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		if !IsObject(object) {
			return
		}
		for at := skipGap(object, 1); at < len(object) && isQuote(object[at]); {
			nameEnd := endOfString(object, at)
			if nameEnd < 0 {
				return
			}
			start := skipGap(object, nameEnd)
			end := endOfValue(object, start)
			if end < 0 || !yield(Unquote(object[at:nameEnd]), object[start:end]) {
				return
			}
			at = skipGap(object, end)
		}
	}
}

// Elements yields each element of an array with its index, and nothing for any other value.
func Elements(array []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !IsArray(array) {
			return
		}
		for i, at := 0, skipGap(array, 1); ; i++ {
			end := endOfValue(array, at)
			if end < 0 || !yield(i, array[at:end]) {
				return
			}
			at = skipGap(array, end)
		}
	}
}

// Find follows member names down from a value. It returns nil if one is missing.
func Find(value []byte, names ...string) []byte {
	for _, want := range names {
		var found []byte
		for name, member := range Members(value) {
			if string(name) == want {
				found = member
			}
		}
		value = found
	}
	return value
}

// FindDotted returns the member with the name, or else the value that the name's dot-separated parts lead to.
func FindDotted(value []byte, name string) []byte {
	if found := Find(value, name); found != nil {
		return found
	}
	return Find(value, strings.Split(name, ".")...)
}

// FindString returns the first string, at any depth, that is the value of a member with a wanted name.
func FindString(value []byte, wanted func(name []byte) bool) string {
	for at := 0; at < len(value); at++ {
		if !isQuote(value[at]) {
			continue
		}
		end := endOfString(value, at)
		if end < 0 {
			break
		}
		next := skipGap(value, end)
		if next < len(value) && isQuote(value[next]) && bytes.IndexByte(value[end:next], ':') >= 0 && wanted(Unquote(value[at:end])) {
			if last := endOfString(value, next); last > next+len(`""`) {
				return Text(value[next:last])
			}
		}
		at = end - 1
	}
	return ""
}

// IsObject reports whether the value starts as an object does.
func IsObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// IsArray reports whether the value starts as an array does.
func IsArray(value []byte) bool { return len(value) > 0 && value[0] == '[' }

// Text returns a string's content, or a number or Boolean as it is written, so that 6, 6.0 and "6" are alike.
// It is empty for null, objects and arrays.
func Text(value []byte) string {
	switch {
	case len(value) == 0, IsObject(value), IsArray(value), string(value) == "null", string(value) == "None":
		return ""
	case isQuote(value[0]):
		return string(Unquote(value))
	}
	if whole, fraction, ok := bytes.Cut(value, []byte(".")); ok && len(bytes.Trim(fraction, "0")) == 0 {
		return string(whole)
	}
	return string(value)
}

// Unquote returns the content of a string, which may share its memory. Any other value is returned as it is.
func Unquote(value []byte) []byte {
	if len(value) < 2 || !isQuote(value[0]) || value[len(value)-1] != value[0] {
		return value
	}
	content := value[1 : len(value)-1]
	if bytes.IndexByte(content, '\\') < 0 {
		return content
	}
	if value[0] == '\'' {
		return bytes.ReplaceAll(content, []byte(`\'`), []byte(`'`))
	}
	// The only faults are bad escapes and bad UTF-8, and what was decoded is still the best reading.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(content)), value)
	return text
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// skipGap skips white space and separators.
func skipGap(text []byte, at int) int {
	for at < len(text) && (text[at] <= ' ' || text[at] == ',' || text[at] == ':') {
		at++
	}
	return at
}

// endOfString returns the offset after the string that starts at the given offset, or -1 if it is not closed.
func endOfString(text []byte, at int) int {
	quote := text[at]
	for at++; at < len(text); at++ {
		switch text[at] {
		case quote:
			return at + 1
		case '\\':
			at++
		}
	}
	return -1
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

func endOfContainer(text []byte, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"', '\'':
			if at = endOfString(text, at) - 1; at < 0 {
				return len(text)
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
