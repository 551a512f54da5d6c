package ml_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// extremes has values of the types that argument does not build from parts. A type variable counts as string.
var extremes = map[string][]string{
	"int":        {"0", "1", "2", "~1", "300", "1073741823", "~1073741824"},
	"IntInf.int": {"0", "3", "~1", "1073741824", "~9223372036854775808", "123456789012345678901234567890"},
	"real":       {"0.0", "0.5", "2.0", "~1.0", "1E300", "(1.0 / 0.0)", "(0.0 / 0.0)"},
	"word":       {"0w0", "0w3", "0wx7FFFFFFF"},
	"char":       {`#"a"`, `#"\000"`, `#"\255"`},
	"string":     {`""`, `"a"`, `"12 ~3.5e1"`, `"a/../\\\255"`},
	"bool":       {"true", "false"},
	"exn":        {"Div", `(Fail "a")`},
	"order":      {"LESS", "EQUAL", "GREATER"},
	"instream":   {`(TextIO.openString "")`, "(TextIO.openString \"1`(2,3)\\n\")"},
	"outstream":  {"TextIO.stdOut"},
}

// containers has the forms of values with parts, each written as %.
var containers = map[string][]string{
	"list":   {"[]", "[%]", "[%, %, %]", "(3`%)"},
	"option": {"NONE", "(SOME %)"},
	"ref":    {"(ref %)"},
	"array":  {"(Array.fromList [])", "(Array.fromList [%, %])"},
	"vector": {"(vector [])", "(vector [%, %])"},
	"timed":  {"(% @ fromInt 3)"},
}

// argument returns an expression of a type. For one that it does not know, the expression raises Empty.
func (g *generator) argument(t *types.Type) string {
	switch t = t.Resolved(); {
	case t.IsRecord():
		var fields []string
		for i, label := range t.Labels {
			fields = append(fields, label+" = "+g.argument(t.Args[i]))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case t.Con == nil:
		return pick(g, extremes["string"])
	case t.Con == types.ArrowCon:
		return "(fn _ => " + g.argument(t.Args[1]) + ")"
	case extremes[t.Con.Name] != nil:
		return pick(g, extremes[t.Con.Name])
	case containers[t.Con.Name] != nil && len(t.Args) == 1:
		form := pick(g, containers[t.Con.Name])
		for range strings.Count(form, "%") {
			form = strings.Replace(form, "%", g.argument(t.Args[0]), 1)
		}
		return form
	}
	return "(hd [])"
}

// Nothing but this holds the functions that are written in Go to their declared types. Printing a result uses all of
// it.
func TestLibraryFunctionsKeepToTheirTypes(t *testing.T) {
	top := lib.For(false).Scope
	scopes := map[string]*types.Scope{"": top}
	files, _ := filepath.Glob("lib/sml/[A-Z]*.sml")
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".sml")
		scopes[name+"."] = top.Load(name)
	}
	env, g := ml.NewEnv(t.Context(), ml.Options{MaxSteps: 20_000}), newGenerator(1)
	calls, refused := 0, 0
	for _, prefix := range slices.Sorted(maps.Keys(scopes)) {
		members := scopes[prefix].Members()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			for range *programs / 4 {
				call := "(op " + prefix + name + " )"
				for f := members[name].Type.Resolved(); f.Con == types.ArrowCon; f = f.Args[1].Resolved() {
					call += " " + g.argument(f.Args[0])
				}
				got := outcome(t, env, call)
				if strings.Contains(got, "internal error") {
					t.Errorf("%s: %s", call, got)
				}
				calls++
				if strings.Contains(got, "type error") || strings.Contains(got, "syntax error") {
					refused++
				}
			}
		}
	}
	t.Logf("%d of %d calls were refused", refused, calls)
	if calls == 0 || refused > calls/20 {
		t.Error("too few calls ran")
	}
}
