package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/spacelib"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Declarations is CPN ML that questions can use. Name says where it comes from, in errors.
type Declarations struct {
	Name, ML string
}

// Using returns a question that also sees these declarations. They come after the net's, and do not change the net.
// Questions of one search that use the same declarations share one run of them.
func (q Question) Using(declarations ...Declarations) Question {
	q.using = slices.Concat(q.using, declarations)
	return q
}

// after returns a compiler that also knows the declarations.
func (c *compiler) after(ctx context.Context, all []Declarations) (*compiler, error) {
	for _, declarations := range all {
		if c.children[declarations] == nil {
			child, err := c.declare(ctx, declarations)
			if err != nil {
				return nil, err
			}
			c.children[declarations] = child
		}
		c = c.children[declarations]
	}
	return c, nil
}

func (c *compiler) declare(ctx context.Context, declarations Declarations) (*compiler, error) {
	child := *c
	child.children = map[Declarations]*compiler{}
	child.env = c.env.Child(ctx)
	child.thread = child.env.NewThread(ctx)
	if child.running == nil {
		child.running = new(*expression)
		child.env.DefineStructure("Mark", spacelib.Mark(c.checked, child.markedForDeclarations))
	}
	faults := child.env.Declare(declarations.ML)
	if len(faults) == 0 {
		return &child, nil
	}
	fault := faults[0]
	if fault.Unwrap() != nil {
		return nil, fmt.Errorf("%s: %w", declarations.Name, fault)
	}
	where := cpn.Location{Part: declarations.Name, Text: declarations.ML}
	where.Line, where.Column = syntax.LineColumn(where.Text, fault.Start)
	return nil, cpn.Diagnostics{{Severity: cpn.Error, Code: fault.Code(), Message: fault.Message, Where: where}}.Err()
}

func (c *compiler) markedForDeclarations(t *ml.Thread, node ml.Value, place int) []engine.Token {
	if *c.running == nil {
		t.Raise(spacelib.IllegalID, "there are no nodes yet, so Mark can stand only within a function")
	}
	return (*c.running).marked(t, node, place)
}
