package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/internal/textio"
)

const openAPICategory = "OpenAPI"

func openAPIFlags() []cli.Flag {
	return append(logFlags(),
		&cli.IntFlag{Category: openAPICategory, Name: "clients", Value: 2, Usage: "simulate and explore with `N` clients"},
		&cli.IntFlag{Category: openAPICategory, Name: "ids", Value: 1, Usage: "simulate and explore with `N` ids for each client"},
		&cli.StringFlag{Category: openAPICategory, Name: "links", Usage: "add the links in `FILE`"},
		&cli.BoolFlag{Category: openAPICategory, Name: "infer-links", Usage: "guess links from paths and schemas, and print each guess"},
		&cli.StringFlag{Category: openAPICategory, Name: "write-links", Usage: "guess links, and write them to `FILE` for --links"},
	)
}

func openAPIOptions(c *cli.Context) (options cpnx.OpenAPIOptions, err error) {
	options = cpnx.OpenAPIOptions{Clients: c.Int("clients"), IDs: c.Int("ids"), LinksName: c.String("links"), InferLinks: c.Bool("infer-links")}
	if c.IsSet("clients") && options.Clients < 1 || c.IsSet("ids") && options.IDs < 1 {
		return options, usageError(c, "--clients and --ids must be at least 1")
	}
	if path := c.String("write-links"); path != "" {
		if path == options.LinksName {
			return options, usageError(c, "--write-links would replace the links in %s with new guesses; name another file", path)
		}
		options.InferLinks = true
		options.SaveGuesses = func(file []byte) error {
			return writeOutput(c, path, func(w io.Writer) error {
				_, err := w.Write(file)
				return err
			})
		}
	}
	if options.LinksName == "" {
		return options, nil
	}
	file, err := os.Open(options.LinksName)
	if err != nil {
		return options, err
	}
	defer file.Close()
	options.Links, err = textio.ReadAll(file, limits(c))
	return options, inFile(options.LinksName, err)
}
