package cpn

import (
	"cmp"
	"strings"
)

// FinalMarking says how many tokens, of whatever colour, each place holds at a proper end of a run. The places that
// it does not list are empty.
type FinalMarking []FinalTokens

// FinalTokens is the number of tokens on the place with this ID, in each instance of its page.
type FinalTokens struct {
	Place string
	Count int
}

// HasSilent reports whether any transition is silent.
func (n *Net) HasSilent() bool {
	for _, page := range n.Pages {
		for _, t := range page.Transitions {
			if t.Silent {
				return true
			}
		}
	}
	return false
}

// Activity returns what an event log calls the transition: its name on one line, or else its ID. Both are as they were
// before a format's rules changed them.
func (t *Transition) Activity() string {
	name := strings.Join(strings.Fields(*cmp.Or(t.Original.Name, &t.Name)), " ")
	return cmp.Or(name, *cmp.Or(t.Original.ID, &t.ID))
}
