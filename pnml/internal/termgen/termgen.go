// Package termgen turns CPN ML into PNML's sorts and terms.
//
// An expression is first expanded: functions are inlined and patterns matched, which leaves a tree of operators and
// conditionals. That tree is then translated for the sort that its place asks for. A part for which the standard has
// no operator is evaluated instead, for each value of its variables.
package termgen

import (
	"context"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/pnml/internal/term"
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

// Bounds on the work for one inscription, which inlining can make exponential.
const (
	fuelPerLabel  = 200_000
	mostConstants = 1_000_000
	largestTerm   = 4_000_000
)

type generator struct {
	ctx       context.Context
	net       *check.Net
	env       *ml.Env
	thread    *ml.Thread
	recorded  map[string]Symbol
	symmetric bool
	mostRows  int
	// deepest bounds the depth of a term, so that the file stays within the limit on nesting.
	deepest int

	globals                     map[string]*global
	integers, strings, booleans *colors
	colorSets                   map[*ml.ColorSet]*colors
	declared                    map[*ml.Variable]*variable
	variables                   map[*term.Decl]*variable
	parameters                  map[*term.Decl][]*colors
	fillers                     map[*colors]*term.Term
	inscriptions                map[inscriptionKey]*term.Term
	// decls are the sorts and variables so far, each after those that it needs.
	decls term.Declarations

	// pins is set while the arcs of a symmetric net are translated for one binding of some variables.
	pins     *pins
	programs map[syntax.Expr]*program

	// The state of one translation. After a fault, results have no meaning.
	fuel, constants int
	fault           error

	diagnostics cpn.Diagnostics
}

func newGenerator(ctx context.Context, net *check.Net, limits cpn.Limits, recorded map[string]Symbol) *generator {
	const aroundTerm = 20
	return &generator{
		ctx: ctx, net: net, env: net.Env, thread: net.Env.NewThread(ctx), recorded: recorded,
		mostRows: mostHighLevelRows, deepest: (limits.OrDefaults().Nesting - aroundTerm) / 2,
		integers: builtIn("int", integerKind, term.Integer, ml.Int),
		strings:  builtIn("string", stringKind, term.String, types.String),
		booleans: builtIn("bool", booleanKind, term.Bool, ml.Bool),
		globals:  map[string]*global{}, colorSets: map[*ml.ColorSet]*colors{}, declared: map[*ml.Variable]*variable{},
		variables: map[*term.Decl]*variable{}, parameters: map[*term.Decl][]*colors{}, fillers: map[*colors]*term.Term{},
		inscriptions: map[inscriptionKey]*term.Term{}, programs: map[syntax.Expr]*program{},
	}
}

func (g *generator) fail(format string, args ...any) {
	if g.fault == nil {
		g.fault = fmt.Errorf(format, args...)
	}
}

func (g *generator) spend(steps int) bool {
	g.fuel -= steps
	return g.fuel >= 0
}

func (g *generator) reset() { g.fuel, g.constants, g.fault = fuelPerLabel, 0, nil }

// translate runs one translation, and checks that its term, whose parts may be shared, is small enough to write.
func (g *generator) translate(build func() *term.Term) (*term.Term, error) {
	g.reset()
	t, size := build(), 0
	var measure func(t *term.Term, depth int)
	measure = func(t *term.Term, depth int) {
		if size++; size > largestTerm || depth > g.deepest {
			g.fail("its term is too large or too deep")
		}
		for i := 0; i < len(t.Args) && g.fault == nil; i++ {
			measure(t.Args[i], depth+1)
		}
	}
	if g.fault == nil {
		measure(t, 0)
	}
	err := g.fault
	if g.reset(); err != nil {
		return nil, err
	}
	return t, nil
}
