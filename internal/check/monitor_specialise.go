package check

import (
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// CPN Tools' templates name every marking, used or not, and match a binding element to learn which transition has
// fired. That is known beforehand, so most functions come down to one clause's body for each transition instance,
// which reads the variables where they are.

// plainClauses returns the clauses of a declaration of one function with one parameter, or nil.
func plainClauses(d syntax.Decl) []syntax.Clause {
	if d, ok := d.(*syntax.FunDecl); ok && len(d.Funcs) == 1 && len(d.Funcs[0].Clauses[0].Params) == 1 {
		return d.Funcs[0].Clauses
	}
	return nil
}

// patternsOf returns a clause's pattern for each part of the argument, or nil if it takes the parts as one.
func patternsOf(c syntax.Clause, parts int) []syntax.Pattern {
	switch pattern := syntax.BarePattern(c.Params[0]).(type) {
	case *syntax.Wildcard:
		return slices.Repeat([]syntax.Pattern{pattern}, parts)
	case *syntax.TuplePattern:
		if parts != 1 {
			return pattern.Items
		}
	}
	if parts == 1 {
		return c.Params
	}
	return nil
}

// variableIn returns the name that a pattern binds, which is empty for a wildcard. It fails for any other pattern.
func (m *monitorCode) variableIn(pattern syntax.Pattern) (name string, ok bool) {
	switch pattern := syntax.BarePattern(pattern).(type) {
	case *syntax.Wildcard:
		return "", true
	case *syntax.Ident:
		return pattern.Name, m.env.Resolve(pattern).Kind != ml.ConstructorName
	}
	return "", false
}

func mentions(e syntax.Expr, name string) bool {
	return slices.ContainsFunc(syntax.FreeIdents(e), func(id *syntax.Ident) bool { return id.Name == name })
}

// ignores reports whether no clause of a function looks at a part of its argument.
func (m *monitorCode) ignores(f *function, part int) bool {
	return f.clauses != nil && !slices.ContainsFunc(f.clauses, func(c syntax.Clause) bool {
		patterns := patternsOf(c, len(f.parts))
		if patterns == nil {
			return true
		}
		name, ok := m.variableIn(patterns[part])
		return !ok || mentions(c.Body, name)
	})
}

// outcome is what is known of a match before the net runs.
type outcome uint8

const (
	undecided outcome = iota
	matches
	differs
)

// specialiser works out what a function does after one transition instance.
type specialiser struct {
	*monitorCode
	call  *MonitorCall
	frame locals
}

// specialise returns the function as it is for one call, or nil if the clause depends on the values.
func (m *monitorCode) specialise(f *function, call *MonitorCall) *Expr {
	s := &specialiser{monitorCode: m, call: call}
	body := s.choose(f.clauses, f.parts, f.first)
	if body == nil {
		return nil
	}
	body = s.openTemplate(body)
	for _, id := range syntax.FreeIdents(body) {
		if g, ok := m.checker.gaugeNamed(id); ok {
			s.bindGauge(id.Name, g)
		}
	}
	return m.expr(f, body, f.result, s.frame)
}

func (s *specialiser) bindGauge(name string, g Gauge) {
	s.frame = append(s.frame, local{&ml.Variable{Name: name, Type: ml.Int}, g.Slot})
	s.call.Gauges = append(s.call.Gauges, g)
}

// choose returns the body of the clause that applies, and binds its names.
func (s *specialiser) choose(clauses []syntax.Clause, parts []ml.Type, first int) syntax.Expr {
	before := len(s.frame)
	for _, c := range clauses {
		patterns := patternsOf(c, len(parts))
		found := matches
		if len(patterns) != len(parts) {
			found = undecided
		}
		for i := 0; i < len(parts) && found == matches; i++ {
			if found = s.bind(patterns[i], parts[i], first+i); found != matches && first+i == 0 {
				found = s.matchElement(patterns[i])
			}
		}
		if found == matches {
			return c.Body
		}
		s.frame = s.frame[:before]
		if found == undecided {
			break
		}
	}
	return nil
}

func (s *specialiser) bind(pattern syntax.Pattern, t ml.Type, slot int) outcome {
	name, ok := s.variableIn(pattern)
	if !ok {
		return undecided
	}
	s.frame = append(s.frame, local{&ml.Variable{Name: name, Type: t}, slot})
	return matches
}

// matchElement knows the pattern Page'Transition (1, {x, y}).
func (s *specialiser) matchElement(pattern syntax.Pattern) outcome {
	element, ok := syntax.BarePattern(pattern).(*syntax.ConPattern)
	if !ok {
		return undecided
	}
	if s.env.Resolve(element.Con).Constructor != s.call.Element {
		return differs
	}
	patterns := patternsOf(syntax.Clause{Params: []syntax.Pattern{element.Arg}}, 2)
	if patterns == nil {
		return undecided
	}
	switch instance := patterns[0].(type) {
	case *syntax.Wildcard:
	case *syntax.Literal:
		if number, err := strconv.Atoi(instance.Value); err != nil {
			return undecided
		} else if number != s.call.After.Page.Number {
			return differs
		}
	default:
		return undecided
	}
	return s.bindVariables(patterns[1])
}

func (s *specialiser) bindVariables(pattern syntax.Pattern) outcome {
	switch pattern := pattern.(type) {
	case *syntax.Wildcard, *syntax.TuplePattern: // the tuple is (), for no variables
		return matches
	case *syntax.RecordPattern:
		for _, v := range s.call.After.Variables {
			for _, field := range pattern.Fields {
				if field.Label == v.Name &&
					s.bind(field.Value, v.ColorSet.Type, s.checker.MonitorSlots+v.Slot) != matches {
					return undecided
				}
			}
		}
		return matches
	}
	return undecided
}

// openTemplate goes on into "let ... fun f (Page'T (1, {x})) = e | f _ = e' in f bindelem end", if body is that.
func (s *specialiser) openTemplate(body syntax.Expr) syntax.Expr {
	let, ok := body.(*syntax.Let)
	if !ok || len(let.Decls) == 0 || s.call.Element == nil {
		return body
	}
	last := len(let.Decls) - 1
	clauses := plainClauses(let.Decls[last])
	if clauses == nil {
		return body
	}
	name := syntax.Defined(let.Decls[last])[0].Name
	element := s.frame[:min(1, len(s.frame))]
	if len(element) == 0 || element[0].slot != 0 || !isCall(let.Body, name, element[0].Name) {
		return body
	}
	outer := len(s.frame)
	chosen := s.choose(clauses, []ml.Type{element[0].Type}, 0)
	// The declarations come to stand within the names that the clause binds, so they must have none of them.
	rest := &syntax.Let{Decls: let.Decls[:last], Body: &syntax.Tuple{}}
	if chosen == nil || mentions(chosen, name) || !isApart(rest, slices.Concat(element, s.frame[outer:])) {
		s.frame = s.frame[:outer]
		return body
	}
	for len(rest.Decls) > 0 && s.bindAlias(rest.Decls[0]) {
		rest.Decls = rest.Decls[1:]
	}
	if len(rest.Decls) == 0 {
		return chosen
	}
	rest.Span, rest.Body = chosen.Range(), chosen
	return rest
}

// bindAlias takes the place of a declaration that only gives a gauge a name.
func (s *specialiser) bindAlias(d syntax.Decl) bool {
	val, ok := d.(*syntax.ValDecl)
	if !ok || len(val.Bindings) != 1 {
		return false
	}
	name, isVariable := s.variableIn(val.Bindings[0].Pattern)
	g, isGauge := s.checker.gaugeNamed(val.Bindings[0].Body)
	if isVariable && isGauge {
		s.bindGauge(name, g)
	}
	return isVariable && isGauge
}

func isName(e syntax.Expr, name string) bool {
	id, ok := e.(*syntax.Ident)
	return ok && id.String() == name
}

func isCall(e syntax.Expr, function, argument string) bool {
	call, ok := e.(*syntax.Apply)
	return ok && function != argument && isName(call.Func, function) && isName(call.Arg, argument)
}

// isApart reports whether a let has only val and fun declarations, in which none of some names occurs.
func isApart(let *syntax.Let, names locals) bool {
	apart := true
	syntax.Walk(let, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ValDecl, *syntax.FunDecl:
		case syntax.Decl:
			apart = false
		case *syntax.Ident:
			apart = apart && !slices.ContainsFunc(names, func(l local) bool { return l.Name == n.Name })
		}
		return apart
	})
	return apart
}
