package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/textio"
)

func queryCommand() *cli.Command {
	const category = "Questions"
	return &cli.Command{
		Name:      "query",
		Usage:     "answer questions about the reachable markings, with a trace",
		ArgsUsage: "NET QUESTION...",
		Description: `A predicate is CPN ML, in which a place's name is its multiset. Questions may be repeated and combined.
The exit code is 1 for a deadlock, an unbounded place or another answer of no, and 3 for an unknown one.

Examples:
   cpnx query philosophers.cpn --deadlock
   cpnx query philosophers.cpn --reachable 'size Eating = 2' --trace two.txt
   cpnx query philosophers.cpn --ctl 'AG EF (size Eating = 0)'`,
		Flags: runFlags(slices.Concat([]cli.Flag{
			&cli.BoolFlag{Category: category, Name: "deadlock", Usage: "look for a marking in which nothing can fire"},
			&cli.StringSliceFlag{
				Category: category, Name: "reachable",
				Usage: "look for a marking in which `PREDICATE` holds",
			},
			&cli.StringSliceFlag{
				Category: category, Name: "invariant",
				Usage: "check that `PREDICATE` holds in every marking",
			},
			&cli.StringSliceFlag{
				Category: category, Name: "bound",
				Usage: "find the least and most tokens on `PLACE`, or values of an integer expression",
			},
			&cli.StringSliceFlag{Category: category, Name: "fireable", Usage: "look for a way to fire `TRANSITION`"},
			&cli.StringSliceFlag{Category: category, Name: "ctl", Usage: "check a CTL `FORMULA`"},
			&cli.StringSliceFlag{Category: category, Name: "ltl", Usage: "check an LTL `FORMULA`"},
			&cli.StringSliceFlag{
				Category: category, Name: "fair",
				Usage: "for --ltl, assume that `TRANSITION`, or each with \"all\", fires if it stays enabled",
			},
			&cli.BoolFlag{Category: category, Name: "sound", Usage: "check that the net is a sound workflow net"},
			&cli.BoolFlag{Category: category, Name: "invariants", Usage: "list the place and transition invariants"},
			&cli.StringFlag{
				Category: category, Name: "formulas", TakesFile: true,
				Usage: "answer a Model Checking Contest formula `FILE`",
			},
			useFlag(),
			&cli.BoolFlag{Name: "any-trace", Usage: "let all techniques race, for traces that need not be shortest"},
			techniqueFlag(),
			outputFlag{&cli.StringFlag{
				Name:  "trace",
				Usage: "save the trace of the one question in `FILE`, as a simulation report",
			}},
			jsonFlag(),
		}, exploreFlags())...),
		Action: runQuery,
	}
}

func techniqueFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "technique", DefaultText: "all",
		Usage: "use only the techniques in `NAME,...`: " + strings.Join(query.Techniques(), ", "),
	}
}

func techniquesOf(c *cli.Context) []string {
	return strings.FieldsFunc(c.String("technique"), func(r rune) bool { return r == ',' })
}

func useFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "use", TakesFile: true, Usage: "let predicates use the ML declarations in `FILE`"}
}

// declarationsOf reads the files of [useFlag].
func declarationsOf(c *cli.Context) (all []query.Declarations, err error) {
	for _, path := range c.StringSlice("use") {
		if path == "-" && c.Args().First() == "-" {
			return nil, usageError(c, "only one of NET and the declarations can be standard input")
		}
		file, err := openInput(c, path)
		if err != nil {
			return nil, err
		}
		text, err := textio.ReadAll(file, limits(c))
		file.Close()
		if err != nil {
			return nil, inFile(path, err)
		}
		all = append(all, query.Declarations{Name: displayName(path), ML: string(text)})
	}
	return all, nil
}

// questionsOf returns the questions that the flags ask. A deadlock question comes first.
func questionsOf(c *cli.Context) (questions []query.Question, err error) {
	declarations, err := declarationsOf(c)
	if err != nil {
		return nil, err
	}
	if c.Bool("deadlock") {
		questions = append(questions, query.Deadlock().Using(declarations...))
	}
	for _, kind := range []struct {
		flag string
		ask  func(string) query.Question
	}{
		{"reachable", query.Reachable}, {"invariant", query.Invariant}, {"bound", query.Bound},
		{"fireable", query.Fireable}, {"ctl", query.CTL},
	} {
		for _, text := range c.StringSlice(kind.flag) {
			questions = append(questions, kind.ask(text).Using(declarations...))
		}
	}
	if c.IsSet("fair") && !c.IsSet("ltl") {
		return nil, usageError(c, "--fair goes with --ltl")
	}
	for _, text := range c.StringSlice("ltl") {
		questions = append(questions, assumingFairness(c, query.LTL(text)).Using(declarations...))
	}
	if c.Bool("sound") {
		questions = append(questions, query.Question{Text: "sound"})
	}
	switch path := c.String("formulas"); {
	case path == "" && questions == nil:
		return nil, usageError(c, "query needs a question, such as --deadlock")
	case path != "" && questions != nil:
		return nil, usageError(c, "--formulas goes with no other question")
	case path != "" && declarations != nil:
		return nil, usageError(c, "--formulas has no ML, so it takes no --use")
	case path != "":
		if questions, err = readFormulas(c, path); err != nil {
			return nil, err
		}
	}
	if c.IsSet("trace") && len(questions) > 1 {
		return nil, usageError(c, "--trace needs a single question")
	}
	return questions, nil
}

func assumingFairness(c *cli.Context, question query.Question) query.Question {
	for _, name := range c.StringSlice("fair") {
		if name == "all" {
			question = question.Fair()
		} else {
			question = question.Fair(name)
		}
	}
	return question
}

func readFormulas(c *cli.Context, path string) ([]query.Question, error) {
	file, err := openInput(c, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	questions, err := query.ReadFormulas(file, limits(c))
	return questions, inFile(path, err)
}

func runQuery(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError(c, "query takes one NET; questions are flags, such as --reachable PREDICATE")
	}
	if c.Bool("invariants") {
		return listInvariants(c)
	}
	questions, err := questionsOf(c)
	if err != nil {
		return err
	}
	path := c.Args().First()
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	defer net.Close()
	printDiagnostics(c.App.ErrWriter, path, statespace.Warnings(net))
	ctx, options, done := exploreOptions(c)
	result, err := askAll(ctx, c, net, options, questions)
	done()
	if _, ok := errors.AsType[*query.FormulaError](err); ok {
		return inFile(c.String("formulas"), err)
	} else if err != nil {
		return inFile(path, err)
	}
	if err := saveQueryTrace(c, result.Answers[0].Trace); err != nil {
		return err
	}
	if c.Bool("json") {
		if err := printJSON(c, queryJSONOf(questions, result)); err != nil {
			return err
		}
	} else {
		printAnswers(c, questions, result)
	}
	return queryStatus(c, result.Answers)
}

func saveQueryTrace(c *cli.Context, trace *engine.Trace) error {
	if !c.IsSet("trace") {
		return nil
	}
	path := c.String("trace")
	if trace == nil {
		fmt.Fprintf(c.App.ErrWriter,
			"cpnx: %s is not written, since no single trace shows this answer, or a limit came first\n", path)
		return nil
	}
	return writeOutput(c, path, func(w io.Writer) error { return simreport.Write(w, c.Args().First(), trace) })
}

func queryStatus(c *cli.Context, answers []query.Answer) error {
	var outcome error
	for i, answer := range answers {
		finding := query.False
		if i == 0 && c.Bool("deadlock") {
			finding = query.True
		}
		if answer.Verdict == query.Unknown {
			outcome = statusUndecided
		} else if answer.Verdict == finding && !c.IsSet("formulas") {
			return statusFinding
		}
	}
	return outcome
}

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
