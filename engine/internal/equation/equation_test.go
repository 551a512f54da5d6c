package equation

import (
	"testing"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestReachabilityAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Prove, Kinds: []task.Kind{task.Reach}, Questions: 8, Share: 0.97})
}

func TestBoundsAgreeWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Prove, Kinds: []task.Kind{task.Bound}, Questions: 3, Share: 0.9})
}

func TestSimplifiedCTLKeepsItsVerdict(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Prove, Kinds: []task.Kind{task.CTL}, Questions: 8, Share: 0.7})
}
