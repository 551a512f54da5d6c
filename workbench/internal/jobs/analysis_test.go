package jobs_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTracesPlay(t *testing.T) {
	var answer struct {
		Verdict string
		Trace   json.RawMessage
	}
	json.Unmarshal([]byte(open(t, "philosophers.cpn").do("ask", `{"kind": "deadlock"}`)), &answer)
	space := open(t, "philosophers.cpn")
	var summary struct{ Dead []int }
	json.Unmarshal([]byte(space.do("space", "")), &summary)
	if answer.Verdict != "true" || len(summary.Dead) != 1 {
		t.Fatalf("got the verdict %s, and the dead markings %v", answer.Verdict, summary.Dead)
	}
	for _, trace := range []string{string(answer.Trace), space.do("space.path", `{"node": %d}`, summary.Dead[0])} {
		d := open(t, "philosophers.cpn")
		d.do("play.load", "%s", trace)
		if d.do("play.go", `{"by": 99}`); !d.frame.Dead || d.frame.Step != 5 {
			t.Errorf("the trace ends at %+v", d.frame)
		}
	}
}

func TestEachKindOfQuestion(t *testing.T) {
	for _, c := range []struct{ net, question, want string }{
		{"philosophers.cpn", `{"kind": "invariant", "text": "size Eating <= 2"}`, `"verdict":"true"`},
		{"philosophers.cpn", `{"kind": "bound", "text": "Eating"}`, `"bound":"0 to 2"`},
		{"philosophers.cpn", `{"kind": "fireable", "text": "Put Down"}`, `"steps":3`},
		{"philosophers.cpn", `{"kind": "deadlock", "anyTrace": true}`, `"verdict":"true"`},
		{"philosophers.cpn", `{"kind": "live"}`, `"verdict":"false"`},
		{"claims.cpnx", `{"kind": "sound"}`, `"verdict":"true"`},
		{idler, `{"kind": "ltl", "text": "F (size Done = 1)"}`, `"loop":1`},
		{idler, `{"kind": "fair", "text": "F (size Done = 1)"}`, `"verdict":"true"`},
	} {
		want(t, open(t, c.net).do("ask", "%s", c.question), c.want)
	}
}

const idler = `cpnx-net 1
colset UNIT = unit;
place Start : UNIT = ()
place Done : UNIT
transition Idle
  Start <-> Idle
transition Work
  Start -> Work -> Done
`

func TestAPartialAnswerSaysSo(t *testing.T) {
	d := open(t, "philosophers.cpn")
	const limit = "there are more than 3 markings, the limit that was set"
	want(t, d.do("space", `{"maxStates": 3}`), `"stopped":"`+limit, "Partial")
	want(t, d.do("space.graph", `{"opened": [3]}`), `"explored":false`, `"before":[1]`)
	want(t, d.do("ml", `{"text": "ListDeadMarkings ()", "stateSpace": true, "maxStates": 3}`), "partial")
	want(t, d.do("ml", `{"text": "NoOfNodes ()", "stateSpace": true}`), "val it = 82")
	want(t, open(t, dice).do("ask", `{"kind": "invariant", "text": "size Last = 1", "maxStates": 3}`), "warnings")
	want(t, d.do("ask", `{"kind": "ctl", "text": "EF AG (size Eating = 0)", "maxStates": 3}`), `"unknown"`, limit)
}

func TestRefusals(t *testing.T) {
	d := open(t, "queue.cpn")
	for _, c := range []struct{ method, args, want string }{
		{"dance", "", "there is no job"},
		{"ask", `{"kind": "why"}`, "there is no question"},
		{"ask", `{"kind": "reachable", "text": "size Nowhere = 1"}`, "Nowhere"},
		{"space.graph", `{"opened": [1]}`, "there is no state space"},
		{"play.fire", `{"id": "x"}`, "no transition"},
		{"play.tokens", `{"id": "x"}`, "no place"},
		{"play.restart", `{"seed": "-1"}`, "whole number"},
		{"play.go", `{"step": "far"}`, "cannot be read"},
		{"experiment", `{"vary": ["servers"], "plan": {"steps": 5}}`, "NAME=VALUES"},
		{"export", `"doc"`, "doc"},
	} {
		if _, err := d.try(c.method, c.args); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.method, c.args, err, c.want)
		}
	}
}

func TestEndlessOutputIsCut(t *testing.T) {
	const text = `{"text": "List.app (fn _ => print \"0123456789\") (List.tabulate (50000, fn i => i))"}`
	got := open(t, dice).do("ml", text)
	if len(got) > 101_000 || strings.Count(got, "the rest is left out") != 1 {
		t.Errorf("got %d bytes, which end in %s", len(got), got[len(got)-100:])
	}
}
