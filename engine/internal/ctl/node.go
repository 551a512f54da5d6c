package ctl

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
)

type kind uint8

const (
	predicate kind = iota
	negation
	conjunction
	disjunction
	next  // some successor has goal
	until // some path has along until it has goal, or if the node is weak, to its end or for ever
)

// node is a subformula, with what is known of it. Equal subformulas are one node.
type node struct {
	id   int
	kind kind
	// formula is that of a predicate, args are the operands of a Boolean node, and along and goal those of a temporal.
	formula     *logic.Formula
	args        []*node
	along, goal *node
	weak        bool

	// lasting says that once the node holds it holds on every way on, and fading that the same goes for its negation.
	lasting, fading bool
	// weight guesses how dear the node is.
	weight int

	verdicts column[verdict]
	searches [2]*search // one for each lane
	// guides steer a search, unless they are nil.
	guides [aims]*logic.Formula
	// needed holds wherever the goal does, and unneeded is its negation.
	needed, unneeded *logic.Formula
	reducer          *stubborn.Reducer
	prepared         bool

	// turn is the operand to ask first, and waiting says that the thorough lane has left one undecided.
	turn    int
	waiting bool
}

// compiler makes the nodes of one question.
type compiler struct {
	nodes map[string]*node
	done  map[*logic.Formula]*node
	// atoms numbers the predicates by their structure.
	atoms   map[string]int
	numbers map[*logic.Formula]int
	yes, no *node
}

func newCompiler() *compiler {
	c := &compiler{
		nodes: map[string]*node{}, done: map[*logic.Formula]*node{},
		atoms: map[string]int{}, numbers: map[*logic.Formula]int{},
	}
	c.yes, c.no = c.predicate(logic.True), c.predicate(logic.False)
	c.yes.lasting, c.yes.fading, c.no.lasting, c.no.fading = true, true, true, true
	return c
}

func (c *compiler) compile(f *logic.Formula) *node {
	if c.done[f] != nil {
		return c.done[f]
	}
	var args []*node
	if !f.IsPredicate() {
		for _, arg := range f.Args {
			args = append(args, c.compile(arg))
		}
	}
	var n *node
	switch {
	case f.IsPredicate():
		n = c.predicate(f)
	case f.Op == logic.OpNot:
		n = c.not(args[0])
	case f.Op == logic.OpAnd:
		n = c.and(args...)
	case f.Op == logic.OpOr:
		n = c.or(args...)
	case f.Op == logic.OpEX:
		n = c.next(args[0])
	case f.Op == logic.OpEU:
		n = c.until(args[0], args[1])
	default:
		n = c.weakUntil(args[0], c.no)
	}
	c.done[f] = n
	return n
}

func keyOf(numbers ...int) []byte {
	var key []byte
	for _, number := range numbers {
		key = binary.AppendVarint(key, int64(number))
	}
	return key
}

// number is the same for predicates that are written alike. Each test in ML is one of a kind.
func (c *compiler) number(p *logic.Formula) int {
	if number, known := c.numbers[p]; known {
		return number
	}
	key := binary.AppendVarint(keyOf(int(p.Op)), p.Limit)
	key = append(key, keyOf(p.Transitions...)...)
	for _, w := range p.Sum {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(w.Place)), w.Count)
	}
	for _, arg := range p.Args {
		key = binary.AppendVarint(key, int64(c.number(arg)))
	}
	number, known := c.atoms[string(key)]
	if !known || p.Op == logic.OpTest {
		number = len(c.numbers)
		c.atoms[string(key)] = number
	}
	c.numbers[p] = number
	return number
}

// share returns the node that is like a new one, which is the new one if there is none.
func (c *compiler) share(n *node, details ...int) *node {
	const heaviest = 1 << 20
	for _, operand := range n.operands() {
		details = append(details, operand.id)
		n.weight = min(n.weight+operand.weight, heaviest)
	}
	key := string(append(keyOf(int(n.kind)), keyOf(details...)...))
	if c.nodes[key] == nil {
		n.id = len(c.nodes)
		c.nodes[key] = n
	}
	return c.nodes[key]
}

func (n *node) operands() []*node {
	switch n.kind {
	case next:
		return []*node{n.goal}
	case until:
		return []*node{n.goal, n.along}
	}
	return n.args
}

func (c *compiler) predicate(p *logic.Formula) *node {
	return c.share(&node{kind: predicate, formula: p}, c.number(p))
}

func (c *compiler) not(n *node) *node {
	switch n.kind {
	case predicate:
		return c.predicate(logic.Not(n.formula))
	case negation:
		return n.args[0]
	case conjunction:
		return c.or(mapped(n.args, c.not)...)
	case disjunction:
		return c.and(mapped(n.args, c.not)...)
	}
	return c.share(&node{kind: negation, args: []*node{n}, lasting: n.fading, fading: n.lasting})
}

func mapped[From, To any](list []From, change func(From) To) []To {
	changed := make([]To, len(list))
	for i, element := range list {
		changed[i] = change(element)
	}
	return changed
}

func (c *compiler) and(args ...*node) *node { return c.join(conjunction, args) }
func (c *compiler) or(args ...*node) *node  { return c.join(disjunction, args) }

// join gathers the predicates among the operands into one, which goes first.
func (c *compiler) join(kind kind, operands []*node) *node {
	combine, neutral, decisive := logic.And, c.yes, c.no
	if kind == disjunction {
		combine, neutral, decisive = logic.Or, c.no, c.yes
	}
	var predicates []*logic.Formula
	var args []*node
	for _, operand := range operands {
		parts := []*node{operand}
		if operand.kind == kind {
			parts = operand.args
		}
		for _, part := range parts {
			if part.kind == predicate {
				predicates = append(predicates, part.formula)
			} else if !slices.Contains(args, part) {
				args = append(args, part)
			}
		}
	}
	first := c.predicate(combine(predicates...))
	if first == decisive || len(args) == 0 {
		return first
	}
	if merged := c.mergeUntil(kind, args); merged != nil {
		return c.join(kind, append(merged, first))
	}
	slices.SortFunc(args, func(a, b *node) int { return cmp.Or(a.weight-b.weight, a.id-b.id) })
	if first != neutral {
		args = slices.Insert(args, 0, first)
	}
	if len(args) == 1 {
		return args[0]
	}
	return c.share(&node{
		kind: kind, args: args,
		lasting: !slices.ContainsFunc(args, func(n *node) bool { return !n.lasting }),
		fading:  !slices.ContainsFunc(args, func(n *node) bool { return !n.fading }),
	})
}
