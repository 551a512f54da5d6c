package cpnxml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/replay"
)

// The first release of cpnx wrote the files in testdata/stored. Never write them again.

func TestStoredFilesWorkBeforeAndAfterRepair(t *testing.T) {
	for _, c := range []struct {
		file, errors, warnings string
		use                    func(*testing.T, *cpn.Net) string
		want                   string
	}{
		{"api.cpn", "reserved-name", "comment-declaration", violatingEntries, "Lists [3]"},
		{"design.cpn", "reserved-name", "comment-declaration", verdict, "vulnerable"},
		{"pages.cpn", "", "comment-declaration fused-unit", counts, "3 2"},
	} {
		t.Run(c.file, func(t *testing.T) {
			net := read(t, load("testdata/stored/"+c.file))
			found := portable(t, net)
			equal(t, "errors", codes(found, cpn.Error), c.errors)
			equal(t, "warnings", codes(found, cpn.Warning), c.warnings)
			equal(t, "result", c.use(t, net), c.want)
			repaired, _ := repair(t, net)
			equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
			equal(t, "result after repair", c.use(t, repaired), c.want)
		})
	}
}

func violatingEntries(t *testing.T, net *cpn.Net) string {
	const log = `{"ip":"192.0.2.1","method":"POST","uri":"/lists","statusCode":201,"responseBody":{"id":7}}
		{"ip":"192.0.2.1","method":"GET","uri":"/lists/7","statusCode":200}
		{"ip":"192.0.2.1","method":"GET","uri":"/lists/8","statusCode":200}`
	compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	logs := []replay.Log{{Name: "log", Reader: strings.NewReader(log)}}
	var entries []int
	for _, v := range must(replay.HTTP(t.Context(), compiled, logs, replay.Options{})).Violations {
		entries = append(entries, v.Entry)
	}
	return fmt.Sprint(net.Name, " ", entries)
}

func verdict(t *testing.T, net *cpn.Net) string {
	return string(must(ibpf.Verify(t.Context(), net, ibpf.VerifyOptions{})).Configurations[0].Verdict)
}
