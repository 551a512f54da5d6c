package buchi

import (
	"fmt"
	"strconv"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// smallPredicate is the most atoms in a predicate that is taken apart, so that the automaton sees what it shares
// with others.
const smallPredicate = 4

// reader turns formulas into terms, and back.
type reader struct {
	*terms
	// apart is the most atoms in a predicate that is taken apart.
	apart        int
	propositions []*logic.Formula
	literals     map[string]term
	done         map[*logic.Formula]term
}

func newReader(apart int) *reader {
	return &reader{terms: newTerms(), apart: apart, literals: map[string]term{}, done: map[*logic.Formula]term{}}
}

func (r *reader) read(f *logic.Formula) term {
	t, known := r.done[f]
	if !known {
		t = r.readAnew(f)
		r.done[f] = t
	}
	return t
}

func (r *reader) readAnew(f *logic.Formula) term {
	if f.IsPredicate() && f.Op != logic.OpNot && !r.takesApart(f) {
		return r.literal(f)
	}
	operands := f.Args
	if predicate, temporal := f.Apart(); predicate != nil && len(f.Args)-len(temporal) > r.apart {
		operands = append(temporal, predicate)
	}
	args := make([]term, len(operands))
	for i, operand := range operands {
		args[i] = r.read(operand)
	}
	switch f.Op {
	case logic.OpNot:
		return args[0].not()
	case logic.OpAnd:
		return r.and(args...)
	case logic.OpOr:
		return r.or(args...)
	case logic.OpNext:
		return r.next(args[0])
	}
	return r.until(args[0], args[1])
}

// takesApart leaves ML alone, since one operand may guard the next.
func (r *reader) takesApart(predicate *logic.Formula) bool {
	atoms := 0
	for part := range predicate.Parts() {
		if part.IsAtom() {
			atoms++
		}
		if part == predicate && part.IsAtom() || part.Op == logic.OpTest || atoms > r.apart {
			return false
		}
	}
	return true
}

func (r *reader) literal(predicate *logic.Formula) term {
	key := string(spell(nil, predicate))
	t, known := r.literals[key]
	if !known {
		t = r.proposition(len(r.propositions))
		r.propositions = append(r.propositions, predicate)
		r.literals[key] = t
		r.literals[string(spell(nil, logic.Not(predicate)))] = t.not()
	}
	return t
}

// spell appends a text that only equal predicates share.
func spell(text []byte, f *logic.Formula) []byte {
	number := func(n int64) { text = append(strconv.AppendInt(text, n, 36), ' ') }
	number(int64(f.Op))
	number(f.Limit)
	for _, w := range f.Sum {
		number(int64(w.Place))
		number(w.Count)
	}
	for _, t := range f.Transitions {
		number(int64(t))
	}
	if f.Op == logic.OpTest {
		text = fmt.Appendf(text, "%p", f)
	}
	for _, arg := range f.Args {
		text = spell(append(text, '('), arg)
	}
	return append(text, ')')
}

func (r *reader) write(t term, written map[term]*logic.Formula) *logic.Formula {
	if t&1 == 1 {
		return logic.Not(r.write(t.not(), written))
	}
	if written[t] != nil {
		return written[t]
	}
	n := r.nodes[t]
	args := make([]*logic.Formula, len(n.args))
	for i, arg := range n.args {
		args[i] = r.write(arg, written)
	}
	switch n.kind {
	case literal:
		written[t] = r.propositions[n.proposition]
	case next:
		written[t] = logic.Next(args[0])
	case until:
		written[t] = logic.Until(args[0], args[1])
	default:
		written[t] = logic.And(args...)
	}
	return written[t]
}

// Rewrite returns a formula that means the same on every run, and is often smaller.
func Rewrite(f *logic.Formula) *logic.Formula {
	r := newReader(smallPredicate)
	return r.write(r.read(f), map[term]*logic.Formula{})
}
