package replay_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/replay"
)

// randomNotes has few users and objects, whose owners, parents and marks come late or change all the time.
func randomNotes(random *rand.Rand) string {
	one := func(options ...string) string { return options[random.IntN(len(options))] }
	mark := func() string { return one(``, `,"visibility":"public"`, `,"visibility":"private"`) }
	var lines []string
	for range 150 {
		user, id, folder := one("ann", "bob", "eve", "-"), one("5", "6", "7", "8"), one("7", "8")
		shown := func(id string) string {
			fields := one(``, ``, ``, `,"author":1`, `,"author":3`) +
				one(``, `,"folder":7`, `,"folder":7`, `,"folder":8`)
			if id < "7" { // the others have their folder's mark
				fields += mark()
			}
			return `{"id":` + id + fields + `}`
		}
		lines = append(lines, user+" "+one(
			"GET /notes/"+id+" 304", "GET /notes/"+id+" 304", "GET /notes/"+id+" 404", "DELETE /notes/"+id+" 204",
			"PATCH /notes/"+id+" 200", "GET /notes/"+id+"/likes "+one("200", "403"), "GET /folders/"+folder+" 200",
			one("GET", "PATCH")+" /notes/"+id+" 200 "+one(shown(id), "["+shown("5")+","+shown(id)+"]"),
			`GET /folders/`+folder+` 200 {"id":`+folder+mark()+`}`,
			one("GET /folders 200 []", `GET /folders 200 [{"id":`+folder+`}]`, `GET /me 200 {"id":`+one("1", "3")+`}`)))
	}
	return notesLog(strings.Join(lines, "; "))
}

func TestWhatIsRememberedIsWhatTheNetWouldAnswer(t *testing.T) {
	document, policy := notes(t)
	policy = strings.Replace(policy, "      member: caller\n", `      member: caller
    - {in: "GET /folders/{id}", id: /id, public-if: {/visibility: [public]}}
`, 1)
	net := compile(t, policyNet(t, document, policy))
	for seed := range uint64(100) {
		log := randomNotes(rand.New(rand.NewPCG(seed, 0)))
		quick := replayText(t, net, log, replay.Options{})
		slow := replayText(t, net, log, replay.Options{MaxPlays: 1000})
		slow.Plays = nil
		if !reflect.DeepEqual(quick, slow) {
			t.Fatalf("seed %d: with the memo\n%s\nand without\n%s", seed, findings(quick), findings(slow))
		}
	}
}
