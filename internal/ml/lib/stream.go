package lib

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

var (
	instreamCon  = &types.Con{Name: "TextIO.instream", Equality: types.Never}
	outstreamCon = &types.Con{Name: "TextIO.outstream", Equality: types.Never}
	ioError      = value.NewException("Io", true)
)

// checkIO raises Io if err is set.
func checkIO(t *thread, function, name string, err error) val {
	if err == nil {
		return value.Unit
	}
	cause := value.Fail.Apply(value.String(err.Error()))
	return t.Throw(&value.Raised{
		Exception: ioError.Apply(value.Tuple(cause, value.String(function), value.String(name))),
		Detail:    fmt.Sprintf("%s failed on %q: %v", function, name, err),
	})
}

// outstream drops what is written if it has no writer.
type outstream struct {
	mutex  sync.Mutex
	name   string
	writer io.Writer
	file   *os.File
	buffer *bufio.Writer
	closed bool
}

func (out *outstream) write(t *thread, text string) val {
	t.Spend(writeSteps + int64(len(text)/8))
	out.mutex.Lock()
	defer out.mutex.Unlock()
	var err error
	if out.closed {
		err = errors.New("the stream is closed")
	} else if out.writer != nil {
		_, err = io.WriteString(out.writer, text)
	}
	return checkIO(t, "output", out.name, err)
}

func (out *outstream) flush() error {
	out.mutex.Lock()
	defer out.mutex.Unlock()
	if out.buffer == nil {
		return nil
	}
	return out.buffer.Flush()
}

func (out *outstream) close() error {
	err := out.flush()
	out.mutex.Lock()
	defer out.mutex.Unlock()
	if out.file != nil && !out.closed {
		err = errors.Join(err, out.file.Close())
	}
	out.closed = true
	return err
}

// An instream is a reference to the text that is still to be read.
func newInstream(text string) val { return value.Cells(value.String(text)) }

func unread(stream val) string { return stream.Field(0).Str() }

// consume reads n characters.
func consume(t *thread, stream val, n int) val {
	text := unread(stream)
	t.Assign(&stream.Fields()[0], value.String(text[n:]))
	return value.String(text[:n])
}

func defineIO(m module) {
	m.exceptions(m.typeOf("{cause: exn, function: string, name: string}"), ioError)
}

// The prices of work on a file, and of one write.
const (
	fileSteps  = 500
	writeSteps = 50
)

func defineTextIO(m module) {
	m.typ("instream", instreamCon)
	m.typ("outstream", outstreamCon)
	m.private().typ("instream", instreamCon)
	m.reexport("print")
	m = m.with(value.IO)
	m.constant("stdIn : instream", newInstream(""))
	m.constant("stdOut : outstream", value.Object(m.files.stdout))
	m.constant("stdErr : outstream", value.Object(m.files.stdout))
	m.fn1("openString : string -> instream", func(_ *thread, text val) val { return newInstream(text.Str()) })
	m.fn1("openIn : string -> instream", func(t *thread, name val) val {
		text, err := m.files.Read(name.Str())
		t.Spend(fileSteps + int64(len(text)/16))
		checkIO(t, "openIn", name.Str(), err)
		return newInstream(strings.ReplaceAll(text, "\r\n", "\n"))
	})
	m.private().fn1("unread : instream -> string", func(_ *thread, in val) val { return value.String(unread(in)) })
	m.fn2("inputN : instream * int -> string", func(t *thread, in, n val) val {
		if n.Int() < 0 {
			t.Raise(sizeError, "inputN cannot read %d characters", n.Int())
		}
		return consume(t, in, min(int(n.Int()), len(unread(in))))
	})
	m.fn1("inputLine : instream -> string option", func(t *thread, in val) val {
		for line := range strings.Lines(unread(in)) {
			if text := consume(t, in, len(line)); strings.HasSuffix(line, "\n") {
				return some(text)
			}
			return some(value.String(line + "\n"))
		}
		return none
	})
	for function, flag := range map[string]int{"openOut": os.O_TRUNC, "openAppend": os.O_APPEND} {
		m.fn1(function+" : string -> outstream", func(t *thread, name val) val {
			t.Spend(fileSteps)
			out, err := m.files.create(name.Str(), flag)
			checkIO(t, function, name.Str(), err)
			return value.Object(out)
		})
	}
	m.fn2("output : outstream * string -> unit", func(t *thread, out, text val) val { return value.ObjectOf[outstream](out).write(t, text.Str()) })
	for function, finish := range map[string]func(*outstream) error{"flushOut": (*outstream).flush, "closeOut": m.files.release} {
		m.fn1(function+" : outstream -> unit", func(t *thread, stream val) val {
			t.Spend(fileSteps)
			out := value.ObjectOf[outstream](stream)
			return checkIO(t, function, out.name, finish(out))
		})
	}
}

func defineOS(m module) {
	hidden := m.private().with(value.IO)
	hidden.fn1("exists : string -> bool", func(t *thread, name val) val {
		t.Spend(fileSteps)
		_, err := m.files.stat(name.Str())
		return value.Bool(err == nil)
	})
	hidden.fn1("isDirectory : string -> bool", func(t *thread, name val) val {
		t.Spend(fileSteps)
		info, err := m.files.stat(name.Str())
		return value.Bool(err == nil && info.IsDir())
	})
	hidden.fn1("makeDirectory : string -> unit", func(t *thread, name val) val {
		t.Spend(fileSteps)
		return checkIO(t, "mkDir", name.Str(), m.files.makeDir(name.Str()))
	})
}
