package httpmap

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// What the net of an ownership policy and its replay agree on.
const (
	// EntryPlace is where the log puts a token (transition, entry number, caller, id, value) for each step.
	EntryPlace = "Entry"
	// The net leaves a token on one of these places for each request that it does not allow.
	AttacksPlace, DoubtsPlace, UnknownPlace = "Attacks", "Doubts", "Unknown"
	// NewCaller is the transition that makes a caller known by the name that the identity gives.
	NewCaller = "New_caller"
	// These transitions tell a replay why a request was allowed.
	AskParent, PublicObject, NoOwner = "Ask_parent", "Public_object", "No_owner"
	// Refused and Answered are the values of a request's token.
	Refused, Answered = "refused", "answered"

	// PolicyName is that of the ML value with a policy's version. Its steps are PolicyName_1, PolicyName_2 and so on.
	PolicyName    = "cpnx_policy"
	policyVersion = 1
)

// Policy says how log entries become tokens in the net of an ownership policy.
type Policy struct {
	Version      int
	Identity     string
	IdentityLine int
	// Public lists the operations that need no check.
	Public []string
	// Drawing is what [DrawingOf] gave for the net when it was made.
	Drawing string
	Steps   []Step
}

// Step takes an id and a value from the exchanges of some operations to a transition.
type Step struct {
	Does       Deed
	Kind       string
	Transition string
	Operations []string
	// ID and Value have an expression for each of their parts. If there is one in When, it must find something.
	ID, Value, When []string
	// Secret marks ids that are credentials, and SecretValue such values.
	Secret, SecretValue bool
	// Empties is set if it is worth knowing that a list is empty, or that an object has no parent.
	Empties bool
	// Access is that of a step that asks, as the policy calls it.
	Access string
	// Optional is set if the document declares what the step reads, so that it is no mistake if no request has it.
	Optional bool
	// Line is that of the rule in the policy.
	Line int
}

// Deed is what a step does, which decides when it is played.
type Deed string

// The deeds.
const (
	Identifies Deed = "identifies" // says which user a credential stands for; it has no transition
	Names      Deed = "names"      // gives a user, by default the caller, another name
	Implies    Deed = "implies"    // reads the owner from the id, whatever the status
	Shows      Deed = "shows"      // shows an owner or a member
	Nests      Deed = "nests"      // shows a parent, which replaces the one before
	Marks      Deed = "marks"      // shows whether an object is public, which replaces what was known
	Asks       Deed = "asks"       // is judged
	Grants     Deed = "grants"     // gives a right, unless the request was an attack
)

// Declarations returns the policy as ML declarations.
func (p *Policy) Declarations() []*cpn.Declaration {
	list := func(texts []string) string { return formatList(texts, ", ", syntax.Quote) }
	head := fmt.Sprintf("val %s = {version=%d, identity=%s, identityLine=%d, drawing=%s,\n  public=%s};",
		PolicyName, policyVersion, syntax.Quote(p.Identity), p.IdentityLine, syntax.Quote(p.Drawing), list(p.Public))
	all := []*cpn.Declaration{{Kind: cpn.ML, Text: head}}
	for i, s := range p.Steps {
		text := fmt.Sprintf("val %s_%d = {does=%s, kind=%s, transition=%s, line=%d,\n  operations=%s,\n"+
			"  id=%s, value=%s, when=%s,\n  secret=%t, secretValue=%t, empties=%t, access=%s, optional=%t};",
			PolicyName, i+1, syntax.Quote(string(s.Does)), syntax.Quote(s.Kind), syntax.Quote(s.Transition), s.Line,
			list(s.Operations), list(s.ID), list(s.Value), list(s.When), s.Secret, s.SecretValue, s.Empties,
			syntax.Quote(s.Access), s.Optional)
		all = append(all, &cpn.Declaration{Kind: cpn.ML, Text: text})
	}
	return all
}

var storedPolicy = regexp.MustCompile(`\bval\s+` + PolicyName + `(_\d+)?\s*=`)

// DrawingOf returns a digest of a net's transitions and arcs, by which an edit shows. Layout does not bear on it.
func DrawingOf(net *cpn.Net) string {
	var lines []string
	for _, page := range net.Pages {
		names := map[string]string{}
		for _, p := range page.Places {
			names[p.ID] = cpn.MLName(p.Name)
		}
		for _, t := range page.Transitions {
			names[t.ID] = cpn.MLName(t.Name)
			lines = append(lines, fmt.Sprintln(names[t.ID], t.Guard.Text, t.Priority.Text, t.Code.Text, t.Delay.Text))
		}
		for _, a := range page.Arcs {
			lines = append(lines, fmt.Sprintln(names[a.Place], a.Kind, names[a.Transition], a.Inscription.Text))
		}
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.Join(lines, "")), " ")))
	return hex.EncodeToString(sum[:8])
}

// PolicyOf reads the policy that a net carries. It returns nil if there is none.
func PolicyOf(net *cpn.Net) (*Policy, error) {
	values, err := storedValues(net, storedPolicy)
	if err != nil || len(values) == 0 {
		return nil, err
	}
	p := &Policy{}
	for _, v := range values {
		if v.name == PolicyName {
			err = v.decode(p)
		}
	}
	if p.Version > policyVersion {
		return nil, fmt.Errorf("the net's policy has version %d, and this cpnx reads up to version %d", p.Version,
			policyVersion)
	}
	for _, v := range values {
		if err == nil && strings.HasPrefix(v.name, PolicyName+"_") {
			p.Steps = append(p.Steps, Step{})
			err = v.decode(&p.Steps[len(p.Steps)-1])
		}
	}
	return p, err
}
