package query

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// namesMark reports whether e opens the structure Mark, or names a member that the net has not declared.
func (x *expression) namesMark(e syntax.Expr) (found bool) {
	isMark := func(id *syntax.Ident) bool { return id.String() == "Mark" }
	syntax.Walk(e, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Ident:
			found = found || slices.Equal(n.Path, []string{"Mark"}) && x.yields(n)
		case *syntax.OpenDecl:
			found = found || slices.ContainsFunc(n.Names, isMark)
		}
		return !found
	})
	return found
}

// markNames yields the names of the form Page'Place.
func (x *expression) markNames(yield func(string) bool) {
	for name := range x.places.Names() {
		if strings.Contains(name, "'") && !yield(name) {
			return
		}
	}
}

// mark returns CPN Tools' function from an instance and a node to a multiset, which has stamps on a timed place.
func (x *expression) mark(place string) (ml.Native, error) {
	instances, err := x.places.Instances(place)
	if err != nil {
		return ml.Native{}, err
	}
	set := x.checked.Places[instances[0].Index].ColorSet
	token := set.Type
	if set.Timed {
		token = x.checked.Env.TimedOf(token)
	}
	mark := value.Binary(true, func(t *ml.Thread, number, node ml.Value) ml.Value {
		at := slices.IndexFunc(instances, func(i check.Instance) bool { return int64(i.Number) == number.Int() })
		s := x.current
		switch {
		case at < 0:
			return t.Raise(value.Fail, "Mark.%s has no instance %d", place, number.Int())
		case node.Int() == 1 && x.ofRun:
			s = &state{marking: x.net.Initial()}
		case node.Int() == 1:
			s = &state{graph: s.graph}
		case node.Int() != int64(s.node)+1:
			return t.Raise(value.Fail, "Mark.%s takes the node %s, or 1 for the initial marking", place, x.node)
		}
		var list value.ListBuilder
		for _, token := range s.tokens(instances[at].Index) {
			color := inside.Value(token.Value).Raw()
			if set.Timed {
				color = value.Tuple(color, x.checked.TimeValue(token.Stamp))
			}
			list.AddRun(color, token.Count)
		}
		return list.List()
	})
	return ml.Native{Type: ml.FuncOf(ml.Int, ml.FuncOf(ml.Int, ml.ListOf(token))), Value: mark}, nil
}
