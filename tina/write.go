package tina

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// Write writes a place/transition net as a .net file. It may have inhibitor arcs, and priorities that are numbers.
func Write(ctx context.Context, w io.Writer, net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	if !unitnet.IsExtended(net) {
		return nil, unitnet.ErrNotUnfolded
	}
	flat, err := unitnet.Flatten(ctx, net, limits)
	if err != nil {
		return nil, err
	}
	names := netbuild.Distinct(slices.Concat(flat.PlaceNames, flat.TransitionNames))
	for i, name := range names {
		names[i] = quote(name)
	}
	places, transitions := names[:len(flat.Initial)], names[len(flat.Initial):]
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "net %s\n", quote(cmp.Or(phrase.OneLine(net.Name), "Net")))
	for i, count := range flat.Initial {
		out.WriteString("pl " + places[i])
		if count > 0 {
			fmt.Fprintf(out, " (%d)", count)
		}
		out.WriteByte('\n')
	}
	levels := map[int][]string{}
	for i, t := range flat.Transitions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		out.WriteString("tr " + transitions[i])
		writeWeights(out, places, t.Take)
		for _, place := range t.Inhibitors {
			out.WriteString(" " + places[place] + "?-1")
		}
		out.WriteString(" ->")
		writeWeights(out, places, t.Give)
		out.WriteByte('\n')
		levels[flat.Priorities[i]] = append(levels[flat.Priorities[i]], transitions[i])
	}
	order := slices.Sorted(maps.Keys(levels))
	for i := 1; i < len(order); i++ {
		fmt.Fprintf(out, "pr %s > %s\n", strings.Join(levels[order[i-1]], " "), strings.Join(levels[order[i]], " "))
	}
	return flat.Losses, out.Flush()
}

func writeWeights(out *bufio.Writer, places []string, weights []ptnet.Weight) {
	for _, weight := range weights {
		out.WriteString(" " + places[weight.Place])
		if weight.Count != 1 {
			fmt.Fprintf(out, "*%d", weight.Count)
		}
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `{`, `\{`, `}`, `\}`)

func quote(name string) string {
	special := func(r rune) bool { return r > unicode.MaxASCII || !isNameRune(r) }
	if name != "" && !strings.ContainsFunc(name, special) && !slices.Contains(keywords, strings.ToLower(name)) {
		return name
	}
	return "{" + escapes.Replace(name) + "}"
}
