package cpnx_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/nettest"
)

func readText(t *testing.T, text string) *cpnx.Source {
	t.Helper()
	source, err := cpnx.Read(t.Context(), strings.NewReader(text), cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func converted(t *testing.T, source *cpnx.Source, target cpnx.Target) (string, cpn.Diagnostics) {
	t.Helper()
	var out bytes.Buffer
	diagnostics, err := source.Convert(t.Context(), &out, target)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), diagnostics
}

func wantPaths(t *testing.T, text string, paths ...string) {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text); err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if doc.FindElement(path) == nil {
			t.Errorf("nothing is at %s in\n%s", path, text)
		}
	}
}

func TestMinedNetIsWrittenAsItCame(t *testing.T) {
	text, diagnostics := converted(t, readText(t, fileText(t, "testdata/claims.pnml")), cpnx.ToProM)
	goldie.New(t).Assert(t, "claims.prom", []byte(text))
	if diagnostics != nil {
		t.Error(diagnostics)
	}
}

// The files in testdata/stored are from the version in their name. Never write them again.
func TestMinedNetComesBackFromEveryLosslessFormat(t *testing.T) {
	original := readText(t, fileText(t, "testdata/claims.pnml"))
	files := map[string]string{}
	for _, name := range []string{"claims-1.cpn", "claims-1.pnml", "claims-2.cpn"} {
		files[name] = fileText(t, "testdata/stored/"+name)
	}
	for _, target := range []cpnx.Target{cpnx.ToCPN, cpnx.ToPNML, cpnx.ToProM} {
		files[string(target)], _ = converted(t, original, target)
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			source := readText(t, file)
			text, _ := converted(t, source, source.TargetFor("back.pnml"))
			wantPaths(t, text,
				"/pnml/net/finalmarkings/marking/place[@idref='9 sink'][text='1']", "/pnml/net/variables/variable",
				"//transition[@id='3f']/toolspecific[@activity='$invisible$'][@localNodeID='18']",
				"//transition[@id='again']/toolspecific[property='true']", "//transition[@id='open a claim']",
				"//transition[@id='t1'][@guard='(amount>5)']/name[text='check']",
				"//transition[@id='t1']/writeVariable",
				"//transition[@id='t2']/name[text='check']", "//place/toolspecific[@localNodeID='17']")
			if differences := golden.Diff(original.Net, readText(t, text).Net,
				golden.DiffOptions{}); differences != nil {
				t.Error(differences)
			}
		})
	}
}

func TestMarksFollowTheModel(t *testing.T) {
	source := readText(t, fileText(t, "testdata/claims.pnml"))
	changed := *source
	changed.Net = source.Net.Clone()
	changed.Net.FinalMarkings[0][0].Count = 2
	for _, transition := range changed.Net.Pages[0].Transitions {
		transition.Silent = !transition.Silent
	}
	if differences := golden.Diff(source.Net, changed.Net, golden.DiffOptions{}); len(differences) != 6 {
		t.Errorf("want five transitions and the final marking, got %v", differences)
	}
	for _, target := range []cpnx.Target{cpnx.ToCPN, cpnx.ToPNML, cpnx.ToPT, cpnx.ToSymmetric, cpnx.ToProM} {
		text, _ := converted(t, &changed, target)
		back := readText(t, text).Net
		var silent []bool
		for _, transition := range back.Pages[0].Transitions {
			silent = append(silent, transition.Silent)
		}
		last := back.Pages[0].Places[3].ID
		if got := fmt.Sprint(silent, back.FinalMarkings); got != "[true true true false false] [[{"+last+" 2}]]" {
			t.Errorf("%s: got %s", target, got)
		}
	}
}

func TestISOTargetsWarnOfWhatTheyHide(t *testing.T) {
	source := readText(t, fileText(t, "testdata/claims.pnml"))
	for _, target := range []cpnx.Target{cpnx.ToPNML, cpnx.ToPT, cpnx.ToSymmetric} {
		_, diagnostics := converted(t, source, target)
		for _, hidden := range []string{"final markings", "silent transitions", "data guards"} {
			if !slices.ContainsFunc(diagnostics, func(d cpn.Diagnostic) bool {
				return d.Severity == cpn.Warning && strings.Contains(d.Message, hidden)
			}) {
				t.Errorf("%s does not warn of %s: %v", target, hidden, diagnostics)
			}
		}
	}
}

func TestOnlyPlainNetsFromPNMLStayPlain(t *testing.T) {
	plain := &cpnx.Source{Net: nettest.Parse("place A = 1\ntransition T\nA -> T")}
	for target, want := range map[cpnx.Target]cpnx.Target{
		cpnx.ToCPN: cpnx.ToPNML, cpnx.ToPNML: cpnx.ToPNML, cpnx.ToSymmetric: cpnx.ToPNML, cpnx.ToPT: cpnx.ToProM,
	} {
		text, _ := converted(t, plain, target)
		text, _ = converted(t, readText(t, text), cpnx.ToCPN)
		if got := readText(t, text).TargetFor("x.pnml"); got != want {
			t.Errorf("from %s: got %s, want %s", target, got, want)
		}
	}
}

func TestProMHasSpecialArcs(t *testing.T) {
	const file = `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/pnmlcoremodel"><page id="g">
		<place id="p"/><transition id="t"/><arc id="a" source="p" target="t"/>
		<arc id="b" source="p" target="t"><arctype><text>reset</text></arctype></arc>
		<arc id="c" source="p" target="t"><arctype><text>inhibitor</text></arctype></arc></page></net></pnml>`
	source := readText(t, file)
	text, _ := converted(t, source, source.TargetFor("x.pnml"))
	wantPaths(t, text, "//arc[@id='a']", "//arc[@id='b']/arctype[text='reset']",
		"//arc[@id='c']/arctype[text='inhibitor']")
}

func TestUnfoldingForProMKeepsActivitiesAndColoursFinalTokens(t *testing.T) {
	net := nettest.Parse("colset C = with a | b;\nvar c: C;\nplace In: C = C.all()\nplace Out: C\ntransition Move\n" +
		"In -> Move: c\nMove -> Out: c")
	net.FinalMarkings = []cpn.FinalMarking{{{Place: net.Pages[0].Places[1].ID, Count: 2}}}
	text, _ := converted(t, &cpnx.Source{Net: net}, cpnx.ToProM)
	wantPaths(t, text, "//transition[@id='t1']/name[text='Move']", "//transition[@id='t2']/name[text='Move']")
	if got := fmt.Sprint(readText(t, text).Net.FinalMarkings); got != "[[{p3 2}] [{p3 1} {p4 1}] [{p4 2}]]" {
		t.Error(got)
	}
}

func TestBrokenFinalMarkingIsNamed(t *testing.T) {
	file := fileText(t, "testdata/claims.pnml")
	for broken, want := range map[string]string{
		`"sunk"><text>1`:     `no place has the id "sunk"`,
		`"9 sink"><text>one`: `"one" is no number of tokens`,
	} {
		source := readText(t, strings.Replace(file, `"9 sink"><text>1`, broken, 1))
		if !strings.Contains(fmt.Sprint(source.Diagnostics), want) {
			t.Errorf("want %s in %v", want, source.Diagnostics)
		}
	}
}
