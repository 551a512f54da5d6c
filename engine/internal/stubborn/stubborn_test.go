package stubborn

import (
	"testing"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestReachAgreesWithThePlainSearch(t *testing.T) {
	for _, questions := range []int{1, 4} {
		kinds := []task.Kind{task.Reach, task.Reach, task.Bound}
		tasktest.Hold(t, tasktest.Trial{Technique: Reach, Kinds: kinds, Questions: questions, Share: 1, Turns: 20})
	}
}

func TestLiveAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Live, Kinds: []task.Kind{task.Live}, Questions: 2, Share: 1, Turns: 20})
}
