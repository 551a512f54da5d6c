package pnml_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/pnml"
)

// dialects has small nets in the manner of each tool, with state spaces that were counted from their definitions.
var dialects = map[string]counts{
	"prom":         {9, 8},
	"pipe":         {3, 3},
	"pipe-classes": {3, 2},
	"tina":         {4, 3},
	"yasper":       {2, 1},
	"tapaal":       {6, 5},
	"woped":        {3, 2},
	"pages":        {2, 1},
	"symmetric":    {3, 2},
	"highlevel":    {4, 3},
}

func dialect(t fataler, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "dialects", name+".pnml"))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(text)
}

const whole = 1000

func TestReadDialects(t *testing.T) {
	for name, want := range dialects {
		t.Run(name, func(t *testing.T) {
			net, diagnostics := read(t, dialect(t, name))
			text := describe(net)
			for _, d := range diagnostics {
				text += d.String() + "\n"
			}
			goldie.New(t, goldie.WithFixtureDir("testdata/dialects")).Assert(t, name, []byte(text))
			if got := explore(t, net, whole); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestReadEncodings(t *testing.T) {
	text := strings.Replace(dialect(t, "yasper"), `<place id="stop"/>`,
		`<place id="stop"><name><text>Größe 世界</text></name></place>`, 1)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16,
	} {
		if got := readNet(t, variant).Pages[0].Places[0].Name; got != "Größe 世界" {
			t.Errorf("%s: the name is %q", name, got)
		}
	}
}

func inNet(content string) string {
	return `<pnml><net id="n"><page id="g">` + content + `</page></net></pnml>`
}

func declaring(declarations string) string {
	return inNet(`<declaration><structure><declarations>` + declarations + `</declarations></structure></declaration>`)
}

func marked(term string) string {
	return inNet(`<place id="p"><type><structure><integer/></structure></type><hlinitialMarking><structure>` + term +
		`</structure></hlinitialMarking></place>`)
}

func withTokens(count string) string {
	return inNet(`<place id="p"><initialMarking><text>` + count + `</text></initialMarking></place>`)
}

func TestReadWarnsOfMisreading(t *testing.T) {
	const nodes, arc = `<place id="p"/><transition id="t"/>`, `<arc id="a" source="p" target="t"/>`
	const marking = `<initialMarking><text>2</text></initialMarking>`
	place := func(labels string) string { return inNet(`<place id="p">` + labels + `</place>`) }
	for text, want := range map[string]string{
		inNet(nodes + arc):                                   "",
		withTokens("Default,2"):                              "",
		withTokens("Red,2,Blue,1"):                           "ignored-behaviour",
		inNet(nodes + arc + arc):                             "duplicate-id",
		inNet(nodes + `<arc id="p" source="p" target="t"/>`): "duplicate-id",
		place(marking + marking):                             "repeated-element",
		place(strings.ToLower(marking)):                      "unreadable-value",
		place(`<tokens>2</tokens>`):                          "unreadable-value",
		inNet(`<Place id="p"/>`):                             "unreadable-value",
	} {
		_, warnings, err := pnml.Read(ctx, strings.NewReader(text), cpn.Limits{})
		if got := strings.Join(codes(warnings), " "); err != nil || got != want {
			t.Errorf("%s\ngot %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	const nodes = `<place id="p"/><transition id="t"/>`
	for text, want := range map[string]string{
		``:                "root element",
		`<html/>`:         "the root element is <html>",
		`<pnml/>`:         "holds no net",
		`<pnml><net>`:     "unexpected EOF",
		inNet(`<place/>`): "<place> has no id",
		inNet(`<place id="p"/><transition id="p"/>`): `another node has the id "p"`,
		inNet(nodes +
			`<arc id="a" source="p" target="q"/>`): `arc "a": its target "q" is not`,
		inNet(nodes +
			`<arc id="a" source="p" target="p"/>`): "must join a place and a transition",
		inNet(nodes +
			`<arc id="a" source="p" target="t" type="stopwatch"/>`): `the arc kind "stopwatch" is unknown`,
		inNet(`<referencePlace id="a" ref="b"/><referencePlace id="b" ref="a"/>`):       `cycle: "a" > "b" > "a"`,
		inNet(nodes + `<referencePlace id="r" ref="t"/>`):                               "a node of the other kind",
		inNet(`<place id="p"><initialMarking><text>-1</text></initialMarking></place>`): `"-1" is not a number of tokens`,
		inNet(`<place id="p"><initialMarking><multiset/></initialMarking></place>`):     "Python",
		withTokens("1,000"):                              `"1,000" is not a number of tokens`,
		withTokens("2,5"):                                `"2,5" is not a number of tokens`,
		withTokens("1,000,000"):                          `"1,000,000" is not a number of tokens`,
		withTokens("Default,1,2"):                        `"Default,1,2" is not a number of tokens`,
		withTokens("1.000"):                              `"1.000" is not a number of tokens`,
		inNet(`<toolspecific tool="cpnx" version="3"/>`): "use a newer release",
		declaring(`<namedsort id="s"><usersort declaration="s"/></namedsort>`):         `"s" is circular`,
		declaring(`<variabledecl id="v"><usersort declaration="s"/></variabledecl>`):   `nothing is declared with the id "s"`,
		declaring(`<namedsort id="s"><finiteintrange start="3" end="1"/></namedsort>`): "has no values",
		declaring(`<namedsort id="s"><real/></namedsort>`):                             "<real> is not a sort",
		marked(`<sqrt/>`):                     `place with id "p", initial marking: <sqrt> is not a term`,
		marked(`<not/>`):                      "<not> cannot have 0 subterms",
		marked(`<variable refvariable="v"/>`): `no variable is declared with the id "v"`,
		`<!DOCTYPE pnml [<!ENTITY a "b">]>` + inNet(`<place id="&a;"/>`): "declares entities",
	} {
		if _, _, err := pnml.Read(ctx, strings.NewReader(text), cpn.Limits{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestReadLimits(t *testing.T) {
	deep := marked(strings.Repeat("<add><subterm>", 600) + strings.Repeat("</subterm></add>", 600))
	for flag, limits := range map[string]cpn.Limits{"max-nesting": {}, "max-input": {InputBytes: 100}} {
		_, _, err := pnml.Read(ctx, strings.NewReader(deep), limits)
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != flag {
			t.Errorf("got %v, want the limit %s", err, flag)
		}
	}
}

// Each of these is exponential for a reader that follows references without remembering where it has been.
func TestReadSharedDefinitions(t *testing.T) {
	const levels = 60
	declarations := `<namedsort id="s0"><bool/></namedsort><namedoperator id="f0"><parameter/><def><booleanconstant value="true"/></def></namedoperator>`
	for i := range levels {
		declarations += fmt.Sprintf(
			`<namedsort id="s%d"><productsort><usersort declaration="s%d"/><usersort declaration="s%[2]d"/></productsort></namedsort>
			<namedoperator id="f%[1]d"><parameter/><def><and><subterm><useroperator declaration="f%[2]d"/></subterm><subterm><useroperator declaration="f%[2]d"/></subterm></and></def></namedoperator>`, i+1, i)
	}
	declarations += fmt.Sprintf(
		`<namedsort id="wide"><productsort><usersort declaration="s%d"/><integer/></productsort></namedsort>
		<arbitraryoperator id="any"><output><usersort declaration="wide"/></output></arbitraryoperator>`, levels)
	if net := readNet(t, declaring(declarations)); len(net.Declarations) < 2*levels {
		t.Errorf("got %d declarations", len(net.Declarations))
	}
}
