package core

import (
	"slices"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// matcher is a pattern compiled for one step of a plan, where it is known which variables are bound.
type matcher struct {
	root node
	// before fills the scratch slots that the pattern compares with.
	before []computed
	// after lists the parts that can be checked only once the pattern's own variables are bound.
	after []computed
	// ranges are the new variables that may get a value outside their colour set.
	ranges []*check.Variable
	// keyParts has a bit for each part of a tuple whose value is known before the match.
	keyParts uint64
}

func (x *matcher) evaluatesNothing() bool { return len(x.before)+len(x.after)+len(x.ranges) == 0 }

type computed struct {
	slot int
	expr *check.Expr
}

type nodeKind uint8

const (
	bindNode nodeKind = iota
	sameNode
	tupleNode
	constructorNode
	consNode
)

type node struct {
	kind  nodeKind
	slot  int
	con   *ml.Constructor
	parts []node
}

type matcherBuilder struct {
	*matcher
	rule        *rule
	before, now mask
	slots       *int
}

// newMatcher compiles the pattern of s. It marks the new variables in bound, and takes scratch slots from slots.
func newMatcher(r *rule, s *step, bound mask, slots *int) *matcher {
	b := &matcherBuilder{&matcher{}, r, s.bound, bound, slots}
	b.root = b.compile(s.Pattern)
	for i, part := range s.Pattern.Parts {
		if b.root.kind == tupleNode && b.known(part) {
			b.keyParts |= 1 << i
		}
	}
	return b.matcher
}

func (b *matcherBuilder) known(p *check.Pattern) bool {
	return !slices.ContainsFunc(p.Expr.Vars, func(slot int) bool { return b.before[slot] == 0 })
}

func (b *matcherBuilder) scratch(list *[]computed, e *check.Expr) int {
	*list = append(*list, computed{*b.slots, e})
	*b.slots++
	return *b.slots - 1
}

func (b *matcherBuilder) compile(p *check.Pattern) node {
	switch {
	case p.Kind == check.Var && b.now[p.Slot] == 1:
		return node{kind: sameNode, slot: p.Slot}
	case p.Kind == check.Var:
		b.now[p.Slot] = 1
		if v := b.rule.Variables[p.Slot]; v.ColorSet.Restricted() && v.ColorSet != p.ColorSet {
			b.ranges = append(b.ranges, v)
		}
		return node{kind: bindNode, slot: p.Slot}
	case b.known(p):
		return node{kind: sameNode, slot: b.scratch(&b.matcher.before, p.Expr)}
	case p.Kind == check.Computed:
		return node{kind: bindNode, slot: b.scratch(&b.after, p.Expr)}
	}
	n := node{kind: tupleNode}
	switch p.Kind {
	case check.Constructor:
		n.kind, n.con = constructorNode, p.Con
	case check.Cons:
		n.kind = consNode
	}
	for _, part := range p.Parts {
		n.parts = append(n.parts, b.compile(part))
	}
	return n
}

func (n *node) match(v ml.Value, frame []ml.Value) bool {
	switch n.kind {
	case bindNode:
		frame[n.slot] = v
	case sameNode:
		return value.Equal(frame[n.slot], v)
	case tupleNode:
		for i := range n.parts {
			if !n.parts[i].match(v.Field(i), frame) {
				return false
			}
		}
	case constructorNode:
		arg, ok := n.con.Match(v)
		return ok && n.parts[0].match(arg, frame)
	case consNode:
		return !v.IsNil() && n.parts[0].match(v.Head(), frame) && n.parts[1].match(v.Tail(), frame)
	}
	return true
}

// prepare computes the parts of a pattern that are known before it is matched.
func (m *Machine) prepare(x *matcher) (err error) {
	for _, c := range x.before {
		if m.frame[c.slot], err = c.expr.Eval(m.Thread, m.frame); err != nil {
			break
		}
	}
	return err
}

// matches binds the variables of a prepared pattern to the parts of v.
func (m *Machine) matches(x *matcher, v ml.Value) (bool, error) {
	if !x.root.match(v, m.frame) {
		return false, nil
	}
	for _, variable := range x.ranges {
		if legal, err := variable.ColorSet.Legal(m.Thread, m.frame[variable.Slot]); !legal {
			return false, err
		}
	}
	for _, c := range x.after {
		if want, err := c.expr.Eval(m.Thread, m.frame); err != nil || !value.Equal(want, m.frame[c.slot]) {
			return false, err
		}
	}
	return true, nil
}
