package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	_ "github.com/cpnx/cpnx/internal/seeded"
	"github.com/cpnx/cpnx/replay"
	"github.com/cpnx/cpnx/transform"
)

// randomRequest fills a request to the API of every link form with a few clients and ids.
func randomRequest(t *rapid.T) string {
	line := rapid.SampledFrom([]string{"a ", "a/1 ", "b/2 "}).Draw(t, "client") + rapid.SampledFrom([]string{
		`POST /login 200 - {"token":"@","auth":{"user":@},"favourites":[@,@]}`,
		`POST /login 200 - {"auth":{"user":@}}`,
		`GET /users/@ 200 - {"repos":[{"name":@},{"name":"é\"*)"}],"teamId":@}`,
		`GET /users/@ 500 - {"organisation":@}`,
		`GET /repos/@/@ 200`, `GET /repos/@/@ 500`, `GET /search?ids=@,@ 200`, `GET /search 200`,
		`PUT /users/1 200 {"teamId":@,"teamId":@}`, `GET /health 200`,
	}).Draw(t, "request")
	for strings.Contains(line, "@") {
		line = strings.Replace(line, "@", fmt.Sprint(rapid.IntRange(1, 2).Draw(t, "id")), 1)
	}
	return line
}

func violationsIn(m *engine.Marking) (entries []int) {
	for _, place := range m.Net().Places() {
		if place.Instances[0].Node.Name == "Violations" {
			for _, token := range m.Tokens(place) {
				entries = append(entries, int(token.Value.Int()))
			}
		}
	}
	return entries
}

func TestNetWithLogEndsWithTheViolations(t *testing.T) {
	onePage := formsDocument(t)
	// Further statuses make the operations too many for one page.
	statuses := "404: {}"
	for status := 405; status < 430; status++ {
		statuses += fmt.Sprintf(", %d: {}", status)
	}
	manyPages := strings.Replace(onePage, "404: {}", statuses, 1)
	nets := []*engine.Net{compile(t, drawAPI(t, onePage)), compile(t, drawAPI(t, manyPages))}
	if len(nets[1].Source().Pages) < 2 {
		t.Fatal("the larger net has one page")
	}
	rapid.Check(t, func(t *rapid.T) {
		net, log := nets[rapid.IntRange(0, 1).Draw(t, "net")], logOf(
			rapid.SliceOfN(rapid.Custom(randomRequest), 1, 40).Draw(t, "log")...)
		var want []int
		for _, v := range replayText(t, net, log, replay.Options{}).Violations {
			want = append(want, v.Entry)
		}
		source, err := transform.WithLog(net.Source(), replayText(t, net, log, replay.Options{MaxPlays: 40}).Plays)
		if err != nil {
			t.Fatal(err)
		}
		if faults, err := cpnxml.Portable(t.Context(), source, cpnxml.Options{}); err != nil || faults.HasErrors() {
			t.Fatalf("CPN Tools would object: %v %v", faults, err)
		}
		graph, err := statespace.Explore(t.Context(), compile(t, source), statespace.Options{})
		if err != nil || len(graph.Dead()) != 1 || graph.Arcs() != int64(graph.Nodes()-1) {
			t.Fatalf("the net has more than one run; %v", err)
		}
		if got := violationsIn(graph.Marking(graph.Dead()[0])); !slices.Equal(got, want) {
			t.Fatalf("the net ends with %v, and replay finds %v", got, want)
		}
	})
}

func TestTraceReadsAndJudgesEachPlay(t *testing.T) {
	net := shopNet(t)
	result := replayText(t, net, readExample(t, "access.log"), replay.Options{MaxPlays: 100})
	trace, err := result.Trace(t.Context(), net, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, step := range trace.Steps {
		if name := cpn.MLName(step.Transition.Node.Name); name == "Read" {
			steps = append(steps, step.Value("n").String())
		} else {
			steps[len(steps)-1] += " " + name
		}
	}
	const want = "1 login_200, 3 getBasket_200, 4 login_200, 5 getBasket_200, 6 Violation, 7 checkout_201, 8 " +
		"getOrder_200, " +
		"9 listOrders_200, 10 getOrder_200, 11 Violation, 12 Violation"
	if got := strings.Join(steps, ", "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLogGoesOnlyIntoAnUneditedNet(t *testing.T) {
	source := drawAPI(t, readExample(t, "shop.yaml"))
	source.Pages[0].Transitions[0].Guard.Text = "[true]"
	if _, err := transform.WithLog(source, []transform.Play{{Entry: 1, Transition: "login_200"}}); err == nil ||
		!strings.Contains(err.Error(), "edited") {
		t.Errorf("got %v", err)
	}
}

func TestAnUndeclaredStatusFiresATransitionOfItsOwn(t *testing.T) {
	net := shopNet(t)
	log := logOf(`a POST /api/login 200 - {"token":"t","basketId":6}`, `a GET /api/baskets/6 503`,
		`a GET /api/baskets/6 200`, `a GET /api/baskets/7 401`)
	trace, err := replayText(t, net, log, replay.Options{MaxPlays: 100}).Trace(t.Context(), net, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, step := range trace.Steps {
		if name := cpn.MLName(step.Transition.Node.Name); name != "Read" {
			steps = append(steps, name)
		}
	}
	if got := strings.Join(steps, " "); got != "login_200 getBasket_503 getBasket_200 Violation" {
		t.Errorf("got %s", got)
	}
	if last := trace.Steps[len(trace.Steps)-1].Value("e").String(); !strings.Contains(last, `"getBasket_401"`) {
		t.Errorf("the refused attack is %s", last)
	}
}
