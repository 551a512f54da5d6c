package colorset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Parse reads a value of the set's type as [Set.Format] prints it. The value need not be in the set.
func (s *Set) Parse(text string) (value.Value, error) {
	r := reader{rest: text}
	v := r.color(s, "")
	r.skipBlanks()
	if r.rest != "" {
		r.fail("the end")
	}
	return v, r.failure(s, text)
}

// Read is [Set.Parse] for the start of a text, such as a file of multisets. It also returns the rest.
func (s *Set) Read(text string) (v value.Value, rest string, err error) {
	r := reader{rest: text}
	v = r.color(s, blanks+"+@")
	return v, r.rest, r.failure(s, text)
}

const blanks = " \t\r\n"

// reader reads nothing more once it has failed.
type reader struct {
	rest          string
	wanted, found string
}

func (r *reader) fail(wanted string) {
	if r.wanted == "" {
		r.wanted = wanted
		r.found = r.rest
		r.rest = ""
	}
}

func (r *reader) failure(s *Set, text string) error {
	if r.wanted == "" {
		return nil
	}
	return fmt.Errorf("%.60q is no value of the colour set %s: expected %s, found %.20q", text, s.Name,
		r.wanted, r.found)
}

func (r *reader) skipBlanks() { r.rest = strings.TrimLeft(r.rest, blanks) }

func (r *reader) accept(c byte) bool {
	r.skipBlanks()
	if r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *reader) expect(c byte) {
	if !r.accept(c) {
		r.fail(`"` + string(c) + `"`)
	}
}

// word reads a name or number, and hands it to read, which says whether it will do.
func (r *reader) word(wanted string, read func(string) bool) {
	r.skipBlanks()
	end := strings.IndexAny(r.rest, blanks+`,()[]{}=+@"`+"`")
	if end < 0 {
		end = len(r.rest)
	}
	if end > 0 && read(r.rest[:end]) {
		r.rest = r.rest[end:]
	} else {
		r.fail(wanted)
	}
}

// color reads a value that one of the bytes in follow, or the end, comes after.
func (r *reader) color(s *Set, follow string) value.Value {
	switch s = s.root; s.Form {
	case syntax.UnitForm:
		if s.Names != nil && !strings.HasPrefix(strings.TrimLeft(r.rest, blanks), "(") {
			r.word(s.Names[0], func(word string) bool { return word == s.Names[0] })
		} else {
			r.expect('(')
			r.expect(')')
		}
		return value.Unit
	case syntax.BoolForm:
		at := 0
		r.word("a truth value", func(word string) bool {
			at = slices.Index(append(slices.Clip(s.Names), "false", "true"), word)
			return at >= 0
		})
		return value.Bool(at%2 == 1)
	case syntax.StringForm:
		return r.quoted(follow)
	case syntax.EnumForm, syntax.IndexForm, syntax.UnionForm:
		return r.constructed(s, follow)
	case syntax.ProductForm, syntax.RecordForm:
		return r.fields(s)
	case syntax.ListForm:
		var list value.ListBuilder
		r.expect('[')
		if !r.accept(']') {
			for more := true; more; more = r.accept(',') {
				list.Add(r.color(s.Base, ",]"))
			}
			r.expect(']')
		}
		return list.List()
	}
	return r.number(s)
}

// quoted reads a string. Quotes in it are not escaped, so it ends at the first that the right byte follows.
func (r *reader) quoted(follow string) value.Value {
	r.expect('"')
	for end := range len(r.rest) {
		if r.rest[end] != '"' {
			continue
		}
		after := r.rest[end+1:]
		if next := strings.TrimLeft(after, blanks); next == "" || strings.Contains(follow, next[:1]) ||
			strings.Contains(follow, after[:1]) {
			text := r.rest[:end]
			r.rest = after
			return value.String(strings.Clone(text))
		}
	}
	r.fail("a closing quote")
	return value.Unit
}

func (r *reader) number(s *Set) (v value.Value) {
	bracketed := r.accept('(')
	r.word("a number", func(word string) (ok bool) {
		if s.isReal() {
			x, ok := value.ParseReal(word)
			v = value.Real(x)
			return ok
		}
		v, ok = value.ParseInt(word, 10)
		return ok && (s.Form == syntax.IntInfForm || s.Form == syntax.TimeForm || v.FitsInt())
	})
	if bracketed {
		r.expect(')')
	}
	return v
}

func (r *reader) constructed(s *Set, follow string) value.Value {
	at := -1
	r.word("a constructor of "+s.Name, func(word string) bool {
		at = slices.IndexFunc(s.Constructors, func(c *value.Constructor) bool { return c.Name == word })
		return at >= 0
	})
	switch {
	case at < 0:
		return value.Unit
	case s.Form == syntax.IndexForm:
		return r.number(s)
	case !s.Constructors[at].HasArg:
		return s.Constructors[at].Apply(value.Unit)
	case !r.accept('('):
		return s.Constructors[at].Apply(r.color(s.Components[at].ColorSet, follow))
	}
	arg := r.color(s.Components[at].ColorSet, ")")
	r.expect(')')
	return s.Constructors[at].Apply(arg)
}

// fields reads a product, or a record with its fields in any order.
func (r *reader) fields(s *Set) value.Value {
	separator, closing := s.brackets()
	fields, missing := make([]value.Value, len(s.Components)), slices.Clone(s.Components)
	for ; len(missing) > 0 && r.wanted == ""; separator = ',' {
		r.expect(separator)
		if s.Form == syntax.RecordForm {
			r.word("the field "+missing[0].Label, func(word string) bool {
				at := slices.IndexFunc(missing, func(c Component) bool { return c.Label == word })
				if at > 0 {
					missing[0], missing[at] = missing[at], missing[0]
				}
				return at >= 0
			})
			r.expect('=')
		}
		follow := ","
		if len(missing) == 1 {
			follow = string(closing)
		}
		fields[missing[0].Index], missing = r.color(missing[0].ColorSet, follow), missing[1:]
	}
	r.expect(closing)
	return value.Tuple(fields...)
}
