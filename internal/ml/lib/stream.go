package lib

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/files"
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

// An outstream is a file, and a reference that says whether this run has closed it.
func newOutstream(closed val, out *files.Stream) val { return value.Tuple(value.Object(out), closed) }

func fileOf(stream val) *files.Stream { return value.ObjectOf[files.Stream](stream.Field(0)) }

func write(t *thread, out *files.Stream, text string) val {
	t.Spend(writeSteps + int64(len(text)/8))
	return checkIO(t, "output", out.Name, t.Store.Files.Write(out, text))
}

func output(t *thread, stream val, text string) val {
	if t.Cell(stream.Field(1), 0).Bool() {
		checkIO(t, "output", fileOf(stream).Name, errors.New("the stream is closed"))
	}
	return write(t, fileOf(stream), text)
}

// An instream is a reference to the text that is still to be read.
func newInstream(t *thread, text string) val { return t.Cells(value.String(text)) }

func unread(t *thread, stream val) string { return t.Cell(stream, 0).Str() }

// consume reads n characters.
func consume(t *thread, stream val, n int) val {
	text := unread(t, stream)
	t.Assign(stream, 0, value.String(text[n:]))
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
	m.constant("stdIn : instream", value.Cells(value.String("")))
	m.constant("stdOut : outstream", newOutstream(value.Cells(value.Bool(false)), files.Stdout))
	m.constant("stdErr : outstream", newOutstream(value.Cells(value.Bool(false)), files.Stdout))
	m.fn1("openString : string -> instream", func(t *thread, text val) val { return newInstream(t, text.Str()) })
	m.fn1("openIn : string -> instream", func(t *thread, name val) val {
		text, err := t.Store.Files.Read(name.Str())
		t.Spend(fileSteps + int64(len(text)/16))
		checkIO(t, "openIn", name.Str(), err)
		return newInstream(t, strings.ReplaceAll(text, "\r\n", "\n"))
	})
	m.private().fn1("unread : instream -> string", func(t *thread, in val) val { return value.String(unread(t, in)) })
	m.fn2("inputN : instream * int -> string", func(t *thread, in, n val) val {
		if n.Int() < 0 {
			t.Raise(sizeError, "inputN cannot read %d characters", n.Int())
		}
		return consume(t, in, min(int(n.Int()), len(unread(t, in))))
	})
	m.fn1("inputLine : instream -> string option", func(t *thread, in val) val {
		for line := range strings.Lines(unread(t, in)) {
			text := consume(t, in, len(line))
			if strings.HasSuffix(line, "\n") {
				return some(text)
			}
			return some(value.String(line + "\n"))
		}
		return none
	})
	for function, flag := range map[string]int{"openOut": os.O_TRUNC, "openAppend": os.O_APPEND} {
		m.fn1(function+" : string -> outstream", func(t *thread, name val) val {
			t.Spend(fileSteps)
			out, err := t.Store.Files.Create(name.Str(), flag)
			checkIO(t, function, name.Str(), err)
			return newOutstream(t.Cells(value.Bool(false)), out)
		})
	}
	m.fn2("output : outstream * string -> unit", func(t *thread, out, text val) val {
		return output(t, out, text.Str())
	})
	m.fn1("flushOut : outstream -> unit", func(t *thread, stream val) val {
		t.Spend(fileSteps)
		return checkIO(t, "flushOut", fileOf(stream).Name, fileOf(stream).Flush())
	})
	m.fn1("closeOut : outstream -> unit", func(t *thread, stream val) val {
		t.Spend(fileSteps)
		t.Assign(stream.Field(1), 0, value.Bool(true))
		return checkIO(t, "closeOut", fileOf(stream).Name, t.Store.Files.Release(fileOf(stream)))
	})
}

func defineOS(m module) {
	hidden := m.private().with(value.IO)
	hidden.fn1("exists : string -> bool", func(t *thread, name val) val {
		t.Spend(fileSteps)
		_, err := t.Store.Files.Stat(name.Str())
		return value.Bool(err == nil)
	})
	hidden.fn1("isDirectory : string -> bool", func(t *thread, name val) val {
		t.Spend(fileSteps)
		info, err := t.Store.Files.Stat(name.Str())
		return value.Bool(err == nil && info.IsDir())
	})
	hidden.fn1("makeDirectory : string -> unit", func(t *thread, name val) val {
		t.Spend(fileSteps)
		return checkIO(t, "mkDir", name.Str(), t.Store.Files.MakeDir(name.Str()))
	})
}
