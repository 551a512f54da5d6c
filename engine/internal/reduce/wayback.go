package reduce

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// longestPath bounds the steps of a witness, to some hundred megabytes.
const longestPath = 1 << 24

var errTooLong = errors.New("a witness is too long to be replayed")

// sequence is a transition of the original net, or else first and then so many times second.
type sequence struct {
	transition    int
	first, second *sequence
	times, steps  int64
}

func (s *sequence) length() int64 { return max(s.steps, 1) }

func (s *sequence) then(next *sequence, times int64) *sequence {
	return &sequence{first: s, second: next, times: times, steps: s.length() + times*next.length()}
}

func (s *sequence) appendTo(path []int) []int {
	if s.first == nil {
		return append(path, s.transition)
	}
	path = s.first.appendTo(path)
	for range s.times {
		path = s.second.appendTo(path)
	}
	return path
}

// wayBack turns paths of the reduced net into those of the original.
type wayBack struct {
	original, reduced *ptnet.Net
	start, fires      []*sequence
}

// expanding returns the witness for the original net. With toTheEnd, one that ends in a dead marking does so there too.
func (w *wayBack) expanding(witness task.Witness, toTheEnd bool) task.Witness {
	if witness == nil {
		return nil
	}
	return func() (task.Path, error) {
		short, err := witness()
		if err != nil {
			return short, err
		}
		var long task.Path
		for _, s := range w.start {
			long.Transitions = s.appendTo(long.Transitions)
		}
		for i, t := range short.Transitions {
			long.Transitions = w.fires[t].appendTo(long.Transitions)
			if i >= len(short.Transitions)-short.Loop {
				long.Loop += int(w.fires[t].length())
			}
			if len(long.Transitions) > longestPath {
				return task.Path{}, errTooLong
			}
		}
		if toTheEnd && short.Loop == 0 && after(w.reduced, short.Transitions).Dead() {
			long.Transitions, err = w.runOut(long.Transitions)
		}
		return long, err
	}
}

func after(net *ptnet.Net, path []int) *logic.Plain {
	marking := slices.Clone(net.Initial)
	for _, t := range path {
		net.Transitions[t].Fire(marking)
	}
	return &logic.Plain{Net: net, Marking: marking}
}

// runOut fires the transitions that were made to wait. Nothing else can be enabled, and they come to an end.
func (w *wayBack) runOut(path []int) ([]int, error) {
	marking := after(w.original, path).Marking
	for before := -1; before < len(path); {
		before = len(path)
		for t := range w.original.Transitions {
			for arcs := &w.original.Transitions[t]; arcs.Enabled(marking); path = append(path, t) {
				if !arcs.Fire(marking) || len(path) > longestPath {
					return nil, errTooLong
				}
			}
		}
	}
	return path, nil
}
