package cpnxml

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// parsedDeclarations yields the declarations that parse, with what they hold.
func parsedDeclarations(net *cpn.Net) iter.Seq2[*cpn.Declaration, []syntax.Decl] {
	return func(yield func(*cpn.Declaration, []syntax.Decl) bool) {
		var parser syntax.Parser
		for d := range net.AllDeclarations() {
			parsed, err := parser.Decls(d.Text)
			if err != nil {
				continue
			}
			parser.Fixity = parser.Fixity.After(parsed...)
			if !yield(d, parsed) {
				return
			}
		}
	}
}

func locateDeclaration(d *cpn.Declaration) cpn.Location {
	return cpn.Location{Node: fmt.Sprintf("declaration with id %q", d.ID), ID: d.ID}
}

func (f *findings) declarations(file *file) {
	onlyComment := func(where cpn.Location) {
		f.add(cpn.Warning, codeComment, where, `CPN Tools answers "Not a declaration" to one that is only a comment`,
			fmt.Sprintf("add %q%s", mlname.Nothing, useRepair))
	}
	if file.envelope.commentOnly {
		onlyComment(locateDataBlock())
	}
	for d, parsed := range parsedDeclarations(file.net) {
		if d.Kind == cpn.ML && len(parsed) == 0 {
			onlyComment(locateDeclaration(d))
		}
		for _, decl := range parsed {
			for _, name := range reservedNames(decl) {
				f.add(cpn.Error, codeReserved, locateDeclaration(d),
					name+" is a reserved word in CPN Tools, which refuses to declare it", "rename it"+useRepair)
			}
			if set, ok := decl.(*syntax.ColorSetDecl); ok && hasUnreadableList(set, d.Text) {
				f.add(cpn.Error, codeRefused, cpn.Location{Node: "colour set " + set.Name.Name, ID: d.ID},
					`CPN Tools' editor reads the values of a subset as the text from "[" to the first "]"`,
					"write the values out as one list, and inner lists with ::, or use subset ... by")
			}
			if what, fix := refusedForm(decl); what != "" && d.Kind == cpn.ML {
				f.add(cpn.Error, codeRefused, locateDeclaration(d), "CPN Tools allows no "+what+" in an ML declaration",
					fix)
			}
		}
	}
}

// hasUnreadableList reports whether a "subset ... with" has anything but one list, with no "]" inside it.
func hasUnreadableList(set *syntax.ColorSetDecl, text string) bool {
	if set.With == nil {
		return false
	}
	_, isList := set.With.(*syntax.List)
	return !isList || strings.Count(syntax.Text(text, set.With), "]") > 1
}

// refusedForm names what the simulator takes in a loaded file only, if decl is or has that.
func refusedForm(decl syntax.Decl) (what, fix string) {
	const moveIt = "move it to a file, and load that with use"
	if isBareExpression(decl) {
		return "bare expression", `put "val it =" before it` + useRepair
	}
	switch decl.(type) {
	case *syntax.SignatureDecl:
		return "signature", moveIt
	case *syntax.UseDecl:
		return "use", "make it a declaration of its own"
	}
	syntax.Walk(decl, func(n syntax.Node) bool {
		if _, opens := n.(*syntax.OpenDecl); opens {
			what, fix = "open", "write the structure before each name, or "+moveIt
		}
		return what == ""
	})
	return what, fix
}

// isBareExpression tells an expression, which the parser binds to "it", from a val that is written out.
func isBareExpression(decl syntax.Decl) bool {
	val, ok := decl.(*syntax.ValDecl)
	if !ok {
		return false
	}
	written := val.Bindings[0].Pattern.Range()
	return written.Start == written.End
}

// reservedNames lists the reserved words that decl declares, as values, types, structures or labels of a colour set.
func reservedNames(decl syntax.Decl) []string {
	declared := syntax.Defined(decl)
	switch decl := decl.(type) {
	case *syntax.ColorSetDecl:
		declared = append(declared, decl.Name)
		for _, c := range decl.Components {
			if decl.Form == syntax.RecordForm {
				declared = append(declared, c.Label)
			}
		}
	case *syntax.TypeDecl:
		for _, b := range decl.Bindings {
			declared = append(declared, b.Name)
		}
	case *syntax.DatatypeDecl:
		for _, b := range decl.Bindings {
			declared = append(declared, b.Name)
		}
	case *syntax.StructureDecl:
		for _, b := range decl.Bindings {
			declared = append(declared, b.Name)
		}
	}
	var names []string
	for _, id := range declared {
		if mlname.IsReserved(id.Name) && !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
		}
	}
	return names
}

func (f *findings) stateSpaceNames(env *ml.Env) {
	for _, set := range env.ColorSets() {
		where := cpn.Location{Node: "colour set " + set.Name}
		if mlname.BreaksStateSpace(set.Name, mlname.ColorSet) {
			f.add(cpn.Error, codeUnsafeName, where,
				"CPN Tools' state space tool has a structure of this name, and will not start",
				"rename the colour set"+useRepair)
		}
		for _, c := range set.Constructors {
			if set.Base == nil && c.HasArg && mlname.BreaksStateSpace(c.Name, mlname.Constructor) {
				f.add(cpn.Error, codeUnsafeName, where,
					"the constructor "+c.Name+
						" has the name of a variable in CPN Tools' state space tool, which will not start",
					"rename the constructor, say to "+c.Name+"_")
			}
		}
	}
}
