package ctl

import (
	"testing"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestAgreesWithThePlainSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Check, Kinds: []task.Kind{task.CTL}, Questions: 4, Share: 1, Turns: 30})
}
