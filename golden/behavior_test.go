package golden

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
)

// TestTripNoticesDamage sends the philosophers through formats that each lose something.
func TestTripNoticesDamage(t *testing.T) {
	file, err := os.ReadFile("../examples/philosophers.cpn")
	if err != nil {
		t.Fatal(err)
	}
	net, _, err := cpnxml.Read(t.Context(), strings.NewReader(string(file)), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		old, new  string
		maxStates int
		want      string
	}{
		{"", "", 0, "same behaviour (82 markings, 265 arcs)"},
		{"", "", 30, "same behaviour for 2 steps (21 markings, 30 arcs)"},
		{
			"seats = 5", "seats = 4", 0,
			"the original has 82 markings and 265 arcs, but the copy has 34 markings and 88 arcs",
		},
		{"seats = 5", "seats = 4", 30, "different behaviour"},
		{"fork", "spoon", 0, "but other tokens"},
		{"FORK.all()", "1", 0, "the copy does not run"},
		{`y="220.000000"`, `y="0"`, 0, "same behaviour"},
		{`width="960"`, `width="1"`, 0, "same behaviour"},
	} {
		options := Options{MaxStates: c.maxStates}
		damaging := format{read: cpnxml.Read,
			write: func(_ context.Context, w io.Writer, _ *cpn.Net, _ Options) (cpn.Diagnostics, error) {
				_, err := io.WriteString(w, strings.ReplaceAll(string(file), c.old, c.new))
				return nil, err
			}}
		reference, err := survey(t.Context(), net, options)
		if err != nil {
			t.Fatal(err)
		}
		trip, err := damaging.trip(t.Context(), net, reference, options)
		if err != nil || trip.Survived() != (c.old == "") || !strings.Contains(trip.Behavior.String(), c.want) {
			t.Errorf("%q to %q: got %v, %v, %v; want %q", c.old, c.new, trip.Behavior, trip.Differences, err, c.want)
		}
	}
}
