package cpnxml

import (
	"regexp"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlname"
)

var blankBeforeBreak = regexp.MustCompile(`[ \t\r]+\n`)

// rename gives the chosen objects names that CPN Tools can tell apart. Where two clash, the first keeps its name,
// but no chosen object takes the name of one that is not.
func (f *file) rename(chosen func(*record) bool) {
	before := constructors(f.net)
	type namespace struct {
		kind string
		page *cpn.Page
	}
	groups := map[namespace][]*record{}
	for _, r := range f.records {
		if r.name != nil {
			groups[namespace{r.kind, r.page}] = append(groups[namespace{r.kind, r.page}], r)
		}
	}
	for space, group := range groups {
		known := cpn.MLName
		if space.kind == "fusion" {
			known = func(name string) string { return name }
		}
		renameGroup(group, chosen, known)
	}
	after := constructors(f.net)
	for m := range f.net.AllMonitors() {
		names := renaming{}
		for _, member := range m.Nodes {
			if before[member.ID] != after[member.ID] {
				names[before[member.ID]] = after[member.ID]
			}
		}
		for _, function := range m.Functions() {
			*function.Code = names.inText(*function.Code)
		}
	}
}

// constructors gives, by the id of each transition, the name that the code of monitors has for it.
func constructors(net *cpn.Net) map[string]string {
	if len(net.Monitors) == 0 {
		return nil
	}
	names := map[string]string{}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			names[t.ID] = constructor(page, t)
		}
	}
	return names
}

func constructor(page *cpn.Page, t *cpn.Transition) string {
	return cpn.MLName(page.Name) + "'" + cpn.MLName(t.Name)
}

var namePrefixes = map[string]string{"page": "Page", "place": "P", "transition": "T", "fusion": "Fusion"}

func renameGroup(group []*record, chosen func(*record) bool, known func(name string) string) {
	var scope mlname.Scope
	taken := map[string]bool{"": true}
	for _, r := range group {
		if !chosen(r) {
			taken[known(*r.name)] = true
		}
	}
	var clashing []*record
	for _, r := range group {
		if chosen(r) {
			if *r.name = blankBeforeBreak.ReplaceAllString(trim(*r.name), "\n"); taken[known(*r.name)] {
				clashing = append(clashing, r)
			}
			taken[known(*r.name)] = true
		}
		scope.Reserve(cpn.MLName(*r.name))
	}
	for _, r := range clashing {
		text := *r.name
		if mlname.Identifier(text, "") == "" && !isSafeID(r.oldID) {
			text = r.oldID
		}
		*r.name = scope.Node(mlname.Identifier(text, namePrefixes[r.kind]), "")
	}
}
