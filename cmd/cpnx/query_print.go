package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
)

func printAnswers(c *cli.Context, questions []query.Question, result *query.Result) {
	w := textOut(c)
	for i, answer := range result.Answers {
		text := questions[i].Text
		switch {
		case !c.IsSet("formulas"):
			fmt.Fprintf(w, "%s: %s\n", text, inWords(answer))
			printTrace(w, answer)
		case answer.Verdict == query.Unknown:
			fmt.Fprintln(w, "FORMULA", text, "CANNOT_COMPUTE")
			fmt.Fprintf(c.App.ErrWriter, "cpnx: %s: %s\n", text, inWords(answer))
		default:
			fmt.Fprintln(w, "FORMULA", text, contestValue(answer))
		}
	}
	if !c.IsSet("formulas") {
		printEffort(w, questions, result)
	}
}

// printEffort names the technique of each answer, after all of them, where it is not the plain search.
func printEffort(w io.Writer, questions []query.Question, result *query.Result) {
	if result.Nodes > 0 {
		fmt.Fprintf(w, "Markings searched: %d\n", result.Nodes)
	}
	for i, answer := range result.Answers {
		if answer.Technique != "" && answer.Technique != "breadth-first" {
			fmt.Fprintf(w, "Answered by %s: %s\n", strings.ReplaceAll(answer.Technique, " ", ", "), questions[i].Text)
		}
	}
}

func inWords(answer query.Answer) string {
	switch b := answer.Bound; {
	case answer.Verdict == query.Unknown && b != nil:
		return fmt.Sprintf("unknown, %d to %d so far; %v", b.Min, b.Max, answer.Reason)
	case answer.Verdict == query.Unknown:
		return fmt.Sprintf("unknown; %v", answer.Reason)
	case b != nil && answer.Verdict == query.False:
		return fmt.Sprintf("none; %v", answer.Reason)
	case b != nil:
		return fmt.Sprintf("%d to %d", b.Min, b.Max)
	}
	word := "no"
	if answer.Verdict == query.True {
		word = "yes"
	}
	if answer.Reason != nil {
		return fmt.Sprintf("%s; %v", word, answer.Reason)
	}
	return word
}

func printTrace(w io.Writer, answer query.Answer) {
	if answer.Trace == nil {
		return
	}
	steps := answer.Trace.Steps
	printSteps(w, answer.Trace, answer.Loop)
	if len(steps) == 0 {
		fmt.Fprintln(w, "  in the initial marking:")
	} else {
		fmt.Fprintln(w, "  leads to:")
	}
	for i, marking := range answer.Trace.Markings() {
		if i == len(steps) {
			printMarking(w, marking)
		}
	}
}

// printSteps numbers the steps of a trace, whose last loop steps repeat.
func printSteps(w io.Writer, trace *engine.Trace, loop int) {
	width := len(strconv.Itoa(len(trace.Steps)))
	for i, step := range trace.Steps {
		if i == len(trace.Steps)-loop {
			fmt.Fprintln(w, "  again and again:")
		}
		fmt.Fprintf(w, "  %*d. %s", width, i+1, step)
		if net := trace.Start.Net(); net.Timed() {
			fmt.Fprint(w, " at time ", net.FormatTime(step.Time))
		}
		fmt.Fprintln(w)
	}
}

func printMarking(w io.Writer, marking *engine.Marking) {
	fmt.Fprintln(w, "    "+strings.ReplaceAll(cmp.Or(marking.String(), "no tokens"), "\n", "\n    "))
	if marking.IsFinal() {
		fmt.Fprintln(w, "    (a final marking)")
	}
}

type queryJSON struct {
	Answers []answerJSON `json:"answers"`
	Nodes   int          `json:"nodes"`
	Arcs    int64        `json:"arcs"`
}

type answerJSON struct {
	Question  string        `json:"question"`
	Verdict   query.Verdict `json:"verdict"`
	Reason    string        `json:"reason,omitempty"`
	Technique string        `json:"technique,omitempty"`
	Min       *int64        `json:"min,omitempty"`
	Max       *int64        `json:"max,omitempty"`
	Trace     []string      `json:"trace,omitzero"`
	Loop      int           `json:"loop,omitempty"`
}

func queryJSONOf(questions []query.Question, result *query.Result) queryJSON {
	out := queryJSON{Nodes: result.Nodes, Arcs: result.Arcs}
	for i, answer := range result.Answers {
		a := answerJSON{
			Question: questions[i].Text, Verdict: answer.Verdict, Loop: answer.Loop, Technique: answer.Technique,
		}
		if answer.Reason != nil {
			a.Reason = answer.Reason.Error()
		}
		if answer.Bound != nil {
			a.Min, a.Max = &answer.Bound.Min, &answer.Bound.Max
		}
		if answer.Trace != nil {
			a.Trace = []string{}
			for _, step := range answer.Trace.Steps {
				a.Trace = append(a.Trace, step.String())
			}
		}
		out.Answers = append(out.Answers, a)
	}
	return out
}
