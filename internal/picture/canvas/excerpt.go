package canvas

import (
	"fmt"
	"slices"
	"strings"
)

// Excerpt joins lines into a text of at most so many rows and columns, and shows where it left something out.
func Excerpt(lines []string, rows, columns int) string {
	shown := slices.Clone(lines[:min(len(lines), rows)])
	if len(lines) > rows {
		shown[rows-1] = fmt.Sprintf("… %d more", len(lines)-rows+1)
	}
	for i, line := range shown {
		if runes := []rune(line); len(runes) > columns {
			shown[i] = string(runes[:columns-1]) + "…"
		}
	}
	return strings.Join(shown, "\n")
}
