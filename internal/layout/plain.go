package layout

import (
	"iter"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// Abbreviate writes the inscriptions of a page that has only UNIT places as those of a place/transition net: no
// colour sets, bare numbers, and nothing on arcs of weight one. It returns a function that undoes this.
func Abbreviate(page *cpn.Page) (restore func()) {
	type change struct {
		label *cpn.Label
		text  string
	}
	var changes []change
	set := func(l *cpn.Label, text string) {
		changes, l.Text = append(changes, change{l, l.Text}), text
	}
	colored := func(p *cpn.Place) bool { return p.ColorSet.Text != "UNIT" && p.ColorSet.Text != "" }
	if !slices.ContainsFunc(page.Places, colored) {
		for _, p := range page.Places {
			set(&p.ColorSet, "")
			set(&p.InitialMarking, bareCount(p.InitialMarking.Text))
		}
		for _, a := range page.Arcs {
			if count := bareCount(a.Inscription.Text); count == "1" {
				set(&a.Inscription, "")
			} else {
				set(&a.Inscription, count)
			}
		}
	}
	return func() {
		for _, c := range changes {
			c.label.Text = c.text
		}
	}
}

// bareCount turns "3`()" into "3", and leaves other text alone.
func bareCount(text string) string {
	if count, ok := strings.CutSuffix(text, "`()"); ok && count != "" && strings.Trim(count, "0123456789") == "" {
		return count
	}
	return text
}

// placeHidden gives the labels that [Abbreviate] hid a position, without looking for room.
func placeHidden(page *cpn.Page) {
	if complete(page) {
		return
	}
	for _, p := range page.Places {
		if l := labelFor(&p.ColorSet); l.target != nil {
			l.target.Center = first(around(BoxOf(p.Shape), l.size, labelGap, false))
		}
	}
	for i, line := range Lines(page) {
		if l := labelFor(&page.Arcs[i].Inscription); l.target != nil {
			l.target.Center = first(along(line, l.size, labelGap))
		}
	}
}

func first(spots iter.Seq[cpn.Point]) *cpn.Point {
	for spot := range spots {
		return new(whole(spot))
	}
	return nil
}
