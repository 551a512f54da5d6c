package ibpf_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/script"
	"github.com/cpnx/cpnx/ibpf"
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
	for _, name := range []string{"checkout", "delivery"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			design := example(t, name)
			report := verify(t, read(t, design, false), ibpf.VerifyOptions{})
			last := ibpf.Setup{Configuration: report.Configurations[len(report.Configurations)-1].Name}
			flat, tainted := read(t, design, true), configure(t, read(t, design, false), last)
			for how, net := range map[string]*cpn.Net{
				"flat .cpn":              via(t, flat, cpnx.ToCPN),
				"PNML":                   via(t, read(t, design, false), cpnx.ToPNML),
				"tainted, PNML and back": via(t, tainted, cpnx.ToCPN, cpnx.ToPNML, cpnx.ToCPN),
			} {
				wantPortable(t, net)
				if got := verify(t, net, ibpf.VerifyOptions{}); summary(got) != summary(report) ||
					!reflect.DeepEqual(got.Participants, report.Participants) {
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
		if got := report.Configurations[0]; got.Name != "as-drawn" || got.Finished != want.Finished ||
			got.Violating != want.Violating || hasWarning(report, "ibpf-structure", "") {
			t.Errorf("%s: got %swith %v, want %d/%d", name, summary(report), report.Diagnostics, want.Finished,
				want.Violating)
		}
	}
}

func TestDesignersTextStaysText(t *testing.T) {
	const text = `*) val x = "(* <b> \ é 价格 😀`
	net := via(t, read(t, ticket(t, "plain:", fmt.Sprintf("%q: {vulnerability: %[1]q}", text)), false), cpnx.ToCPN,
		cpnx.ToPNML, cpnx.ToCPN)
	if got := verify(t, net, ibpf.VerifyOptions{}).Configurations[0]; got.Name != text || got.Vulnerability != text ||
		got.Verdict != safe {
		t.Errorf("got %+v", got)
	}
}

// awkward holds names that ML, CPN Tools or the generated net and query have a use for.
var awkward = strings.Fields(
	`val List result size map mem length nil true empty n x xs c s c1 s2 t BOOL UNIT Parameter Overview
	Queries IBPF Mark kept single time step o div ref SOME Client1 ClientEnd ServerStore ClientPara requestBOOL remdupl`)

func TestAnyNamesWillDo(t *testing.T) {
	design := ticket(t, "validate: request, ", "")
	want := summary(verify(t, read(t, design, false), ibpf.VerifyOptions{}))
	words := []string{
		"request", "ticket", "Client", "Server", "s1", "Up", "Down", "Open", "Ask", "Get", "Accept", "Issue",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 8 {
		var pairs []string
		for i, pick := range random.Perm(len(awkward))[:len(words)] {
			if random.IntN(4) > 0 {
				pairs = append(pairs, words[i], `"`+awkward[pick]+`"`)
			}
		}
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			t.Log(pairs)
			net := read(t, strings.NewReplacer(pairs...).Replace(design), round%2 == 0)
			wantPortable(t, net)
			if got := summary(verify(t, net, ibpf.VerifyOptions{})); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
			wantQueryToAgree(t, net, "tainted")
		})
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
		if _, err := ibpf.Verify(t.Context(), net, ibpf.VerifyOptions{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// wantQueryToAgree evaluates the exported query, and returns the number of violating states.
func wantQueryToAgree(t *testing.T, net *cpn.Net, configuration string) int {
	t.Helper()
	net = configure(t, net, ibpf.Setup{Configuration: configuration})
	session, _, err := script.Open(t.Context(), net, engine.Options{})
	if err == nil {
		err = session.Explore(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	query := net.Pages[len(net.Pages)-1].Notes[0].Text + "(List.length finishedStates, List.length violatingStates)"
	got, err := session.Evaluate(t.Context(), script.Text{ML: query})
	result := verify(t, net, ibpf.VerifyOptions{Configuration: configuration}).Configurations[0]
	if want := fmt.Sprintf("(%d,%d)", result.Finished, result.Violating); err != nil || got != want {
		t.Errorf("%s: the query gives %s, %v; verify gives %s", configuration, got, err, want)
	}
	return int(result.Violating)
}

func TestTheQueryConfirmsTheVerdict(t *testing.T) {
	violating := wantQueryToAgree(t, read(t, example(t, "checkout-forgery"), true), "exposed-token")
	for _, design := range examples(t) {
		net := read(t, design, false)
		for _, configuration := range verify(t, net, ibpf.VerifyOptions{}).Configurations {
			violating += wantQueryToAgree(t, net, configuration.Name)
		}
	}
	if violating == 0 {
		t.Error("no example has a violating state")
	}
}
