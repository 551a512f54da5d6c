package configure

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// eachDeclaration visits the ML declarations that parse. The others are the checker's business.
func eachDeclaration(net *cpn.Net, visit func(*cpn.Declaration, syntax.Decl)) {
	for d := range net.AllDeclarations() {
		decls, _ := syntax.ParseDecls(d.Text)
		for _, decl := range decls {
			visit(d, decl)
		}
	}
}

// flagNames returns the Boolean constants and variables of a net.
func flagNames(net *cpn.Net) map[string]bool {
	names, sets := map[string]bool{"true": true, "false": true}, map[string]bool{}
	eachDeclaration(net, func(_ *cpn.Declaration, decl syntax.Decl) {
		var found []*syntax.Ident
		switch decl := decl.(type) {
		case *syntax.ColorSetDecl:
			if decl.Form == syntax.BoolForm || decl.Form == syntax.AliasForm && sets[decl.Base.Name] {
				sets[decl.Name.Name], found = true, decl.Names
			}
		case *syntax.VarDecl:
			if sets[decl.ColorSet.Name] {
				found = decl.Names
			}
		}
		for _, id := range found {
			names[id.Name] = true
		}
	})
	return names
}

// flagsIn returns, in order, the flags of each token that an inscription builds with the constructor.
func flagsIn(text, constructor string, flags map[string]bool) []*syntax.Ident {
	expr, err := syntax.ParseExpr(text)
	if err != nil {
		return nil
	}
	var found []*syntax.Ident
	syntax.Walk(expr, func(n syntax.Node) bool {
		apply, ok := n.(*syntax.Apply)
		if !ok || !isName(apply.Func, constructor) {
			return true
		}
		for _, id := range syntax.FreeIdents(apply.Arg) {
			if flags[id.String()] {
				found = append(found, id)
			}
		}
		return false
	})
	return found
}

// Passes reports which of the constructors an inscription builds a token with that a configuration could taint.
func Passes(net *cpn.Net) func(inscription, constructor string) bool {
	flags := flagNames(net)
	return func(inscription, constructor string) bool { return len(flagsIn(inscription, constructor, flags)) > 0 }
}

func isName(e syntax.Expr, names ...string) bool {
	id, ok := e.(*syntax.Ident)
	return ok && slices.Contains(names, id.String())
}

// withoutTests returns a guard without the conjuncts "x" and "x = true" for the given variables.
func withoutTests(guard string, variables []string) (rest string, dropped bool) {
	expr, err := syntax.ParseExpr(guard)
	if err != nil {
		return guard, false
	}
	var kept []string
	for _, conjunct := range conjuncts(expr) {
		if tests(conjunct, variables) {
			dropped = true
		} else {
			kept = append(kept, syntax.Print(conjunct))
		}
	}
	if len(kept) == 0 {
		return "", dropped
	}
	return "[" + strings.Join(kept, ", ") + "]", dropped
}

func conjuncts(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.List:
		var all []syntax.Expr
		for _, item := range e.Items {
			all = append(all, conjuncts(item)...)
		}
		return all
	case *syntax.AndAlso:
		return append(conjuncts(e.Left), conjuncts(e.Right)...)
	}
	return []syntax.Expr{e}
}

func tests(e syntax.Expr, variables []string) bool {
	if eq, ok := e.(*syntax.Infix); ok && eq.Op.Name == "=" {
		return isName(eq.Left, variables...) && isName(eq.Right, "true") ||
			isName(eq.Right, variables...) && isName(eq.Left, "true")
	}
	return isName(e, variables...)
}
