package lola

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// Write writes a place/transition net. Names lose the blanks and punctuation that LoLA does not allow in them.
func Write(ctx context.Context, w io.Writer, net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	if !unitnet.IsPlain(net) {
		return nil, unitnet.ErrNotUnfolded
	}
	flat, err := unitnet.Flatten(ctx, net, limits)
	if err != nil {
		return nil, err
	}
	if len(flat.Initial) == 0 || len(flat.Transitions) == 0 {
		pad(flat)
	}
	out := &writer{Writer: bufio.NewWriter(w), places: identifiers(flat.PlaceNames)}
	var marking []ptnet.Weight
	for place, count := range flat.Initial {
		if count > 0 {
			marking = append(marking, ptnet.Weight{Place: place, Count: count})
		}
	}
	fmt.Fprintf(out, "PLACE\n  %s;\n\n", strings.Join(out.places, ",\n  "))
	out.list("MARKING", "\n  ", marking)
	for i, name := range identifiers(flat.TransitionNames) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "\nTRANSITION %s\n", name)
		out.list("  CONSUME", " ", flat.Transitions[i].Take)
		out.list("  PRODUCE", " ", flat.Transitions[i].Give)
	}
	return flat.Losses, cmp.Or(out.err, out.Flush())
}

// pad adds a transition that never fires, and its place.
func pad(flat *unitnet.Flat) {
	never := ptnet.Transition{Take: []ptnet.Weight{{Place: len(flat.Initial), Count: 1}}}
	flat.Initial, flat.PlaceNames = append(flat.Initial, 0), append(flat.PlaceNames, "never")
	flat.Transitions, flat.TransitionNames = append(flat.Transitions, never), append(flat.TransitionNames, "never")
	flat.Losses = append(flat.Losses, cpn.Diagnostic{
		Severity: cpn.Warning, Code: "added-node",
		Message: `LoLA needs a place and a transition, so an empty place and a dead transition "never" were added`,
	})
}

func identifiers(names []string) []string {
	forbidden := func(r rune) bool { return strings.ContainsRune(blanks+punctuation, r) || unicode.IsControl(r) }
	spelt := make([]string, len(names))
	for i, name := range names {
		name = strings.Join(strings.FieldsFunc(name, forbidden), "_")
		if name == "" || slices.Contains(keywords, name) || strings.HasPrefix(name, "/*") {
			name = "_" + name
		}
		spelt[i] = name
	}
	return netbuild.Distinct(spelt)
}

type writer struct {
	*bufio.Writer
	places []string
	err    error
}

func (w *writer) list(keyword, gap string, weights []ptnet.Weight) {
	w.WriteString(keyword)
	for i, weight := range weights {
		if i > 0 {
			w.WriteByte(',')
		}
		if weight.Count > math.MaxUint32 {
			w.err = fmt.Errorf("the place %q has a count of %d, and LoLA counts in 32 bits",
				w.places[weight.Place], weight.Count)
		}
		fmt.Fprintf(w, "%s%s: %d", gap, w.places[weight.Place], weight.Count)
	}
	w.WriteString(";\n")
}
