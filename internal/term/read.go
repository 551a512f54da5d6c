package term

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// Reader reads the structures of one net. A declaration may follow its use, so read them all, and call
// [Reader.Resolve], before any other sort or term. The zero Reader is ready to use.
type Reader struct {
	symbols  map[symbol]*Decl
	mentions []*Decl // in the order of first mention
	resolved bool
	err      error
}

// Sorts, variables and operators each have their own ids, since some tools repeat one among them.
type symbol struct{ space, id string }

func spaceOf(kind DeclKind) string {
	switch kind {
	case NamedSort, ArbitrarySort, Partition:
		return "sort"
	case VariableDecl:
		return "variable"
	}
	return "operator"
}

// Declarations reads the children of a <declarations> element. It also returns those that have no meaning here.
func (r *Reader) Declarations(e *etree.Element) (decls []*Decl, others []*etree.Element, err error) {
	for child := range e.ChildElementsSeq() {
		switch DeclKind(child.Tag) {
		case NamedSort, ArbitrarySort, Partition, VariableDecl, NamedOperator, ArbitraryOperator:
			decls = append(decls, r.declaration(child))
		default:
			others = append(others, child)
		}
	}
	return decls, others, r.takeError()
}

// Sort reads a sort.
func (r *Reader) Sort(e *etree.Element) (*Sort, error) { return r.sort(e), r.takeError() }

// Term reads a term.
func (r *Reader) Term(e *etree.Element) (*Term, error) { return r.term(e), r.takeError() }

// Resolve checks that whatever the declarations mention is declared, and not in terms of itself.
func (r *Reader) Resolve() error {
	r.resolved = true
	done := map[*Decl]bool{}
	for _, d := range r.mentions {
		if d.Kind == "" && !r.isDot(d.ID) {
			return fmt.Errorf("nothing is declared with the id %q", d.ID)
		}
		r.checkAcyclic(d, done)
	}
	return r.takeError()
}

// isDot reports whether id names a sort of dots, which TAPAAL uses as the dot itself.
func (r *Reader) isDot(id string) bool {
	d := r.symbols[symbol{"sort", id}]
	return d != nil && d.Kind == NamedSort && d.Sort.Kind == Dot || d == nil && id == "dot"
}

func (r *Reader) checkAcyclic(d *Decl, done map[*Decl]bool) {
	if finished, seen := done[d]; seen {
		if !finished {
			r.fail("the declaration of %q is circular", d.ID)
		}
		return
	}
	done[d] = false
	var visitSort func(*Sort)
	visitSort = func(s *Sort) {
		if s.Decl != nil {
			r.checkAcyclic(s.Decl, done)
		}
		for _, part := range s.Parts {
			visitSort(part)
		}
	}
	if d.Sort != nil {
		visitSort(d.Sort)
	}
	for _, part := range d.Parts {
		r.checkAcyclic(part, done)
	}
	for _, t := range d.Terms {
		t.Walk(func(t *Term) {
			if t.Decl != nil && t.Decl.Kind == "" {
				*t = Term{Op: DotConstant}
			} else if t.Decl != nil {
				r.checkAcyclic(t.Decl, done)
			}
		})
	}
	done[d] = true
}

func (r *Reader) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

func (r *Reader) takeError() (err error) {
	err, r.err = r.err, nil
	return err
}

// mention returns the declaration with the id, which stays blank until it is read.
func (r *Reader) mention(space, id string) *Decl {
	d := r.symbols[symbol{space, id}]
	if d != nil {
		return d
	}
	d = (&Decl{ID: id})
	if r.resolved {
		r.fail("no %s is declared with the id %q", space, id)
		return d
	}
	if r.symbols == nil {
		r.symbols = map[symbol]*Decl{}
	}
	r.symbols[symbol{space, id}], r.mentions = d, append(r.mentions, d)
	return d
}

func (r *Reader) declaration(e *etree.Element) *Decl {
	kind, id := DeclKind(e.Tag), e.SelectAttrValue("id", "")
	d := r.mention(spaceOf(kind), id)
	if d.Kind != "" {
		// A constant that several enumerations share is told apart by the sort that its context asks for.
		if d.Kind != Constant || kind != Constant {
			r.fail("the id %q is declared twice", id)
		}
		d = &Decl{ID: id}
	}
	d.Kind, d.Name = kind, e.SelectAttrValue("name", "")
	switch kind {
	case NamedSort, VariableDecl:
		d.Sort = r.sortIn(e)
	case Partition:
		d.Sort = r.sortIn(e)
		for child := range e.SelectElementsSeq(string(PartitionElement)) {
			element := r.declaration(child)
			element.Owner, d.Parts = Named(d), append(d.Parts, element)
		}
	case PartitionElement:
		for child := range e.ChildElementsSeq() {
			d.Terms = append(d.Terms, r.term(child))
		}
	case NamedOperator:
		for _, parameter := range e.FindElements("parameter/variabledecl") {
			d.Parts = append(d.Parts, r.declaration(parameter))
		}
		d.Terms = []*Term{r.term(First(e.SelectElement("def")))}
	case ArbitraryOperator:
		for input := range e.SelectElementsSeq("input") {
			d.Parts = append(d.Parts, &Decl{Kind: VariableDecl, Sort: r.sortIn(input)})
		}
		d.Sort = r.sort(First(e.SelectElement("output")))
	}
	return d
}

// First returns the first child element of e, or nil if e is nil or has none.
func First(e *etree.Element) *etree.Element {
	if e != nil {
		for _, child := range e.Child {
			if child, ok := child.(*etree.Element); ok {
				return child
			}
		}
	}
	return nil
}

// sortIn reads the sort among the children of e.
func (r *Reader) sortIn(e *etree.Element) *Sort {
	for child := range e.ChildElementsSeq() {
		if child.Tag != "subterm" && child.Tag != string(PartitionElement) {
			return r.sort(child)
		}
	}
	r.fail("<%s> names no sort", e.Tag)
	return &Sort{Kind: Dot}
}

func (r *Reader) sort(e *etree.Element) *Sort {
	if e == nil {
		r.fail("a sort is missing")
		return &Sort{Kind: Dot}
	}
	s := &Sort{Kind: SortKind(e.Tag)}
	switch s.Kind {
	case Bool, Dot, Integer, Natural, Positive, String:
	case UserSort:
		if id := e.SelectAttrValue("declaration", ""); r.resolved && r.symbols[symbol{"sort", id}] == nil &&
			r.isDot(id) {
			s.Kind = Dot
		} else {
			s.Decl = r.mention("sort", id)
		}
	case Range:
		s.Start, s.End = r.integer(e, "start"), r.integer(e, "end")
	case CyclicEnumeration, FiniteEnumeration:
		for child := range e.SelectElementsSeq(string(Constant)) {
			constant := r.declaration(child)
			constant.Owner, s.Constants = s, append(s.Constants, constant)
		}
	case Product:
		for child := range e.ChildElementsSeq() {
			s.Parts = append(s.Parts, r.sort(child))
		}
	case List, Multiset:
		s.Parts = []*Sort{r.sortIn(e)}
	default:
		r.fail("<%s> is not a sort of the PNML standard", e.Tag)
	}
	return s
}

func (r *Reader) integer(e *etree.Element, attribute string) int64 {
	text := e.SelectAttrValue(attribute, "")
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		r.fail("the %s of <%s> must be an integer, and is %q: %w", attribute, e.Tag, text, errors.Unwrap(err))
	}
	return n
}

func (r *Reader) term(e *etree.Element) *Term {
	if e == nil {
		r.fail("a term is missing")
		return New(DotConstant)
	}
	if e.Tag == "subterm" {
		return r.term(First(e))
	}
	t := &Term{Op: Op(e.Tag)}
	for _, child := range e.Child {
		if child, ok := child.(*etree.Element); ok && child.Tag == "subterm" {
			t.Args = append(t.Args, r.term(child))
		}
	}
	if arity, known := arities[t.Op]; !known {
		r.fail("<%s> is not a term of the PNML standard", e.Tag)
	} else if len(t.Args) < arity[0] || len(t.Args) > arity[1] {
		r.fail("<%s> cannot have %d subterms", e.Tag, len(t.Args))
	}
	r.attributes(e, t)
	return t
}

func (r *Reader) attributes(e *etree.Element, t *Term) {
	switch t.Op {
	case Variable:
		t.Decl = r.mention("variable", e.SelectAttrValue("refvariable", ""))
	case UserOperator:
		id := e.SelectAttrValue("declaration", "")
		if d := r.symbols[symbol{"operator", id}]; r.resolved && (d == nil || d.Kind == "") && r.isDot(id) {
			*t = Term{Op: DotConstant}
		} else {
			t.Decl = r.mention("operator", id)
		}
	case PartitionElementOf:
		t.Decl = r.mention("sort", e.SelectAttrValue("refpartition", ""))
	case BoolConstant:
		holds, err := strconv.ParseBool(strings.TrimSpace(e.SelectAttrValue("value", "")))
		*t = *Truth(holds)
		if err != nil {
			r.fail("the value of <%s> must be true or false", e.Tag)
		}
	case NumberConstant:
		*t = *Number(r.integer(e, "value"))
	case RangeConstant:
		t.Int, t.Sort = r.integer(e, "value"), r.sortIn(e)
	case StringConstant:
		t.Text = e.SelectAttrValue("value", "")
		if e.SelectElement("value") != nil {
			t.Text = e.SelectElement("value").Text()
		}
	case All, Empty, EmptyList, MakeList:
		t.Sort = r.sortIn(e)
	case MemberAtIndex:
		t.Int = r.integer(e, "index")
	case Sublist, Substring:
		t.Int, t.Length = r.integer(e, "start"), r.integer(e, "length")
	}
}
