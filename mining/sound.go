package mining

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/unitnet"
	"github.com/cpnx/cpnx/pnml"
)

// Condition is one of those that a sound workflow net meets.
type Condition string

// The conditions.
const (
	WorkflowNet       Condition = "workflow net"        // one source, one sink, and every node on a path between them
	OptionToComplete  Condition = "option to complete"  // one token on the sink, and no other, always stays reachable
	ProperCompletion  Condition = "proper completion"   // no other marking has a token on the sink
	NoDeadTransitions Condition = "no dead transitions" // each transition can fire
	Boundedness       Condition = "boundedness"         // which follows from the others
)

// UnsoundError says how a net breaks a condition.
type UnsoundError struct {
	Condition Condition
	How       string
}

func (e *UnsoundError) Error() string {
	return fmt.Sprintf("broken condition %q: %s", e.Condition, e.How)
}

// SoundnessResult is the answer to whether a net is sound. The Reason of a no is an [*UnsoundError].
type SoundnessResult struct {
	query.Answer
	// Restarted is set if the net's initial marking was replaced by one token on the source.
	Restarted bool
	// Nodes and Arcs count the part of the state space that was built.
	Nodes int
	Arcs  int64
}

func unsound(condition Condition, format string, args ...any) query.Answer {
	return query.Answer{Verdict: query.False, Reason: &UnsoundError{condition, fmt.Sprintf(format, args...)}}
}

// Soundness decides whether a net is a sound workflow net, and names one broken condition if it is not. It sets the
// options Visit, CountOnly and StopUnbounded itself. A limit, or the end of ctx, leaves the answer unknown.
func Soundness(ctx context.Context, net *engine.Net, options statespace.Options) (*SoundnessResult, error) {
	source, sink, fault := workflowEnds(net)
	if fault != "" {
		return &SoundnessResult{Answer: unsound(WorkflowNet, "%s", fault)}, nil
	}
	result := &SoundnessResult{}
	initial := net.Initial()
	if !isAlone(net, source.Index, func(p int) int { return int(initial.Size(net.Places()[p])) }) {
		if !pnml.FitsProM(net.Source()) { // the token's colour, or the other tokens, could matter
			result.Answer = unsound(WorkflowNet, "the initial marking is not one token on the source %s", source)
			return result, nil
		}
		var err error
		if net, err = startedAt(ctx, net, source); err != nil {
			return nil, err
		}
		result.Restarted = true
	}
	s := &soundness{sink: net.Places()[sink.Index]}
	options.Visit = s.visit
	options.CountOnly, options.StopUnbounded = false, true
	g, err := statespace.Explore(ctx, net, options)
	if err != nil {
		return nil, err
	}
	result.Nodes, result.Arcs = g.Nodes(), g.Arcs()
	if result.Answer, err = s.judge(ctx, g); err != nil && ctx.Err() != nil {
		result.Answer = query.Answer{Verdict: query.Unknown, Reason: context.Cause(ctx)}
	} else if err != nil {
		return nil, err
	}
	return result, nil
}

// workflowEnds returns the source and the sink, or else why the net is no workflow net.
func workflowEnds(net *engine.Net) (source, sink *engine.Place, fault string) {
	inputs, outputs := (*engine.Transition).Inputs, (*engine.Transition).Outputs
	sources, sinks := placesWithout(net, outputs), placesWithout(net, inputs)
	if len(sources) != 1 {
		return nil, nil, "it needs one place with no incoming arc, and has " + cmp.Or(names(sources), "none")
	}
	if len(sinks) != 1 {
		return nil, nil, "it needs one place with no outgoing arc, and has " + cmp.Or(names(sinks), "none")
	}
	source, sink = sources[0], sinks[0]
	if missed := offPath(net, source, inputs, outputs); missed != nil {
		return nil, nil, fmt.Sprintf("no path leads from the source %s to %s", source, names(missed))
	}
	if missed := offPath(net, sink, outputs, inputs); missed != nil {
		return nil, nil, fmt.Sprintf("no path leads to the sink %s from %s", sink, names(missed))
	}
	return source, sink, ""
}

// offPath lists the transitions that no path from a place meets. Any other place has an arc from one that it does.
func offPath(
	net *engine.Net, start *engine.Place, before, after func(*engine.Transition) []*engine.Place,
) (missed []*engine.Transition) {
	onward := make([][]*engine.Transition, len(net.Places()))
	for _, t := range net.Transitions() {
		for _, p := range before(t) {
			onward[p.Index] = append(onward[p.Index], t)
		}
	}
	met := make([]bool, len(net.Transitions()))
	pending := []*engine.Place{start}
	for i := 0; i < len(pending); i++ {
		for _, t := range onward[pending[i].Index] {
			if !met[t.Index] {
				met[t.Index] = true
				pending = append(pending, after(t)...)
			}
		}
		onward[pending[i].Index] = nil
	}
	for _, t := range net.Transitions() {
		if !met[t.Index] {
			missed = append(missed, t)
		}
	}
	return missed
}

// isAlone reports whether a marking is one token on the given place.
func isAlone(net *engine.Net, place int, tokens func(place int) int) bool {
	return tokens(place) == 1 && !slices.ContainsFunc(net.Places(), func(p *engine.Place) bool {
		return p.Index != place && tokens(p.Index) > 0
	})
}

// startedAt returns a place/transition net with one token on a place, and no other.
func startedAt(ctx context.Context, net *engine.Net, source *engine.Place) (*engine.Net, error) {
	marked := map[string]bool{}
	for _, instance := range source.Instances {
		marked[instance.Node.ID] = true
	}
	drawn := net.Source().Clone()
	for _, page := range drawn.Pages {
		for _, p := range page.Places {
			p.InitialMarking.Text = ""
			if marked[p.ID] {
				p.InitialMarking.Text = unitnet.Tokens(1)
			}
		}
	}
	started, _, err := engine.Compile(ctx, drawn, engine.Options{})
	return started, err
}

// soundness watches a search for a marking that settles the matter by itself.
type soundness struct {
	sink *engine.Place
	// answer is for the marking at, once there is one.
	answer   query.Answer
	at       statespace.Node
	deadSeen int
}

func (s *soundness) visit(g *statespace.Graph, n statespace.Node) statespace.Verdict {
	s.lookAtDead(g)
	if s.answer.Reason == nil && g.Tokens(n, s.sink.Index) > 0 && !s.isFinal(g, n) {
		s.answer, s.at = unsound(ProperCompletion, "the sink %s gets a token while others are left", s.sink), n
	}
	if s.answer.Reason != nil {
		return statespace.Stop
	}
	return statespace.Expand
}

func (s *soundness) isFinal(g *statespace.Graph, n statespace.Node) bool {
	return isAlone(g.Net(), s.sink.Index, func(place int) int { return g.Tokens(n, place) })
}

func (s *soundness) lookAtDead(g *statespace.Graph) {
	for dead := g.Dead(); s.deadSeen < len(dead) && s.answer.Reason == nil; s.deadSeen++ {
		if !s.isFinal(g, dead[s.deadSeen]) {
			s.answer = unsound(OptionToComplete, "the net can deadlock before it reaches the sink %s", s.sink)
			s.at = dead[s.deadSeen]
		}
	}
}

func (s *soundness) judge(ctx context.Context, g *statespace.Graph) (answer query.Answer, err error) {
	s.lookAtDead(g)
	proof, unbounded := errors.AsType[*statespace.UnboundedError](g.Stopped())
	switch {
	case s.answer.Reason != nil:
	case unbounded:
		s.answer, s.at = unsound(Boundedness, "%v", proof), proof.To
		s.answer.Loop = len(proof.Transitions)
	case !g.Complete():
		return query.Answer{Verdict: query.Unknown, Reason: cmp.Or(g.Stopped(), statespace.ErrStopped)}, nil
	default:
		if err := s.lookForLivelock(ctx, g); err != nil {
			return answer, err
		}
	}
	if s.answer.Reason != nil {
		s.answer.Trace, err = g.TraceContext(ctx, s.at)
		return s.answer, err
	}
	dead, err := g.DeadTransitions()
	if len(dead) > 0 {
		return unsound(NoDeadTransitions, "%s can never fire", names(dead)), err
	}
	return query.Answer{Verdict: query.True}, err
}

// lookForLivelock needs a complete graph whose dead markings are all final.
func (s *soundness) lookForLivelock(ctx context.Context, g *statespace.Graph) error {
	components, err := g.Components(ctx)
	if err != nil {
		return err
	}
	for n := range statespace.Node(g.Nodes()) {
		if c := components.Of(n); components.Terminal(c) && components.Cyclic(c) {
			s.answer = unsound(OptionToComplete, "the net can enter a loop that never reaches the sink %s", s.sink)
			s.at = n
			break
		}
	}
	return nil
}
