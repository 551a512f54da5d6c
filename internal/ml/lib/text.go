package lib

import (
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// maxLength is that of SML/NJ's strings, arrays and vectors.
const maxLength = 1<<24 - 1

// sized charges for a string, array or vector, or raises Size if there can be none so long.
func sized(t *thread, length, elementBytes int64) {
	if length < 0 || length > maxLength {
		t.Raise(sizeError, "the length %d is not between 0 and %d", length, maxLength)
	}
	t.Reserve(length * elementBytes)
}

// index returns i, or raises Subscript unless it is below length.
func index(t *thread, i val, length int) int {
	if uint64(i.Int()) >= uint64(length) {
		t.Raise(subscriptError, "the index %d is out of range", i.Int())
	}
	return int(i.Int())
}

func concatenate(t *thread, separator string, list val) val {
	length := -int64(len(separator))
	for s := range t.Each(list) {
		length += int64(len(separator) + len(s.Str()))
	}
	length = max(length, 0)
	sized(t, length, 1)
	var text strings.Builder
	for text.Grow(int(length)); !list.IsNil(); {
		text.WriteString(list.Head().Str())
		if !list.Tail().IsNil() {
			text.WriteString(separator)
		}
		list = list.Tail()
	}
	return value.String(text.String())
}

func defineStrings(m module) {
	m.fn2("^ : string * string -> string", func(t *thread, a, b val) val {
		sized(t, int64(len(a.Str())+len(b.Str())), 1)
		return value.String(a.Str() + b.Str())
	})
	m.fn1("concat : string list -> string", func(t *thread, list val) val { return concatenate(t, "", list) })
	m.fn1("str : char -> string", func(_ *thread, c val) val { return value.String(string([]byte{byte(c.Int())})) })
	m.fn1("ord : char -> int", identity)
	m.fn1("chr : int -> char", func(t *thread, n val) val {
		if n.Int() < 0 || n.Int() > 255 {
			t.Raise(chrError, "%d is no character code", n.Int())
		}
		return n
	})
	m.fn1("explode : string -> char list", func(t *thread, s val) val {
		var list value.ListBuilder
		for _, c := range []byte(s.Str()) {
			t.Spend(1)
			list.Add(value.Int(int64(c)))
		}
		return list.List()
	})
	m.fn1("implode : char list -> string", func(t *thread, list val) val {
		var text []byte
		for c := range t.Each(list) {
			text = append(text, byte(c.Int()))
		}
		sized(t, int64(len(text)), 1)
		return value.String(string(text))
	})
	m.fn3("substring : string * int * int -> string", func(t *thread, s, start, length val) val {
		rest := s.Str()[index(t, start, len(s.Str())+1):]
		return value.String(rest[:index(t, length, len(rest)+1)])
	})
}

func defineString(m module) {
	m.reexport("^ concat str explode implode substring")
	m.constant("maxSize : int", value.Int(maxLength))
	m.fn1("size : string -> int", func(_ *thread, s val) val { return integer(len(s.Str())) })
	m.fn2("sub : string * int -> char", func(t *thread, s, i val) val {
		return value.Int(int64(s.Str()[index(t, i, len(s.Str()))]))
	})
	m.fn2("concatWith : string -> string list -> string", func(t *thread, separator, list val) val {
		return concatenate(t, separator.Str(), list)
	})
	for name, test := range map[string]func(s, part string) bool{
		"isPrefix": strings.HasPrefix, "isSuffix": strings.HasSuffix, "isSubstring": strings.Contains,
	} {
		m.fn2(name+" : string -> string -> bool", func(t *thread, part, s val) val {
			t.Spend(int64(len(s.Str()) / 64))
			return value.Bool(test(s.Str(), part.Str()))
		})
	}
	m.fn2("fields : (char -> bool) -> string -> string list", func(t *thread, isDelimiter, s val) val {
		var fields value.ListBuilder
		text, start := s.Str(), 0
		for i := range len(text) {
			if t.Call(isDelimiter, value.Int(int64(text[i]))).Bool() {
				fields.Add(value.String(text[start:i]))
				start = i + 1
			}
		}
		fields.Add(value.String(text[start:]))
		return fields.List()
	})
	m.operators(types.String)
}

func defineChar(m module) {
	m.reexport("ord chr")
	m.fn1("toString : char -> string", func(_ *thread, c val) val {
		return value.String(syntax.Escape(string([]byte{byte(c.Int())})))
	})
	m.private().fn1("octal : char -> string", func(_ *thread, c val) val {
		return value.String(fmt.Sprintf(`\%03o`, c.Int()))
	})
	m.operators(types.Char)
}
