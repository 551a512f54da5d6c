package main

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine/query"
)

func listInvariants(c *cli.Context) error {
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		categorised, ok := flag.(cli.CategorizableFlag)
		asks := ok && categorised.GetCategory() == "Questions" || slices.Contains([]string{"trace", "use"}, name)
		if asks && name != "invariants" && c.IsSet(name) {
			return usageError(c, "--invariants does not go with --%s", name)
		}
	}
	path := c.Args().First()
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	defer net.Close()
	found, err := query.ListInvariants(c.Context, net)
	if err != nil {
		return inFile(path, err)
	}
	out := invariantsJSONOf(found)
	if c.Bool("json") {
		err = printJSON(c, out)
	} else {
		printInvariants(textOut(c), out)
	}
	if err == nil && !(found.Places.AllPositive && found.Transitions.AllPositive) {
		return statusUndecided
	}
	return err
}

func printInvariants(w io.Writer, found invariantsJSON) {
	if found.NotUnfolded != "" {
		fmt.Fprintln(w, "Only numbers of tokens count here, whatever their colours:", found.NotUnfolded)
	}
	if len(found.LeftOut) > 0 {
		fmt.Fprintln(w, "Left out, since their numbers change by varying amounts:", strings.Join(found.LeftOut, ", "))
	}
	found.Places.print(w, "Place invariants")
	found.Transitions.print(w, "Transition invariants")
}

func (list invariantListJSON) print(w io.Writer, title string) {
	switch {
	case !list.Spans:
		fmt.Fprintf(w, "%s: %d, cut short; there may be others\n", title, len(list.Sums))
	case !list.AllPositive:
		fmt.Fprintf(w, "%s: %d, cut short; every other is a linear combination of these\n", title, len(list.Sums))
	default:
		fmt.Fprintf(w, "%s: %d\n", title, len(list.Sums))
	}
	for _, sum := range list.Sums {
		fmt.Fprintln(w, " ", sum.Text)
	}
}

type invariantsJSON struct {
	Places      invariantListJSON `json:"places"`
	Transitions invariantListJSON `json:"transitions"`
	NotUnfolded string            `json:"notUnfolded,omitempty"`
	LeftOut     []string          `json:"leftOut,omitempty"`
}

type invariantListJSON struct {
	Sums        []sumJSON `json:"sums"`
	Spans       bool      `json:"spans"`
	AllPositive bool      `json:"allPositive"`
}

type sumJSON struct {
	Text  string     `json:"text"`
	Terms []termJSON `json:"terms"`
	Value *big.Int   `json:"value,omitempty"`
}

type termJSON struct {
	Name   string `json:"name"`
	Weight int64  `json:"weight"`
}

func invariantsJSONOf(found *query.Invariants) invariantsJSON {
	out := invariantsJSON{
		Places: invariantListJSONOf(found.Places), Transitions: invariantListJSONOf(found.Transitions),
		LeftOut: found.LeftOut,
	}
	if found.NotUnfolded != nil {
		out.NotUnfolded = found.NotUnfolded.Error()
	}
	return out
}

func invariantListJSONOf(list query.InvariantList) invariantListJSON {
	out := invariantListJSON{Sums: []sumJSON{}, Spans: list.Spans, AllPositive: list.AllPositive}
	for _, sum := range list.Sums {
		one := sumJSON{Text: sum.String(), Value: sum.Value}
		for _, term := range sum.Terms {
			one.Terms = append(one.Terms, termJSON{term.Name, term.Weight})
		}
		out.Sums = append(out.Sums, one)
	}
	return out
}
