package ltl

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// habit is how a hunt chooses when it has no goal to go for.
type habit uint8

const (
	evenly     habit = iota
	byRank           // a fixed priority starves most of the net, so that cycles close soon
	byPosition       // like parts of a net then act alike
	newest           // follows one token round
	oldest           // moves all tokens in step
)

// pursuit is how a hunt goes for a goal.
type pursuit uint8

const (
	never     pursuit = iota
	greedily          // by the distance after each move
	backwards         // from the goal to what would bring it about
)

// few is the number of moves that are cheap to list.
const few = 48

// guide chooses the move that a hunt tries first at each node.
type guide struct {
	net    *ptnet.Net
	random *rand.Rand
	search *search
	// pt is nil for a coloured net.
	pt *space.PT

	habit   habit
	pursuit pursuit
	// A move is repeated up to so many times, and one in noise is chosen evenly, unless that is 0.
	repeats, noise int
	// patience is the depth up to which the automaton stays where it is, if it can.
	patience int
	samples  int
	salt     uint64
	// goals has for each phase what would lead on from it.
	goals map[int32]*logic.Formula

	repeated int
	// unlisted counts the steps until the moves are listed again, after they were too many.
	unlisted int
	moves    []space.Move
	// agenda has transitions that were given a token, the newest last.
	agenda []int32
	chase  chase
}

func newGuide(net *ptnet.Net) *guide {
	return &guide{net: net, random: rand.New(rand.NewPCG(1, 2)), goals: map[int32]*logic.Formula{}}
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// begin draws the ways of a hunt.
func (g *guide) begin(s *search, round int) {
	g.search = s
	g.pt, _ = s.space.(*space.PT)
	g.habit = oneOf(g.random, evenly, byRank, byRank, byPosition, newest, newest, oldest)
	g.pursuit = oneOf(g.random, never, never, greedily, backwards, backwards)
	g.repeats = oneOf(g.random, 0, 0, 0, 16, math.MaxInt)
	g.noise = oneOf(g.random, 0, 0, 4, 64, 1024)
	g.patience = oneOf(g.random, 0, 0, 0, g.random.IntN(1<<g.random.IntN(12)), math.MaxInt)
	g.samples = oneOf(g.random, 4, few, 1024)
	g.salt = g.random.Uint64()
	if round == 1 {
		g.habit, g.pursuit, g.repeats, g.patience = newest, never, 0, 0
	}
	clear(g.goals)
	g.agenda = g.agenda[:0]
	g.chase.plan = g.chase.plan[:0]
}

func (g *guide) lingers(depth int) bool { return depth < g.patience }

// choose is for a marking that is not dead.
func (g *guide) choose(at position, last space.Move) (space.Move, error) {
	if g.pt != nil && last != stay {
		g.note(last)
		if g.repeated < g.repeats && g.enabled(at.state, int32(last)) {
			g.repeated++
			return last, nil
		}
	}
	g.repeated = 0
	if g.noise > 0 && g.random.IntN(g.noise) == 0 {
		return g.anyMove(at.state)
	}
	if move, err := g.pursue(at); move != space.NoMove || err != nil {
		return move, err
	}
	switch {
	case g.habit == byRank:
		return g.best(at.state)
	case g.habit == byPosition && g.pt != nil:
		return g.search.moveFrom(at.state, space.Move(g.salt%uint64(len(g.net.Transitions))))
	}
	for len(g.agenda) > 0 {
		var t int32
		if g.habit == oldest {
			t, g.agenda = g.agenda[0], g.agenda[1:]
		} else {
			t, g.agenda = g.agenda[len(g.agenda)-1], g.agenda[:len(g.agenda)-1]
		}
		if g.enabled(at.state, t) {
			return space.Move(t), nil
		}
	}
	return g.anyMove(at.state)
}

func (g *guide) enabled(state space.State, t int32) bool {
	g.search.meter.Add(3)
	return g.net.Transitions[t].Enabled(g.pt.Marking(state))
}

// note puts some of the transitions that a move may have enabled on the agenda.
func (g *guide) note(move space.Move) {
	const longestAgenda = 1 << 16
	if g.habit != newest && g.habit != oldest {
		return
	}
	if len(g.agenda) > longestAgenda {
		g.agenda = g.agenda[longestAgenda/2:]
	}
	before := len(g.agenda)
	for _, change := range g.pt.Effect(move) {
		if takers := g.pt.Takers(change.Place); change.Count > 0 && len(takers) > 0 {
			first := g.random.IntN(max(len(takers)-few, 0) + 1)
			g.agenda = append(g.agenda, takers[first:min(first+few, len(takers))]...)
		}
	}
	added := g.agenda[before:]
	g.random.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
	g.search.meter.Add(2 * len(added))
}

// list leaves all moves in moves, or reports that there seem to be too many.
func (g *guide) list(state space.State) (listed bool, err error) {
	if g.unlisted > 0 && g.pt != nil {
		g.unlisted--
		return false, nil
	}
	g.moves, err = g.search.space.Moves(g.moves[:0], state)
	g.unlisted = len(g.moves) / few
	return true, err
}

func (g *guide) anyMove(state space.State) (space.Move, error) {
	listed, err := g.list(state)
	switch {
	case err != nil:
		return space.NoMove, err
	case listed:
		return oneOf(g.random, g.moves...), nil
	}
	return g.search.moveFrom(state, oneOf(g.random, g.moves...))
}

// best returns the move of the highest rank. Among too many, it goes by position.
func (g *guide) best(state space.State) (space.Move, error) {
	listed, err := g.list(state)
	if err != nil {
		return space.NoMove, err
	}
	if !listed {
		return g.search.moveFrom(state, space.Move(g.salt%uint64(len(g.net.Transitions))))
	}
	var best space.Move
	var highest uint64
	for _, move := range g.moves {
		high, low := bits.Mul64(uint64(g.search.space.Transition(state, move))^g.salt, 0x9e3779b97f4a7c15)
		if rank := (high ^ low) * 0x9e3779b97f4a7c15; rank >= highest {
			best, highest = move, rank
		}
	}
	return best, nil
}

// pursue returns a move towards the goal of the phase, or none.
func (g *guide) pursue(at position) (space.Move, error) {
	if g.pursuit == never {
		return space.NoMove, nil
	}
	if g.goals[at.phase] == nil {
		g.goals[at.phase] = g.goal(int(at.phase))
	}
	goal := g.goals[at.phase]
	distance, err := g.search.space.Distance(at.state, goal)
	switch {
	case err != nil:
		return space.NoMove, err
	case distance == 0:
		if g.random.IntN(4) == 0 {
			delete(g.goals, at.phase)
		}
		return space.NoMove, nil
	case g.pursuit == backwards && g.pt != nil:
		return g.cause(at.state, goal)
	}
	return g.nearer(at.state, goal, distance)
}

// goal follows some edges that lead on, and asks for what they need all at once, as far as that can be.
func (g *guide) goal(phase int) *logic.Formula {
	a := g.search.claim.automaton
	var goal buchi.Guard
	for ahead, left := oneOf(g.random, 1, 1, 2, 4), 8; ahead > 0 && left > 0; left-- {
		edges := a.States[phase].Edges
		e := oneOf(g.random, edges...)
		g.search.meter.Add(8)
		if e.To == phase && e.PutOff == buchi.All || a.States[e.To].Distance > a.States[phase].Distance {
			e = edges[0]
		}
		if e.Guard != (buchi.Guard{}) {
			ahead--
		}
		goal = buchi.Guard{Yes: goal.Yes | e.Guard.Yes&^goal.No, No: goal.No | e.Guard.No&^goal.Yes}
		phase = e.To
	}
	return a.predicate(goal)
}

// nearer returns the best of some moves if it shortens a distance. If it does not but others lengthen it, it will do.
func (g *guide) nearer(state space.State, goal *logic.Formula, distance int64) (best space.Move, err error) {
	if g.moves, err = g.search.space.Moves(g.moves[:0], state); err != nil {
		return space.NoMove, err
	}
	best = space.NoMove
	least, most := int64(math.MaxInt64), distance
	for i := 0; i < min(g.samples, len(g.moves)) && least >= distance; i++ {
		drawn := i + g.random.IntN(len(g.moves)-i)
		g.moves[i], g.moves[drawn] = g.moves[drawn], g.moves[i]
		after, err := g.search.space.DistanceAfter(state, g.moves[i], goal)
		if err != nil {
			return space.NoMove, err
		}
		if after < least {
			best, least = g.moves[i], after
		}
		most = max(most, after)
	}
	if least == most {
		return space.NoMove, nil
	}
	return best, nil
}
