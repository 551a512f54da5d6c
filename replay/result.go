package replay

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/cpnx/cpnx/transform"
)

// Result is what the replay of HTTP logs found.
type Result struct {
	// Entries counts the JSON objects in the logs, Matched those that are requests to an operation of the API, and
	// Covered those whose operation is in the net.
	Entries int `json:"entries"`
	Matched int `json:"matched"`
	Covered int `json:"covered"`
	Counts
	Violations []Violation `json:"violations"`
	// Accepted counts the violations in [Options.Baseline], which are in no other count.
	Accepted int `json:"accepted,omitempty"`
	// Skipped counts the bad lines, of which BadLines holds the first [MaxBadLines].
	Skipped  int       `json:"skipped"`
	BadLines []BadLine `json:"badLines,omitempty"`
	// Operations are in the order of the document, and Clients, of those that were checked, worst first.
	Operations []OperationSummary `json:"operations"`
	Clients    []ClientSummary    `json:"clients"`
	Warnings   []string           `json:"warnings,omitempty"`
	// Undecided says why the lack of violations, if any, is no clean bill. It is empty if it is one.
	Undecided string `json:"undecided,omitempty"`
	// Plays are the entries for [transform.WithLog], if [Options.MaxPlays] asked for them.
	Plays []transform.Play `json:"-"`
}

// MaxBadLines bounds the bad lines that a [Result] lists.
const MaxBadLines = 100

// Counts says how a set of entries fared.
type Counts struct {
	// Checked counts the requests that named an id, and Grants the responses that handed one out.
	Checked     int `json:"checked"`
	Grants      int `json:"grants"`
	DataFlow    int `json:"dataFlow"`
	ControlFlow int `json:"controlFlow"`
	// Succeeded counts the data-flow violations that the server did not refuse.
	Succeeded int `json:"succeeded"`
}

// OperationSummary counts the requests to one operation.
type OperationSummary struct {
	Operation string `json:"operation"`
	// InNet is false for an operation that no link touches, whose requests are not judged.
	InNet    bool `json:"inNet"`
	Requests int  `json:"requests"`
	Counts
}

// ClientSummary counts the requests that were judged by what one client holds, and the grants to it.
type ClientSummary struct {
	Client string `json:"client"`
	Counts
}

// BadLine is a part of a log that could not be read or judged.
type BadLine struct {
	Log    string `json:"log"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Kind is the kind of a violation.
type Kind string

// The kinds of violation.
const (
	DataFlow    Kind = "data-flow"    // the client holds other ids: an attack
	ControlFlow Kind = "control-flow" // the client holds none, as when its login came before the log starts
)

// Outcome is how the server answered a violation, going by its status.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "succeeded" // 2XX or 304
	Refused   Outcome = "refused"
	Unknown   Outcome = "unknown" // no status was logged, or a redirect, which may lead to the object or to a login
)

func outcomeOf(status int) Outcome {
	switch {
	case status <= 0:
		return Unknown
	case status < http.StatusMultipleChoices || status == http.StatusNotModified:
		return Succeeded
	case status < http.StatusBadRequest:
		return Unknown
	}
	return Refused
}

// Violation is a request for an id that its client was not handed. It holds no body, query or credential.
type Violation struct {
	// Entry counts from 1 over all logs as merged. Line is in the log named.
	Entry int    `json:"entry"`
	Log   string `json:"log"`
	Line  int    `json:"line"`
	Kind  Kind   `json:"kind"`
	// Client is whose ids the request was judged by: its address, or a credential's name and fingerprint.
	Client    string  `json:"client"`
	Address   string  `json:"address"`
	Request   string  `json:"request"`
	Operation string  `json:"operation"`
	Status    int     `json:"status"`
	Outcome   Outcome `json:"outcome"`
	// Place is where the token for the id Asked is missing. Of the client's HeldCount ids there, Held lists up to 20.
	Place     string   `json:"place"`
	Asked     string   `json:"asked"`
	Held      []string `json:"held"`
	HeldCount int      `json:"heldCount"`
	// Object is the kind of object that was asked for, under a policy. Owner is nil if it is not known whose it is.
	Object string `json:"object,omitempty"`
	Owner  *Owner `json:"owner,omitempty"`
}

func (c *Counts) count(v Violation) {
	if v.Kind == ControlFlow {
		c.ControlFlow++
		return
	}
	c.DataFlow++
	if v.Outcome == Succeeded {
		c.Succeeded++
	}
}

func (c *Counts) add(other Counts) {
	c.Checked += other.Checked
	c.Grants += other.Grants
	c.DataFlow += other.DataFlow
	c.ControlFlow += other.ControlFlow
	c.Succeeded += other.Succeeded
}

func (r *replayer) summarise() {
	result := &r.result
	result.Operations = []OperationSummary{}
	for _, route := range r.routes {
		s := route.summary
		result.Matched += s.Requests
		if s.InNet {
			result.Covered += s.Requests
		}
		result.add(s.Counts)
		if s.Requests > 0 {
			result.Operations = append(result.Operations, s)
		}
	}
	result.Clients = r.identities.checkedClients()
	slices.SortFunc(result.Clients, func(a, b ClientSummary) int {
		return cmp.Or(b.DataFlow-a.DataFlow, b.ControlFlow-a.ControlFlow, b.Checked-a.Checked,
			cmp.Compare(a.Client, b.Client))
	})
	if reason := r.nothingToJudge(); reason != "" {
		result.Undecided = cmp.Or(result.Undecided, reason)
		if r.identities.doubts.redacted.count > 0 {
			r.tellIdentityGaps()
		}
		return
	}
	r.tellIdentityGaps()
	r.tellLogGaps()
	if r.taker != nil {
		r.taker.finish()
		return
	}
	r.tellBarrenLinks()
	r.tellUnreadParameters()
	if result.Checked == 0 && result.Undecided == "" {
		r.warn("no request in the log names an id that a link hands out")
	}
}

// nothingToJudge says why the logs could not have shown an attack, if that is so.
func (r *replayer) nothingToJudge() string {
	switch result := &r.result; {
	case r.taker == nil && !slices.ContainsFunc(r.routes, func(r *route) bool { return len(r.Asks) > 0 }):
		return "the net has no links, so no request can be checked; try --infer-links on the OpenAPI document"
	case r.requests == 0:
		return `no entry has the fields "method" and "uri"; say what this log calls them with --field`
	case result.Matched == 0:
		return "nothing in the log matches an operation of the API; check the paths, and the base path under servers"
	case !r.gaps.sawStatus && result.Grants == 0:
		return "no entry has a status, so no response is seen to succeed; name its field with --field statusCode=NAME"
	case r.taker != nil:
	case result.Grants == 0 && r.bodies == 0:
		return "the log has no response bodies, so no client is seen to get an id; log them, or name their field " +
			"with --field responseBody=NAME"
	case result.Covered == 0:
		return "no request in the log is to an operation that has links"
	case result.Checked > 0 && r.identities.anonymous.Checked == result.Checked:
		return "no checked request carries the identity that --identity names"
	}
	return ""
}
