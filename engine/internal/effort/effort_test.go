package effort

import (
	"context"
	"math"
	"testing"
)

func TestALimitCountsFromWhenItIsSet(t *testing.T) {
	m := New(t.Context())
	m.Spend(100)
	m.Allow(10)
	if m.Spend(10); m.Over() {
		t.Error("it is over at the limit")
	}
	if m.Spend(1); !m.Over() || m.Err() != nil {
		t.Errorf("it is not over beyond the limit, or has the error %v", m.Err())
	}
	if m.Allow(math.MaxInt64); m.Over() {
		t.Error("the greatest limit overflows")
	}
}

func TestTheEndOfTheContextIsSeenWithinAStride(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := New(ctx)
	m.Spend(1)
	cancel()
	if m.Spend(stride + 1); !m.Over() || m.Err() == nil {
		t.Error("it goes on")
	}
}
