package cpnxml

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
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
func isNew(kept cpn.Kept) bool { return kept.Of(keptFormat) == nil }

func newFile(net *cpn.Net) *file {
	f := &file{net: net, ids: newIDPool()}
	for _, e := range entries(net) {
		r := &record{entry: e, oldID: *e.id}
		if e.name != nil {
			r.oldName = *e.name
		}
		f.records = append(f.records, r)
	}
	return f
}

func prepare(net *cpn.Net, limits cpn.Limits) (*file, error) {
	net = net.Clone()
	usesUnit := spellOutShorthands(net)
	diagnostics := structure(net, limits)
	if (usesUnit || isNew(net.Kept)) && !declaresUnit(net) {
		declareUnit(net)
	}
	f := newFile(net)
	f.diagnostics = diagnostics
	hasNewPages := isNew(net.Kept)
	for _, e := range f.records {
		f.hasNewNodes = f.hasNewNodes || e.page != nil && isNew(*e.kept)
		hasNewPages = hasNewPages || (e.kind == "page" || e.kind == "transition") && isNew(*e.kept)
	}
	f.renumber()
	rename(f.records, func(r *record) bool {
		return isNew(*r.kept) || r.kept.Of(keptFormat).SelectAttr(markID) != nil
	})
	if hasNewPages {
		if _, err := completeInstances(f.net, f.ids, limits); err != nil {
			return nil, err
		}
	}
	return f, nil
}

const unit = "UNIT"

func isUnit(place *cpn.Place) bool { return cmp.Or(trim(place.ColorSet.Text), unit) == unit }

// spellOutShorthands rewrites the inscriptions of new objects that only the editor would understand, or that it
// would misread. It reports whether a new place has the colour set UNIT.
func spellOutShorthands(net *cpn.Net) (usesUnit bool) {
	for _, page := range net.Pages {
		plain, substitutes := map[string]bool{}, map[string]bool{}
		for _, place := range page.Places {
			plain[place.ID] = isUnit(place)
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

func declaresUnit(net *cpn.Net) bool {
	for d := range net.AllDeclarations() {
		if unitDeclaration.MatchString(d.Text) {
			return true
		}
	}
	return false
}

func declareUnit(net *cpn.Net) {
	net.Declarations = slices.Insert(net.Declarations, 0, &cpn.Declaration{Kind: cpn.ColorSet, Text: "colset UNIT = unit;"})
}
