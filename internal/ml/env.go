package ml

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/textio"
)

// Options say how a model's ML runs. The zero value gives integer time, the default limits and no files.
type Options struct {
	RealTime bool
	// Overrides has expressions to put in place of those of the top-level val and globref declarations of these names.
	// That for a reference, as in val r = ref 1, may also be just its content.
	Overrides map[string]string
	// Seed is for the random draws in declarations.
	Seed uint64
	// Stdout gets what the model prints, unless it is nil.
	Stdout io.Writer
	// Dir is the folder whose files the model may use; AllowFiles lifts that restriction.
	Dir        string
	AllowFiles bool
	// DiscardWrites lets the model's writes succeed without reaching the disk.
	DiscardWrites bool
	// OutputDir, if set, takes the place of the model's output folder, and may always be written.
	OutputDir string
	// MaxSteps bounds one evaluation, and MaxDepth the nesting of text.
	MaxSteps int64
	MaxDepth int
}

// Env holds the declarations of one model. Once they are made, any number of goroutines can use it.
type Env struct {
	options Options
	store   *value.Store
	library *lib.Library
	// thread runs the declarations.
	thread *Thread
	drew   bool
	fixity syntax.Fixity
	// stored has the effects of the functions that declarations may have assigned to references.
	stored Effects

	// mutex guards the scopes, since looking a name up can make a member of a host's structure.
	// Children share it.
	mutex *sync.Mutex
	// top is what declarations see. Inscriptions also see the CPN variables, which hide its names.
	top, inscriptions *types.Scope
	variables         map[string]*Variable
	colorSets         map[string]*ColorSet
	brokenSets        map[string]*Error
	declaredSets      []*ColorSet

	// imported lies between the library and top.
	imported *types.Scope
	isModule bool
	// supplied has the texts that stand for files, by name.
	supplied map[string]string

	overridden map[string]bool
	// loading has the files that are being used, and unread names one that could not be.
	loading []string
	loaded  int
	unread  string
}

// Variable is a name that gets its value from outside an expression: a CPN variable, or one given to [Env.CheckWith].
type Variable struct {
	Name string
	Type Type
	// ColorSet is that of a CPN variable.
	ColorSet *ColorSet
}

// NewEnv returns an environment that holds just the library. Ctx can stop its declarations.
func NewEnv(ctx context.Context, options Options) *Env {
	limits := cpn.Limits{EvalSteps: options.MaxSteps, Nesting: options.MaxDepth}.OrDefaults()
	options.MaxSteps, options.MaxDepth = limits.EvalSteps, limits.Nesting
	e := &Env{
		options: options, variables: map[string]*Variable{}, overridden: map[string]bool{},
		colorSets: map[string]*ColorSet{}, brokenSets: map[string]*Error{}, mutex: new(sync.Mutex),
	}
	e.store = value.NewStore(value.Contents{}, &files.Set{Access: files.Access{
		Opened: textio.Opened(ctx), Protected: textio.Protected(ctx), Output: options.OutputDir,
		Dir: options.Dir, Anywhere: options.AllowFiles, DiscardWrites: options.DiscardWrites, Stdout: options.Stdout,
	}})
	e.library = lib.For(options.RealTime)
	e.imported = types.NewScope(e.library.Scope)
	e.top = types.NewScope(e.imported)
	e.inscriptions = types.NewScope(e.top)
	e.startThread(ctx)
	return e
}

func (e *Env) startThread(ctx context.Context) {
	e.thread = e.NewThread(ctx)
	e.thread.Seed(e.options.Seed)
	e.thread.Draw = func(int64) (int64, bool) {
		e.drew = true
		return 0, false
	}
}

// Drew reports whether a declaration has made a random draw.
func (e *Env) Drew() bool { return e.drew }

// Close completes the files that the model has written.
func (e *Env) Close() error { return e.store.Files.Close() }

// Store returns the references and files of the declarations, which new threads start with.
func (e *Env) Store() *value.Store { return e.store }

// An evaluation may hold so many bytes for each step of its budget, but never less than leastMemory.
const (
	memoryPerStep = 20
	leastMemory   = 64 << 20
)

// maxSteps keeps the sums of limits from overflowing.
const maxSteps = 1 << 56

func limitsFor(steps int64) value.Limits {
	return value.Limits{Steps: steps, Memory: max(steps*memoryPerStep, leastMemory)}
}

// NewThread returns a thread for evaluations, which stop when ctx ends. Its clock stands at zero.
func (e *Env) NewThread(ctx context.Context) *Thread {
	t := value.NewThread(ctx, limitsFor(min(e.options.MaxSteps, maxSteps)))
	t.Store = e.store
	if e.thread != nil {
		t.Host = e.thread.Host
	}
	t.Explain = func(err error) error { return e.explain(syntax.Span{}, err) }
	if e.options.RealTime {
		t.Clock = value.Real(0)
	}
	return t
}

// Parser returns a parser that knows the operators declared so far.
func (e *Env) Parser() syntax.Parser {
	return syntax.Parser{Fixity: e.fixity, MaxDepth: e.options.MaxDepth}
}

// TimeType returns the type of model time.
func (e *Env) TimeType() Type { return e.library.Time }

// TimedOf returns the type of a colour with a time stamp. Its values are pairs of the two.
func (e *Env) TimedOf(color Type) Type { return types.Apply(e.library.Timed, color) }

// Variable returns the CPN variable of a name, or nil.
func (e *Env) Variable(name string) *Variable { return e.variables[name] }

// ColorSet returns the colour set of a name, or says why there is none.
func (e *Env) ColorSet(name string) (*ColorSet, error) {
	set, err := e.lookupSet(&syntax.Ident{Name: name})
	if err != nil {
		return nil, e.explain(syntax.Span{}, err)
	}
	return set, nil
}

func (e *Env) lookupSet(id *syntax.Ident) (*ColorSet, error) {
	if set := e.colorSets[id.Name]; set != nil {
		return set, nil
	}
	if broken := e.brokenSets[id.Name]; broken != nil {
		return nil, &types.Error{Span: id.Span, Message: "the colour set " + id.Name + " cannot be used", Cause: broken}
	}
	return nil, &types.Error{Span: id.Span, Message: fmt.Sprintf("the colour set %s is not declared", id.Name)}
}

// ColorSets returns the colour sets in the order of their declaration, with those that later ones hide.
func (e *Env) ColorSets() []*ColorSet { return slices.Clip(e.declaredSets) }

// UnusedOverrides returns the names in [Options.Overrides] that no declaration has had, sorted.
func (e *Env) UnusedOverrides() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.options.Overrides)), func(name string) bool {
		return e.overridden[name]
	})
}

// NameKind says what a name in an inscription stands for.
type NameKind uint8

// The kinds of name.
const (
	Unknown NameKind = iota // not declared, or broken
	VariableName
	ConstructorName
	Declared // by the model
	Library
)

// Name is what [Env.Resolve] finds.
type Name struct {
	Kind        NameKind
	Constructor *Constructor
}

// Resolve says what a name stands for in an inscription that does not bind it.
func (e *Env) Resolve(id *syntax.Ident) Name {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch symbol, err := e.inscriptions.Lookup(id); {
	case err != nil:
		return Name{}
	case symbol.Constructor != nil:
		return Name{ConstructorName, symbol.Constructor}
	case symbol.Origin == types.NetVariable:
		return Name{Kind: VariableName}
	case symbol.Origin == types.Library:
		return Name{Kind: Library}
	}
	return Name{Kind: Declared}
}

// Evaluate returns the value of an expression without CPN variables, printed as Standard ML prints it.
// Its error is an *[Error].
func (e *Env) Evaluate(ctx context.Context, text string) (string, error) {
	ast, err := e.Parser().Expr(text)
	if err != nil {
		return "", e.explain(syntax.Span{}, err)
	}
	checked, err := e.Check(ast, nil)
	if err != nil {
		return "", err
	}
	if unbound := checked.Variables(); len(unbound) > 0 {
		return "", &Error{Span: ast.Range(), Message: "the CPN variable " + unbound[0].Name + " has no value here"}
	}
	thread := e.NewThread(ctx)
	thread.Seed(^e.options.Seed)
	v, err := checked.Compile(nil).Eval(thread, nil)
	if err != nil {
		return "", e.explain(syntax.Span{}, err).at(ast.Range())
	}
	return e.show(thread, v, checked.Type())
}
