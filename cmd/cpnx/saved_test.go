package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// runIn runs cpnx in a folder, and returns its standard output and exit code.
func runIn(t *testing.T, dir string, args ...string) (string, int) {
	t.Helper()
	command := exec.Command("cpnx", args...)
	command.Dir = dir
	out, err := command.Output()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), command.ProcessState.ExitCode()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	examples, err := filepath.Abs(root + "/examples")
	if err != nil {
		t.Fatal(err)
	}
	const file = "mes données 東京.TXT"
	net, spec := filepath.Join(examples, "philosophers.cpn"), filepath.Join(examples, "shop.yaml")
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	savers := map[string]func(string) string{
		"CRLF":     crlf,
		"BOM":      func(text string) string { return "\uFEFF" + text },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	}
	for kind, test := range map[string]struct{ make, use []string }{
		"cpn":  {[]string{"example", "workshop.cpn", "-o", "-"}, []string{"simulate", file, "--json"}},
		"PNML": {[]string{"convert", net, "--to", "pnml", "-o", "-"}, []string{"statespace", file}},
		"OpenAPI": {
			[]string{"example", "shop.yaml", "-o", "-"}, []string{"convert", file, "--to", "pnml", "-o", "-"},
		},
		"design": {
			[]string{"example", "checkout", "-o", "-"},
			[]string{"verify", file, "--json", "--configuration", "one-session"},
		},
		"log":                {[]string{"example", "access.log", "-o", "-"}, []string{"replay", spec, file, "--json"}},
		"simulation report":  {[]string{"simulate", net}, []string{"replay", net, file, "--json"}},
		"state space report": {[]string{"statespace", net}, []string{"compare", net, file}},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			use := func(text string) (string, int) {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				return runIn(t, dir, test.use...)
			}
			clean, _ := runIn(t, dir, test.make...)
			want, wantCode := use(clean)
			if want == "" || wantCode > int(statusFinding) {
				t.Fatalf("the clean file gives exit %d and %q", wantCode, want)
			}
			for name, save := range savers {
				if got, code := use(save(clean)); got != want || code != wantCode {
					t.Errorf("%s gives exit %d and\n%s", name, code, got)
				}
			}
		})
	}
}
