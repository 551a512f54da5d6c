package httplog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
	"github.com/cpnx/cpnx/internal/textio"
)

// BadLine is the error for a part of a log that cannot be read. Reading can go on after it.
// It never quotes the log, which holds passwords.
type BadLine struct {
	Log  string
	Line int
	Err  error
}

// LosesEntry reports whether the line is all or part of an entry, and not just other text in the log.
func (b *BadLine) LosesEntry() bool { return b.Err != errNoObject }

func (b *BadLine) Error() string { return fmt.Sprintf("%s: line %d: %v", b.Log, b.Line, b.Err) }

// Reader reads the entries of one log.
type Reader struct {
	// IsAPIHost, if set, tells the API's requests from the others in a capture, such as a HAR file.
	IsAPIHost func(host string) bool

	window
	maxEntry int64
	// captured holds what is left of a capture, and last of all the error that ends it.
	isCapture bool
	captured  []capturedEntry
	// stamp is the time stamp of the entry before.
	stamp []byte
	// inHAR is set inside the entries of a HAR file, whose closing bracket ends the log.
	inHAR bool
	// inList is set once a bracket has opened a list of entries, of which a line may hold many.
	inList  bool
	entry   Entry
	decoder jsontext.Decoder
	input   bytes.Buffer
}

var (
	lenient   = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	gzipMagic = []byte{0x1f, 0x8b}

	errCutShort    = errors.New("the entry is cut short")
	errHARCutShort = errors.New("the HAR file is cut short")
	errNoObject    = errors.New("not a JSON object")
	errNoStart     = errors.New("the line holds part of an entry, or text before one")
	errMalformed   = errors.New("the entry is cut short or is not valid JSON")
)

// NewReader starts to read a log, whose format it tells from the content. An entry may have maxEntry bytes.
func NewReader(name string, r io.Reader, fields *Fields, maxEntry int64) (_ *Reader, err error) {
	buffered := bufio.NewReaderSize(r, firstWindow/2)
	switch head, _ := buffered.Peek(len(gzipMagic)); {
	case bytes.Equal(head, gzipMagic):
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		r = textio.Decode(r)
	case len(head) > 0 && head[0] < utf8.RuneSelf: // which is no byte order mark, so the text need not be copied
		r = buffered
	default:
		r = textio.Decode(buffered)
	}
	log := &Reader{
		window: window{source: r, buffer: buffered, line: 1}, maxEntry: maxEntry,
		entry: Entry{Log: name, fields: fields},
	}
	const enoughToTell = 512
	for len(log.rest) < enoughToTell && !bytes.Contains(log.rest, []byte("}")) && log.more() {
	}
	if IsBurp(log.rest) {
		return newBurpReader(name, log.rest, log.source, maxEntry)
	}
	isHAR, sure := startsHAR(log.rest)
	for !sure && len(log.rest) < firstWindow && log.more() {
		isHAR, sure = startsHAR(log.rest)
	}
	if isHAR {
		log.isCapture = true
		// A HAR file is what one browser saw, and seldom has its address.
		log.inHAR = true
		log.inList = true
		log.entry.fields = harFields()
		log.entry.address = name
		if err := log.decode(log.findHAREntries); err != nil {
			return nil, fmt.Errorf(`%s: a HAR file with no list of "entries" to read: %w`, name, err)
		}
	}
	log.entry.values = make([][]byte, int(fixedSlots)+len(log.entry.fields.headers))
	return log, nil
}

// next returns the next entry, a [*BadLine], or io.EOF after the last.
func (r *Reader) next() (*Entry, error) {
	if r.isCapture {
		return r.nextCaptured(r.nextWritten)
	}
	entry, err := r.nextWritten()
	if err == nil {
		entry.Early = r.goesBack(entry.values[timeSlot])
	}
	return entry, err
}

// goesBack compares time stamps as text first, since parsing each would slow a replay.
func (r *Reader) goesBack(stamp []byte) (back bool) {
	if bytes.Compare(stamp, r.stamp) < 0 {
		now, ok := parseTime(jsonscan.Text(stamp))
		before, _ := parseTime(jsonscan.Text(r.stamp))
		back = ok && now.Before(before)
	}
	r.stamp = append(r.stamp[:0], stamp...)
	return back
}

// nextWritten is next, in the order of the file.
func (r *Reader) nextWritten() (*Entry, error) {
	first, ok := r.seekEntry()
	switch {
	case !ok && r.err != io.EOF:
		return nil, fmt.Errorf("%s: line %d: %w", r.entry.Log, r.line, r.err)
	case !ok && r.inHAR:
		r.inHAR = false
		return nil, &BadLine{r.entry.Log, r.line, errHARCutShort}
	case !ok, first == ']':
		return nil, io.EOF
	}
	firstOnLine := r.entry.Line != r.line
	r.entry.Line = r.line
	var err error
	if first != '{' {
		err = r.strayText()
	} else if !firstOnLine || !r.readLine() {
		err = r.decode(r.readEntry)
	}
	if err != nil {
		r.skipDamage()
		return nil, &BadLine{r.entry.Log, r.entry.Line, err}
	}
	r.entry.complete()
	return &r.entry, nil
}

// strayText says what is wrong with a line that does not start as an entry does.
func (r *Reader) strayText() error {
	for !bytes.Contains(r.rest, []byte("\n")) && len(r.rest) < firstWindow && r.more() {
	}
	line, _, _ := bytes.Cut(r.rest, []byte("\n"))
	if bytes.Contains(line, []byte(`":`)) || bytes.HasSuffix(bytes.TrimRight(line, " \r,"), []byte("}")) {
		return errNoStart
	}
	return errNoObject
}

// seekEntry skips what may stand between entries, and returns the byte after it. Zero bytes fill the start of a file
// that was truncated while a server wrote to it.
func (r *Reader) seekEntry() (next byte, ok bool) {
	for ; ; r.consume(1) {
		switch next, ok = r.peek(); {
		case next == ' ', next == '\t', next == '\r', next == '\n', next == ',', ok && next == 0:
		case !r.inHAR && (next == '[' || next == ']'):
			r.inList = next == '['
		default:
			return next, ok
		}
	}
}

// readLine reads an entry that has a line to itself, as most do, and reports whether there is one.
// It is several times faster than the decoder, since inside a body it heeds only strings and brackets.
func (r *Reader) readLine() bool {
	line, _, _ := bytes.Cut(r.rest, []byte("\n"))
	clear(r.entry.values)
	size := jsonscan.ReadObject(line, func(name, value []byte) bool {
		r.entry.keep(r.entry.fields.in(name), value)
		return true
	})
	if len(bytes.TrimRight(line[size:], " \r,")) > 0 || int64(size) > r.maxEntry {
		return false
	}
	r.entry.raw = line[:size]
	r.column += size
	r.rest = r.rest[size:]
	return true
}

// decode runs read on the window, with more text for as long as it runs out, and consumes what it has read.
func (r *Reader) decode(read func() error) error {
	for {
		r.input = *bytes.NewBuffer(r.rest)
		r.decoder.Reset(&r.input, lenient...)
		err := read()
		short := errors.Is(err, io.ErrUnexpectedEOF)
		switch size := r.decoder.InputOffset(); {
		case size > r.maxEntry, short && int64(len(r.rest)) > r.maxEntry:
			return &cpn.LimitError{What: "bytes in a log entry", Limit: r.maxEntry, Flag: "max-entry"}
		case err == nil:
			r.entry.raw = r.rest[:size]
			r.consume(int(size))
			return nil
		case !short:
			return errMalformed
		case !r.more():
			return errCutShort
		}
	}
}

func (r *Reader) readEntry() error {
	clear(r.entry.values)
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != '}' {
		name, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		locations := r.entry.fields.in(jsonscan.Unquote(name))
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		end := int(r.decoder.InputOffset())
		r.entry.keep(locations, r.rest[end-len(value):end])
	}
	_, err := r.decoder.ReadToken()
	return err
}

// skipDamage moves past an entry that cannot be read: its line or, if it is spread over many, all that are indented
// further, and the closing brace.
func (r *Reader) skipDamage() {
	indent := r.column
	line, _, _ := bytes.Cut(r.rest, []byte("\n"))
	spread := string(bytes.TrimSpace(line)) == "{"
	if r.inList && !spread && jsonscan.IsObject(line) {
		r.skipOnLine()
		return
	}
	for r.skipLine(); spread; {
		r.skip(" \t\r\n")
		next, ok := r.peek()
		switch {
		case ok && r.column > indent:
			r.skipLine()
		case next == '}':
			r.consume(1)
			return
		default:
			return
		}
	}
}

// skipOnLine moves past an object of any size, but no further than the end of the line.
func (r *Reader) skipOnLine() {
	depth := 0
	inString := false
	escaped := false
	for ok := true; ok; _, ok = r.peek() {
		for i, c := range r.rest {
			switch {
			case c == '\n':
				depth = 0
			case escaped, c == '\\':
				escaped = !escaped
			case c == '"':
				inString = !inString
			case c == '{' && !inString:
				depth++
			case c == '}' && !inString:
				depth--
			}
			if depth == 0 {
				r.consume(i + 1)
				return
			}
		}
		r.consume(len(r.rest))
	}
}
