package xmlio

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func describe(e *etree.Element) string {
	text := fmt.Sprintf("(%q %q %q", e.Space, e.Tag, e.NamespaceURI())
	for i, a := range e.Attr {
		text += fmt.Sprintf(" %q:%q=%q in %q", a.Space, a.Key, a.Value, e.Attr[i].NamespaceURI())
	}
	for _, token := range e.Child {
		switch token := token.(type) {
		case *etree.Element:
			text += fmt.Sprint(token.Index(), describe(token))
		case *etree.Comment:
			text += fmt.Sprintf(" comment %q", token.Data)
		case *etree.Directive:
			text += fmt.Sprintf(" directive %q", token.Data)
		case *etree.CharData:
			text += fmt.Sprintf(" %q %t", token.Data, token.IsWhitespace())
		}
	}
	return text + ")"
}

func isText(token etree.Token) bool {
	_, is := token.(*etree.CharData)
	return is
}

func agree(t interface{ Fatalf(string, ...any) }, text string) {
	limits := cpn.Limits{Nesting: 3}
	large, err := ParseLarge([]byte(text), limits, "v")
	doc, want := Parse([]byte(text), limits)
	if fmt.Sprint(err) != fmt.Sprint(want) {
		t.Fatalf("%q gives the error %v, want %v", text, err, want)
	}
	if err != nil || doc.Root().Tag != "v" {
		return
	}
	doc.Child = slices.DeleteFunc(doc.Child, isText) // what follows the root may be left out
	large.Child = slices.DeleteFunc(large.Child, isText)
	if got, want := describe(&large.Element), describe(&doc.Element); got != want {
		t.Fatalf("%q is read as %s, want %s", text, got, want)
	}
}

func TestParseLargeAgreesWithParse(t *testing.T) {
	const sample = "<?xml version='1.0'?>\n<v xmlns:n=\"u\"> <n:b n:k='1' k=\"&lt;é\" k='2'>x &amp;lt; y\r\n</n:b >" +
		"<c/><d-1><e.f/></d-1></v>\n"
	if newScanner([]byte(sample), "v", 3).element(1, false) == nil {
		t.Fatal("the sample is not plain")
	}
	pieces := []string{
		"", "<", ">", "/", "&", ";", "&#65;", "&nbsp;", ":", "=", "'", `"`, " ", "\r", "\x01", "\xff", "\uFFFE", "é",
		"1", "-", "]]>", "<![CDATA[<]]>", "<!-- c -->", "<?p?>", "<g/>", "<g><h/></g>", "</v>",
		"<!DOCTYPE v>", `<!DOCTYPE v [<!ENTITY e "x">]>`,
	}
	edit := func(text string, at, cut int, piece string) string {
		return text[:at] + piece + text[min(at+cut, len(text)):]
	}
	for at := range len(sample) + 1 {
		for _, piece := range pieces {
			agree(t, edit(sample, at, 0, piece))
			agree(t, edit(sample, at, 1, piece))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := sample
		for range 3 {
			at, cut := rapid.IntRange(0, len(text)).Draw(t, "at"), rapid.IntRange(0, 6).Draw(t, "cut")
			text = edit(text, at, cut, rapid.SampledFrom(pieces).Draw(t, "piece"))
			agree(t, text)
		}
	})
}

func TestParseLargeDropsOnlyBlanksAroundElements(t *testing.T) {
	doc, err := ParseLarge([]byte("<a>\n<b> </b> x <v> <c/> </v>\n</a>"), cpn.Limits{}, "v")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	doc.Root().WriteTo(&got, &etree.WriteSettings{})
	if want := "<a><b> </b> x <v> <c/> </v></a>"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
