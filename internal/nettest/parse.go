// Package nettest supports tests: it reads nets from a few lines of text, generates random ones, and runs them on a
// plain reference interpreter that shares no search, planning or marking code with the engine.
package nettest

import (
	"context"
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
)

var goIndent = regexp.MustCompile(`(?m)^\t+`)

// Parse reads a net in the text format, without its first line, and panics on an error. Tabs at the start of a line
// belong to the Go code around it, so clauses are indented with blanks.
func Parse(text string) *cpn.Net {
	text = "cpnx-net 1\n" + goIndent.ReplaceAllString(text, "")
	net, _, err := cpntext.Read(context.Background(), strings.NewReader(text), cpn.Limits{})
	if err != nil {
		panic(err)
	}
	forgetOrigins(net)
	return net
}

// forgetOrigins makes diagnostics read as they do for any other format, since a test's lines are in no file.
func forgetOrigins(net *cpn.Net) {
	for d := range net.AllDeclarations() {
		d.Origin = nil
	}
	for m := range net.AllMonitors() {
		m.Origin = nil
	}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			place.Origin = nil
		}
		for _, t := range page.Transitions {
			t.Origin = nil
		}
		for _, arc := range page.Arcs {
			arc.Origin = nil
		}
	}
}
