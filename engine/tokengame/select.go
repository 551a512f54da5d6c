package tokengame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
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
	name, assignments := argument, []assignment(nil)
	if len(g.transitions(name)) == 0 {
		name, assignments = splitAssignments(argument)
	}
	var found selections
	for _, t := range g.transitions(name) {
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
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no transition %s", name)
	}
	return found, nil
}

func (g *Game) transitions(name string) []*engine.Transition {
	return slices.DeleteFunc(slices.Clone(g.net.Transitions()), func(t *engine.Transition) bool { return !isCalled(name, t.Node.Name, t) })
}

// isCalled reports whether name is a node's name as drawn, its ML name, Page'Name, or Page'Name with the instance.
func isCalled(name, drawn string, full fmt.Stringer) bool {
	name = strings.Join(strings.Fields(name), " ")
	qualified, _, _ := strings.Cut(full.String(), " ")
	return name != "" && slices.Contains([]string{strings.Join(strings.Fields(drawn), " "), cpn.MLName(drawn), qualified, full.String()}, name)
}

type assignment struct{ variable, value string }

// splitAssignments cuts the text before each "name =" that is outside all brackets and strings.
func splitAssignments(text string) (head string, assignments []assignment) {
	var starts []int
	tokens, _ := syntax.Scan(strings.ReplaceAll(text, "=~", "=0")) // ML would read x=~1 as x =~ 1; a value that does not scan is refused later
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
