package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/replay"
)

// findingFlags say where the findings in HTTP traffic go.
func findingFlags() []cli.Flag {
	return []cli.Flag{
		jsonFlag(),
		&cli.BoolFlag{Name: "sarif", Usage: "print SARIF 2.1.0"},
		outputFlag{&cli.StringFlag{Name: "html", Usage: "write the attacks by client and object to `FILE`"}},
		&cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "leave out the findings that `FILE` accepts"},
		&cli.StringFlag{
			Name:  "write-baseline",
			Usage: "accept the findings of this run, by adding them to `FILE`",
		},
	}
}

func checkFindingFlags(c *cli.Context) error {
	switch {
	case c.Bool("json") && c.Bool("sarif"):
		return usageError(c, "--json and --sarif exclude each other")
	case c.String("html") == "-" || c.String("write-baseline") == "-":
		return usageError(c, "--html and --write-baseline take a file")
	}
	_, err := baselineToExtend(c)
	return err
}

// wantsHTTPFindings reports whether a flag is set that only an HTTP log can serve.
func wantsHTTPFindings(c *cli.Context) bool {
	return c.Bool("sarif") || c.IsSet("trace") || c.IsSet("baseline") || keepsFindings(c)
}

func keepsFindings(c *cli.Context) bool { return c.IsSet("html") || c.IsSet("write-baseline") }

// readBaseline returns the baseline that a flag names, and nil if it names none.
func readBaseline(c *cli.Context, flag string) (*replay.Baseline, error) {
	path := c.String(flag)
	content, err := readNamedFile(c, path)
	if content == nil || err != nil {
		return nil, err
	}
	baseline, err := replay.ReadBaseline(bytes.NewReader(content), limits(c))
	return baseline, inFile(path, err)
}

func baselineToExtend(c *cli.Context) (*replay.Baseline, error) {
	baseline, err := readBaseline(c, "write-baseline")
	if errors.Is(err, fs.ErrNotExist) {
		return &replay.Baseline{}, nil
	}
	return baseline, err
}

func writeFindings(c *cli.Context, result *replay.Result) error {
	if path := c.String("html"); path != "" {
		title := filepath.Base(displayName(c.Args().First()))
		if err := writeOutput(c, path, func(w io.Writer) error { return result.WriteHTML(w, title) }); err != nil {
			return err
		}
	}
	baseline, err := baselineToExtend(c)
	if baseline == nil {
		return err
	}
	if err := baseline.Add(result.Violations...); err != nil {
		return err
	}
	callOf(c).allowReplacing(c.String("write-baseline"))
	return writeOutput(c, c.String("write-baseline"), baseline.Write)
}

// printSARIF places the findings in NET, by a path from the current folder, where a pipeline has its repository.
func printSARIF(c *cli.Context, result *replay.Result) error {
	path := c.Args().First()
	if info := locate(path).info; path == "-" || info == nil || !info.Mode().IsRegular() {
		return result.WriteSARIF(c.App.Writer)
	}
	document, err := os.ReadFile(path)
	if err == nil {
		document, err = textio.ToUTF8(document, cmp.Or(c.String("encoding"), "UTF-8"))
	}
	if err != nil {
		document = nil // the findings then stand on its first line
	}
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return result.WriteSARIFFor(c.App.Writer, filepath.Clean(path), document)
}
