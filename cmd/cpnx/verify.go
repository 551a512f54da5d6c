package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/ibpf"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "find logic flaws in an IBPF design or net",
		ArgsUsage: "NET",
		Description: `Searches each initial configuration for finished transactions that hold a tainted parameter
or mix up sessions.

Examples:
   cpnx verify checkout.ibpf.yaml
   cpnx verify checkout.ibpf.yaml --taint-all --traces attacks
   cpnx verify drawn.cpn --terminal UEnd,MEnd,TpEnd --memory UStore,MStore,TpStore`,
		Flags: runFlags(append([]cli.Flag{
			jsonFlag(),
			&cli.BoolFlag{Name: "taint-all", Usage: "try each parameter that an untrusted participant sends"},
			&cli.StringFlag{Name: "traces", Usage: "save each attack in `DIR`, as a simulation report"},
			&cli.BoolFlag{Name: "markings", Usage: "list every violating marking"},
			&cli.StringSliceFlag{
				Name: "terminal", Usage: "take `PLACES` as the terminal places", DefaultText: "inferred",
			},
			&cli.StringSliceFlag{Name: "memory", Usage: "take `PLACES` as the memory places", DefaultText: "inferred"},
			&cli.StringSliceFlag{
				Name: "untrusted", Usage: "take `PARTICIPANTS` as the untrusted ones", DefaultText: "inferred",
			},
		}, exploreFlags()...)...),
		Action: verify,
	}
}

func verify(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	result, err := verifyNet(c, path)
	if _, invalid := errors.AsType[*cpn.InvalidError](err); invalid { // exit 1 is for violations alone
		report(c.App.ErrWriter, err)
		return statusCannotRun
	} else if err != nil {
		return err
	}
	printDiagnostics(c.App.ErrWriter, path, result.Diagnostics)
	if c.Bool("json") {
		err = printJSON(c, result)
	} else {
		err = result.WriteText(textOut(c))
	}
	if err == nil && c.IsSet("traces") {
		err = saveAttacks(c, path, result)
	}
	switch {
	case err != nil:
		return err
	case result.Any(ibpf.Vulnerable):
		return statusFinding
	case result.Any(ibpf.Unknown):
		return statusUndecided
	}
	return nil
}

func verifyNet(c *cli.Context, path string) (*ibpf.Report, error) {
	source, err := openNet(c, path)
	if err != nil {
		return nil, err
	}
	ctx, search, done := exploreOptions(c)
	defer done()
	options := ibpf.VerifyOptions{
		Configuration: c.String("configuration"), TaintAll: c.Bool("taint-all"), Markings: c.Bool("markings"),
		Search:   search,
		Terminal: commaList(c, "terminal"), Memory: commaList(c, "memory"), Untrusted: commaList(c, "untrusted"),
	}
	if options.Engine, err = engineOptions(c, source); err != nil {
		return nil, err
	}
	result, err := ibpf.Verify(ctx, source.Net, options)
	if errors.Is(err, ibpf.ErrNotIBPF) {
		err = fmt.Errorf("%w; if it is one, name its places with --terminal and --memory", err)
	}
	return result, inFile(path, err)
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_+-]+`)

// saveAttacks writes a simulation report for each finding, and tells how to replay it.
func saveAttacks(c *cli.Context, path string, result *ibpf.Report) error {
	dir := c.String("traces")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	saved := map[string]int{}
	for _, configuration := range result.Configurations {
		stem := unsafeInFileName.ReplaceAllString(configuration.Name, "-")
		for _, finding := range configuration.Findings {
			saved[strings.ToLower(stem)]++
			file := filepath.Join(dir, fmt.Sprintf("%s-%d.txt", stem, saved[strings.ToLower(stem)]))
			write := func(w io.Writer) error { return simreport.Write(w, displayName(path), finding.Trace) }
			if err := writeOutput(c, file, write); err != nil {
				return err
			}
			fmt.Fprintln(c.App.ErrWriter, "saved:", replayCommandLine(c, path, file, configuration.Setup))
		}
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\pL\pN_+=:,./\\-]+$`)

// replayCommandLine returns the command that replays a trace on the net that it was found in.
func replayCommandLine(c *cli.Context, path, trace string, setup ibpf.Setup) string {
	words := []string{"cpnx", "replay", path, trace}
	if setup.Configuration != "" {
		words = append(words, "--configuration", setup.Configuration)
	}
	if c.IsSet("encoding") {
		words = append(words, "--encoding", c.String("encoding"))
	}
	if c.Bool("flat") {
		words = append(words, "--flat")
	}
	for _, flag := range []string{"sessions", "taint", "without", "set"} {
		for _, value := range c.StringSlice(flag) {
			words = append(words, "--"+flag, value)
		}
	}
	for _, target := range setup.Taint {
		words = append(words, "--taint", target.String())
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
