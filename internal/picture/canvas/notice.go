package canvas

import (
	"strings"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// Wrap breaks the lines of a text between words, so that they have at most so many columns if the words allow.
func Wrap(text string, columns int) string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && utf8.RuneCountInString(line+word) > columns {
				lines, line = append(lines, strings.TrimSpace(line)), ""
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

// Notice sets a warning above the picture, unless it is empty.
func (c *Canvas) Notice(text string) {
	if text == "" {
		return
	}
	b := c.frame(0)
	text = Wrap(text, min(max(int(b.Size().W/7), 60), 120))
	size := Lettering{}.Size(text)
	bottom := b.Top + margin
	box := layout.Box{Left: b.Left, Bottom: bottom, Right: b.Left + size.W + 16, Top: bottom + size.H + 12}
	c.Printf(`<g class="notice">`)
	c.Rect(box, ` rx="3" fill="#fff3b0"`+Stroke(cpn.Style{LineColor: "Olive"}))
	c.Text(text, box.Center(), Lettering{})
	c.Printf("</g>\n")
}
