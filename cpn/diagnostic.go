package cpn

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/phrase"
)

// Severity says whether a [Diagnostic] stops the work.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Diagnostic is a fault, a loss or a remark, with its place.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// Code names the kind of finding, as in "type-error". Match on it rather than on the wording.
	Code    string   `json:"code"`
	Message string   `json:"message"`
	Where   Location `json:"where,omitzero"`
	// Fix suggests what to change.
	Fix string `json:"fix,omitempty"`
}

// Location is a place in a file or in a net. Any field may be empty.
type Location struct {
	// File is set only where it is not the input itself, but a file that the input loads.
	File string `json:"file,omitempty"`
	Page string `json:"page,omitempty"`
	// Node describes the object, as in `place "Sent"`, and ID is its ID.
	Node string `json:"node,omitempty"`
	ID   string `json:"id,omitempty"`
	// Part names the inscription, as in "guard".
	Part string `json:"part,omitempty"`
	// Text is the inscription or declaration. Line and Column count from 1, in Text if there is one, else in the file.
	Text   string `json:"text,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Origin is that of the object, if it has one. See [Location.Position].
	Origin *Origin `json:"-"`
}

// MarshalJSON adds the position in the file, as "source".
func (l Location) MarshalJSON() ([]byte, error) {
	type plain Location
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // the caller's encoder decides
	err := encoder.Encode(struct {
		plain
		Source Position `json:"source,omitzero"`
	}{plain(l), l.Position()})
	return text.Bytes(), err
}

// Diagnostics is a list of findings, in the order of the input.
type Diagnostics []Diagnostic

// HasErrors reports whether any diagnostic is an [Error].
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

// Err returns an [InvalidError] that holds the errors among the diagnostics, or nil if there are none.
func (ds Diagnostics) Err() error {
	if !ds.HasErrors() {
		return nil
	}
	return &InvalidError{slices.DeleteFunc(slices.Clone(ds), func(d Diagnostic) bool { return d.Severity != Error })}
}

// InvalidError says that an input was read, but that errors in it, or in running it, leave no answer.
type InvalidError struct {
	Diagnostics Diagnostics
}

func (e *InvalidError) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// String gives the finding on one line, followed by the text that it concerns and the fix.
func (d Diagnostic) String() string { return d.spell(d.Where.String()) }

// In is [Diagnostic.String] after the name of a file, and the line and column in it where those are known.
func (d Diagnostic) In(file string) string {
	if d.Where.Origin == nil {
		return file + ": " + d.String()
	}
	at := d.Where.Position()
	return fmt.Sprintf("%s:%d:%d: %s", file, at.Line, at.Column, d.spell(d.Where.join(0, 0)))
}

func (d Diagnostic) spell(where string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: ", d.Severity)
	if where != "" {
		b.WriteString(where + ": ")
	}
	fmt.Fprintf(&b, "%s [%s]%s", d.Message, d.Code, d.Where.excerpt())
	if d.Fix != "" {
		b.WriteString("\n    fix: " + d.Fix)
	}
	return b.String()
}

// String lists the parts of the location that are known.
func (l Location) String() string {
	if l.Origin != nil {
		at := l.Position()
		return l.join(at.Line, at.Column)
	}
	if l.Text != "" && !strings.Contains(l.Text, "\n") {
		return l.join(0, l.Column)
	}
	return l.join(l.Line, l.Column)
}

func (l Location) join(line, column int) string {
	parts := []string{l.File, "", l.Node, l.Part}
	if l.Page != "" {
		parts[1] = fmt.Sprintf("page %q", phrase.OneLine(l.Page))
	}
	if line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", line))
	}
	if column > 0 {
		parts = append(parts, fmt.Sprintf("column %d", column))
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}

// excerpt shows the line of Text that the location points into, cut to a window around the column.
func (l Location) excerpt() string {
	const reach = 60
	if l.Origin != nil && (l.Text == "" || l.originPart() != nil) {
		at := l.Position()
		l = Location{Text: at.Text, Column: at.Column}
	}
	if l.Text == "" {
		return ""
	}
	lines := strings.Split(strings.NewReplacer("\r", "", "\t", " ").Replace(l.Text), "\n")
	line := []rune(lines[min(max(l.Line, 1), len(lines))-1])
	at := min(max(l.Column, 1)-1, len(line))
	from := max(at-reach, 0)
	shown := "\n    " + string(line[from:min(from+2*reach, len(line))])
	if l.Column > 0 {
		shown += "\n    " + strings.Repeat(" ", at-from) + "^"
	}
	return shown
}

// LocatePlace returns the location of one of the page's places.
func (p *Page) LocatePlace(place *Place) Location {
	return Location{Page: p.Name, Node: describe("place", place.Name, place.ID), ID: place.ID, Origin: place.Origin}
}

// LocateTransition returns the location of one of the page's transitions.
func (p *Page) LocateTransition(t *Transition) Location {
	return Location{Page: p.Name, Node: describe("transition", t.Name, t.ID), ID: t.ID, Origin: t.Origin}
}

// LocateArc returns the location of one of the page's arcs. An end is nil if it does not exist.
func (p *Page) LocateArc(arc *Arc, place *Place, t *Transition) Location {
	place, t = cmp.Or(place, &Place{ID: arc.Place}), cmp.Or(t, &Transition{ID: arc.Transition})
	from, to := describe("place", place.Name, place.ID), describe("transition", t.Name, t.ID)
	if arc.Kind == Output {
		from, to = to, from
	}
	return Location{Page: p.Name, Node: "arc from " + from + " to " + to, ID: arc.ID, Origin: arc.Origin}
}

func describe(kind, name, id string) string {
	if name = phrase.OneLine(name); name == "" {
		return fmt.Sprintf("%s with id %q", kind, id)
	}
	return fmt.Sprintf("%s %q", kind, name)
}
