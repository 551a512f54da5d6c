package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/internal/textio"
)

const openAPICategory = "OpenAPI"

func openAPIFlags() []cli.Flag {
	return append(logFlags(),
		&cli.IntFlag{
			Category: openAPICategory, Name: "clients", Value: 2,
			Usage: "simulate and explore with `N` clients",
		},
		&cli.IntFlag{
			Category: openAPICategory, Name: "ids", Value: 1,
			Usage: "simulate and explore with `N` ids for each client",
		},
		&cli.StringFlag{Category: openAPICategory, Name: "links", TakesFile: true, Usage: "add the links in `FILE`"},
		&cli.BoolFlag{
			Category: openAPICategory, Name: "infer-links",
			Usage: "guess links from paths and schemas, and print each guess",
		},
		outputFlag{&cli.StringFlag{
			Category: openAPICategory, Name: "write-links",
			Usage: "guess links, and write them to `FILE` for --links",
		}},
	)
}

func openAPIOptions(c *cli.Context) (options cpnx.OpenAPIOptions, err error) {
	options = cpnx.OpenAPIOptions{
		Clients: c.Int("clients"), IDs: c.Int("ids"), LinksName: c.String("links"), InferLinks: c.Bool("infer-links"),
	}
	if c.IsSet("clients") && options.Clients < 1 || c.IsSet("ids") && options.IDs < 1 {
		return options, usageError(c, "--clients and --ids must be at least 1")
	}
	if path := c.String("write-links"); path != "" {
		options.InferLinks = true
		options.SaveGuesses = func(guesses []byte) error { return saveGuesses(c, path, guesses) }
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

// saveGuesses writes a links file. An older one may have been edited, so it is kept under another name.
func saveGuesses(c *cli.Context, path string, guesses []byte) error {
	output := locate(path)
	if path == "-" || output.info == nil || !output.info.Mode().IsRegular() || isDescriptor(output.path) {
		return writeBytes(c, path, guesses)
	}
	if err := callOf(c).check(output); err != nil {
		return err
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if len(old) > 0 && !bytes.Equal(old, guesses) {
		backup := path + ".bak"
		for n := 2; locate(backup).info != nil; n++ {
			backup = fmt.Sprint(path, ".bak", n)
		}
		if err := writeBytes(c, backup, old); err != nil {
			return err
		}
		fmt.Fprintf(c.App.ErrWriter, "cpnx: the earlier %s is kept as %s\n", path, backup)
	}
	return writeBytes(c, path, guesses)
}
