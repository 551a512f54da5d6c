package tokengame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// selection stands for the bindings of a transition that agree with the given values.
type selection struct {
	transition *engine.Transition
	// given is parallel to the transition's variables. A zero value leaves its variable free.
	given []engine.Value
}

func (s selection) match(b engine.Binding) bool {
	return b.Transition == s.transition && slices.EqualFunc(s.given, b.Values, func(given, bound engine.Value) bool {
		return !given.IsValid() || bound.IsValid() && given.Equal(bound)
	})
}

type selections []selection

func (ss selections) match(b engine.Binding) bool {
	return slices.ContainsFunc(ss, func(s selection) bool { return s.match(b) })
}

// selectBindings reads "TRANSITION [VAR=VALUE ...]". A name can fit several transitions, as in page instances.
func (g *Game) selectBindings(argument string) (selections, error) {
	if argument == "" {
		return nil, errors.New("name a transition")
	}
	var assignments []assignment
	transitions, err := g.net.FindTransitions(argument)
	if err != nil {
		var name string
		name, assignments = splitAssignments(argument)
		if transitions, err = g.net.FindTransitions(name); err != nil {
			return nil, err
		}
	}
	var found selections
	for _, t := range transitions {
		s := selection{t, make([]engine.Value, len(t.Variables))}
		for _, a := range assignments {
			i := t.Variable(a.variable)
			if i < 0 {
				return nil, fmt.Errorf("%s has no variable %s", t, a.variable)
			}
			var err error
			if s.given[i], err = t.Variables[i].ColorSet.Parse(a.value); err != nil {
				return nil, fmt.Errorf("%s: %w", a.variable, err)
			}
		}
		found = append(found, s)
	}
	return found, nil
}

type assignment struct{ variable, value string }

// splitAssignments cuts the text before each "name =" that is outside all brackets and strings.
func splitAssignments(text string) (head string, assignments []assignment) {
	var starts []int
	// ML would read x=~1 as x =~ 1; a value that does not scan is refused later
	tokens, _ := syntax.Scan(strings.ReplaceAll(text, "=~", "=0"))
	depth := 0
	for i, token := range tokens {
		switch token.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "=":
			if depth == 0 && i > 0 {
				starts = append(starts, tokens[i-1].Start)
			}
		}
	}
	starts = append(starts, len(text))
	for i, end := range starts[1:] {
		variable, value, _ := strings.Cut(text[starts[i]:end], "=")
		assignments = append(assignments, assignment{strings.TrimSpace(variable), strings.Trim(value, " \t,")})
	}
	return strings.TrimSpace(text[:starts[0]]), assignments
}
