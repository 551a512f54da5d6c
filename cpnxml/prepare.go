package cpnxml

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// file is a copy of a net, made ready for writing.
type file struct {
	net     *cpn.Net
	records []*record
	ids     *idPool
	// hasNewNodes says that some place, transition or arc did not come from a .cpn file.
	hasNewNodes bool
	diagnostics cpn.Diagnostics
}

// record is an object with the id and name that it had before it was made ready.
type record struct {
	entry
	oldID, oldName string
}

// isNew reports whether an object did not come from a .cpn file.
func isNew(kept cpn.Kept) bool { return kept.Of(remainderFormat) == nil }

func prepare(net *cpn.Net, limits cpn.Limits) (*file, error) {
	f := &file{net: net.Clone(), ids: newIDPool()}
	usesUnit := spellOutShorthands(f.net)
	f.structure(limits)
	if usesUnit || isNew(net.Kept) {
		declareUnit(f.net)
	}
	hasNewPages := isNew(net.Kept)
	for _, e := range entries(f.net) {
		r := &record{entry: e, oldID: *e.id}
		if e.name != nil {
			r.oldName = *e.name
		}
		f.records = append(f.records, r)
		f.hasNewNodes = f.hasNewNodes || e.page != nil && isNew(*e.kept)
		hasNewPages = hasNewPages || (e.kind == "page" || e.kind == "transition") && isNew(*e.kept)
	}
	f.renumber()
	rename(f.records, func(r *record) bool {
		return isNew(*r.kept) || r.kept.Of(remainderFormat).SelectAttr(markID) != nil
	})
	if hasNewPages {
		if _, err := completeInstances(f.net, f.ids, limits); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *file) structure(limits cpn.Limits) {
	s := structurer{
		parser: syntax.Parser{MaxDepth: limits.Nesting},
		chosen: func(d *cpn.Declaration) bool { return isNew(d.Kept) },
		failed: func(d *cpn.Declaration, err error) {
			f.diagnostics = append(f.diagnostics, cpn.Diagnostic{
				Severity: cpn.Warning, Code: "unparsed-declaration", Where: cpn.Location{Node: "declaration", ID: d.ID, Text: d.Text},
				Message: "written as plain text, since it does not parse: " + err.Error(),
			})
		},
	}
	f.net.Declarations = s.all(f.net.Declarations)
}

const unit = "UNIT"

// spellOutShorthands rewrites the inscriptions of new objects that only the editor would understand, or that it
// would misread. It reports whether a new place has the colour set UNIT.
func spellOutShorthands(net *cpn.Net) (usesUnit bool) {
	for _, page := range net.Pages {
		plain, substitutes := map[string]bool{}, map[string]bool{}
		for _, place := range page.Places {
			plain[place.ID] = cmp.Or(trim(place.ColorSet.Text), unit) == unit
			if plain[place.ID] && isNew(place.Kept) {
				usesUnit, place.ColorSet.Text = true, unit
				place.InitialMarking.Text = unitTokens(place.InitialMarking.Text)
			}
		}
		for _, t := range page.Transitions {
			substitutes[t.ID] = t.Substitution != nil
		}
		for _, arc := range page.Arcs {
			switch text := &arc.Inscription.Text; {
			case trim(*text) == placeholders["annot"]:
				*text = "(" + *text + ")"
			case !isNew(arc.Kept):
			case arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset:
				*text = ""
			case plain[arc.Place] && substitutes[arc.Transition]:
				*text = unitTokens(*text)
			case plain[arc.Place]:
				*text = unitTokens(cmp.Or(trim(*text), "1"))
			}
		}
	}
	return usesUnit
}

func unitTokens(text string) string {
	if count := trim(text); count != "" && strings.Trim(count, "0123456789") == "" {
		return count + "`()"
	}
	return text
}

var unitDeclaration = regexp.MustCompile(`\b(colset|color)\s+UNIT\s*=`)

func declareUnit(net *cpn.Net) {
	for d := range net.AllDeclarations() {
		if unitDeclaration.MatchString(d.Text) {
			return
		}
	}
	net.Declarations = slices.Insert(net.Declarations, 0, &cpn.Declaration{Kind: cpn.ColorSet, Text: "colset UNIT = unit;"})
}

var blankBeforeBreak = regexp.MustCompile(`[ \t\r]+\n`)

// rename gives the chosen objects names that CPN Tools can tell apart. Where two clash, the first keeps its name,
// but no chosen object takes the name of one that is not.
func rename(records []*record, chosen func(*record) bool) {
	type namespace struct {
		kind string
		page *cpn.Page
	}
	groups := map[namespace][]*record{}
	for _, r := range records {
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
