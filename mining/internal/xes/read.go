// Package xes reads and writes event logs in the format of IEEE 1849, one trace at a time.
package xes

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
)

// NameKey is the attribute that names a trace, and the activity of an event.
const NameKey = "concept:name"

// Trace is what replay needs of a trace.
type Trace struct {
	Name       string
	Line       int
	Activities []string
}

// Reader reads a log that is plain or gzipped.
type Reader struct {
	ctx     context.Context
	decoder *xml.Decoder
	keys    []string
	nesting int
	started bool
	tokens  int
	trace   Trace
	values  []string
	given   []bool
}

// NewReader starts to read. An event's activity is the values of the keys, joined by "+" as ProM does.
func NewReader(ctx context.Context, r io.Reader, keys []string, limits cpn.Limits) (*Reader, error) {
	text, err := unpacked(r)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = textio.DecodeDeclared
	return &Reader{
		ctx: ctx, decoder: decoder, keys: keys, nesting: limits.OrDefaults().Nesting,
		values: make([]string, len(keys)), given: make([]bool, len(keys)),
	}, nil
}

func unpacked(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	if head, _ := buffered.Peek(2); !bytes.Equal(head, []byte{0x1f, 0x8b}) {
		return textio.Decode(buffered), nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("the gzip header is damaged: %w", err)
	}
	return textio.Decode(unzipped), nil
}

// Starts reports whether the first bytes of a log are those of XML, plain or gzipped.
func Starts(head []byte) bool {
	text, err := unpacked(bytes.NewReader(head))
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(text, 1<<10)) // the head of a gzipped file ends too early
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("<"))
}

// Next returns the next trace, which holds until the next call, or nil at the end.
func (r *Reader) Next() (*Trace, error) {
	trace, err := r.next()
	if err == nil || r.ctx.Err() != nil {
		return trace, err
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New("not well-formed XML: " + syntax.Msg)
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed file ends too early")
	}
	return nil, fmt.Errorf("line %d: %w", r.line(), err)
}

func (r *Reader) line() int {
	line, _ := r.decoder.InputPos()
	return line
}

func (r *Reader) next() (*Trace, error) {
	if !r.started {
		root, _, err := r.child()
		if err == io.EOF {
			return nil, errors.New("not an XES log: there is no <log>")
		} else if err != nil {
			return nil, err
		} else if root.Name.Local != "log" {
			return nil, fmt.Errorf("not an XES log: the root element is <%s>, not <log>", root.Name.Local)
		}
		r.started = true
	}
	for {
		e, found, err := r.child()
		switch {
		case err != nil:
			return nil, err
		case !found:
			return nil, r.end()
		case e.Name.Local == "trace":
			return &r.trace, r.readTrace()
		case e.Name.Local == "event":
			return nil, errors.New("the <event> is in no <trace>, so it belongs to no case")
		}
		if err := r.skip(e, "log"); err != nil {
			return nil, err
		}
	}
}

// end reads to the end of the file, which also checks gzip's checksum.
func (r *Reader) end() error {
	e, _, err := r.child()
	if err == nil {
		return fmt.Errorf("<%s> follows the end of the log", e.Name.Local)
	} else if err != io.EOF {
		return err
	}
	return nil
}

// child returns the start of the next element, or false at the end of the one around it.
func (r *Reader) child() (e xml.StartElement, found bool, err error) {
	const tokensPerPoll = 1 << 10
	for {
		r.tokens++
		if r.tokens%tokensPerPoll == 0 && r.ctx.Err() != nil {
			return e, false, context.Cause(r.ctx)
		}
		token, err := r.decoder.Token()
		switch token := token.(type) {
		case nil:
			return e, false, err
		case xml.StartElement:
			return token, true, nil
		case xml.EndElement:
			return e, false, nil
		}
	}
}

// otherElements are those of the standard, and of common writers, that hold no event.
var otherElements = []string{
	"string", "date", "int", "float", "boolean", "id", "list", "container", "long", "double",
	"extension", "global", "classifier",
}

// skip passes over an attribute or a declaration. Any other element could hold events, which must not go unseen.
func (r *Reader) skip(e xml.StartElement, parent string) error {
	if !slices.Contains(otherElements, e.Name.Local) {
		return fmt.Errorf("XES has no <%s> in <%s>", e.Name.Local, parent)
	}
	for depth := 1; depth > 0; {
		_, found, err := r.child()
		switch {
		case err != nil:
			return err
		case !found:
			depth--
		case depth >= r.nesting:
			return &cpn.LimitError{What: "levels of nesting", Limit: int64(r.nesting), Flag: "max-nesting"}
		default:
			depth++
		}
	}
	return nil
}

func attribute(e xml.StartElement, name string) (value string, found bool) {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space != "xmlns" {
			return a.Value, true
		}
	}
	return "", false
}

func (r *Reader) readTrace() error {
	r.trace = Trace{Line: r.line(), Activities: r.trace.Activities[:0]}
	for {
		e, found, err := r.child()
		if !found {
			return err
		}
		if e.Name.Local == "event" {
			err = r.readEvent()
		} else {
			if key, _ := attribute(e, "key"); key == NameKey {
				r.trace.Name, _ = attribute(e, "value")
			}
			err = r.skip(e, "trace")
		}
		if err != nil {
			return err
		}
	}
}

func (r *Reader) readEvent() error {
	clear(r.given)
	for {
		e, found, err := r.child()
		if err != nil {
			return err
		} else if !found {
			break
		}
		key, _ := attribute(e, "key")
		if i := slices.Index(r.keys, key); i >= 0 {
			value, hasValue := attribute(e, "value")
			if r.given[i] && value != r.values[i] {
				return fmt.Errorf("the event has two values for %q", key)
			}
			r.values[i], r.given[i] = value, hasValue
		}
		if err := r.skip(e, "event"); err != nil {
			return err
		}
	}
	if i := slices.Index(r.given, false); i >= 0 {
		return fmt.Errorf("the event has no value for %q, which names its activity (--activity takes other keys)",
			r.keys[i])
	}
	r.trace.Activities = append(r.trace.Activities, strings.Join(r.values, "+"))
	return nil
}
