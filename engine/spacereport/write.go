package spacereport

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	indent = "     "
	// The widths of the column of names.
	figureColumn   = 8
	integerColumn  = 24
	multisetColumn = 20
)

// Write writes the report on the named model. It gives no date and no run times, so the same net always gives the same
// bytes.
func (r *Report) Write(w io.Writer, model string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n%s\nReport generated: by cpnx\n", title, model)
	section := ""
	for _, h := range outline {
		entries := r.entries[h.name]
		if len(entries) == 0 {
			continue
		}
		if h.section != section {
			section = h.section
			fmt.Fprintf(out, "\n\n %s\n%s\n", section, strings.Repeat("-", 72))
		}
		if h.name != section {
			fmt.Fprintf(out, "\n  %s\n", h.name)
		}
		if h.form == integers {
			fmt.Fprintln(out, indent+column("", integerColumn)+"Upper      Lower")
		}
		for _, e := range entries {
			fmt.Fprintln(out, indent+e.text(h.form))
		}
	}
	return out.Flush()
}

func (e entry) text(f form) string {
	switch f {
	case figures:
		return column(e.name+":", figureColumn) + e.value
	case integers:
		return column(e.name, integerColumn) + e.value
	case multisets:
		return column(e.name, multisetColumn) + e.value
	}
	return strings.ReplaceAll(e.value, "\n", "\n"+indent)
}

// column pads a name. One that fills the column pushes what follows to the next line.
func column(name string, width int) string {
	length := utf8.RuneCountInString(name)
	if length >= width {
		return name + "\n" + indent + strings.Repeat(" ", width)
	}
	return name + strings.Repeat(" ", width-length)
}
