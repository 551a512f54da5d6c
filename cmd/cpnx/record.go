package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/record"
	"github.com/cpnx/cpnx/replay"
)

func recordCommand() *cli.Command {
	own := []cli.Flag{
		&cli.StringFlag{Name: "to", Usage: "pass requests on to the server at `URL`"},
		&cli.StringFlag{
			Name: "listen", Value: "127.0.0.1:8080", Usage: "listen on `ADDRESS`; a port alone is on loopback",
		},
		outputFlag{&cli.StringFlag{
			Name: "output", Aliases: []string{"o"}, DefaultText: "standard output; with a NET, nowhere",
			Usage: "add the entries to `LOG`",
		}},
		&cli.StringSliceFlag{
			Name: "secret", Usage: "the headers, parameters and fields `NAME`,... hold credentials too",
		},
		&cli.StringSliceFlag{Name: "keep", Usage: "those called `NAME`,... hold none"},
		&cli.GenericFlag{
			Name: "max-body", Value: new(byteSize(record.DefaultMaxBodyBytes)),
			Usage: "record `SIZE` of a body at most",
		},
	}
	unused := []string{"log", "field", "log-format", "max-log-entries"}
	return &cli.Command{
		Name:      "record",
		Usage:     "write an HTTP log as a reverse proxy, and judge it live",
		ArgsUsage: "[NET] --to URL",
		Description: `The log has bodies, and digests in place of credentials. Ctrl-C or --timeout ends the recording.
With a NET, it prints each violation as it happens, and ends as "cpnx replay" does.

Examples:
   cpnx record --listen 8080 --to http://127.0.0.1:3000 -o api.log
   cpnx record api.yaml --policy policy.yaml --to http://127.0.0.1:3000 -o api.log --html report.html`,
		Flags: slices.DeleteFunc(runFlags(slices.Concat(own, findingFlags())...), func(flag cli.Flag) bool {
			return slices.Contains(unused, flag.Names()[0])
		}),
		Action: recordTraffic,
	}
}

func recordTraffic(c *cli.Context) error {
	if err := checkRecordFlags(c); err != nil {
		return err
	}
	var net *engine.Net
	path := c.String("output")
	if c.Args().Present() {
		var err error
		if net, _, err = compileNet(c, c.Args().First()); err != nil {
			return err
		}
	} else {
		path = cmp.Or(path, "-")
	}
	var log io.Writer = io.Discard
	earlier := io.MultiReader()
	if path == "-" {
		log = c.App.Writer
	} else if path != "" {
		file, size, err := openToAppend(path)
		if err != nil {
			return err
		}
		defer file.Close()
		log, earlier = file, io.NewSectionReader(file, 0, size)
	}
	if net == nil {
		return serveProxy(c.Context, c, log)
	}
	// What the log already holds is judged first, since it says who owns what.
	live, feed := io.Pipe()
	ctx, stop := context.WithCancel(c.Context)
	served := make(chan error, 1)
	go func() {
		err := serveProxy(ctx, c, io.MultiWriter(log, feed))
		feed.CloseWithError(err)
		served <- err
	}()
	logs := []replay.Log{{Name: cmp.Or(path, "live"), Reader: io.MultiReader(earlier, live)}}
	err := replayHTTP(context.WithoutCancel(c.Context), c, net, logs)
	stop()
	live.Close()
	if failure := <-served; failure != nil && !errors.Is(failure, io.ErrClosedPipe) {
		return failure
	}
	return err
}

func checkRecordFlags(c *cli.Context) error {
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	if _, err := record.NewProxy(c.String("to"), io.Discard, record.Options{}); err != nil {
		return usageError(c, "--to: %v", err)
	}
	if c.Args().Present() && c.String("output") == "-" {
		return usageError(c, "with a NET, the findings use standard output; give -o a file")
	}
	for _, flag := range []string{"policy", "links", "json", "sarif", "html", "baseline", "write-baseline"} {
		if c.IsSet(flag) && !c.Args().Present() {
			return usageError(c, "--%s needs a NET to judge by", flag)
		}
	}
	return checkFindingFlags(c)
}

// openToAppend opens a log that only its owner may read, and ends a last line that a crash has left open.
func openToAppend(path string) (_ *os.File, size int64, _ error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, 0, err
	}
	if size, err = file.Seek(0, io.SeekEnd); err != nil || size == 0 {
		return file, 0, nil // new, or a pipe
	}
	var first, last [1]byte
	file.ReadAt(first[:], 0)
	file.ReadAt(last[:], size-1)
	if first[0] != '{' {
		err = fmt.Errorf("cannot add to %s: it is not a log of JSON lines", path)
	} else if last[0] != '\n' {
		_, err = file.WriteString("\n")
		size++
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, size, nil
}

func serveProxy(ctx context.Context, c *cli.Context, log io.Writer) error {
	options := record.Options{
		Secret: commaList(c, "secret"), Keep: commaList(c, "keep"), Key: []byte(os.Getenv("CPNX_RECORD_KEY")),
		MaxBodyBytes: sizeOf(c, "max-body"),
		OnWarning:    func(text string) { fmt.Fprintln(c.App.ErrWriter, "cpnx: warning:", text) },
	}
	if name := c.String("token-field"); name != "" {
		options.Secret = append(options.Secret, name)
	}
	proxy, err := record.NewProxy(c.String("to"), log, options)
	if err != nil {
		return err
	}
	listener, err := record.Listen(c.String("listen"))
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "cpnx: recording on http://%s for %s; Ctrl-C ends it\n", listener.Addr(),
		c.String("to"))
	if err = proxy.Serve(ctx, listener); err == nil {
		fmt.Fprintf(c.App.ErrWriter, "cpnx: entries recorded: %d\n", proxy.Entries())
	}
	return err
}
