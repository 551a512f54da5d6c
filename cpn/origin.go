package cpn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Origin is where an object stands in a file that people write, so that a diagnostic can point there.
// It is shared between copies of a net, and has no effect on what the net means.
type Origin struct {
	// Lines are the whole lines that hold the object, and Line is the number of the first.
	Lines string
	Line  int
	// Offset is where in Lines the object starts, in bytes.
	Offset int
	Parts  []OriginPart
}

// OriginPart is ML text of an object as the net has it, which differs from the file only in white space.
type OriginPart struct {
	Text   string
	Offset int
}

// Position is a place in a file. Line and Column count from 1, and Text is that line.
type Position struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
}

// Position returns where the location is in the file that its object was read from. It is zero without an [Origin].
func (l Location) Position() Position {
	o := l.Origin
	if o == nil {
		return Position{}
	}
	at := o.Offset
	if part := l.originPart(); part != nil {
		at = part.Offset + skipVisible(o.Lines[part.Offset:], countVisible(l.textBefore()))
	}
	start := strings.LastIndexByte(o.Lines[:at], '\n') + 1
	line, _, _ := strings.Cut(o.Lines[start:], "\n")
	return Position{o.Line + strings.Count(o.Lines[:at], "\n"), 1 + utf8.RuneCountInString(o.Lines[start:at]), line}
}

// originPart returns the part of the origin that is the location's text, or nil.
func (l Location) originPart() *OriginPart {
	i := slices.IndexFunc(l.Origin.Parts, func(p OriginPart) bool { return p.Text == l.Text })
	if i < 0 {
		return nil
	}
	return &l.Origin.Parts[i]
}

// textBefore returns the text up to the location's line and column.
func (l Location) textBefore() string {
	line, column := 1, 1
	for i, r := range l.Text {
		if line > l.Line || line == l.Line && column >= l.Column {
			return l.Text[:i]
		}
		column++
		if r == '\n' {
			line, column = line+1, 1
		}
	}
	return l.Text
}

func countVisible(text string) (count int) {
	for _, r := range text {
		if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}

// skipVisible returns the offset of the character that follows so many others that are no white space.
func skipVisible(text string, count int) int {
	for i, r := range text {
		if unicode.IsSpace(r) {
			continue
		}
		if count == 0 {
			return i
		}
		count--
	}
	return len(text)
}
