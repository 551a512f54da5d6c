package ctl

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// Live answers questions of liveness group by group, as AG EF. One group allows far smaller stubborn sets than all
// together, and can be shown to die long before a terminal component is complete.
func Live(ctx context.Context, c *task.Case) error {
	each := *c
	each.Questions = nil
	for _, q := range c.Open(task.Live) {
		open := len(q.Groups)
		if open == 0 {
			c.Decide(q, true, nil)
		}
		for _, group := range q.Groups {
			one := q.Derive(nil, func(finding *task.Finding) bool {
				open--
				return !finding.Holds || open == 0
			})
			one.Kind, one.Formula, one.Groups = task.CTL, logic.AG(logic.EF(logic.Enabled(group))), nil
			each.Questions = append(each.Questions, one)
		}
	}
	return Check(ctx, &each)
}
