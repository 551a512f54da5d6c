package cpnxml

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/mlname"
)

// The editor treats a place of the colour set that is literally called UNIT in ways of its own.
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
	net.Declarations = slices.Insert(net.Declarations, 0,
		&cpn.Declaration{Kind: cpn.ColorSet, Text: "colset UNIT = unit;"})
}

// fusedUnits returns the fusion places of the colour set UNIT, in those sets that have a chosen one.
func fusedUnits(net *cpn.Net, chosen func(*cpn.Place) bool) map[*cpn.Place]bool {
	fused := map[*cpn.Place]bool{}
	for _, members := range check.FusionSets(net) {
		units := slices.DeleteFunc(members, func(place *cpn.Place) bool { return !isUnit(place) })
		if slices.ContainsFunc(units, chosen) {
			for _, place := range units {
				fused[place] = true
			}
		}
	}
	return fused
}

// retypeFusedUnits gives those places an alias of UNIT, and spells out the shorthands, which an alias does not have.
func retypeFusedUnits(net *cpn.Net, chosen func(*cpn.Place) bool) map[*cpn.Place]bool {
	fused := fusedUnits(net, chosen)
	if len(fused) == 0 {
		return nil
	}
	alias := declareFusedUnit(net)
	for _, page := range net.Pages {
		for _, place := range page.Places {
			if fused[place] {
				place.ColorSet.Text = alias
				place.InitialMarking.Text = unitTokens(place.InitialMarking.Text)
			}
		}
		eachArc(page, func(arc *cpn.Arc, place *cpn.Place, _ *cpn.Transition) {
			text := &arc.Inscription.Text
			switch {
			case !fused[place]:
			case arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset:
				*text = ""
			default:
				*text = unitTokens(cmp.Or(trim(*text), "1"))
			}
		})
	}
	return fused
}

func declareFusedUnit(net *cpn.Net) (name string) {
	var scope mlname.Scope
	for d := range net.AllDeclarations() {
		if d.Text == mlname.FusedUnitDeclaration {
			return mlname.FusedUnit
		}
		scope.Reserve(identifiers(d.Text)...)
	}
	name = scope.Name(mlname.FusedUnit, mlname.ColorSet)
	text := strings.Replace(mlname.FusedUnitDeclaration, mlname.FusedUnit, name, 1)
	net.Declarations = append(net.Declarations, &cpn.Declaration{Kind: cpn.ColorSet, Text: text})
	return name
}
