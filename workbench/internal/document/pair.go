package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// pair is one thing in two nets.
type pair[T any] struct{ was, now T }

// pairUp pairs the items that have the same key, in order.
func pairUp[T any](was, now []T, key func(T) string) []pair[T] {
	waiting := make(map[string][]T, len(was))
	for _, item := range was {
		k := key(item)
		waiting[k] = append(waiting[k], item)
	}
	var pairs []pair[T]
	for _, item := range now {
		if k := key(item); len(waiting[k]) > 0 {
			pairs = append(pairs, pair[T]{waiting[k][0], item})
			waiting[k] = waiting[k][1:]
		}
	}
	return pairs
}

// pairPages finds the pages of one net again in another, with the objects on them, nodes first. It goes by names.
func pairPages(was, now *cpn.Net) map[pair[*cpn.Page]][]pair[object] {
	paired := map[pair[*cpn.Page]][]pair[object]{}
	for _, pages := range pairUp(was.Pages, now.Pages, func(page *cpn.Page) string { return page.Name }) {
		before, after := objectsOn(pages.was), objectsOn(pages.now)
		isArc := func(o object) bool { return o.arc != nil }
		arcsBefore, arcsAfter := take(&before, isArc), take(&after, isArc)
		pairs := pairUp(before, after, shownAs)
		numbers := map[*cpn.Page]map[string]string{pages.was: {}, pages.now: {}}
		for i, p := range pairs {
			numbers[pages.was][p.was.id] = strconv.Itoa(i)
			numbers[pages.now][p.now.id] = strconv.Itoa(i)
		}
		paired[pages] = append(pairs, pairUp(arcsBefore, arcsAfter, func(o object) string {
			return numbers[o.page][o.arc.Place] + string(o.arc.Kind) + numbers[o.page][o.arc.Transition]
		})...)
	}
	return paired
}

func shownAs(o object) string {
	switch {
	case o.place != nil:
		return "place " + o.place.Name
	case o.transition != nil:
		return "transition " + o.transition.Name
	}
	return "note " + phrase.OneLine(o.note.Text)
}

// pairTheRest gives the ids that declarations and monitors have in the second net.
func pairTheRest(was, now *cpn.Net) map[string]string {
	ids := map[string]string{}
	monitorName := func(m *cpn.Monitor) string { return m.Name }
	for _, p := range pairUp(slices.Collect(was.AllMonitors()), slices.Collect(now.AllMonitors()), monitorName) {
		ids[p.was.ID] = p.now.ID
	}
	words := func(d *cpn.Declaration) string { return strings.TrimSuffix(phrase.OneLine(d.Text), ";") }
	for _, p := range pairUp(withBlocks(was.Declarations), withBlocks(now.Declarations), words) {
		ids[p.was.ID] = p.now.ID
	}
	return ids
}

// withBlocks lists the declarations in order, each block before what it holds.
func withBlocks(declarations []*cpn.Declaration) []*cpn.Declaration {
	var all []*cpn.Declaration
	for _, d := range declarations {
		all = append(append(all, d), withBlocks(d.Children)...)
	}
	return all
}
