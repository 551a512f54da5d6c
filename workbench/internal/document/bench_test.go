package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// ring is a net of so many nodes, all on one page.
func ring(nodes int) string {
	var text, layout strings.Builder
	text.WriteString("cpnx-net 1\ncolset N = int;\nvar n : N;\n")
	for i := range nodes / 2 {
		fmt.Fprintf(&text, "place P%d : N = %[1]d\ntransition T%[1]d\n  P%[1]d -> T%[1]d : n\n  T%[1]d -> P%d : n + 1\n",
			i, (i+1)%(nodes/2))
		fmt.Fprintf(&layout, "  P%d at %d %d\n  T%[1]d at %[4]d %[3]d\n", i, i%20*300, i/20*120, i%20*300+150)
	}
	return text.String() + "layout\n" + layout.String()
}

// BenchmarkEdit measures all that the server does to show an edit of a net of 1,000 nodes: it makes the edit, draws the
// page, and describes it for the editor.
func BenchmarkEdit(b *testing.B) {
	edits := []struct {
		name string
		make func(d opened, round int) Edit
	}{
		{"move", func(d opened, _ int) Edit { return Move{d.ids("P250"), aside} }},
		{"type", func(d opened, round int) Edit { return SetText{d.id("T250"), Guard, fmt.Sprint("n > ", round)} }},
		{"subpage", func(d opened, _ int) Edit { return MoveToSubpage{IDs: d.ids("T250", "P251", "T251")} }},
	}
	for _, format := range []string{"cpn", "pnml", "cpnx"} {
		for _, edit := range edits {
			b.Run(format+"/"+edit.name, func(b *testing.B) {
				d := openContent(b, "ring.cpnx", ring(1000))
				must(b, d.SaveAs(b.Context(), "ring."+format, false))
				d.stop() // the recovery file is written apart from the edits
				for round := 0; b.Loop(); round++ {
					d.do(edit.make(d, round))
					drawn, err := sheet.Of(b.Context(), d.net(), 0, sheet.ToEdit)
					must(b, err)
					drawn.SVG("")
					_, err = json.Marshal(d.Snapshot().Form(d.net().Pages[0].ID))
					must(b, err)
					must(b, d.Undo())
				}
			})
		}
	}
}
