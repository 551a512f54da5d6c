package cpn

import (
	"cmp"
	"fmt"
)

// Limits bound the work that one input can cause. A zero field stands for its default.
type Limits struct {
	// InputBytes bounds the size of a net, specification or design.
	InputBytes int64
	// Nesting bounds the depth of XML, YAML and ML.
	Nesting int
	// Instances bounds the number of page instances.
	Instances int
	// UnfoldedNodes bounds the places and transitions of an unfolded net.
	UnfoldedNodes int
	// EvalSteps bounds one ML evaluation.
	EvalSteps int64
}

// OrDefaults returns the limits with each zero field set to its default.
func (l Limits) OrDefaults() Limits {
	return Limits{
		InputBytes:    cmp.Or(l.InputBytes, 512<<20),
		Nesting:       cmp.Or(l.Nesting, 1000),
		Instances:     cmp.Or(l.Instances, 100_000),
		UnfoldedNodes: cmp.Or(l.UnfoldedNodes, 5_000_000),
		EvalSteps:     cmp.Or(l.EvalSteps, 50_000_000),
	}
}

// LimitError says that work stopped at a limit.
type LimitError struct {
	// What is counted, as in "page instances".
	What  string
	Limit int64
	// Flag is the command-line flag that raises the limit, without dashes.
	Flag string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("limit reached: more than %d %s (raise it with --%s)", e.Limit, e.What, e.Flag)
}
