package pnml_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/pnml"
)

// workshop has a little of everything that the standard lacks.
const workshop = `
colset N = int with 1..2;
colset Job = record size: N * id: N timed;
var n: N;
var job: Job;
place Jobs: Job = 1` + "`" + `{id=1, size=2}
place Done: N
transition S1 subpage Cell : In = Jobs
transition S2 subpage Cell : In = Jobs
Jobs -> S1: job
page Cell
port In: Job
place Out: N
transition Work
  delay @+3
  priority 10
In <-> Work: job
Work -> Out: #id job
Out -o Work
fusion Finished : Top.Done, Cell.Out`

const ring = `
colset Seat = index seat with 1..2;
var s: Seat;
fun right (seat i) = seat (i mod 2 + 1);
place Turn: Seat = 1` + "`" + `seat 1
transition Pass
Turn -> Pass: s
Pass -> Turn: right s`

const plain = `
place A = 3
place B
transition T
A -> T: 1` + "`" + `()
A -> T
T -> B: 2
T -> A: 0
transition S1 subpage Sub : In = B
transition S2 subpage Sub : In = B
page Sub
port In = 9
place Own = 1
transition U
In <-> U
Own -> U`

func TestWriteGolden(t *testing.T) {
	golden := goldie.New(t, goldie.WithNameSuffix(".golden.pnml"))
	golden.Assert(t, "highlevel", []byte(highLevel(t, nettest.Parse(workshop))))
	golden.Assert(t, "symmetric", []byte(symmetric(t, nettest.Parse(ring))))
	golden.Assert(t, "pt", []byte(placeTransition(t, nettest.Parse(plain))))
}

func viaCPN(t *testing.T, net *cpn.Net) *cpn.Net {
	var file bytes.Buffer
	if _, err := cpnxml.Write(ctx, &file, net, cpn.Limits{}); err != nil {
		t.Fatal(err)
	}
	back, _, err := cpnxml.Read(ctx, &file, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func TestDialectsSurviveRoundTrips(t *testing.T) {
	kept := map[string][]string{
		"prom": {
			"//foreign/finalmarkings/marking/place[@idref='end']", "//foreign/toolspecific[@activity='$invisible$']",
			"//transition[@id='t']/toolspecific[@tool='Counter']/seen", "//arc[@id='a1']/name[text='1']",
			"//place/name[text='source']",
		},
		"pipe": {
			"//foreign/capacity[value='2']", "//place/name/graphics/offset[@x='3']", "//note[text='A buffer of two']",
		},
		"tina": {"//foreign/delay/interval[@xmlns='http://www.w3.org/1998/Math/MathML']"},
		"pages": {
			"//page[@id='outer']/page[@id='inner']/referencePlace[@id='far']", "//fill[@color='#123456']",
			"//line[@shape='curve']", "//position[@y='20']",
		},
		"symmetric": {
			"//namedsort[@id='pair'][@name='Site x Round']", "//feconstant[@id='s2'][@name='2']", "//successor",
			"//subtract", "//lessthan",
			"//partition[@id='half']/partitionelement[@id='high']/useroperator[@declaration='s3']",
			"//partitionelementof",
		},
		"highlevel": {
			"//namedoperator[@id='double']//mult", "//parameter/variabledecl[@id='vk']",
			"//arbitraryoperator[@id='oracle']", "//multisetsort", "//natural", "//listappend", "//contains",
		},
	}
	for name, want := range dialects {
		t.Run(name, func(t *testing.T) {
			net := readNet(t, dialect(t, name))
			first := highLevel(t, net)
			if second := highLevel(t, readNet(t, first)); second != first {
				t.Errorf("a second round trip changes the file:\n%s\n%s", first, second)
			}
			for _, text := range []string{first, highLevel(t, viaCPN(t, net))} {
				if got := explore(t, readNet(t, text), whole); got != want {
					t.Errorf("got %v, want %v", got, want)
				}
				for _, path := range kept[name] {
					if parseXML(t, text).FindElement(path) == nil {
						t.Errorf("nothing is at %s", path)
					}
				}
			}
		})
	}
}

func TestWriteSaysWhatNeedsOurData(t *testing.T) {
	_, diagnostics := write(t,
		nettest.Parse(workshop+
			"\nfun f 0 = 0 | f i = f (i-1);\ncolset I = int;\nvar i: I;\nplace P: I\nP <-> Work: 1`i ++ 1`(f i)"))
	var got []string
	for _, d := range diagnostics {
		got = append(got, fmt.Sprintf("%s %s: %s", d.Severity, d.Where.Part, d.Message))
	}
	want := []string{
		"info inscription: written as tool-specific data: the standard has no inhibitor arcs",
		"info inscription: written as CPN ML text alone: f is recursive, or is declared again later",
		"info delay: written as tool-specific data: the standard has no time",
		"info priority: written as tool-specific data: the standard has no priorities",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBrokenNetsConvertWhole(t *testing.T) {
	for name, text := range map[string]string{
		"syntax":    "colset N = ;\nplace P: N = 1`\ntransition T guard [x >\nP -> T: (x",
		"types":     "colset N = int;\nplace P: N = \"a\"\ntransition T guard [1, true]\nP -> T: y\nT -> P: 1",
		"endless":   "colset N = int;\nfun f x = f x;\nplace P: N = f 1",
		"recursive": "place P\ntransition S subpage Top : P = P",
	} {
		t.Run(name, func(t *testing.T) {
			net := nettest.Parse(text)
			net.Pages[0].Arcs = append(net.Pages[0].Arcs,
				&cpn.Arc{ID: "loose", Kind: cpn.Input, Place: "P", Transition: "gone"})
			lost := &cpn.Substitution{Subpage: "nowhere", Ports: []cpn.PortAssignment{{Port: "Q", Socket: "P"}}}
			net.Pages[0].Transitions = append(net.Pages[0].Transitions, &cpn.Transition{ID: "Lost", Substitution: lost})
			net.Fusions = []*cpn.Fusion{{ID: "F", Name: "F", Places: []string{"P", "gone"}}}
			var out strings.Builder
			if _, err := pnml.Write(ctx, &out, net, pnml.Options{Limits: cpn.Limits{EvalSteps: 1000}}); err != nil {
				t.Fatal(err)
			}
			requireSameNet(t, readNet(t, out.String()), net)
		})
	}
}

func TestControlCharactersAreReported(t *testing.T) {
	net := nettest.Parse("place P")
	net.Pages[0].Places[0].Name = "bell\a"
	text, diagnostics := write(t, net)
	if got := readNet(t, text).Pages[0].Places[0].Name; got != "bell\uFFFD" ||
		!slices.Equal(codes(diagnostics), []string{"illegal-character"}) {
		t.Errorf("got %q and %v", got, diagnostics)
	}
}

func TestEditsToTheStandardPartTakeEffect(t *testing.T) {
	set := func(name, value string) func(*etree.Element) {
		return func(e *etree.Element) { e.CreateAttr(name, value) }
	}
	setText := func(text string) func(*etree.Element) { return func(e *etree.Element) { e.SetText(text) } }
	const timed = "colset N = int timed; var n, m: N; val k = 3;\nplace P: N\ntransition T\n  guard [n < k]\n  code " +
		"input (n); output (m); action n + k;\nP -> T: n\nT -> P: 2`m @+ 5"
	for _, c := range []struct {
		net, path string
		change    func(*etree.Element)
		want      string
	}{
		{workshop, "//place[@id='Done']/name/text", setText("Shipped"), `place Done "Shipped"`},
		{
			workshop, "//place[@id='Jobs']/hlinitialMarking//numberconstant", set("value", "4"),
			"Job = 4`{size = 2, id = 1}",
		},
		{workshop, "//place[@id='Jobs']/hlinitialMarking/text", setText("empty"), "Job = empty"},
		{workshop, "//namedsort[@id='N']/finiteintrange", set("end", "9"), "colset N = int with 1..9;"},
		{
			workshop, "//page[@id='page.Cell']//hlinscription//variable[@refvariable='job_id']",
			set("refvariable", "job_size"), "[job = {size = job_size, id = job_id}, N.legal",
		},
		{workshop, "//arc[@target='Cell.In']", remove, "input Cell.In Cell.Work: job"},
		{workshop, "//referencePlace[@id='Cell.Out']", set("ref", "Jobs"), "fusion [Jobs Cell.Out]"},
		{timed, "//arc[@source='T']//numberconstant", set("value", "7"), "output P T: (7`m) @+ 5"},
		{timed, "//condition//lt", func(e *etree.Element) { e.Tag = "gt" }, "[n > 3, m = n + 3]"},
		{timed, "//namedsort/integer", func(e *etree.Element) {
			e.Tag = "natural"
		}, "colset N = int with 0..1073741823 timed;\nvar n, m: N; val k = 3;"},
	} {
		net := readNet(t, edit(t, highLevel(t, nettest.Parse(c.net)), c.path, c.change))
		if got := describe(net); !strings.Contains(got, c.want) {
			t.Errorf("after an edit at %s, want %q in\n%s", c.path, c.want, got)
		} else if !strings.Contains(c.path, "referencePlace") {
			compile(t, net)
		}
	}
}

func TestEditedCopyIsReported(t *testing.T) {
	text := edit(t, highLevel(t, nettest.Parse(workshop)), "//page[@id='page.Cell.2']/arc[1]", remove)
	if _, diagnostics := read(t, text); !slices.Equal(codes(diagnostics), []string{"edited-copy"}) {
		t.Errorf("got %v", diagnostics)
	}
}

func TestPlaceTransition(t *testing.T) {
	net := nettest.Parse(plain)
	if got, want := explore(t, readNet(t, placeTransition(t, net)), whole), explore(t, net, whole); got != want ||
		want != (counts{5, 5}) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, more := range []string{
		"Own -o U", "transition V guard [false]", "transition V delay @+1", "transition V priority 1",
		"U -> Own: (1+1)`()", "colset UNIT = unit timed;",
		"colset N = int;\nplace C: N",
	} {
		net := nettest.Parse(plain + "\n" + more)
		if _, err := pnml.WritePT(ctx, io.Discard, net, cpn.Limits{}); pnml.IsPT(net) || err == nil {
			t.Errorf("with %q it passes for a place/transition net", more)
		}
	}
}

func TestSymmetricRefuses(t *testing.T) {
	for more, want := range map[string]string{
		"colset I = int;\nplace Count: I":                       `place "Count", colour set: not a symmetric net: the colour set I is infinite`,
		"Pass -> Turn: Seat.ran ()":                             `to place "Turn", inscription: not a symmetric net`,
		"Turn -o Pass":                                          "no inhibitor arcs",
		"transition Slow delay @+1":                             `transition "Slow", delay: not a symmetric net: the standard has no time`,
		"transition Urgent priority 1":                          "no priorities",
		"colset I = int; var i: I;\ntransition U guard [i = 1]": "the variable i is infinite",
	} {
		_, err := pnml.WriteSymmetric(ctx, io.Discard, nettest.Parse(ring+"\n"+more), pnml.Options{})
		if _, invalid := errors.AsType[*cpn.InvalidError](err); !invalid || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), "pnml-pt") {
			t.Errorf("with %q: got %v, want %q", more, err, want)
		}
	}
}

func TestSymmetricTabulatesGuards(t *testing.T) {
	net := nettest.Parse(ring +
		"\ncolset B = bool; colset Bits = list B with 1..2; var bits: Bits;\ntransition Draw guard [hd bits, " +
		"length bits = 2]")
	text := symmetric(t, net)
	requireContestVocabulary(t, text)
	if got := explore(t, readNet(t, text), whole); got != (counts{2, 6}) {
		t.Errorf("got %v", got)
	}
}

func TestSymmetricRestoresOperators(t *testing.T) {
	text := symmetric(t, viaCPN(t, readNet(t, dialect(t, "symmetric"))))
	requireContestVocabulary(t, text)
	for _, path := range []string{
		"//arc[@id='a']//tuple//successor", "//arc[@id='b']//subtract//all", "//transition[@id='pass']//lessthan",
	} {
		if parseXML(t, text).FindElement(path) == nil {
			t.Errorf("nothing is at %s in\n%s", path, text)
		}
	}
}

func TestWriteLimits(t *testing.T) {
	_, err := pnml.Write(ctx, io.Discard, nettest.Parse(workshop), pnml.Options{Limits: cpn.Limits{Instances: 2}})
	if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != "max-instances" {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteFailure(t *testing.T) {
	if _, err := pnml.Write(ctx, fullDisk{}, nettest.Parse(ring), pnml.Options{}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}
