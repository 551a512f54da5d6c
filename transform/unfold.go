package transform

import (
	"context"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/unfold"
)

// Unfold returns a P/T net with the same state space. It is [unfold.Net].
func Unfold(ctx context.Context, net *engine.Net, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	return unfold.Net(ctx, net, limits)
}
