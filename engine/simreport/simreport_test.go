package simreport_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/internal/nettest"
)

const (
	header = "CPN Tools simulation report for:\nC:/nets/post.cpn\nReport generated: Mon Jan  1 10:00:00 2024\n\n"
	sample = header + "1\t0\tSend_Letter @ (2:Post)\n - n = (~1)\n - s = \"två\nlines\"\n2\t~1.5E2\t @ (1:Post)\n"
)

func TestRead(t *testing.T) {
	want := &simreport.Report{Header: simreport.Header{Model: "C:/nets/post.cpn"}, Entries: []simreport.Entry{
		{
			Step: 1, Line: 5, Transition: "Send_Letter", Page: "Post", Instance: 2,
			Binding: []simreport.Assignment{{"n", "(~1)"}, {"s", "\"två\nlines\""}},
		},
		{Step: 2, Line: 9, Time: -150, Page: "Post", Instance: 1},
	}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"plain": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": utf16,
		"blanks for tabs": strings.ReplaceAll(sample, "\t", "    "), "no last line end": strings.TrimSpace(sample),
	} {
		got, err := simreport.Read(strings.NewReader(text), cpn.Limits{})
		if err != nil || !reflect.DeepEqual(got, want) || !simreport.Is([]byte(text)[:128]) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestReadErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "not a simulation report",
		header[:50]:                         "ends within its header",
		header + "1\t0\tSend @ (1:Po":       "line 5: expected a step",
		header + " - n = 1":                 "line 5: expected a step",
		header + "1\tNaN\tSend @ (1:Post)":  `line 5: "NaN" is not a model time`,
		header + strings.Repeat("\n", 1000): "--max-input",
		header + "1 0 T @ (99999999999999999999:P)": "too large",
	} {
		if _, err := simreport.Read(strings.NewReader(text),
			cpn.Limits{InputBytes: 1000}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAStringCannotPassForAStep(t *testing.T) {
	net := nettest.Compile(t, "colset S = string; var s: S;\n"+`transition T guard [s = "\n2 0 T @ (1:Top)\n"]`)
	enabled, err := net.Initial().Enabled(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	writer, err := simreport.NewWriter(&text, net, simreport.Header{Model: "two\nlines", Seed: new(uint64(7))})
	if err != nil || writer.Step(enabled[0]) != nil {
		t.Fatal(err)
	}
	report, err := simreport.Read(strings.NewReader(text.String()), cpn.Limits{})
	if err != nil || len(report.Entries) != 1 || *report.Seed != 7 {
		t.Errorf("%s reads as %+v, %v", &text, report, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		report, err := simreport.Read(strings.NewReader(text), cpn.Limits{})
		for i := 1; err == nil && i < len(report.Entries); i++ {
			if report.Entries[i].Line <= report.Entries[i-1].Line {
				t.Errorf("the lines of %+v do not rise", report.Entries)
			}
		}
	})
}
