// Package xmlout streams indented XML, so that writing a net needs no tree of it in memory.
package xmlout

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
)

// deepestIndent keeps the size of deeply nested terms linear.
const deepestIndent = "                        "

// Writer writes one document. A failure to write shows in [Writer.Flush].
type Writer struct {
	out  *bufio.Writer
	open []element
	// written counts the open elements whose start tag is out; the others wait for content.
	written int
	// unclosed says that the last start tag still lacks its ">".
	unclosed bool
	// Replaced says that some text held a character that XML cannot, for which U+FFFD was written.
	Replaced bool
}

type element struct {
	tag   string
	attrs []string
}

// New starts a document.
func New(w io.Writer) *Writer {
	out := bufio.NewWriterSize(w, 1<<16)
	out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>`)
	return &Writer{out: out}
}

// Open starts an element. Attributes are given as names and values in turn.
func (w *Writer) Open(tag string, attrs ...string) {
	w.startTags()
	w.startTag(tag, attrs)
	w.open = append(w.open, element{tag: tag})
}

// Optional starts an element that is left out if nothing is written in it.
func (w *Writer) Optional(tag string, attrs ...string) {
	w.open = append(w.open, element{tag, attrs})
}

// Close ends the innermost element.
func (w *Writer) Close() {
	last := w.open[len(w.open)-1]
	if w.open = w.open[:len(w.open)-1]; w.written <= len(w.open) {
		return
	}
	w.written--
	if w.unclosed {
		w.out.WriteString("/>")
		w.unclosed = false
		return
	}
	w.newLine()
	w.endTag(last.tag)
}

// Empty writes an element with no content.
func (w *Writer) Empty(tag string, attrs ...string) {
	w.Open(tag, attrs...)
	w.Close()
}

// Text writes an element that holds only text.
func (w *Writer) Text(tag, text string) {
	w.startTags()
	w.newLine()
	w.out.WriteByte('<')
	w.out.WriteString(tag)
	w.out.WriteByte('>')
	w.escape(text, false)
	w.endTag(tag)
}

// Tree writes an element as it is, adding no white space inside it.
func (w *Writer) Tree(e *etree.Element) {
	w.startTags()
	w.newLine()
	w.tree(e)
}

// Flush ends the document.
func (w *Writer) Flush() error {
	w.out.WriteByte('\n')
	return w.out.Flush()
}

func (w *Writer) tree(e *etree.Element) {
	w.out.WriteByte('<')
	w.out.WriteString(e.FullTag())
	for _, a := range e.Attr {
		w.attribute(a.FullKey(), a.Value)
	}
	if len(e.Child) == 0 {
		w.out.WriteString("/>")
		return
	}
	w.out.WriteByte('>')
	for _, child := range e.Child {
		switch child := child.(type) {
		case *etree.Element:
			w.tree(child)
		case *etree.CharData:
			w.escape(child.Data, false)
		default:
			child.WriteTo(w.out, &etree.WriteSettings{})
		}
	}
	w.endTag(e.FullTag())
}

func (w *Writer) startTags() {
	for w.written < len(w.open) {
		w.startTag(w.open[w.written].tag, w.open[w.written].attrs)
	}
}

func (w *Writer) startTag(tag string, attrs []string) {
	w.newLine()
	w.out.WriteByte('<')
	w.out.WriteString(tag)
	for i := 0; i < len(attrs); i += 2 {
		w.attribute(attrs[i], attrs[i+1])
	}
	w.written++
	w.unclosed = true
}

func (w *Writer) endTag(tag string) {
	w.out.WriteString("</")
	w.out.WriteString(tag)
	w.out.WriteByte('>')
}

func (w *Writer) attribute(name, value string) {
	w.out.WriteByte(' ')
	w.out.WriteString(name)
	w.out.WriteString(`="`)
	w.escape(value, true)
	w.out.WriteByte('"')
}

func (w *Writer) newLine() {
	if w.unclosed {
		w.out.WriteByte('>')
		w.unclosed = false
	}
	w.out.WriteByte('\n')
	w.out.WriteString(deepestIndent[:min(w.written, len(deepestIndent))])
}

func (w *Writer) escape(text string, inAttribute bool) {
	from := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		escaped := ""
		switch {
		case r > '>' && r < utf8.RuneError:
		case r == '&':
			escaped = "&amp;"
		case r == '<':
			escaped = "&lt;"
		case r == '>':
			escaped = "&gt;"
		case r == '\r':
			escaped = "&#13;"
		case r == '"' && inAttribute:
			escaped = "&quot;"
		case r == '\n' && inAttribute:
			escaped = "&#10;"
		case r == '\t' && inAttribute:
			escaped = "&#9;"
		case illegal(r) || r == utf8.RuneError && size == 1:
			escaped, w.Replaced = "\uFFFD", true
		}
		i += size
		if escaped != "" {
			w.out.WriteString(text[from : i-size])
			w.out.WriteString(escaped)
			from = i
		}
	}
	w.out.WriteString(text[from:])
}

// CanHold reports whether XML can hold the text unchanged.
func CanHold(text string) bool { return utf8.ValidString(text) && !strings.ContainsFunc(text, illegal) }

func illegal(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}
