package main

import (
	"bufio"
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
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // a device or a pipe cannot be replaced
		return writeFile(path, os.O_WRONLY, write)
	}
	temporary := filepath.Join(filepath.Dir(path), ".cpnx-"+rand.Text())
	defer os.Remove(temporary)
	err = writeFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == temporary {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	}
	return err
}

func writeFile(path string, flags int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	if err := writeBuffered(file, write); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
