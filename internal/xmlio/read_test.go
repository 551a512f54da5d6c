package xmlio_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/xmlio"
)

func TestParseDecodes(t *testing.T) {
	declare := func(charset string) string { return `<?xml version="1.0" encoding="` + charset + `"?>` }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		declare("UTF-16") + "<a>é</a>")
	if err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]string{
		"UTF-8":                    "<a>é</a>",
		"Latin-1":                  declare("iso-8859-1") + "<a>\xe9</a>",
		"Windows":                  declare("windows-1252") + "<a>\xe9</a>",
		"ASCII":                    declare("ASCII") + "<a>&#233;</a>",
		"UTF-16":                   utf16,
		"mark against declaration": "\ufeff" + declare("iso-8859-1") + "<a>é</a>",
	} {
		doc, err := xmlio.Parse([]byte(input), cpn.Limits{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if text := doc.Root().Text(); text != "é" {
			t.Errorf("%s: read %q", name, text)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for input, want := range map[string]string{
		"":               "one root element, and this has 0",
		"<a/><b/>":       "one root element, and this has 2",
		"<a>\n<b>":       "line 2: unexpected EOF",
		"<a>\n\n<b></a>": "line 3: element <b> closed by </a>",
		"<a>\xe9</a>":    "line 1: invalid UTF-8",
		`<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`:                 "declares entities",
		`<?xml version="1.0" encoding="runes"?><a/>`:               `"runes": unknown encoding`,
		strings.Repeat("<a>", 1001) + strings.Repeat("</a>", 1001): "more than 1000 levels of XML nesting",
	} {
		if _, err := xmlio.Parse([]byte(input), cpn.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
}
