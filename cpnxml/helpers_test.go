package cpnxml_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	_ "github.com/cpnx/cpnx/internal/seeded"
	"github.com/cpnx/cpnx/internal/xmlio"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(path string) string { return string(must(os.ReadFile(path))) }

func read(t testing.TB, file string) *cpn.Net {
	t.Helper()
	net, _, err := cpnxml.Read(t.Context(), strings.NewReader(file), cpn.Limits{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, file)
	}
	return net
}

func write(t testing.TB, net *cpn.Net) string {
	t.Helper()
	var file bytes.Buffer
	if _, err := cpnxml.Write(t.Context(), &file, net, cpn.Limits{}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// wrap makes a file of the children of <cpnet>.
func wrap(body string) string {
	return `<workspaceElements><generator tool="CPN Tools" version="4.0.1" format="6"/><cpnet>` + body +
		`</cpnet></workspaceElements>`
}

// outline lists each element of a file in order, with its attributes and text.
func outline(file string) []string {
	var lines []string
	var walk func(e *etree.Element, depth int)
	walk = func(e *etree.Element, depth int) {
		line := fmt.Sprint(depth, " ", e.FullTag())
		for _, a := range e.Attr {
			line += fmt.Sprintf(" %s=%q", a.FullKey(), a.Value)
		}
		text := ""
		for _, token := range e.Child {
			if data, ok := token.(*etree.CharData); ok {
				text += data.Data
			}
		}
		lines = append(lines, line+" "+strings.TrimSpace(text))
		for child := range e.ChildElementsSeq() {
			walk(child, depth+1)
		}
	}
	walk(must(xmlio.Parse([]byte(file), cpn.Limits{})).Root(), 0)
	return lines
}

func codes(diagnostics cpn.Diagnostics, severity cpn.Severity) string {
	var found []string
	for _, d := range diagnostics {
		if d.Severity == severity {
			found = append(found, d.Code)
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}
