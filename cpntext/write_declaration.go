package cpntext

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// piece is a comment or a declaration, which stands in the text as it is, or ML after a word.
type piece struct {
	word, text string
	comment    bool
}

func (w *writer) declarations(declarations []*cpn.Declaration, depth int) {
	var pieces []piece
	flush := func() {
		w.pieces(pieces, depth)
		pieces = nil
	}
	for i, d := range declarations {
		if d.Kind != cpn.Block {
			pieces = append(pieces, w.split(d)...)
			continue
		}
		flush()
		if i > 0 {
			w.gap()
		}
		w.line(depth, "block ", spell(d.Text))
		w.declarations(d.Children, depth+1)
		w.gap()
	}
	flush()
}

// pieces writes each declaration under its comments. One of several lines stands apart.
func (w *writer) pieces(pieces []piece, depth int) {
	// The reader keeps a comment only as part of the declaration after it.
	for i, p := range slices.Backward(pieces) {
		if p.comment && (i+1 == len(pieces) || pieces[i+1].word != "") {
			pieces[i].word = "ml"
		}
	}
	for i, p := range pieces {
		if i > 0 && !pieces[i-1].comment && (p.comment || strings.Contains(p.text+pieces[i-1].text, "\n")) {
			w.gap()
		}
		if p.word == "" {
			w.line(depth, p.text)
		} else {
			w.ml(depth, p.word, p.text)
		}
	}
}

// split cuts a declaration where the reader will. If the reader would take it otherwise, it stays whole.
func (w *writer) split(d *cpn.Declaration) []piece {
	text := tidy(d.Text)
	if text == "" {
		return nil
	}
	if d.Kind == cpn.Unsupported {
		return []piece{{word: "unsupported", text: text}}
	}
	whole := []piece{{word: "ml", text: text}}
	parsed, err := w.parser.Decls(text)
	if err != nil || !isPlain(text) {
		return whole
	}
	w.parser.Fixity = w.parser.Fixity.After(parsed...)
	text = withSemicolon(text)
	lines, _ := splitLines(text)
	var pieces []piece
	for _, e := range groupItems(text, lines) {
		own := shift(text[e.first().text:e.last().end], -e.first().indent)
		if !e.isComment() && (!e.declaration || e.first().indent > 0 || withSemicolon(own) != own) {
			return whole
		}
		pieces = append(pieces, piece{text: own, comment: e.isComment()})
	}
	return pieces
}

// withSemicolon ends ML with a semicolon, unless it is only comments.
func withSemicolon(ml string) string {
	tokens, _ := syntax.Scan(ml)
	for _, t := range slices.Backward(tokens) {
		if t.Text == ";" {
			break
		} else if t.Kind != syntax.CommentToken {
			return ml[:t.End] + ";" + ml[t.End:]
		}
	}
	return ml
}
