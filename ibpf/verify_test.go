package ibpf_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf"
)

func verify(t testing.TB, net *cpn.Net, options ibpf.VerifyOptions) *ibpf.Report {
	t.Helper()
	report, err := ibpf.Verify(t.Context(), net, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func configure(t testing.TB, net *cpn.Net, setup ibpf.Setup) *cpn.Net {
	t.Helper()
	net, err := ibpf.Configure(net, setup)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// summary gives the verdict and the counts of each configuration.
func summary(report *ibpf.Report) string {
	var b strings.Builder
	for _, c := range report.Configurations {
		fmt.Fprintf(&b, "%s %s %d/%d/%d/%d\n", c.Name, c.Verdict, c.Nodes, c.Arcs, c.Finished, c.Violating)
	}
	return b.String()
}

func wantVerdicts(t *testing.T, report *ibpf.Report, want ...ibpf.Verdict) {
	t.Helper()
	if !slices.EqualFunc(report.Configurations, want, func(c ibpf.Result, v ibpf.Verdict) bool {
		return c.Verdict == v
	}) {
		t.Fatalf("got\n%swant %v", summary(report), want)
	}
}

func hasWarning(report *ibpf.Report, code, text string) bool {
	return slices.ContainsFunc(report.Diagnostics, func(d cpn.Diagnostic) bool {
		return d.Code == code && strings.Contains(d.Message, text)
	})
}

const (
	yes   = ibpf.Vulnerable
	safe  = ibpf.Safe
	never = ibpf.NeverFinishes
)

func TestExampleReports(t *testing.T) {
	for name, design := range examples(t) {
		var text bytes.Buffer
		if err := verify(t, read(t, design, false), ibpf.VerifyOptions{}).WriteText(&text); err != nil {
			t.Fatal(err)
		}
		goldie.New(t).Assert(t, name, text.Bytes())
	}
}

func TestTableIIAndFigure9(t *testing.T) {
	report := verify(t, read(t, example(t, "checkout"), false), ibpf.VerifyOptions{Markings: true})
	wantVerdicts(t, report, yes, yes, yes, never, never, never)
	first := report.Configurations[0]
	for place, want := range map[string]string{
		"TpStore": "1`gross((a1,b1,true))++1`token((c1,true))++1`identity((b1,true))", "TpEnd": "1`c1",
		"MStore": "1`orderID((a2,b2,true))++1`payerID((a1,true))++1`result_((c1,true))", "MEnd": "1`b1",
		"UStore": "1`orderFinished((b2,true))", "UEnd": "1`a1", "MData3": "1`orderID((a1,b1,true))",
	} {
		if got := first.Findings[0].Marking[place]; got != want {
			t.Errorf("%s holds %s, but %s in Fig. 9", place, got, want)
		}
	}
	if len(first.Markings) != first.Violating || !*first.Rational {
		t.Errorf("%d markings for %d violating states, rational %t", len(first.Markings), first.Violating,
			*first.Rational)
	}
}

func TestRemovingAValidationTurnsNoIntoYes(t *testing.T) {
	for _, test := range []struct{ design, configuration, step, parameter string }{
		{"checkout", "tainted-gross", "FinishOrd", "gross"},
		{"checkout", "tainted-order", "MUpdate", "orderID"},
		{"checkout", "tainted-token", "FinishOrd", "token"},
		{"checkout-forgery", "tainted-merchant-id", "PayDone", "identity"},
	} {
		net, only := read(t, example(t, test.design), false), ibpf.VerifyOptions{Configuration: test.configuration}
		guarded := verify(t, net, only)
		wantVerdicts(t, guarded, never)
		if got := guarded.Configurations[0].Obstacles; len(got) != 1 || !strings.HasPrefix(got[0], test.step) ||
			!strings.Contains(got[0], test.parameter+"BOOL") {
			t.Errorf("%s: obstacles %q", test.configuration, got)
		}
		open := verify(t,
			configure(t, net, ibpf.Setup{Without: []ibpf.Target{{Step: test.step, Parameter: test.parameter}}}), only)
		wantVerdicts(t, open, yes)
		if got := open.Configurations[0].Findings[0].Tainted; !slices.Equal(got, []string{test.parameter}) {
			t.Errorf("%s: tainted %q", test.configuration, got)
		}
	}
}

func TestADesignThatCannotFinishBlocksNoAttack(t *testing.T) {
	stuck := ticket(t, "own: ticket", "invalid: ticket")
	report := verify(t, read(t, stuck, false), ibpf.VerifyOptions{})
	wantVerdicts(t, report, never, never)
	if plain, tainted := report.Configurations[0], report.Configurations[1]; plain.Blocked != nil ||
		tainted.Blocked == nil || *tainted.Blocked {
		t.Errorf("got %v", report.Diagnostics)
	}
	if !hasWarning(report, "ibpf-never-finishes", "says nothing about the attack") {
		t.Errorf("got %v", report.Diagnostics)
	}
}

func TestRepairedCheckout(t *testing.T) {
	net := read(t, example(t, "checkout-repaired"), false)
	wantVerdicts(t, verify(t, net, ibpf.VerifyOptions{}), safe, safe, never, never, never, never, never)
	if report := verify(t, net, ibpf.VerifyOptions{TaintAll: true}); report.Any(yes) {
		t.Errorf("some taint gets through:\n%s", summary(report))
	}
}

func TestThreeShoppers(t *testing.T) {
	three := ibpf.Setup{Sessions: map[string]int{"Shopper": 3, "Merchant": 3, "TPP": 2}}
	report := verify(t, configure(t, read(t, example(t, "checkout"), false), three),
		ibpf.VerifyOptions{Configuration: "cheap-order"})
	if c := report.Configurations[0]; c.Verdict != yes || c.Stopped != "" || !*c.Rational || c.Violating == c.Finished {
		t.Errorf("got %s with %d reachable, stopped by %q", summary(report), c.Reachable, c.Stopped)
	}
}

func TestTaintAllFindsWhatTableIILeavesOut(t *testing.T) {
	report := verify(t, read(t, example(t, "checkout"), false), ibpf.VerifyOptions{TaintAll: true})
	wantVerdicts(t, report, safe, safe, never, never, never, never, yes, never)
	if got := report.Configurations[6].Name; got != "one-session+Return:payerID" {
		t.Errorf("the vulnerable one is %s", got)
	}
}

func TestStepKinds(t *testing.T) {
	const accept = "- {step: Accept, receive: Up, validate: request, write: Open}"
	unchecked := []string{"validate: request, ", ""}
	for name, test := range map[string]struct {
		edits []string
		want  []ibpf.Verdict
	}{
		"as written":    {nil, []ibpf.Verdict{safe, never}},
		"no validation": {unchecked, []ibpf.Verdict{safe, yes}},
		"no own":        {[]string{"own: ticket, ", ""}, []ibpf.Verdict{yes, never}},
		"exposed":       {[]string{"{taint:", "{exposed: request, taint:"}, []ibpf.Verdict{safe, yes}},
		"without":       {[]string{"{taint:", "{without: {Accept: request}, taint:"}, []ibpf.Verdict{safe, yes}},
		"stored entry": {
			[]string{"plain:", "plain: {marking: {Open: '1`request((client1,false))'}}"}, []ibpf.Verdict{yes, never},
		},
		"read": {[]string{"take: Open", "read: Open"}, []ibpf.Verdict{safe, never}},
		"merged keys": {
			[]string{
				"plain:", "plain: &base {taint: {Ask: request}}", "{taint: {Ask: request}}\n",
				"{taint: {Ask: request}}\n  again: {<<: *base}\n",
			}, []ibpf.Verdict{never, never, never},
		},
		"invalid branch": {
			[]string{
				accept, "- choice:\n        " + accept +
					"\n        - {step: Excuse, receive: Up, invalid: request, write: Open}",
			},
			[]ibpf.Verdict{safe, yes},
		},
		"two copies must agree": {
			append(unchecked, "stores: {Open: request}", "stores: {Open: request, Known: request}",
				"write: Open", "write: [Open, Known]", "take: Open", "take: [Open, Known]", "{Ask: request}",
				"{Accept: request on Open}"),
			[]ibpf.Verdict{safe, never},
		},
	} {
		t.Run(name, func(t *testing.T) {
			net := read(t, ticket(t, test.edits...), false)
			wantPortable(t, net)
			wantVerdicts(t, verify(t, net, ibpf.VerifyOptions{}), test.want...)
		})
	}
}

func TestSessionStoresKeepSessionsApart(t *testing.T) {
	for stores, want := range map[string]ibpf.Verdict{"stores": yes, "sessionStores": safe} {
		design := ticket(t, "[s1]", "[s1, s2]", "stores: {Open: request}", stores+": {Open: ticket}",
			"validate: request, write", "create: ticket, write", "create: ticket, keep: request", "keep: ticket")
		wantVerdicts(t, verify(t, read(t, design, false), ibpf.VerifyOptions{Configuration: "plain"}), want)
	}
}

func TestAStoppedSearchGivesNoCleanBill(t *testing.T) {
	net := read(t, example(t, "checkout"), false)
	report := verify(t, net, ibpf.VerifyOptions{
		Configuration: "cheap-order", Search: statespace.Options{MaxStates: 20},
	})
	wantVerdicts(t, report, ibpf.Unknown)
	if c := report.Configurations[0]; c.Bounded != nil || c.Rational != nil ||
		!strings.Contains(c.Stopped, "max-states") {
		t.Errorf("got %+v", c)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := ibpf.Verify(ctx, net, ibpf.VerifyOptions{}); err == nil &&
		(report.Any(safe) || report.Any(never)) {
		t.Errorf("a cancelled search gave\n%s", summary(report))
	}
}
