package cpnx_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
)

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestManualListsTheFormats(t *testing.T) {
	page := contents(t, "docs/formats.md")
	asCode := strings.NewReplacer("<", "`", ">", "`", `"`, "`")
	for _, format := range cpnx.Formats() {
		target := "no"
		if format.Target != "" {
			target = "`" + string(format.Target) + "`"
		}
		row := fmt.Sprintf("| `%s` | %s | %s | ", strings.Join(format.Extensions, "`, `"),
			cmp.Or(asCode.Replace(format.KnownBy), "as `"+string(format.Kind)+"`"), target)
		_, rest, _ := strings.Cut(page, "\n| ["+format.Title+"](")
		if _, rest, _ = strings.Cut(rest, ") "); !strings.HasPrefix(rest, row) {
			t.Errorf("docs/formats.md needs the row\n| [%s](PAGE) %sWHAT IT KEEPS", format.Title, row)
		}
	}
}

func TestEveryTargetIsReadBackAsItsKind(t *testing.T) {
	source, err := cpnx.Open(t.Context(), "examples/philosophers.cpn", cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	net := source.Net
	for _, format := range cpnx.Formats() {
		if format.Target == "" {
			continue
		}
		var file bytes.Buffer
		if _, err := source.Convert(t.Context(), &file, format.Target); err != nil || source.Net != net {
			t.Fatalf("%s failed, or changed its source: %v", format.Target, err)
		}
		if back, err := cpnx.Read(t.Context(), &file, cpnx.Options{}); err != nil || back.Kind != format.Kind {
			t.Errorf("%s is read back as %v, %v", format.Target, back, err)
		}
	}
}

func TestCommentsDoNotChangeTheKind(t *testing.T) {
	for path, kind := range map[string]cpnx.Kind{
		"examples/checkout.ibpf.yaml": cpnx.KindDesign,
		"examples/shop.yaml":          cpnx.KindOpenAPI,
	} {
		const comments = "# after the shop, openapi: 3.0\n# {ibpf: 1}\n# <pnml>\n"
		text := comments + contents(t, path) + comments
		if source, err := cpnx.Read(t.Context(), strings.NewReader(text), cpnx.Options{}); err != nil {
			t.Errorf("%s: %v", path, err)
		} else if source.Kind != kind {
			t.Errorf("%s is read as %s", path, source.Kind)
		}
	}
}

func netWithPlace(declared, name string) string {
	return `<?xml version='1.0' encoding='` + declared + `'?>
<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">
<place id="p"><name><text>` + name + `</text></name></place></page></net></pnml>`
}

func TestEncodings(t *testing.T) {
	russian, _ := charmap.Windows1251.NewEncoder().String("Очередь")
	chinese, _ := simplifiedchinese.GBK.NewEncoder().String("仓库")
	wide := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()
	unmarked, _ := wide.String(netWithPlace("UTF-16", "仓库"))
	for _, test := range []struct{ input, encoding, name, failure string }{
		{input: netWithPlace("utf8", "é"), name: "é"},
		{input: netWithPlace("latin-1", "\xe9\x96"), name: "é\u0096"},
		{input: netWithPlace("GB2312", chinese), name: "仓库"},
		{input: netWithPlace("cp1251", russian), name: "Очередь"},
		{input: netWithPlace("iso-8859-1", russian), name: "Î÷åðåäü"},
		{input: netWithPlace("iso-8859-1", russian), encoding: "windows-1251", name: "Очередь"},
		{input: netWithPlace("iso-8859-1", "Очередь"), encoding: "utf-8", name: "Очередь"},
		{input: netWithPlace("runes", "é"), encoding: "utf-8", name: "é"},
		{input: unmarked, encoding: "utf-16le", name: "仓库"},
		{input: "\xff\xfe" + unmarked, encoding: "windows-1251", name: "仓库"},
		{input: netWithPlace("UTF-8", russian), failure: "line 3: invalid UTF-8 (the file is not in UTF-8: name its"},
		{input: netWithPlace("GB2312", "\xff"), failure: "line 3: invalid GB2312"},
		{input: netWithPlace("UTF-16", "a"), failure: "not in UTF-16"},
		{input: netWithPlace("UTF-8", "a"), encoding: "runes", failure: `"runes": unknown encoding`},
		{input: "openapi: 3.0.0\n# " + russian, failure: "--encoding"},
		{input: `{"openapi": "3.0.0", "paths": {"/` + russian + `": {}}}`, failure: "--encoding"},
		{
			input:    "openapi: 3.0.0\npaths: {/" + russian + ": {get: {}}}",
			encoding: "windows-1251", name: "Очередь",
		},
	} {
		source, err := cpnx.Read(t.Context(), strings.NewReader(test.input), cpnx.Options{Encoding: test.encoding})
		if err != nil || test.failure != "" {
			if test.failure == "" || !strings.Contains(fmt.Sprint(err), test.failure) {
				t.Errorf("%.50q: got %v, want %q", test.input, err, test.failure)
			}
			continue
		}
		name := ""
		for _, place := range source.Net.Pages[0].Places {
			name += place.Name
		}
		for _, transition := range source.Net.Pages[0].Transitions {
			name += transition.Name
		}
		if !strings.Contains(name, test.name) {
			t.Errorf("%.50q in %q: got %q, want %q", test.input, test.encoding, name, test.name)
		}
	}
}

func TestCompileFindsTheFilesOfTheNet(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"start.sml": "val start = 1`() ++ 1`();",
		"net.cpn": `<workspaceElements><cpnet><globbox><color id="c"><id>U</id><unit/></color>
			<use id="u"><ml>"start.sml"</ml></use></globbox><page id="g"><pageattr name="Top"/>
			<place id="p"><text>P</text><type><text>U</text></type><initmark><text>start</text></initmark></place>
			</page></cpnet></workspaceElements>`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	source, err := cpnx.Open(t.Context(), filepath.Join(dir, "net.cpn"), cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	net, _, err := source.Compile(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if tokens := net.Initial().Size(net.Places()[0]); tokens != 2 {
		t.Errorf("%d tokens, want 2", tokens)
	}
}
