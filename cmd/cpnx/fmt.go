package main

import (
	"bytes"
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/internal/textio"
)

func fmtCommand() *cli.Command {
	return &cli.Command{
		Name:      "fmt",
		Usage:     "tidy the indentation and spacing of nets in text",
		ArgsUsage: "FILE...",
		Description: `Rewrites each file, and names those that changed. Comments, order and ML stay as they are.
With - for FILE, it goes from standard input to standard output.

Examples:
   cpnx fmt philosophers.cpnx
   cpnx fmt --check philosophers.cpnx workshop.cpnx`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "check", Usage: "change nothing, and exit with 1 if a file would change"},
		}, limitFlags()...),
		Action: formatFiles,
	}
}

func formatFiles(c *cli.Context) error {
	if err := wantArgs(c, 1, math.MaxInt); err != nil {
		return err
	}
	worst := statusOK
	for _, path := range c.Args().Slice() {
		worst = max(worst, report(c.App.ErrWriter, formatFile(c, path)))
	}
	if worst == statusOK {
		return nil
	}
	return worst
}

func formatFile(c *cli.Context, path string) error {
	input, err := openInput(c, path)
	if err != nil {
		return err
	}
	text, err := textio.ReadAll(input, limits(c))
	input.Close() // Windows replaces no open file
	if err != nil {
		return inFile(path, err)
	}
	var formatted bytes.Buffer
	if err := cpntext.Format(c.Context, &formatted, textio.Decode(bytes.NewReader(text)), limits(c)); err != nil {
		return inFile(path, err)
	}
	changed := !bytes.Equal(text, formatted.Bytes())
	switch {
	case c.Bool("check") && changed:
		fmt.Fprintln(textOut(c), displayName(path))
		return statusFinding
	case path == "-" && !c.Bool("check"):
		return writeBytes(c, path, formatted.Bytes())
	case !changed:
		return nil
	}
	callOf(c).allowReplacing(path)
	if err := writeBytes(c, path, formatted.Bytes()); err != nil {
		return err
	}
	fmt.Fprintln(textOut(c), path)
	return nil
}
