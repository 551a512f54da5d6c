// Package unitnet knows place/transition nets in the form that [cpn.Net] gives them: as nets over UNIT.
package unitnet

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/mlname"
)

// ErrNotUnfolded is how a writer of place/transition nets refuses any other net.
var ErrNotUnfolded = errors.New("the net is not a place/transition net: unfold it first")

// NormalPriority is that of a transition which names none.
const NormalPriority = 1000

// Tokens spells a number of tokens.
func Tokens(n int64) string { return strconv.FormatInt(n, 10) + "`()" }

// Count reads a number of tokens. Empty text stands for the usual number.
func Count(text string, usual int64) (n int64, ok bool) {
	switch text = strings.TrimSpace(text); text {
	case "":
		return usual, true
	case "()":
		return 1, true
	case "empty":
		return 0, true
	}
	count, err := strconv.ParseUint(strings.TrimSuffix(text, "`()"), 10, 47)
	return int64(count), err == nil
}

func priority(t *cpn.Transition) (n int, ok bool) {
	text := strings.TrimSpace(t.Priority.Text)
	if text == "" {
		return NormalPriority, true
	}
	number, err := strconv.ParseUint(text, 10, 30)
	return int(number), err == nil
}

// IsPlain is [IsExtended] for a net with neither priorities nor inhibitor arcs.
func IsPlain(net *cpn.Net) bool {
	prioritised := func(t *cpn.Transition) bool { return strings.TrimSpace(t.Priority.Text) != "" }
	inhibits := func(a *cpn.Arc) bool { return a.Kind == cpn.Inhibitor }
	return IsExtended(net) && !slices.ContainsFunc(net.Pages, func(page *cpn.Page) bool {
		return slices.ContainsFunc(page.Transitions, prioritised) || slices.ContainsFunc(page.Arcs, inhibits)
	})
}

// IsExtended reports whether the places of the net have the colour set UNIT, its markings, inscriptions and priorities
// are numbers, and it has no guards, time, code or reset arcs.
func IsExtended(net *cpn.Net) bool {
	for d := range net.AllDeclarations() {
		for _, definition := range unitDefinition.FindAllStringSubmatch(d.Text, -1) {
			if form := strings.TrimSpace(definition[1]); form != "unit" && form != mlgen.Unit {
				return false
			}
		}
	}
	return !slices.ContainsFunc(net.Pages, func(page *cpn.Page) bool { return !isExtendedPage(page) })
}

var unitDefinition = regexp.MustCompile(`\bcol(?:set|or)\s+(?:UNIT|` + mlname.FusedUnit + `)\s*=([^;]*)`)

func isExtendedPage(page *cpn.Page) bool {
	places, transitions := make(map[string]bool, len(page.Places)), make(map[string]bool, len(page.Transitions))
	for _, p := range page.Places {
		_, counted := Count(p.InitialMarking.Text, 0)
		set := strings.TrimSpace(p.ColorSet.Text)
		if !counted || set != "" && set != mlgen.Unit && set != mlname.FusedUnit {
			return false
		}
		places[p.ID] = true
	}
	for _, t := range page.Transitions {
		if _, numbered := priority(t); !numbered || strings.TrimSpace(t.Guard.Text+t.Delay.Text+t.Code.Text) != "" {
			return false
		}
		transitions[t.ID] = true
	}
	return !slices.ContainsFunc(page.Arcs, func(a *cpn.Arc) bool {
		_, counted := Count(a.Inscription.Text, 1)
		weighed := counted && (a.Kind == cpn.Input || a.Kind == cpn.Output || a.Kind == cpn.Double)
		return !places[a.Place] || !transitions[a.Transition] || !weighed && a.Kind != cpn.Inhibitor
	})
}
