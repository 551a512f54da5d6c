package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
)

// outputFlag names a file that the command writes, which is then checked before the work starts. A flag that names a
// file to read sets TakesFile.
type outputFlag struct{ *cli.StringFlag }

// files keeps the outputs of a call from replacing its inputs or each other, and from being left half written.
type files struct {
	mutex   sync.Mutex
	inputs  []usedFile
	outputs []usedFile
	// temporaries are the files that outputs are written under, until they are whole.
	temporaries []*os.File
}

// usedFile is known by its identity, so that no link or other spelling hides it.
type usedFile struct {
	// name is as the user gave it. Only an output has a path, which is absolute and free of links.
	name, path string
	// info is nil if there is no such file yet.
	info fs.FileInfo
}

func (u usedFile) is(other usedFile) bool {
	return u.path != "" && u.path == other.path || os.SameFile(u.info, other.info)
}

// noteInput protects a file that is read. Devices and pipes hold nothing that could be lost.
func (f *files) noteInput(name string, info fs.FileInfo) {
	if info == nil || !info.Mode().IsRegular() {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	input := usedFile{name: name, info: info}
	if !slices.ContainsFunc(f.inputs, func(known usedFile) bool { return known.name == name && known.is(input) }) {
		f.inputs = append(f.inputs, input)
	}
}

func (f *files) inputsSoFar() []fs.FileInfo {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	infos := make([]fs.FileInfo, len(f.inputs))
	for i, input := range f.inputs {
		infos[i] = input.info
	}
	return infos
}

const usedByNet = ", which the net uses"

// noteOpened protects a file that the net has opened.
func (f *files) noteOpened(file *os.File) {
	info, _ := file.Stat()
	f.noteInput(file.Name()+usedByNet, info)
}

// noteNamed protects an input that the command line names.
func (f *files) noteNamed(path string) {
	info, _ := os.Stat(path)
	if path == "-" {
		info, _ = os.Stdin.Stat()
	}
	f.noteInput(displayName(path), info)
}

var useOfFile = regexp.MustCompile(`\buse[\s(]*"([^"]+)"`)

// noteDeclared protects the files that a net names after "use", since drawing or converting it may never open them.
func (f *files) noteDeclared(source *cpnx.Source) {
	for declaration := range source.Net.AllDeclarations() {
		for _, use := range useOfFile.FindAllStringSubmatch(declaration.Text, -1) {
			// Loading tries the ends of a path too, since it may be another machine's.
			parts := strings.FieldsFunc(use[1], func(r rune) bool { return r == '/' || r == '\\' })
			for i := range parts {
				path := filepath.Join(source.Dir, filepath.Join(parts[i:]...))
				info, _ := os.Stat(path)
				f.noteInput(path+usedByNet, info)
			}
		}
	}
}

// allowReplacing lets an output take the place of the input that the command line names so.
func (f *files) allowReplacing(path string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.inputs = slices.DeleteFunc(f.inputs, func(input usedFile) bool { return input.name == displayName(path) })
}

// allowRewriting lets the outputs so far be written again.
func (f *files) allowRewriting() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.outputs = nil
}

// checkNamedFiles notes the inputs on the command line, and refuses its outputs before any work is spent on them.
func checkNamedFiles(c *cli.Context) error {
	f := &callOf(c).files
	for _, operand := range c.Args().Slice() {
		f.noteNamed(operand)
	}
	var outputs []string
	for _, flag := range c.Command.Flags {
		switch flag := flag.(type) {
		case *cli.StringFlag:
			if flag.TakesFile {
				f.noteNamed(c.String(flag.Name))
			}
		case *cli.StringSliceFlag:
			for _, path := range c.StringSlice(flag.Name) {
				if flag.TakesFile {
					f.noteNamed(path)
				}
			}
		case outputFlag:
			outputs = append(outputs, c.String(flag.Name))
		}
	}
	planned := files{inputs: f.inputs}
	for _, name := range outputs {
		if name == "" || name == "-" {
			continue
		}
		output := locate(name)
		if err := planned.check(output); err != nil {
			return err
		}
		planned.outputs = append(planned.outputs, output)
	}
	return nil
}

// check refuses an output that would destroy something.
func (f *files) check(output usedFile) error {
	if output.info != nil && !output.info.Mode().IsRegular() {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if at := slices.IndexFunc(f.inputs, output.is); at >= 0 {
		return fmt.Errorf("cannot write %s: it would replace the input %s", output.name, f.inputs[at].name)
	}
	if slices.ContainsFunc(f.outputs, output.is) {
		return fmt.Errorf("cannot write %s twice: give each output a file of its own", output.name)
	}
	if output.info == nil || isDescriptor(output.path) {
		return nil
	}
	if standardStream(output) != nil {
		return fmt.Errorf("cannot write %s: standard output or error goes there already", output.name)
	}
	if isReadOnly(output) {
		return fmt.Errorf("cannot write %s: it is read-only", output.name)
	}
	return nil
}

// isReadOnly is needed since renaming asks only the folder. It holds the superuser to the file's mode too.
func isReadOnly(output usedFile) bool {
	file, err := os.OpenFile(output.path, os.O_WRONLY, 0)
	if err == nil {
		file.Close()
	}
	return output.info.Mode().Perm()&0o222 == 0 || errors.Is(err, fs.ErrPermission)
}

// standardStream returns standard output or standard error, if it leads to the file.
func standardStream(output usedFile) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, output.info) {
			return stream
		}
	}
	return nil
}

var descriptor = regexp.MustCompile(`^/(dev|proc/[^/]+(/task/[^/]+)?)/fd/\d+$`)

// isDescriptor reports whether a path, such as the one that /dev/stdout leads to, stands for a file that is open.
func isDescriptor(path string) bool { return descriptor.MatchString(path) }

// locate follows links to where an output goes, also to a file that is not there yet.
func locate(name string) usedFile {
	const mostLinks = 40
	output := usedFile{name: name, path: name}
	output.info, _ = os.Stat(name)
	for range mostLinks {
		folder, base := filepath.Split(output.path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			break // writing will say what is wrong
		}
		if !filepath.IsAbs(folder) {
			here, _ := os.Getwd()
			here, _ = filepath.EvalSymlinks(here)
			folder = filepath.Join(here, folder)
		}
		output.path = filepath.Join(folder, base)
		target, err := os.Readlink(output.path)
		if err != nil || isDescriptor(output.path) {
			break
		}
		output.path = target
		if !filepath.IsAbs(target) {
			output.path = folder + string(filepath.Separator) + target
		}
	}
	return output
}
