package main

import (
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/internal/draw"
)

func init() { register(drawCommand()) }

func drawCommand() *cli.Command {
	return &cli.Command{
		Name:      "draw",
		Usage:     "draw a net as SVG",
		ArgsUsage: "NET -o OUT",
		Description: `Example:
   cpnx draw shop.yaml -o shop.svg`,
		Flags: netFlags(
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `OUT`; - is standard output"},
			&cli.StringFlag{Name: "page", Usage: "draw only the page with this `NAME` or ID"},
			&cli.BoolFlag{Name: "rearrange", Usage: "ignore stored positions, and lay the net out afresh"},
		),
		Action: drawNet,
	}
}

func drawNet(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	if c.String("output") == "" {
		return usageError(c, "draw needs -o OUT")
	}
	source, err := openNet(c, path)
	if err != nil {
		return err
	}
	return writeOutput(c, c.String("output"), func(w io.Writer) error {
		return inFile(path, draw.SVG(w, source.Net, draw.Options{Title: filepath.Base(path), Page: c.String("page"), Rearrange: c.Bool("rearrange")}))
	})
}
