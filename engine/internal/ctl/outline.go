package ctl

import "github.com/cpnx/cpnx/engine/internal/logic"

// outline derives predicates from a node. It gives up on parts once it has looked at many.
type outline struct{ left int }

func newOutline() *outline { return &outline{left: 200} }

// needed holds wherever the node has a value.
func (o *outline) needed(n *node, value bool) *logic.Formula {
	if o.left--; o.left < 0 {
		return logic.True
	}
	switch {
	case n.kind == next:
		return logic.True
	case n.kind != until:
		return boolean(n, value, o.needed)
	case value:
		return logic.Or(o.needed(n.goal, true), o.needed(n.along, true))
	}
	return o.needed(n.goal, false)
}

// likely holds where the node would have a value if the marking never changed.
func (o *outline) likely(n *node, value bool) *logic.Formula {
	if o.left--; o.left < 0 {
		return logic.True
	}
	return o.still(n, value, o.likely)
}

func (o *outline) still(n *node, value bool, operand func(*node, bool) *logic.Formula) *logic.Formula {
	switch {
	case n.kind != next && n.kind != until:
		return boolean(n, value, operand)
	case !n.weak:
		return operand(n.goal, value)
	case value:
		return logic.Or(operand(n.goal, true), operand(n.along, true))
	}
	return logic.And(operand(n.goal, false), operand(n.along, false))
}

// atEnd holds in those dead markings where the node has a value.
func (o *outline) atEnd(n *node, value bool) *logic.Formula {
	if o.left--; o.left < 0 {
		return logic.True
	}
	if n.kind == next {
		return logic.Constant(!value)
	}
	return o.still(n, value, o.atEnd)
}

func boolean(n *node, value bool, operand func(*node, bool) *logic.Formula) *logic.Formula {
	switch {
	case n.kind == predicate && value:
		return n.formula
	case n.kind == predicate:
		return logic.Not(n.formula)
	case n.kind == negation:
		return operand(n.args[0], !value)
	}
	args := mapped(n.args, func(arg *node) *logic.Formula { return operand(arg, value) })
	if n.kind == conjunction == value {
		return logic.And(args...)
	}
	return logic.Or(args...)
}
