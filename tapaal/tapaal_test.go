package tapaal_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/formattest"
	"github.com/cpnx/cpnx/tapaal"
)

var read = formattest.Reader(tapaal.Read)

func TestFiles(t *testing.T) {
	for name, want := range map[string]formattest.Counts{
		"components.tapn": {Nodes: 5, Arcs: 4},
		"colors.tapn":     {Nodes: 7, Arcs: 9},
		"older.xml":       {Nodes: 2, Arcs: 1},
	} {
		read.Golden(t, name, want)
		if !tapaal.Recognises([]byte(formattest.File(t, name))) {
			t.Errorf("%s is not recognised", name)
		}
	}
}

func TestOtherPNMLIsNotRecognised(t *testing.T) {
	others, err := filepath.Glob("../pnml/testdata/dialects/*.pnml")
	if len(others) == 0 {
		t.Fatal("no files", err)
	}
	for _, path := range others {
		if text, err := os.ReadFile(path); err != nil || tapaal.Recognises(text) {
			t.Errorf("%s is taken for TAPAAL's, or unreadable: %v", path, err)
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	plain := func(old, new string) string {
		return strings.Replace(formattest.File(t, "components.tapn"), old, new, 1)
	}
	colored := func(old, new string) string { return strings.Replace(formattest.File(t, "colors.tapn"), old, new, 1) }
	read.Refuses(t, map[string]string{
		plain(`initialMarking="4"`, `initialMarking="four"`): `line 3: the initialMarking "four" of <shared-place>`,
		plain(`weight="Load"`, `weight="Lode"`):              `line 12: the weight "Lode" of <arc> is neither`,
		plain(`target="P"`, `target="Q"`):                    `line 15: the target "Q" of the arc is no place`,
		plain(`source="Ship"`, `source="Crates"`):            "line 15: an arc must join a place and a transition",
		plain(`type="normal"`, `type="reset"`):               `line 22: the arc type "reset" is unknown`,
		plain(`id="P"`, `id="Crates"`):                       `line 10: another node of the component has the id`,
		plain(`name="Sent"`, `name="Ship"`):                  `line 10: the place "Ship" has the name of a <shared-t`,
		plain(`</arc>`, ``):                                  "line 16",
		colored(`refvariable="g"`, `refvariable="h"`):        `line 12: no variable is declared with the id "h"`,
		colored(`initialMarking="0"`, `initialMarking="1"`):  `line 7: the place "In" has coloured tokens`,
		colored(`active="true"`, `active="false"`):           "line 1: the file has no active component",
	})
}

func FuzzRead(f *testing.F) { read.Fuzz(f, "components.tapn", "colors.tapn", "older.xml") }

func BenchmarkRead(b *testing.B) {
	read.Benchmark(b, func(size int) string {
		return "<pnml>" + formattest.Repeat(size, `<shared-place name="s%[1]d" initialMarking="1"/>
			<net id="n%[1]d" active="true"><place id="s%[1]d"/><place id="s%[2]d"/><transition id="t"/>
			<arc source="s%[1]d" target="t" type="timed"/><arc source="t" target="s%[2]d" type="normal"/></net>`) +
			"</pnml>"
	})
}
