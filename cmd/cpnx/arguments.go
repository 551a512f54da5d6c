package main

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// prepare rewrites the arguments of a command where urfave/cli would misread them. It puts the flags first, makes
// numbers decimal, and lets a request for help outrank the rest.
func prepare(app *cli.App, args []string) []string {
	if len(args) < 2 || app.Command(args[1]) == nil {
		return args
	}
	command := app.Command(args[1])
	flags := slices.Clone(args[:2])
	operands := []string{"--"}
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		name, value, hasValue := strings.Cut(arg, "=")
		flag := flagWithValue(command, strings.TrimLeft(name, "-"))
		switch {
		case arg == "--":
			return slices.Concat(flags, operands, rest[1:])
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(arg, "-")):
			return append(flags[:2], arg)
		case flag == nil:
			flags = append(flags, arg)
		case hasValue:
			flags = append(flags, name, asDecimal(flag, value))
		case len(rest) == 1:
			return append(flags, arg) // left last, so that the missing value is reported
		default:
			rest = rest[1:]
			flags = append(flags, name, asDecimal(flag, rest[0]))
		}
	}
	return append(flags, operands...)
}

// flagWithValue returns the command's flag of that name, if it takes a value.
func flagWithValue(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		valued, ok := flag.(cli.DocGenerationFlag)
		if ok && valued.TakesValue() && slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

var leadingZeros = regexp.MustCompile(`^([-+]?)[0_]+(\d)`)

// asDecimal keeps 010 from being read as octal, and a count beyond an int from being read as 0.
func asDecimal(flag cli.Flag, value string) string {
	decimal := leadingZeros.ReplaceAllString(value, "$1$2")
	switch flag.(type) {
	case *cli.UintFlag:
		const plenty = math.MaxInt / 2
		if n, err := strconv.ParseUint(decimal, 0, 64); err == nil && n > plenty {
			return strconv.Itoa(plenty)
		}
		return decimal
	case *cli.IntFlag, *cli.Int64Flag, *cli.Uint64Flag:
		return decimal
	}
	return value
}
