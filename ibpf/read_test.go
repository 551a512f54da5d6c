package ibpf_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf"
)

func fileText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func example(t testing.TB, name string) string {
	return fileText(t, "../examples/"+name+".ibpf.yaml")
}

// examples returns the bundled designs by name.
func examples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../examples/*.ibpf.yaml")
	if len(paths) == 0 {
		t.Fatal("no example designs")
	}
	texts := map[string]string{}
	for _, path := range paths {
		texts[strings.TrimSuffix(filepath.Base(path), ".ibpf.yaml")] = fileText(t, path)
	}
	return texts
}

// edited replaces each old text, which must be there, by the new one that follows it.
func edited(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("no %q to replace", pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

func ticket(t testing.TB, pairs ...string) string {
	t.Helper()
	return edited(t, fileText(t, "testdata/ticket.ibpf.yaml"), pairs...)
}

func read(t testing.TB, design string, flat bool) *cpn.Net {
	t.Helper()
	net, err := ibpf.Read(t.Context(), strings.NewReader(design), ibpf.ReadOptions{Flat: flat})
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// mistakes are edits of the ticket design. The schema can see those of form.
var mistakes = []struct {
	old, new, want string
	form           bool
}{
	{"ibpf: 1", "ibpf: 2\nfuture: 1", "line 1: the design has version 2, but this cpnx reads up to version 1", true},
	{"ibpf: 1", "ibpf: one", `line 1: unknown version "one"`, true},
	{"ibpf: 1", "title: x", "line 1: a design needs the top-level key ibpf: 1", true},
	{"untrusted: true", "untrsted: true", `line 11: unknown key "untrsted" in participant Client`, true},
	{"untrusted: true", "untrusted: perhaps", "line 11: expected true or false", true},
	{"    sessions: 2\n", "", `line 10: participant Client needs "sessions"`, true},
	{"sessions: 2", "sessions: 0", "line 10: expected a number of sessions", true},
	{"sessions: [s1]", "sessions: []", `line 16: participant Server needs "sessions"`, true},
	{"sessions: [s1]", "sessions: [s1, s1]", `line 16: "s1" is listed twice`, true},
	{
		"sessions: [s1]", "sessions: [" + numbered("s", 101) + "]",
		"line 16: a participant can have at most 100 sessions", true,
	},
	{
		"  request: Client", "\trequest: Client",
		"line 3: not valid YAML: found character that cannot start a value, such as a tab", false,
	},
	{"step: Ask", "step: Añadir", `line 13: "Añadir" cannot be a name`, true},
	{"step: Ask", "step: [Ask]", "line 13: expected a name", true},
	{"- {step: Ask, create: request, send: Up}", "- Ask", "line 13: a step must be a mapping", true},
	{
		"- {step: Ask, create: request, send: Up}", "- choice: [{step: Ask, create: request, send: Up}]",
		"line 13: choice needs at least two branches", true,
	},
	{"Up: {from: Client, to: Server, carries: request}", "Up:", `line 6: channel Up needs "from"`, true},
	{"Down: {from", "Up: {from", `line 7: "Up" is already given on line 6`, false},
	{"send: Up}", "send: Up", "not valid YAML", false},
	{"configurations:", "---\nconfigurations:", "line 21: a second YAML document", false},
	{"plain:", "plain: &x {sessions: *x}", "line 22: the alias *x is part of what it stands for", false},
	{"request: Client", "request: Buyer", "line 3: unknown participant Buyer", false},
	{
		"request: Client", "request: Client\n  spare: Client",
		"line 4: no step creates parameter spare, so nobody can send it", false,
	},
	{"carries: request", "carries: wish", "line 6: unknown parameter wish", false},
	{"to: Server", "to: Client", "line 6: Definition 2: channel Up is both input and output", false},
	{"step: Issue", "step: Ask", "line 20: the name Ask is already used on line 13", false},
	{"send: Up", "send: Side", "line 13: unknown channel Side", false},
	{"receive: Down", "receive: Up", "line 14: Client cannot receive on Up, which goes to Server", false},
	{"take: Open", "take: Shut", "line 20: Server has no store Shut", false},
	{
		", send: Down", "", "line 7: Definition 4: no step of Server sends on channel Down, so nobody sends its ticket",
		false,
	},
	{
		"validate: request", "validate: ticket", "line 19: step Accept uses ticket, but nobody sends it to that step",
		false,
	},
	{"validate: request", "own: request", "line 19: Server cannot own request", false},
	{"validate: request", "match: request", "line 19: request shares no participant", false},
	{"create: request, ", "", "line 13: step Ask passes on request, which it does not receive", false},
	{
		"create: request, ", "create: [request, ticket], ",
		"line 13: step Ask creates ticket, which belongs to a session of Server", false,
	},
	{", keep: ticket", "", "line 9: Definition 1: place ClientStore is on no path from an initial place", false},
	{", write: Open", "", "line 17: Definition 1: place Open is on no path from an initial place", false},
	{"{Ask: request}", "{Get: request}", "line 23: step Get does not pass request on", false},
	{"{Ask: request}", "{Ask: request on Down}", "line 23: step Ask does not pass request to Down", false},
	{"{Ask: request}", "{Beg: request}", "line 23: there is no step Beg", false},
	{"taint: {Ask: request}", "without: {Issue: request}", "line 23: step Issue does not validate request", false},
	{"taint: {Ask: request}", "sessions: {Bank: 1}", "line 23: unknown participant Bank", false},
	{"taint: {Ask: request}", "exposed: key", "line 23: unknown parameter key", false},
	{"taint: {Ask: request}", "marking: {Open: '1`('}", "line 23: the marking of Open is not CPN ML", false},
}

func numbered(stem string, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(stem, i)
	}
	return strings.Join(names, ", ")
}

func TestDesignsAsEditorsSaveThem(t *testing.T) {
	design := ticket(t, "ibpf: 1", "ibpf: 1\ntitle: Entradas año 票")
	windows := strings.ReplaceAll(design, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	want := read(t, design, false)
	for name, text := range map[string]string{
		"CRLF": windows, "BOM": "\ufeff" + design, "UTF-16": wide, "document marks": "---\n" + design + "...\n",
	} {
		if !reflect.DeepEqual(read(t, text, false), want) {
			t.Errorf("%s gives another net", name)
		}
	}
}

func TestMistakesHaveLines(t *testing.T) {
	unrelated := edited(t, example(t, "checkout"), "orderFinished for orderID", "orderFinished for result")
	if _, err := ibpf.Read(t.Context(), strings.NewReader(unrelated), ibpf.ReadOptions{}); err == nil ||
		!strings.Contains(err.Error(), "orderFinished cannot be for result") {
		t.Errorf("got %v", err)
	}
	for _, m := range mistakes {
		_, err := ibpf.Read(t.Context(), strings.NewReader(ticket(t, m.old, m.new)), ibpf.ReadOptions{})
		if err == nil || !strings.Contains(err.Error(), m.want) {
			t.Errorf("%q for %q: got %v, want %s", m.new, m.old, err, m.want)
		}
	}
}

func TestSchemaAgreesWithReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("design.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(design string) error {
		var document any
		if err := yaml.Unmarshal([]byte(design), &document); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
	valid := examples(t)
	valid["ticket"] = ticket(t)
	for name, design := range valid {
		if err := validate(design); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, m := range mistakes {
		if m.form && validate(ticket(t, m.old, m.new)) == nil {
			t.Errorf("the schema accepts %q for %q", m.new, m.old)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb, chain := "ibpf: 1\na0: &a0 [x, x]\n", "ibpf: 1\na0: &a0 [x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		chain += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i+1, i)
	}
	for name, test := range map[string]struct {
		design, flag string
		limits       cpn.Limits
	}{
		"nesting":            {"ibpf: 1\ntitle: " + strings.Repeat("[", 100_000), "max-nesting", cpn.Limits{}},
		"nesting by aliases": {chain, "max-nesting", cpn.Limits{Nesting: 50}},
		"alias expansion":    {bomb, "max-input", cpn.Limits{}},
		"size":               {ticket(t), "max-input", cpn.Limits{InputBytes: 100}},
	} {
		_, err := ibpf.Read(t.Context(), strings.NewReader(test.design), ibpf.ReadOptions{Limits: test.limits})
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != test.flag {
			t.Errorf("%s: got %v, want the limit %s", name, err, test.flag)
		}
	}
}

func TestCheckoutHasThePapersDeclarations(t *testing.T) {
	var all string
	for d := range read(t, example(t, "checkout"), false).AllDeclarations() {
		all += d.Text + "\n"
	}
	for _, want := range []string{
		"colset User = with a1 | a2;", "var u, u1: User;", "colset Merch = with b1 | b2;", "var m, m1: Merch;",
		"colset Tpp = with c1 | c2;", "var t, t1: Tpp;", "colset UserPara = product User*BOOL;",
		"colset UserMerPara = product User*Merch*BOOL;", "colset TPPPara = product Tpp*BOOL;",
		"colset MerPara = product Merch*BOOL;",
		"var orderIDBOOL, grossBOOL, orderFinishedBOOL, ShopperOrderBOOL, tokenBOOL, payerIDBOOL, resultBOOL, " +
			"identityBOOL: BOOL;",
		"colset Parameter = union orderID: UserMerPara + gross: UserMerPara + orderFinished: MerPara + " +
			"ShopperOrder: UserPara + token: TPPPara",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("no %q in\n%s", want, all)
		}
	}
}
