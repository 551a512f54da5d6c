package check

import (
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// literalKey is all that the meaning of an inscription without variables depends on.
type literalKey struct {
	text  string
	set   *ml.ColorSet
	as    role
	takes bool
}

// share keeps an inscription for others of the same key, if it is just a number of plain tokens. A place/transition
// net has thousands of these. Nothing can go wrong with them, so no message needs to know where they stand.
func (c *checker) share(key literalKey, in *Inscription) {
	if len(in.Terms) != 1 || in.Timed || in.Effects != 0 {
		return
	}
	term := in.Terms[0]
	if term.Token == nil || term.Restricted() || !isLiteral(term.Token) || term.Count != nil && !isLiteral(term.Count) {
		return
	}
	c.literals[key] = in
}

func isLiteral(e *Expr) bool {
	switch ast := e.AST.(type) {
	case *syntax.Literal:
		return ast.Kind == syntax.Int && e.code == nil
	case *syntax.Tuple:
		return len(ast.Items) == 0 && e.code == nil
	}
	return false
}
