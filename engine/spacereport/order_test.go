package spacereport_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine/spacereport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

func TestRowsAreInTheOrderOfCPNTools(t *testing.T) {
	text := "colset U = unit;\ntransition Go\n"
	for _, n := range []string{"1", "2", "10", "11"} {
		text += strings.ReplaceAll("place P#: U\ntransition T#\nP# -> T#: ()\n", "#", n)
	}
	g, err := statespace.Explore(t.Context(), nettest.Compile(t, text), statespace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := spacereport.Of(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := report.Write(&written, "net"); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(regexp.MustCompile(`[PT]\d+`).FindAllString(written.String(), 16), " ")
	if want := strings.Repeat("P10 P1 P11 P2 ", 3) + "T10 T1 T11 T2"; got != want {
		t.Errorf("the rows are %s, want %s", got, want)
	}
}
