package engine

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// FinalMarkings returns, for each final marking that the net declares, the number of tokens on each of [Net.Places].
// One that names a missing place, or contradicts itself, is a [cpn.InvalidError].
func (n *Net) FinalMarkings() ([][]int64, error) {
	declared := n.Source().FinalMarkings
	if len(declared) == 0 {
		return nil, nil
	}
	byID := map[string][]*Place{}
	for _, p := range n.places {
		for _, instance := range p.Instances {
			byID[instance.Node.ID] = append(byID[instance.Node.ID], p)
		}
	}
	var markings [][]int64
	for _, marking := range declared {
		counts := make([]int64, len(n.places))
		for _, tokens := range marking {
			if byID[tokens.Place] == nil {
				return nil, finalError("no place has the id %q", tokens.Place)
			}
			for _, p := range byID[tokens.Place] {
				count := int64(tokens.Count)
				if count < 0 || !slices.Contains([]int64{0, count}, counts[p.Index]) {
					return nil, finalError("%s needs one number of tokens, which is not negative", p)
				}
				counts[p.Index] = count
			}
		}
		markings = append(markings, counts)
	}
	return markings, nil
}

func finalError(format string, args ...any) error {
	return cpn.Diagnostics{{
		Severity: cpn.Error, Code: "final-marking", Where: cpn.Location{Node: "final marking"},
		Message: fmt.Sprintf(format, args...),
	}}.Err()
}

// IsFinal reports whether the marking is one of [Net.FinalMarkings].
func (m *Marking) IsFinal() bool {
	declared, _ := m.net.FinalMarkings() // a faulty one is never reached
	return slices.ContainsFunc(declared, func(counts []int64) bool {
		return slices.EqualFunc(counts, m.net.places, func(count int64, p *Place) bool { return count == m.Size(p) })
	})
}
