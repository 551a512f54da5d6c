package lib

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/colorset"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// setModule is the structure that goes with a colour set.
type setModule struct {
	module
	set *colorset.Set
}

func (m setModule) function(name string, from, to *types.Type, fn unary) {
	m.define(name, types.Func(from, to), value.Unary(fn))
}

func (m setModule) ofPair(name string, a, b, to *types.Type, fn binary) {
	m.define(name, types.Func(types.Tuple(a, b), to), value.Binary(false, fn))
}

// Structure returns the functions of a colour set.
func (l *Library) Structure(set *colorset.Set) *types.Scope {
	m := setModule{module{Library: l, scope: types.NewScope(nil)}, set}
	m.scope.DefineType("cs", &types.TypeName{Type: set.Type})
	m.define("base", set.Type, set.Default())
	m.effects = set.Effects
	m.function("legal", set.Type, types.Bool, func(t *thread, v val) val { return value.Bool(set.Contains(t, v)) })
	m.function("illegal_msg", set.Type, types.String, func(t *thread, v val) val {
		return value.String(set.WhyIllegal(t, v))
	})
	m.enumeration()
	m.components()
	m.effects = 0
	m.ordered(set.Type, set.Order, colorText{set.Format, set.Read, "++"})
	return m.scope
}

// TimedStructure returns the functions on the stamped colours of a timed colour set. Times is a set of all times.
func (l *Library) TimedStructure(set, times *colorset.Set) *types.Scope {
	m := setModule{module{Library: l, scope: types.NewScope(nil)}, set}
	token := types.Apply(l.Timed, set.Type)
	m.scope.DefineType("cs", &types.TypeName{Type: token})
	m.define("base", token, value.Tuple(set.Default(), times.Default()))
	m.effects = set.Effects
	m.function("legal", token, types.Bool, func(t *thread, v val) val {
		return value.Bool(set.Contains(t, v.Field(0)))
	})
	laterFirst := func(t *thread, a, b val) int {
		return cmp.Or(set.Order(t, a.Field(0), b.Field(0)), t.Compare(b.Field(1), a.Field(1)))
	}
	format := func(v val) string { return set.Format(v.Field(0)) + "@" + times.Format(v.Field(1)) }
	read := func(text string) (val, string, error) {
		color, rest, err := set.Read(text)
		if rest, stamped := cutWord(rest, "@"); err == nil && stamped {
			stamp, rest, err := times.Read(rest)
			return value.Tuple(color, stamp), rest, err
		}
		return color, rest, cmp.Or(err, errors.New("a time stamp is missing"))
	}
	m.effects = 0
	m.ordered(token, laterFirst, colorText{format, read, "+++"})
	return m.scope
}

// check raises the exception of the colour set functions if err is set, unless that is a limit.
func check(t *thread, err error) {
	if _, limit := errors.AsType[*cpn.LimitError](err); limit {
		t.Abort(err)
	} else if err != nil {
		t.Raise(cpnError, "%v", err)
	}
}

func (m setModule) enumeration() {
	set := m.set
	size := func(t *thread) int64 {
		n, err := set.Count()
		check(t, err)
		return n
	}
	m.function("size", types.Unit, types.Int, func(t *thread, _ val) val { return t.Checked(size(t)) })
	var kept atomic.Pointer[val]
	m.function("all", types.Unit, types.List(set.Type), func(t *thread, _ val) val {
		if kept.Load() == nil {
			t.Reserve(min(size(t), 1<<50) * 2 * valueBytes)
			var all value.ListBuilder
			for color := range set.All() {
				t.Spend(1 + set.PartCount()/4)
				all.Add(color)
			}
			kept.Store(new(all.List()))
		}
		return *kept.Load()
	})
	m.function("ord", set.Type, types.Int, func(t *thread, v val) val {
		size(t)
		if !set.Contains(t, v) {
			t.Raise(cpnError, "%.200s is not in the colour set %s", set.Format(v), set.Name)
		}
		t.Spend(set.PartCount())
		return t.Checked(set.Ord(v))
	})
	m.function("col", types.Int, set.Type, func(t *thread, i val) val {
		if n := size(t); i.Int() < 0 || i.Int() >= n {
			t.Raise(cpnError, "the colour set %s has no colour number %d", set.Name, i.Int())
		}
		t.Spend(set.PartCount())
		return set.Color(i.Int())
	})
	m.effects |= value.Random
	m.function("ran", types.Unit, set.Type, func(t *thread, _ val) val {
		color, err := set.Random(t)
		check(t, err)
		return color
	})
}

// components defines the functions that only unions, products and records have.
func (m setModule) components() {
	root, own := m.set.Root(), m.set.Type
	var multisets []*types.Type
	for i, c := range root.Components {
		if root.Form == syntax.UnionForm {
			m.function("of_"+c.Label, own, types.Bool, func(_ *thread, v val) val {
				_, ok := root.Constructors[i].Match(v)
				return value.Bool(ok)
			})
			continue
		}
		multisets = append(multisets, types.List(c.ColorSet.Type))
		m.define("set_"+cmp.Or(c.Label, strconv.Itoa(i+1)), types.Func(own, types.Func(c.ColorSet.Type, own)),
			value.Binary(true, func(t *thread, v, part val) val {
				t.Spend(int64(len(root.Components) / 4))
				if !c.ColorSet.Contains(t, part) {
					t.Raise(cpnError, "%.200s", c.ColorSet.WhyIllegal(t, part))
				}
				fields := slices.Clone(v.Fields())
				fields[c.Index] = part
				return value.Tuple(fields...)
			}))
	}
	switch len(multisets) {
	case 0:
	case 1:
		m.function("mult", multisets[0], types.List(own), func(t *thread, ms val) val {
			return product(t, root.Components, []val{ms})
		})
	default:
		m.function("mult", types.Tuple(multisets...), types.List(own), func(t *thread, all val) val {
			return product(t, root.Components, all.Fields())
		})
	}
}

// product combines the elements of one multiset for each component, the last changing fastest.
func product(t *thread, components []colorset.Component, multisets []val) val {
	var out value.ListBuilder
	fields := make([]val, len(components))
	var fill func(i int)
	fill = func(i int) {
		if i == len(components) {
			t.Spend(int64(len(fields) / 4))
			out.Add(value.Tuple(slices.Clone(fields)...))
			return
		}
		for fields[components[i].Index] = range t.Each(multisets[i]) {
			fill(i + 1)
		}
	}
	fill(0)
	return out.List()
}

// colorText is how colours are written, alone and in a sum.
type colorText struct {
	format func(val) string
	read   func(text string) (v val, rest string, err error)
	plus   string
}

func (c colorText) print(t *thread, v val) string {
	text := c.format(v)
	t.Spend(int64(len(text) / 4))
	sized(t, int64(len(text)), 1)
	return text
}

// printSum sorts a multiset and writes each colour once, with joint between the terms.
func (c colorText) printSum(t *thread, ms val, compare comparison, joint string) string {
	var terms []term
	for v, n := range t.Runs(ms) {
		terms = append(terms, term{v, n})
	}
	var texts value.ListBuilder
	for _, term := range mergeTerms(t, terms, compare) {
		texts.Add(value.String(strconv.FormatInt(term.count, 10) + "`" + c.print(t, term.color)))
	}
	return cmp.Or(concatenate(t, joint, texts.List()).Str(), "empty")
}

func cutWord(text, word string) (rest string, found bool) {
	return strings.CutPrefix(strings.TrimLeft(text, " \t\r\n"), word)
}

func (c colorText) input(t *thread, stream val) val {
	text := unread(t, stream)
	v, rest, err := c.read(text)
	check(t, err)
	t.Spend(int64(len(text) - len(rest)))
	consume(t, stream, len(text)-len(rest))
	return v
}

func (c colorText) inputSum(t *thread, stream val) val {
	accept := func(word string) bool {
		rest, found := cutWord(unread(t, stream), word)
		if found {
			consume(t, stream, len(unread(t, stream))-len(rest))
		}
		return found
	}
	var ms value.ListBuilder
	for more := !accept("empty"); more; more = accept(c.plus) {
		digits, _, _ := strings.Cut(unread(t, stream), "`")
		n, ok := value.ParseInt(strings.TrimSpace(digits), 10)
		consume(t, stream, len(digits))
		if !ok || !n.FitsInt() || !accept("`") {
			t.Raise(cpnError, "expected the coefficient of a multiset, found %.20q", digits)
		}
		ms.AddRun(c.input(t, stream), n.Int())
	}
	return ms.List()
}

// ordered defines the functions that compare, print and read colours.
func (m setModule) ordered(color *types.Type, compare comparison, text colorText) {
	ms := types.List(color)
	in := types.Apply(instreamCon)
	out := types.Apply(outstreamCon)
	m.ofPair("lt", color, color, types.Bool, func(t *thread, a, b val) val { return value.Bool(compare(t, a, b) < 0) })
	m.ofPair("cmp", color, color, types.Apply(orderCon), func(t *thread, a, b val) val {
		return order(compare(t, a, b))
	})
	m.function("mkstr", color, types.String, func(t *thread, v val) val { return value.String(text.print(t, v)) })
	m.function("mkstr_ms", ms, types.String, func(t *thread, v val) val {
		return value.String(text.printSum(t, v, compare, text.plus+"\n"))
	})
	m.effects = value.IO | m.set.Effects
	m.function("input", in, color, text.input)
	m.function("input_ms", in, ms, text.inputSum)
	m.ofPair("output", out, color, types.Unit, func(t *thread, stream, v val) val {
		return output(t, stream, text.print(t, v)+" ")
	})
	m.ofPair("output_ms", out, ms, types.Unit, func(t *thread, stream, v val) val {
		return output(t, stream, text.printSum(t, v, compare, " "+text.plus+" ")+" ")
	})
}
