package termgen

import (
	"errors"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/term"
)

// Any pure expression over a few small variables has a term, whatever functions it calls: the table of its values.

const (
	// A high-level net has its text to fall back on, so its tables stay small.
	mostHighLevelRows = 256
	mostSymmetricRows = 1 << 16
)

// errNoValue says that an expression raises an exception, or gives a value outside its colour set.
var errNoValue = errors.New("it has no value in its colour set")

// result is the value of an expression where a condition on its variables holds.
type result struct {
	when  *term.Term
	value ml.Value
}

// program is a compiled expression, with its variables in the order of their slots.
type program struct {
	code      *ml.Code
	variables []*variable
}

func (tr *translator) compile(e syntax.Expr, want ml.Type) *program {
	if p := tr.programs[e]; p != nil {
		return p
	}
	checked, err := tr.compiler.Check(e, want)
	if err != nil || checked.Effects() != 0 || !tr.spend(e.Range().End-e.Range().Start) {
		tr.fail("it is not a function of the variables alone")
		return nil
	}
	p, slots := &program{}, map[string]int{}
	for _, v := range checked.Variables() {
		slots[v.Name], p.variables = len(p.variables), append(p.variables, tr.variable(v))
	}
	p.code = checked.Compile(func(v *ml.Variable) int { return slots[v.Name] })
	if tr.pins != nil {
		tr.programs[e] = p
	}
	return p
}

// countRows returns the number of bindings of some variables, and fails if they are too many.
func (tr *translator) countRows(variables []*variable) int {
	rows := 1
	for _, v := range variables {
		if size, finite := v.set.set.Size(); !finite || size > int64(tr.mostRows/rows) || tr.domain(v.set) == nil {
			tr.fail("the variable %s has too many values", v.name)
			return 0
		}
		rows *= len(v.set.values)
	}
	return rows
}

// position returns which of its values each variable has in a row. The last changes fastest.
func position(variables []*variable, row int) []int {
	at := make([]int, len(variables))
	for i := len(at) - 1; i >= 0; i-- {
		size := len(variables[i].set.values)
		at[i], row = row%size, row/size
	}
	return at
}

// evaluate returns the distinct values of an expression. The bindings in which it raises an exception have none.
func (tr *translator) evaluate(e syntax.Expr, want ml.Type) []result {
	p := tr.compile(e, want)
	if p == nil {
		return nil
	}
	rows := tr.countRows(p.variables)
	if tr.pins != nil && tr.fault == nil {
		if v, ok := tr.run(p, tr.pins.positions(p.variables)); ok {
			return []result{{always, v}}
		}
		rows = 0
	}
	var results []result
	var members [][]int
	seen := valueIndex{}
	for row := 0; row < rows && tr.fault == nil; row++ {
		if v, ok := tr.run(p, position(p.variables, row)); ok {
			at := seen.intern(v, len(results))
			if at == len(results) {
				results, members = append(results, result{value: v}), append(members, nil)
			}
			members[at] = append(members[at], row)
		}
	}
	if tr.fault == nil && len(results) == 0 {
		tr.fault = errNoValue
	}
	if tr.fault != nil {
		return nil
	}
	for i := range results {
		results[i].when = tr.selection(p.variables, members[i], rows)
	}
	return results
}

func (tr *translator) run(p *program, at []int) (v ml.Value, ok bool) {
	frame := make([]ml.Value, len(at))
	for i, variable := range p.variables {
		frame[i] = variable.set.values[at[i]]
	}
	v, err := p.code.Eval(tr.thread, frame)
	if fault, ok := errors.AsType[*ml.Error](err); ok && fault.Kind != ml.Raised {
		// Evaluating what surrounds it would only reach the same limit again.
		tr.fuel = 0
		tr.fail("%v", err)
	}
	return v, err == nil
}

// selection returns the condition that holds just in the given rows, which are in order, of a table of that size.
func (tr *translator) selection(variables []*variable, rows []int, size int) *term.Term {
	if len(rows) == size {
		return always
	}
	v, block := variables[0], size/len(variables[0].set.values)
	var cases []*term.Term
	for start := 0; start < len(rows); {
		at, end := rows[start]%size/block, start
		for end < len(rows) && rows[end]%size/block == at {
			end++
		}
		cases = append(cases,
			and(tr.equal(tr.use(v), v.set.constantTerms[at]), tr.selection(variables[1:], rows[start:end], block)))
		start = end
	}
	return or(cases...)
}

func (tr *translator) equal(a, b *term.Term) *term.Term {
	if a.Op != term.Tuple || b.Op != term.Tuple {
		return term.New(term.Equality, a, b)
	}
	parts := make([]*term.Term, len(a.Args))
	for i := range parts {
		parts[i] = tr.equal(a.Args[i], b.Args[i])
	}
	return and(parts...)
}
