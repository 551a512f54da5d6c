package yamlio

import "github.com/cpnx/cpnx/cpn"

// Budget bounds the values that a reader visits by following aliases and references, with which a few lines can
// stand for billions.
type Budget struct {
	spent, allowed int64
}

// NewBudget allows as many values as a document of the largest size might come to, were it written out.
func NewBudget(limits cpn.Limits) *Budget {
	const bytesPerValue, least = 256, 10_000
	return &Budget{allowed: max(limits.OrDefaults().InputBytes/bytesPerValue, least)}
}

// Allow adds to the budget.
func (b *Budget) Allow(values int64) { b.allowed += values }

// Spend returns a [cpn.LimitError] once the budget is spent.
func (b *Budget) Spend(values int) error {
	b.spent += int64(values)
	if b.spent > b.allowed {
		return &cpn.LimitError{What: "values from aliases and references", Limit: b.allowed, Flag: "max-input"}
	}
	return nil
}
