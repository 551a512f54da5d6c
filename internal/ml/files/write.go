package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// Stream is a file that is being written. It drops what it gets if it has no file.
type Stream struct {
	Name string

	mutex  sync.Mutex
	file   *os.File
	buffer *bufio.Writer
}

// Stdout stands for [Access.Stdout] of whichever set writes to it.
var Stdout = &Stream{Name: "<stdOut>"}

// maxOpenFiles bounds the files that are written at once.
const maxOpenFiles = 256

// Create opens a file for writing, with os.O_TRUNC or os.O_APPEND.
func (f *Set) Create(name string, flag int) (*Stream, error) {
	out := &Stream{Name: name}
	if f.DiscardWrites {
		return out, nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.writing) >= maxOpenFiles {
		return nil, fmt.Errorf("more than %d files are open", maxOpenFiles)
	}
	file, err := f.open(name, os.O_WRONLY|os.O_CREATE|flag)
	if err != nil {
		return nil, err
	}
	out.file, out.buffer = file, bufio.NewWriter(file)
	f.writing = append(f.writing, out)
	return out, nil
}

// Write writes to a stream, which another set may have opened.
func (f *Set) Write(out *Stream, text string) (err error) {
	if out != Stdout && (f.DiscardWrites || out.file == nil) {
		f.noteDropped(out.Name)
		return nil
	}
	out.mutex.Lock()
	defer out.mutex.Unlock()
	if out != Stdout {
		_, err = out.buffer.WriteString(text)
	} else if f.Stdout != nil {
		_, err = io.WriteString(f.Stdout, text)
	}
	return err
}

func (f *Set) noteDropped(name string) {
	const enough = 10
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.dropped) < enough && !slices.Contains(f.dropped, name) {
		f.dropped = append(f.dropped, name)
	}
}

// Dropped names the first few files whose text did not reach the disk.
func (f *Set) Dropped() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.dropped)
}

// Flush hands what was written to the system.
func (out *Stream) Flush() error {
	if out.file == nil {
		return nil
	}
	out.mutex.Lock()
	defer out.mutex.Unlock()
	return out.buffer.Flush()
}

// Release closes a stream of this set. Another set's is only flushed, since other runs may still write to it.
func (f *Set) Release(out *Stream) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	at := slices.Index(f.writing, out)
	if at < 0 {
		return out.Flush()
	}
	f.writing = slices.Delete(f.writing, at, at+1)
	return errors.Join(out.Flush(), out.file.Close())
}

// Close completes the files that the model has left open.
func (f *Set) Close() (err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, out := range f.writing {
		err = errors.Join(err, out.Flush(), out.file.Close())
	}
	f.writing = nil
	return err
}

// MakeDir makes a folder, with those above it.
func (f *Set) MakeDir(name string) error {
	if f.DiscardWrites {
		return nil
	}
	return f.reach(name, func(in folder, name string) error { return in.MkdirAll(name, 0o777) })
}
