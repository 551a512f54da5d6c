package ml

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/colorset"
	"github.com/cpnx/cpnx/internal/ml/eval"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Declare checks and runs the declarations in a text, and returns the faults of those that fail.
// The names that these would have bound are broken: using one is an error that gives the reason.
func (e *Env) Declare(text string) (faults []*Error) {
	decls, err := e.Parser().Decls(text)
	parsed := 0
	for _, d := range decls {
		parsed, e.fixity = d.Range().End, e.fixity.After(d)
		if use, ok := d.(*syntax.UseDecl); ok {
			faults = append(faults, e.use(use)...)
		} else if err := e.declare(d); err != nil {
			fault := e.explain(d.Range(), err).at(d.Range())
			e.breakNames(namesOf(d), fault)
			faults = append(faults, fault)
		}
	}
	if err != nil {
		fault := e.explain(syntax.Span{}, err)
		e.breakNames(guessNames(text[parsed:]), fault)
		faults = append(faults, fault)
	}
	return faults
}

func (e *Env) declare(d syntax.Decl) error {
	switch d := d.(type) {
	case *syntax.ColorSetDecl:
		return e.declareColorSet(d)
	case *syntax.VarDecl:
		return e.declareVariables(d)
	case *syntax.GlobrefDecl:
		cell := &syntax.Apply{Span: d.Value.Range(), Func: &syntax.Ident{Span: d.Span, Name: "ref"}, Arg: d.Value}
		val := &syntax.ValDecl{Span: d.Span, Bindings: []syntax.Rule{{Pattern: d.Name, Body: cell}}}
		return e.declareOverridden(val)
	case *syntax.ValDecl:
		return e.declareOverridden(d)
	}
	return e.declareML(d)
}

func (e *Env) declareML(d syntax.Decl) error {
	e.mutex.Lock()
	bound, steps, err := types.CheckDecl(e.top, d, types.User)
	e.mutex.Unlock()
	if err != nil {
		return err
	}
	err = eval.Declare(e.thread, steps)
	for _, step := range steps {
		if step.Expansive {
			e.noteStores(step.Info, step.Decl)
		}
	}
	if err != nil {
		return err
	}
	e.top.Merge(bound)
	return nil
}

// declareOverridden declares a val, with the expressions that the options give for its names.
func (e *Env) declareOverridden(d *syntax.ValDecl) error {
	var setting string
	var err error
	for i, b := range d.Bindings {
		id, named := syntax.BarePattern(b.Pattern).(*syntax.Ident)
		if !named || err != nil {
			continue
		}
		if text, ok := e.options.Overrides[id.Name]; ok {
			e.overridden[id.Name], setting = true, id.Name+"="+text
			d.Bindings[i].Body, err = e.override(b.Body, text)
		}
	}
	if err == nil {
		err = e.declareML(d)
	}
	if err != nil && setting != "" {
		return e.explain(d.Span, err).within(d.Span, "with --set %s", setting)
	}
	return err
}

// override returns what takes the place of a declaration's expression.
func (e *Env) override(declared syntax.Expr, text string) (syntax.Expr, error) {
	given, err := e.Parser().Expr(text)
	if err != nil {
		return nil, err
	}
	if cell, applied := syntax.Bare(declared).(*syntax.Apply); applied {
		if id, named := cell.Func.(*syntax.Ident); named && id.String() == "ref" && !e.isReference(given) {
			cell.Arg = given
			return declared, nil
		}
	}
	return given, nil
}

func (e *Env) isReference(expr syntax.Expr) bool {
	info, err := e.checkConstant(expr, nil)
	return err == nil && info.Types[expr].Is(types.RefCon)
}

func (e *Env) checkConstant(expr syntax.Expr, want Type) (*types.Info, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return types.CheckExpr(e.top, expr, want)
}

// constant evaluates an expression in a declaration.
func (e *Env) constant(expr syntax.Expr, want Type) (Value, error) {
	info, err := e.checkConstant(expr, want)
	if err != nil {
		return value.Unit, err
	}
	e.noteStores(info, expr)
	v, err := eval.Compile(info, expr, nil).Eval(e.thread, nil)
	if err != nil {
		return v, e.explain(expr.Range(), err).at(expr.Range())
	}
	return v, nil
}

// predicateEffects returns those of calling a subset's predicate, which has passed [Env.constant].
func (e *Env) predicateEffects(predicate syntax.Expr, of Type) Effects {
	info, _ := e.checkConstant(predicate, of)
	switch syntax.Bare(predicate).(type) {
	case *syntax.Fn, *syntax.Ident:
		return info.Effects(predicate)
	}
	return info.Effects(predicate).OfResult()
}

func (e *Env) newColorSet(d *syntax.ColorSetDecl) (*ColorSet, *types.Scope, error) {
	return colorset.Declare(d, colorset.Context{
		Time: e.library.Time, Lookup: e.lookupSet, Evaluate: e.constant, MaxDepth: e.options.MaxDepth,
		PredicateEffects: e.predicateEffects,
		// A subset is enumerated when first needed, which may be long after the declarations' context has ended.
		NewThread: func() *Thread { return e.NewThread(context.Background()) },
	})
}

func (e *Env) declareColorSet(d *syntax.ColorSetDecl) error {
	set, bound, err := e.newColorSet(d)
	if err != nil {
		return err
	}
	e.top.Merge(bound)
	e.top.DefineStructure(set.Name, e.library.Structure(set))
	if set.Timed {
		times, _, _ := e.newColorSet(&syntax.ColorSetDecl{Name: &syntax.Ident{Name: "time"}, Form: syntax.TimeForm})
		e.top.DefineType(set.Name+"'timed", &types.TypeName{Type: e.TimedOf(set.Type)})
		e.top.DefineStructure(set.Name+"'timed", e.library.TimedStructure(set, times))
	}
	e.colorSets[set.Name], e.declaredSets = set, append(e.declaredSets, set)
	return nil
}

func (e *Env) declareVariables(d *syntax.VarDecl) error {
	set, err := e.lookupSet(d.ColorSet)
	if err != nil {
		return err
	}
	for _, id := range d.Names {
		v := &Variable{Name: id.Name, Type: set.Type, ColorSet: set}
		e.variables[v.Name] = v
		e.inscriptions.Define(v.Name, v.symbol())
	}
	return nil
}

// maxUses bounds the files that are loaded, since a few that each use the next twice make exponentially many.
const maxUses = 1000

// use declares what a file holds. Its faults are placed at the use declaration, and name their place in the file.
func (e *Env) use(d *syntax.UseDecl) []*Error {
	path, err := e.constant(d.Path, types.String)
	if err != nil {
		e.unread = "a file that the model uses"
		return []*Error{e.explain(d.Span, err)}
	}
	name := path.Str()
	text, err := e.readSource(name)
	e.loaded++
	if slices.Contains(e.loading, name) {
		err = fmt.Errorf("it uses itself")
	} else if e.loaded > maxUses {
		err = fmt.Errorf("more than %d files are used", maxUses)
	}
	if err != nil {
		e.unread = fmt.Sprintf("%q", name)
		return []*Error{{Span: d.Path.Range(), Kind: Raised, Message: fmt.Sprintf("cannot use %q: %v", name, err)}}
	}
	e.loading = append(e.loading, name)
	faults := e.Declare(text)
	e.loading = e.loading[:len(e.loading)-1]
	for i, fault := range faults {
		line, column := syntax.LineColumn(text, fault.Start)
		faults[i] = fault.within(d.Span, "in %q, line %d, column %d", name, line, column)
	}
	return faults
}
