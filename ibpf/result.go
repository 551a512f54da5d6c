package ibpf

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// Verdict says whether a configuration has a logic vulnerability.
type Verdict string

// The verdicts.
const (
	Vulnerable    Verdict = "vulnerable"     // some finished state is not consistent
	Safe          Verdict = "safe"           // transactions finish, and all of them consistently
	NeverFinishes Verdict = "never-finishes" // no transaction finishes, so none is violating either
	Unknown       Verdict = "unknown"        // the search stopped early, without a violation
)

// Report is the result of [Verify].
type Report struct {
	Participants   []Participant `json:"participants"`
	Configurations []Result      `json:"configurations"`
	// Diagnostics holds the warnings: failed structural conditions, and configurations that never finish or are
	// not rational.
	Diagnostics cpn.Diagnostics `json:"diagnostics"`
}

// Any reports whether some configuration has the verdict.
func (r *Report) Any(verdict Verdict) bool {
	return slices.ContainsFunc(r.Configurations, func(c Result) bool { return c.Verdict == verdict })
}

// Participant gives the places that the search took as a participant's α, β and γ.
type Participant struct {
	Name      string   `json:"name"`
	Untrusted bool     `json:"untrusted"`
	Initial   []string `json:"initial"`
	Terminal  []string `json:"terminal"`
	Memory    []string `json:"memory"`
}

// Result is the outcome for one initial configuration.
type Result struct {
	Name string `json:"name"`
	// Vulnerability is the attack that the configuration stands for, in the designer's words.
	Vulnerability string  `json:"vulnerability,omitempty"`
	Verdict       Verdict `json:"verdict"`
	// Setup makes [Configure] return the net that was searched.
	Setup Setup `json:"-"`
	// SameAs names an earlier configuration with the same markings and inscriptions.
	SameAs string `json:"sameAs,omitempty"`

	// Nodes, Arcs, Finished and Violating count what Algorithm 1 visits, which does not go on from a violating
	// state. Reachable counts all markings.
	Nodes     int   `json:"nodes"`
	Arcs      int64 `json:"arcs"`
	Finished  int   `json:"finished"`
	Violating int   `json:"violating"`
	Reachable int   `json:"reachable"`
	// Stopped says why the state space is partial, if it is.
	Stopped string `json:"stopped,omitempty"`

	// Bounded, Terminable (Definition 7) and Rational (Definition 8) are nil where a partial search cannot tell.
	Bounded    *bool `json:"bounded"`
	Terminable *bool `json:"terminable"`
	Rational   *bool `json:"rational"`

	Findings []Finding `json:"findings,omitempty"`
	// Obstacles says what keeps transactions from finishing, if none does.
	Obstacles []string `json:"obstacles,omitempty"`
	// Blocked is set if parameters are tainted and no transaction finishes. It says whether some do without the taint.
	Blocked *bool `json:"blocked,omitempty"`
	// Ignored lists the tainted parameters that are sent, but that nobody validates or keeps. The verdict does not
	// cover them. It is filled in if the state space is full and some transaction finishes.
	Ignored []string `json:"ignored,omitempty"`
	// Markings is Ω, the set of all violating markings. It is filled in on request.
	Markings []Marking `json:"markings,omitempty"`
}

// Finding is one kind of violation, with a shortest attack.
type Finding struct {
	// Tainted lists the parameters that are kept although tampered with, and Mixed the participants whose
	// sessions are mixed up. Problems says so in words.
	Tainted  []string `json:"tainted,omitempty"`
	Mixed    []string `json:"mixed,omitempty"`
	Problems []string `json:"problems"`
	// States counts the violating states of this kind.
	States int `json:"states"`
	// Steps tells Trace as an exchange of messages, and Marking is where it ends.
	Steps   []Interaction `json:"trace"`
	Marking Marking       `json:"marking"`
	// Trace runs on Net, which is the net in this configuration.
	Trace *engine.Trace `json:"-"`
	Net   *engine.Net   `json:"-"`
}

// Marking maps the name of each place that holds tokens to its multiset.
type Marking map[string]string
