package cpntext

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// Format writes the text again with the usual indentation and spacing. It keeps the comments, the order of all items,
// and the ML as it is written. It fails on faults of syntax as [Read] does, but does not look up names.
func Format(ctx context.Context, w io.Writer, text io.Reader, limits cpn.Limits) error {
	r := newReader(ctx, limits)
	r.formatting = true
	if err := r.parse(text); err != nil {
		return err
	}
	if err := r.err(); err != nil {
		return err
	}
	f := &formatter{printer: printer{out: bufio.NewWriter(w)}, src: r.src}
	f.entries(r.items, 0)
	return f.out.Flush()
}

type formatter struct {
	printer
	src string
	// done is where the last line that was written ends.
	done int
}

func (f *formatter) entries(entries []*entry, depth int) {
	for _, e := range entries {
		first := e.first()
		if first.start > f.done+1 {
			f.gap()
		}
		f.done = e.last().end
		if e.parent {
			f.done = first.end
		}
		f.line(depth, shift(f.respaced(e), -f.margin(e)))
		if e.flat {
			f.entries(e.children, depth)
		} else {
			f.entries(e.children, depth+1)
		}
	}
}

// margin is the column from which the entry's further lines are measured. They keep their places under its first
// line, but ML that starts on a line of its own moves to one step in.
func (f *formatter) margin(e *entry) int {
	first := e.first()
	if e.parent || len(e.words) == 0 {
		return first.indent
	}
	end := e.words[len(e.words)-1].end
	if end > first.end || strings.Trim(f.src[end:first.end], blanks) != "" || e.last() == first {
		return first.indent
	}
	least := e.last().indent
	for _, l := range e.lines[1:] {
		if l.indent > first.indent {
			least = min(least, l.indent)
		}
	}
	return least - step
}

// respaced returns the entry's own text with one blank between its words, where nothing else lies between them.
func (f *formatter) respaced(e *entry) string {
	var b strings.Builder
	at := e.first().text
	previous := ""
	space := func(end int, tight bool) {
		gap := f.src[at:end]
		switch inner := strings.Trim(gap, blanks); {
		case strings.Contains(gap, "\n"):
			b.WriteString(gap)
		case previous == "" && inner != "":
			b.WriteString(inner + " ")
		case inner != "":
			b.WriteString(" " + inner + " ")
		case !tight:
			b.WriteByte(' ')
		}
	}
	for _, word := range e.words {
		text := f.src[word.start:word.end]
		space(word.start, previous == "" || previous == "." || text == "." || text == ",")
		b.WriteString(text)
		previous, at = text, word.end
	}
	rest := strings.TrimLeft(f.src[at:f.done], blanks)
	if previous != "" {
		b.WriteByte(' ')
	}
	return b.String() + rest
}
