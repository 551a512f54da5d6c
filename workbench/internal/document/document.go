// Package document holds a net while it is edited: its history, its file, and the work that is not saved yet.
//
// Edits change a copy of the net in which everything has a position. A file in the text format is brought up to date
// with each edit, and an XML file when it is saved. Either way, only what the edits touched is written anew.
package document

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

// Document is an open net. Its methods are safe for concurrent use.
type Document struct {
	root     *os.Root
	withML   Converter
	snapshot atomic.Pointer[Snapshot]
	// stop ends the watching of the file and the writing of the recovery file, and waits for both.
	stop func()

	mutex   sync.Mutex
	options cpnx.Options
	name    string
	history history
	// clipboard is nil until something is copied.
	clipboard *clip
	// saved is the version that the file had when it was last read or written.
	saved *version
	// onDisk is the content of the file at that time, and nil if there was none.
	onDisk              []byte
	conflict, recovered bool
	// fileProblem and recoveryProblem say why the file cannot be read, and why the recovery file cannot be written.
	fileProblem, recoveryProblem string
	// edited is the revision at which the net or its text last changed.
	edited  int
	changed chan struct{}
}

// Snapshot is a document at one moment. Nothing in it may be changed.
type Snapshot struct {
	// Revision grows with every change, and Behaviour only with those after which the net may run differently.
	Revision  int `json:"revision"`
	Behaviour int `json:"behaviour"`
	// Source has a net in which everything has a position.
	Source *cpnx.Source `json:"-"`
	// Changed is closed when there is a newer snapshot.
	Changed <-chan struct{} `json:"-"`
	// Name is that of the file within its folder, and empty for an untitled net.
	Name    string `json:"name"`
	Dirty   bool   `json:"dirty"`
	CanUndo bool   `json:"canUndo"`
	CanRedo bool   `json:"canRedo"`
	// CanSave is unset if the net needs a new name: it has none, or its format cannot be written without loss.
	CanSave bool `json:"canSave"`
	// Conflict says that the file has changed on disk while there was unsaved work.
	Conflict bool `json:"conflict"`
	// Recovered says that the unsaved work comes from an earlier process.
	Recovered bool   `json:"recovered"`
	Problem   string `json:"problem,omitempty"`

	IsText bool   `json:"isText"`
	Text   string `json:"text,omitempty"`
	// TextErrors say why the text is no net. Source then has the last net that it was.
	TextErrors cpn.Diagnostics `json:"textErrors,omitempty"`

	version *version
}

// Open opens the file at path, and watches it until [Document.Close]. If there is no such file the net is empty, and
// so it is for an empty path, which leaves it untitled in the current folder. Unsaved work on the file is restored.
func Open(ctx context.Context, path string, options cpnx.Options) (*Document, error) {
	return OpenWith(ctx, path, options, convert)
}

// Converter is [cpnx.Source.Convert], wherever it runs.
type Converter func(context.Context, *cpnx.Source, cpnx.Target) ([]byte, cpn.Diagnostics, error)

// OpenWith is [Open] with a converter for the formats whose writers run the net's ML.
func OpenWith(ctx context.Context, path string, options cpnx.Options, withML Converter) (*Document, error) {
	folder, name, err := locate(path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	d := &Document{root: root, options: options, withML: withML}
	d.setName(name)
	if err := d.start(ctx); err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return d, nil
}

// locate follows symbolic links, so that saving replaces the file and not a link to it.
func locate(path string) (folder, name string, err error) {
	if path == "" {
		folder, err = filepath.Abs(".")
		return folder, "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	path, err = filepath.Abs(path)
	return filepath.Dir(path), filepath.Base(path), err
}

func (d *Document) setName(name string) {
	d.name = name
	d.options.Path = filepath.Join(d.root.Name(), d.shownName())
}

func (d *Document) shownName() string {
	if d.name == "" {
		return "untitled.cpn"
	}
	return d.name
}

func (d *Document) start(ctx context.Context) (err error) {
	if d.onDisk, err = d.readFile(); err != nil {
		return err
	}
	if d.saved, err = d.loadFile(ctx, d.onDisk, nil); err != nil {
		return err
	}
	d.history.push(d.saved)
	if err := d.recover(ctx); err != nil {
		return err
	}
	d.publish()
	return d.startBackground()
}

// Close stops watching the file, and leaves any unsaved work in the recovery file.
func (d *Document) Close() error {
	d.stop()
	return errors.Join(d.keepUnsaved(context.Background()), d.root.Close())
}

// Root returns the model's folder.
func (d *Document) Root() *os.Root { return d.root }

// Snapshot returns the document as it is now.
func (d *Document) Snapshot() *Snapshot { return d.snapshot.Load() }

func (d *Document) dirty() bool { return !d.history.current().isSame(d.saved) }

func (d *Document) canSave() bool {
	kind := d.history.current().file.kind
	return d.name != "" && kind == d.saved.file.kind && targets[kind] != ""
}

// publish makes a new snapshot. The caller holds the mutex.
func (d *Document) publish() {
	v := d.history.current()
	s := &Snapshot{
		Revision: 1, Behaviour: 1, Name: d.name, version: v,
		Dirty: d.dirty(), CanUndo: d.history.at > 0, CanRedo: d.history.canRedo(), CanSave: d.canSave(),
		Conflict: d.conflict, Recovered: d.recovered && d.dirty(), Problem: d.fileProblem,
		IsText: v.file.kind == cpnx.KindText, Text: v.file.text, TextErrors: v.file.errors,
		Source: v.source(d.options),
	}
	if s.Problem == "" {
		s.Problem = d.recoveryProblem
	}
	last := d.snapshot.Load()
	if last != nil {
		s.Revision = last.Revision + 1
		s.Behaviour = last.Behaviour
		if last.version.meaning != v.meaning {
			s.Behaviour++
		}
	}
	if last == nil || last.version != v {
		d.edited = s.Revision
	}
	outdated := d.changed
	d.changed = make(chan struct{})
	s.Changed = d.changed
	d.snapshot.Store(s)
	if outdated != nil {
		close(outdated)
	}
}
