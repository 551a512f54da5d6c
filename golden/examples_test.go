package golden_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/golden"
)

// TestConversions holds each conversion of each kind of input against its golden file. An input in testdata is
// itself a golden file. After a deliberate change, run "go test ./golden -update" and read the diff.
func TestConversions(t *testing.T) {
	files := goldie.New(t, goldie.WithNameSuffix(""))
	for _, c := range []struct {
		input  string
		target cpnx.Target
		output string
	}{
		{"../examples/philosophers.cpn", cpnx.ToPNML, "philosophers.pnml"},
		{"../examples/philosophers.cpn", cpnx.ToSymmetric, "philosophers.sn.pnml"},
		{"../examples/philosophers.cpn", cpnx.ToPT, "philosophers.pt.pnml"},
		{"../examples/workshop.cpn", cpnx.ToPNML, "workshop.pnml"},
		{"../examples/shop.yaml", cpnx.ToCPN, "shop.cpn"},
		{"../examples/shop.yaml", cpnx.ToPNML, "shop.pnml"},
		{"../examples/delivery.ibpf.yaml", cpnx.ToCPN, "delivery.cpn"},
		{"../examples/delivery.ibpf.yaml", cpnx.ToPNML, "delivery.pnml"},
		{"testdata/philosophers.pt.pnml", cpnx.ToCPN, "philosophers.pt.cpn"},
	} {
		t.Run(c.output, func(t *testing.T) {
			files.Assert(t, c.output, unpackData(t, convert(t, open(t, c.input), c.target)))
		})
	}
}

var packedData = regexp.MustCompile(`(\(\* cpnx-data .*\n)([^*]*)`)

// unpackData spells out the data block of a .cpn file, whose compressed form depends on the version of Go.
func unpackData(t *testing.T, file []byte) []byte {
	return packedData.ReplaceAllFunc(file, func(block []byte) []byte {
		parts := packedData.FindSubmatch(block)
		unzipper, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(parts[2])))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(unzipper)
		if err != nil {
			t.Fatal(err)
		}
		return slices.Concat(parts[1], bytes.ReplaceAll(data, []byte("},"), []byte("},\n")))
	})
}

func convert(t *testing.T, source *cpnx.Source, target cpnx.Target) []byte {
	t.Helper()
	var file bytes.Buffer
	if _, err := source.Convert(t.Context(), &file, target); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestCPNExamplesComeBackByteForByte(t *testing.T) {
	for _, name := range []string{"philosophers", "workshop"} {
		want, err := os.ReadFile("../examples/" + name + ".cpn")
		if err != nil {
			t.Fatal(err)
		}
		for _, input := range []string{"../examples/" + name + ".cpn", "testdata/" + name + ".pnml"} {
			if got := convert(t, open(t, input), cpnx.ToCPN); !bytes.Equal(got, want) {
				t.Errorf("%s:\n%s", input, goldie.Diff(goldie.ClassicDiff, string(got), string(want)))
			}
		}
	}
}

func TestExamplesSurviveAndArePortable(t *testing.T) {
	var paths []string
	for _, pattern := range []string{
		"../examples/*.cpn", "../examples/*.pnml", "../examples/*.ibpf.yaml", "../examples/shop.yaml",
	} {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			net := open(t, path).Net
			survives(t.Context(), t, net)
			if found, err := cpnxml.Portable(t.Context(), net, cpnxml.Options{}); err != nil || found.HasErrors() {
				t.Errorf("not portable: %v %v", found, err)
			}
		})
	}
}

func survives(ctx context.Context, t rapid.TB, net *cpn.Net) []golden.Trip {
	t.Helper()
	trips, err := golden.RoundTrip(ctx, net, golden.Options{MaxStates: 100})
	if err != nil {
		t.Fatal(err)
	}
	for _, trip := range trips {
		if !trip.Survived() {
			t.Errorf("through %s: %v\n%v", trip.Format, trip.Behavior, trip.Differences)
		}
	}
	return trips
}
