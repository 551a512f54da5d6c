package draw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cpnx/cpnx/draw/internal/viewer"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/replay"
)

// findingsOfLog ties each violation to the step that puts the number of its entry on the place of violations. One
// that no step does stands at the end.
func findingsOfLog(trace *engine.Trace, violations []replay.Violation) (findings []viewer.Finding) {
	if len(violations) == 0 {
		return nil
	}
	steps := map[string][]int{}
	for i, step := range trace.Steps {
		for _, token := range step.Produced {
			if token.Place.Instances[0].Node.Name == httpmap.ViolationsPlace {
				steps[token.Value.String()] = append(steps[token.Value.String()], i+1)
			}
		}
	}
	for _, v := range violations {
		f := viewer.Finding{
			Step:  len(trace.Steps),
			Title: fmt.Sprintf("%d, %s: %s", v.Status, v.Outcome, v.Request),
			Brief: fmt.Sprintf("entry %d, %s, by %s", v.Entry, v.Kind, cmp.Or(v.Address, v.Client)),
			Text:  fmt.Sprintf("%s (entry %d, at %s:%d)", v, v.Entry, filepath.Base(v.Log), v.Line),
		}
		if entry := fmt.Sprint(v.Entry); len(steps[entry]) > 0 {
			f.Step = steps[entry][0]
			steps[entry] = steps[entry][min(1, len(steps[entry])-1):] // under a policy, an entry may offend twice
		}
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b viewer.Finding) int { return cmp.Compare(a.Step, b.Step) })
	return findings
}

// findingsOfAttack lists the steps at which an attack goes wrong, and the violation at its end.
func findingsOfAttack(diagram *ibpf.Diagram) (findings []viewer.Finding) {
	for i, step := range diagram.Steps {
		for _, remark := range step.Remarks {
			findings = append(findings, viewer.Finding{Step: i + 1, Title: step.Step, Brief: remark, Text: remark})
		}
	}
	for _, problem := range diagram.Problems {
		findings = append(findings, viewer.Finding{
			Step: len(diagram.Steps), Title: "Violation", Brief: problem, Text: "Violation: " + problem,
		})
	}
	return findings
}
