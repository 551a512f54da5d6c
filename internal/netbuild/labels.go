package netbuild

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// SetPriorities gives transitions priorities by their levels, unless all have one. The higher level wins, where in
// CPN Tools the smaller number does.
func SetPriorities(levels map[*cpn.Transition]int64) {
	ranks := slices.Compact(slices.Sorted(maps.Values(levels)))
	if len(ranks) < 2 {
		return
	}
	for t, level := range levels {
		rank, _ := slices.BinarySearch(ranks, level)
		t.Priority.Text = strconv.Itoa(max(unitnet.NormalPriority, len(ranks)) - rank)
	}
}

// ExtendGuard puts conjuncts around those that a guard has.
func ExtendGuard(guard *cpn.Label, before, after []string) {
	if len(before)+len(after) == 0 {
		return
	}
	own := strings.TrimSpace(guard.Text)
	if strings.HasPrefix(own, "[") && strings.HasSuffix(own, "]") {
		own = strings.TrimSpace(own[1 : len(own)-1])
	}
	if own != "" {
		before = append(before, own)
	}
	guard.Text = "[" + strings.Join(append(before, after...), ", ") + "]"
}
