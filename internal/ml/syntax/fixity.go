package syntax

import (
	"maps"
	"strings"
)

// Operator says how a name binds. The zero value is that of an ordinary name.
type Operator struct {
	Infix bool
	Right bool
	Level int
}

// Fixity is an immutable table of operators. The zero value holds those that CPN ML starts with.
type Fixity struct{ declared map[string]Operator }

var standardOperators = func() map[string]Operator {
	table := map[string]Operator{}
	for level, names := range []string{
		0: "before",
		3: ":= o == <><> != << <<= <<== >> >>= >>== ::= += -= *=",
		4: "= <> < <= > >=",
		6: "+ - ^ ++ -- +++",
		7: "* / div mod ** // % @+ @++",
		8: "`",
		9: "@",
	} {
		for _, name := range strings.Fields(names) {
			table[name] = Operator{Infix: true, Level: level}
		}
	}
	table["::"] = Operator{Infix: true, Right: true, Level: 5}
	table["^^"] = table["::"]
	return table
}()

// Of returns the fixity of name.
func (f Fixity) Of(name string) Operator {
	if op, ok := f.declared[name]; ok {
		return op
	}
	return standardOperators[name]
}

// After returns the table that holds after decls.
func (f Fixity) After(decls ...Decl) Fixity {
	for _, d := range decls {
		switch d := d.(type) {
		case *LocalDecl:
			f = f.After(d.Body...)
		case *AbstypeDecl:
			f = f.After(d.Body...)
		case *FixityDecl:
			next := map[string]Operator{}
			maps.Copy(next, f.declared)
			for _, name := range d.Names {
				next[name] = d.Operator
			}
			f = Fixity{next}
		}
	}
	return f
}
