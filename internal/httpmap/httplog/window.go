package httplog

import (
	"bufio"
	"bytes"
	"io"
	"math/bits"
)

const firstWindow = 256 << 10

// window is the part of a stream that has been read and not yet consumed.
type window struct {
	source io.Reader
	// buffer lies under the source, and tells whether a read might wait.
	buffer *bufio.Reader
	// swap, if set, is called before each read. It takes the memory, in which entries may still be in use, and returns
	// another, or nil.
	swap   func(memory []byte) []byte
	memory []byte
	rest   []byte
	// line is the number of the line at the start of rest, and column counts the bytes before it on that line.
	line, column int
	// err ended the stream; it is io.EOF at the normal end.
	err error
}

// more reads on, and reports whether there was anything. Once a line has ended it does not wait for a
// full buffer, so that a log which is still being written is judged as it grows.
func (w *window) more() bool {
	if w.err != nil {
		return false
	}
	if w.swap != nil {
		w.memory = w.swap(w.memory)
	}
	if size := max(firstWindow, 1<<bits.Len(uint(len(w.rest)+len(w.rest)/2))); len(w.memory) < size {
		w.memory = make([]byte, size)
	}
	kept := copy(w.memory, w.rest)
	end, lineEnded := kept, false
	for w.err == nil && end < len(w.memory) && (!lineEnded || w.buffer.Buffered() > 0) {
		var n int
		n, w.err = w.source.Read(w.memory[end:])
		lineEnded = lineEnded || bytes.IndexByte(w.memory[end:end+n], '\n') >= 0
		end += n
	}
	w.rest = w.memory[:end]
	return end > kept
}

// peek returns the next byte, if there is one.
func (w *window) peek() (byte, bool) {
	if len(w.rest) == 0 && !w.more() {
		return 0, false
	}
	return w.rest[0], true
}

func (w *window) consume(n int) {
	w.column += n
	if lines := bytes.Count(w.rest[:n], []byte("\n")); lines > 0 {
		w.line, w.column = w.line+lines, n-1-bytes.LastIndexByte(w.rest[:n], '\n')
	}
	w.rest = w.rest[n:]
}

// skip consumes the bytes that are in the set.
func (w *window) skip(set string) {
	for {
		w.consume(len(w.rest) - len(bytes.TrimLeft(w.rest, set)))
		if len(w.rest) > 0 || !w.more() {
			return
		}
	}
}

// skipLine consumes the rest of the line, however long it is.
func (w *window) skipLine() {
	for {
		if end := bytes.IndexByte(w.rest, '\n'); end >= 0 {
			w.consume(end + 1)
			return
		}
		w.consume(len(w.rest))
		if !w.more() {
			return
		}
	}
}
