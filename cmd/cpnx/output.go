package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"
)

// writeOutput replaces the file at path with what write produces, or leaves it untouched if anything fails.
// The path "-" is standard output.
func writeOutput(c *cli.Context, path string, write func(io.Writer) error) error {
	if path == "-" {
		return writeBuffered(c.App.Writer, write)
	}
	files := &callOf(c).files
	output := locate(path)
	if err := files.check(output); err != nil {
		return err
	}
	if output.info == nil || output.info.Mode().IsRegular() && !isDescriptor(output.path) {
		return files.replace(output, write)
	}
	// A device, a pipe or a file that the shell has opened is written where it stands.
	if stream := standardStream(output); stream != nil && output.info.Mode().IsRegular() {
		return writeBuffered(stream, write)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writeBuffered(file, write), file.Close())
}

// writeBytes is [writeOutput] for content that is ready.
func writeBytes(c *cli.Context, path string, data []byte) error {
	return writeOutput(c, path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// replace writes a temporary file, and renames it when it is whole.
func (f *files) replace(output usedFile, write func(io.Writer) error) error {
	path := filepath.Join(filepath.Dir(output.path), ".cpnx-"+rand.Text())
	temporary, err := f.create(path)
	if err == nil {
		defer os.Remove(path)
		err = cmp.Or(writeBuffered(temporary, write), temporary.Close())
	}
	if err == nil && output.info != nil {
		err = os.Chmod(path, output.info.Mode())
	}
	if err == nil {
		err = f.check(locate(output.name)) // the net may have opened more files while it ran
	}
	if err == nil {
		err = f.finish(temporary, output)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == path {
		return fmt.Errorf("cannot write %s: %w", output.name, failed.Err)
	}
	return err
}

func (f *files) create(path string) (*os.File, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	temporary, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		f.temporaries = append(f.temporaries, temporary)
	}
	return temporary, err
}

func (f *files) finish(temporary *os.File, output usedFile) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := os.Rename(temporary.Name(), output.path); err != nil {
		return fmt.Errorf("cannot write %s: %w", output.name, errors.Unwrap(err))
	}
	output.info, _ = os.Stat(output.path)
	f.outputs = append(f.outputs, output)
	return nil
}

// abandon removes what is half written. It keeps the lock, so that a command that still runs can start no other file.
func (f *files) abandon() {
	f.mutex.Lock()
	for _, temporary := range f.temporaries {
		temporary.Close() // Windows removes no open file
		os.Remove(temporary.Name())
	}
}
