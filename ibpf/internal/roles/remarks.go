package roles

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// Remarks says, for each step of a trace, what goes wrong there: it tampers with a parameter, keeps a tainted one,
// or is the first to bring two sessions of some participant together.
func (m *Model) Remarks(trace *engine.Trace) [][]string {
	remarks := make([][]string, len(trace.Steps))
	mixed := map[*Participant]bool{}
	for i, step := range trace.Steps {
		remarks[i] = m.tampering(step)
		for _, p := range m.Participants {
			if remark := m.mixUp(step, p); remark != "" && !mixed[p] {
				remarks[i], mixed[p] = append(remarks[i], remark), true
			}
		}
	}
	return remarks
}

// Tainted lists the parameters in a token that are tainted. One without a constructor goes by its place.
func (m *Model) Tainted(token engine.Token) (parameters []string) {
	for _, fact := range m.Facts(token.Value) {
		if fact.Participant == nil && fact.Parameter != "" {
			parameters = append(parameters, fact.Parameter)
		} else if fact.Participant == nil {
			parameters = append(parameters, "token on "+m.PlaceName(token.Place))
		}
	}
	return parameters
}

func (m *Model) tampering(step engine.Step) (remarks []string) {
	var got []string
	for _, token := range step.Consumed {
		got = append(got, m.Tainted(token)...)
	}
	for _, token := range step.Produced {
		for _, parameter := range m.Tainted(token) {
			if !slices.Contains(got, parameter) {
				remarks, got = append(remarks, "tampers with the "+parameter), append(got, parameter)
			}
			if m.isMemory(token.Place) {
				remarks = append(remarks, "keeps the tainted "+parameter)
			}
		}
	}
	return slices.Compact(remarks)
}

// mixUp names two tokens that a step takes although they belong to different sessions of p, if there are any.
func (m *Model) mixUp(step engine.Step, p *Participant) string {
	var session, first string
	for _, token := range step.Consumed {
		for _, fact := range m.Facts(token.Value) {
			if fact.Participant != p || fact.Session == session {
				continue
			}
			source := fmt.Sprintf("%s from %s", token.Value, m.PlaceName(token.Place))
			if m.IsControl(p, token.Place) {
				source = "its own session " + fact.Session
			}
			if session != "" {
				return fmt.Sprintf("mixes up sessions of %s: %s, and %s", p.Name, first, source)
			}
			session, first = fact.Session, source
		}
	}
	return ""
}
