package mlname

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestName(t *testing.T) {
	var scope Scope
	for _, c := range []struct {
		text string
		role Role
		want string
	}{
		{"order", Value, "order"},
		{"order", Constructor, "order_2"},
		{"/orders/{id}", Value, "orders_id"},
		{"Zürich", ColorSet, "Zurich"},
		{"42", Constructor, "c42"},
		{"東", Value, "v"},
		{"end", Field, "end_"},
		{"length", Field, "length"},
		{"size", Field, "size_"},
		{"all", Value, "all_"},
		{"Node", ColorSet, "Node_"},
		{"start", Value, "start_"},
		{"Time", Constructor, "Time_"},
		{"empty", Value, "empty_"},
		{"empty", Value, "empty_2"},
		{"expr", Value, "expr_"},
		{"result", Value, "result"},
		{"page", Constructor, "page_"},
		{"TI", ColorSet, "TI_"},
		{"List", ColorSet, "List_"},
		{"CPN'x", Value, "CPN_x"},
	} {
		if got := scope.Name(c.text, c.role); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNamesAreLegalAndUnique(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields("a a_2 a(b) val val_ CPN' CPN'' 'CPN' _ 1")))
	rapid.Check(t, func(t *rapid.T) {
		var names, nodes Scope
		seenNames, seenNodes := map[string]bool{}, map[string]bool{"": true}
		for _, text := range rapid.SliceOf(texts).Draw(t, "texts") {
			role := Role(rapid.IntRange(0, int(Field)).Draw(t, "role"))
			name, node := names.Name(text, role), cpn.MLName(nodes.Node(text, "P"))
			if seenNames[name] || !syntax.IsIdentifier(name) || !Safe(name, role) || seenNodes[node] {
				t.Fatalf("%q gives the name %q and the node %q", text, name, node)
			}
			seenNames[name], seenNodes[node] = true, true
		}
	})
}
