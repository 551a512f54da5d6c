// Package types infers the types of CPN ML and resolves its names.
package types

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Type is a type constructor with its arguments, a record, or a variable. Look at one through [Type.Resolved].
type Type struct {
	// Con is nil for a record and a variable.
	Con *Con
	// Args are the constructor's arguments or the record's fields.
	Args []*Type
	// Labels are those of a record, sorted. A tuple's are "1", "2" and so on.
	Labels []string

	// alias is the name to show for a colour set's type.
	alias string
	// ground types hold no variables, so most passes can skip them.
	ground bool
	*variable
}

// variable is an unknown type and what is demanded of it.
type variable struct {
	link  *Type
	level int
	// rank bounds the longest chain of links that ends here. Merging by rank keeps chains short.
	rank     int
	equality bool
	// choices are the types that an overloaded name or literal allows, the default first.
	choices []*Con
	// flexible is set for a record of which only the fields in Labels and Args are known.
	flexible bool
	// written is the name of a variable that the program itself names. It must stay general.
	written string
}

// generic is the level of a variable that is new at each use of its type.
const generic = 1 << 30

// Equality says when the values of a type can be compared.
type Equality uint8

// The kinds of equality.
const (
	IfArguments Equality = iota
	Always
	Never
)

// Con is a type constructor.
type Con struct {
	Name     string
	Arity    int
	Equality Equality
	// Params and Constructors are those of a datatype.
	Params       []*Type
	Constructors []*Symbol
	// abstract is set if a signature hides what the values are.
	abstract bool
}

// The type constructors that the language itself needs. As in CPN Tools, reals can be compared.
var (
	ArrowCon = &Con{Name: "->", Arity: 2, Equality: Never}
	ListCon  = &Con{Name: "list", Arity: 1}
	// VectorCon makes the types whose values are [value.Tuple], of any length.
	VectorCon = &Con{Name: "vector", Arity: 1}
	RefCon    = &Con{Name: "ref", Arity: 1, Equality: Always}

	Int    = Apply(&Con{Name: "int"})
	IntInf = Apply(&Con{Name: "IntInf.int"})
	Word   = Apply(&Con{Name: "word"})
	Word8  = Apply(&Con{Name: "Word8.word"})
	Word32 = Apply(&Con{Name: "Word32.word"})
	Real   = Apply(&Con{Name: "real"})
	Char   = Apply(&Con{Name: "char"})
	String = Apply(&Con{Name: "string"})
	Bool   = Apply(&Con{Name: "bool"})
	Exn    = Apply(&Con{Name: "exn", Equality: Never})
	Unit   = Tuple()
)

// WordBits has the width of each type of word.
var WordBits = map[*Con]int{Word.Con: 31, Word8.Con: 8, Word32.Con: 32}

func compound(con *Con, labels []string, args []*Type) *Type {
	open := slices.ContainsFunc(args, func(arg *Type) bool { return !arg.Resolved().ground })
	return &Type{Con: con, Labels: labels, Args: args, ground: !open}
}

// Apply returns a constructed type.
func Apply(con *Con, args ...*Type) *Type { return compound(con, nil, args) }

// List returns the type of lists, and so of multisets.
func List(element *Type) *Type { return Apply(ListCon, element) }

// Func returns a function type.
func Func(from, to *Type) *Type { return Apply(ArrowCon, from, to) }

var shortTupleLabels = strings.Fields("1 2 3 4 5 6 7 8")

// Tuple returns a tuple type.
func Tuple(items ...*Type) *Type {
	n := min(len(items), len(shortTupleLabels))
	labels := shortTupleLabels[:n:n]
	for len(labels) < len(items) {
		labels = append(labels, strconv.Itoa(len(labels)+1))
	}
	return compound(nil, labels, items)
}

// Record returns a record type whose fields are given in any order.
func Record(labels []string, fields []*Type) *Type {
	sorted, args := make([]string, len(labels)), make([]*Type, len(labels))
	for i, at := range FieldOrder(labels) {
		sorted[at], args[at] = labels[i], fields[i]
	}
	return compound(nil, sorted, args)
}

// FieldOrder returns the place of each label in a record with these labels.
func FieldOrder(labels []string) []int {
	sorted := &Type{Labels: slices.SortedFunc(slices.Values(labels), compareLabels)}
	order := make([]int, len(labels))
	for i, label := range labels {
		order[i], _ = sorted.Field(label)
	}
	return order
}

func compareLabels(a, b string) int {
	digits := func(label string) int {
		if '0' <= label[0] && label[0] <= '9' {
			return len(label)
		}
		return generic
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a, b))
}

// Field returns the place of a label in a record type.
func (t *Type) Field(label string) (int, bool) {
	return slices.BinarySearchFunc(t.Resolved().Labels, label, compareLabels)
}

// Overloaded returns a generic variable that stands for one of the choices, by default the first.
func Overloaded(choices ...*Con) *Type {
	return &Type{variable: &variable{level: generic, choices: choices}}
}

// Named returns t under the name that messages should use for it.
func Named(t *Type, name string) *Type {
	named := *t.Resolved()
	named.alias = name
	return &named
}

// Resolved returns the type that t has turned out to be.
func (t *Type) Resolved() *Type {
	for t.variable != nil && t.link != nil {
		t = t.link
	}
	return t
}

// IsRecord reports whether t is a record, a tuple or unit.
func (t *Type) IsRecord() bool { return t.Resolved().Con == nil && t.Resolved().variable == nil }

// IsTuple reports whether t is a tuple of two or more.
func (t *Type) IsTuple() bool {
	labels := t.Resolved().Labels
	return t.IsRecord() && len(labels) > 1 && labels[len(labels)-1] == strconv.Itoa(len(labels))
}

// Is reports whether t is built by con.
func (t *Type) Is(con *Con) bool { return t.Resolved().Con == con }

// Same reports whether two types are equal as they stand.
func Same(a, b *Type) bool {
	a, b = a.Resolved(), b.Resolved()
	if a == b || a.variable != nil || b.variable != nil {
		return a == b
	}
	return a.Con == b.Con && slices.Equal(a.Labels, b.Labels) &&
		(sharesArgs(a, b) || slices.EqualFunc(a.Args, b.Args, Same))
}

// sharesArgs spots a type and its [Named] copy.
func sharesArgs(a, b *Type) bool { return len(a.Args) > 0 && &a.Args[0] == &b.Args[0] }

// ArgumentOf returns the type of the argument of a constructor that built a value of type t.
func ArgumentOf(constructor *Symbol, t *Type) *Type {
	t = t.Resolved()
	var s solver
	return s.substitute(constructor.Type.Resolved().Args[0], t.Con.Params, t.Args)
}

func (t *Type) String() string { return new(printer).print(t) }

// printer names type variables alike in all the types of one message.
type printer struct {
	variables []*Type
	nodes     int
}

func (p *printer) print(t *Type) string {
	p.nodes = 0
	return p.nested(t, 0)
}

// nested brackets a function type from level 1 on, and a tuple type from level 2 on.
func (p *printer) nested(t *Type, level int) string {
	t = t.Resolved()
	bracket := func(text string, from int) string {
		if level >= from {
			return "(" + text + ")"
		}
		return text
	}
	all := func(level int) (texts []string) {
		for _, arg := range t.Args {
			texts = append(texts, p.nested(arg, level))
		}
		return texts
	}
	p.nodes++
	switch {
	case t.alias != "":
		return t.alias
	case p.nodes > 200:
		return "..."
	case t.variable != nil && !t.flexible:
		return p.variableName(t)
	case t.Con == ArrowCon:
		return bracket(p.nested(t.Args[0], 1)+" -> "+p.nested(t.Args[1], 0), 1)
	case t.Con != nil && len(t.Args) > 1:
		return "(" + strings.Join(all(0), ", ") + ") " + t.Con.Name
	case t.Con != nil:
		return strings.Join(append(all(2), t.Con.Name), " ")
	case t.IsTuple():
		return bracket(strings.Join(all(2), " * "), 2)
	case len(t.Args) == 0 && t.variable == nil:
		return "unit"
	}
	fields := all(0)
	for i, label := range t.Labels {
		fields[i] = label + ": " + fields[i]
	}
	if t.variable != nil {
		fields = append(fields, "...")
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func (p *printer) variableName(t *Type) string {
	if t.choices != nil {
		return t.choices[0].Name
	}
	if t.written != "" && t.level != generic {
		return t.written
	}
	i := slices.Index(p.variables, t)
	if i < 0 {
		i, p.variables = len(p.variables), append(p.variables, t)
	}
	name := "'" + strings.Repeat(string(rune('a'+i%26)), 1+i/26)
	if t.equality {
		return "'" + name
	}
	return name
}
