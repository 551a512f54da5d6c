// Package termgen turns CPN ML into PNML's sorts and terms.
//
// An expression is first expanded: functions are inlined and patterns matched, which leaves a tree of operators and
// conditionals. That tree is then translated for the sort that its place asks for. A part for which the standard has
// no operator is evaluated instead, for each value of its variables.
package termgen

import (
	"context"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/term"
)

// Symbol is what an ML name was in the PNML file that it came from.
type Symbol struct {
	ID, Name string
	// Kind is the tag of its declaration or sort, where the ML does not tell it.
	Kind string
	// Divides names the colour set that a partition divides.
	Divides string
	// Unedited says that the declaration's text is still what import made.
	Unedited bool
}

// Place is the sort of a place, and its initial marking if it has one.
type Place struct {
	Sort    *term.Sort
	Marking *term.Term
}

// sorts declares the sorts and variables of a net as they are first used, and spells their constants.
type sorts struct {
	budget
	recorded  map[string]Symbol
	symmetric bool

	integers, strings, booleans *colors
	colorSets                   map[*ml.ColorSet]*colors
	declared                    map[*ml.Variable]*variable
	variables                   map[*term.Decl]*variable
	fillers                     map[*colors]*term.Term
	// decls are the sorts and variables so far, each after those that it needs.
	decls term.Declarations
}

// expander turns ML expressions into nodes. It knows the net's declarations, and makes no term for an expression.
type expander struct {
	*sorts
	env     *ml.Env
	globals map[string]*global
}

// translator turns nodes into terms, and evaluates those that have no operator. It knows no declaration's text.
type translator struct {
	*sorts
	thread     *ml.Thread
	compiler   *ml.Env
	mostRows   int
	parameters map[*term.Decl][]*colors
	programs   map[syntax.Expr]*program
	// pins is set while the arcs of a symmetric net are translated for one binding of some variables.
	pins *pins
}

// generator takes the declarations and inscriptions of a net through both steps.
type generator struct {
	*sorts
	*expander
	*translator
	ctx          context.Context
	net          *check.Net
	inscriptions map[inscriptionKey]*term.Term
	diagnostics  cpn.Diagnostics
}

func newGenerator(ctx context.Context, net *check.Net, limits cpn.Limits, recorded map[string]Symbol) *generator {
	const aroundTerm = 20
	shared := &sorts{
		budget:    budget{deepest: (limits.OrDefaults().Nesting - aroundTerm) / 2},
		recorded:  recorded,
		integers:  builtIn("int", integerKind, term.Integer, ml.Int),
		strings:   builtIn("string", stringKind, term.String, types.String),
		booleans:  builtIn("bool", booleanKind, term.Bool, ml.Bool),
		colorSets: map[*ml.ColorSet]*colors{}, declared: map[*ml.Variable]*variable{},
		variables: map[*term.Decl]*variable{}, fillers: map[*colors]*term.Term{},
	}
	return &generator{
		sorts:    shared,
		expander: &expander{sorts: shared, env: net.Env, globals: map[string]*global{}},
		translator: &translator{
			sorts: shared, thread: net.Env.NewThread(ctx), compiler: net.Env, mostRows: mostHighLevelRows,
			parameters: map[*term.Decl][]*colors{}, programs: map[syntax.Expr]*program{},
		},
		ctx: ctx, net: net, inscriptions: map[inscriptionKey]*term.Term{},
	}
}
