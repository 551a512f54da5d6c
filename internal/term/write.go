package term

import "strconv"

// Output takes the elements of a structure.
type Output interface {
	// Open starts an element, with attributes given as names and values in turn.
	Open(tag string, attrs ...string)
	Text(tag, text string)
	Close()
}

// Structure is the content of a <structure> element.
type Structure interface {
	write(printer)
}

// Declarations is a list of declarations, as one label holds it.
type Declarations []*Decl

// Write writes a structure.
func Write(out Output, s Structure) { s.write(printer{out, func(d *Decl) string { return d.ID }}) }

type printer struct {
	Output
	refer func(*Decl) string
}

func (ds Declarations) write(p printer) {
	p.Open("declarations")
	for _, d := range ds {
		d.write(p)
	}
	p.Close()
}

func (d *Decl) write(p printer) {
	p.Open(string(d.Kind), "id", p.refer(d), "name", d.Name)
	defer p.Close()
	switch d.Kind {
	case NamedOperator:
		p.Open("parameter")
		for _, parameter := range d.Parts {
			parameter.write(p)
		}
		p.Close()
		p.wrap("def", d.Terms[0])
	case ArbitraryOperator:
		for _, input := range d.Parts {
			p.wrap("input", input.Sort)
		}
		p.wrap("output", d.Sort)
	default:
		if d.Sort != nil {
			d.Sort.write(p)
		}
		for _, element := range d.Parts {
			element.write(p)
		}
		for _, member := range d.Terms {
			member.write(p)
		}
	}
}

func (p printer) wrap(tag string, content Structure) {
	p.Open(tag)
	content.write(p)
	p.Close()
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func (s *Sort) write(p printer) {
	tag := string(s.Kind)
	switch s.Kind {
	case UserSort:
		p.Open(tag, "declaration", p.refer(s.Decl))
	case Range:
		p.Open(tag, "start", decimal(s.Start), "end", decimal(s.End))
	default:
		p.Open(tag)
	}
	for _, constant := range s.Constants {
		constant.write(p)
	}
	for _, part := range s.Parts {
		part.write(p)
	}
	p.Close()
}

func (t *Term) write(p printer) {
	tag := string(t.Op)
	switch t.Op {
	case Variable:
		p.Open(tag, "refvariable", p.refer(t.Decl))
	case UserOperator:
		p.Open(tag, "declaration", p.refer(t.Decl))
	case PartitionElementOf:
		p.Open(tag, "refpartition", p.refer(t.Decl))
	case BoolConstant:
		p.Open(tag, "value", strconv.FormatBool(t.Int != 0))
	case NumberConstant, RangeConstant:
		p.Open(tag, "value", decimal(t.Int))
	case MemberAtIndex:
		p.Open(tag, "index", decimal(t.Int))
	case Sublist, Substring:
		p.Open(tag, "start", decimal(t.Int), "length", decimal(t.Length))
	case StringConstant:
		p.Open(tag)
		p.Text("value", t.Text)
	default:
		p.Open(tag)
	}
	if t.Sort != nil {
		t.Sort.write(p)
	}
	for _, arg := range t.Args {
		p.wrap("subterm", arg)
	}
	p.Close()
}
