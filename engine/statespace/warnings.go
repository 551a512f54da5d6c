package statespace

import (
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/pins"
)

// Warnings names the transitions that make a net's state space unreliable, because what they do depends on more
// than the marking.
func Warnings(net *engine.Net) cpn.Diagnostics {
	var warnings cpn.Diagnostics
	if inside.Net(net).Checked.Steered {
		warnings = append(warnings, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "statespace-monitors", Fix: "keep the value on a place",
			Message: "the state space is unreliable: it runs no monitors, and the net reads what they keep or assign",
		})
	}
	groups := pins.GroupsOf(net)
	for _, t := range net.Transitions() {
		warn := func(code, message, fix string) {
			warnings = append(warnings, cpn.Diagnostic{
				Severity: cpn.Warning, Code: code, Message: "the state space is unreliable: " + message, Fix: fix,
				Where: t.Page.LocateTransition(t.Node),
			})
		}
		if t.Number > 1 {
			continue
		}
		if groups[t.Index].Random {
			warn("statespace-random",
				"a random function is drawn once for each arc, so other outcomes are missing",
				"choose with a free variable of a small colour set")
		}
		if groups[t.Index].Stateful {
			warn("statespace-reference",
				"references and files are not part of a marking, so the graph depends on the order of the search",
				"keep the value on a place")
		}
	}
	return warnings
}
