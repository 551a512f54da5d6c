package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/replay"
)

func logFlags() []cli.Flag {
	const category = "HTTP logs"
	return []cli.Flag{
		&cli.StringSliceFlag{
			Category: category, Name: "log", TakesFile: true, KeepSpace: true,
			Usage: "make NET a net that plays `LOG`, and collects its violations on a place",
		},
		&cli.StringFlag{
			Category: category, Name: "identity", Value: "auto",
			Usage: "`WHO` holds ids: auto, ip, token, header:NAME, cookie:NAME, query:NAME, field:NAME or jwt:CLAIM",
		},
		&cli.StringFlag{
			Category: category, Name: "token-field", DefaultText: "token, access_token, accessToken or jwt",
			Usage: "a login issues its token in the field `NAME`",
		},
		&cli.StringSliceFlag{
			Category: category, Name: "field",
			Usage: "say what the log calls a field, as in ip=remote_addr: `FIELD=NAME`,...",
		},
		&cli.StringFlag{
			Category: category, Name: "log-format",
			Usage: "take the names of the fields from `SERVER`: caddy, envoy, kong or nginx",
		},
		&cli.StringFlag{Category: category, Name: "strip-prefix", Usage: "take `PATH` from the start of logged paths"},
		&cli.GenericFlag{
			Category: category, Name: "max-entry", Value: new(byteSize(replay.DefaultMaxEntryBytes)),
			Usage: "skip a log entry above `SIZE`",
		},
		&cli.UintFlag{
			Category: category, Name: "max-log-entries", Value: cpnx.DefaultMaxPlays,
			Action: atLeastOne("max-log-entries"),
			Usage:  "put at most `N` entries into a net or trace",
		},
	}
}

func logOptions(c *cli.Context) (replay.Options, error) {
	options := replay.Options{
		Identity: c.String("identity"), TokenField: c.String("token-field"), Fields: map[string]string{},
		MaxEntryBytes: sizeOf(c, "max-entry"), MaxPlays: c.Int("max-log-entries"),
		StripPrefix: c.String("strip-prefix"),
	}
	if c.IsSet("log-format") {
		var err error
		if options.Fields, err = replay.FieldsOf(c.String("log-format")); err != nil {
			return options, usageError(c, "--log-format: %v", err)
		}
	}
	for _, list := range c.StringSlice("field") {
		for pair := range strings.SplitSeq(list, ",") {
			field, name, _ := strings.Cut(strings.TrimSpace(pair), "=")
			options.Fields[field] = name
			if name == "" {
				return options, usageError(c, "--field takes FIELD=NAME, not %q", pair)
			}
		}
	}
	printed := 0
	options.OnBadLine = func(bad replay.BadLine) {
		printed++
		if printed <= replay.MaxBadLines {
			fmt.Fprintf(c.App.ErrWriter, "%s: warning: line %d is skipped: %s [bad-line]\n",
				bad.Log, bad.Line, bad.Reason)
		} else if printed == replay.MaxBadLines+1 {
			fmt.Fprintln(c.App.ErrWriter, "cpnx: further bad lines are only counted")
		}
	}
	return options, nil
}

// withLogs opens logs for as long as use runs.
func withLogs(c *cli.Context, paths []string, use func([]replay.Log) error) error {
	logs := make([]replay.Log, len(paths))
	for i, path := range paths {
		file, err := openInput(c, path)
		if err != nil {
			return err
		}
		defer file.Close()
		logs[i] = replay.Log{Name: displayName(path), Reader: file}
	}
	return use(logs)
}

func printReplayDoubts(c *cli.Context, result *replay.Result) {
	for _, warning := range result.Warnings {
		fmt.Fprintln(c.App.ErrWriter, "cpnx: warning:", warning)
	}
	if result.Undecided != "" {
		fmt.Fprintln(c.App.ErrWriter, "cpnx: undecided:", result.Undecided)
	}
}

// playLogs makes the source's net one that plays the logs of --log, if there are any.
func playLogs(c *cli.Context, source *cpnx.Source) error {
	if !c.IsSet("log") {
		return nil
	}
	options, err := logOptions(c)
	if err != nil {
		return err
	}
	return withLogs(c, c.StringSlice("log"), func(logs []replay.Log) error {
		result, err := source.PlayLogs(c.Context, logs, options)
		if result != nil {
			printReplayDoubts(c, result)
			callOf(c).played = result
		}
		if errors.Is(err, cpnx.ErrUndecided) {
			return statusUndecided
		}
		return err
	})
}
