package query

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
)

// inquiry is what is known about one question, from the breadth-first search and from the other techniques.
type inquiry struct {
	goal
	number int
	// questions are those for the other techniques. A bound has one for the greatest value, and one for the least.
	questions []*task.Question
	settled   atomic.Bool

	answer Answer
	// traceless is an answer that waits for the search to bring its shortest trace.
	traceless *Answer
	// ends has the last findings that limit a bound from above and from below.
	ends [2]atomic.Pointer[task.Finding]
}

func unreadable(reason error) *inquiry {
	in := &inquiry{answer: Answer{Verdict: Unknown, Reason: reason}}
	in.settled.Store(true)
	return in
}

func (p *panel) newInquiry(number int, g goal) *inquiry {
	in := &inquiry{goal: g, number: number, answer: Answer{Verdict: Unknown}}
	pose := func(sum logic.Sum, listen func(task.Finding)) {
		in.questions = append(in.questions, &task.Question{
			Kind: g.kind, Formula: g.formula, Sum: sum, Groups: g.groups, WantsPath: !p.Brief, Listen: listen,
		})
	}
	switch {
	case g.kind == task.Count:
		pose(nil, func(finding task.Finding) { p.hearCounts(in, finding) })
	case g.kind != task.Bound:
		pose(nil, func(finding task.Finding) { p.hearVerdict(in, finding) })
	case g.measure.linear != nil:
		pose(g.measure.linear.sum, func(finding task.Finding) { p.hearBound(in, 0, finding) })
		if !p.Brief {
			pose(g.measure.linear.sum.Times(-1), func(finding task.Finding) { p.hearBound(in, 1, finding) })
		}
	}
	return in
}

func (in *inquiry) isLTL() bool { return in.kind == task.LTL }

// settle gives a question its answer, unless it has one.
func (p *panel) settle(in *inquiry, answer Answer) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if in.settled.Swap(true) {
		return
	}
	in.close()
	p.tell(in, answer)
}

func (p *panel) tell(in *inquiry, answer Answer) {
	in.answer = answer
	if p.Answered != nil {
		p.Answered(in.number, answer)
	}
}

func (in *inquiry) close() {
	for _, q := range in.questions {
		q.Close()
	}
}

// answerFrom returns the technique and the trace of a finding.
func (p *panel) answerFrom(finding task.Finding) Answer {
	answer := Answer{Technique: strings.Join(finding.Techniques, " ")}
	if finding.Witness == nil || p.Brief {
		return answer
	}
	if path, err := finding.Witness(); err == nil { // else the answer stands without it
		answer.Trace = &engine.Trace{Start: p.net.Initial(), Steps: path.Steps}
		answer.Loop = path.Loop
	}
	return answer
}

func (p *panel) hearVerdict(in *inquiry, finding task.Finding) {
	if finding.News != task.Decided {
		return
	}
	answer := p.answerFrom(finding)
	answer.Verdict = verdictOf(finding.Holds)
	target, _ := in.formula.Target()
	p.mutex.Lock()
	waits := p.searching && !p.AnyTrace && !in.isLTL() && (target != nil || answer.Trace == nil) &&
		mayHaveEvidence(in.formula, answer.Verdict)
	if waits {
		in.traceless = &Answer{Verdict: answer.Verdict, Technique: answer.Technique}
	}
	p.mutex.Unlock()
	if waits {
		return
	}
	if in.fires != nil && answer.Trace != nil {
		p.fireOneOf(answer.Trace, in.fires)
	}
	p.settle(in, answer)
}

// fireOneOf adds the step of a transition that is enabled at the end of a trace.
func (p *panel) fireOneOf(trace *engine.Trace, transitions []int) {
	var last *engine.Marking
	for _, last = range trace.Markings() {
	}
	bindings, _ := last.Enabled(p.ctx)
	at := slices.IndexFunc(bindings, func(b engine.Binding) bool {
		return slices.Contains(transitions, b.Transition.Index)
	})
	if at < 0 {
		return
	}
	if step, err := last.Fire(p.ctx, bindings[at]); err == nil {
		trace.Steps = append(slices.Clip(trace.Steps), step)
	}
}

// hearBound takes in a finding about the greatest value of a measure, at end 0, or about its least, at end 1.
func (p *panel) hearBound(in *inquiry, end int, finding task.Finding) {
	switch {
	case finding.News == task.Unbounded:
		p.settle(in, p.unbounded(in, finding))
		return
	case finding.News == task.Attained:
		return
	}
	in.ends[end].Store(&finding)
	most, least := in.ends[0].Load(), in.ends[1].Load()
	if p.Brief {
		least = &task.Finding{News: task.Bounded}
	}
	if p.AnyTrace && most != nil && least != nil && most.News == task.Bounded && least.News == task.Bounded {
		answer := p.answerFrom(*most)
		constant := in.measure.linear.constant
		answer.Verdict, answer.Bound = True, &Range{constant - least.Value, constant + most.Value}
		p.settle(in, answer)
		return
	}
	p.mutex.Lock()
	searched := in.answer // it has a bound only once the search has ended
	p.mutex.Unlock()
	if p.completeBound(in, &searched) {
		p.settle(in, searched)
	}
}

// completeBound makes the answer of the search exact, if what that has found is known to be the limit.
func (p *panel) completeBound(in *inquiry, answer *Answer) bool {
	most, least := in.ends[0].Load(), in.ends[1].Load()
	if p.Brief {
		least = &task.Finding{Value: math.MinInt64 / 2}
	}
	if most == nil || least == nil || answer.Bound == nil {
		return false
	}
	constant := in.measure.linear.constant
	if answer.Bound.Max < constant+most.Value || answer.Bound.Min > constant-least.Value {
		return false
	}
	answer.Verdict, answer.Reason = True, nil
	answer.Technique = strings.Join(task.Both(task.Both([]string{breadthFirst}, most.Techniques), least.Techniques), " ")
	return true
}

// unbounded returns the answer that a count has no end.
func (p *panel) unbounded(in *inquiry, finding task.Finding) Answer {
	answer := p.answerFrom(finding)
	answer.Verdict = False
	if in.measure != nil {
		initial, _ := in.measure.value(logic.NewMarked(p.ctx, p.net.Initial()))
		answer.Bound = &Range{initial, initial}
	}
	answer.Reason = errUnbounded
	if answer.Trace == nil {
		return answer
	}
	proof := &statespace.UnboundedError{}
	gains := make([]int64, len(p.net.Places()))
	for _, step := range answer.Trace.Steps[len(answer.Trace.Steps)-answer.Loop:] {
		proof.Transitions = append(proof.Transitions, step.Transition)
		for _, token := range step.Produced {
			gains[token.Place.Index] += token.Count
		}
		for _, token := range step.Consumed {
			gains[token.Place.Index] -= token.Count
		}
	}
	for _, place := range p.net.Places() {
		if gains[place.Index] > 0 {
			proof.Places = append(proof.Places, place)
		}
	}
	answer.Reason = proof
	return answer
}

func (p *panel) hearCounts(in *inquiry, finding task.Finding) {
	if finding.News == task.Unbounded {
		p.settle(in, p.unbounded(in, finding))
		return
	}
	answer := p.answerFrom(finding)
	answer.Verdict, answer.Counts = True, (*Counts)(&finding.Counts)
	if in.questions[0].Closed() {
		p.settle(in, answer)
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !in.settled.Load() {
		answer.Verdict = Unknown
		p.tell(in, answer)
	}
}
