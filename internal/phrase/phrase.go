// Package phrase puts names and counts into messages.
package phrase

import (
	"fmt"
	"strings"
)

// OneLine turns each run of white space into one blank, and drops those at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Count gives "1 step" or "2 steps".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Or gives "a", "a or b" or "a, b or c".
func Or(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
