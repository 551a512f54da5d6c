package core

import (
	"context"
	"fmt"

	"github.com/cpnx/cpnx/internal/ml"
)

// ColorSet is a colour set of one net. engine.ColorSet converts to and from it.
type ColorSet struct {
	raw *ml.ColorSet
	net *Net
}

// Wrap returns the one [ColorSet] for a colour set of the net, or nil for nil.
func (n *Net) Wrap(set *ml.ColorSet) *ColorSet {
	if set == nil {
		return nil
	}
	wrapped, ok := n.colorSets.Load(set)
	if !ok {
		wrapped, _ = n.colorSets.LoadOrStore(set, &ColorSet{set, n})
	}
	return wrapped.(*ColorSet)
}

// Raw returns the colour set as ML knows it.
func (c *ColorSet) Raw() *ml.ColorSet { return c.raw }

// Net returns the net that declares the colour set.
func (c *ColorSet) Net() *Net { return c.net }

// Make returns raw, which must have the colour set's type, as a member of the set. It fails if it is none.
func (c *ColorSet) Make(raw ml.Value) (Value, error) {
	if !c.raw.Restricted() {
		return Value{raw, c}, nil
	}
	thread, ok := c.net.threads.Get().(*ml.Thread)
	if !ok {
		thread = c.net.Checked.Env.NewThread(context.Background()) // the step budget bounds a subset's predicate
	}
	defer c.net.threads.Put(thread)
	switch legal, err := c.raw.Legal(thread, raw); {
	case err != nil:
		return Value{}, err
	case !legal:
		return Value{}, fmt.Errorf("the value %s is not in the colour set %s", brief(c.raw.Format(raw)), c.raw.Name)
	}
	return Value{raw, c}, nil
}

// Admit returns v as a member of the colour set, or fails if it is none.
func (c *ColorSet) Admit(v Value) (Value, error) {
	switch {
	case v.set == c:
		return v, nil
	case v.set == nil:
		return v, fmt.Errorf("a value of the colour set %s is missing", c.raw.Name)
	case !ml.SameType(v.set.raw.Type, c.raw.Type):
		return Value{}, fmt.Errorf("the value %s of %s does not have the type of the colour set %s",
			brief(v.set.raw.Format(v.raw)), v.set.raw.Name, c.raw.Name)
	}
	return c.Make(v.raw)
}

// Value is a colour with its colour set. The zero Value is no colour. engine.Value converts to and from it.
type Value struct {
	raw ml.Value
	set *ColorSet
}

// NewValue pairs a colour with a colour set that it is known to be in.
func NewValue(raw ml.Value, set *ColorSet) Value { return Value{raw, set} }

// Raw returns the colour.
func (v Value) Raw() ml.Value { return v.raw }

// Set returns the colour set, or nil for the zero Value.
func (v Value) Set() *ColorSet { return v.set }
