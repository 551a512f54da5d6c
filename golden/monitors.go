package golden

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// nodeName is how a place or transition is known in both nets, and how it is shown.
type nodeName struct{ key, shown string }

// pairedNodes names the nodes of each net by id, so that partners have the same key.
func pairedNodes(pages []pagePair) [2]map[string]nodeName {
	names := [2]map[string]nodeName{{}, {}}
	count := 0
	for _, p := range pages {
		add := func(side int, id, name string) {
			page := [2]*cpn.Page{p.first, p.second}[side]
			names[side][id] = nodeName{"#" + strconv.Itoa(count), phrase.OneLine(page.Name + "'" + name)}
		}
		for _, places := range p.places {
			count++
			for side, place := range [2]*cpn.Place{places.first, places.second} {
				if place != nil {
					add(side, place.ID, place.Name)
				}
			}
		}
		for _, transitions := range p.transitions {
			count++
			for side, t := range [2]*cpn.Transition{transitions.first, transitions.second} {
				if t != nil {
					add(side, t.ID, t.Name)
				}
			}
		}
	}
	return names
}

// watched lists the nodes of a monitor, whose order has no meaning.
func watched(m *cpn.Monitor, names map[string]nodeName) (key, shown string) {
	var keys, lines []string
	for _, member := range m.Nodes {
		var path nodeName
		for _, id := range append(slices.Clone(member.Via), member.ID) {
			name := cmp.Or(names[id], nodeName{id, id})
			path = nodeName{path.key + " > " + name.key, path.shown + " > " + name.shown}
		}
		keys = append(keys, path.key)
		lines = append(lines, strings.TrimPrefix(path.shown, " > "))
	}
	return sortedLines(keys), sortedLines(lines)
}

func (d *differ) monitors(first, second *cpn.Net, pages []pagePair) {
	if len(first.Monitors)+len(second.Monitors) == 0 {
		return
	}
	names := pairedNodes(pages)
	inSecond := slices.Collect(second.AllMonitors())
	pairs := pairUp(d.ctx, slices.Collect(first.AllMonitors()), inSecond,
		func(m *cpn.Monitor) string { return "named " + m.Name })
	var order [2][]string
	paired := map[*cpn.Monitor]bool{}
	for _, p := range pairs {
		if !lone(d, p, func(_ int, m *cpn.Monitor) cpn.Location { return m.Locate() }) {
			d.monitor(p.first, p.second, names)
			order[0] = append(order[0], p.first.Name)
			paired[p.second] = true
		}
	}
	for _, m := range inSecond {
		if paired[m] {
			order[1] = append(order[1], m.Name)
		}
	}
	d.compare(cpn.Location{Node: "net"}, "order of monitors", strings.Join(order[0], ", "),
		strings.Join(order[1], ", "))
}

func (d *differ) monitor(a, b *cpn.Monitor, names [2]map[string]nodeName) {
	where := a.Locate()
	if a.Kind != b.Kind {
		d.changed(where, "kind", string(a.Kind), string(b.Kind))
		return
	}
	oldKey, oldNodes := watched(a, names[0])
	newKey, newNodes := watched(b, names[1])
	if oldKey != newKey {
		d.changed(where, "nodes", oldNodes, newNodes)
	}
	others := b.Functions()
	for i, f := range a.Functions() {
		old := cmp.Or(*f.Code, f.Default)
		new := cmp.Or(*others[i].Code, f.Default)
		if strings.TrimSuffix(words(old), " ;") != strings.TrimSuffix(words(new), " ;") {
			d.changed(where, "function "+f.Name, old, new)
		}
	}
	d.compare(where, "disabled", strconv.FormatBool(a.Disabled), strconv.FormatBool(b.Disabled))
	d.compare(where, "timed", strconv.FormatBool(a.Timed), strconv.FormatBool(b.Timed))
	d.compare(where, "logging", strconv.FormatBool(a.Logging), strconv.FormatBool(b.Logging))
	d.compare(where, "negated", strconv.FormatBool(a.Negated), strconv.FormatBool(b.Negated))
	d.compare(where, "file extension", a.Extension, b.Extension)
	d.kept(where, a.Kept, b.Kept)
}

func (d *differ) report(a, b cpn.Report) {
	where := cpn.Location{Node: "net"}
	d.compare(where, "output directory", a.Directory, b.Directory)
	for _, table := range cpn.ReportTables() {
		d.compare(where, fmt.Sprintf("columns of the %s table", table), fmt.Sprint(a.Shown(table)),
			fmt.Sprint(b.Shown(table)))
	}
}
