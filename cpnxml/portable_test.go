package cpnxml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

func portable(t *testing.T, net *cpn.Net) cpn.Diagnostics {
	t.Helper()
	return must(cpnxml.Portable(t.Context(), net, cpnxml.Options{}))
}

func repair(t *testing.T, net *cpn.Net) (*cpn.Net, cpn.Diagnostics) {
	t.Helper()
	before := describe(net)
	repaired, changes, err := cpnxml.Repair(t.Context(), net, cpnxml.Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the caller's net", describe(net), before)
	return read(t, write(t, repaired)), changes
}

func counts(t *testing.T, net *cpn.Net) string {
	t.Helper()
	compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	graph := must(statespace.Explore(t.Context(), compiled, statespace.Options{MaxDepth: new(4)}))
	return fmt.Sprint(graph.Nodes(), graph.Arcs())
}

// oneTransition makes a net from a guard and input arcs such as "PAIR (x, y)".
func oneTransition(guard string, arcs ...string) *cpn.Net {
	markings := map[string]string{
		"N": "1`1++1`2", "PAIR": "1`(1,1)++1`(1,2)++1`(2,2)", "NEST": "1`((1,1),1)++1`((2,1),2)",
		"REC": "1`{a=1,b=1}++1`{a=1,b=2}",
		"MSG": "1`ask(1,1)++1`ask(2,1)++1`tell(1,2)++1`tell(2,2)", "L": "1`[1,1]++1`[1,2]", "TWO": "TWO.all()",
	}
	page := &cpn.Page{
		ID: "page", Name: "Page", Transitions: []*cpn.Transition{{ID: "t", Name: "T", Guard: cpn.Label{Text: guard}}},
	}
	for i, arc := range arcs {
		set, inscription, _ := strings.Cut(arc, " ")
		id := fmt.Sprint("p", i)
		page.Places = append(page.Places, &cpn.Place{
			ID: id, Name: id, ColorSet: cpn.Label{Text: set}, InitialMarking: cpn.Label{Text: markings[set]},
		})
		page.Arcs = append(page.Arcs, &cpn.Arc{
			ID: "to" + id, Kind: cpn.Input, Place: id, Transition: "t", Inscription: cpn.Label{Text: inscription},
		})
	}
	return &cpn.Net{Pages: []*cpn.Page{page}, Declarations: []*cpn.Declaration{{Kind: cpn.Unparsed, Text: `
		colset N = int; colset PAIR = product N * N; colset NEST = product PAIR * N; colset L = list N;
		colset REC = record a : N * b : N; colset MSG = union ask : PAIR + tell : PAIR;
		colset SMALL = int with 1..100; colset LARGE = int with 1..101; colset TWO = product SMALL * SMALL;
		colset LATE = int timed; colset FEW = subset LARGE by fn n => n < 3;
		var x, y, z : N; var xs : L; var p : PAIR; var s, s2 : SMALL; var l : LARGE; var few : FEW; val k = 1; val x_2 = 0;`}}}
}

func TestBinding(t *testing.T) {
	const unbindable, repeated, shared = "unbindable-variable", "repeated-variable", "shared-variable"
	for _, c := range []struct {
		guard  string
		arcs   []string
		want   string
		mended bool
	}{
		{arcs: []string{"PAIR (x, y)", "PAIR (x, z)"}},
		{arcs: []string{"PAIR (k + 0, y)", "L x::xs"}},
		{arcs: []string{"N 1`x++1`(x+1)"}},
		{arcs: []string{"MSG 1`ask(x, y)++1`tell(x, y)"}},
		{arcs: []string{"N x", "MSG ask(x, y)"}}, // the union must be matched first
		{arcs: []string{"N x`y", "PAIR (x, y)"}},
		{guard: "[s > 99]"},
		{guard: "[z = y * y, y = x + 1]", arcs: []string{"N x"}},
		{guard: "[#1 p = #2 p, x + x > 2]", arcs: []string{"PAIR p", "N x"}},
		{guard: "[l > 99]", want: unbindable, mended: true},
		{guard: "[few > 1]", want: unbindable, mended: true},
		{arcs: []string{"LATE 1@0"}, want: "stamped-input"},
		{guard: "[s = s]", want: unbindable, mended: true},
		{guard: "[l = l]", want: unbindable, mended: true},
		{guard: "[y = x andalso x > 0]", arcs: []string{"N x"}, want: unbindable, mended: true},
		{guard: "(x > 1 orelse x < 0) andalso (y, y) = (x, 2)", arcs: []string{"N x"}, want: unbindable, mended: true},
		{guard: "[x = l + 1, l > 99]", want: unbindable, mended: true},
		{guard: "[x > l]", want: unbindable},
		{arcs: []string{"PAIR (x, x)"}, want: repeated, mended: true},
		{arcs: []string{"N x", "REC {b = x, a = x}"}, want: repeated, mended: true},
		{guard: "x > 0 (* why *)", arcs: []string{"L [x, x]"}, want: repeated, mended: true},
		{guard: "[(x, x) = p]", arcs: []string{"PAIR p"}, want: repeated, mended: true},
		{guard: "[(x + x) * 2 = (4)]", arcs: []string{"N x"}, want: repeated, mended: true},
		{arcs: []string{"PAIR (x, (x + 1) * 1)"}, want: unbindable, mended: true},
		{arcs: []string{"MSG ask(x, k + 0)"}, want: unbindable, mended: true},
		{guard: "[y < z]", arcs: []string{"PAIR 1`(x, y)++1`(x, z)"}, want: shared, mended: true},
		{arcs: []string{"MSG ask(x, y)", "MSG tell(x, z)"}, want: shared, mended: true},
		{arcs: []string{"NEST ((x, y), k)", "NEST ((x, z), 1)"}, want: shared, mended: true},
	} {
		t.Run(fmt.Sprint(c.guard, c.arcs), func(t *testing.T) {
			net := oneTransition(c.guard, c.arcs...)
			equal(t, "errors", codes(portable(t, net), cpn.Error), c.want)
			repaired, changes := repair(t, net)
			equal(t, "changed", len(changes) > 0, c.mended)
			if c.mended {
				equal(t, "errors after repair", fmt.Sprint(portable(t, repaired)), "[]")
				equal(t, "state space after repair", counts(t, repaired), counts(t, net))
			}
		})
	}
}

// The simulator's generated code fails to compile for each of these, at least with some names for the variables.
func TestFaultsOfCodeGeneration(t *testing.T) {
	for _, c := range []struct {
		guard            string
		arcs             []string
		errors, warnings string
	}{
		{guard: "[x = y]", arcs: []string{"PAIR (x, y)"}},
		{guard: "[x = y]", arcs: []string{"N x", "N y", "N z"}},
		{arcs: []string{"PAIR (x, y)", "PAIR (x, y + 0)"}},
		{guard: "[x = y]", arcs: []string{"PAIR (x, y)", "N z"}, warnings: "rebinding-guard"},
		{guard: "[x = x]", arcs: []string{"N x", "N z"}, errors: "rebinding-guard"},
		{guard: "[s = s]", arcs: []string{"N z"}, errors: "unbindable-variable"},
		{arcs: []string{"PAIR (x, x)", "N z"}, errors: "repeated-variable"},
		{arcs: []string{"N x", "PAIR (x + 0, y)", "PAIR (y, z)"}, warnings: "computed-component"},
		{arcs: []string{"PAIR (y + 0, y)", "PAIR (y, x)"}, errors: "computed-component"},
	} {
		t.Run(fmt.Sprint(c.guard, c.arcs), func(t *testing.T) {
			net := oneTransition(c.guard, c.arcs...)
			found := portable(t, net)
			equal(t, "errors", codes(found, cpn.Error), c.errors)
			equal(t, "warnings", codes(found, cpn.Warning), c.warnings)
			repaired, _ := repair(t, net)
			equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
			equal(t, "state space after repair", counts(t, repaired), counts(t, net))
		})
	}
}

func TestFileRules(t *testing.T) {
	const sound = `<workspaceElements><generator tool="CPN Tools" format="6"/><cpnet>
		<globbox><color id="ID1"><id>UNIT</id><unit/><layout>colset UNIT = unit;</layout></color></globbox>
		<page id="ID2"><pageattr name="Top"/>
			<place id="ID3"><posattr/><text>Socket</text><initmark id="ID4"><text>2</text></initmark></place>
			<trans id="ID5"><posattr/><text>Sub</text><subst subpage="ID6" portsock="(ID7,ID3)"/></trans>
		</page>
		<page id="ID6"><pageattr name="Sub"/>
			<place id="ID7"><posattr/><text>Port</text><port type="In"/></place>
			<place id="ID8"><posattr/><text>Other</text></place>
			<trans id="ID9"><posattr/><text>Take</text><priority><text>1</text></priority></trans>
			<arc id="ID10" orientation="PtoT"><transend idref="ID9"/><placeend idref="ID7"/></arc>
			<arc id="ID11" orientation="Inhibitor"><transend idref="ID9"/><placeend idref="ID8"/><annot><text>1` + "`" +
		`()</text></annot></arc>
			<constraints/>
		</page>
		<instances><instance id="ID12" page="ID2"><instance id="ID13" trans="ID5"/></instance></instances>
		<binders><cpnbinder><sheets><cpnsheet instance="ID13"/></sheets></cpnbinder></binders>
		<monitorblock><monitor name="M" type="1"><node idref="ID8" pageinstanceidref="ID13"/>
			<declaration><ml>fun pred _ = false</ml></declaration></monitor></monitorblock>
		</cpnet></workspaceElements>`
	equal(t, "findings in the sound file", fmt.Sprint(portable(t, read(t, sound))), "[]")
	for _, c := range []struct {
		old, new, errors, warnings string
		manual                     bool
	}{
		{old: ">Other<", new: ">1st<", errors: "empty-name"},
		{old: ">Other<", new: ">Port (2)<", errors: "name-clash"},
		{old: `name="Sub"`, new: `name="Top"`, errors: "name-clash"},
		{old: ">Other<", new: ">The \nOther<", warnings: "blank-before-break"},
		{old: ">Other<", new: ">Other 東<", warnings: "beyond-latin-1", manual: true},
		{old: "ID8", new: "P8", errors: "unsafe-id"},
		{old: "ID7", new: "ID7a", errors: "unsafe-id"},
		{old: "ID9", new: "ID9999999999999", warnings: "unsafe-id"},
		{old: ` id="ID10"`, new: "", errors: "unsafe-id"},
		{old: "ID7", new: "ID3", errors: "duplicate-id"},
		{old: "ID4", new: "ID9", errors: "duplicate-id"},
		{old: "ID13", new: "ID8", errors: "duplicate-id"},
		{old: `instance="ID13"`, new: `instance="ID6"`, errors: "dangling-reference"},
		{old: `<instance id="ID13" trans="ID5"/>`, new: "", errors: "dangling-reference instance-tree"},
		{old: `</instances>`, new: `<instance id="ID14" page="ID99"/></instances>`, errors: "instance-tree"},
		{old: `placeend idref="ID8"`, new: `placeend idref="ID99"`, errors: "dangling-reference needless-inscription"},
		{old: "(ID7,ID3)", new: "(ID7,ID3)(ID99,ID3)", warnings: "dangling-reference"},
		{old: `node idref="ID8"`, new: `node idref="ID99"`, warnings: "dangling-reference"},
		{old: "1`()", new: "2", errors: "needless-inscription"},
		{old: "UNIT = unit", new: "UNIT = bool", warnings: "layout-mismatch"},
		{old: "UNIT", new: "ONE", errors: "undeclared-unit"},
		{old: `format="6"`, new: `format="7"`, errors: "generator"},
		{old: `<generator tool="CPN Tools" format="6"/>`, new: "", errors: "generator"},
		{old: ` orientation="PtoT"`, new: "", errors: "arc-orientation", manual: true},
		{old: ` type="1"`, new: ` type="6"`, errors: "broken-monitor", manual: true},
		{old: `name="M"`, new: `name="M 1%"`, errors: "broken-monitor", manual: true},
		{old: `node idref="ID8" pageinstanceidref="ID13"`, new: `node idref="ID5" pageinstanceidref="ID12"`,
			errors: "broken-monitor", manual: true},
		{old: "<node ",
			new:    `<node idref="ID3" pageinstanceidref="ID12"/><node idref="ID7" pageinstanceidref="ID13"/><node `,
			errors: "refused-monitor", manual: true},
		{old: ` type="1"`, new: "", errors: "incomplete-monitor", manual: true},
		{
			old: "<constraints/>", new: "<constraints><constraint/></constraints>",
			errors: "declare-constraints", manual: true,
		},
		{old: "<text>1</text>", new: "<text>~1</text>", errors: "negative-priority", manual: true},
		{old: "</globbox>", new: "<ml>(* why *)</ml></globbox>", warnings: "comment-declaration"},
		{old: "</globbox>", new: "<ml>val a = 1; a + 1; (it)</ml></globbox>", errors: "refused-declaration"},
		{
			old: "</globbox>", new: "<ml>val a = let open List in 1 end;</ml></globbox>",
			errors: "refused-declaration", manual: true,
		},
		{
			old: "</globbox>", new: "<ml>signature S = sig end;</ml></globbox>",
			errors: "refused-declaration", manual: true,
		},
		{old: "</globbox>", new: "<ml>fun f all = let val size = all in {time = size} end;</ml></globbox>"},
		{
			old: "</globbox>", new: "<ml>type time = int; structure Node = struct end;</ml></globbox>",
			errors: "reserved-name",
		},
		{
			old: "</globbox>", new: "<errordecl>colset R = record size : UNIT * b : UNIT;</errordecl></globbox>",
			errors: "reserved-name",
		},
		{
			old: "</globbox>", new: "<errordecl>colset E = with all | b declare ms, all;</errordecl></globbox>",
			errors: "reserved-name",
		},
		{
			old: "</globbox>", new: "<errordecl>colset L = list UNIT; val list = L.legal [];</errordecl></globbox>",
			errors: "reserved-name",
		},
		{
			old: "</globbox>", new: "<ml>val n = size [1]; val size = n;</ml></globbox>",
			errors: "reserved-name", manual: true,
		},
		{
			old: "<instances>", new: `<fusion id="ID20" name="F"><fusion_elm idref="ID8"/></fusion><instances>`,
			warnings: "fused-unit",
		},
		{old: "</globbox>", new: "<errordecl>colset TI = int;</errordecl></globbox>", errors: "unsafe-name"},
		{
			old: "</globbox>", new: "<errordecl>colset U = union result : UNIT;</errordecl></globbox>",
			errors: "unsafe-name", manual: true,
		},
	} {
		t.Run(c.old+" to "+c.new, func(t *testing.T) {
			net := read(t, strings.ReplaceAll(sound, c.old, c.new))
			found := portable(t, net)
			equal(t, "errors", codes(found, cpn.Error), c.errors)
			equal(t, "warnings", codes(found, cpn.Warning), c.warnings)
			for _, d := range found {
				equal(t, d.Code+" has a fix", d.Fix != "", true)
			}
			repaired, changes := repair(t, net)
			equal(t, "changed", len(changes) > 0, !c.manual && len(found) > 0)
			if !c.manual {
				equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
				equal(t, "state space after repair", counts(t, repaired), "3 2")
			}
		})
	}
	equal(t, "an empty net", codes(portable(t, &cpn.Net{}), cpn.Error), "no-transition")
}

func TestRepairRenamesAColorSetEverywhere(t *testing.T) {
	file := wrap(
		`<globbox><errordecl>colset Output = int with 1..2; colset Output_ = bool; var o' : Output; val s = "Output";</errordecl></globbox>
		<page id="ID1"><pageattr name="Net"/><trans id="ID2"><text>T</text><cond><text>[Output.ord o' = 0]</text></cond></trans>
		<place id="ID3"><text>Output</text><type><text>Output</text></type><initmark><text>Output.all()</text></initmark></place></page>
		<monitorblock><monitor name="M" type="2"><declaration/><declaration/>
		<declaration><ml>fun obs () = [] : Output ms</ml></declaration></monitor></monitorblock>`)
	repaired, _ := repair(t, read(t, file))
	equal(t, "findings", fmt.Sprint(portable(t, repaired)), "[]")
	for _, want := range []string{
		"o&apos; : Output_2; val s = &quot;Output&quot;", "<text>Output</text>", "Output_2.all()", "[] : Output_2 ms",
	} {
		equal(t, want, strings.Contains(write(t, repaired), want), true)
	}

	// A file that the net loads is not rewritten, so the name has to stay.
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "f.sml"), []byte("fun ord x = Output.ord x;"), 0o666); err != nil {
		t.Fatal(err)
	}
	net := read(t, strings.NewReplacer("</errordecl>", `use "f.sml";</errordecl>`, "Output.ord", "ord").Replace(file))
	_, changes, err := cpnxml.Repair(t.Context(), net, cpnxml.Options{Dir: dir})
	equal(t, "changes", fmt.Sprint(codes(changes, cpn.Info), err), "no-position<nil>")
}

func TestRepairKeepsTheBehaviorOfGeneratedNets(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		net := nettest.Parse(nettest.GenText().Draw(rt, "net"))
		repaired, _, err := cpnxml.Repair(t.Context(), net, cpnxml.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		if found := portable(t, repaired); found.HasErrors() {
			rt.Fatal(found)
		}
		if got, want := counts(t, repaired), counts(t, net); got != want {
			rt.Fatalf("nodes and arcs: got %s, want %s", got, want)
		}
	})
}
