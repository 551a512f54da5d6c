// Package httpmap says how HTTP maps onto a net: which transition a request and its status fire, and where the
// values of that transition's variables come from. A net carries its map as ML declarations, so that it is all that
// a replay needs.
package httpmap

import (
	"regexp"
	"strconv"
	"strings"
)

// What a generated net and its replay agree on.
const (
	// Client is the variable for who makes a request. It is the first part of every token.
	Client = "c"
	// Issued starts the name of the colour set of each place that stands for the server: the ids that one of its
	// responses can hand out. In a replay the log supplies these tokens.
	Issued = "ISSUED"
	// AnyID stands in a token for a parameter that a link leaves open.
	AnyID = "<any>"
	// NoID is the value of a variable for which an exchange has none.
	NoID = ""
)

// Map lists the operations of an API.
type Map struct {
	// Bases are the servers' base paths, which a logged path may or may not start with. In them and in
	// Hosts, a name in braces stands for any text. Hosts is empty if the API may be on any.
	Bases, Hosts []string
	// Keys are where requests carry a credential other than in Authorization, written as identities: "cookie:sid".
	Keys       []string
	Operations []*Operation
}

// Operation is a method on a path template. One that no link touches has no responses, and is there to be told
// apart from its neighbours.
type Operation struct {
	Method, Path string
	Styles       []Style
	// Asks are the ids that a request must hold.
	Asks      []Value
	Responses []Response
}

// Response is a declared status: a code, a range such as 2XX, or "default".
type Response struct {
	Status string
	// Transition is the ML name of the transition to fire, and empty if the status neither asks nor gives.
	Transition string
	// Gives lists the tuples of ids that the response hands out together.
	Gives [][]Value
}

// Value binds a variable to a runtime expression.
type Value struct {
	Variable, From string
	// Secret marks a credential, of which a replay keeps only a fingerprint.
	Secret bool
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Response returns the index of the response that OpenAPI takes a status code for, or -1 if there is none.
func (o *Operation) Response(status int) int {
	var buffer [20]byte
	code := strconv.AppendInt(buffer[:0], int64(status), 10)
	ranged, fallback := -1, -1
	for i, r := range o.Responses {
		switch {
		case r.Status == string(code):
			return i
		case r.Status == "default":
			fallback = i
		case len(r.Status) == 3 && r.Status[0] == code[0] && strings.EqualFold(r.Status[1:], "XX"):
			ranged = i
		}
	}
	if ranged >= 0 {
		return ranged
	}
	return fallback
}

var secretName = regexp.MustCompile(`(?i)token|secret|passw|authoriz|api.?key|jwt|cookie|session|credential`)

// IsSecret reports whether a field or header is named like a credential.
func IsSecret(name string) bool { return secretName.MatchString(name) }

// ViolationsPlace collects the numbers of the offending entries, in a net that plays a log.
const ViolationsPlace = "Violations"
