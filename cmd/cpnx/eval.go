package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/script"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/textio"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "evaluate CPN ML: expressions, scripts and state space queries",
		ArgsUsage: "[NET] [FILE.sml...]",
		Description: `After the declarations of NET come --decls, the files, --aux and --expr. With --expr, only its value
goes to standard output. With nothing to evaluate, a terminal gets an ML prompt.
It exits with 3 if the state space is partial.

Examples:
   cpnx eval --decls "colset DIE = int with 1..6;" --expr "DIE.all ()"
   cpnx eval philosophers.cpn --statespace --expr "ListDeadMarkings ()"
   cpnx eval protocol.cpn --statespace analysis.sml
   cpnx eval protocol.cpn --statespace --aux`,
		Flags: runFlags(append([]cli.Flag{
			&cli.StringFlag{Name: "expr", Aliases: []string{"e"}, Usage: "print the value of `EXPR`"},
			&cli.StringFlag{Name: "decls", Usage: "declare `TEXT` first"},
			&cli.BoolFlag{Name: "statespace", Usage: "calculate the state space first, for CPN Tools' queries"},
			&cli.BoolFlag{Name: "aux", Usage: "evaluate the net's auxiliary texts, one by one"},
			&cli.StringFlag{Name: "output", Usage: "put what the model and the script write in `DIR`"},
			&cli.BoolFlag{Name: "write-files", Usage: "let the model and the script write files where they say"},
		}, exploreFlags()...)...),
		Action: evaluate,
	}
}

// evaluation is one run of eval.
type evaluation struct {
	c       *cli.Context
	session *script.Session
	// path is that of the net, or the name of the program if there is none.
	path    string
	scripts []script.Text
	// partial is set once the state space has been found partial.
	partial bool
	// clearProgress must be called before anything is printed.
	clearProgress func()
}

func evaluate(c *cli.Context) error {
	e := &evaluation{c: c, path: "cpnx"}
	files := c.Args().Slice()
	hasNet := len(files) > 0 && !strings.EqualFold(filepath.Ext(files[0]), ".sml")
	if hasNet {
		e.path, files = files[0], files[1:]
	}
	prompted := !c.IsSet("expr") && !c.Bool("aux") && len(files) == 0
	switch {
	case !hasNet && (c.Bool("statespace") || c.Bool("aux")):
		return usageError(c, "--statespace and --aux need a NET")
	case prompted && (e.path == "-" || !term.IsTerminal(int(os.Stdin.Fd()))):
		return usageError(c, "eval needs --expr EXPR, a FILE.sml or --aux, or a terminal for its prompt")
	}
	for _, file := range files {
		if err := e.readScript(file); err != nil {
			return err
		}
	}
	if err := e.open(hasNet); err != nil {
		return err
	}
	err := errors.Join(e.run(prompted), e.session.Close())
	warnOfDroppedWrites(c, e.path, e.session.DroppedFiles(), "--output DIR or --write-files keeps it")
	if err == nil && e.partial && !prompted {
		return statusUndecided
	}
	return err
}

func (e *evaluation) readScript(path string) error {
	input, err := openInput(e.c, path)
	if err != nil {
		return err
	}
	defer input.Close()
	data, err := textio.ReadAll(textio.Decode(input), limits(e.c))
	e.scripts = append(e.scripts, script.Text{Name: displayName(path), ML: string(data)})
	return inFile(path, err)
}

func (e *evaluation) open(hasNet bool) (err error) {
	c := e.c
	source := &cpnx.Source{Net: &cpn.Net{}, Dir: ".", Limits: limits(c)}
	if hasNet {
		if source, err = openNet(c, e.path); err != nil {
			return err
		}
	}
	options, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	options.OutputDir = c.String("output")
	options.Output = textOut(c)
	if c.IsSet("expr") {
		options.Output = c.App.ErrWriter
	}
	session, warnings, err := script.Open(c.Context, source.Net, options)
	if err != nil {
		return err
	}
	printDiagnostics(c.App.ErrWriter, e.path, warnings)
	e.session = session
	_, session.Search, e.clearProgress = exploreOptions(c)
	session.Warn = e.warn
	return nil
}

func (e *evaluation) warn(warning cpn.Diagnostic) {
	e.partial = e.partial || warning.Code == script.PartialCode
	e.clearProgress()
	printDiagnostics(e.c.App.ErrWriter, e.path, cpn.Diagnostics{warning})
}

func (e *evaluation) run(prompted bool) error {
	c := e.c
	defer e.clearProgress()
	if c.Bool("statespace") {
		if err := e.session.Explore(c.Context); err != nil {
			return inFile(e.path, err)
		}
	}
	if err := e.session.Run(c.Context, script.Text{Name: "--decls", ML: c.String("decls")}, nil); err != nil {
		return err
	}
	show, out := e.show, textOut(c)
	if c.IsSet("expr") {
		show, out = nil, c.App.ErrWriter
	}
	for _, text := range e.scripts {
		if err := e.session.Run(c.Context, text, show); err != nil {
			return err
		}
	}
	if prompted {
		return e.prompt()
	}
	if c.Bool("aux") {
		if err := e.runNotes(out); err != nil {
			return err
		}
	}
	if !c.IsSet("expr") {
		return nil
	}
	value, err := e.session.Evaluate(c.Context, script.Text{Name: "--expr", ML: c.String("expr")})
	if err == nil {
		e.clearProgress()
		fmt.Fprintln(textOut(c), value)
	}
	return err
}

func (e *evaluation) show(b script.Binding) {
	e.clearProgress()
	fmt.Fprintln(textOut(e.c), b)
}

// runNotes prints each auxiliary text with its values. One that fails does not end the others.
func (e *evaluation) runNotes(out io.Writer) error {
	var ran, failed, prose int
	worst := statusOK
	err := e.session.RunNotes(e.c.Context, func(outcome script.Outcome) {
		e.clearProgress()
		if outcome.Prose {
			prose++
			fmt.Fprintf(e.c.App.ErrWriter, "%s: %s is taken for prose: %.50q\n", displayName(e.path), outcome.Text.Name,
				phrase.OneLine(outcome.Text.ML))
			return
		}
		fmt.Fprintf(out, "(* %s *)\n", outcome.Text.Name)
		for line := range strings.Lines(strings.TrimSpace(outcome.Text.ML)) {
			fmt.Fprintln(out, "-", strings.TrimRight(line, "\r\n"))
		}
		for _, b := range outcome.Bindings {
			fmt.Fprintln(out, b)
		}
		if outcome.Err == nil {
			ran++
		} else {
			failed++
			worst = max(worst, report(e.c.App.ErrWriter, inFile(e.path, outcome.Err)))
		}
		fmt.Fprintln(out)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %d ran, %d failed, %d taken for prose\n", phrase.Count(ran+failed+prose, "auxiliary text"),
		ran, failed, prose)
	if failed > 0 {
		return worst
	}
	return nil
}
