package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// Violation says how a finished state breaks Definition 6.
type Violation struct {
	// Tainted lists the parameters that are false in a memory place (condition 1).
	Tainted []string
	// Mixed lists the participants of which more than one session is named (condition 2).
	Mixed []string
	// Problems says the same in words, with the places and sessions.
	Problems []string

	finishers []string
}

// Exists reports whether anything is wrong.
func (v Violation) Exists() bool { return len(v.Problems) > 0 }

func (v Violation) sameKind(w Violation) bool {
	return slices.Equal(v.Tainted, w.Tainted) && slices.Equal(v.Mixed, w.Mixed)
}

// holders maps a parameter or a session to the tokens that show it, as in "gross in TpStore".
type holders map[string][]string

func (h holders) add(key, holder string) {
	if !slices.Contains(h[key], holder) {
		h[key] = append(h[key], holder)
	}
}

// judge is Definition 6.
func judge(model *roles.Model, marking *engine.Marking) (v Violation) {
	tainted, sessions := holders{}, map[*roles.Participant]holders{}
	for _, p := range model.Participants {
		sessions[p] = holders{}
	}
	for _, p := range model.Participants {
		for i, place := range slices.Concat(p.Terminal, p.Memory) {
			name := model.PlaceName(place)
			terminal := i < len(p.Terminal)
			unnamed := "the entry"
			if terminal {
				unnamed = "the session"
			}
			for _, token := range marking.Tokens(place) {
				if terminal {
					v.finishers = append(v.finishers, token.Value.String())
				}
				for _, fact := range model.Facts(token.Value) {
					if fact.Participant != nil {
						sessions[fact.Participant].add(fact.Session, cmp.Or(fact.Parameter, unnamed)+" in "+name)
					} else if !terminal {
						tainted.add(cmp.Or(fact.Parameter, name), fmt.Sprintf("%s keeps it in %s", p.Name, name))
					}
				}
			}
		}
	}
	v.Tainted = slices.Sorted(maps.Keys(tainted))
	for _, parameter := range v.Tainted {
		v.Problems = append(v.Problems, fmt.Sprintf("%s is tainted, and %s", parameter, Enumerate(tainted[parameter])))
	}
	for _, p := range model.Participants {
		if len(sessions[p]) > 1 {
			v.Mixed, v.Problems = append(v.Mixed, p.Name), append(v.Problems, disagreement(p.Name, sessions[p]))
		}
	}
	return v
}

func disagreement(participant string, sessions holders) string {
	var sides []string
	for _, session := range slices.Sorted(maps.Keys(sessions)) {
		sides = append(sides, session+" for "+Enumerate(sessions[session]))
	}
	return fmt.Sprintf("the sessions of %s disagree: it is %s", participant, strings.Join(sides, "; but "))
}

// Enumerate joins one or more items as a sentence does.
func Enumerate(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
