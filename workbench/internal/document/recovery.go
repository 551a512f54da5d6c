package document

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/cpnx/cpnx"
)

const (
	recoveryVersion = 1
	// recoveryDelay is how long after an edit the recovery file is written.
	recoveryDelay = 500 * time.Millisecond
	// recoveryPatience is how long a writer may run the net's ML, before the work is kept as .cpn, which needs none.
	recoveryPatience = 20 * time.Second
)

// recovery is the content of a recovery file.
type recovery struct {
	Version int `json:"cpnx-recovery"`
	// Base is the SHA-256 of the file that the work started from.
	Base string `json:"base"`
	// Content is what saving would write, or else the net as a .cpn file, which sets Converted.
	Content   []byte `json:"content"`
	Converted bool   `json:"converted,omitempty"`
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (d *Document) recoveryName() string {
	if d.name == "" {
		return ".cpnx-recovery"
	}
	return "." + d.name + ".cpnx-recovery"
}

func (d *Document) dropRecovery() error {
	if _, err := d.root.Lstat(d.recoveryName()); errors.Is(err, fs.ErrNotExist) {
		return nil // removing it would fail in a folder that cannot be written
	}
	return d.root.Remove(d.recoveryName())
}

// recover adds the work in the recovery file, if there is one, as a step of the history.
func (d *Document) recover(ctx context.Context) error {
	limits := d.options.Limits.OrDefaults()
	limits.InputBytes *= 2 // for base 64
	data, err := readIfAny(d.root, d.recoveryName(), limits)
	if err != nil || data == nil {
		return err
	}
	var r recovery
	err = json.Unmarshal(data, &r)
	if r.Version > recoveryVersion {
		return fmt.Errorf("%s holds unsaved work in version %d, and this release reads version %d: "+
			"use a newer release, or delete it", d.recoveryName(), r.Version, recoveryVersion)
	}
	options, previous := d.options, d.saved
	if r.Converted {
		options, previous = cpnx.Options{Limits: options.Limits}, nil
	}
	var v *version
	if err == nil {
		v, err = load(ctx, r.Content, options, previous)
	}
	if err != nil {
		return fmt.Errorf("%s should hold unsaved work, but cannot be read; delete it to go on: %w",
			d.recoveryName(), err)
	}
	if !v.isSame(d.saved) {
		d.history.push(v)
		d.recovered = true
		d.conflict = d.onDisk != nil && r.Base != digest(d.onDisk)
	}
	return nil
}

func (d *Document) keepUnsavedAlways(ctx context.Context, s *Snapshot) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Changed:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(recoveryDelay):
		}
		s = d.Snapshot()
		problem := ""
		if err := d.keepUnsaved(ctx); err != nil && ctx.Err() == nil {
			problem = "unsaved work is not kept on disk: " + err.Error()
		}
		d.mutex.Lock()
		if problem != d.recoveryProblem {
			d.recoveryProblem = problem
			d.publish()
		}
		d.mutex.Unlock()
	}
}

// keepUnsaved brings the recovery file up to date. Edits go on while the net is written.
func (d *Document) keepUnsaved(ctx context.Context) error {
	d.mutex.Lock()
	s, options := d.Snapshot(), d.options
	d.mutex.Unlock()
	r := recovery{Version: recoveryVersion}
	var err error
	if s.Dirty {
		bounded, cancel := context.WithTimeout(ctx, recoveryPatience)
		r.Content, err = d.content(bounded, s.version, options)
		cancel()
	}
	if r.Converted = err != nil; r.Converted {
		converted, err := d.afresh(ctx, s, cpnx.ToCPN, true)
		if err != nil {
			return err
		}
		r.Content = converted.Content
	}

	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.dirty() {
		return d.dropRecovery()
	} else if !s.Dirty || s.Name != d.name {
		return nil // the next round has it
	}
	if !d.conflict {
		r.Base = digest(d.onDisk)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return replaceFile(d.root, d.recoveryName(), data, 0o600)
}
