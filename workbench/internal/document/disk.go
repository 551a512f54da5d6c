package document

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
)

// The reasons for not saving that the user can overrule.
var (
	ErrConflict = errors.New("the file has changed on disk: keep your version or take that one, before you save")
	ErrExists   = errors.New("a file of that name exists")
)

// readFile returns nil if there is no file.
func (d *Document) readFile() ([]byte, error) {
	if d.name == "" {
		return nil, nil
	}
	return readIfAny(d.root, d.name, d.options.Limits)
}

func readIfAny(root *os.Root, name string, limits cpn.Limits) ([]byte, error) {
	if info, err := root.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textio.ReadAll(file, limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return append([]byte{}, content...), nil
}

// replaceFile writes a temporary file, and renames it when it is whole. A file that exists keeps its permissions.
func replaceFile(root *os.Root, name string, content []byte, permissions fs.FileMode) error {
	info, err := root.Stat(name)
	exists := err == nil
	if exists && (!info.Mode().IsRegular() || info.Mode()&0o200 == 0) {
		return fmt.Errorf("%s is not a file that may be written", name)
	} else if exists {
		permissions = info.Mode().Perm()
	}
	temporary := ".cpnx-" + rand.Text()
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err == nil {
		defer root.Remove(temporary)
		_, err = file.Write(content)
		err = cmp.Or(err, file.Sync(), file.Close())
	}
	if err == nil && exists {
		err = root.Chmod(temporary, permissions)
	}
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// Save writes the net to its file.
func (d *Document) Save(ctx context.Context) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.save(ctx)
}

func (d *Document) save(ctx context.Context) error {
	if !d.canSave() {
		return ErrNeedsName
	}
	content, err := d.content(ctx, d.history.current(), d.options)
	if err != nil {
		return err
	}
	found, err := d.readFile()
	if err != nil {
		return err
	}
	if d.conflict || found != nil && !bytes.Equal(found, d.onDisk) {
		d.conflict = true
		d.publish()
		return ErrConflict
	}
	if err := replaceFile(d.root, d.name, content, 0o666); err != nil {
		return err
	}
	return d.settle(content)
}

// settle notes that the file has the current version.
func (d *Document) settle(content []byte) error {
	d.saved = d.history.current()
	d.onDisk = content
	d.conflict = false
	d.recovered = false
	d.fileProblem = ""
	d.publish()
	return d.dropRecovery()
}

// SaveAs writes the net to another file of its folder, which the document then stands for. The name's extension
// chooses the format; with a new format the history starts anew.
func (d *Document) SaveAs(ctx context.Context, name string, replace bool) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return fmt.Errorf("%q is not the name of a file in the model's folder", name)
	}
	kind, err := savedKind(name)
	if err != nil {
		return err
	}
	if info, err := d.root.Stat(name); err == nil {
		if own, err := d.root.Stat(d.name); err == nil && os.SameFile(info, own) {
			return d.save(ctx)
		} else if !replace {
			return ErrExists
		}
	}
	v := d.history.current()
	options := d.options
	var content []byte
	if err = ErrNeedsName; kind == v.file.kind {
		content, err = d.content(ctx, v, options)
	}
	if errors.Is(err, ErrNeedsName) {
		options = cpnx.Options{Limits: options.Limits}
		var converted Exported
		if converted, err = d.afresh(ctx, d.Snapshot(), targets[kind], true); err == nil {
			content = converted.Content
			v, err = load(ctx, content, options, nil)
		}
	}
	if err != nil {
		return err
	}
	if err := replaceFile(d.root, name, content, 0o666); err != nil {
		return err
	}
	if v != d.history.current() {
		d.history = history{versions: []*version{v}}
	}
	dropErr := d.dropRecovery()
	d.options = options
	d.setName(name)
	return errors.Join(d.settle(content), dropErr)
}

// afresh writes the net of a snapshot in any format. A text gets its picture only if drawn is set.
func (d *Document) afresh(ctx context.Context, s *Snapshot, to cpnx.Target, drawn bool) (Exported, error) {
	if s.TextErrors != nil {
		return Exported{}, errors.New("the text has errors: mend those before you convert it")
	}
	source := *s.Source
	source.Positions = drawn
	content, losses, err := d.convert(ctx, &source, to)
	return Exported{content, losses}, err
}

// Exported is a net in some format, with what that could not hold.
type Exported struct {
	Content []byte          `json:"content"`
	Losses  cpn.Diagnostics `json:"losses"`
}

// Export returns the net in any format.
func (d *Document) Export(ctx context.Context, target cpnx.Target) (Exported, error) {
	s := d.Snapshot()
	if s.IsText && target == cpnx.ToText {
		return Exported{Content: s.version.file.content}, nil
	}
	return d.afresh(ctx, s, target, false)
}

// Revert takes the file as it is on disk. Undo brings the unsaved work back.
func (d *Document) Revert(ctx context.Context) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	found, err := d.readFile()
	if err != nil {
		return err
	}
	v, err := d.loadFile(ctx, found, d.history.current())
	if err != nil {
		return err
	}
	d.history.push(v)
	return d.settle(found)
}

// loadFile reads what was found on disk. Nothing stands for an empty net.
func (d *Document) loadFile(ctx context.Context, content []byte, previous *version) (v *version, err error) {
	if len(bytes.TrimSpace(content)) == 0 {
		content, err = emptyFile(ctx, d.shownName())
	}
	if err == nil {
		v, err = load(ctx, content, d.options, previous)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.shownName(), err)
	}
	return v, nil
}

// KeepRecovered accepts the work of an earlier process as the user's own. It ends no conflict.
func (d *Document) KeepRecovered() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.recovered = false
	d.publish()
}

// KeepMine ends a conflict in favour of the unsaved work, so that the next save replaces what is on disk.
func (d *Document) KeepMine() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	found, err := d.readFile()
	if err != nil {
		return err
	}
	if !bytes.Equal(found, d.onDisk) {
		// No version of the history is on disk, so each of them is unsaved.
		d.saved = &version{file: &file{kind: d.saved.file.kind}, net: emptyNet()}
	}
	d.onDisk = found
	d.conflict = false
	d.recovered = false
	d.fileProblem = ""
	d.publish()
	return nil
}
