package ibpf_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/ml"
)

// via writes the net in each format in turn, and reads it back.
func via(t testing.TB, net *cpn.Net, targets ...cpnx.Target) *cpn.Net {
	t.Helper()
	for _, target := range targets {
		var file bytes.Buffer
		if _, err := (&cpnx.Source{Net: net}).Convert(t.Context(), &file, target); err != nil {
			t.Fatal(err)
		}
		source, err := cpnx.Read(t.Context(), &file, cpnx.Options{})
		if err != nil {
			t.Fatal(err)
		}
		net = source.Net
	}
	return net
}

func wantPortable(t testing.TB, net *cpn.Net) {
	t.Helper()
	findings, err := cpnxml.Portable(t.Context(), via(t, net, cpnx.ToCPN), cpnxml.Options{})
	if err != nil || len(findings) > 0 {
		t.Errorf("not portable: %v %v", findings, err)
	}
}

func TestExportsGiveTheSameVerdicts(t *testing.T) {
	for name, design := range examples(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := verify(t, read(t, design, false), ibpf.VerifyOptions{})
			last := ibpf.Setup{Configuration: report.Configurations[len(report.Configurations)-1].Name}
			flat, tainted := read(t, design, true), configure(t, read(t, design, false), last)
			for how, net := range map[string]*cpn.Net{
				"flat .cpn":              via(t, flat, cpnx.ToCPN),
				"PNML":                   via(t, read(t, design, false), cpnx.ToPNML),
				"tainted, PNML and back": via(t, tainted, cpnx.ToCPN, cpnx.ToPNML, cpnx.ToCPN),
			} {
				wantPortable(t, net)
				if got := verify(t, net, ibpf.VerifyOptions{}); summary(got) != summary(report) || !reflect.DeepEqual(got.Participants, report.Participants) {
					t.Errorf("%s: got\n%swant\n%s", how, summary(got), summary(report))
				}
			}
		})
	}
}

func TestAnExportWithoutItsDataIsInferred(t *testing.T) {
	for name, design := range examples(t) {
		net := read(t, design, false)
		want := verify(t, net, ibpf.VerifyOptions{}).Configurations[0]
		net.Declarations = net.Declarations[:len(net.Declarations)-1]
		report := verify(t, net, ibpf.VerifyOptions{})
		if got := report.Configurations[0]; got.Name != "as-drawn" || got.Finished != want.Finished || got.Violating != want.Violating || hasWarning(report, "ibpf-structure", "") {
			t.Errorf("%s: got %swith %v, want %d/%d", name, summary(report), report.Diagnostics, want.Finished, want.Violating)
		}
	}
}

func TestDesignersTextStaysText(t *testing.T) {
	const text = `*) val x = "(* <b> \ é 价格 😀`
	net := via(t, read(t, ticket(t, "plain:", fmt.Sprintf("%q: {vulnerability: %[1]q}", text)), false), cpnx.ToCPN, cpnx.ToPNML, cpnx.ToCPN)
	if got := verify(t, net, ibpf.VerifyOptions{}).Configurations[0]; got.Name != text || got.Vulnerability != text || got.Verdict != safe {
		t.Errorf("got %+v", got)
	}
}

func TestNamesThatMLCannotTakeAreReplaced(t *testing.T) {
	design := strings.NewReplacer("request", "result", "ticket", "val", "Client", "List", "Server", "Queries", "[s1]", "[n, x, l]").Replace(ticket(t, "validate: request, ", ""))
	net := configure(t, read(t, design, false), ibpf.Setup{Sessions: map[string]int{"Queries": 1}})
	wantPortable(t, net)
	if got := verify(t, net, ibpf.VerifyOptions{}).Configurations[1].Findings[0].Tainted; !slices.Equal(got, []string{"result"}) {
		t.Errorf("tainted: %q", got)
	}
}

func TestEditedExports(t *testing.T) {
	edit := func(old, new string) *cpn.Net {
		net := configure(t, read(t, ticket(t), true), ibpf.Setup{Configuration: "tainted"})
		for d := range net.AllDeclarations() {
			d.Text = strings.Replace(d.Text, old, new, 1)
		}
		for _, step := range net.Pages[0].Transitions {
			step.Guard.Text = strings.Replace(step.Guard.Text, old, new, 1)
		}
		for _, arc := range net.Pages[0].Arcs {
			arc.Inscription.Text = strings.Replace(arc.Inscription.Text, old, new, 1)
		}
		return net
	}
	wantVerdicts(t, verify(t, edit("[requestBOOL]", ""), ibpf.VerifyOptions{}), safe, yes)
	retainted := edit("((c,false))", "((c,not true))")
	retainted.Declarations = edit("", "").Declarations // the record of the taint is as exported
	for want, net := range map[string]*cpn.Net{
		"has version 2, but this cpnx reads version 1": edit("cpnx-ibpf 1", "cpnx-ibpf 2"),
		"is damaged":                  edit(`"participants":`, ""),
		"was edited after the export": retainted,
	} {
		if _, err := ibpf.Verify(t.Context(), net, ibpf.VerifyOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// stateSpaceInML declares what the query needs of CPN Tools' state space tool, for the net's real state space.
func stateSpaceInML(t *testing.T, net *cpn.Net, query string) string {
	compiled, _, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	graph, err := statespace.Explore(t.Context(), compiled, statespace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprintf("fun PredAllNodes p = List.filter p (List.tabulate (%d, fn i => i));\nstructure Mark = struct\n", graph.Nodes())
	for _, place := range compiled.Places() {
		name := strings.TrimSuffix(place.String(), " 1")
		if !strings.Contains(query, "Mark."+name+" ") {
			continue
		}
		var markings []string
		for n := range statespace.Node(graph.Nodes()) {
			markings = append(markings, graph.Marking(n).Format(place))
		}
		text += fmt.Sprintf("val table : %s list list = [%s]\nfun %s 1 node = List.nth (table, node)\n", place.ColorSet.Name(), strings.Join(markings, ","), name)
	}
	return text + "end;"
}

func TestTheQueryConfirmsTheVerdict(t *testing.T) {
	for _, test := range []struct {
		design, configuration string
		flat                  bool
	}{{"checkout", "cheap-order", false}, {"checkout-forgery", "exposed-token", true}, {"delivery", "cheap-by-voucher", false}} {
		net := configure(t, read(t, example(t, test.design), test.flat), ibpf.Setup{Configuration: test.configuration})
		query, env := net.Pages[len(net.Pages)-1].Notes[0].Text, ml.NewEnv(t.Context(), ml.Options{})
		var program string
		for d := range net.AllDeclarations() {
			program += d.Text + "\n"
		}
		if errs := env.Declare(program + stateSpaceInML(t, net, query) + query); len(errs) > 0 {
			t.Fatalf("%s: %v", test.design, errs)
		}
		result := verify(t, net, ibpf.VerifyOptions{Configuration: test.configuration}).Configurations[0]
		got, err := env.Evaluate(t.Context(), "(length finishedStates, length violatingStates)")
		if want := fmt.Sprintf("(%d,%d)", result.Finished, result.Violating); err != nil || got != want || result.Violating == 0 {
			t.Errorf("%s: the query gives %s, %v; verify gives %s", test.design, got, err, want)
		}
	}
}
