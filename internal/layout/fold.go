package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
)

// An inscription is overlong if it exceeds the first two figures, and is then folded to the other two.
const (
	longestLine, mostLines     = 100, 40
	foldedColumns, foldedLines = 56, 10
)

// Fold wraps the overlong inscriptions of a page, such as a generator's list of a thousand tokens, and cuts off what
// is still too much. One that has a position stays as it is, unless it covers a node or is enormous. Fold returns
// the former texts.
func Fold(page *cpn.Page) map[*cpn.Label]string {
	former := map[*cpn.Label]string{}
	for _, l := range labelsOf(page) {
		if overlong(l.Text, 1) && (l.Center == nil || overlong(l.Text, 4) || coversNode(page, *l)) {
			former[l], l.Text = l.Text, folded(l.Text)
		}
	}
	return former
}

func overlong(text string, times int) bool {
	if len(text) <= mostLines {
		return false
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return len(lines) > times*mostLines ||
		slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > times*longestLine })
}

func coversNode(page *cpn.Page, l cpn.Label) bool {
	box, _ := LabelBox(l)
	covers := func(s cpn.Shape) bool { return s.Center != nil && box.Overlaps(BoxOf(s)) }
	return slices.ContainsFunc(page.Places, func(p *cpn.Place) bool { return covers(p.Shape) }) ||
		slices.ContainsFunc(page.Transitions, func(t *cpn.Transition) bool { return covers(t.Shape) })
}

func folded(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		for rest := []rune(strings.TrimSpace(line)); len(rest) > 0; {
			if len(lines) == foldedLines {
				return strings.Join(lines[:foldedLines-1], "\n") + "\n…"
			}
			end := lineEnd(rest)
			lines, rest = append(lines, strings.TrimSpace(string(rest[:end]))), rest[end:]
		}
	}
	return strings.Join(lines, "\n")
}

// lineEnd says how much of a text goes on one line. It prefers to end after a term of a sum or a condition.
func lineEnd(text []rune) int {
	if len(text) <= foldedColumns {
		return len(text)
	}
	head := string(text[:foldedColumns])
	for _, joint := range []string{"++", "andalso", "orelse", ",", " "} {
		if at := strings.LastIndex(head, joint); at >= foldedColumns/4 {
			return utf8.RuneCountInString(head[:at+len(joint)])
		}
	}
	return foldedColumns
}
