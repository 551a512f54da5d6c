package sysmem

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/cpnx/cpnx/cpn"
)

func TestAClaimWithoutRoomEndsTheContext(t *testing.T) {
	outer, _, release := Watch(t.Context(), Used()+256<<20)
	defer release()
	ctx, _, release := Watch(outer, 0)
	defer release()
	if err := Claim(ctx, 64<<20); err != nil {
		t.Fatal(err)
	}
	err := Claim(ctx, 512<<20)
	if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Limit != Limit(outer) ||
		context.Cause(ctx) != err {
		t.Errorf("the error is %v, and the cause %v", err, context.Cause(ctx))
	}
	if outer.Err() != nil {
		t.Error("the enclosing watch has ended too")
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	debug.FreeOSMemory()
	limit := Used() + 64<<20
	runtime.KeepAlive(make([]byte, 256<<20))
	ctx, _, release := Watch(t.Context(), limit)
	defer release()
	if err := Claim(ctx, 8<<20); err != nil {
		t.Error(err)
	}
}

func TestTheCollectorGetsItsLimitBack(t *testing.T) {
	before := debug.SetMemoryLimit(-1)
	_, _, releaseLow := Watch(t.Context(), 1<<30)
	_, _, releaseHigh := Watch(t.Context(), 4<<30)
	both := debug.SetMemoryLimit(-1)
	releaseLow()
	one := debug.SetMemoryLimit(-1)
	releaseHigh()
	releaseHigh()
	if after := debug.SetMemoryLimit(-1); both > 1<<30 || one <= 1<<30 || one > 4<<30 || after != before {
		t.Errorf("the limits are %d, %d and %d, after %d", both, one, after, before)
	}
}
