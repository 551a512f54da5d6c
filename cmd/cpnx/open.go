package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/workbench"
)

func openCommand() *cli.Command {
	return &cli.Command{
		Name:      "open",
		Usage:     "draw, play and analyse a net in the browser",
		ArgsUsage: "[NET]",
		Description: `NET is a file, the name for a new one, or a folder to choose from.
It prints the workbench's address, and runs until Ctrl-C.

Examples:
   cpnx open
   cpnx open philosophers.cpn
   cpnx open new.cpnx --no-browser --port 8400`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "no-browser", Usage: "only print the address"},
			&cli.UintFlag{Name: "port", DefaultText: "a free one", Usage: "listen on port `N` of 127.0.0.1"},
			&cli.StringFlag{
				Name: "encoding", DefaultText: "what it declares, or UTF-8",
				Usage: "read NET in the encoding `NAME`, such as windows-1251",
			},
			&cli.BoolFlag{Name: "worker", Hidden: true},
		}, taskLimitFlags()),
		Action: openWorkbench,
	}
}

// perTask hides the value of a limit from [holdLimits], which would end the whole workbench at it.
type perTask struct{ cli.Generic }

func taskLimitFlags() []cli.Flag {
	flags := limitFlags()
	for _, flag := range flags {
		switch limit, _ := flag.(*cli.GenericFlag); flag.Names()[0] {
		case "max-memory":
			limit.Value, limit.Usage = perTask{limit.Value}, "stop a task before its process holds `SIZE`"
			limit.DefaultText = "3/8 of what is available"
		case "timeout":
			limit.Value, limit.Usage = perTask{limit.Value}, "stop a task after `T`, such as 90s or 5m"
		}
	}
	return flags
}

func openWorkbench(c *cli.Context) error {
	if c.Bool("worker") {
		return workbench.Work(c.Context, c.App.Reader, c.App.Writer)
	}
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	if c.Args().First() == "-" {
		return usageError(c, "open needs a file, and cannot read standard input")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	server, err := workbench.Listen(c.Context, workbench.Options{
		Path: c.Args().First(), Worker: []string{program, "open", "--worker"}, Port: c.Int("port"),
		Limits: limits(c), Encoding: c.String("encoding"),
		MaxMemory: int64(*c.Generic("max-memory").(perTask).Generic.(*byteSize)),
		Timeout:   time.Duration(*c.Generic("timeout").(perTask).Generic.(*timeSpan)),
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, server.URL())
	fmt.Fprintln(c.App.ErrWriter, "cpnx: the workbench is at that address; Ctrl-C ends it")
	if !c.Bool("no-browser") {
		go showInBrowser(c.App.ErrWriter, server.Invite())
	}
	return server.Serve(c.Context)
}

// showInBrowser may return only when the browser ends.
func showInBrowser(warnings io.Writer, url string) {
	browser.Stdout = os.Stderr
	if err := browser.OpenURL(url); err != nil {
		fmt.Fprintf(warnings, "cpnx: open the address yourself, since no browser started: %v\n", err)
	}
}
