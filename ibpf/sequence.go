package ibpf

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/search"
)

// ErrNotIBPF says that a net has no participants with a channel between them.
var ErrNotIBPF = roles.ErrNone

// Diagram is a trace told as an exchange of messages.
type Diagram struct {
	Participants []string
	// Steps has one entry for each step of the trace.
	Steps []Interaction
	// Problems is as in a [Finding], if the trace ends in a violating state.
	Problems []string
	// Untrusted names the participants that may tamper with what they send.
	Untrusted []string
	// Vulnerability is as in a [Result], if there are problems.
	Vulnerability string
}

// Interaction is one step of one session. Participant and Session are empty where they are not known.
type Interaction struct {
	Participant string    `json:"participant"`
	Session     string    `json:"session"`
	Step        string    `json:"step"`
	Receives    []Message `json:"receives,omitempty"`
	Sends       []Message `json:"sends,omitempty"`
	// Remarks say what goes wrong here: a parameter is tampered with or kept tainted, or sessions are first mixed up.
	Remarks []string `json:"remarks,omitempty"`
}

// Message is what one step puts on a channel, or takes from it.
type Message struct {
	Channel string `json:"channel"`
	From    string `json:"from"`
	To      string `json:"to"`
	// Parameters holds the tokens, such as gross((a1,b1,true)).
	Parameters []string `json:"parameters"`
	Tainted    bool     `json:"tainted,omitempty"`
}

// Sequence tells a trace of a generated, exported or hand-drawn IBPF net as a sequence diagram. For other nets
// the error is [ErrNotIBPF].
func Sequence(net *engine.Net, trace *engine.Trace) (*Diagram, error) {
	model, err := roles.Infer(net, roles.Overrides{})
	if err != nil {
		return nil, err
	}
	diagram := &Diagram{Steps: interactions(model, trace), Problems: search.JudgeEnd(model, trace).Problems}
	for _, p := range model.Participants {
		diagram.Participants = append(diagram.Participants, p.Name)
		if p.Untrusted {
			diagram.Untrusted = append(diagram.Untrusted, p.Name)
		}
	}
	for _, c := range model.Manifest.Configurations {
		if c.Name == model.Manifest.Applied && len(diagram.Problems) > 0 {
			diagram.Vulnerability = c.Vulnerability
		}
	}
	return diagram, nil
}

func interactions(model *roles.Model, trace *engine.Trace) []Interaction {
	list, remarks := make([]Interaction, len(trace.Steps)), model.Remarks(trace)
	for i, step := range trace.Steps {
		list[i].Step, list[i].Remarks = model.StepName(step.Transition), remarks[i]
		owner := model.Owner(step.Transition)
		if owner == nil {
			continue
		}
		list[i].Participant = owner.Name
		isSession := func(t engine.Token) bool { return model.IsControl(owner, t.Place) }
		if at := slices.IndexFunc(step.Consumed, isSession); at >= 0 {
			list[i].Session = step.Consumed[at].Value.String()
		}
		list[i].Receives = messages(model, step.Consumed, func(senders, _ []*roles.Participant) (from, to string) {
			return partner(senders, owner), owner.Name
		})
		list[i].Sends = messages(model, step.Produced, func(_, receivers []*roles.Participant) (from, to string) {
			return owner.Name, partner(receivers, owner)
		})
	}
	return list
}

// partner returns the name of the participant at the other end of a channel.
func partner(candidates []*roles.Participant, of *roles.Participant) string {
	return candidates[max(0, slices.IndexFunc(candidates, func(p *roles.Participant) bool { return p != of }))].Name
}

// chooseEnds picks the two ends of a message among the participants that use its channel.
type chooseEnds func(senders, receivers []*roles.Participant) (from, to string)

func messages(model *roles.Model, tokens []engine.Token, direction chooseEnds) []Message {
	var list []Message
	for _, token := range tokens {
		if !model.IsChannel(token.Place) {
			continue
		}
		channel := model.PlaceName(token.Place)
		i := slices.IndexFunc(list, func(m Message) bool { return m.Channel == channel })
		if i < 0 {
			from, to := direction(model.Ends(token.Place))
			i, list = len(list), append(list, Message{Channel: channel, From: from, To: to})
		}
		list[i].Parameters = append(list[i].Parameters, token.Value.String())
		list[i].Tainted = list[i].Tainted || len(model.Tainted(token)) > 0
	}
	return list
}
