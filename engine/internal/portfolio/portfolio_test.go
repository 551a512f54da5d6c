package portfolio

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
)

func always() *Team { return &Team{Needed: func(time.Duration) bool { return true }} }

func spin(calls *atomic.Int64) func(context.Context) error {
	return func(ctx context.Context) error {
		for ctx.Err() == nil {
			calls.Add(1)
		}
		return ctx.Err()
	}
}

func TestSharesFollowTheirWeights(t *testing.T) {
	var heavy, light, alsoLight atomic.Int64
	s := New(t.Context(), 1, true)
	s.Start(&Team{Needed: func(spent time.Duration) bool { return spent < 20*time.Second }},
		Job{Share: "heavy", Weight: 3, Run: spin(&heavy)},
		Job{Share: "light", Weight: 1, Run: spin(&light)}, Job{Share: "light", Weight: 1, Run: spin(&alsoLight)})
	if failures := s.Wait(); len(failures) > 0 {
		t.Fatal(failures)
	}
	if ratio := float64(heavy.Load()) / float64(light.Load()); ratio < 5.8 || ratio > 6.2 {
		t.Errorf("the calls are %d, %d and %d", heavy.Load(), light.Load(), alsoLight.Load())
	}
}

func TestEndlessJobsEndWithTheLastOther(t *testing.T) {
	var calls atomic.Int64
	failure := errors.New("gave up")
	s := New(t.Context(), 2, false)
	s.Start(always(), Job{Share: "walk", Weight: 1, Endless: true, Run: spin(&calls)},
		Job{Share: "search", Weight: 1, Run: func(context.Context) error { return failure }})
	if failures := s.Wait(); len(failures) != 1 || failures[0] != failure {
		t.Errorf("got %v", failures)
	}
}

func TestAJobThatKeepsItsTurnHoldsNobodyUp(t *testing.T) {
	released := make(chan struct{})
	s := New(t.Context(), 1, false)
	s.Start(always(), Job{Share: "deaf", Weight: 1, Run: func(context.Context) error {
		<-released
		return nil
	}}, Job{Share: "other", Weight: 1, Run: func(context.Context) error {
		close(released)
		return nil
	}})
	if failures := s.Wait(); len(failures) > 0 {
		t.Error(failures)
	}
}

func TestAJobWithoutRoomEndsAlone(t *testing.T) {
	ctx, _, release := sysmem.Watch(t.Context(), 1<<30)
	defer release()
	later := errors.New("it did not run")
	s := New(ctx, 1, true)
	s.Start(always(),
		Job{Share: "greedy", Weight: 1, Run: func(ctx context.Context) error { return sysmem.Claim(ctx, 900<<20) }},
		Job{Share: "modest", Weight: 1, Run: func(ctx context.Context) error {
			later = sysmem.Claim(ctx, 10<<20)
			return nil
		}})
	failures := s.Wait()
	if len(failures) != 1 || later != nil {
		t.Fatalf("got %v and %v", failures, later)
	}
	if limit, ok := errors.AsType[*cpn.LimitError](failures[0]); !ok || limit.Limit != 1<<30 {
		t.Errorf("got %v", failures[0])
	}
}
