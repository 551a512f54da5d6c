package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/replay"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func notes(t testing.TB) (document, policy string) {
	return readFile(t, "testdata/policy-v1/api.yaml"), readFile(t, "testdata/policy-v1/policy.yaml")
}

// notesLog makes a log from lines of a user, method, URI, status and response. They follow five entries, in which
// ann and bob are numbers 1 and 2 and share folder 7, and ann writes the private note 5 there.
func notesLog(lines string) string {
	var log strings.Builder
	for line := range strings.SplitSeq(`ann GET /me 200 {"id":1}; bob GET /me 200 {"id":2}; `+
		`ann GET /folders 200 [{"id":7}]; bob GET /folders 200 [{"id":7}]; ann POST /notes 201 `+
		note(1, 7, "private")+"; "+lines, "; ") {
		f := append(strings.Fields(line), "null")
		fmt.Fprintf(&log, `{"user":%q,"method":%q,"uri":%q,"statusCode":%s,"responseBody":%s}`+"\n",
			strings.Trim(f[0], "-"), f[1], f[2], f[3], f[4])
	}
	return log.String()
}

func note(author, folder int, visibility string) string {
	return fmt.Sprintf(`{"id":5,"author":%d,"folder":%d,"visibility":%q}`, author, folder, visibility)
}

func TestPolicyVerdicts(t *testing.T) {
	document, policy := notes(t)
	stored, err := cpnx.Open(t.Context(), "testdata/policy-v1/net.cpnx", cpnx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	nets := []*engine.Net{compile(t, policyNet(t, document, policy)), compile(t, stored.Net)}
	const eve = "eve GET /folders 200 []; "
	private, public := note(1, 7, "private"), note(1, 7, "public")
	for name, c := range map[string]struct{ log, want string }{
		"owner, member, staff": {"ann DELETE /notes/5 204; bob PATCH /notes/5 200; root DELETE /notes/5 204", ""},
		"member of owner-only": {"bob DELETE /notes/5 204", "6 data-flow 5"},
		"stranger":             {eve + "eve GET /notes/5 200 " + private, "7 data-flow 5"},
		"list not fetched":     {"eve GET /notes/5 200 " + private, "6 control-flow 5"},
		"refused":              {"eve GET /notes/5 404", "6 data-flow 5"},
		"anonymous":            {"- GET /folders/99 200", "6 data-flow 99"},
		"id is the user":       {"eve PUT /users/eve/password 204; eve PUT /users/zed/password 204", "7 data-flow zed"},
		"only if refused":      {"eve GET /notes/5/likes 200; eve GET /notes/5/likes 403", "7 data-flow 5"},
		"unknown object":       {eve + "eve GET /notes/6 404", ""},
		"published, withdrawn": {
			eve + "ann PATCH /notes/5 200 " + public + "; eve GET /notes/5 304; eve GET /notes/5 304; " +
				"eve PATCH /notes/5 200; ann PATCH /notes/5 200 " + private + "; eve GET /notes/5 304",
			"10 data-flow 5; 12 data-flow 5",
		},
		"moved": {
			"bob PATCH /notes/5 200; ann PATCH /notes/5 200 " + note(1, 8, "private") + "; bob PATCH /notes/5 200",
			"8 data-flow 5",
		},
		"taken over": {
			eve + `eve GET /me 200 {"id":3}; eve PATCH /notes/5 200 ` + note(3, 7, "private") +
				"; eve DELETE /notes/5 204",
			"8 data-flow 5; 9 data-flow 5",
		},
		"owner shown later": {`bob GET /folders/8 200; eve GET /folders 200 [{"id":8}]`, "6 data-flow 8"},
	} {
		for _, net := range nets {
			if got := findings(replayText(t, net, notesLog(c.log), replay.Options{})); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestFindingSaysWhose(t *testing.T) {
	document, policy := notes(t)
	result := replayText(t, compile(t, policyNet(t, document, policy)),
		notesLog("bob DELETE /notes/5 204; bob GET /tags/1 200"), replay.Options{})
	const want = "data-flow violation: DELETE /notes/5 answered 204 (succeeded): user bob asked for note 5, " +
		"which belongs to ann (entry 5)"
	if len(result.Violations) != 1 || result.Violations[0].String() != want {
		t.Errorf("got %v", result.Violations)
	}
	if !strings.Contains(strings.Join(result.Warnings, "\n"), "GET /tags/{id} (1)") {
		t.Errorf("an operation without a rule is not told: %q", result.Warnings)
	}
}

func TestBarrenRuleIsNoCleanBill(t *testing.T) {
	document, policy := notes(t)
	for misspelt, want := range map[string]string{"": "", "/author": "line 22", "name: /id": "line 6"} {
		edited := policy
		if misspelt != "" {
			edited = strings.Replace(policy, misspelt, misspelt+"x", 1)
		}
		result := replayText(t, compile(t, policyNet(t, document, edited)), notesLog("ann PATCH /notes/5 200"),
			replay.Options{})
		if !strings.Contains(result.Undecided, want) || want == "" && result.Undecided != "" {
			t.Errorf("%q misspelt: undecided is %q", misspelt, result.Undecided)
		}
	}
}

func TestCollapsedUsersAreNoCleanBill(t *testing.T) {
	document, policy := notes(t)
	net := compile(t, policyNet(t, document, policy))
	for user, want := range map[string]string{"[REDACTED]": "redacted", "gateway": "one credential"} {
		log := ""
		for address := range 3 {
			log += fmt.Sprintf(`{"user":%q,"ip":"192.0.2.%d","method":"PUT","uri":"/users/gateway/password",`+
				`"statusCode":204}`+"\n", user, address)
		}
		result := replayText(t, net, log, replay.Options{})
		if result.DataFlow > 0 || !strings.Contains(result.Undecided, want) {
			t.Errorf("%s: %d attacks, and undecided is %q", user, result.DataFlow, result.Undecided)
		}
	}
}

func TestTheNetIsTheJudge(t *testing.T) {
	document, policy := notes(t)
	net := policyNet(t, document, policy)
	for _, page := range net.Pages {
		for _, arc := range page.Arcs {
			if page.Name == "Allow" && strings.HasPrefix(arc.Inscription.Text, "(k,id,role") {
				arc.Kind = cpn.Input // a right is now good for one request
			}
		}
	}
	log := notesLog("bob GET /folders/7 200; bob GET /folders/7 200")
	if got := findings(replayText(t, compile(t, net), log, replay.Options{})); got != "7 data-flow 7" {
		t.Errorf("got %q", got)
	}
}

// TestShortcutsChangeNothing holds a replay against one that fires every step, and against the net that plays the log.
func TestShortcutsChangeNothing(t *testing.T) {
	for name := range sites {
		s, log := newSite(name, 3, 15), &strings.Builder{}
		s.write(log, 800, 3)
		net := compile(t, policyNet(t, s.document(), learnText(t, s, log.String()).Policy))
		quick := replayText(t, net, log.String(), replay.Options{})
		slow := replayText(t, net, log.String(), replay.Options{MaxPlays: 10_000})
		trace, err := slow.Trace(t.Context(), net, cpn.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		attacks := 0
		for _, step := range trace.Steps {
			if step.Transition.Node.Name == "Attack" {
				attacks++
			}
		}
		slow.Plays = nil
		if !reflect.DeepEqual(quick, slow) || attacks != quick.DataFlow || attacks == 0 {
			t.Errorf("%s: %+v with the memo, %+v without, and %d attacks in the net", name, quick.Counts, slow.Counts,
				attacks)
		}
	}
}

func TestPolicyMistakesGetTheirLine(t *testing.T) {
	document, policy := notes(t)
	schema, err := jsonschema.NewCompiler().Compile("../transform/policy.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
		return schema.Validate(value)
	}
	learned, _ := filepath.Glob("testdata/learned-*")
	for _, path := range append(learned, "testdata/policy-v1/policy.yaml") {
		if err := validate(readFile(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, c := range []struct {
		old, new, want string
		inSchema       bool
	}{
		{"cpnx-policy: 1", "cpnx-policy: 2", "line 1: the policy has version 2", true},
		{"trusted:", "trustd:", `line 3: a policy has no key "trustd"`, true},
		{"name: /id", "name: id", `line 7: "id" reads nothing`, true},
		{"member: caller", "member: /user", `line 17: "member" must be caller`, true},
		{"      member: caller\n", "", "line 15: the rule says nothing", true},
		{"{number:", "{email:", `line 27: nothing under "names" is called "email"`, false},
		{"{folder:", "{box:", `line 28: nothing under "objects" is called "box"`, false},
		{"- GET /folders/{id}", "- GET /folder", `line 19: "GET /folder" is neither`, false},
		{"- GET /folders/{id}", "- GET /folders", "line 19: GET /folders has 0 path parameters", false},
		{"name: /id", "name: $request.path.id", `line 6: GET /me has no path parameter "id"`, false},
		{"    id-names: user\n", "", "line 11: nothing says whose a user is", false},
		{"- GET /notes/{id}/likes", "- GET /notes/{id}", "line 37: line 35 has a rule", false},
	} {
		edited := strings.Replace(policy, c.old, c.new, 1)
		if _, err := drawPolicy(document, edited); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.new, err, c.want)
		}
		if refused := validate(edited) != nil; refused != c.inSchema {
			t.Errorf("%q: the schema refuses it: %t", c.new, refused)
		}
	}
}
