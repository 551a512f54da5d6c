package document

import (
	"context"
	"errors"
	"slices"
)

// ErrOutdated says that edits were meant for a net that has changed since.
var ErrOutdated = errors.New("the net has changed meanwhile, so this edit was not made")

// history is the versions that undo and redo walk through.
type history struct {
	versions []*version
	at       int
	// merge is that of the batch which made the current version, until anything else happens.
	merge string
}

// keptObjects bounds the nodes and arcs of all versions together, each of which has a copy of the net.
const keptObjects = 200_000

func (h *history) current() *version { return h.versions[h.at] }

func (h *history) canRedo() bool { return h.at+1 < len(h.versions) }

// push drops what could be redone. Of a long history it forgets early steps, but never the first version.
func (h *history) push(v *version) {
	h.versions = append(slices.Clone(h.versions[:min(h.at+1, len(h.versions))]), v)
	objects := 100
	for _, page := range v.net.Pages {
		objects += len(page.Places) + len(page.Transitions) + len(page.Arcs)
	}
	if extra := len(h.versions) - max(keptObjects/objects, 20); extra > 0 {
		h.versions = slices.Delete(h.versions, 1, 1+extra)
	}
	h.at = len(h.versions) - 1
	h.merge = ""
}

// Apply makes the edits as one step of undo. If one of them fails, none is made.
func (d *Document) Apply(ctx context.Context, batch Batch) (Result, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	h := &d.history
	from := h.at
	if batch.Merge != "" && batch.Merge == h.merge {
		from--
	} else if batch.Revision != 0 && batch.Revision < d.edited {
		return Result{}, ErrOutdated
	}
	next, result, err := h.versions[from].edit(ctx, batch.Edits.withClip(d.clipboard), d.options)
	if err != nil {
		return Result{}, err
	}
	h.at = from
	h.push(next)
	h.merge = batch.Merge
	d.publish()
	result.Revision = d.edited
	return result, nil
}

// Undo goes back one step.
func (d *Document) Undo() error { return d.step(-1, "there is nothing to undo") }

// Redo takes a step again that was undone.
func (d *Document) Redo() error { return d.step(1, "there is nothing to redo") }

func (d *Document) step(by int, atEnd string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	h := &d.history
	if h.at+by < 0 || h.at+by >= len(h.versions) {
		return errors.New(atEnd)
	}
	h.at += by
	h.merge = ""
	d.publish()
	return nil
}
