package cpnxml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/nettest"
)

const markedOnce = `place A
place B = 2
transition Go
  A -> Go
fusion F : A, B
`

func TestEachNewFusionPlaceHasTheMarking(t *testing.T) {
	net := nettest.Parse(markedOnce)
	back := read(t, write(t, net))
	equal(t, "marking", back.Pages[0].Places[0].InitialMarking.Text, "2`()")
	equal(t, "findings", fmt.Sprint(portable(t, back)), "[]")
	equal(t, "differences", fmt.Sprint(golden.Diff(net, back, golden.DiffOptions{})), "[]")
}

func TestAStoredFusionPlaceGetsTheMarkingByRepair(t *testing.T) {
	file := write(t, nettest.Parse(markedOnce))
	net := read(t, strings.Replace(file, "2`()", "", 1))
	equal(t, "errors", codes(portable(t, net), cpn.Error), "fused-marking")
	repaired, _ := repair(t, net)
	equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
	equal(t, "state space", counts(t, repaired), "3 2")
}

// The simulator of CPN Tools gives these verdicts.
func TestJoinedPlaces(t *testing.T) {
	const (
		start  = "colset A = int; colset B = int; colset C = A; colset S = string;\ntransition Go\n"
		fused  = "\nfusion F : X, Y\n"
		inside = "transition Down\n  subpage Sub : Y = X\n  X -> Down\npage Sub\nport in Y : "
	)
	for text, want := range map[string]string{
		"place X : A\nplace Y : C" + fused:               "",
		"place X : A\nplace Y : B" + fused:               "color-set-mismatch",
		"place X : A\nplace Y : S" + fused:               "color-set-mismatch",
		"place X : A = 1\n" + inside + "C\n":             "",
		"place X : A\n" + inside + "B\n":                 "color-set-mismatch",
		"place X : A = 1 + 1\nplace Y : A = 1+1" + fused: "",
		"place X : A = 1\nplace Y : A = 1`1" + fused:     "fused-marking",
	} {
		equal(t, text, codes(portable(t, nettest.Parse(start+text)), cpn.Error), want)
	}
}
