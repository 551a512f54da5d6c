package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/transform"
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
		&cli.StringFlag{
			Category: openAPICategory, Name: "policy", TakesFile: true,
			Usage: "make the net from the ownership policy in `FILE`, in place of links",
		},
		&cli.StringSliceFlag{
			Category: openAPICategory, Name: "links", TakesFile: true, KeepSpace: true,
			Usage: "add the links in `FILE`",
		},
		&cli.BoolFlag{
			Category: openAPICategory, Name: "infer-links",
			Usage: "guess links from paths and schemas, and print each guess",
		},
		&cli.UintFlag{
			Category: openAPICategory, Name: "max-guesses", Value: transform.DefaultMaxGuesses,
			Action: atLeastOne("max-guesses"), Usage: "guess at most `N` links",
		},
		outputFlag{&cli.StringFlag{
			Category: openAPICategory, Name: "write-links",
			Usage: "guess links, and write them to `FILE` for --links",
		}},
	)
}

func openAPIOptions(c *cli.Context) (options cpnx.OpenAPIOptions, err error) {
	options = cpnx.OpenAPIOptions{
		Clients: c.Int("clients"), IDs: c.Int("ids"), InferLinks: c.Bool("infer-links"),
		MaxGuesses: c.Int("max-guesses"),
	}
	if c.IsSet("clients") && options.Clients < 1 || c.IsSet("ids") && options.IDs < 1 {
		return options, usageError(c, "--clients and --ids must be at least 1")
	}
	if path := c.String("write-links"); path != "" {
		options.InferLinks = true
		options.SaveGuesses = func(guesses []byte) error { return saveGuesses(c, path, guesses) }
	}
	options.PolicyName = c.String("policy")
	if options.Policy, err = readNamedFile(c, options.PolicyName); err != nil {
		return options, err
	}
	for _, path := range c.StringSlice("links") {
		content, err := readNamedFile(c, path)
		if err != nil {
			return options, err
		}
		if content != nil {
			options.MoreLinks = append(options.MoreLinks, transform.LinksFile{Name: path, Content: content})
		}
	}
	return options, nil
}

// readNamedFile returns the content of the file that a flag names, and nil if it names none.
func readNamedFile(c *cli.Context, path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textio.ReadAll(file, limits(c))
	return append([]byte{}, content...), inFile(path, err)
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
