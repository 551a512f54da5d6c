package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Outcome is what came of evaluating an auxiliary text.
type Outcome struct {
	Text Text
	// Bindings are those that it made, up to the fault if Err is set.
	Bindings []Binding
	Err      error
	// Prose is set if the text does not compile and does not look like ML.
	Prose bool
}

// looksLikeML matches a declaration, a call without arguments, a final semicolon, a start such as "Export.run x", or a
// name that only ML has.
var looksLikeML = regexp.MustCompile(`(?m)^\s*(val|fun|let|local|structure|datatype) |^\s*use\s*["(]|\(\s*\)|;\s*\z|` +
	`\A\s*([A-Z]\w+\.)+[a-z]\w+\s*["(\[ ]|` +
	`\b(CPN'|Mark\.|Bind\.|TI\.|OG[A-Za-z]+\.|List\.[a-z]|(Pred|Eval|Search)(All)?(Nodes|Arcs|Sccs)|eval_node)`)

// RunNotes evaluates the net's auxiliary texts one by one, as a user of CPN Tools does with "Evaluate ML", and gives
// each outcome to report. They go page by page and from the top down, but one that has a type error waits until the
// others have been tried, since it may need their declarations. The error is that of the context.
func (s *Session) RunNotes(ctx context.Context, report func(Outcome)) error {
	waiting := notesOf(s.source)
	for progress := true; len(waiting) > 0; {
		var later []Text
		last := !progress
		progress = false
		for _, text := range waiting {
			outcome := Outcome{Text: text}
			err := s.run(ctx, text, s.showing(func(b Binding) { outcome.Bindings = append(outcome.Bindings, b) }))
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			fault, faulty := errors.AsType[*ml.Error](err)
			if faulty && fault.Kind == ml.IllTyped && !last {
				later = append(later, text)
				continue
			}
			progress = progress || err == nil
			uncompiled := faulty && (fault.Kind == ml.IllTyped || fault.Kind == ml.Malformed)
			outcome.Prose = uncompiled && outcome.Bindings == nil && !looksLikeML.MatchString(text.ML)
			outcome.Err = s.explain(text, err)
			report(outcome)
		}
		waiting = later
	}
	return nil
}

func notesOf(net *cpn.Net) (texts []Text) {
	for _, page := range net.Pages {
		notes := slices.Clone(page.Notes)
		slices.SortStableFunc(notes, func(a, b *cpn.Note) int { return cmp.Compare(height(b), height(a)) })
		for _, note := range notes {
			if strings.TrimSpace(note.Text) != "" {
				name := fmt.Sprintf("page %q, text %s", phrase.OneLine(page.Name), note.ID)
				texts = append(texts, Text{Name: name, ML: note.Text})
			}
		}
	}
	return texts
}

func height(note *cpn.Note) float64 {
	if note.Shape.Center == nil {
		return 0
	}
	return note.Shape.Center.Y
}
