package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/examples"
)

type example struct{ file, about string }

var bundled = []example{
	{"shop.yaml", "the OpenAPI document of a web shop, with links"},
	{"access.log", "a log of that shop, with an attack"},
	{"shop-policy.yaml", "who owns what in that shop"},
	{"philosophers.cpn", "five dining philosophers, who can deadlock"},
	{"workshop.cpn", "a timed net with a subpage and a fusion set"},
	{"queue.cpn", "an M/M/c queue with monitors, for performance studies"},
	{"philosophers.cpnx", "the philosophers as text, to read and change"},
	{"workshop.cpnx", "the workshop as text"},
	{"queue.cpnx", "the queue as text"},
	{"claims.cpnx", "a workflow net with a silent step and a final marking, for process mining"},
	{"checkout.ibpf.yaml", "a three-party checkout design, with logic flaws"},
	{"checkout-forgery.ibpf.yaml", "that design with a tainted merchant id and an exposed token"},
	{"checkout-repaired.ibpf.yaml", "that design, repaired"},
	{"delivery.ibpf.yaml", "a design with concurrent and conditional routing"},
}

func exampleCommand() *cli.Command {
	return &cli.Command{
		Name:      "example",
		Usage:     "list the bundled examples, or write them out",
		ArgsUsage: "[NAME...]",
		Description: `Each example goes to a file of its name in the current folder. The extension may be left out.

Examples:
   cpnx example
   cpnx example shop.yaml access.log
   cpnx example philosophers -o -`,
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"},
				Usage: "write to the file or folder `OUT`; - is standard output",
			},
			jsonFlag(),
		},
		Action: writeExamples,
	}
}

func writeExamples(c *cli.Context) error {
	if c.NArg() == 0 {
		return listExamples(c)
	}
	for _, name := range c.Args().Slice() {
		callOf(c).allowReplacing(name) // it names an example, and no input
		at := slices.IndexFunc(bundled, func(e example) bool { return strings.HasPrefix(e.file+".", name+".") })
		if at < 0 {
			return fmt.Errorf("there is no example %q; cpnx example lists them", name)
		}
		if err := writeExample(c, bundled[at].file); err != nil {
			return err
		}
	}
	return nil
}

func writeExample(c *cli.Context, file string) error {
	data, err := examples.Files.ReadFile(file)
	if err != nil {
		return err
	}
	path := c.String("output")
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		path = filepath.Join(path, file)
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
			fmt.Fprintln(c.App.ErrWriter, path, "is there already")
			return nil
		} else if err == nil {
			return fmt.Errorf("%s exists and differs from the example; to replace it, name it with -o", path)
		}
	} else if c.NArg() > 1 {
		return usageError(c, "with several examples, -o must name a folder")
	}
	err = writeBytes(c, path, data)
	if err == nil && path != "-" {
		fmt.Fprintln(c.App.ErrWriter, "wrote", path)
	}
	return err
}

func listExamples(c *cli.Context) error {
	if c.Bool("json") {
		type entry struct {
			Name  string `json:"name"`
			About string `json:"about"`
		}
		var entries []entry
		for _, e := range bundled {
			entries = append(entries, entry{e.file, e.about})
		}
		return printJSON(c, map[string][]entry{"examples": entries})
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	for _, e := range bundled {
		fmt.Fprintf(table, "%s\t%s\n", e.file, e.about)
	}
	return table.Flush()
}
