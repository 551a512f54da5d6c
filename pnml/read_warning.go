package pnml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// Any unknown element is kept without meaning. These warnings tell where the author is likely to have meant one.

var (
	// labelTags are the labels with a meaning, of which a node or an arc has one each.
	labelTags = []string{
		"initialMarking", "hlinitialMarking", "inscription", "hlinscription", "condition", "type", "capacity",
	}
	memberTags = []string{"page", "place", "transition", "arc", "referencePlace", "referenceTransition", "declaration"}
)

// warnOfMisreading looks at the nodes and arcs before any label is taken from them.
func (r *reader) warnOfMisreading() {
	for _, n := range r.nodes {
		r.warnOfLabels(n.Element, n.locate)
	}
	type arcOn struct {
		id   string
		page *page
	}
	seen := make(map[arcOn]bool, len(r.arcs))
	for _, a := range r.arcs {
		r.warnOfLabels(a.Element, a.locateByID)
		key := arcOn{a.id, a.page}
		// WoPeD gives one id to the arcs that it draws as one.
		if a.id != "" && (seen[key] || a.page.scope[a.id] != nil) && specificTo(a.Element, "WoPeD") == nil {
			r.warnings.Add("duplicate-id", a.locateByID(), "another arc or a node has this id too; both count")
		}
		seen[key] = true
	}
}

func (r *reader) warnOfLabels(e *etree.Element, locate func() cpn.Location) {
	for label := range e.ChildElementsSeq() {
		if !slices.Contains(labelTags, label.Tag) {
			r.warnOfCase(label.Tag, labelTags, locate)
		} else if label != child(e, label.Tag) {
			r.warnings.Add("repeated-element", locate(),
				fmt.Sprintf("it has more than one <%s>, and only the first counts", label.Tag))
		}
	}
}

func (r *reader) warnOfCase(tag string, known []string, locate func() cpn.Location) {
	for _, meant := range known {
		if tag != meant && strings.EqualFold(tag, meant) {
			r.warnings.Add("unreadable-value", locate(),
				fmt.Sprintf("<%s> is ignored: PNML spells it <%s>", tag, meant))
		}
	}
}
