package workbench_test

import (
	"testing"

	"github.com/cpnx/cpnx/internal/browsertest"
)

func analyse(p *browsertest.Page, panel string) {
	p.Click(".modes button >> Analyse")
	showPanel(p, panel)
}

func enter(p *browsertest.Page, label, text string) {
	p.Click("label.field >> " + label)
	p.Press("Ctrl+a")
	p.Type(text)
}

func testStateSpace(t *testing.T, open opener) {
	p := open(t, serve(t, "philosophers.cpn", example(t, "philosophers.cpn")))
	analyse(p, "State space")
	p.Click("button >> Calculate")
	p.WantText(".figures", "82 markings")
	p.WantText(".report", "Home Markings")
	shoot(t, p, "report")

	p.Click("button >> Explore the graph")
	p.WantCount(".state", 6)
	p.Click(`.state[data-id="2"]`)
	p.WantCount(".state", 11)
	p.WantText(".node", "Marking 2")
	p.Reload()
	p.WantCount(".state", 11)
	shoot(t, p, "graph")
	p.WantCount(".state text >> phil(", 0)
	p.Click("label >> Show tokens")
	p.WantText(".state text", "phil(")
	p.Back()
	p.WantCount(".state", 6)

	p.Click(".result > .chips button")
	p.WantText(".node", "It is dead")
	p.WantCount(".state", 6) // with the way to it
	shoot(t, p, "dead")
	p.Click("button >> Play the way here")
	p.WantText(".position", "Step 0 of 5")
	p.Click("button >> To the last step")
	p.WantText(".play-note", "the marking is dead")
}

func testQuestions(t *testing.T, open opener) {
	p := open(t, serve(t, "philosophers.cpn", example(t, "philosophers.cpn")))
	analyse(p, "Questions")
	choose := func(kind string) {
		browsertest.Eval[bool](p, `(s => (s.value = "`+kind+`", s.dispatchEvent(new Event("change"))))(
			document.querySelector(".task select"))`)
	}
	choose("reachable")
	enter(p, "Predicate", "size Eatin = 2")
	p.Press("Enter")
	p.WantText(".result mark", "Eatin")
	enter(p, "Predicate", "size Eating = 2")
	p.Press("Enter")
	p.WantText(".verdict", "Yes")
	p.WantVisible(".answer")
	shoot(t, p, "answer")
	p.Click("button >> Play the trace of 4 steps")
	p.WantText(".play-note", "size Eating = 2")
	p.WantText(".position", "Step 0 of 4")

	analyse(p, "Questions")
	choose("ltl")
	enter(p, "Formula", "F dead")
	p.Press("Enter")
	p.WantText(".verdict", "No")
	p.WantText(".answer", "Technique: ")
	p.Click("button >> Play the trace")
	p.WantText(".play-note", "can repeat for ever")

	analyse(p, "ML")
	enter(p, "CPN ML", "val dead = ListDeadMarkings ()")
	p.Press("Ctrl+Enter")
	p.WantText(".evaluation", "val dead = [")
	enter(p, "CPN ML", "map (size o Mark.Table'Waiting 1) dead")
	p.Press("Ctrl+Enter")
	p.WantText(".evaluation", "val it = [5] : int list")
	shoot(t, p, "ml")
}

func testExperiment(t *testing.T, open opener) {
	p := open(t, serve(t, "queue.cpn", example(t, "queue.cpn")))
	analyse(p, "Experiment")
	enter(p, "or after steps", "300")
	enter(p, "Replications", "3")
	enter(p, "Vary", "servers=2,3")
	enter(p, "tokens on", "Busy")
	shoot(t, p, "form")
	p.Click("button >> Run the experiment")
	p.WantText(".result h3", "3 replications")
	p.WantCount("tbody tr >> size Busy", 2)
	p.Wait(`document.querySelector(".result img").naturalWidth > 0`)
	p.Middle(".result img")
	shoot(t, p, "plots")
}

func testStop(t *testing.T, open opener) {
	p := open(t, serve(t, "counter.cpnx", counter))
	analyse(p, "State space")
	p.Click("button >> Calculate")
	p.WantText(".task [role=status]", "markings")
	p.Click(".task button >> Stop")
	p.WantText(".result .notice", "This state space is partial: stopped on request")
	p.WantText(".figures", "dead so far")
}
