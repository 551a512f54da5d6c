package diagram

import (
	"testing"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
)

func TestAnswersAreThoseOfThePlainSearch(t *testing.T) {
	kinds := []task.Kind{task.Reach, task.Bound, task.CTL, task.CTL, task.Live, task.Count}
	tasktest.Hold(t, tasktest.Trial{Technique: Run, Kinds: kinds, Questions: 12, Share: 1, Turns: 1000})
}
