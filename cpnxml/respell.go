package cpnxml

import (
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/spelling"
)

const codeSpelling = "refused-spelling"

// misspelling is an inscription that CPN Tools takes only in another spelling.
type misspelling struct {
	label *cpn.Label
	spelt string
	where cpn.Location
	isNew bool
}

func misspellings(net *cpn.Net) (found []misspelling) {
	// Most inscriptions need no change, so only the others are located.
	try := func(label *cpn.Label, spell func(string) string, kept cpn.Kept, part string, locate func() cpn.Location) {
		if spelt := spell(label.Text); spelt != label.Text {
			where := locate()
			where.Part, where.Text = part, label.Text
			found = append(found, misspelling{label: label, spelt: spelt, where: where, isNew: isNew(kept)})
		}
	}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			locate := func() cpn.Location { return page.LocatePlace(place) }
			try(&place.InitialMarking, spelling.Tokens, place.Kept, "initial marking", locate)
		}
		for _, t := range page.Transitions {
			locate := func() cpn.Location { return page.LocateTransition(t) }
			try(&t.Delay, spelling.Delay, t.Kept, "delay", locate)
			try(&t.Code, spelling.Code, t.Kept, "code segment", locate)
		}
		eachArc(page, func(arc *cpn.Arc, place *cpn.Place, t *cpn.Transition) {
			spell := spelling.Tokens
			if arc.Kind == cpn.Output {
				spell = spelling.Output
			}
			locate := func() cpn.Location { return page.LocateArc(arc, place, t) }
			try(&arc.Inscription, spell, arc.Kept, "inscription", locate)
		})
	}
	return found
}

func respellNewObjects(net *cpn.Net) {
	for _, m := range misspellings(net) {
		if m.isNew {
			m.label.Text = m.spelt
		}
	}
}

func (r *repairer) spellings() {
	for _, m := range misspellings(r.net) {
		if !m.isNew {
			m.label.Text = m.spelt
			r.changed(codeSpelling, m.where, "changed to %s", m.spelt)
		}
	}
}

func (f *findings) spellings(net *cpn.Net) {
	for _, m := range misspellings(net) {
		f.add(cpn.Error, codeSpelling, m.where, "CPN Tools refuses or misreads this spelling",
			fmt.Sprintf("write %s%s", m.spelt, useRepair))
	}
	onlyComment := func(text, part string, locate func() cpn.Location) {
		if trim(text) != "" && syntax.IsBlank(text) {
			where := locate()
			where.Part, where.Text = part, text
			f.add(cpn.Error, codeSpelling, where, "CPN Tools refuses this, as it is only a comment", "remove it")
		}
	}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			locate := func() cpn.Location { return page.LocatePlace(place) }
			onlyComment(place.InitialMarking.Text, "initial marking", locate)
			if strings.Contains(place.ColorSet.Text, "(") {
				where := locate()
				where.Part, where.Text = "colour set", place.ColorSet.Text
				f.add(cpn.Error, codeSpelling, where, "CPN Tools takes only a name here", "remove the rest")
			}
		}
		for _, t := range page.Transitions {
			locate := func() cpn.Location { return page.LocateTransition(t) }
			onlyComment(t.Delay.Text, "delay", locate)
			onlyComment(t.Priority.Text, "priority", locate)
		}
		eachArc(page, func(arc *cpn.Arc, place *cpn.Place, t *cpn.Transition) {
			if arc.Kind == cpn.Output && spelling.BreaksAtDelay(arc.Inscription.Text) {
				f.add(cpn.Error, "inner-delay", page.LocateArc(arc, place, t),
					"CPN Tools puts all before the first @+ of an output arc in parentheses, which breaks this one",
					"put the delay last, as in (if c then 1`x else empty) @+ d, or move the expression to a function")
			}
		})
	}
}
