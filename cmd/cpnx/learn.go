package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/replay"
)

func learnCommand() *cli.Command {
	unused := []string{"log", "max-log-entries", "max-instances", "max-unfolded", "max-eval-steps"}
	shared := slices.DeleteFunc(slices.Concat(logFlags(), limitFlags()), func(flag cli.Flag) bool {
		return slices.Contains(unused, flag.Names()[0])
	})
	return &cli.Command{
		Name:      "learn",
		Usage:     "propose who owns what, from an OpenAPI document and HTTP logs",
		ArgsUsage: "SPEC LOG... -o POLICY",
		Description: `The logs need no labels, and may hold attacks. A POLICY that was edited is never replaced.

Examples:
   cpnx learn api.yaml access.log --identity jwt:sub --trusted admin -o policy.yaml
   cpnx replay api.yaml access.log --policy policy.yaml`,
		Flags: append([]cli.Flag{
			outputFlag{&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, Usage: "write to `POLICY`; - is standard output",
			}},
			&cli.StringSliceFlag{Name: "trusted", Usage: "the users `NAME`,... may use anything"},
			jsonFlag(),
		}, shared...),
		Action: learn,
	}
}

func learn(c *cli.Context) error {
	if err := wantArgs(c, 2, math.MaxInt); err != nil {
		return err
	}
	output := c.String("output")
	switch {
	case output == "":
		return usageError(c, "learn needs -o POLICY")
	case output == "-" && c.Bool("json"):
		return usageError(c, "--json and -o - both use standard output")
	case readsInputTwice(c.Args().Slice()):
		return usageError(c, "only one of SPEC and the LOGs can be standard input")
	}
	if err := keepEdits(output); err != nil {
		return err
	}
	proposal, err := propose(c)
	if err != nil {
		return err
	}
	// Learning takes time, in which the file may have been edited.
	if err := keepEdits(output); err != nil {
		return err
	}
	if err := writeBytes(c, output, []byte(proposal.Policy)); err != nil {
		return err
	}
	return printProposal(c, proposal)
}

func propose(c *cli.Context) (proposal *replay.Proposal, err error) {
	var options replay.LearnOptions
	if options.Log, err = logOptions(c); err != nil {
		return nil, err
	}
	for _, list := range c.StringSlice("trusted") {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name != "" {
				options.Trusted = append(options.Trusted, name)
			}
		}
	}
	source, err := readNet(c, c.Args().First())
	if err != nil {
		return nil, err
	}
	if source.Kind != cpnx.KindOpenAPI {
		return nil, fmt.Errorf("%s: learn needs an OpenAPI document", displayName(c.Args().First()))
	}
	err = withLogs(c, c.Args().Tail(), func(logs []replay.Log) (err error) {
		proposal, err = replay.Learn(c.Context, source.Net, logs, options)
		return err
	})
	return proposal, err
}

// keepEdits refuses to replace a file that learn has not written, or that has changed since.
func keepEdits(path string) error {
	if info := locate(path).info; path == "-" || info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	old, err := os.ReadFile(path)
	if err == nil && !replay.IsUnedited(old) {
		err = fmt.Errorf("cannot write %s: it has been edited; write the new proposal to another file, and compare",
			path)
	}
	return err
}

func printProposal(c *cli.Context, p *replay.Proposal) (err error) {
	if c.Bool("json") {
		err = printJSON(c, p)
	} else {
		fmt.Fprintf(c.App.ErrWriter, "Entries: %d; %d match the API; users: %d\n", p.Entries, p.Matched, p.Users)
		fmt.Fprintf(c.App.ErrWriter, "Proposed: %s for private operations; doubtful: %d; not decided: %d\n",
			phrase.Count(p.Private, "rule"), p.Doubtful, len(p.Open))
	}
	if err == nil && p.Undecided != "" {
		fmt.Fprintln(c.App.ErrWriter, "cpnx: undecided:", p.Undecided)
		return statusUndecided
	}
	return err
}
