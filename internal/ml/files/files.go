// Package files is a model's only way to the world outside.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/internal/textio"
)

// Access says which files a model may use. The zero value allows none.
type Access struct {
	// Dir is the model's folder. It may use the files in and below it, and with Anywhere all others too.
	Dir      string
	Anywhere bool
	// DiscardWrites lets all writing succeed without reaching the disk.
	DiscardWrites bool
	// Output, if set, takes the place of [OutputFolder], and what is written there is never discarded.
	Output string
	// Stdout gets what the model prints, unless it is nil.
	Stdout io.Writer
	// Opened is shown each file that the model opens, unless it is nil.
	Opened func(*os.File)
	// Protected are the inputs of the run, such as the model's own file. They cannot be written, under any name.
	Protected []fs.FileInfo
}

// OutputFolder is where a model's results go, in its own folder.
const OutputFolder = "output"

// inOutput returns the path of a file within [Access.Output], if it belongs there.
func (a *Access) inOutput(name string) (within string, ok bool) {
	top, within, _ := strings.Cut(path.Clean(slashed(name)), "/")
	return filepath.FromSlash(path.Clean(within)), a.Output != "" && top == OutputFolder
}

// Set is the files of one run.
type Set struct {
	Access

	mutex   sync.Mutex
	writing []*Stream
	dropped []string
}

var errOutside = errors.New("a model may only use the files in its own folder (allow others with --allow-files)")

// slashed reads the backslashes in a path that was saved on Windows as separators.
func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/"
}

// folder is the part of [os.Root] that a model needs.
type folder interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	MkdirAll(name string, perm fs.FileMode) error
}

type wholeDisk struct{}

func (wholeDisk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (wholeDisk) Stat(name string) (fs.FileInfo, error)        { return os.Stat(name) }
func (wholeDisk) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }

// reach calls use with a name that the model gave, if the model may use it.
func (f *Set) reach(name string, use func(in folder, name string) error) error {
	if within, ok := f.inOutput(name); ok {
		return inRoot(f.Output, within, use)
	}
	absolute := isAbsolute(slashed(name))
	name = filepath.FromSlash(slashed(name))
	if f.Anywhere {
		if !absolute {
			name = filepath.Join(f.Dir, name)
		}
		return use(wholeDisk{}, name)
	}
	if absolute {
		dir, _ := filepath.Abs(f.Dir)
		name, _ = filepath.Rel(dir, name)
	}
	if f.Dir == "" || !filepath.IsLocal(name) {
		return errOutside
	}
	return inRoot(f.Dir, name, use)
}

func inRoot(dir, name string, use func(in folder, name string) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root, name)
}

// Stat describes a file.
func (f *Set) Stat(name string) (info fs.FileInfo, err error) {
	err = f.reach(name, func(in folder, name string) (err error) {
		info, err = in.Stat(name)
		return err
	})
	return info, err
}

// List returns the names in a folder.
func (f *Set) List(name string) (names []string, err error) {
	err = f.reach(name, func(in folder, name string) error {
		dir, err := in.OpenFile(name, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		defer dir.Close()
		names, err = dir.Readdirnames(0)
		return err
	})
	return names, err
}

// refusal says why a file that exists may not be opened so. Pipes and devices could block for ever.
func (a *Access) refusal(info fs.FileInfo, flag int) error {
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	isIt := func(input fs.FileInfo) bool { return os.SameFile(input, info) }
	if flag != os.O_RDONLY && slices.ContainsFunc(a.Protected, isIt) {
		return errors.New("a model may not write to its own file, or to another input")
	}
	return nil
}

func (f *Set) open(name string, flag int) (file *os.File, err error) {
	if info, err := f.Stat(name); err == nil {
		if err := f.refusal(info, flag); err != nil {
			return nil, err
		}
	}
	err = f.reach(name, func(in folder, name string) (err error) {
		file, err = in.OpenFile(name, flag, 0o666)
		return err
	})
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err == nil && f.Opened != nil {
		f.Opened(file)
	}
	return file, err
}

// maxFileBytes bounds a file that a model reads, since it is held in memory.
const maxFileBytes = 256 << 20

// Read returns the text of a file. If there is none at a path, which may be another machine's, it tries the ends of
// the path in the model's folder, down to the bare name.
func (f *Set) Read(name string) (string, error) {
	file, err := f.open(name, os.O_RDONLY)
	for rest, more := path.Clean(slashed(name)), true; file == nil && more; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			file, _ = f.open(rest, os.O_RDONLY)
		}
	}
	if file == nil {
		file, _ = f.open(f.gathered(name), os.O_RDONLY)
	}
	if file == nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if n, err := io.Copy(&text, io.LimitReader(textio.Decode(file), maxFileBytes+1)); err != nil || n <= maxFileBytes {
		return text.String(), err
	}
	return "", fmt.Errorf("it has more than %d bytes", maxFileBytes)
}
