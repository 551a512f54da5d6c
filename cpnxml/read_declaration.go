package cpnxml

import (
	"cmp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

func (r *reader) declarations(parent *node) []*cpn.Declaration {
	if parent == nil {
		return nil
	}
	var declarations []*cpn.Declaration
	for _, n := range parent.children {
		kind, text := structuredText(n)
		if kind == "" {
			r.warnOfUnknownDeclaration(n)
			continue
		}
		d := &cpn.Declaration{ID: r.id(n), Kind: kind, Text: text}
		if kind == cpn.Block {
			d.Children = r.declarations(n)
		} else if shown := n.child("layout").content(); kind != cpn.ML && shown != "" && sameDeclarations(shown, text) {
			d.Text = shown // it has the author's line breaks and comments
		}
		n.key = keyDeclaration
		declarations = append(declarations, d)
	}
	return declarations
}

// structuredText spells out what the simulator gets from a declaration. The kind is empty for other elements.
func structuredText(n *node) (cpn.DeclarationKind, string) {
	name, shown := n.child("id").content(), n.child("layout").content()
	switch strings.ToLower(n.tag) {
	case "block":
		return cpn.Block, name
	case "color":
		if form := colorSetForm(n); form != "" && name != "" {
			return cpn.ColorSet, "colset " + name + " = " + form + colorSetClauses(n) + ";"
		}
		return cpn.Unsupported, cmp.Or(shown, "colset "+name+";")
	case "var":
		return cpn.Variables, "var " + variableList(n)
	case "ml":
		return cpn.ML, n.content()
	case "globref":
		return cpn.Globref, "globref " + name + " = " + strings.TrimSuffix(n.child("ml").content(), ";") + ";"
	case "use":
		return cpn.Use, "use " + strings.TrimSuffix(n.child("ml").content(), ";") + ";"
	case "errordecl":
		return cpn.Unparsed, n.content()
	case "msvar":
		return cpn.Unsupported, cmp.Or(shown, "msvar "+variableList(n))
	case "channel", "invariant":
		return cpn.Unsupported, cmp.Or(shown, n.tag+" "+cmp.Or(n.child("name").content(), name)+";")
	}
	return "", ""
}

func variableList(n *node) string {
	return strings.Join(n.contents("id"), ", ") + " : " + n.child("type").child("id").content() + ";"
}

func colorSetClauses(n *node) string {
	clauses := ""
	if n.child("timed") != nil {
		clauses = " timed"
	}
	if functions := n.child("declare").contents("id"); len(functions) > 0 {
		clauses += " declare " + strings.Join(functions, ", ")
	}
	return clauses
}

// colorSetForm spells out the right-hand side of a colour set, or is empty if it has no known form.
func colorSetForm(color *node) string {
	for _, n := range color.children {
		with, ids := n.child("with"), n.contents("id")
		switch n.key {
		case "unit":
			return "unit" + clause(" with ", with.child("id").content(), "")
		case "bool":
			return "bool" + clause(" with (", strings.Join(with.contents("id"), ", "), ")")
		case "int", "intinf", "real", "time", "string":
			return n.key + clause(" with ", bounds(with), clause(" and ", bounds(with.child("and")), ""))
		case "enum":
			return "with " + strings.Join(ids, " | ")
		case "product":
			return "product " + strings.Join(ids, " * ")
		case "index":
			return "index " + n.child("id").content() + " with " + bounds(n)
		case "record":
			return "record " + joinEach(n, "recordfield", " * ", func(field *node) string {
				return strings.Join(field.contents("id"), " : ")
			})
		case "union":
			return "union " + joinEach(n, "unionfield", " + ", func(field *node) string {
				return field.child("id").content() + clause(" : ", field.child("type").child("id").content(), "")
			})
		case "list":
			return "list " + n.child("id").content() + clause(" with ", bounds(with), "")
		case "alias":
			return n.child("id").content()
		case "subset":
			return "subset " + n.child("id").content() +
				cmp.Or(clause(" by ", n.child("by").child("ml").content(), ""), " with "+with.child("ml").content())
		}
	}
	return ""
}

// clause wraps text, and is empty if text is.
func clause(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func bounds(n *node) string { return strings.Join(n.contents("ml"), "..") }

func joinEach(n *node, key, separator string, spell func(*node) string) string {
	var parts []string
	for child := range n.all(key) {
		parts = append(parts, spell(child))
	}
	return strings.Join(parts, separator)
}
