package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math/big"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine/query"
)

// examinations has the one question of each examination, or nil if its questions are in a file.
var examinations = map[string]func() query.Question{
	"StateSpace": query.Size, "ReachabilityDeadlock": query.Deadlock, "OneSafe": query.OneSafe,
	"QuasiLiveness": query.QuasiLive, "Liveness": query.Live, "StableMarking": query.StablePlace,
	"UpperBounds": nil, "ReachabilityCardinality": nil, "ReachabilityFireability": nil,
	"CTLCardinality": nil, "CTLFireability": nil, "LTLCardinality": nil, "LTLFireability": nil,
}

func contestCommand() *cli.Command {
	return &cli.Command{
		Name:      "contest",
		Usage:     "answer an examination of the Model Checking Contest",
		ArgsUsage: "EXAMINATION [FOLDER]",
		Description: `FOLDER, by default the current one, holds model.pnml and the examination's formulas.
Each result line is printed as soon as it is known. The exit code is 3 if a question is left open.

The examinations are StateSpace, ReachabilityDeadlock, OneSafe, QuasiLiveness, Liveness, StableMarking, UpperBounds,
and Reachability, CTL or LTL followed by Cardinality or Fireability.

Examples:
   cpnx contest StateSpace
   cpnx contest LTLFireability Philosophers-COL-000005 --timeout 1m`,
		Flags:  append([]cli.Flag{workersFlag(), techniqueFlag()}, limitFlags()...),
		Action: runContest,
	}
}

func runContest(c *cli.Context) error {
	if err := wantArgs(c, 1, 2); err != nil {
		return err
	}
	name, folder := c.Args().First(), cmp.Or(c.Args().Get(1), ".")
	if _, known := examinations[name]; !known {
		fmt.Fprintln(c.App.Writer, "DO_NOT_COMPETE")
		all := strings.Join(slices.Sorted(maps.Keys(examinations)), ", ")
		return usageError(c, "there is no examination %q, only %s", name, all)
	}
	collectSeldom()
	sheet := &resultSheet{w: c.App.Writer, printed: map[string]bool{}}
	err := sitExamination(c, name, folder, sheet)
	if len(sheet.printed) == 0 {
		fmt.Fprintln(c.App.Writer, "CANNOT_COMPUTE")
	}
	return err
}

func sitExamination(c *cli.Context, name, folder string, sheet *resultSheet) error {
	questions, err := examinationQuestions(c, name, filepath.Join(folder, name+".xml"))
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "model.pnml")
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	defer net.Close()
	ctx, search, done := exploreOptions(c)
	done()
	search.Progress = nil // it would mix with the result lines
	ctx, release := withTimeLimit(ctx, c)
	defer release()
	options := query.Options{Search: search, Brief: true, Techniques: techniquesOf(c)}
	options.Answered = func(i int, answer query.Answer) { sheet.print(questions[i].Text, answer) }
	result, err := query.AskWith(ctx, net, options, questions...)
	if err != nil {
		return inFile(path, err)
	}
	var outcome error
	for i, answer := range result.Answers {
		if answer.Verdict == query.Unknown {
			fmt.Fprintf(c.App.ErrWriter, "cpnx: %s: %s\n", questions[i].Text, inWords(answer))
			outcome = statusUndecided
		}
	}
	return outcome
}

// withTimeLimit tells the checker that --timeout will end it, so that its walks go on until then.
func withTimeLimit(ctx context.Context, c *cli.Context) (context.Context, context.CancelFunc) {
	if span := time.Duration(*c.Generic("timeout").(*timeSpan)); span > 0 {
		return context.WithTimeout(ctx, span+grace)
	}
	return ctx, func() {}
}

func examinationQuestions(c *cli.Context, name, formulas string) ([]query.Question, error) {
	if ask := examinations[name]; ask != nil {
		question := ask()
		question.Text = name
		return []query.Question{question}, nil
	}
	return readFormulas(c, formulas)
}

// resultSheet prints each of the contest's result lines once.
type resultSheet struct {
	w       io.Writer
	printed map[string]bool
}

func (s *resultSheet) print(id string, answer query.Answer) {
	line := func(key, value string) {
		if !s.printed[key] {
			s.printed[key] = true
			fmt.Fprintln(s.w, key, value, "TECHNIQUES", strings.ToUpper(strings.ReplaceAll(answer.Technique, "-", "_")))
		}
	}
	if id != "StateSpace" {
		line("FORMULA "+id, contestValue(answer))
		return
	}
	counts := cmp.Or(answer.Counts, &query.Counts{})
	keys := []string{"STATES", "TRANSITIONS", "MAX_TOKEN_IN_PLACE", "MAX_TOKEN_PER_MARKING"}
	for i, count := range []*big.Int{counts.Markings, counts.Arcs, counts.MostOnPlace, counts.MostInMarking} {
		if answer.Verdict == query.False {
			line("STATE_SPACE "+keys[i], "+inf")
		} else if count != nil {
			line("STATE_SPACE "+keys[i], count.String())
		}
	}
}

// contestValue spells an answer that is not unknown.
func contestValue(answer query.Answer) string {
	switch {
	case answer.Bound == nil:
		return strings.ToUpper(string(answer.Verdict))
	case answer.Verdict == query.False:
		return "+inf"
	}
	return fmt.Sprint(answer.Bound.Max)
}
