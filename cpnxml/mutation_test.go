package cpnxml_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/xmlio"
)

var mutants = flag.Int("mutants", 30, "how many damaged files to try")

// mutant damages a few elements of a file. Unlike a fuzzer's changes to bytes, these leave it XML.
func mutant(file string, random *rand.Rand) string {
	root := must(xmlio.Parse([]byte(file), cpn.Limits{})).Root()
	for range 1 + random.IntN(6) {
		all := root.FindElements("./cpnet//*")
		if len(all) == 0 {
			break
		}
		e, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
		switch choice := random.IntN(8); {
		case choice == 0:
			e.Parent().RemoveChild(e)
		case choice == 1:
			e.Parent().InsertChildAt(0, e.Copy())
		case choice == 2:
			other.AddChild(e.Copy())
		case choice == 3:
			e.Tag = other.Tag
		case choice == 4:
			e.Tag = strings.ToUpper(e.Tag)
		case choice == 5:
			e.SetText(other.Text())
		case len(e.Attr) == 0:
		case choice == 6:
			e.RemoveAttr(e.Attr[random.IntN(len(e.Attr))].FullKey())
		case len(other.Attr) > 0 && other.Attr[0].Value != "":
			e.Attr[random.IntN(len(e.Attr))].Value = other.Attr[0].Value
		}
	}
	return must(etree.NewDocumentWithRoot(root).WriteToString())
}

func eachMutant(t *testing.T, try func(file string)) {
	files := []string{load("testdata/quirks.cpn"), load("../examples/workshop.cpn")}
	for seed := 0; seed < *mutants && !t.Failed(); seed++ {
		try(mutant(files[seed%len(files)], rand.New(rand.NewPCG(uint64(seed), 0))))
		if t.Failed() {
			t.Log("mutant", seed)
		}
	}
}

func TestDamagedFilesKeepEveryElement(t *testing.T) {
	eachMutant(t, func(file string) {
		got, want := outline(write(t, read(t, file))), outline(file)
		for i := range want {
			if i == len(got) || got[i] != want[i] {
				t.Errorf("got\n%s\nwant\n%s", around(got, i), around(want, i))
				return
			}
		}
		equal(t, "elements", len(got), len(want))
	})
}

func around(lines []string, i int) string {
	return strings.Join(lines[max(i-4, 0):min(i+4, len(lines))], "\n")
}

func TestRepairOfDamagedFilesIsComplete(t *testing.T) {
	eachMutant(t, func(file string) {
		repaired, _ := repair(t, read(t, file))
		_, again := repair(t, repaired)
		equal(t, "changes the second time", fmt.Sprint(again), "[]")
		for _, d := range portable(t, repaired) {
			if strings.Contains(d.Fix, "--repair") {
				t.Errorf("left: %v", d)
			}
		}
	})
}
