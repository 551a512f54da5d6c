package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settling is how long a file must be left alone before it is read, since other programs write it in pieces.
const settling = 100 * time.Millisecond

func (d *Document) startBackground() error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch the folder of the model: %w", err)
	}
	// The folder is watched, since most programs save by replacing the file.
	if err := watcher.Add(d.root.Name()); err != nil {
		return errors.Join(fmt.Errorf("cannot watch the folder of the model: %w", err), watcher.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { d.watch(ctx, watcher) })
	first := d.Snapshot()
	running.Go(func() { d.keepUnsavedAlways(ctx, first) })
	d.stop = func() {
		cancel()
		running.Wait()
	}
	return nil
}

func (d *Document) watch(ctx context.Context, watcher *fsnotify.Watcher) {
	defer watcher.Close()
	// The first look is for a change between reading the file and watching it.
	quiet := time.NewTimer(settling)
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-watcher.Events:
			if filepath.Base(event.Name) == d.Snapshot().Name {
				quiet.Reset(settling)
			}
		case <-watcher.Errors: // events were lost
			quiet.Reset(settling)
		case <-quiet.C:
			d.lookAtFile(ctx)
		}
	}
}

// lookAtFile takes a change on disk, unless that would replace unsaved work.
func (d *Document) lookAtFile(ctx context.Context) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	found, err := d.readFile()
	problem := ""
	switch {
	case err != nil:
		problem = err.Error()
	case found == nil && d.onDisk != nil:
		problem = d.name + " is no longer on disk; saving writes it again"
	case bytes.Equal(found, d.onDisk):
	case d.dirty():
		d.conflict = true
		d.publish()
	default:
		v, err := d.loadFile(ctx, found, d.history.current())
		if err == nil {
			d.history.push(v)
			err = d.settle(found)
		}
		if err != nil {
			problem = "the file has changed on disk, and cannot be read: " + err.Error()
		}
	}
	if problem != d.fileProblem {
		d.fileProblem = problem
		d.publish()
	}
}
