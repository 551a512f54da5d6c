package check

import (
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// study finds out what need not be done to call a function: CPN Tools' templates name every marking, used or not,
// and most only ask which transition has fired.
func (m *monitorCode) study(f *MonitorFunction, name string, decls []syntax.Decl, parts int) {
	f.Reads = slices.Repeat([]bool{true}, parts)
	if len(decls) == 0 {
		return
	}
	d, ok := decls[len(decls)-1].(*syntax.FunDecl)
	if !ok || len(d.Funcs) != 1 || d.Funcs[0].Name.Name != name {
		return
	}
	for part := range parts {
		f.Reads[part] = slices.ContainsFunc(d.Funcs[0].Clauses, func(c syntax.Clause) bool {
			return m.reads(c, part, parts)
		})
	}
	f.Fixed = (name == "pred" || name == "obs" && m.Node.Kind == cpn.DataCollector) && m.isFixed(d)
}

// reads reports whether a clause may look at one part of its argument.
func (m *monitorCode) reads(c syntax.Clause, part, parts int) bool {
	pattern := syntax.BarePattern(c.Params[0])
	if tuple, ok := pattern.(*syntax.TuplePattern); ok && parts > 1 {
		pattern = syntax.BarePattern(tuple.Items[part])
	}
	switch pattern := pattern.(type) {
	case *syntax.Wildcard:
		return false
	case *syntax.Ident:
		same := func(id *syntax.Ident) bool { return id.Name == pattern.Name }
		return m.isConstructor(pattern) || slices.ContainsFunc(syntax.FreeIdents(c.Body), same)
	}
	return true
}

func (m *monitorCode) isConstructor(id *syntax.Ident) bool {
	return m.env.Resolve(id).Kind == ml.ConstructorName
}

// isFixed reports whether a function can tell nothing but the constructor and the instance of a binding element.
// It calls nothing from outside, can take no list apart, and uses no variable of a record pattern.
func (m *monitorCode) isFixed(d *syntax.FunDecl) bool {
	harmless := func(id *syntax.Ident) bool {
		constructor := m.env.Resolve(id).Constructor
		return constructor != nil && (id.Name == "true" || id.Name == "false" ||
			slices.Contains(slices.Collect(maps.Values(m.Elements)), constructor))
	}
	fixed := true
	for _, id := range syntax.FreeIdents(&syntax.Let{Decls: []syntax.Decl{d}, Body: &syntax.Tuple{}}) {
		fixed = fixed && harmless(id)
	}
	var fields []string
	named := map[string]bool{}
	syntax.Walk(d, func(n syntax.Node) bool {
		switch n := n.(type) {
		case syntax.Type:
			return false
		case *syntax.RecordPattern:
			for _, field := range n.Fields {
				if id, ok := field.Value.(*syntax.Ident); ok && !m.isConstructor(id) {
					fields = append(fields, id.Name)
				} else {
					fixed = false
				}
			}
			return false
		case *syntax.Ident:
			named[n.Name] = true
			fixed = fixed && (!m.isConstructor(n) || harmless(n))
		case *syntax.ConPattern:
			fixed = fixed && harmless(n.Con)
		case *syntax.FunDecl, *syntax.Let, *syntax.Case, *syntax.Apply, *syntax.Literal, *syntax.Typed,
			*syntax.Wildcard, *syntax.TuplePattern, *syntax.TypedPattern:
		default:
			fixed = false
		}
		return fixed
	})
	return fixed && !slices.ContainsFunc(fields, func(field string) bool { return named[field] })
}
