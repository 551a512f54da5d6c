// Package jsonscan finds values in logged bodies without decoding them.
//
// A logged body is often not quite JSON: cut short by the logger, or printed with single quotes. The functions here
// read as far as the text makes sense and then stop, keep repeated keys, and never round a number.
package jsonscan

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Members yields the name and value of each member of an object, and nothing for any other value.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { ReadObject(object, yield) }
}

// ReadObject visits the members of the object that starts a text, until visit returns false.
// It returns the length of the object if it came to its closing brace, and otherwise 0.
func ReadObject(text []byte, visit func(name, value []byte) bool) int {
	if !IsObject(text) {
		return 0
	}
	at := skipGap(text, 1)
	for at < len(text) && isQuote(text[at]) {
		var name []byte
		nameEnd := endOfShortString(text, at)
		if nameEnd > 0 {
			name = text[at+1 : nameEnd-1]
		} else if nameEnd = endOfString(text, at); nameEnd > 0 {
			name = Unquote(text[at:nameEnd])
		} else {
			return 0
		}
		start := skipGap(text, nameEnd)
		end := endOfValue(text, start)
		if end < 0 || !visit(name, text[start:end]) {
			return 0
		}
		at = skipGap(text, end)
	}
	if at < len(text) && text[at] == '}' {
		return at + 1
	}
	return 0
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

// ReadArray is [Elements] for a visitor that reads objects itself, which spares finding their ends first. It is given
// such an element with all the text after it, and returns what [ReadObject] does.
func ReadArray(array []byte, visit func(element []byte) int) {
	for at := skipGap(array, 1); at < len(array); {
		var end int
		if array[at] != '{' {
			if end = endOfValue(array, at); end < 0 {
				return
			}
			visit(array[at:end])
		} else if end = at + visit(array[at:]); end == at {
			end = endOfContainer(array, at)
		}
		at = skipGap(array, end)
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

// FindString returns the first string, at any depth, that is the value of a member with one of the names, in any case.
func FindString(value []byte, names []string) []byte {
	for at := 0; at < len(value); at++ {
		if !isQuote(value[at]) {
			continue
		}
		end := endOfString(value, at)
		if end < 0 {
			break
		}
		name := value[at+1 : end-1]
		if slices.ContainsFunc(names, func(n string) bool {
			return len(n) == len(name) && bytes.EqualFold(name, []byte(n))
		}) {
			next := skipGap(value, end)
			if next < len(value) && isQuote(value[next]) && bytes.IndexByte(value[end:next], ':') >= 0 {
				if last := endOfString(value, next); last > next+len(`""`) {
					return Unquote(value[next:last])
				}
			}
		}
		at = end - 1
	}
	return nil
}

// IsObject reports whether the value starts as an object does.
func IsObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// IsClosed reports whether an object or array ends where the text does, and so was not cut short.
func IsClosed(value []byte) bool {
	return endOfContainer(append(slices.Clip(value), ' '), 0) == len(value)
}

// IsArray reports whether the value starts as an array does.
func IsArray(value []byte) bool { return len(value) > 0 && value[0] == '[' }

// Scalar returns a string's content, or a number or Boolean as it is written, so that 6, 6.0 and "6" are alike.
// It is empty for null, objects and arrays, and may share the value's memory.
func Scalar(value []byte) []byte {
	switch {
	case len(value) == 0, IsObject(value), IsArray(value), string(value) == "null", string(value) == "None":
		return nil
	case isQuote(value[0]):
		return Unquote(value)
	}
	if whole, fraction, ok := bytes.Cut(value, []byte(".")); ok && len(bytes.Trim(fraction, "0")) == 0 {
		return whole
	}
	return value
}

// Text is [Scalar] as a string.
func Text(value []byte) string { return string(Scalar(value)) }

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
