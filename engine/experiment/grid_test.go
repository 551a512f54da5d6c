package experiment

import (
	"testing"

	"pgregory.net/rapid"

	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestMergedGridsHoldEachValueInItsCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-largestValue, largestValue), 1, 30).Draw(t, "values")
		var parts [3]grid
		for i, x := range values {
			parts[i%len(parts)].add(x, 0, 1, histogramCells)
		}
		var all grid
		for _, part := range parts {
			all.merge(part, histogramCells)
		}
		var total float64
		for i, c := range all.Cells {
			var inside float64
			for _, x := range values {
				if all.edge(i) <= x && x < all.edge(i+1) {
					inside++
				}
			}
			if c.weight() != inside {
				t.Fatalf("the cell from %v holds %v values, want %v", all.edge(i), c.weight(), inside)
			}
			total += inside
		}
		if int(total) != len(values) || len(all.Cells) > histogramCells {
			t.Fatalf("%d cells hold %v values", len(all.Cells), total)
		}
	})
}
