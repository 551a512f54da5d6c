package diagram

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
)

func TestTheRaceGoesOnWithOneAttemptWhenMemoryIsShort(t *testing.T) {
	net := cycle(4, 200)
	plan, err := newPlan(t.Context(), net)
	if err != nil {
		t.Fatal(err)
	}
	r := &race{ctx: t.Context(), plan: plan, room: 1}
	s, err := r.finish(newPump(net))
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Counter(nil).Size(s.reachable).Int64(); got != 203*202*201/6 || r.started < 2 || len(r.attempts) != 1 {
		t.Errorf("%d of %d attempts are left, and found %d markings", len(r.attempts), r.started, got)
	}
}

func TestAnEndedRaceLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	if _, err := explore(tasktest.Turns(200), cycle(9, 1e6)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines have become %d", before, after)
	}
}
