package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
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
