package ml

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// Run makes the declarations in a text as a top level does: it ends at the first fault, which breaks no name.
// After each declaration it calls made with the values that it bound. An expression binds "it".
// The error is an *[Error], or that of made.
func (e *Env) Run(ctx context.Context, text string, made func(at syntax.Span, names []string) error) error {
	e.thread.SetContext(ctx)
	decls, err := e.Parser().Decls(text)
	if err != nil {
		return e.explain(syntax.Span{}, err)
	}
	for _, d := range decls {
		e.fixity = e.fixity.After(d)
		if use, ok := d.(*syntax.UseDecl); ok {
			if faults := e.use(use); len(faults) > 0 {
				return faults[0]
			}
		} else if err := e.declare(d); err != nil {
			return e.explain(d.Range(), err).at(d.Range())
		}
		names := slices.DeleteFunc(namesOf(d)["val"], func(name string) bool {
			symbol := e.top.Value(name)
			return symbol == nil || symbol.Constructor != nil
		})
		if err := made(d.Range(), names); err != nil {
			return err
		}
	}
	return nil
}

// Show prints the value and the type of a name that [Env.Run] has bound.
func (e *Env) Show(name string) (value, typ string, err error) {
	symbol := e.top.Value(name)
	value, err = e.show(e.thread, symbol.Value, symbol.Type)
	return value, symbol.Type.String(), err
}

// Seed restarts the random draws of declarations.
func (e *Env) Seed(seed uint64) { e.thread.Seed(seed) }

// Unfinished reports whether a text ends in the middle of a declaration or a comment.
func (e *Env) Unfinished(text string) bool {
	_, err := e.Parser().Decls(text)
	fault, ok := errors.AsType[*syntax.Error](err)
	return ok && (fault.Start == len(text) || strings.HasPrefix(text[fault.Start:], "(*"))
}

// Completions returns the names of values and structures that start with a prefix, sorted. The prefix may be
// qualified. The name of a structure ends in a dot.
func (e *Env) Completions(prefix string) []string {
	path := strings.Split(prefix, ".")
	path = path[:len(path)-1]
	names := e.top.Names(path)
	if len(path) == 0 {
		for name := range e.library.Structures() {
			names = append(names, name+".")
		}
	}
	qualifier := prefix[:strings.LastIndex(prefix, ".")+1]
	var found []string
	for _, name := range names {
		if strings.HasPrefix(qualifier+name, prefix) {
			found = append(found, qualifier+name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Module returns an environment in which a host writes a library of its own. It has the references and files of e, but
// none of its names. It sees the names of the modules that it is made from, without passing them on to [Env.Import].
func (e *Env) Module() *Env {
	module := e.Child(e.thread.Context())
	if !e.isModule {
		module.top = types.NewScope(e.library.Scope)
		module.fixity = syntax.Fixity{}
	}
	module.isModule = true
	module.store = e.store
	module.thread.Store = e.store
	return module
}

// Import adds the names of a module. They hide those that have been declared so far, or else yield to them.
func (e *Env) Import(module *Env, hide bool) {
	if hide {
		e.top.Merge(module.top)
	} else {
		e.imported.Merge(module.top)
	}
}

// SupplyFile makes "use" declare the text in place of any file of that name, in whatever folder.
func (e *Env) SupplyFile(name, text string) {
	if e.supplied == nil {
		e.supplied = map[string]string{}
	}
	e.supplied[name] = text
}

// readSource returns the text that "use" is to declare.
func (e *Env) readSource(path string) (string, error) {
	if text, ok := e.supplied[path[strings.LastIndexAny(path, `/\`)+1:]]; ok {
		return text, nil
	}
	return e.store.Files.Read(path)
}

// Grant lets each later declaration, and the one that is running, take so many steps beyond the limit.
func (e *Env) Grant(steps int64) {
	e.thread.SetLimits(limitsFor(min(e.options.MaxSteps, maxSteps) + steps))
}
