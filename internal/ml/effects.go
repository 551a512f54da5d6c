package ml

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// A name carries the effects of the code that its declaration names. A function that is assigned to a reference
// later is not among them. So the environment collects the effects of all functions that may have been stored, and
// adds them wherever a reference that can hold a function is within reach.

// noteStores is told of the code that declarations run.
func (e *Env) noteStores(info *types.Info, ran syntax.Node) {
	if effects := e.observable(info.Effects(ran)); effects.StoresCode() {
		e.stored |= info.StoredEffects(ran)
	}
}

func (e *Env) observable(effects Effects) Effects {
	if effects&value.StoredCode != 0 {
		effects |= e.stored
	}
	return effects.Observable()
}

// Effects returns those that evaluating the expression can have, as long as only declarations store functions.
func (c *Checked) Effects() Effects { return c.env.observable(c.info.Effects(c.root)) }

// MembershipEffects returns those of testing whether a value is in a colour set, which calls the predicates of subsets.
func (e *Env) MembershipEffects(set *ColorSet) Effects { return e.observable(set.Effects) }

// NeedsUnsupported reports whether the expression may call a function that is only declared here.
func (c *Checked) NeedsUnsupported() bool { return c.info.Effects(c.root)&value.Unsupported != 0 }

// Homes tells roughly whose references the expression can reach. See [value.Homes].
func (c *Checked) Homes() Effects { return c.info.Effects(c.root) & value.Homes }
