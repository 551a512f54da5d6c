package statespace

import (
	"errors"
	"math"
	"runtime"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

// A search starts on the interned model, which costs nothing to set up. It pauses when exactly 1, 2, 4, ... nodes are
// expanded, and there decides whether to move to the unfolded one. The decision rests on counts alone, so it is the
// same on every run and for any number of workers. It does not show in the graph.
const (
	// An attempt may make as many nodes as the net has, and more in proportion to the graph so far.
	leastUnfolding, mostUnfolding = 1 << 12, 1 << 16
	// It may do a unit of work for each arc so far, and some more. With infinite colour sets it mostly finds new
	// colours for ever, so it gets little.
	finiteWork, workPerNetNode = 4_000_000, 1000
	infiniteWork               = 60_000
	// If it runs out of either, the graph must grow by this factor before the next.
	unfoldingBackoff = 4
	// The first attempt comes sooner for each so many nodes of the net, since its interned states are that much wider.
	wideNet = 1 << 13
	// Each stage of setting up a net of more nodes leaves tens of megabytes of garbage.
	hugeNet = 1 << 16

	never = math.MaxInt
)

// considerUnfolding is called at a pause, and sets the next.
func (s *search) considerUnfolding() {
	g := s.graph
	s.pause *= 2
	if g.nodes < s.nextUnfold {
		return
	}
	s.collect()
	limits := s.unfoldingLimits()
	pt, err := unfolding.Static(s.ctx, g.net, limits)
	_, tooLarge := errors.AsType[*cpn.LimitError](err)
	if errors.Is(err, unfolding.ErrTooMuchWork) || tooLarge && limits.Nodes < s.netSize()+mostUnfolding {
		s.nextUnfold = g.nodes * unfoldingBackoff
		return
	}
	s.pause = never
	if err != nil {
		return // the net's own faults show when the search reaches them
	}
	s.collect()
	// A bit for every colour can take far more room than the numbers of the few multisets that occur.
	mostWords := 3*s.interned.WordsPerState(g.nodes) + 6
	unfolded, convert := model.NewUnfolded(g.net, pt, s.interned, &g.states, mostWords)
	if unfolded == nil || !s.hasRoomFor(unfolded.Layout().Words) {
		return
	}
	g.states.Recode(unfolded.Layout().Words, convert)
	s.use(unfolded)
	s.interned = nil
}

func (s *search) unfoldingLimits() unfolding.Limits {
	g := s.graph
	size := s.netSize()
	work := int64(infiniteWork)
	if unfolding.Finite(g.net) {
		work = finiteWork + workPerNetNode*int64(size)
	}
	return unfolding.Limits{Nodes: size + min(leastUnfolding+g.nodes/4, mostUnfolding), Work: work + g.arcCount}
}

// collect frees the garbage of one stage for the next, if the net is so large that the collector would wait too long.
func (s *search) collect() {
	if s.netSize() > hugeNet {
		for _, w := range s.workers {
			w.spare = nil
		}
		runtime.GC()
	}
}

func (s *search) netSize() int { return len(s.graph.net.Places()) + len(s.graph.net.Transitions()) }

// hasRoomFor reports whether the stored states may grow to so many words. If not, the search goes on as it is.
func (s *search) hasRoomFor(words int) bool {
	more := words - s.graph.model.Layout().Words
	return more <= 0 || s.guard.Room(8*int64(more)*int64(s.graph.nodes)) == nil
}
