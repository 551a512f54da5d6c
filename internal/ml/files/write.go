package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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

// Discards reports whether what is written to a file or folder is dropped.
func (a *Access) Discards(name string) bool {
	_, kept := a.inOutput(name)
	return a.DiscardWrites && !kept
}

// gathered returns the name that a file is written by. With an output folder, one that would be dropped goes there.
func (a *Access) gathered(name string) string {
	if a.Output == "" || !a.Discards(name) {
		return name
	}
	return OutputFolder + "/" + path.Base(slashed(name))
}

// makeOutput makes the output folder, if a file belongs there.
func (a *Access) makeOutput(name string) error {
	if _, ok := a.inOutput(name); ok {
		return os.MkdirAll(a.Output, 0o777)
	}
	return nil
}

// Put writes a file at one go, with os.O_TRUNC or os.O_APPEND, and makes its folder. The error names the file.
func (f *Set) Put(name string, flag int, text []byte) error {
	if f.Discards(name) {
		f.noteDropped(name)
		return nil
	}
	err := f.put(name, flag, text)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.OnDisk(name), err)
	}
	return nil
}

func (f *Set) put(name string, flag int, text []byte) error {
	if err := f.MakeDir(path.Dir(name)); err != nil {
		return err
	}
	file, err := f.open(name, os.O_WRONLY|os.O_CREATE|flag)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return cmp.Or(err, file.Close())
}

// OnDisk returns the path that users know a file of the output folder by.
func (a *Access) OnDisk(name string) string {
	if within, ok := a.inOutput(name); ok {
		return filepath.Join(a.Output, within)
	}
	return filepath.Join(a.Dir, name)
}

// Create opens a file for writing, with os.O_TRUNC or os.O_APPEND.
func (f *Set) Create(name string, flag int) (*Stream, error) {
	name = f.gathered(name)
	out := &Stream{Name: name}
	if f.Discards(name) {
		return out, nil
	}
	if err := f.makeOutput(name); err != nil {
		return nil, err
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
	if out != Stdout && (f.DiscardWrites && f.Output == "" || out.file == nil) {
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
	if f.Discards(name) {
		return nil
	}
	if err := f.makeOutput(name); err != nil {
		return err
	}
	return f.reach(name, func(in folder, name string) error { return in.MkdirAll(name, 0o777) })
}
